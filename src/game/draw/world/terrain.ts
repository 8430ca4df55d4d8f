import type { Coverage } from '../../../core/coverage.ts';
import { f32, IDENTITY } from '../../../core/math.ts';
import type { Camera } from '../../camera/camera.ts';
import { raise } from '../../counters.ts';
import { FaceFlag, type LandGrid } from '../../formats/land.ts';
import type { Mission } from '../../mission/mission.ts';
import { heightsAt, isLiquid } from '../../mission/terrain/ground.ts';
import type { TerrainLayer, TerrainRange } from '../../mission/terrain/ranges.ts';
import type { PendingSample } from '../../sample/sample-schema.ts';
import { throughPages } from '../geometry.ts';
import { stageOf } from '../textures.ts';
import { sortKeyOf, type TextureLayer, type WorldRange } from './world-range.ts';

// Measured in the game. The eye's height plays no part.
const COARSE_FROM_CELLS = 3;
const LEAST_FOV_FOR_COARSE = 0.5;

/** Whether a cell is far enough for its coarse level. The eye's own square may lie off the map. */
export function isDistantCell(
  cell: number,
  { rows, origin, cellSize }: LandGrid,
  { eye, fov }: Pick<Camera, 'eye' | 'fov'>,
): boolean {
  const [dx, dy] = [Math.floor(cell / rows), cell % rows].map(
    (index, axis) => index - Math.floor(f32(f32(eye[axis] - origin[axis]) * f32(1 / cellSize[axis]))),
  );
  return dx * dx + dy * dy >= COARSE_FROM_CELLS * COARSE_FROM_CELLS && fov >= LEAST_FOV_FOR_COARSE;
}

/** Exactly one level of each cell: the fine ranges, then the coarse ones. */
export function selectedTerrainRanges(mission: Mission, sample: PendingSample, coverage: Coverage): WorldRange[] {
  const { grid, cells, bands, ground } = mission.terrain;
  const { eye } = sample.camera;
  const isCoarse = cells.map(
    (cell, index) => cell.coarse.length > 0 && !cell.pinned && isDistantCell(index, grid, sample.camera),
  );
  const fine = [...cells.flatMap((cell, index) => (isCoarse[index] ? [] : cell.fine)), ...bands];
  const coarse = cells.flatMap((cell, index) => (isCoarse[index] ? cell.coarse : []));
  raise(coverage, 'terrain_lod_selected_ranges', fine.length + coarse.length);
  raise(coverage, 'terrain_lod_coarse_ranges', coarse.length);

  // From above, a bed never shows through its liquid. From below there are only beds, and plain water's surface.
  const isUnderLiquid = heightsAt(ground, eye[0], eye[1], isLiquid).some((level) => level >= eye[2]);
  const isDrawn = (range: TerrainRange): boolean => {
    if (range.flags & FaceFlag.LiquidBed) return isUnderLiquid;
    return !isUnderLiquid || (isLiquid(range) && sample.rules.water === 'plain');
  };
  return [...fine, ...coarse]
    .filter(isDrawn)
    .map((range) => worldRangeOf(range, mission, sample))
    .filter(({ opacity }) => opacity > 0);
}

function worldRangeOf(
  range: TerrainRange,
  mission: Mission,
  { worldMaterials, camera, rules }: PendingSample,
): WorldRange {
  const { name, flags, overlay, waterLevel } = range;
  const { surface, alphas } = range.geometry();
  const textureLayerOf = (layer: TerrainLayer): TextureLayer => {
    const material = worldMaterials[layer.surface.key];
    const detail = layer.detail && worldMaterials[layer.detail.key];
    return {
      material,
      combiner: detail ? 'detail' : 'modulate-rgb',
      stages: (detail ? [material, detail] : [material]).map((each) => stageOf(mission, each, rules)),
      uvs: throughPages(surface.uvs, material.uvTransform, detail?.uvTransform),
    };
  };
  const { material, combiner, stages, uvs } = textureLayerOf(range.base);
  return {
    kind: 'terrain',
    object: isLiquid(range) ? 'water' : 'terrain',
    part: name,
    firstIndex: 0,
    flags,
    surface,
    world: IDENTITY,
    bounds: surface.bounds,
    sortKey: sortKeyOf(surface, IDENTITY, camera.eye),
    material,
    combiner,
    stages,
    uvs,
    opacity: material.opacity,
    isTransparent: material.opacity < 1,
    isFogged: true,
    owner: null,
    overlay: overlay && { ...textureLayerOf(overlay), alphas },
    waterLevel,
  };
}
