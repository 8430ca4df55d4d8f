import { readFileSync } from 'node:fs';
import { packagePath } from '../src/core/package-root.ts';
import { writeFile } from '../src/core/write.ts';
import { withEditTables } from './edits-page.ts';
import { FLAG_PAGES } from './flag-tables.ts';
import { jsonSchemas } from './json-schemas.ts';
import { withRulesTable } from './rules-page.ts';

for (const [name, text] of jsonSchemas()) writeFile(packagePath('schemas', name), text);

const pages = { 'rules.md': withRulesTable, 'findings.md': withEditTables, ...FLAG_PAGES };

for (const [name, withTables] of Object.entries(pages)) {
  const page = packagePath('docs', 'reference', name);
  writeFile(page, withTables(readFileSync(page, 'utf8')));
}
