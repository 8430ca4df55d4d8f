import { describe, expect, test } from 'vitest';
import { COMMANDS } from '../../src/cli/commands.ts';
import { encodePng } from '../../src/image/png.ts';
import {
  cameras,
  check,
  compare,
  diff,
  InputError,
  inspect,
  locate,
  render,
  renderAll,
  replay,
  report,
  verify,
} from '../../src/index.ts';
import { CASE_OPTIONS } from '../../src/source/options.ts';
import { flat, pictureOf } from '../support/builders.ts';
import { demoCapture, INSTALL } from '../support/cli.ts';
import { project, run, tinyCapture } from '../support/in-process.ts';

const PAIR = { 'a.png': encodePng(flat(4, 4, 10)), 'b.png': encodePng(flat(4, 4, 200)) };

test.each([
  [['--max-differing', '1'], 2, 'ambiguous'],
  [['--max-changed', '1.0'], 2, 'ambiguous'],
  [['--max-differing', '100%'], 0, '1 passed'],
  [['--max-differing', '101%'], 2, '--max-differing is "101%"'],
  [['--max-difference', '1', '--max-difference', '255'], 2, '--max-difference is given twice'],
  [['--mask', '4,0,9,9'], 2, 'wholly outside'],
  [['--mask', 'hud:cockpt'], 2, 'hud:cockpit'],
  [['--seed', '3'], 2, '--seed'],
  [['--out', 'x', '--out', 'y'], 1, 'warning: --out is given twice'],
])('diff with %j exits with %i', async (flags, code, text) => {
  const outcome = await project(PAIR).command('diff', 'a.png', 'b.png', ...flags);
  expect([outcome.code, outcome.stdout + outcome.stderr]).toEqual([code, expect.stringContaining(text)]);
});

test('a mask outside the frame is refused for equal files too', async () => {
  expect((await project(PAIR).command('diff', 'a.png', 'a.png', '--mask', '0,4,1,1')).code).toBe(2);
});

describe('the library', () => {
  const out = project().at('out');
  test.each([
    ['render', (options) => render(options)],
    ['renderAll', (options) => renderAll(['a.json'], options)],
    ['replay', (options) => replay('a.json', options)],
    ['check', (options) => check(['a.json'], { golden: 'gold', ...options })],
    ['compare', (options) => compare(['a.json'], options)],
    ['diff', (options) => diff('a.png', 'b.png', options)],
    ['report', (options) => report(['shards'], options)],
    ['inspect', (options) => inspect(options)],
    ['cameras', (options) => cameras(options)],
    ['locate', (options) => locate(['a.png'], options)],
    ['verify', (options) => verify(options)],
  ])('%s refuses an unknown option and one of the wrong type', async (_, call) => {
    await expect(call({ out, maxMeanErorr: 1 })).rejects.toThrow(
      expect.objectContaining({ name: 'InputError', message: expect.stringContaining('no option "maxMeanErorr"') }),
    );
    await expect(call({ out: 7 })).rejects.toThrow('the option out is 7');
  });

  test('refuses one path in place of a list, and no list at all', async () => {
    for (const inputs of ['a.json', []]) await expect(compare(inputs, { out })).rejects.toThrow(InputError);
  });
});

describe('a suite', () => {
  test('can set every flag that concerns a case', () => {
    const ofARun = [
      'survey',
      'out',
      'jobs',
      'onProgress',
      'only',
      'shard',
      'junit',
      'markdown',
      'html',
      'golden',
      'update',
      'accept',
      'prune',
      'viewer',
      'validation',
      'captures',
      'candidate',
      'try',
      'baseline',
      'failOnWorse',
      'baselineMargin',
    ];
    const flags = ['render', 'check', 'compare'].flatMap((name) => Object.keys(COMMANDS[name].options));
    expect(
      flags.filter((name) => !(name in CASE_OPTIONS) && !ofARun.includes(name) && !name.startsWith('list')),
    ).toEqual([]);
  });

  test('gives what the flags give, and --rule beats its rule', async () => {
    const fields = { previewRoots: 2, staticMaterialPhase: 1, image: false, saveSample: true, root: INSTALL };
    const rules = { 'wave-size': 32, stars: 'off' };
    const folder = project({
      'a.json': tinyCapture(),
      'suite.json': { defaults: { rules }, cases: [{ capture: 'a.json', ...fields, rules: { water: 'plain' } }] },
    });
    await folder.command('suite.json', '--rule', 'stars=on', '-o', 'one');
    const flags = ['--preview-roots', '2', '--static-material-phase', '1', '--no-image', '--save-sample'];
    await folder.command('render', 'a.json', ...flags, '--rule', 'wave-size=32', '--rule', 'water=plain', '-o', 'two');
    expect(folder.snapshot('one')).toEqual(folder.snapshot('two'));
    expect(JSON.parse(folder.read('one/a.sample.json')).rules).toMatchObject({
      'wave-size': '32',
      stars: 'on',
      water: 'plain',
    });
  });

  test('that sets what a command does not use is warned of', async () => {
    const folder = project({
      'a.json': tinyCapture(),
      'suite.json': { cases: [{ capture: 'a.json', masks: [[0, 0, 1, 1]] }] },
    });
    expect((await folder.check('suite.json', '--update')).stderr).toContain('suite.json: check does not use "masks"');
  });
});

