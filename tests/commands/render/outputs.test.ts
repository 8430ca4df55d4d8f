import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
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
  ['--frames 3', '--frames 2 --no-image', '000000.frame.json 000001.frame.json'],
  ['', '--no-image', 'frame.json'],
  ['', '--no-dump', 'render.png'],
  ['--no-dump --save-capture', '--no-image', 'capture.json frame.json'],
  ['--frames 3 --no-dump', '--frames 2 --no-dump', '000000.render.png 000001.render.png'],
  ['--frames 3', '--frames 2 --no-dump', '000000.render.png 000001.render.png'],
  ['--frames 2 --no-dump', '--no-image', '000000.render.png 000001.render.png frame.json'],
  ['--no-dump', '--frames 2 --no-image', '000000.frame.json 000001.frame.json render.png'],
  ['--bundle --save-capture', '--no-image --atmosphere-seconds 500', 'bundle.zip capture.json frame.json'],
  [
    '--frames 3 --no-image --save-sample',
    '--frames 2 --no-dump',
    '000000.render.png 000000.sample.json 000001.render.png 000001.sample.json 000002.sample.json',
  ],
])(
  'after %j and then %j, only the pictures and dumps that the second made stale are gone',
  async (first, second, left) => {
    const mine = { 'out/a.000007.render.png': 'mine', 'out/ab.frame.json': 'mine' };
    const folder = project({ 'a.json': tinyCapture(), ...mine });
    for (const flags of [first, second])
      expect((await folder.command(...A, ...flags.split(' ').filter(Boolean))).code).toBe(0);
    const files = left.split(' ').map((ending) => `a.${ending}`);
    expect(folder.list('out')).toEqual([...files, 'a.000007.render.png', 'ab.frame.json'].sort());
  },
);

test('--no-dump draws the same frames', async () => {
  const folder = project({ 'a.json': tinyCapture() });
  await folder.command(...A, '--frames', '4', '--no-dump');
  await folder.command(...A, '--frames', '4', '--out', 'whole');
  expect(folder.read('out/a.000003.render.png')).toBe(folder.read('whole/a.000003.render.png'));
});

test('a shorter sequence leaves a surplus frame that has become a golden or a screenshot', async () => {
  const folder = project({ 'a.json': tinyCapture() });
  await folder.command(...A, '--frames', '5', '--no-dump');
  folder.write('out/a.000002.owner.json', { schema: 'fparkan-owner-v1', capture: '../b.json' });
  folder.write('out/a.000003.render.json', tinyCapture());
  await folder.command(...A, '--frames', '2', '--no-dump');
  expect(folder.list('out').filter((name) => name.endsWith('.png'))).toEqual(
    [0, 1, 2, 3].map((at) => `a.00000${at}.render.png`),
  );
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
