import { expect, test } from 'vitest';
import { pointAt } from '../../../src/core/math.ts';
import { particleQuads } from '../../../src/game/draw/precipitation.ts';
import { timelineOf } from '../../../src/game/sample/clocks.ts';
import { FrameLoop } from '../../../src/game/sample/frame-loop.ts';
import { CrtRandom } from '../../../src/game/sample/random.ts';
import { FALL_VELOCITY, FallingParticles, particleCount } from '../../../src/game/sample/weather/precipitation.ts';
import { expectClose } from '../../support/close.ts';
import { captureAt, drawsOf, frameOf, gridLand, sunnyDay, tinyMission } from '../../support/tiny-game.ts';

const SIZE = { width: 640, height: 480 };
const CAMERA = { eye: [0, 0, 0], forward: [0, 1, 0], right: [1, 0, 0], up: [0, 0, 1], fov: 1.3 };

function fallen(kind, ...steps) {
  const [fall, random] = [new FallingParticles(FALL_VELOCITY[kind]), new CrtRandom(1)];
  for (const deltaSeconds of steps) fall.step({ camera: CAMERA, size: SIZE, intensity: 1, deltaSeconds }, random);
  return { ...fall.positions, state: random.state };
}

test('the number of particles follows the box, whose height scales the angle', () => {
  expect([
    particleCount(1, 1.3, SIZE),
    particleCount(1, 1.3, { width: 1280, height: 720 }),
    particleCount(1, 0.2, SIZE),
  ]).toEqual([1000, 722, 19]);
});

test('one step of rain from seed 1 gives the worked drops and streaks', () => {
  const rain = fallen('rain', 1 / 60);
  expectClose([pointAt(rain.tails, 0), pointAt(rain.heads, 0)], [4.832, 2.06, -16.261, 4.841, 2.06, -17.261], 1e-3);
  expect(rain.heads.filter((value, i) => i % 3 === 2 && value === rain.tails[i])).toHaveLength(21);

  const quads = particleQuads('rain', rain, CAMERA, SIZE);
  const [a, b, c, d] = quads[0];
  const middle = (p, q) => [(p[0] + q[0]) / 2, (p[1] + q[1]) / 2];
  expect(quads).toHaveLength(364);
  expectClose(
    [middle(a, b), middle(c, d), Math.hypot(a[0] - b[0], a[1] - b[1]) / 2],
    [386.63, 251.012, 386.716, 261.325, 0.306],
    1e-3,
  );
});

test('a step of no time changes nothing, and wrapping draws no random number', () => {
  expect(fallen('rain', 1 / 60, 0)).toEqual(fallen('rain', 1 / 60));
  expect(fallen('rain', 1 / 60, 5).state).toBe(fallen('rain', 1 / 60).state);
});

test('a flake is a square when bit 4 of its index is set, else a diamond, and at most 600 are drawn', () => {
  const heads = Array(700).fill([0, 2, 0]).flat();
  const quads = particleQuads('snow', { heads, tails: heads }, CAMERA, SIZE);
  const half = (0.0195 * 640) / 1.3 / 2;
  expect(quads).toHaveLength(600);
  expectClose([quads[3][0], quads[4][0]], [320 + Math.SQRT2 * half, 240, 320 + half, 240 - half], 1e-9);
});

const weatherKeys = (kind, references, weatherIntensity = 1) => [
  { time: '00:00', kind, references, weatherIntensity, light: 0xff10ff60 },
  { time: '12:00', kind: kind + 1, weatherIntensity, light: 0xff10ff60 },
];

function samples(mission, request, options, capture = captureAt([500, 500, 20])) {
  const loop = new FrameLoop(mission, { capture, size: SIZE }, timelineOf(request), options);
  const all = [];
  for (; loop.pending(); loop.present()) all.push(loop.pending());
  return all;
}

test('with no clock flag rain is falling, tinted by the main light raised to 80', () => {
  const [rain] = drawsOf(
    frameOf(tinyMission({ sky: weatherKeys(3) }), captureAt([200, 200, 20]), { atmosphereSeconds: 9 }),
    'weather',
  );
  expect(rain.positions[7] - rain.positions[1]).toBeGreaterThan(3);
  expect([...rain.colors.subarray(0, 8)]).toEqual([80, 255, 96, 150, 0, 0, 0, 255]);
});

test('the rain loop starts, follows the intensity and stops, and is not positional', () => {
  const events = samples(
    tinyMission({ sky: weatherKeys(3, ['atm_rain1.wav'], 0.5) }),
    { frames: 4, controlClockMs: 3000 },
    { atmosphereSeconds: 448 },
    null,
  ).flatMap(({ sounds }) => sounds);
  expect(events.map(({ action, volume }) => [action, volume])).toEqual([
    ['StartLoop', 0.5],
    ['SetLoopVolume', 0.5],
    ['StopLoop', 0],
  ]);
  expect(events[0]).toMatchObject({
    volume_level: -424,
    archive: 'sounds.lib',
    name: 'atm_rain1.wav',
    min_distance: 0,
    max_distance: null,
    heard: null,
  });
});

