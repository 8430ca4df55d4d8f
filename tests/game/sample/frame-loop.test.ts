import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatRecord } from '../../../src/core/json.ts';
import { buildFrame } from '../../../src/game/draw/build-frame.ts';
import { dumpOf } from '../../../src/game/dump/dump.ts';
import { timelineOf } from '../../../src/game/sample/clocks.ts';
import { FrameLoop } from '../../../src/game/sample/frame-loop.ts';
import { checkSampleFits, parseSample } from '../../../src/game/sample/saved-sample.ts';
import { captureAt, drawsOf, frameOf, panel, sampleOf, sunnyDay, tinyMission } from '../../support/tiny-game.ts';

const wet = { weatherIntensity: 0.05 };
/** Everything that carries state: rain, lightning, smoke, a jittering light, sounds, a random material and a shadow. */
const GAME = {
  sky: [
    ...sunnyDay(wet),
    { time: '00:00', kind: 3, references: ['rain.wav'], ...wet },
    { time: '00:00', kind: 8, references: ['fx'], ...wet },
  ],
  materials: {
    FLICKER: {
      phases: [{}, { diffuse: 0 }],
      blocks: [
        {
          mode: 3,
          keys: [
            [0, 10],
            [1, 20],
          ],
        },
      ],
    },
  },
  effects: {
    fx: {
      timeMode: 2,
      duration: 0.3,
      flags: 1,
      jitter: 0.1,
      commands: [
        {
          kind: 'stream',
          material: 'PLAIN',
          interval: [0.05, 0.05],
          ringSize: 6,
          position: { from: [0, 0, 0], jitter: [3, 3, 3] },
        },
        { kind: 'light', range: [20, 20, 5] },
        { kind: 'sound', sound: 'beep.wav', window: [0.2, 1] },
      ],
    },
  },
  models: {
    m: {
      class: 'BTLU',
      wear: ['FLICKER'],
      nodes: [{}, { parent: 0, batches: [panel()], keys: [{ time: 0 }, { time: 10, translation: [10, 0, 0] }] }],
      control: { onLoad: [{ action: 3, args: [0], effect: 'fx' }] },
    },
  },
  objects: [{ model: 'm', position: [200, 230, 3], name: 'Hero' }],
};
const mission = tinyMission(GAME);
const SIZE = { width: 320, height: 240 };
const FRAMES = 5;
const flight = (options) =>
  new FrameLoop(
    mission,
    { capture: null, size: SIZE, start: { position: [200, 200, 5], yaw: 1.5, pitch: 0 } },
    timelineOf({ frames: FRAMES, controlClockMs: 400 }),
    { atmosphereSeconds: 100, ...options },
  );
const dumpText = (sample, size) => formatRecord(dumpOf(buildFrame(mission, sample, size), null));

/** `mishaps[i]` are the sizes that frame i goes through while it is pending, each with an attempt to draw it. */
function run(mishaps, options) {
  const loop = flight(options);
  return Array.from({ length: FRAMES }, (_, frame) => {
    const { before = [], during = [] } = mishaps[frame] ?? {};
    loop.steer({ keys: ['W'], look: [5, 0] });
    for (const size of before) {
      loop.resize({ ...size, height: 0 });
      expect(loop.pending()).toBeNull();
    }
    for (const size of [SIZE, ...during, SIZE]) {
      loop.resize(size);
      if (loop.pending()) buildFrame(mission, loop.pending(), loop.size);
    }
    const sample = loop.pending();
    loop.present();
    return JSON.stringify(sample) + dumpText(sample);
  });
}

test('retries, resizes and pauses leave every sample, frame, generator and sound as it would have been', () => {
  const calm = run([]);
  for (const sign of ['StartLoop', 'control_sound_start', 'particle', '"pass":"shadow"', '"pass":"rain"'])
    expect(calm.join()).toContain(sign);
  const sizes = fc.array(fc.oneof(fc.constant(SIZE), fc.record({ width: fc.nat(2000), height: fc.nat(2000) })), {
    maxLength: 3,
  });
  fc.assert(
    fc.property(fc.array(fc.record({ before: sizes, during: sizes }), { maxLength: FRAMES }), (mishaps) => {
      expect(run(mishaps)).toEqual(calm);
    }),
    { numRuns: 40 },
  );
});

test('another seed gives another run', () => expect(run([], { seed: 7 })[4]).not.toEqual(run([])[4]));

test('a new size changes the aspect and the streaks, and keeps the pose, the angle and the drops', () => {
  const loop = flight();
  loop.pending();
  loop.present();
  const [small, wide] = [SIZE, { width: 640, height: 240 }].map((size) => buildFrame(mission, loop.pending(), size));
  const scaleOf = (described) => drawsOf(described, 'terrain')[0].view.clipFromWorld[9];
  expect(scaleOf(wide) / scaleOf(small)).toBe(2);
  expect([wide.facts.camera, wide.facts.environment.weather]).toEqual([
    small.facts.camera,
    small.facts.environment.weather,
  ]);
  expect(drawsOf(wide, 'weather')[0].positions).not.toEqual(drawsOf(small, 'weather')[0].positions);
});

test('input that comes while a sample is pending goes to the next one', () => {
  const loop = flight();
  const { camera } = loop.pending();
  loop.steer({ keys: [], look: [600, 0] });
  expect(loop.pending().camera).toEqual(camera);
  loop.present();
  expect(loop.pending().camera.forward).toEqual([1, 0, 0]);
});

