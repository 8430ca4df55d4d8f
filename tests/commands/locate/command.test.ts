import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { screenshotOf } from '../../../bench/locate/cases.ts';
import { once } from '../../../src/core/collections.ts';
import { vec3 } from '../../../src/core/math.ts';
import { packagePath } from '../../../src/core/package-root.ts';
import { parseCapture } from '../../../src/game/camera/capture.ts';
import { drawPixels } from '../../../src/gpu/drawing.ts';
import { readPicture } from '../../../src/image/decode.ts';
import { encodePng } from '../../../src/image/png.ts';
import { degreesBetween } from '../../../src/locate/sweeps.ts';
import { openStill } from '../../../src/source/input.ts';
import { jpegOf, saveWith, withGameHud } from '../../generators/played.ts';
import { laidOut } from '../../generators/screenshots.ts';
import { flat } from '../../support/builders.ts';
import { cli } from '../../support/cli.ts';
import { project } from '../../support/in-process.ts';

const ARRIVAL = ['--demo', '--mission', '4'];
const SLOW = { timeout: 120_000 };

async function shotOf(options, hud) {
  const still = await openStill(undefined, { demo: true, mission: '4', size: { width: 320, height: 240 }, ...options });
  const picture = withGameHud((await drawPixels(still.frame, {})).rendered.picture, hud);
  return { picture, jpeg: jpegOf(picture), camera: still.sample.camera, mission: still.mission };
}

const captureAt = (path) => parseCapture(readFileSync(path), path);

function expectCamera(found, truth) {
  expect(vec3.distance(found.eye, truth.eye)).toBeLessThan(0.5);
  expect(degreesBetween(found, truth)).toBeLessThan(0.25);
  expect(found.fov).toBeCloseTo(truth.fov, 5);
}

describe('a folder with a frame of the briefing between bars, and a damaged file', SLOW, () => {
  const { at, write, command, list } = project();
  const located = once(async () => {
    const shot = await shotOf({ view: 'briefing:5.25' }, 'briefing');
    write('shots/video/frame.JPG', jpegOf(laidOut(shot.picture, [426, 240], [53, 0, 320, 240])));
    write('shots/cut.jpg', shot.jpeg.subarray(0, 500));
    return { shot, outcome: await command('locate', 'shots', ...ARRIVAL, '--json') };
  });
  beforeAll(located, SLOW.timeout);

  test('gives the moment, its camera and its clock, and fails only the damaged one', async () => {
    const { shot, outcome } = await located();
    const [cut, { finding }] = JSON.parse(outcome.stdout).screenshots;
    expect([outcome.code, cut.failure.exitCode]).toEqual([2, 2]);
    expect(finding).toMatchObject({ screen: [53, 0, 320, 240], camera: { view: 'briefing', hud: 'briefing' } });
    const { camera, briefing, clocks } = captureAt(at('out/video/frame.capture.json'));
    expect(briefing.seconds).toBeCloseTo(5.25, 1);
    expect(clocks.atmosphereSeconds).toBeCloseTo(shot.mission.sky.schedule.startSeconds + briefing.seconds, 2);
    expectCamera(camera, shot.camera);
    expect(list('out/video')).toEqual(['frame.capture.json', 'frame.located-copy.jpg', 'frame.located.png']);
    expect(readPicture(at('out/video/frame.located.png')).width).toBeGreaterThan(3 * 320);
  });

  test('gives a capture that compare takes by itself, with its bars left out', async () => {
    const limits = ['--max-mean-error', '6', '--no-findings', '--no-html'];
    expect((await command('compare', 'out/video/frame.capture.json', '--demo', ...limits)).code).toBe(0);
  });

  test('is located by compare too, to the same bytes, and the bars are left out unasked', async () => {
    const limits = ['--max-mean-error', '6', '--no-findings', '--no-html', '--json'];
    const { stdout } = await command('compare', 'shots', ...ARRIVAL, '--out', 'again', '--jobs', '1', ...limits);
    const statuses = JSON.parse(stdout).cases.map(({ name, status }) => `${name} ${status}`);
    expect(statuses.toSorted()).toEqual(['cut error', 'video/frame passed']);
    expect(JSON.parse(stdout).cases[1].located).toMatchObject({ text: expect.stringContaining('the briefing at') });
    expect(readFileSync(at('again/video/frame.capture.json'))).toEqual(
      readFileSync(at('out/video/frame.capture.json')),
    );
  });
});

// The search's inner loops are several times quicker in the bundle than under the test runner, so these start the program.
test("compare takes the built-in game's screenshot with no hint, and finds its gamma", SLOW, async () => {
  const { code, stdout } = await cli(['compare', packagePath('assets', 'screenshot.jpg'), ...ARRIVAL, '--json']);
  const [{ located, findings }] = JSON.parse(stdout).cases;
  // As bench/locate/example.ts drew it. Both days of the schedule have the same dusk.
  expect([code, located.text, findings[0].remedy]).toEqual([0, 'a free view', ['--gamma', '1.12']]);
  expect(vec3.distance(located.eye, [742, 462, 62])).toBeLessThan(0.5);
  expect(Math.abs((located.atmosphereSeconds % 900) - 450)).toBeLessThan(10);
});

