import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cuesAt, legsOf, parseFlightScript } from '../../../src/game/camera/flight-script.ts';
import { startPose, stepFlight } from '../../../src/game/camera/free-flight.ts';
import { obstaclesOf } from '../../../src/game/sample/obstacles.ts';
import { expectClose } from '../../support/close.ts';
import { gridLand, panel, tinyMission } from '../../support/tiny-game.ts';

const airspaceIn = (game, coverage = {}) => {
  const mission = tinyMission(game);
  return obstaclesOf(mission, mission.initialPoses, coverage);
};
const FLAT = airspaceIn({ land: gridLand({ side: 1190.6976 }) });
const fly = (pose, keys, seconds = 0.1, obstacles = FLAT, look = [0, 0]) =>
  stepFlight(pose, { keys, look }, seconds, obstacles);
const MIDDLE = { position: [500, 500, 50], yaw: 0, pitch: 0 };

test('a flight starts south-west of the centre and looks at it', () => {
  const { position, yaw, pitch } = startPose(FLAT);
  expectClose([position, yaw, pitch], [381.0232, 381.0232, 5.95349, Math.PI / 4, -0.014692], 1e-4);
});

test.each([
  [['W'], 0.1, [3.57209, 0, 0]],
  [['W'], 5, [3.57209, 0, 0]],
  [['S', 'Shift'], 0.1, [-14.28837, 0, 0]],
  [['D', 'Ctrl'], 0.1, [0, -0.89302, 0]],
  [['A', 'E'], 0.1, [0, 2.52585, 2.52585]],
  [['W', 'S'], 0.1, [0, 0, 0]],
])('keys %j for %f s move at 0.03 of the scene a second, for at most 0.1 s', (keys, seconds, move) => {
  expectClose(
    fly(MIDDLE, keys, seconds).position,
    move.map((value, i) => value + MIDDLE.position[i]),
    1e-4,
  );
});

test('the mouse turns 0.0025 a count, and the pitch stops at 1.5', () => {
  expect(fly(MIDDLE, [], 0, FLAT, [100, -1000])).toMatchObject({ yaw: -0.25, pitch: 1.5 });
});

test('the camera stays over the map and clear of the ground', () => {
  expectClose(fly({ position: [1, 1, 6], yaw: -2.4, pitch: -1 }, ['W', 'Shift']).position, [0, 0, 5.95349], 1e-4);
});

const building = (link) => ({
  models: {
    hall: {
      class: 'FORT',
      nodes: [
        {
          batches: [
            panel({ half: 5 }),
            {
              ...panel({ half: 5 }),
              positions: panel({ half: 5 }).positions.map((v, i) => (i % 3 ? v : v + 20)),
              flags: 0x108,
              link,
            },
          ],
        },
        { parent: 0, flags: 4, batches: [panel({ y: 30, half: 40 })] },
      ],
    },
  },
  objects: [{ model: 'hall', position: [200, 200, 10] }],
});

test('a flight into a wall stops and keeps its turn', () => {
  const before = { position: [200, 199.5, 10], yaw: Math.PI / 2, pitch: 0 };
  expect(fly(before, ['W'], 0.1, airspaceIn(building(1)), [40, 0])).toEqual({ ...before, yaw: Math.PI / 2 - 0.1 });
});

test('a flight through an open portal passes, as far as the wall of the room behind it', () => {
  const obstacles = airspaceIn(building(1));
  let pose = { position: [220, 199.5, 10], yaw: Math.PI / 2, pitch: 0 };
  for (let step = 0; step < 40; step++) pose = fly(pose, ['W'], 0.1, obstacles);
  expect(pose.position[1]).toBeGreaterThan(228);
  expect(pose.position[1]).toBeLessThan(230);
});

test('a portal that leads nowhere blocks, and is counted', () => {
  const coverage = {};
  expect(airspaceIn(building(undefined), coverage).isBlocked([220, 199, 10], [220, 201, 10])).toBe(true);
  expect(coverage).toEqual({ camera_query_failed: 1 });
});

const script = (value) => parseFlightScript(Buffer.from(JSON.stringify(value)), 'fly.json');
const SIZE = { width: 8, height: 6 };

test('a pause takes no scene time, and what the mouse did meanwhile waits for the next frame', () => {
  const steps = [
    { durationMs: 100, keys: ['w'] },
    { durationMs: 5000, size: [0, 6], look: [7, 0] },
    { durationMs: 200, size: [4, 3], look: [10, 0] },
  ];
  const legs = legsOf(script({ steps }), SIZE);
  expect(legs.at(-1).endMs).toBe(300);
  expect(cuesAt(legs, [0, 100, 200, 300])).toEqual([
    { input: { keys: [], look: [0, 0] }, sizes: [SIZE] },
    { input: { keys: ['W'], look: [0, 0] }, sizes: [SIZE] },
    {
      input: { keys: [], look: [12, 0] },
      sizes: [
        { width: 0, height: 6 },
        { width: 4, height: 3 },
      ],
    },
    { input: { keys: [], look: [5, 0] }, sizes: [{ width: 4, height: 3 }] },
  ]);
});

test('at any frame rate a script turns by the sum of its steps', () => {
  const step = fc.record({
    durationMs: fc.integer({ min: 0, max: 300 }),
    look: fc.tuple(fc.integer({ min: -99, max: 99 }), fc.constant(0)),
  });
  fc.assert(
    fc.property(fc.array(step, { minLength: 1 }), fc.integer({ min: 1, max: 9 }), (steps, intervals) => {
      const legs = legsOf(script({ steps }), SIZE);
      const times = Array.from({ length: intervals + 1 }, (_, i) => Math.floor((legs.at(-1).endMs * i) / intervals));
      const sum = (values) => values.reduce((total, value) => total + value, 0);
      expectClose(
        sum(cuesAt(legs, times).map(({ input }) => input.look[0])),
        sum(steps.map(({ look }) => look[0])),
        1e-9,
      );
    }),
  );
});

test('a misspelt field or key in a script is refused by name', () => {
  expect(() => script({ steps: [{ durationMs: 1, key: ['W'] }] })).toThrow(/fly.json: steps.0.*"key"/);
  expect(() => script({ steps: [{ durationMs: 1, keys: ['X'] }] })).toThrow(/steps.0.keys.0/);
});
