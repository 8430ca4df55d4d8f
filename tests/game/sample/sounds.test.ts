import { expect, test } from 'vitest';
import { timelineOf } from '../../../src/game/sample/clocks.ts';
import { FrameLoop } from '../../../src/game/sample/frame-loop.ts';
import { hear } from '../../../src/game/sample/sounds.ts';
import { expectClose } from '../../support/close.ts';
import { captureAt, sampleOf, tinyMission } from '../../support/tiny-game.ts';

const LISTENER = { eye: [0, 0, 0], forward: [0, 1, 0], up: [0, 0, 1] };

test('a source falls 1000 hundredths of a decibel for each doubling, and is silent past its range', () => {
  const heard = [12, 24, 80, 80.01].map((distance) => hear(LISTENER, [0, distance, 0], 12, 80));
  expect(heard.map(({ level }) => level)).toEqual([0, -1000, -2737, -10000]);
  expectClose(
    heard.map(({ gain }) => gain),
    [1, 0.316228, 0.042806, 0.00001],
    1e-6,
  );
  expect(hear(LISTENER, [0, 500, 0], 12, null).gain).toBe(1);
});

test('a source to the right is cut on the left', () => {
  const { pan, left, right } = hear(LISTENER, [1, 1, 0], 12, 80);
  expectClose([pan, left, right], [2828, 0.038548, 1], 1e-6);
});

test.each([
  [
    [-12.964036, 12.991658, -21.119995],
    [379.35242, 797.0855, 0.3682986],
  ],
  [
    [13.49774, 12.991658, -21.119995],
    [377.8861, 823.5066, 0.3682986],
  ],
  [
    [9.507235, -3.006884, -21.119993],
    [394.08118, 820.40875, 0.3683005],
  ],
  [
    [-9.080112, -3.2843084, -21.119991],
    [395.38815, 801.86536, 0.3683024],
  ],
])('a loop on the control point %j plays where it did in the live game', (position, expected) => {
  const mission = tinyMission({
    models: {
      m: {
        nodes: [{}, { parent: 0, keys: [{ translation: [0, -68.15999, 21.12] }] }],
        points: [{ position, node: 1 }],
        control: { onLoad: [{ action: 4, args: [0, 0, 0], effect: 'hum' }] },
      },
    },
    objects: [{ model: 'm', position: [323.55048, 806.97266, 0.36829287], angles: [0, 0, 1.6262363] }],
    effects: { hum: { commands: [{ kind: 'sound', sound: 'f_defl.wav', mode: 2, distance: [12, 80] }] } },
  });
  const [start] = sampleOf(mission, captureAt([0, 0, 0])).sounds;
  expect(start).toMatchObject({
    action: 'control_sound_start',
    archive: 'sounds.lib',
    name: 'f_defl.wav',
    loop: true,
    min_distance: 12,
    max_distance: 80,
    frequency_ratio: 1,
  });
  expectClose(start.position, expected, 1e-3);
});

/** The starts and stops of an effect with a cycle of one second, stepped every 250 ms for two. */
function log(...commands) {
  const mission = tinyMission({
    models: { m: { nodes: [{}], control: { onLoad: [{ action: 3, args: [0], effect: 'fx' }] } } },
    objects: [{ model: 'm' }],
    effects: {
      fx: { timeMode: 2, commands: commands.map((command) => ({ kind: 'sound', sound: 'beep.wav', ...command })) },
    },
  });
  const loop = new FrameLoop(
    mission,
    { capture: captureAt([0, 0, 0]) },
    timelineOf({ frames: 9, controlClockMs: 2000 }),
    {},
  );
  const events = [];
  for (; loop.pending(); loop.present()) events.push(...loop.pending().sounds);
  return events
    .filter(({ action }) => action !== 'Update')
    .map(({ action, time_ms }) => `${action.slice(14)} ${time_ms}`);
}

test('a loop plays inside its window without restarting, and stops outside it', () => {
  expect(log({ mode: 2, window: [0, 1] })).toEqual(['start 0']);
  expect(log({ mode: 2, window: [0.001, 1] })).toEqual(['start 250', 'stop 1000', 'start 1250', 'stop 2000']);
});

test('a one-shot starts on passing its window, once a cycle, and ends after its sample over its ratio', () => {
  expect(log({ window: [0.25, 1] })).toEqual(['start 500', 'stop 1000', 'start 1500', 'stop 2000']);
  expect(log({ window: [0.25, 1], frequency: [2, 2] })).toEqual(['start 500', 'stop 750', 'start 1500', 'stop 1750']);
});

test('two commands with one sample are two sources, and a constant phase before the window stays silent', () => {
  expect(log({ mode: 2 }, { mode: 2 })).toEqual(['start 0', 'start 0']);
  expect(log({ mode: 2, window: [0.9, 1] })).toEqual([]);
});
