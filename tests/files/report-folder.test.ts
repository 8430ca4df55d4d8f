import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, renameSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { encodePng } from '../../src/image/png.ts';
import { RESULTS_SCHEMA } from '../../src/report/terms.ts';
import { flat } from '../support/builders.ts';
import { BIN } from '../support/cli.ts';
import { project, tinyCapture } from '../support/in-process.ts';

const onLinux = test.runIf(process.platform === 'linux');
const [dark, light] = [10, 200].map((level) => encodePng(flat(16, 12, level)));
const SHOTS = { 'shots/a.json': tinyCapture(), 'shots/a.png': dark };
const COMPARE = ['compare', 'shots', '--no-findings', '--no-html'];

test('a run goes on after the last results were moved away, and leaves no old frame of its cases', async () => {
  const folder = project(SHOTS);
  for (const args of [COMPARE, ['check', 'shots', '--golden', 'gold', '--no-html']]) {
    const { code } = await folder.command(...args);
    renameSync(folder.at(`out/${args[0]}/results.json`), folder.at('last-week.json'));
    expect((await folder.command(...args)).code).toBe(code);
  }
  rmSync(folder.at('out/check/results.json'));
  await folder.check('shots', '--update', '--no-html');
  expect(folder.list('out/check')).toEqual(['results.json']);
});

test("a case that is gone takes its frame along, and the user's copy of it stays", async () => {
  const folder = project({ ...SHOTS, 'shots/b.json': tinyCapture(1) });
  await folder.check('shots', '--no-html');
  for (const end of ['frame.json', 'render.png'])
    cpSync(folder.at(`out/check/frames/b.${end}`), folder.at(`out/check/frames/before.${end}`));
  await folder.check('shots/a.json', '--update', '--no-html');
  expect(folder.list('out/check/frames')).toEqual(['before.frame.json', 'before.render.png']);
});

test.each([
  ['results.json', { mine: true }],
  ['frames/a.render.png', 'mine'],
])("the user's own %s is in the way, and stays", async (path, content) => {
  const folder = project({ ...SHOTS, [`out/compare/${path}`]: content });
  const before = folder.snapshot('out');
  expect([(await folder.command(...COMPARE)).code, folder.snapshot('out')]).toEqual([2, before]);
});

test("goldens that lie where a report's frames go are not taken for those", async () => {
  const folder = project(SHOTS);
  await folder.command('check', 'shots', '--golden', 'out/compare/frames', '--update', '--no-html');
  const before = folder.snapshot('out');
  expect([(await folder.command(...COMPARE)).code, folder.snapshot('out')]).toEqual([2, before]);
});

test("a report's frames are not taken for goldens", async () => {
  const folder = project(SHOTS);
  const check = (...flags) => folder.batch('check', 'shots', '--golden', 'out', '--no-html', ...flags);
  await folder.command(...COMPARE);
  rmSync(folder.at('out/compare/results.json'));
  expect([(await check()).statuses, (await check()).statuses]).toEqual([{ a: 'new' }, { a: 'new' }]);
  expect([(await check('--update')).code, (await check()).statuses]).toEqual([0, { a: 'passed' }]);
});

onLinux('no name in the last results reaches a file outside the report', async () => {
  const cases = [{ name: '../../../mine/x' }, { name: 'linked/x' }];
  const results = { schema: RESULTS_SCHEMA, cases };
  const folder = project({ ...SHOTS, 'out/compare/results.json': results, 'mine/x.render.png': dark });
  folder.write('out/compare/frames/other.txt', '');
  symlinkSync('../../../mine', folder.at('out/compare/frames/linked'));
  expect([(await folder.command(...COMPARE)).code, folder.list('mine')]).toEqual([0, ['x.render.png']]);
});

describe('two runs into one folder', () => {
  const PAIR = { 'a.png': dark, 'b.png': light };
  const GREEN = ['diff', 'a.png', 'a.png', '--no-html'];

  onLinux('the second is refused while the first lives, and runs once that was killed', async () => {
    const folder = project(PAIR);
    // Nobody reads this pipe, so the first run never gets to its end.
    spawnSync('mkfifo', [folder.at('pipe')]);
    const first = spawn(process.execPath, [BIN, 'diff', 'a.png', 'b.png', '--junit', 'pipe'], { cwd: folder.cwd });
    try {
      await vi.waitUntil(() => folder.list('out/diff').some((name) => name.endsWith('.tmp')), 60_000);
      expect(await folder.command(...GREEN)).toMatchObject({ code: 2, stderr: expect.stringContaining('another run') });
      expect(folder.list('out/diff')).not.toContain('results.json');
    } finally {
      first.kill('SIGKILL');
      await once(first, 'exit');
    }
    expect([(await folder.command(...GREEN)).code, folder.list('out/diff')]).toEqual([0, ['results.json']]);
  });

  test('a run on another machine holds the folder until it has shown no life for a minute', async () => {
    const lock = `out/diff/.fparkan-elsewhere.1.${crypto.randomUUID()}.lock`;
    const folder = project({ ...PAIR, [lock]: '' });
    expect((await folder.command(...GREEN)).code).toBe(2);
    const earlier = new Date(Date.now() - 61_000);
    utimesSync(folder.at(lock), earlier, earlier);
    expect([(await folder.command(...GREEN)).code, folder.list('out/diff')]).toEqual([0, ['results.json']]);
  });
});
