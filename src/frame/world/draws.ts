import { isOutside } from '../../camera/frustum.ts';
import { BLACK } from '../fixed-draw.ts';
import type { Draw, Pass } from '../frame.ts';
import type { Lighting } from '../lighting.ts';
import { Blend, Depth, keyOfCategory } from '../pipeline-key.ts';
import { type Illumination, lightVertices, NO_FOG, type Reflectance } from '../vertex-lighting.ts';
import type { Vantage } from '../views.ts';
import { cullOf } from './facing.ts';
import type { Skin, WorldRange } from './world-range.ts';

/** Lights and fogs a range for one vantage. Terrain with an overlay takes two draws, as in the game. */
export function worldDraws(range: WorldRange, pass: Pass, lighting: Lighting, vantage: Vantage): Draw[] {
  const cull = isOutside(vantage.frustum, range.bounds) ? null : cullOf(range, vantage);
  if (cull === null) return [];
  const { object, firstIndex, sortKey, surface, world, overlay } = range;
  const illumination = illuminationOf(range, lighting, vantage);
  // In fog an additive effect fades out, where anything else would fade to the horizon's colour.
  const fogColor = range.kind === 'effect' && range.material.category === Blend.Add ? BLACK : lighting.fogColor;

  const drawOf = (
    { material, combiner, stages, uvs }: Skin,
    part: string,
    pipelineKey: number,
    reflectance: Reflectance,
  ): Draw => ({
    pass,
    label: { object, part, material: material.material, materialPhase: material.phase, sortKey, firstIndex },
    pipelineKey,
    combiner,
    view: vantage.world,
    world,
    positions: surface.positions,
    uvs,
    colors: lightVertices(surface, world, reflectance, illumination),
    indices: surface.indices,
    fogColor,
    stages,
  });

  const depth = range.isTransparent ? Depth.TestOnly : Depth.TestAndWrite;
  const base = drawOf(range, range.part, keyOfCategory(range.material.category, depth, cull), reflectanceOf(range));
  if (!overlay) return [base];
  const overlayKey = keyOfCategory(Blend.Alpha, Depth.TestOnly, cull);
  return [base, drawOf(overlay, `${range.part} overlay`, overlayKey, { ...overlay.material, alphas: overlay.alphas })];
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
  { eye }: Vantage,
): Illumination {
  if (range.kind === 'effect')
    return { eye, floor: BLACK, directional: [], points: [], fog: range.isFogged ? fog : NO_FOG };
  return { eye, floor, directional, points: pointsNear(range.bounds, range.owner), fog };
}