test('a captured camera pauses, and refuses any other size', () => {
  const loop = new FrameLoop(mission, { capture: captureAt([0, 0, 9]) }, timelineOf({}), {});
  const sample = loop.pending();
  loop.resize({ width: 0, height: 0 });
  expect(loop.pending()).toBeNull();
  expect(() => loop.resize(SIZE)).toThrow(/640×480 only/);
  expect(() => buildFrame(mission, sample, SIZE)).toThrow(/640×480 only/);
});

test('a sample survives a trip through JSON, and building its frame leaves it unchanged', () => {
  const sample = sampleOf(mission, captureAt([200, 200, 5]), { atmosphereSeconds: 100 });
  const text = formatRecord(sample);
  expect(dumpText(parseSample(Buffer.from(text), 'x'))).toBe(dumpText(sample));
  expect(formatRecord(sample)).toBe(text);
});

test('a sample refuses other game files by name, and an edit that does not fit', () => {
  const sample = sampleOf(mission, captureAt([200, 200, 5]));
  const other = tinyMission({ ...GAME, materials: { FLICKER: { ...GAME.materials.FLICKER, category: 1 } } });
  expect(() => checkSampleFits(sample, other, 'a.sample.json')).toThrow(
    /a.sample.json.*material.lib\/flicker differs$/,
  );
  expect(() => checkSampleFits({ ...sample, poses: [] }, mission, 'x')).toThrow(/poses/);
  expect(() =>
    checkSampleFits({ ...sample, skyMaterials: sample.skyMaterials.map((m) => ({ ...m, phase: 3 })) }, mission, 'x'),
  ).toThrow(/phase 3/);
});

test.each([
  [{}, 200],
  [{ staticAnimationFrame: 4 }, 204],
  [{ animationFps: 10, controlClockMs: 1300 }, 203],
])('with %j an animated node is at x = %i', (options, x) => {
  expect(sampleOf(mission, captureAt([0, 0, 9]), options).poses[0][0][1][12]).toBe(x);
});

test.each(['0', '#0', 'm', 'M #0', 'hero'])(
  '--hide-object %s hides the model and its sprites, and keeps its light',
  (name) => {
    const described = frameOf(mission, captureAt([200, 200, 5]), { hideObjects: [name] });
    expect([
      drawsOf(described, 'm #0'),
      described.facts.visibleObjects,
      described.facts.environment.pointLights.length,
    ]).toEqual([[], [], 1]);
  },
);

test('hiding an object that is not there lists those that are', () => {
  expect(() => sampleOf(mission, captureAt([0, 0, 9]), { hideObjects: ['x'] })).toThrow(
    /no object "x". There are: m #0/,
  );
});

describe('a frame of a sequence and the still at its clock', () => {
  const capture = captureAt([200, 200, 5], { clocks: { atmosphereSeconds: 100 } });
  const steady = { ...GAME.effects.fx, flags: 0, commands: GAME.effects.fx.commands.slice(0, 1) };
  const looping = { ...GAME.materials.FLICKER, blocks: [{ ...GAME.materials.FLICKER.blocks[0], mode: 0 }] };
  const calm = { ...GAME, sky: sunnyDay(), effects: { fx: steady }, materials: { FLICKER: looping } };
  function lastDump(game, request) {
    const tiny = tinyMission(game);
    const loop = new FrameLoop(tiny, { capture }, timelineOf(request), {});
    let sample = null;
    for (; loop.pending(); loop.present()) sample = loop.pending();
    return dumpOf(buildFrame(tiny, sample), null);
  }

  test('--control-clock-ms 3350 is the default, in a thunderstorm too', () => {
    expect(lastDump(GAME, { controlClockMs: 3350 })).toEqual(lastDump(GAME, {}));
  });

  test('have the same smoke at the same ages, which the steps move a little, and otherwise the same draws', () => {
    const [sequence, still] = [{ frames: 13 }, { controlClockMs: 3550 }].map((request) => {
      const { draws } = lastDump(calm, request);
      const smoke = draws.filter(({ source }) => source.part.includes('particle'));
      const shades = Object.fromEntries(smoke.map(({ source, hashes }) => [source.part, hashes.colors]));
      return { shades, rest: draws.filter((draw) => !smoke.includes(draw)) };
    });
    expect([Object.keys(sequence.shades).length, sequence]).toEqual([6, still]);
  });

  test('have the same draws on the control clock, where nothing depends on the steps', () => {
    const game = { ...calm, effects: { fx: { ...steady, commands: [] } } };
    const { draws } = lastDump(game, { controlClockMs: 1015 });
    expect(lastDump(game, { frames: 3, controlClockMs: 1015 }).draws).toEqual(draws);
    expect(lastDump(game, { controlClockMs: 1005 }).draws).not.toEqual(draws);
  });

  test('end with the same short step in a flight, however far apart its frames are, so that rain has its streaks', () => {
    const request = { frames: 2, flight: { durationMs: 2000, fps: 10 } };
    expect(lastDump(GAME, request).clocks).toMatchObject({ sceneMs: 5350, deltaSeconds: 0.017 });
    expect(lastDump(GAME, { ...request, controlClockMs: 2000 }).clocks.deltaSeconds).toBe(2);
  });
});