const BOLT = {
  timeMode: 1,
  duration: 0.75,
  flags: 0x2000,
  commands: [
    { kind: 'sprite', material: 'PLAIN', orientation: 1, axis: { from: [0, 0, 1] }, opacity: [1, 0] },
    {
      kind: 'light',
      lightKind: 7,
      colour: { from: [7, 7, 10, 1], to: [0, 0, 0, 0] },
      range: [100, 0],
      direction: { from: [1, 0, 0] },
      attenuation: [0, 0, 1],
    },
    { kind: 'sound', sound: 'beep.wav', distance: [100, 1500] },
  ],
};
const stormy = () =>
  tinyMission({ land: gridLand({ side: 1000 }), sky: weatherKeys(8, ['bolt']), effects: { bolt: BOLT } });

test('lightning waits 1747 ms, strikes the worked spot, and thunders once', () => {
  const [start, before, at] = [0, 1746, 1747].map(
    (ms) => samples(stormy(), { frames: 2, controlClockMs: ms }, { atmosphereSeconds: 9 })[1],
  );
  expect([start, before].flatMap(({ lightning, sounds }) => [...lightning, ...sounds])).toEqual([]);
  expect(at.sounds).toMatchObject([{ action: 'OneShot', min_distance: 100, max_distance: 1500, frequency_ratio: 1 }]);
  expectClose(
    [at.sounds[0].position, at.lights[0].position, at.lights[0].range],
    [719.604, 243.622, 0, 719.604, 243.622, 300, 4000],
    1e-3,
  );

  const across = [500 - 243.622, 719.604 - 500].map((value) => (20 * value) / Math.hypot(500 - 243.622, 719.604 - 500));
  const corner = (sign, z) => [719.604 + sign * across[0], 243.622 + sign * across[1], z];
  expectClose(at.lightning[0].positions, [corner(1, 0), corner(-1, 0), corner(-1, 600), corner(1, 600)], 2e-3);
  expect(at.lightning[0].fogged).toBe(false);
});

test('at full intensity a bolt lasts 0.75 s, and strikes come 6 to 9 s apart', () => {
  const all = samples(stormy(), { frames: 1601, controlClockMs: 80_000 }, { atmosphereSeconds: 9 });
  const strikes = all
    .flatMap(({ sounds }) => sounds)
    .filter(({ action }) => action === 'OneShot')
    .map(({ time_ms }) => time_ms);
  const gaps = strikes.slice(1).map((ms, i) => ms - strikes[i]);
  expect(gaps.length).toBeGreaterThanOrEqual(8);
  expect(gaps.filter((gap) => gap < 6000 || gap > 9150)).toEqual([]);
  expect(all.filter(({ lightning, clocks }) => lightning.length > 0 && clocks.sceneMs < strikes[1])).toHaveLength(15);
});

test('the flash fades with the age of the bolt', () => {
  const [, , , , , aged] = samples(stormy(), { frames: 6, controlClockMs: 2500 }, { atmosphereSeconds: 9 });
  expectClose([aged.lights[0].color, aged.lights[0].range], [7 / 3, 7 / 3, 10 / 3, 4000 / 3], 1e-3);
});

test('no chance bolt lights a still frame, whatever the seed', () => {
  const mission = stormy();
  const flashes = (request) =>
    [...Array(40).keys()].filter(
      (seed) => samples(mission, request, { atmosphereSeconds: 9, seed: 7919 * seed })[0].lights.length > 0,
    );
  expect([flashes({}), flashes({ controlClockMs: 3350 })]).toEqual([[], []]);
  expect(flashes({ controlClockMs: 3351 })).not.toEqual([]);
});

test('the warm-up counts towards the wait for a bolt, and one that was due in it is left out', () => {
  const strikes = (intensity, request) => {
    const wet = { weatherIntensity: intensity };
    const sky = [...sunnyDay(wet), { time: '00:00', kind: 8, references: ['bolt'], ...wet }];
    const all = samples(tinyMission({ sky, effects: { bolt: BOLT } }), request, { atmosphereSeconds: 9 });
    return all.flatMap(({ sounds }) => sounds.filter(({ action }) => action === 'OneShot'));
  };
  // The wait is 1747 ms at full intensity, and so 3494 ms at 0.9.
  const [{ position }] = strikes(0.9, { controlClockMs: 3600 });
  expect(strikes(0.9, { frames: 16 })).toMatchObject([{ time_ms: 3500, position }]);
  expect(strikes(1, { frames: 16 })).toEqual([]);
});
