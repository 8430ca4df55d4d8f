import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { formatRecord } from '../../src/core/json.ts';
import { encodePng } from '../../src/image/png.ts';
import type { Results } from '../../src/report/results-schema.ts';
import { drawOf, dumpWith, flat, pictureOf } from '../support/builders.ts';
import { cli, readJson, scratch } from '../support/cli.ts';

type Content = Uint8Array | string | undefined;

const grey = encodePng(flat(8, 8, 100));
const lined = encodePng(pictureOf(8, 8, (x) => Array(3).fill(x === 3 ? 90 : 100)));
const translucent = PNG.sync.write(Object.assign(new PNG({ width: 8, height: 8 }), { data: Buffer.alloc(256, 100) }));
const [tree, treeAndRock] = [[drawOf('tree')], [drawOf('rock'), drawOf('tree')]].map((draws) =>
  formatRecord(dumpWith(draws)),
);

function foldersOf(pairs: Record<string, Content[]>) {
  const cwd = scratch();
  for (const [side, folder] of ['a', 'b'].entries()) {
    mkdirSync(join(cwd, folder));
    for (const [name, contents] of Object.entries(pairs)) {
      const content = contents[side];
      if (content) writeFileSync(join(cwd, folder, name), content);
    }
  }
  return cwd;
}

const mixed = foldersOf({
  'same.png': [grey, grey],
  'alpha.png': [grey, translucent],
  'brighter.png': [grey, encodePng(flat(8, 8, 110))],
  'line.png': [lined, grey],
  'turned.png': [encodePng(flat(2, 3, 0)), encodePng(flat(3, 2, 0))],
  'cut.png': [grey.subarray(0, 50), grey.subarray(0, 50)],
  'photo.png': [grey, Buffer.from([0xff, 0xd8, 0xff, 0xe0])],
  'gone.png': [grey],
  'come.png': [undefined, grey],
  'noon.render.png': [grey, grey],
  'noon.frame.json': [tree, treeAndRock],
  'notes.json': ['[1]', '[2]'],
});

test('two folders get a verdict for each pair, worst first', async () => {
  const { code, stdout } = await cli(['diff', 'a', 'b', '--json'], { cwd: mixed });
  const { cases }: Results = JSON.parse(stdout);
  expect(code).toBe(2);
  expect(cases.map(({ name, status, reasons }) => [name, status, ...reasons].join('; '))).toEqual([
    `cut.png; error; ${join('a', 'cut.png')}: the PNG is truncated after 50 bytes`,
    expect.stringMatching(/^photo.png; error; b.photo.png: the JPEG is truncated/),
    'turned.png; changed; the size changed: 2×3 → 3×2',
    'brighter.png; changed; 64 pixels (100%) differ by up to 10 levels, within 8×8 at 0,0',
    'line.png; changed; 8 pixels (13%) differ by up to 10 levels, within 1×8 at 3,0',
    'alpha.png; changed; in alpha, 64 pixels (100%) differ by up to 155 levels, within 8×8 at 0,0',
    'noon; changed; draw 0, rock crown: added to pass opaque',
    `gone.png; missing; only in A: ${join('a', 'gone.png')}`,
    `come.png; new; only in B: ${join('b', 'come.png')}`,
    'same.png; passed',
  ]);
});

test.each([
  [['a/noon.frame.json', 'b/noon.frame.json'], 1],
  [['a/line.png', 'b/line.png', '--mask', '3,0,1,8'], 0],
  [['a/line.png', 'b/line.png', '--max-differing', '12.5%'], 0],
  [['a/line.png', 'b/line.png', '--max-difference', '0'], 1],
  [['a/line.png', 'b/noon.frame.json'], 2],
])('diff %j exits with %i', async (args, code) => {
  expect((await cli(['diff', ...args], { cwd: mixed })).code).toBe(code);
});

test('a worker that dies fails its own case only', async () => {
  const cwd = foldersOf(Object.fromEntries(['a', 'b', 'fatal', 'z'].map((name) => [`${name}.png`, [grey, grey]])));
  const crash = `
    const { emit } = process;
    process.emit = (event, ...args) =>
      args[0]?.input?.name === 'fatal.png' ? process.kill(process.pid, 'SIGKILL') : emit.call(process, event, ...args);`;
  writeFileSync(join(cwd, 'crash.cjs'), crash);
  const env = { NODE_OPTIONS: '--require ./crash.cjs' };
  const { code, stdout } = await cli(['diff', 'a', 'b', '--jobs', '1', '--json'], { cwd, env });
  const { cases, counts }: Results = JSON.parse(stdout);
  expect([code, cases[0].name, counts.error, counts.passed]).toEqual([3, 'fatal.png', 1, 3]);
});

test('JSON of over 64 KB arrives whole through a pipe', async () => {
  const names = Array.from({ length: 300 }, (_, index) => `${String(index).padStart(200, '0')}.png`);
  const cwd = foldersOf(Object.fromEntries(names.map((name) => [name, [grey, grey]])));
  const { stdout } = await cli(['diff', 'a', 'b', '--json'], { cwd });
  expect(stdout.length).toBeGreaterThan(2 ** 16);
  expect(JSON.parse(stdout).counts.passed).toBe(300);
});

test('shards join into the results of one whole run; a lost one fails, and strangers are refused', async () => {
  const run = (...args: string[]) => cli(args, { cwd: mixed });
  const at = (path: string) => join(mixed, path);
  await run('diff', 'a', 'b', '--out', 'whole', '--junit', 'whole.xml');
  for (const shard of ['1/2', '2/2']) await run('diff', 'a', 'b', '--out', 'shards', '--shard', shard);

  expect(
    (await run('report', 'shards', '--out', 'shards', '--junit', 'joined.xml', '--markdown', 'joined.md')).code,
  ).toBe(2);
  expect(readJson(at('shards/report/results.json'))).toEqual(readJson(at('whole/diff/results.json')));
  expect(readdirSync(at('shards/report/views')).sort()).toEqual(readdirSync(at('whole/diff/views')).sort());
  expect(readFileSync(at('joined.xml'))).toEqual(readFileSync(at('whole.xml')));
  expect(readFileSync(at('joined.md'), 'utf8')).toContain('| changed | turned.png | the size changed: 2×3 → 3×2 |');

  expect((await run('report', 'shards/diff-1-of-2')).stdout).toContain('no results from shard 2/2');
  expect((await run('report', 'shards/diff-1-of-2', 'whole')).stderr).toContain('are not shards of one batch');
});
