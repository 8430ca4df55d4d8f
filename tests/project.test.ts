import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { expect, test } from 'vitest';
import { jsonSchemas } from '../scripts/json-schemas.ts';
import { LIMITS } from '../src/core/limits.ts';
import { packagePath } from '../src/core/package-root.ts';
import { COVERAGE_REASONS } from '../src/game/counters.ts';

const textOf = (...path) => readFileSync(packagePath(...path), 'utf8').replaceAll('\r\n', '\n');
const sources = readdirSync(packagePath('src'), { recursive: true }).filter(
  (path) => /\.tsx?$/.test(path) && path.includes(sep),
);

/** For each file of `src/`, the files that it imports, types too. */
const imports = new Map(
  sources.map((file) => [
    file,
    [...textOf('src', file).matchAll(/(?:from |import\()'(\.[^']*)'/g)].map((match) => join(dirname(file), match[1])),
  ]),
);
const folderOf = (file) => file.split(sep)[0];
const foldersImportedBy = (folder) =>
  new Set(sources.filter((file) => folderOf(file) === folder).flatMap((file) => imports.get(file).map(folderOf)));

test('a folder imports only from those above it in the architecture table', () => {
  const order = [...textOf('docs', 'internals', 'architecture.md').matchAll(/^\| `(\w+)\/` \|/gm)].map(
    (match) => match[1],
  );
  expect(new Set(sources.map(folderOf))).toEqual(new Set(order));
  const upward = order.flatMap((folder, at) =>
    [...foldersImportedBy(folder)]
      .filter((other) => order.indexOf(other) > at)
      .map((other) => `${folder} imports ${other}`),
  );
  expect(upward).toEqual([]);
});

test('no file imports itself back through another', () => {
  const done = new Set();
  const cyclesFrom = (file, trail) => {
    if (trail.includes(file)) return [[...trail.slice(trail.indexOf(file)), file].join(' → ')];
    if (done.has(file)) return [];
    done.add(file);
    return (imports.get(file) ?? []).flatMap((next) => cyclesFrom(next, [...trail, file]));
  };
  expect(sources.flatMap((file) => cyclesFrom(file, []))).toEqual([]);
});

test('no type name is declared twice, so that a name means one thing', () => {
  const filesByName = new Map();
  for (const file of sources) {
    const declarations = textOf('src', file).matchAll(/^(?:export )?(?:abstract )?(?:interface|type|class) (\w+)/gm);
    for (const [, name] of declarations) filesByName.set(name, [...(filesByName.get(name) ?? []), file]);
  }
  expect(filesByName.get('Frame')).toEqual([join('frame', 'frame.ts')]);
  expect([...filesByName].filter(([, files]) => files.length > 1)).toEqual([]);
});

test('the process pool knows no command', () =>
  expect(foldersImportedBy('worker')).toEqual(new Set(['core', 'worker'])));

/** Its name and formats, and the things that its world is made of. */
const GAME_WORDS =
  /\b(parkan|nebula|lode|texm|nres|mat0|mission|terrain|water|shadow|point light|saved game|effect|weather|atmosphere|sun|moon|sound)s?\b/g;

test('pictures, frames and the device have no word of the game, not even within a name', () => {
  const wordsOf = (file) =>
    textOf('src', file)
      .replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ')
      .toLowerCase();
  const found = sources
    .filter((file) => ['image', 'frame', 'gpu'].includes(folderOf(file)))
    .flatMap((file) => [...new Set(wordsOf(file).match(GAME_WORDS))].map((word) => `${file}: ${word}`));
  expect(found).toEqual([]);
});

test('only one file writes or removes files', () => {
  const writes =
    /import \{[^}]*\b(write|append|rename|rm|rmdir|unlink|mkdir|copy|cp|truncate|createWrite)\w*[^}]*\} from 'node:fs/;
  expect(sources.filter((file) => writes.test(textOf('src', file)))).toEqual([join('core', 'write.ts')]);
});

test('every coverage counter is raised somewhere, and explained', () => {
  const code = sources
    .filter((file) => !file.endsWith('counters.ts'))
    .map((file) => textOf('src', file))
    .join();
  const page = textOf('docs', 'reference', 'fidelity.md');
  expect(
    Object.keys(COVERAGE_REASONS).filter((name) => !code.includes(`'${name}'`) || !page.includes(`\`${name}\``)),
  ).toEqual([]);
});

test('the documented limits are those in force', () => {
  const rows = [...textOf('docs', 'reference', 'limits.md').matchAll(/^\| `(\w+)` \| ([\d,]+)( MiB)? \|/gm)];
  expect(
    Object.fromEntries(
      rows.map(([, name, digits, mib]) => [name, Number(digits.replaceAll(',', '')) * (mib ? 2 ** 20 : 1)]),
    ),
  ).toEqual(LIMITS);
});

test('the docs advise the packages of Mesa that the set-up installs and the program advises', () => {
  const advised = readdirSync(packagePath('docs'), { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .flatMap((name) => [...textOf('docs', name).matchAll(/apt-get install (?:-y )?([\w -]*libegl[\w -]*)/g)]);
  const packages = JSON.parse(textOf('src', 'gpu', 'mesa-packages.json'));
  expect(new Set(advised.map((match) => match[1]))).toEqual(new Set([packages.join(' ')]));
});

test.each(jsonSchemas())('%s is what `npm run schemas` generates', (name, text) => {
  expect(textOf('schemas', name)).toBe(text);
});