test.each([
  ['texture-filtr=point', 'there is no rule "texture-filtr"'],
  ['texture-filter=cubic', 'texture-filter is one of trilinear, bilinear'],
  ['texture-filter', 'texture-filter is one of'],
])('--rule %s is refused', async (rule, message) => {
  expect(await run(['--demo', '--rule', rule])).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test('FPARKAN_ROOT that names no game is refused, even for a capture of the built-in game', async () => {
  const { code, stderr } = await run(['--legacy-camera-capture', demoCapture('lava'), '--no-image'], {
    env: { FPARKAN_ROOT: 'nowhere' },
  });
  expect([code, stderr]).toEqual([2, expect.stringContaining('FPARKAN_ROOT: "nowhere" is not a game folder')]);
});

test("the quote that Windows leaves after a path's final backslash is dropped, or named", async () => {
  expect((await run(['--root', `${INSTALL}"`, '--list-missions'])).code).toBe(0);
  expect((await run(['--root', `${INSTALL}" --list-missions`])).stderr).toContain('stray quote');
});

test('check draws a bundle with the rasteriser that it was written with', async () => {
  const folder = project({ 'a.json': tinyCapture() });
  await folder.command('--legacy-camera-capture', 'a.json', '--bundle', '--raster', 'hardware', '--out', 'gold');
  expect((await folder.check('gold/a.bundle.zip')).statuses).toEqual({ a: 'passed' });
});

describe('a screenshot at twice the size of its viewport', () => {
  const twice = async (fields) => {
    const folder = project({ 'a.json': tinyCapture(0, fields) });
    await folder.command('--legacy-camera-capture', 'a.json', '--readback-out', 'raw.rgba');
    const raw = Buffer.from(folder.read('raw.rgba'), 'latin1');
    folder.write(
      'a.png',
      encodePng(pictureOf(32, 24, (x, y) => [...raw.subarray(4 * (16 * (y >> 1) + (x >> 1)))].slice(0, 3))),
    );
    return folder;
  };

  test.each([[{}], [{ pixel_capture: { width: 16, height: 12 } }]])(
    'is measured as a flag says (%j)',
    async (fields) => {
      const folder = await twice(fields);
      const errorWith = async (how) =>
        (await folder.batch('compare', 'a.json', '--screenshot-fit', how)).results.cases[0].metrics.meanError;
      expect([await errorWith('scale'), (await errorWith('crop')) > 0]).toEqual([0, true]);
    },
  );
});

describe('every kind of input', () => {
  const withAll = async () => {
    const folder = project({ 'a.json': tinyCapture() });
    await folder.command('a.json', '--bundle', '--save-sample', '-o', 'gold');
    await folder.command('a.json', '--bundle', '--save-sample', '-o', 'night', '--atmosphere-seconds', '500');
    return folder;
  };
  const KINDS = ['a.json', 'gold/a.sample.json', 'gold/a.bundle.zip'];

  test.each(KINDS)('%s is rendered, replayed, inspected and checked alike', async (input) => {
    const folder = await withAll();
    for (const command of ['render', 'replay']) {
      await folder.command(command, input, '-o', command, '--whole-reflection');
      expect(folder.snapshot('gold')).toMatchObject(folder.snapshot(command));
      expect(folder.list(command)).toEqual(['a.frame.json', 'a.render.png']);
    }
    expect((await folder.command('inspect', input, '--pixel', '8,6')).stdout).toContain('owned by draw');
    expect((await folder.check(input)).statuses).toEqual({ a: 'passed' });
  });

  test.each([...KINDS, 'gold/a.render.png', 'gold/a.frame.json'])(
    '%s is held against a bundle and a sample by diff',
    async (input) => {
      const folder = await withAll();
      const codeOf = async (other) => (await folder.command('diff', input, other)).code;
      expect([
        await codeOf('gold/a.bundle.zip'),
        await codeOf('night/a.bundle.zip'),
        await codeOf('night/a.sample.json'),
      ]).toEqual([0, 1, 1]);
    },
  );

  test('a dump is not drawn, and the message says why', async () => {
    expect((await (await withAll()).command('replay', 'gold/a.frame.json')).stderr).toContain(
      'a dump, which holds no geometry',
    );
  });
});
