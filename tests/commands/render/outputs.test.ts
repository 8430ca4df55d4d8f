import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hashOf } from '../../../src/core/hash.ts';
import { copyOfInstall } from '../../support/cli.ts';
import { project, tinyCapture } from '../../support/in-process.ts';

const A = ['--legacy-camera-capture', 'a.json'];

test('no output of a batch lands on any input of it, and nothing is written before that is known', async () => {
  const folder = project({ 'x.json': tinyCapture(), 'x.capture.json': tinyCapture(1) });
  const before = folder.snapshot('.');
  const { code } = await folder.command(
    '--legacy-camera-capture',
    'x.json',
    'x.capture.json',
    '--save-capture',
    '--out',
    '.',
  );
  expect([code, folder.snapshot('.')]).toEqual([2, before]);
});

test.each([
  ["the user's capture, although the run does not read it", { 'a.capture.json': tinyCapture(1) }, ['--save-capture']],
  ['where a screenshot is expected', { 'a.json': tinyCapture(0, { native_frame_png: 'a.render.png' }) }, []],
])('no output lands on %s', async (_, files, flags) => {
  const folder = project({ 'a.json': tinyCapture(), ...files });
  const before = folder.snapshot('.');
  expect([(await folder.command(...A, '--out', '.', ...flags)).code, folder.snapshot('.')]).toEqual([2, before]);
});

test("two campaigns' first missions are two outputs", async () => {
  const root = copyOfInstall();
  const folder = project();
  for (const campaign of ['CAMPAIGN.01', 'CAMPAIGN.02']) {
    cpSync(join(root, 'MISSIONS', 'Autodemo.00'), join(root, 'MISSIONS', campaign, 'Mission.01'), { recursive: true });
    await folder.command('--root', root, '--mission', `${campaign}/Mission.01`, '--no-image');
  }
  expect(folder.list('out')).toEqual(['campaign.01-mission.01.frame.json', 'campaign.02-mission.01.frame.json']);
});

test.each([
  [
    ['--frames', '3'],
    ['--frames', '2', '--no-image'],
    ['a.000000.frame.json', 'a.000001.frame.json'],
  ],
  [['--frames', '2', '--save-sample'], [], ['a.frame.json', 'a.render.png']],
  [[], ['--no-image'], ['a.frame.json']],
  [
    ['--frames', '3', '--no-dump'],
    ['--frames', '2', '--no-dump'],
    ['a.000000.render.png', 'a.000001.render.png', 'a.frames.txt'],
  ],
  [
    ['--frames', '3'],
    ['--frames', '2', '--no-dump'],
    ['a.000000.render.png', 'a.000001.render.png', 'a.frames.txt'],
  ],
  [['--frames', '2', '--no-dump', '--save-capture'], ['--no-image'], ['a.frame.json']],
  [['--no-dump', '--save-capture'], ['--no-image'], ['a.capture.json', 'a.frame.json']],
  [['--bundle', '--save-capture'], ['--no-image', '--atmosphere-seconds', '500'], ['a.frame.json']],
  [['--bundle'], ['--no-image'], ['a.bundle.zip', 'a.frame.json']],
])('after %j and then %j, all that stands under the name is of one frame or sequence', async (first, second, files) => {
  const mine = { 'out/a.000007.render.png': 'mine', 'out/ab.frame.json': 'mine' };
  const folder = project({ 'a.json': tinyCapture(), ...mine });
  for (const flags of [first, second]) expect((await folder.command(...A, ...flags)).code).toBe(0);
  expect(folder.list('out')).toEqual([...files, 'a.000007.render.png', 'ab.frame.json'].sort());
});

test('--no-dump draws the same frames, and a shorter run leaves a frame that the user has changed', async () => {
  const folder = project({ 'a.json': tinyCapture() });
  await folder.command(...A, '--frames', '4', '--no-dump');
  await folder.command(...A, '--frames', '4', '--out', 'whole');
  expect(folder.read('out/a.000003.render.png')).toBe(folder.read('whole/a.000003.render.png'));
  folder.write('out/a.000002.render.png', 'retouched');
  await folder.command(...A, '--no-dump');
  expect(folder.list('out')).toEqual(['a.000002.render.png', 'a.frames.txt', 'a.render.png']);
});

test("a user's file of the list's name is neither overwritten nor removed, nor believed", async () => {
  const mine = {
    'out/a.frames.txt': `mine\n0\n${hashOf('mine')}  a.000005.render.png\n`,
    'out/a.000005.render.png': 'mine',
  };
  const folder = project({ 'a.json': tinyCapture(), ...mine });
  expect(await folder.command(...A, '--no-dump')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('a.frames.txt'),
  });
  await folder.command(...A, '--no-image');
  expect(Object.keys(mine).map(folder.read)).toEqual(Object.values(mine));
});

test('--no-dump with --no-image is refused, since it would write nothing', async () => {
  expect((await project({ 'a.json': tinyCapture() }).command(...A, '--no-dump', '--no-image')).code).toBe(2);
});

test('replaying a sample into its own folder at another size leaves the sample', async () => {
  const folder = project();
  await folder.command('--mission', '1', '--size', '16x12', '--save-sample', '--no-image');
  await folder.command('replay', 'out/autodemo.00.sample.json', '--size', '8x8', '--no-image');
  expect(folder.list('out')).toEqual(['autodemo.00.frame.json', 'autodemo.00.sample.json']);
});

test.each(['1', '2', '7'])('a flight in %s frames ends where the whole flight does', async (frames) => {
  const steps = [
    { durationMs: 1000, keys: ['W'] },
    { durationMs: 1000, keys: ['E', 'D'], look: [200, 0] },
  ];
  const folder = project({ 'hop.json': { steps } });
  const lastEye = async (...flags) => {
    const { stdout } = await folder.command(
      '--fly',
      'hop.json',
      '--size',
      '8x8',
      '--preview-roots',
      '1',
      '--no-image',
      '--json',
      ...flags,
    );
    return JSON.parse(folder.read(JSON.parse(stdout).frames.at(-1).files.dump)).camera.eye;
  };
  const [whole, few] = [await lastEye(), await lastEye('--frames', frames)];
  // Frames between the steps of 0.1 s bend the path a little.
  expect(Math.hypot(...whole.map((value, axis) => value - few[axis]))).toBeLessThan(0.1);
});
