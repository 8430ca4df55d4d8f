import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/core/package-root.ts';

// One constant that calls into Node, in a file that a page shares, leaves the whole page blank.
test.each(['report', 'frame'])("the %s page's script imports nothing", (name) => {
  expect(readFileSync(packagePath('dist', 'browser', `${name}.js`), 'utf8').match(/^import .*/gm)).toBeNull();
});

test.each(['browser/report.js', 'browser/frame.js', 'THIRD-PARTY-LICENSES.txt'])(
  "%s carries Preact's licence",
  (name) => {
    const licence = readFileSync(packagePath('node_modules', 'preact', 'LICENSE'), 'utf8');
    expect(readFileSync(packagePath('dist', name), 'utf8').includes(licence)).toBe(true);
  },
);
