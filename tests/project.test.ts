import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { expect, test } from 'vitest';
import { jsonSchemas } from '../scripts/json-schemas.ts';
import { LIMITS } from '../src/core/limits.ts';
import { packagePath } from '../src/core/package-root.ts';
import { COVERAGE_REASONS } from '../src/game/counters.ts';

const textOf = (...path) => readFileSync(packagePath(...path), 'utf8').replaceAll('\r\n', '\n');
const sources = readdirSync(packagePath('src'), { recursive: true }).filter(
  (path) => path.endsWith('.ts') && path.includes(sep),
);

/** Each import between two folders of `src/`, as [importing file, its folder, the other folder]. */
const crossings = sources.flatMap((file) =>
  [...textOf('src', file).matchAll(/(?:from |import\()'(\.[^']*)'/g)].map((match) => [
    file,
    file.split(sep)[0],
    join(dirname(file), match[1]).split(sep)[0],
  ]),
);

test('a folder imports only from those above it in the architecture table', () => {
  const order = [...textOf('docs', 'architecture.md').matchAll(/^\| `(\w+)\/` \|/gm)].map((match) => match[1]);
  expect(new Set(sources.map((file) => file.split(sep)[0]))).toEqual(new Set(order));
  expect(crossings.filter(([, from, to]) => order.indexOf(to) > order.indexOf(from))).toEqual([]);
});

test('the device side knows nothing of the game', () => {
  expect(new Set(crossings.filter(([, from]) => from === 'gpu').map(([, , to]) => to))).toEqual(
    new Set(['core', 'image', 'frame', 'gpu']),
  );
});

test('every coverage counter is raised somewhere, and explained', () => {
  const code = sources
    .filter((file) => !file.endsWith('counters.ts'))
    .map((file) => textOf('src', file))
    .join();
  const page = textOf('docs', 'fidelity.md');
  expect(
    Object.keys(COVERAGE_REASONS).filter((name) => !code.includes(`'${name}'`) || !page.includes(`\`${name}\``)),
  ).toEqual([]);
});

test('the documented limits are those in force', () => {
  const rows = [...textOf('docs', 'limits.md').matchAll(/^\| `(\w+)` \| ([\d,]+)( MiB)? \|/gm)];
  expect(
    Object.fromEntries(
      rows.map(([, name, digits, mib]) => [name, Number(digits.replaceAll(',', '')) * (mib ? 2 ** 20 : 1)]),
    ),
  ).toEqual(LIMITS);
});

test.each(jsonSchemas())('%s is what `npm run schemas` generates', (name, text) => {
  expect(textOf('schemas', name)).toBe(text);
});
