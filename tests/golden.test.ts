import { cpSync, readFileSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { hashOf } from '../src/core/hash.ts';
import { packagePath } from '../src/core/package-root.ts';
import { readPng } from '../src/image/png.ts';
import { cli, readJson } from './support/cli.ts';
import { project } from './support/in-process.ts';

test("the project's own goldens hold", async () => {
  const { code, stdout } = await cli([
    'check',
    packagePath('golden', 'suite.json'),
    '--golden',
    packagePath('golden'),
    '--strict',
    '--always-draw',
  ]);
  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringMatching(/(\d+) cases, \1 passed\n/) });
});

describe('what release 0.1.0 stored', () => {
  const stored = (...path) => packagePath('tests', 'fixtures', 'stored', ...path);
  const oldProject = () => {
    const folder = project();
    cpSync(stored('project'), folder.cwd, { recursive: true });
    return folder;
  };
  const NAMES = ['dusk@300s', 'dusk@395.5s', 'shots/sub/building'];
  const allPassed = Object.fromEntries(NAMES.map((name) => [name, 'passed']));

  test.each(['v1.sample.json', 'v1.bundle.zip'])(
    '%s replays to the pixels and draws that it gave then',
    async (name) => {
      const then = JSON.parse(Buffer.from(unzipSync(readFileSync(stored('v1.bundle.zip')))['frame.json']).toString());
      const folder = project();
      await folder.command('replay', stored(name));
      const now = JSON.parse(folder.read('out/v1.frame.json'));
      expect([hashOf(readPng(folder.at('out/v1.render.png')).pixels), now.targets]).toEqual([
        then.targets.color,
        then.targets,
      ]);
      expect(now).toMatchObject({ draws: then.draws, camera: then.camera, clocks: then.clocks, sounds: then.sounds });
    },
  );

  test('its suite and goldens keep their names and pass, and an update leaves every picture as it is', async () => {
    const folder = oldProject();
    const pictures = () => Object.entries(folder.snapshot('golden')).filter(([path]) => path.endsWith('.png'));
    const before = pictures();
    for (const flags of [[], ['--update', '--prune'], ['--strict']]) {
      const { code, statuses } = await folder.batch('check', 'suite.json', '--golden', 'golden', ...flags);
      expect([code, statuses]).toEqual([0, allPassed]);
    }
    expect(pictures()).toEqual(before);
  });

  test('a golden that fails for a rule that it does not record says so first', async () => {
    const { results } = await oldProject().batch(
      'check',
      'suite.json',
      '--golden',
      'golden',
      '--rule',
      'texture-filter=point',
      '--rule',
      'dither=ordered',
    );
    expect(results.cases[0].reasons[0]).toMatch(/^the rules changed: .*texture-filter trilinear → point;/);
    expect(results.cases[0].reasons[0]).not.toContain('dither');
  });

  test('the flags that it offers for such a golden make it pass, though one rule sets the default of another', async () => {
    const { geometry_projection, ...outpost } = readJson(packagePath('captures', 'outpost.json'));
    const folder = project({ 'a.json': { ...outpost, viewport: [0, 0, 32, 18] } });
    await folder.command('demo', 'game');
    const check = (...flags) => folder.check('a.json', '--root', 'game', '--no-html', ...flags);
    await check('--update', '--rule', 'light-discs=off', '--rule', 'lode-markers=off');
    const { rules, ...unrecorded } = JSON.parse(folder.read('gold/a.frame.json'));
    folder.write('gold/a.frame.json', unrecorded);
    folder.write('lowest/Iron_3D.ini', '[CS]\r\nRENDER_QUALITY=0\r\n');
    cpSync(folder.at('game'), folder.at('lowest'), { recursive: true });

    const checkLowest = (...flags) => folder.check('a.json', '--root', 'lowest', '--no-html', ...flags);
    const [reason] = (await checkLowest()).results.cases[0].reasons;
    const [, flags] = /; (--rule .*) draws as before$/.exec(reason);
    expect((await checkLowest(...flags.split(' '))).statuses).toEqual({ a: 'passed' });
  });

  test('its shards join, with a warning that they prove less', async () => {
    const { code, statuses, stderr } = await oldProject().batch('report', 'shards');
    expect([code, statuses, stderr]).toEqual([0, allPassed, expect.stringContaining('do not record which files')]);
  });

  test('its report is replaced whole by the next', async () => {
    const folder = oldProject();
    expect(folder.list('report/check')).toHaveLength(5);
    await folder.batch('check', 'suite.json', '--golden', 'golden', '--out', 'report', '--no-html');
    expect(folder.list('report/check')).toEqual(['results.json']);
  });
});
