import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { packagePath } from '../../src/core/package-root.ts';
import { decodePng } from '../../src/image/png.ts';
import {
  cli,
  copyOfInstall,
  demoCapture,
  INSTALL,
  installCapture,
  readJson,
  scratch,
  writeJson,
} from '../support/cli.ts';

const CAPTURE = installCapture('6-rain.json');
const FLAG = '--legacy-camera-capture';
const render = (args, options) => cli(['--root', INSTALL, FLAG, CAPTURE, ...args], options);
const fixture = (name) => packagePath('tests', 'fixtures', 'captures', `${name}.json`);
const bytesOf = (folder, name) =>
  ['render.png', 'frame.json'].map((ending) => readFileSync(join(folder, `${name}.${ending}`)).toString('base64'));

/** Makes Node run `source` first, in the command and in its workers. */
function preloading(source) {
  const file = join(scratch(), 'preload.mjs');
  writeFileSync(file, source);
  return { NODE_OPTIONS: `--import=${pathToFileURL(file)}` };
}

const reference = await render([]);
const REFERENCE = bytesOf(join(reference.cwd, 'out'), '6-rain');

test('a capture gives a PNG and a dump in out, and on stderr only its warning and counters', () => {
  expect([reference.code, reference.stdout]).toEqual([
    0,
    `wrote ${join('out', '6-rain.render.png')}\nwrote ${join('out', '6-rain.frame.json')}\n`,
  ]);
  expect(reference.stderr.split('\n').filter((line) => !/^render_coverage \w+=\d+ \(.+\)$|^$/.test(line))).toEqual([
    expect.stringMatching(/^warning: sounds.lib/),
  ]);
});

test('a game elsewhere, under a Cyrillic name and in another letter case, gives the same bytes', async () => {
  const root = copyOfInstall(join(scratch(), 'Железная стратегия (GOG)'));
  for (const name of ['MISSIONS', 'DATA', 'Textures.lib', 'static.rlb'])
    renameSync(join(root, name), join(root, name === 'static.rlb' ? 'STATIC.RLB' : name.toLowerCase()));
  const capture = join(root, '6-rain.json');
  writeFileSync(capture, `\uFEFF${readFileSync(CAPTURE, 'utf8')}`, 'utf16le');
  const { cwd } = await cli([FLAG, capture, '--out', 'мои кадры'], {
    env: { TZ: 'Asia/Tokyo', LC_ALL: 'ru_RU.UTF-8' },
  });
  expect(bytesOf(join(cwd, 'мои кадры'), '6-rain')).toEqual(REFERENCE);
});

test.each(['1', '4'])(
  'in a batch with %s jobs and constant garbage collection, a capture gives the same bytes',
  async (jobs) => {
    const folder = scratch();
    for (const [name, source] of Object.entries({ a: CAPTURE, b: installCapture('5-night.json'), c: CAPTURE })) {
      mkdirSync(join(folder, name));
      copyFileSync(source, join(folder, name, 'frame.json'));
    }
    writeFileSync(join(folder, 'broken.json'), '{"schema": "fparkan-legacy-camera-v1",');
    const env = preloading(`import v8 from 'node:v8'; import vm from 'node:vm';
    v8.setFlagsFromString('--expose-gc'); setInterval(vm.runInNewContext('gc'), 50).unref();`);
    const { code, stdout, cwd } = await cli(['--root', INSTALL, FLAG, folder, '--jobs', jobs], { env });
    expect([code, stdout.includes('broken.json: not valid JSON')]).toEqual([2, true]);
    expect(['a', 'c'].map((name) => bytesOf(join(cwd, 'out', name), 'frame'))).toEqual([REFERENCE, REFERENCE]);
  },
);

test("the picture is exactly the viewport's size, and a mission flag beats a capture that names none", async () => {
  const { cwd } = await cli([FLAG, fixture('g3-parented-crop'), '--mission', 'MISSIONS\\Autodemo.00\\data.tma'], {
    env: { FPARKAN_ROOT: INSTALL },
  });
  expect(decodePng(readFileSync(join(cwd, 'out', 'g3-parented-crop.render.png')), '')).toMatchObject({
    width: 1024,
    height: 576,
  });
});

