import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { vec3 } from '../../../src/core/math.ts';
import { packagePath } from '../../../src/core/package-root.ts';
import { parseFlightScript } from '../../../src/game/camera/flight-script.ts';
import { viewContextOf, viewOf } from '../../../src/game/camera/view.ts';
import { pathThrough } from '../../../src/game/camera/waypoints.ts';
import { timelineOf } from '../../../src/game/sample/clocks.ts';
import { openSource } from '../../../src/source/input.ts';
import { expectClose } from '../../support/close.ts';
import { blockModel, tinyMission } from '../../support/tiny-game.ts';

const mission = tinyMission({
  models: { it: blockModel([4, 4, 4]) },
  objects: [{ model: 'it', position: [200, 200, 0] }],
});
const context = viewContextOf(mission, { width: 64, height: 48 }, timelineOf({}), {});
const script = (value) => parseFlightScript(Buffer.from(JSON.stringify(value)), 'fly.json');
const flight = (...waypoints) => pathThrough(context, script({ waypoints }).waypoints, {}, 'fly.json');
const everyMs = (step, endMs) => Array.from({ length: endMs / step + 1 }, (_, i) => i * step);

test('at its time, and after the last, the camera is that of the same view as a still', () => {
  const views = [{ lookAt: 'it' }, { eye: [10, 20, 30], lookAt: [50, 50] }, { lookAt: 'it', orbit: 10, distance: 40 }];
  const { path } = flight(views[0], { ...views[1], durationMs: 700 }, { ...views[2], durationMs: 100 });
  expect([0, 700, 800, 9999].map(path)).toEqual([...views, views[2]].map((view) => viewOf(context, view).camera));
});

test('between two orbits of one target it flies the circle at an even pace, all the way round', () => {
  const around = { lookAt: 'it', distance: 30 };
  const { path } = flight({ ...around, orbit: 0 }, { ...around, orbit: 360, durationMs: 3600 });
  for (const ms of everyMs(72, 3600)) {
    const { eye, forward } = path(ms);
    expectClose(vec3.addScaled(eye, forward, 30), [200, 200, 2], 0.02);
    expectClose(Math.cos(Math.atan2(eye[0] - 200, 200 - eye[1]) - (ms * Math.PI) / 1800), 1, 1e-4);
  }
});

test('it passes a waypoint without stopping, never dips below the lower of two, and holds on a repeated one', () => {
  const at = (x, z, durationMs) => ({ eye: [x, 0, z], lookAt: 'it', durationMs });
  const { path } = flight(at(0, 90), at(100, 2, 1000), at(200, 2, 1000), at(200, 2, 1000));
  expectClose(path(1010).eye[0] - path(990).eye[0], 2, 0.02);
  expect(Math.min(...everyMs(20, 3000).map((ms) => path(ms).eye[2]))).toBe(2);
  expect(path(2500).eye).toEqual([200, 0, 2]);
});

test('from one target to another it turns the short way', () => {
  const { path } = flight(
    { eye: [100, 100, 9], lookAt: [0, 110, 9] },
    { eye: [100, 100, 9], lookAt: [0, 90, 9], durationMs: 100 },
  );
  expectClose(path(50).forward, [-1, 0, 0], 1e-5);
});

test('a way through an object is flown, with a warning', () => {
  const { warnings } = flight(
    { eye: [150, 200, 2], lookAt: [300, 9] },
    { eye: [250, 200, 2], lookAt: [300, 9], durationMs: 100 },
  );
  expect(warnings).toContain('fly.json: on its way to waypoints.1 the camera passes through it #0');
});

test.each([
  [{}, 'either steps or waypoints'],
  [{ steps: [], waypoints: [{}] }, 'either steps or waypoints'],
  [{ start: { position: [0, 0, 0], yaw: 0, pitch: 0 }, waypoints: [{}] }, 'start goes with steps'],
  [{ waypoints: [{ durationMs: 5 }] }, 'waypoints.0.durationMs'],
  [{ waypoints: [{}, {}] }, 'waypoints.1.durationMs'],
  [{ waypoints: [{ eye: [1, 2, 3], orbit: 0 }] }, 'neither orbit nor distance'],
  [{ waypoints: [{ lookat: 'it' }] }, '"lookat"'],
  [{ waypoints: [{ lookAt: 'dragon' }] }, 'fly.json: waypoints.0: there is no object "dragon"'],
])('%j is refused', (value, message) => {
  expect(() => flight(...script(value).waypoints)).toThrow(message);
});

test("the built-in game's flight by waypoints runs into nothing, and has a frame for each tick of its rate", async () => {
  const path = packagePath('captures', 'flights', 'waypoints.json');
  const { fps, waypoints } = JSON.parse(readFileSync(path, 'utf8'));
  const seconds = waypoints.reduce((sum, { durationMs = 0 }) => sum + durationMs / 1000, 0);
  expect(await openSource(path, { demo: true })).toMatchObject({ warnings: [], frameCount: fps * seconds + 1 });
});
