import { cross, handedness, pointAt, transformPoint, vec3 } from '../../../core/math.ts';
import type { Draw } from '../../../frame/frame.ts';
import { isOutside } from '../../camera/camera.ts';
import { FaceFlag } from '../../formats/land.ts';
import { BatchFlag } from '../../formats/msh.ts';
import { BLACK } from '../geometry.ts';
import { fogColorOf, type Lighting } from '../lighting.ts';
import { Blend, Cull, Depth, type Pass, pipelineOfCategory } from '../pipelines.ts';
import { type Illumination, lightVertices, NO_FOG, type Reflectance } from '../vertex-lighting.ts';
import type { ViewPoint } from '../views.ts';
import type { TextureLayer, WorldRange } from './world-range.ts';

/** Lights and fogs a range for one viewpoint. Terrain with an overlay takes two draws, as in the game. */
export function worldDraws(range: WorldRange, pass: Pass, lighting: Lighting, viewPoint: ViewPoint): Draw[] {
  const cull = isOutside(viewPoint.frustum, range.bounds) ? null : cullOf(range, viewPoint);
  if (cull === null) return [];
  const { object, firstIndex, sortKey, surface, world, overlay } = range;
  const illumination = illuminationOf(range, lighting, viewPoint);
  const depth = range.isTransparent ? Depth.TestOnly : Depth.TestAndWrite;

  const drawOf = (
    { material, combiner, stages, uvs }: TextureLayer,
    part: string,
    [category, depthUse]: readonly number[],
    reflectance: Reflectance,
  ): Draw => ({
    target: 'main',
    pass,
    label: { object, part, material: material.material, materialPhase: material.phase, sortKey, firstIndex },
    pipeline: pipelineOfCategory(category, depthUse, cull),
    combiner,
    view: viewPoint.world,
    world,
    positions: surface.positions,
    uvs,
    colors: lightVertices(surface, world, reflectance, illumination),
    indices: surface.indices,
    fogColor: fogColorOf(lighting, category, range.kind === 'effect'),
    stages,
  });

  const base = drawOf(range, range.part, [range.material.category, depth], reflectanceOf(range));
  if (!overlay) return [base];
  const reflectance = { ...overlay.material, alphas: overlay.alphas };
  return [base, drawOf(overlay, `${range.part} overlay`, [Blend.Alpha, Depth.TestOnly], reflectance)];
}

function reflectanceOf({ kind, combiner, material, opacity }: WorldRange): Reflectance {
  const { ambient, diffuse, specular, power } = material;
  if (kind === 'effect') return { ambient, diffuse: BLACK, specular, power: 0, opacity };
  // A lightmap is all the light there is: the diffuse colour shows as it is, and no lamp reaches it.
  if (combiner === 'lightmap') return { ambient: diffuse, diffuse: BLACK, specular, power: 0, opacity };
  return { ambient, diffuse, specular, power, opacity };
}

function illuminationOf(
  range: WorldRange,
  { floor, directional, pointsNear, fog }: Lighting,
  { eye }: ViewPoint,
): Illumination {
  if (range.kind === 'effect')
    return { eye, floor: BLACK, directional: [], points: [], fog: range.isFogged ? fog : NO_FOG };
  return { eye, floor, directional, points: pointsNear(range.bounds, range.owner), fog };
}

/** Which triangles of a range to drop; null for all of them. A mirror turns front faces clockwise. */
export function cullOf(range: WorldRange, { eye, isMirrored }: Pick<ViewPoint, 'eye' | 'isMirrored'>): number | null {
  const { kind, flags, world, surface } = range;
  if (kind === 'effect') return Cull.None;
  if (kind === 'terrain') return isMirrored && !(flags & FaceFlag.TwoSided) ? Cull.CounterClockwise : Cull.None;
  if (flags & BatchFlag.TwoSided) return Cull.None;

  const sign = handedness(world);
  if (flags & BatchFlag.FacesAsOne) {
    const [a, b, c] = [0, 1, 2].map((corner) =>
      transformPoint(world, pointAt(surface.positions, surface.indices[corner])),
    );
    const normal = cross(vec3.subtract(b, a), vec3.subtract(c, a));
    return sign * vec3.dot(vec3.subtract(eye, a), normal) > 0 ? Cull.None : null;
  }
  if (sign === 0) return Cull.None;
  const keepsHandedness = sign > 0;
  return keepsHandedness === isMirrored ? Cull.CounterClockwise : Cull.Clockwise;
}