test.each([
  [['--atmosphere-seconds', '395,5'], /--atmosphere-seconds.*point/],
  [['--atmosphere-seconds', 'abc'], /--atmosphere-seconds/],
  [['--atmosphere-seconds', '-1'], /--atmosphere-seconds/],
  [['--atmosphere-seconds', ''], /--atmosphere-seconds/],
  [['--frames', '0'], /--frames/],
  [['--size', '100000x100'], /--size.*8192/],
  [['--size', '320x240'], /640×480 only/],
  [['--raster', 'soft'], /--raster/],
  [['--backend', 'static-vulkan'], /unknown option/],
  [['--demo'], /--root or --demo/],
  [['--fly', 'x.json'], /cannot fly/],
  [['--mission', '../../x'], /must not contain/],
  [['--readback-sequence-out', 'raw'], /needs --control-clock-ms/],
  [['--root', '.'], /--root.*not a game folder/],
  [[FLAG, 'nowhere.json', '--readback-out', 'x'], /one capture at a time/],
])('%j is refused with exit code 2, and writes nothing', async (args, message) => {
  const { code, stderr, cwd } = await render(args);
  expect([code, readdirSync(cwd)]).toEqual([2, []]);
  expect(stderr).toMatch(message);
});

test('a real capture with no game folder names both ways out, and one of another mission lists those there are', async () => {
  expect(await cli([FLAG, CAPTURE])).toMatchObject({ code: 2, stderr: expect.stringMatching(/--root.*--demo/) });
  expect(await cli(['--root', INSTALL, FLAG, fixture('g4-current')])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('1  MISSIONS/Autodemo.00/data.tma'),
  });
  expect((await cli(['--root', INSTALL, '--list-missions'])).stdout).toBe('1  MISSIONS/Autodemo.00/data.tma\n');
});

test("a capture of the built-in game needs no folder, even where the user's own is set", async () => {
  const { stdout } = await cli([FLAG, demoCapture('noon'), '--no-image', '--json'], { env: { FPARKAN_ROOT: INSTALL } });
  expect(JSON.parse(stdout).mission).toMatch(/fparkandemo/);
});

test('a phase of 0 is a value, and --preview-roots keeps the first objects', async () => {
  const { cwd } = await render([
    '--atmosphere-seconds',
    '0',
    '--preview-roots',
    '2',
    '--no-image',
    '--viewer',
    '--validation',
  ]);
  expect(readJson(join(cwd, 'out', '6-rain.frame.json'))).toMatchObject({
    clocks: { atmosphereSeconds: 0 },
    coverage: { render_object_lifecycle_stub: 2 },
    targets: null,
  });
});

test('nothing is written inside the game folder unasked, nor over a screenshot', async () => {
  const root = copyOfInstall();
  expect(await cli([FLAG, CAPTURE], { cwd: join(root, 'DATA') })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--out'),
  });
  expect(existsSync(join(root, 'DATA', 'out'))).toBe(false);

  const cwd = scratch();
  writeJson(join(cwd, 'frame.json'), readJson(CAPTURE));
  writeFileSync(join(cwd, 'frame.png'), 'native');
  const { code } = await cli(['--root', root, FLAG, 'frame.json', '--out', '.', '--readback-out', 'frame.png'], {
    cwd,
  });
  expect([code, readFileSync(join(cwd, 'frame.png'), 'utf8')]).toEqual([2, 'native']);
});

describe('where Dawn cannot load', () => {
  const env = preloading(`process.dlopen = () => { throw new Error('no such library'); };`);

  test('drawing ends with exit code 3 and what to install, and leaves no file', async () => {
    const { code, stderr, cwd } = await render([], { env });
    expect([code, readdirSync(cwd)]).toEqual([3, []]);
    expect(stderr).toMatch(/cannot load.*\n(Install|Use)/);
  });

  test.each([[['--help']], [['verify', '--demo']], [['--root', INSTALL, FLAG, CAPTURE, '--no-image']]])(
    '%j still works',
    async (args) => {
      expect((await cli(args, { env })).code).toBe(0);
    },
  );
});

test('an unknown adapter, and an error after the device is open, each end the process with a message', async () => {
  expect(await render(['--adapter', 'voodoo'])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('There are:'),
  });
  expect(await render(['--out', CAPTURE])).toMatchObject({ code: 2, stderr: expect.stringContaining('cannot write') });
});

test('--json arrives whole through a pipe, far past 64 KB, and reports an error as JSON too', async () => {
  const { stdout } = await cli([
    '--root',
    INSTALL,
    '--size',
    '8x8',
    '--frames',
    '200',
    '--preview-roots',
    '1',
    '--no-image',
    '--json',
  ]);
  expect([stdout.length > 65_536, JSON.parse(stdout).frames.length]).toEqual([true, 200]);
  expect(JSON.parse((await cli([FLAG, 'nowhere.json', '--json'])).stdout).failure).toEqual({
    exitCode: 2,
    message: 'nowhere.json: no such file',
  });
});
