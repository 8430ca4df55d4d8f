import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { decodePng, encodePng } from '../../src/image/png.ts';
import type { Results } from '../../src/report/results-schema.ts';
import { cli, INSTALL, installCapture, readJson, scratch, writeJson } from '../support/cli.ts';

const NAMES = ['a/frame', 'b/frame', 'ночь 1'];
const baseline = scratch();

async function check(cwd: string, ...args: string[]) {
  const { code, stdout } = await cli(['check', ...args, '--root', INSTALL, '--golden', 'golden', '--json'], { cwd });
  const results: Results = JSON.parse(stdout);
  const statuses = Object.fromEntries(results.cases.map(({ name, status }) => [name, status]));
  const reasons = Object.fromEntries(results.cases.map(({ name, reasons }) => [name, reasons.join('\n')]));
  return { code, statuses, reasons };
}

function copyOfBaseline() {
  const cwd = scratch();
  cpSync(baseline, cwd, { recursive: true });
  return { cwd, at: (path: string) => join(cwd, path) };
}

beforeAll(async () => {
  for (const folder of ['a', 'b']) mkdirSync(join(baseline, 'shots', folder), { recursive: true });
  for (const [index, source] of ['1-textures', '4-terrain', '5-night'].entries()) {
    const capture = {
      ...readJson(installCapture(`${source}.json`)),
      viewport: [0, 0, 160, 120],
      geometry_projection: null,
    };
    writeJson(join(baseline, 'shots', `${NAMES[index]}.json`), capture);
  }
  const { code, statuses } = await check(baseline, 'shots', '--update', '--jobs', '1');
  expect({ code, statuses }).toEqual({ code: 0, statuses: Object.fromEntries(NAMES.map((name) => [name, 'new'])) });
});

test('goldens of one process pass in two, even after Git has changed their line endings', async () => {
  const { cwd, at } = copyOfBaseline();
  const dump = at('golden/a/frame.frame.json');
  writeFileSync(dump, readFileSync(dump, 'utf8').replaceAll('\n', '\r\n'));
  const { code, statuses } = await check(cwd, 'shots/**/*.json', '--jobs', '2');
  expect([code, ...Object.values(statuses)]).toEqual([0, 'passed', 'passed', 'passed']);
});

test('each fault fails under its own name, and --update then writes only what differs', async () => {
  const { cwd, at } = copyOfBaseline();
  const png = at('golden/a/frame.render.png');
  const original = readFileSync(png);
  const picture = decodePng(original, png);
  picture.pixels[4 * (7 * 160 + 5)] ^= 1;
  writeFileSync(png, encodePng(picture));
  cpSync(at('shots/b/frame.json'), at('shots/fresh.json'));
  rmSync(at('shots/ночь 1.json'));
  writeFileSync(at('shots/broken.json'), '{"schema": "fparkan-legacy-camera-v1", "sel');

  const failed = await check(cwd, 'shots');
  const statuses = { 'a/frame': 'changed', 'b/frame': 'passed', fresh: 'new', 'ночь 1': 'missing' };
  expect(failed).toMatchObject({ code: 2, statuses: { ...statuses, broken: 'error' } });
  expect(failed.reasons['a/frame']).toMatch(/a PNG was edited.*\n1 pixel .* by up to 1 level, within 1×1 at 5,7/);
  expect(readFileSync(at('out/check/frames/a/frame.render.png'))).toEqual(original);
  expect(existsSync(at('golden/fresh.render.png'))).toBe(false);

  rmSync(at('shots/broken.json'));
  const untouched = ['a/frame.frame.json', 'b/frame.frame.json', 'b/frame.render.png'];
  const identities = () => untouched.map((file) => statSync(at(`golden/${file}`)).ino);
  const before = identities();
  expect(await check(cwd, 'shots', '--update', '--prune')).toMatchObject({ code: 0, statuses });
  expect(identities()).toEqual(before);
  expect(readFileSync(png)).toEqual(original);
  expect(readdirSync(at('golden')).sort()).toEqual([
    'a',
    'b',
    'fresh.frame.json',
    'fresh.owner.json',
    'fresh.render.png',
  ]);
});

test.each([
  ['a glob that matches nothing', 'shots/*.jsn', 'the glob matches no capture'],
  ['a suite that does not parse', 'suite.json', 'not valid JSON'],
])('%s fails, and prunes nothing', async (_, input, cause) => {
  const { cwd, at } = copyOfBaseline();
  writeFileSync(at('suite.json'), '{"cases": ["shots",]}');
  const { code, reasons } = await check(cwd, input, '--update', '--prune');
  expect([code, ...Object.values(reasons)]).toEqual([2, expect.stringContaining(`${input}: ${cause}`)]);
  expect(existsSync(at('golden/ночь 1.render.png'))).toBe(true);
});

test('a golden is never written over a capture', async () => {
  const { cwd, at } = copyOfBaseline();
  cpSync(at('shots/a/frame.json'), at('shots/a/frame.frame.json'));
  const { code, stderr } = await cli(['check', 'shots', '--golden', 'shots', '--update'], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringContaining('frame.frame.json is an input')]);
});

test('one capture alone passes, and the goldens of its neighbours are not called missing', async () => {
  const { code, statuses } = await check(copyOfBaseline().cwd, 'shots/ночь 1.json');
  expect([code, statuses]).toEqual([0, { 'ночь 1': 'passed' }]);
});

test("a bundle passes its capture's golden with no game folder", async () => {
  const { cwd } = copyOfBaseline();
  await cli(['--root', INSTALL, '--legacy-camera-capture', 'shots/a/frame.json', '--bundle', '--no-image'], { cwd });
  const { code, stdout } = await cli(['check', 'out/frame.bundle.zip', '--golden', 'golden/a'], { cwd });
  expect([code, stdout]).toEqual([0, 'check: 1 case, 1 passed\n']);
});

test.each([
  [['--max-mean-error', '1'], 'a tolerance needs --raster hardware'],
  [['--max-differing', '5'], '--max-differing'],
  [['--shard', '0/2'], '--shard'],
  [['--prune'], '--prune needs --update'],
  [['--only', 'dusk'], '--only "dusk"'],
  [['--junit', 'shots/a/frame.png'], 'is an input and would be overwritten'],
])('%j is refused', async (flags, message) => {
  const { code, stderr } = await cli(['check', 'shots', '--golden', 'golden', ...flags], { cwd: baseline });
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});
