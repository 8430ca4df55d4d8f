import { readFileSync } from 'node:fs';
import { packagePath } from '../src/core/package-root.ts';
import { writeFile } from '../src/core/write.ts';
import { jsonSchemas } from './json-schemas.ts';
import { withRulesTable } from './rules-page.ts';

for (const [name, text] of jsonSchemas()) writeFile(packagePath('schemas', name), text);

const rulesPage = packagePath('docs', 'rules.md');
writeFile(rulesPage, withRulesTable(readFileSync(rulesPage, 'utf8')));
