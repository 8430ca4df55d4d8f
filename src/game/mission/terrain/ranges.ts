import { once } from '../../../core/collections.ts';
import { boxAround } from '../../../core/geometry.ts';
import { raise } from '../../counters.ts';
import { FaceFlag } from '../../formats/land.ts';
import type { Wear } from '../../formats/wear.ts';
import type { Place } from '../game-reader.ts';
import { DEFAULT_MATERIAL, type Loader, type MaterialUse } from '../materials.ts';
import { buildSurface, type Surface } from '../surface.ts';
import { type GroundFace, isLiquid } from './ground.ts';

const DRAWING_FLAGS = FaceFlag.TwoSided | FaceFlag.Detail | FaceFlag.LiquidBed | FaceFlag.LiquidSurface;
/** A ground material's second block names its mid-grey detail texture. */
const DETAIL_BLOCK = 1;
const FLAT_WITHIN = 1e-4;
/** Keeps a range's vertices within 16-bit indices. */
const MOST_FACES_PER_RANGE = 21_845;

/** Of the detail material only the texture counts. */
export interface TerrainLayer {
  readonly surface: MaterialUse;
  readonly detail: MaterialUse | null;
}

/** The faces of one cell and level that are drawn alike. */
export interface TerrainRange {
  readonly name: string;
  readonly flags: number;
  /** Built when first asked for, since a frame shows one level of each cell. `alphas` weigh the overlay at each vertex. */
  geometry(): { readonly surface: Surface; readonly alphas: Float32Array };
  readonly base: TerrainLayer;
  readonly overlay: TerrainLayer | null;
  /** The height of a liquid surface that is flat. */
  readonly waterLevel: number | null;
}

/** A map's table of materials. Its `wear` is null when the file is refused, and `verify` goes on without it. */
export interface MaterialTable {
  readonly place: Place;
  readonly wear: Wear | null;
}

export interface TerrainMaterials extends Loader {
  readonly surfaces: MaterialTable;
  readonly details: MaterialTable;
}

export function terrainRanges(
  place: string,
  faces: readonly GroundFace[],
  materials: TerrainMaterials,
): TerrainRange[] {
  const runs: GroundFace[][] = [];
  const openRuns = new Map<number, GroundFace[]>();
  for (const face of faces) {
    // Rows are bytes, and no overlay is 255 in the file.
    const key = 2 ** 16 * (face.flags & DRAWING_FLAGS) + 2 ** 8 * face.baseRow + (face.overlayRow ?? 255);
    const run = openRuns.get(key);
    if (run && run.length < MOST_FACES_PER_RANGE) {
      run.push(face);
    } else {
      const fresh = [face];
      runs.push(fresh);
      openRuns.set(key, fresh);
    }
  }
  return runs.map((run, index) => rangeOf(`${place} run ${index}`, run, materials));
}

function rangeOf(name: string, faces: readonly GroundFace[], materials: TerrainMaterials): TerrainRange {
  const { flags, baseRow, overlayRow } = faces[0];
  const liquid = isLiquid(faces[0]);
  if (flags & FaceFlag.TwoSided && !liquid)
    raise(materials.reader.coverage, 'terrain_face8_pipeline_unverified', faces.length);
  const hasDetail = (flags & FaceFlag.Detail) !== 0 && !liquid;
  const built = once(() => {
    const { surface, vertices } = buildSurface(
      faces.flatMap((face) => face.corners),
      (corner) => corner,
    );
    return {
      surface,
      alphas: new Float32Array(overlayRow === null ? [] : vertices.map((vertex) => vertex.overlayAlpha)),
    };
  });
  return {
    name,
    flags,
    geometry: built,
    base: layerOf(baseRow, hasDetail, materials),
    overlay: overlayRow === null ? null : layerOf(overlayRow, hasDetail, materials),
    waterLevel: liquid ? levelOf(built().surface) : null,
  };
}

function layerOf(
  row: number,
  hasDetail: boolean,
  { surfaces, details, catalog, reader }: TerrainMaterials,
): TerrainLayer {
  const nameIn = ({ place, wear }: MaterialTable): string => {
    if (wear && row >= wear.materials.length) {
      reader.warn('material_missing', place, `the terrain names row ${row}, which ${place.file} lacks`);
    }
    return wear?.materials[row] ?? DEFAULT_MATERIAL;
  };
  return {
    surface: catalog.use(nameIn(surfaces)),
    detail: hasDetail ? catalog.use(nameIn(details), DETAIL_BLOCK) : null,
  };
}

function levelOf({ positions }: Surface): number | null {
  const { min, max } = boxAround(positions);
  return max[2] - min[2] <= FLAT_WITHIN ? max[2] : null;
}
