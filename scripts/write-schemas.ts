import { readFileSync } from 'node:fs';
import { writeOutput } from '../src/core/files.ts';
import { packagePath } from '../src/core/package-root.ts';
import { jsonSchemas } from './json-schemas.ts';
import { withRulesTable } from './rules-page.ts';

for (const [name, text] of jsonSchemas()) writeOutput(packagePath('schemas', name), text);

const rulesPage = packagePath('docs', 'rules.md');
writeOutput(rulesPage, withRulesTable(readFileSync(rulesPage, 'utf8')));
