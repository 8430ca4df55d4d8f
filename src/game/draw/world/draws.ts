import { cross, handedness, pointAt, transformPoint, vec3 } from '../../../core/math.ts';
import type { Draw } from '../../../frame/frame.ts';
import { isOutside } from '../../camera/camera.ts';
import { FaceFlag } from '../../formats/land.ts';
import { BatchFlag } from '../../formats/msh.ts';
import { BLACK } from '../geometry.ts';
import { fogColorOf, type Lighting, saturated } from '../lighting.ts';
import { Blend, Cull, Depth, type Pass, pipelineOfCategory } from '../pipelines.ts';
import { type Illumination, lightVertices, NO_FOG, type Reflectance } from '../vertex-lighting.ts';
import type { ViewPoint } from '../views.ts';
import type { TextureLayer, WorldRange } from './world-range.ts';

/** What the draws of one queue share. */
interface Destination extends Pick<Draw, 'target' | 'pass'> {
  readonly lighting: Lighting;
  readonly viewPoint: ViewPoint;
}

/** Lights and fogs ranges for one viewpoint. Terrain with an overlay takes two draws, as in the game. */
export function worldDraws(
  ranges: readonly WorldRange[],
  pass: Pass,
  lighting: Lighting,
  viewPoint: ViewPoint,
): Draw[] {
  const { target } = viewPoint;
  const usual = { target, pass: target === 'offscreen' ? 'reflection' : pass, lighting, viewPoint };
  const water = { ...usual, pass: 'water' };
  const draws: Draw[] = [];
  for (const range of ranges) addDraws(draws, range, range.combiner === 'bump-environment' ? water : usual);
  return draws;
}

function addDraws(draws: Draw[], range: WorldRange, to: Destination): void {
  if (isOutside(to.viewPoint.frustum, range.bounds) || to.viewPoint.isUnread?.(range)) return;
  const cull = cullOf(range, to.viewPoint);
  if (cull === null) return;
  const { surface, world, overlay } = range;
  const illumination = illuminationOf(range, to.lighting, to.viewPoint);
  const depth = range.isTransparent ? Depth.TestOnly : Depth.TestAndWrite;
  const colors = lightVertices(surface, world, reflectanceOf(range), illumination);
  draws.push(drawOf(range, range, range.material.category, depth, cull, colors, to));
  if (!overlay) return;
  const { ambient, diffuse, specular, power, opacity } = overlay.material;
  const reflectance = { ambient, diffuse, specular, power, opacity, alphas: overlay.alphas };
  const overlayColors = lightVertices(surface, world, reflectance, illumination);
  draws.push(drawOf(range, overlay, Blend.Alpha, Depth.TestOnly, cull, overlayColors, to));
}

function drawOf(
  range: WorldRange,
  layer: TextureLayer,
  category: number,
  depth: number,
  cull: number,
  colors: Uint8Array,
  { target, pass, lighting, viewPoint }: Destination,
): Draw {
  const { object, firstIndex, sortKey, surface } = range;
  const { material, phase } = layer.material;
  const part = layer === range ? range.part : `${range.part} overlay`;
  return {
    target,
    pass,
    label: { object, part, material, materialPhase: phase, sortKey, firstIndex },
    pipeline: pipelineOfCategory(category, depth, cull),
    combiner: layer.combiner,
    view: viewPoint.world,
    world: range.world,
    positions: surface.positions,
    uvs: layer.uvs,
    colors,
    indices: surface.indices,
    fogColor: fogColorOf(lighting, category, range.kind === 'effect'),
    stages: layer.stages,
  };
}

function reflectanceOf({ kind, combiner, material, opacity }: WorldRange): Reflectance {
  const { ambient, diffuse, specular, power } = material;
  if (kind === 'effect') return { ambient, diffuse: BLACK, specular, power: 0, opacity, alphas: null };
  // A lightmap is all the light there is: the diffuse colour shows as it is, and no lamp reaches it.
  if (combiner === 'lightmap')
    return { ambient: saturated(diffuse), diffuse: BLACK, specular, power: 0, opacity, alphas: null };
  return { ambient, diffuse, specular, power, opacity, alphas: null };
}

function illuminationOf(
  range: WorldRange,
  { floor: litFloor, unlitFloor, directional, pointsNear, fog }: Lighting,
  { eye }: ViewPoint,
): Illumination {
  if (range.kind === 'effect')
    return { eye, floor: BLACK, directional: [], points: [], fog: range.isFogged ? fog : NO_FOG };
  const floor = range.combiner === 'lightmap' ? unlitFloor : litFloor;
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
