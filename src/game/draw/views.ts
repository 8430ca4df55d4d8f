import { f32, fromAxes, type Mat4, type Vec3 } from '../../core/math.ts';
import type { TargetName, View } from '../../frame/frame.ts';
import type { Size } from '../../image/picture.ts';
import { type Camera, clipFromWorld, type Frustum, frustumOf } from '../camera/camera.ts';
import type { WorldRange } from './world/world-range.ts';

// Each kind of geometry has its own slice of the depth buffer, so that the sky fills only what the world left empty
// and any of the world hides the sun. Read from the game.
export const WORLD_DEPTHS = [f32(0.1), f32(0.99)] as const;
const SKY_DEPTHS = [1, 1] as const;
const SKY_PLANES = { near: 700, far: 50_000 };

/** A place that a target is drawn from: the camera, or its mirror image under the water. */
export interface ViewPoint {
  readonly eye: Vec3;
  readonly target: TargetName;
  readonly size: Size;
  readonly isMirrored: boolean;
  readonly world: View;
  readonly sky: View;
  /** Takes Direct3D pixel coordinates, and depth as it is. */
  readonly screen: View;
  readonly frustum: Frustum;
  /** For a target of which only a part is read: whether a range falls wholly outside that part. */
  readonly isUnread?: (range: WorldRange) => boolean;
}

type Projection = (planes: Pick<Camera, 'near' | 'far'>) => Mat4;

export function cameraViewPoint(camera: Camera, size: Size, clipPlane: View['clipPlane'] = null): ViewPoint {
  return viewPointOf(camera, size, (planes) => clipFromWorld({ ...camera, ...planes }, size), clipPlane);
}

/** A mirrored viewpoint is one with a `clipPlane`, which keeps what is under the water out of its reflection. */
export function viewPointOf(
  { eye, near, far }: Pick<Camera, 'eye' | 'near' | 'far'>,
  size: Size,
  project: Projection,
  clipPlane: View['clipPlane'],
): ViewPoint {
  const prefix = clipPlane ? 'mirrored-' : '';
  const world: View = {
    name: `${prefix}world`,
    clipFromWorld: project({ near, far }),
    depthRange: WORLD_DEPTHS,
    clipPlane,
  };
  const clipFromScreen = fromAxes([f32(2 / size.width), 0, 0], [0, f32(-2 / size.height), 0], [0, 0, 1], [-1, 1, 0]);
  return {
    eye,
    target: 'main',
    size,
    isMirrored: clipPlane !== null,
    world,
    sky: { name: `${prefix}sky`, clipFromWorld: project(SKY_PLANES), depthRange: SKY_DEPTHS, clipPlane: null },
    screen: { name: `${prefix}screen`, clipFromWorld: clipFromScreen, depthRange: [0, 1], clipPlane: null },
    frustum: [...frustumOf(world.clipFromWorld), ...(clipPlane ? [clipPlane] : [])],
  };
}
