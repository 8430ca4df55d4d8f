import { describe, expect, test } from 'vitest';
import { writeBundle } from '../../src/frame/bundle.ts';
import { readBundle } from '../../src/game/dump/bundle.ts';
import { dumpOf } from '../../src/game/dump/dump.ts';
import { measureLevels } from '../../src/image/metrics.ts';
import { decodePng } from '../../src/image/png.ts';
import { listFrames, readRecordedFrame } from '../../src/trace/recording.ts';
import { useRenderer } from '../gpu/use-renderer.ts';
import { AS_THE_GAME_COPIES, sampleBundle, sampleBytes, samplePath } from './recordings.ts';

const renderer = useRenderer();
const read = (name, options) => readRecordedFrame(samplePath(`${name}.trace`), options);

describe.each([
  ['plain', 113],
  ['water', 211],
  ['same-but-reordered', 173],
  ['changed', 112],
])('%s', (name, drawCount) => {
  test.each(['exact', 'hardware'])("replays within half a level of Wine's picture with %s", async (raster) => {
    const { frame, number, warnings, facts } = await read(name);
    expect([number, frame.draws.length, warnings, facts.coverage]).toEqual([2, drawCount, [], {}]);
    const { picture } = await renderer().render(frame, { raster });
    const expected = decodePng(sampleBytes(`${name}.png`), name);
    expect(measureLevels({ expected, actual: picture }).meanError).toBeLessThan(0.5);
  });

  test('comes back from a bundle as it went in', async () => {
    const recorded = await read(name);
    const dump = dumpOf(recorded, null);
    expect(dumpOf(readBundle(writeBundle(recorded.frame, dump), 'cut.bundle.zip'), null)).toEqual(dump);
  });
});

describe.each(AS_THE_GAME_COPIES)('%s, whose reflection is drawn on the main target', (name) => {
  test("replays within half a level of Wine's picture, with nothing left out", async () => {
    const { frame, warnings, observations } = await read(name);
    expect([frame.draws.length, warnings]).toEqual([211, []]);
    expect(observations).toMatchObject({
      offscreen: { width: 256, height: 256, bits: 16 },
      targetBits: 32,
      depthBits: 24,
    });
    const { picture } = await renderer().render(frame, { raster: 'exact' });
    expect(
      measureLevels({ expected: decodePng(sampleBytes('water.png'), 'water'), actual: picture }).meanError,
    ).toBeLessThan(0.5);
  });
});

test.each(['gzip', 'brotli', 'zstd'])('the %s container gives the frame of the snappy one', async (container) => {
  expect(dumpOf(await read(`containers/${container}`), null)).toEqual(dumpOf(await read('plain'), null));
});

test('a recording that ends inside a call keeps its whole frames, and warns', async () => {
  const cut = await read('containers/cut');
  expect(cut.warnings).toEqual([expect.stringContaining('cut short after 2 whole frames and 1,190 calls')]);
  expect(dumpOf(cut, null)).toEqual(dumpOf(await read('plain', { frame: 1 }), null));
});

test('the camera is that of the capture, as nearly as single precision tells', async () => {
  const { camera, facts, whyNoCamera } = await read('plain');
  const { forward, right, up } = sampleBundle('plain').facts.camera;
  expect(camera).toEqual({
    eye: [62, 62, 35].map((value) => expect.closeTo(value, 4)),
    ...{ forward, right, up, near: 0.5, far: expect.closeTo(699.97, 2), fov: expect.closeTo(1.04, 6) },
    viewport: [0, 0, 640, 480],
  });
  expect([{ ...facts.camera, viewport: camera.viewport }, whyNoCamera]).toEqual([camera, null]);
});

test("the camera is the main target's, not the reflection's", async () => {
  expect((await read('water')).camera.eye).toEqual([95, 470, 14].map((value) => expect.closeTo(value, 3)));
});

test('passes are named for what can be seen of them', async () => {
  const runsOf = ({ frame }) => frame.draws.map(({ pass }) => pass).filter((pass, i, all) => pass !== all[i - 1]);
  expect(runsOf(await read('water'))).toEqual(['offscreen', 'background', 'scene', 'sky', 'scene']);
  expect(runsOf(await read('same-but-reordered')).at(-1)).toBe('hud');
});

test("a pixel's history ends with the HUD quad that lies on it", async () => {
  const { frame } = await read('same-but-reordered');
  const fragments = await renderer().trace(frame, 320, 240);
  const { pass, label } = frame.draws[fragments.at(-1).draw];
  expect([frame.draws[fragments[0].draw].pass, pass, label.part]).toEqual(['background', 'hud', 'call 3121']);
});

test('the water shows the settings that the stand-in drew it with', async () => {
  const trilinear = [{ filter: 'trilinear', share: 1 }];
  expect((await read('water')).observations).toEqual({
    filters: { world: trilinear, bump: trilinear, offscreen: trilinear },
    offscreen: { width: 256, height: 256, bits: 16 },
    bumpMap: { width: 128, height: 128, matrix: [Math.fround(0.01), 0, 0, Math.fround(0.01)] },
    ...{ targetBits: 32, depthBits: 24, isDithered: true },
  });
});

test('a filter that one object has is second to that of the rest', async () => {
  const { world } = (await read('changed')).observations.filters;
  expect(world.map(({ filter }) => filter)).toEqual(['trilinear', 'bilinear']);
  expect(world[1].share).toBeLessThan(0.01);
});

test('a copy to the screen ends a frame as a flip does', async () => {
  const { frames, defaultFrame } = await listFrames(samplePath('water.trace'));
  const listed = frames.map(({ lastCall, width, height, draws }) => [lastCall, width, height, draws]);
  expect([listed, defaultFrame]).toEqual([[1519, 2288, 3059].map((call) => [call, 400, 300, 211]), 2]);
});