test('with a save, the aim is found', SLOW, async () => {
  const { at, write, command } = project();
  const { mission } = await openStill(undefined, { demo: true, mission: '4', view: 'start' });
  write('slot7.sav', saveWith(mission, 0, vec3.add(mission.objects[0].placement.slice(12, 15), [-30, 20, 0])));
  const shot = await shotOf({ save: at('slot7.sav'), view: 'start', aim: [-50, 8], atmosphereSeconds: 300 }, 'cockpit');
  write('shot.jpg', shot.jpeg);
  const { stdout } = await command(
    'locate',
    'shot.jpg',
    '--demo',
    '--save',
    'slot7.sav',
    '--atmosphere-seconds',
    '300',
  );
  expect(stdout).toContain("found, the hero's view from where he stands");
  // A thousandth of a unit moves the cockpit by pixels.
  expect(vec3.distance(captureAt(at('out/shot.capture.json')).camera.eye, shot.camera.eye)).toBeLessThan(0.0003);
  expectCamera(captureAt(at('out/shot.capture.json')).camera, shot.camera);
});

test('near a rough camera a walker is found, and a picture of another map gets guesses and advice', SLOW, async () => {
  const lens = { fov: (1.3 * 180) / Math.PI, far: 700, atmosphereSeconds: 100 };
  const shot = await shotOf({ ...lens, mission: '3', eye: [235, 160, 19], lookAt: [160, 230, 20] }, 'cockpit');
  const foreign = await shotOf({ ...lens, mission: '4', eye: [735, 500, 24], lookAt: [640, 586, 30] }, 'cockpit');
  const { at, list } = project({ 'shot.jpg': shot.jpeg, 'foreign.jpg': foreign.jpeg });
  const hints = ['--mission', '3', '--eye', '250,172,30', '--look-at', '210,260,20', '--atmosphere-seconds', '100'];
  const { code, stdout } = await cli(['locate', '.', '--demo', ...hints, '--jobs', '1'], { cwd: at('.') });
  expect([code, stdout]).toEqual([
    1,
    expect.stringMatching(/foreign.jpg: not found: .*near --eye.*\n {2}guess +--eye /),
  ]);
  expect(stdout).toContain('--mask hud:cockpit\n');
  expect(list('out').filter((name) => name.startsWith('foreign'))).toEqual(['foreign.located.png']);
  expectCamera(captureAt(at('out/shot.capture.json')).camera, shot.camera);
});

test('a screen of 4:3 that is stretched to 16:9 is found, and compared in its own shape', SLOW, async () => {
  const shot = await shotOf({ view: 'briefing:9' }, 'briefing');
  const { at } = project({ 'shot.jpg': jpegOf(laidOut(shot.picture, [426, 240], [0, 0, 426, 240])) });
  const limits = ['--max-mean-error', '6', '--no-findings', '--no-html'];
  expect((await cli(['compare', 'shot.jpg', ...ARRIVAL, ...limits], { cwd: at('.') })).code).toBe(0);
  const { camera, viewport } = captureAt(at('out/shot.capture.json'));
  expect(viewport).toMatchObject({ width: 320, height: 240 });
  expectCamera(camera, shot.camera);
});

test('a saved hero who has taken a step since is found without a search of the whole map', SLOW, async () => {
  const { at, write } = project();
  const { mission } = await openStill(undefined, { demo: true, mission: '4', view: 'start' });
  const place = mission.objects[0].placement.slice(12, 15);
  write('slot7.sav', saveWith(mission, 0, vec3.add(place, [-30, 20, 0])));
  write('later.sav', saveWith(mission, 0, vec3.add(place, [-33, 22, 0])));
  const shot = await shotOf({ save: at('later.sav'), view: 'start', aim: [-50, 8], atmosphereSeconds: 300 }, 'cockpit');
  write('shot.jpg', shot.jpeg);
  const known = ['--demo', '--save', 'slot7.sav', '--atmosphere-seconds', '300', '--json'];
  const { stdout } = await cli(['locate', 'shot.jpg', ...known], { cwd: at('.') });
  expect(JSON.parse(stdout).screenshots[0].finding.searched).toEqual(['hero']);
  expectCamera(captureAt(at('out/shot.capture.json')).camera, shot.camera);
});

test.each([
  ['the start view in weather that its colours do not give away', { kind: 'start', number: 5 }],
  ['a walker whose hills look the same from many steps around', { kind: 'walking', number: 1 }],
])('%s is found', SLOW, async (_, view) => {
  const { at } = project();
  const { truth } = await screenshotOf({ seed: 3, ...view }, at('shot'));
  expect((await cli(['locate', 'shot.jpg', ...ARRIVAL], { cwd: at('.') })).code).toBe(0);
  expectCamera(captureAt(at('out/shot.capture.json')).camera, truth);
});

const PLAIN = encodePng(flat(160, 120, 90));

test.each([
  [['a.png', '--demo', '--eye', '1,2,3'], {}, 'needs both --eye and --look-at'],
  [['small.png', ...ARRIVAL], { 'small.png': encodePng(flat(40, 30, 90)) }, 'at least 90 pixels'],
  [['a.png', ...ARRIVAL], {}, 'a.png is blank: every pixel is 90,90,90'],
  [['a.png', ...ARRIVAL, '--screenshot-fit', '100,0,160,120'], {}, 'does not hold --screenshot-fit'],
  [['a.png', 'a.bmp', '--demo'], { 'a.bmp': PLAIN }, 'would share the capture "a"'],
  [['a.png', ...ARRIVAL], { 'out/a.capture.json': '{"mine": true}' }, 'would be overwritten'],
  [['a.png', ...ARRIVAL], { 'out/a.capture.json': '{"capture_status": "synthetic-camera-plan"}' }, 'that locate wrote'],
  [['nowhere.png', '--demo'], {}, 'no such file'],
])('locate %j is refused, and changes no file', async (args, files, message) => {
  const { command, snapshot } = project({ 'a.png': PLAIN, ...files });
  const before = snapshot('.');
  const { code, stdout, stderr } = await command('locate', ...args);
  expect([code, stdout + stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(snapshot('.')).toEqual(before);
});
