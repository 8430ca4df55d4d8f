import { writeOutput } from '../src/core/files.ts';
import { packagePath } from '../src/core/package-root.ts';
import { jsonSchemas } from './json-schemas.ts';

for (const [name, text] of jsonSchemas()) writeOutput(packagePath('schemas', name), text);
