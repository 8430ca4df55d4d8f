import { expect, test } from 'vitest';
import { vec3 } from '../../../src/core/math.ts';
import {
  cameraAt,
  clipFromWorld,
  frustumOf,
  isOutside,
  pixelOfDirection,
  projectionMatrix,
  viewMatrix,
} from '../../../src/game/camera/camera.ts';
import { expectClose } from '../../support/close.ts';

const SIZE = { width: 1024, height: 768 };
const LENS = { near: 0.5, far: 700, fov: 1.3 };
const A = { eye: [10, 20, 30], forward: [0, 1, 0], right: [1, 0, 0], up: [0, 0, 1], ...LENS };
const B = {
  eye: [433.5447, 652.2925, 10.67342],
  forward: [0, 0.948985, -0.315322],
  right: [1, 0, 0],
  up: [0, 0.315322, 0.948985],
  ...LENS,
};

test("a camera that faces north and is tilted 1.25 from straight down has the axes of the AutoDemo's", () => {
  const { forward, right, up } = cameraAt({ position: B.eye, yaw: Math.PI / 2, pitch: 1.25 - Math.PI / 2 });
  expectClose([forward, right, up], [B.forward, B.right, B.up].flat(), 1e-6);
});

test('view and projection are those of Direct3D 7, with w scaled by sin(fov/2)', () => {
  expectClose(viewMatrix(A), [1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, -10, -30, -20, 1], 0);
  const [x, y, z] = [
    [0.796084, 0, 0, 0],
    [0, 0, 0.605619, 0.605186],
    [0, 1.061445, 0, 0],
  ];
  expectClose(clipFromWorld(A, SIZE), [x, y, z, [-7.960838, -31.843353, -12.415189, -12.103728]], 1e-4);
  expectClose(
    clipFromWorld(B, SIZE).slice(0, 12),
    [x, [0, 0.334697, 0.574723, 0.574313], [0, 1.007295, -0.190965, -0.190829]],
    1e-4,
  );
  expectClose(clipFromWorld(B, SIZE).slice(12), [-345.13792, -229.07162, -373.15225, -372.58312], 0.02);
});

test.each([
  [A, [30, 120, 40], [0.263087, 0.175391, 0.995711], [646.701, 316.65]],
  [A, [10, 20.5, 30], [0, 0, 0], [512, 384]],
  [A, [10, 720, 30], [0, 0, 1], [512, 384]],
  [A, [10, 23, 30], [0, 0, 0.833929], [512, 384]],
  [{ ...A, near: 5 }, [10, 23, 30], [0, 0, -0.671463], [512, 384]],
  [B, [440, 700, 0], [0.174582, 0.177208, 0.990428], [601.386, 315.952]],
])('a world point lands on its worked NDC and pixel (%#)', (camera, point, ndc, pixel) => {
  expectClose(vec3.transformMat4(point, clipFromWorld(camera, SIZE)), ndc, 1e-4);
  expectClose(pixelOfDirection(camera, SIZE, vec3.subtract(point, camera.eye)), pixel, 0.01);
});

test.each([
  [4, 3, 1.036368],
  [16, 9, 0.808167],
])('the field of view is horizontal: %i:%i has a vertical one of %f', (width, height, vertical) => {
  const projection = projectionMatrix(A, { width, height });
  expectClose(2 * Math.atan(projection[11] / projection[5]), vertical, 1e-5);
});

test('a direction has a pixel unless it is sideways or behind, whatever the near plane', () => {
  expect(pixelOfDirection({ ...A, near: 5 }, SIZE, [0.99, 0.1, 0])[0]).toBeGreaterThan(1024);
  expect(pixelOfDirection(A, SIZE, [1, 1e-5, 0])).toBeNull();
  expect(pixelOfDirection(A, SIZE, [0, -1, 0])).toBeNull();
});

test('a sphere is culled only when it is wholly outside', () => {
  const frustum = frustumOf(clipFromWorld(A, SIZE));
  const outside = (center, radius) => isOutside(frustum, { center, radius });
  expect([
    outside([10, 10, 30], 5),
    outside([10, 10, 30], 11),
    outside([10, 730, 30], 9),
    outside([10, 730, 30], 11),
  ]).toEqual([true, false, true, false]);
});
