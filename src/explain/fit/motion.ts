/** How far each pixel of a frame is, and so how it moves with the camera. */

import type { CameraFacts } from '../../frame/dump.ts';
import type { Size } from '../../image/picture.ts';
import type { FlowField } from './align.ts';

/** For each pixel, 1 over its distance along the view. What lies beyond the world's `depthRange`, as the sky does, has 0. */
export function inverseDepthOf(
  depth: Float32Array,
  [nearest, furthest]: readonly number[],
  { near, far }: Pick<CameraFacts, 'near' | 'far'>,
): Float32Array {
  const span = (1 / near - 1 / far) / (furthest - nearest);
  const result = new Float32Array(depth.length);
  for (let pixel = 0; pixel < depth.length; pixel++) {
    result[pixel] = depth[pixel] > furthest ? 0 : 1 / near - (depth[pixel] - nearest) * span;
  }
  return result;
}

/**
 * The image Jacobian: how a pixel moves as the camera turns by `angle` to the right, upwards and clockwise, moves a unit
 * to the right, upwards and ahead, and widens its field of view by `angle`.
 */
export function imageJacobian(
  { width, height }: Size,
  fov: number,
  angle: number,
  inverseDepthAt: (pixel: number) => number,
): FlowField[] {
  const focal = width / 2 / Math.tan(fov / 2);
  // x and y run right and down from the centre, in focal lengths.
  const motions: ((x: number, y: number, inverseDepth: number) => [number, number])[] = [
    (x, y) => [-angle * (1 + x * x), -angle * x * y],
    (x, y) => [angle * x * y, angle * (1 + y * y)],
    (x, y) => [angle * y, -angle * x],
    (_x, _y, inverseDepth) => [-inverseDepth, 0],
    (_x, _y, inverseDepth) => [0, inverseDepth],
    (x, y, inverseDepth) => [x * inverseDepth, y * inverseDepth],
    (x, y) => [(-angle * x) / Math.sin(fov), (-angle * y) / Math.sin(fov)],
  ];
  return motions.map((motion) => (x, y) => {
    const inverseDepth = inverseDepthAt(Math.floor(y) * width + Math.floor(x));
    const move = motion((x - width / 2) / focal, (y - height / 2) / focal, inverseDepth);
    return [focal * move[0], focal * move[1]];
  });
}
