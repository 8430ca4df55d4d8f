import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { collectCases } from '../../src/source/cases.ts';

const home = mkdtempSync(join(tmpdir(), 'снимки (x86) '));
afterAll(() => rmSync(home, { recursive: true }));

const at = (path: string) => join(home, path);
const CAPTURE = '{"schema": "fparkan-legacy-camera-v1"}';

function write(path: string, content: string | Buffer) {
  mkdirSync(dirname(at(path)), { recursive: true });
  writeFileSync(at(path), content);
  return at(path);
}

write('shots/a/frame.json', CAPTURE);
write('shots/b/frame.JSON', Buffer.from(`\uFEFF${CAPTURE}`, 'utf16le'));
write('shots/truncated.json', '{"selector0_words": [1, ');
write('shots/unnamed.json', '{"selector0_words": []}');
const strays = [
  write('shots/regions.json', '[{"name": "wall", "rect": [0, 0, 1, 1]}]'),
  write('shots/a/frame.log', 'attached'),
  write('shots/a/frame.png', 'picture'),
  write('shots/a/frame.SAV', Buffer.from('SLOT\x01\x02\xcd', 'latin1')),
  write('shots/out/frame.frame.json', '{\n  "schema": "fparkan-frame-v1",\n  "cut short'),
  write('shots/reflection.json', '{"selector0_words": [], "schema": "fparkan-reflection-surface-v1"}'),
];
write('shots/means.json', '{"native": "frame.png", "regions": []}');
write('shots/suite.json', '{"cases": ["a"]}');
write('shots/out/frame.bundle.zip', 'zip');

const namesOf = (...inputs: string[]) => collectCases(inputs).cases.map(({ name }) => name);
const suiteOf = (suite: object) => collectCases([write('suites/suite.json', JSON.stringify(suite))]);

test('a folder gives its captures, broken ones too, and a bundle that lies beside none of its name', () => {
  expect(namesOf(at('shots'))).toEqual(['a/frame', 'b/frame', 'out/frame', 'truncated', 'unnamed']);
});

test('frame.json in two folders is two cases, however they are asked for', () => {
  const names = ['a/frame', 'b/frame'];
  expect(namesOf(at('shots/*/*.json'))).toEqual(names);
  expect(namesOf(at('shots/b'), at('shots/a'), at('shots/a/frame.json'))).toEqual(names);
  expect(namesOf(at('shots/a/frame.json'), at('shots/b/frame.JSON'), ...strays)).toEqual(names);
});

test('bundles are cases where there is no capture', () => {
  expect(namesOf(at('shots/out'))).toEqual(['frame']);
});

test('an argument that gives no capture is an error of its own, and the rest go on', () => {
  const { cases, errors } = collectCases([at('shots/*.jsn'), at('nowhere'), at('shots/a')]);
  expect(cases.map(({ name }) => name)).toEqual(['frame']);
  expect(errors.map(({ failure }) => failure.message)).toEqual([
    `${at('shots/*.jsn')}: the glob matches no capture`,
    `${at('nowhere')}: no such file or folder`,
  ]);
});

test('a suite makes a case of each phase, and a case beats the defaults even with 0', () => {
  const { cases } = suiteOf({
    defaults: { seed: 7, atmosphereSeconds: 100 },
    cases: [
      '..\\shots\\b',
      { capture: '../shots/a/frame.json', name: 'lake', atmosphereSeconds: [0, 395.5], seed: 0, mission: null },
    ],
  });
  expect(cases.map(({ name, file, suite }) => ({ name, path: file.path, options: suite?.options }))).toEqual([
    { name: 'lake@0s', path: at('shots/a/frame.json'), options: { seed: 0, atmosphereSeconds: 0 } },
    { name: 'lake@395.5s', path: at('shots/a/frame.json'), options: { seed: 0, atmosphereSeconds: 395.5 } },
    { name: 'shots/b/frame', path: at('shots/b/frame.JSON'), options: { seed: 7, atmosphereSeconds: 100 } },
  ]);
});

test.each([
  [[{ capture: '../shots/a', atmosphere_seconds: 1 }], 'cases.0: Unrecognized key: "atmosphere_seconds"'],
  [[{ capture: '../shots/a', atmosphereSeconds: '395,5' }], 'cases.0.atmosphereSeconds: expected seconds'],
  [[{ capture: '../shots/a', name: '../up' }], 'cases.0.name'],
  [['../shots/a', { capture: '../shots/b', name: 'Shots/A/frame' }], 'two cases are named'],
  [[], 'cases'],
])('the suite %j is refused', (cases, message) => {
  expect(() => suiteOf({ cases })).toThrow(message);
});
