import { expect, test } from 'vitest';
import { writeBriefing } from '../../../src/demo/writers/briefing.ts';
import { briefingPath } from '../../../src/game/camera/briefing-path.ts';
import { parseBriefing } from '../../../src/game/formats/briefing.ts';
import { expectClose } from '../../support/close.ts';

function pathOf(waypoints, tangent = 'edge') {
  const whole = waypoints.map((waypoint) => ({ target: [0, 0, 0], edgeSeconds: 2, ...waypoint }));
  return briefingPath(
    parseBriefing(writeBriefing(whole), 'briefing.cfg', () => {}),
    tangent,
  );
}

const BEND = [
  { eye: [0, 0, 10] },
  { eye: [20, 0, 10], edge: 'spline' },
  { eye: [40, 20, 10], edge: 'spline' },
  { eye: [40, 60, 10], wait: 'stay' },
];

test.each([
  ['edge', 1, [10, 0, 10]],
  ['edge', 3, [31.25, 11.25, 12.5]],
  ['edge', 5, [42.5, 42.5, 10]],
  ['through', 3, [30.8668, 8.5571, 12.5]],
  ['through', 5, [43.2664, 47.8858, 10]],
  ['edge', 7, [40, 60, 10]],
  ['edge', 99, [40, 60, 10]],
])('with the tangent %s, the eye after %i s is at %j', (tangent, seconds, eye) => {
  expectClose(pathOf(BEND, tangent)(seconds).eye, eye, 1e-4);
});

test('before a straight edge a spline comes to rest, or under `through` takes on its velocity', () => {
  const waypoints = [{ eye: [0, 0, 0], edge: 'spline' }, { eye: [8, 0, 0] }, { eye: [8, 16, 0] }];
  // Halfway, an arrival velocity w moves the eye by −T·w/8.
  expectClose([pathOf(waypoints)(1).eye, pathOf(waypoints, 'through')(1).eye], [4, 0, 0, 4, -2, 0], 1e-9);
});

test('an orbit turns counter-clockwise about its target, and hands its velocity to the splines on both sides', () => {
  const orbit = { eye: [10, 0, 5], wait: 'flyaround', orbitSeconds: 4, dwellSeconds: 1, edge: 'spline' };
  const at = pathOf([{ eye: [10, 0, 5], edge: 'spline' }, orbit, { eye: [0, 10, 5], wait: 'stay' }]);
  const quarterSpeed = (10 * Math.PI) / 2 / 4;
  expectClose([at(1).eye, at(3).eye, at(4).eye], [10, -quarterSpeed, 5, 0, 10, 5, -quarterSpeed, 10, 5], 1e-5);
});

test('the point looked at moves evenly on a straight edge, and eases on a spline', () => {
  const lookAt = (edge) =>
    pathOf([
      { eye: [0, 9, 0], edge },
      { eye: [0, 9, 0], target: [32, 0, 0] },
    ])(0.5).target[0];
  expect([lookAt('linear'), lookAt('spline')]).toEqual([8, 5]);
});

test('a fade runs from the arrival, in its own time', () => {
  const fadesOf = (fadeSeconds) => {
    const at = pathOf([
      { eye: [1, 0, 0], dwellSeconds: 1, fadePercent: 100, fadeSeconds },
      { eye: [2, 0, 0], fadePercent: 20 },
    ]);
    return [0, 1, 2.5, 4].map((seconds) => at(seconds).fade);
  };
  expectClose([fadesOf(2), fadesOf(0)], [1, 0.6, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2], 1e-9);
});

test('a jump keeps its fade through the dwell, and cuts in the dark', () => {
  const at = pathOf([{ eye: [1, 0, 0], edge: 'jump', dwellSeconds: 1, fadePercent: 20 }, { eye: [2, 0, 0] }]);
  const moments = [0.9, 1.5, 2, 2.5].map(at).map(({ eye, fade }) => [eye[0], fade]);
  expectClose(moments, [1, 0.2, 1, 0.6, 2, 1, 2, 0.5], 1e-9);
});
