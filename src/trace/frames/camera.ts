import { atan2, f32, IDENTITY, type Mat4, vec3 } from '../../core/math.ts';
import type { CameraFacts } from '../../frame/dump.ts';
import type { RecordedPass } from '../../frame/recorded.ts';
import type { Rect } from '../../image/picture.ts';
import type { DrawStep } from '../device/steps.ts';
import { isProjected } from '../device/vertices.ts';
import { WORLD_DEPTHS } from './passes.ts';

export interface RecordedCamera extends CameraFacts {
  /** The part of the frame that it fills. */
  readonly viewport: Rect;
}

/** Far above the rounding of single precision, and far below any scale, shear or depth range that a program means. */
const TOLERANCE = 1e-3;
/** An element of a projection below this is a rounded zero. */
const ZERO_TOLERANCE = 1e-6;
/** A program may work out its aspect from a size that is a pixel or two off that of its viewport. */
const ASPECT_TOLERANCE = 0.01;

/** From the first draw of the world, or the reason why it cannot be known. Sky and cockpit have cameras of their own. */
export function cameraOf(draws: readonly DrawStep[], passes: readonly RecordedPass[]): RecordedCamera | string {
  const scene = draws.filter((_, i) => passes[i] === 'scene');
  const unprojected = scene.filter(({ geometry }) => !isProjected(geometry.format));
  const world = unprojected.filter(({ state: { viewport } }) =>
    [viewport.minZ, viewport.maxZ].every((z, i) => Math.abs(z - WORLD_DEPTHS[i]) < TOLERANCE),
  );
  // Mirror water first draws the world from below the surface, and cuts it off there.
  const state = (world.find(({ state }) => state.clipPlanes.length === 0) ?? world.at(0))?.state;
  if (scene.length === 0) return 'the frame holds no scene';
  if (unprojected.length === 0)
    return 'the world arrives already projected, so no matrix of the recording applies to it';
  if (!state) return "no draw has the depth range of the game's world, 0.1 to 0.99";

  const { view, projection, viewport } = state;
  if (view.every((value, i) => value === IDENTITY[i])) {
    return "the view matrix is the identity, so the world arrives in the camera's own space";
  }
  const [right, up, forward] = [0, 1, 2].map((axis) => [view[axis], view[4 + axis], view[8 + axis]]);
  const eye = [0, 1, 2].map((i) => f32(-(view[12] * right[i] + view[13] * up[i] + view[14] * forward[i])));
  const near = f32(-projection[14] / projection[10]);
  const far = f32((near * projection[10]) / (projection[10] - projection[11]));
  const fov = f32(2 * atan2(projection[11], projection[0]));
  if (!isRigid([right, up, forward]) || !eye.every(Number.isFinite)) return 'the view matrix scales or shears';
  if (!isPlainPerspective(projection, viewport.rect) || !(near > 0 && far > near && far < Infinity)) {
    return "the projection matrix is not of the game's form";
  }
  return { eye, forward, right, up, near, far, fov, viewport: viewport.rect };
}

function isRigid(axes: readonly number[][]): boolean {
  return axes.every((a, i) => axes.every((b, k) => Math.abs(vec3.dot(a, b) - Number(i === k)) < TOLERANCE));
}

/** Centred, with square pixels. */
function isPlainPerspective(projection: Mat4, [, , width, height]: Rect): boolean {
  const isCentred = projection.every((value, i) => [0, 5, 10, 11, 14].includes(i) || Math.abs(value) < ZERO_TOLERANCE);
  const hasSquarePixels = Math.abs((projection[5] * height) / (projection[0] * width) - 1) < ASPECT_TOLERANCE;
  return isCentred && hasSquarePixels && projection[0] > 0 && projection[11] > 0;
}
