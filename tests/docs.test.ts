import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { FLAG_PAGES } from '../scripts/flag-tables.ts';
import { packagePath } from '../src/core/package-root.ts';

const textOf = (path) => readFileSync(packagePath(path), 'utf8').replaceAll('\r\n', '\n');
const docs = readdirSync(packagePath('docs'), { recursive: true }).map((name) => join('docs', name));
const pages = ['README.md', 'CHANGELOG.md', ...docs.filter((path) => path.endsWith('.md'))];
const proseOf = (page) => textOf(page).replace(/^ *```.*?^ *```/gms, '');

/** As GitHub makes them from headings. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );

const links = pages.flatMap((page) =>
  [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([text, file, anchor]) => ({
    name: `${page}: ${text}`,
    path: file ? join(dirname(page), file) : page,
    anchor,
  })),
);

test('every link leads to a file, and to a heading that it has', () => {
  const isBroken = ({ path, anchor }) =>
    !existsSync(packagePath(path)) || (anchor && !anchorsOf(path).includes(anchor));
  expect(links.length).toBeGreaterThan(pages.length);
  expect(links.filter(isBroken).map(({ name }) => name)).toEqual([]);
});

test('every page and picture is linked to', () => {
  const linked = new Set(links.map(({ path }) => path));
  expect(docs.filter((path) => /\.\w+$/.test(path) && !linked.has(path))).toEqual([]);
});

test.each(Object.keys(FLAG_PAGES))('%s lists the flags that `npm run schemas` generates', (name) => {
  const page = textOf(join('docs', 'reference', name));
  expect(page).toBe(FLAG_PAGES[name](page));
});
