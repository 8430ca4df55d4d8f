import { cpSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/core/package-root.ts';
import { readJson } from '../support/cli.ts';
import { project } from '../support/in-process.ts';

const OLD = packagePath('tests', 'fixtures', 'stored', '0.2.0-water');
const OLD_DUMP = readJson(`${OLD}/golden/lake.frame.json`);
const CHECK = ['check', 'shots', '--golden', 'golden', '--no-html'];

function oldProject() {
  const folder = project();
  cpSync(OLD, folder.cwd, { recursive: true });
  return folder;
}

test('a frame has only the reflection that water reads, and says so; with a bundle or on request, it has all', async () => {
  const folder = oldProject();
  const dumpWith = async (out, ...flags) => {
    await folder.command('shots/lake.json', '--out', out, ...flags);
    return readJson(folder.at(`${out}/lake.frame.json`));
  };
  const read = await dumpWith('read');
  expect([read.reflection, read.targets.color]).toEqual(['read', OLD_DUMP.targets.color]);
  expect(read.draws.length).toBeLessThan(OLD_DUMP.draws.length);
  for (const flag of ['--bundle', '--whole-reflection']) {
    const { reflection, draws, targets } = await dumpWith(flag.slice(2), flag);
    expect([reflection, draws, targets]).toEqual([undefined, OLD_DUMP.draws, OLD_DUMP.targets]);
  }
});

test('a golden of release 0.2.0 is held to its whole reflection, even where no water reads it', async () => {
  const folder = oldProject();
  expect((await folder.batch(...CHECK)).statuses).toEqual({ lake: 'passed' });
  await folder.command('shots/lake.json', '--out', 'new');
  const kept = new Set(readJson(folder.at('new/lake.frame.json')).draws.map((draw) => JSON.stringify(draw)));
  const draws = OLD_DUMP.draws.map((draw) =>
    kept.has(JSON.stringify(draw)) ? draw : { ...draw, fogColor: [1, 2, 3] },
  );
  folder.write('golden/lake.frame.json', { ...OLD_DUMP, draws });
  expect((await folder.batch(...CHECK)).statuses).toEqual({ lake: 'changed' });
});

test('an update of such a golden keeps its picture and writes the smaller dump', async () => {
  const folder = oldProject();
  expect((await folder.batch(...CHECK, '--update')).statuses).toEqual({ lake: 'passed' });
  expect(readJson(folder.at('golden/lake.frame.json')).reflection).toBe('read');
  expect(readFileSync(folder.at('golden/lake.render.png'))).toEqual(readFileSync(`${OLD}/golden/lake.render.png`));
  expect((await folder.batch(...CHECK, '--strict')).statuses).toEqual({ lake: 'passed' });
});

test('diff finds no change between an old dump and a new one, either way round', async () => {
  const folder = oldProject();
  await folder.command('shots/lake.json', '--out', 'new');
  const dumps = ['golden/lake.frame.json', 'new/lake.frame.json'];
  for (const pair of [dumps, dumps.toReversed()]) {
    const { code, results } = await folder.batch('diff', ...pair, '--no-html');
    // The default of a rule may have changed since, and a dump records it even where it does not show.
    const differences = (results.cases[0].differences ?? []).filter((line) => !line.startsWith('the rules changed'));
    expect([code, differences]).toEqual([0, []]);
  }
});

test('inspect shows the whole reflection', async () => {
  const folder = oldProject();
  const last = String(OLD_DUMP.draws.length - 1);
  expect((await folder.command('inspect', 'shots/lake.json', '--until', last)).code).toBe(0);
});

test.each([
  ['a counter', '"coverage": {', '"coverage": {\n    "gone": 1,', 'passed'],
  ['a sound', '\n  "sounds": [', '\n  "sounds": [{"action":"OneShot"},', 'changed'],
  ['the clear colour', '"clearColor": [13,', '"clearColor": [14,', 'changed'],
])('a golden whose draws are equal to the letter is still held to the rest: %s', async (_, old, edited, status) => {
  const folder = oldProject();
  const text = folder.read('golden/lake.frame.json');
  expect(text).toContain(old);
  folder.write('golden/lake.frame.json', text.replace(old, edited).replace(',]', ']'));
  expect((await folder.batch(...CHECK)).statuses).toEqual({ lake: status });
});
