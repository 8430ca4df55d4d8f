import { readFileSync } from 'node:fs';
import { packagePath } from '../src/core/package-root.ts';
import { writeFile } from '../src/core/write.ts';
import { withEditTables } from './edits-page.ts';
import { jsonSchemas } from './json-schemas.ts';
import { withRulesTable } from './rules-page.ts';

for (const [name, text] of jsonSchemas()) writeFile(packagePath('schemas', name), text);

for (const [name, withTables] of Object.entries({ 'rules.md': withRulesTable, 'findings.md': withEditTables })) {
  const page = packagePath('docs', name);
  writeFile(page, withTables(readFileSync(page, 'utf8')));
}
