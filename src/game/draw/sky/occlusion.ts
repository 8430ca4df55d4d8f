import { sumOf } from '../../../core/collections.ts';
import { boxAround, hitTriangle, segmentTouches } from '../../../core/geometry.ts';
import { lerp, mod, pointAt, transformPoint, type Vec3, vec3 } from '../../../core/math.ts';
import type { Texture } from '../../../frame/texture.ts';
import type { Camera } from '../../camera/camera.ts';
import { FaceFlag } from '../../formats/land.ts';
import { BatchFlag } from '../../formats/msh.ts';
import { facesNear, type Ground } from '../../mission/terrain/ground.ts';
import { Blend } from '../pipelines.ts';
import type { WorldRange } from '../world/world-range.ts';

const START_DISTANCE = 0.5;
const BLOCKING_ALPHA = 0.5;

/** Whether the ground or a model stands between the eye and a body. What the game tests on models is unknown. */
export function isOccluded(
  { eye, far }: Camera,
  towards: Vec3,
  ground: Ground,
  models: readonly WorldRange[],
): boolean {
  const [from, to] = [START_DISTANCE, far].map((distance) => vec3.addScaled(eye, towards, distance));
  const groundBlocks = facesNear(ground, boxAround([...from, ...to])).some(
    ({ flags, corners: [a, b, c] }) =>
      !(flags & FaceFlag.LetsSunThrough) && hitTriangle(from, to, a.position, b.position, c.position),
  );
  return groundBlocks || models.some((range) => segmentTouches(range.bounds, from, to) && blocks(range, from, to));
}

function blocks(range: WorldRange, from: Vec3, to: Vec3): boolean {
  const { material, flags, surface, uvs, world, opacity, stages } = range;
  const isSolid = material.category === Blend.Opaque && !(flags & BatchFlag.Portal);
  const { texture } = stages[0];
  if ((!isSolid && material.category !== Blend.Alpha) || texture === 'offscreen') return false;

  for (let first = 0; first < surface.indices.length; first += 3) {
    const vertices = [...surface.indices.subarray(first, first + 3)];
    const [a, b, c] = vertices.map((vertex) => transformPoint(world, pointAt(surface.positions, vertex)));
    const hit = hitTriangle(from, to, a, b, c);
    if (!hit) continue;
    const [u, v] = [0, 1].map((axis) => sumOf(vertices, (vertex, i) => hit.weights[i] * uvs[4 * vertex + axis]));
    if (isSolid || opacity * alphaAt(texture, u, v) >= BLOCKING_ALPHA) return true;
  }
  return false;
}

/** Bilinear, from the largest level. */
function alphaAt({ width, height, texels }: Texture, u: number, v: number): number {
  const [x, y] = [u * width - 0.5, v * height - 0.5];
  const [left, top] = [Math.floor(x), Math.floor(y)];
  const at = (column: number, row: number): number =>
    texels[4 * (mod(row, height) * width + mod(column, width)) + 3] / 255;
  const along = (row: number): number => lerp(at(left, row), at(left + 1, row), x - left);
  return lerp(along(top), along(top + 1), y - top);
}
