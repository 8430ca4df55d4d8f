import { CONCRETE } from '../art/built.ts';
import { GRASS_DETAIL, groundMaterial, ROCK_DETAIL, SAND_DETAIL } from '../art/ground.ts';
import type { MaterialPlan, PicturePlan } from '../plan.ts';
import { type CellInput, type FaceInput, FaceKind, type LandInput } from '../writers/land.ts';
import type { Relief } from './relief.ts';

const Row = { Grass: 1, Rock: 2, Sand: 3, Liquid: 4 } as const;
const DETAIL_REPEAT = 28;

/** The ground's materials share one surface, which covers the map, and differ in their detail. */
export function groundMaterials(name: string, surface: PicturePlan, liquid: MaterialPlan): MaterialPlan[] {
  const details = Object.entries({ GRASS: GRASS_DETAIL, ROCK: ROCK_DETAIL, SAND: SAND_DETAIL });
  return [CONCRETE, ...details.map(([kind, detail]) => groundMaterial(`${name}_${kind}`, surface, detail)), liquid];
}

interface LandPlan {
  /** A cell's side must be an even number of the relief's squares. */
  readonly cellsAlongX: number;
  /** Default `FaceKind.Water`. */
  readonly liquidFlags?: number;
  /** The outermost cells are coarse at both levels, for a map whose rim is only ever seen from afar. */
  readonly coarseRim?: boolean;
}

/** Meshes a relief at two levels of detail. */
export function landMesh(
  relief: Relief,
  { cellsAlongX, liquidFlags = FaceKind.Water, coarseRim }: LandPlan,
): LandInput {
  const mesh = new GroundMesh(relief, liquidFlags);
  const span = relief.squares / cellsAlongX;
  const cells = Array.from({ length: cellsAlongX * cellsAlongX }, (_, cell): CellInput => {
    const place = [Math.floor(cell / cellsAlongX), cell % cellsAlongX];
    const coarse = mesh.faces(span * place[0], span * place[1], span, 'coarse');
    const isRim = place.some((index) => index === 0 || index === cellsAlongX - 1);
    return { coarse, fine: coarseRim && isRim ? coarse : mesh.faces(span * place[0], span * place[1], span, 'fine') };
  });
  return { ...mesh.vertices, cells, cellsAlongX };
}

/**
 * The coarse level drops the middle of a block's side unless it lies on the cell's border, so no crack opens between
 * levels. The outline starts at such a middle, from where a fan has no triangle without area.
 */
function coarseOutline(rim: readonly number[], onBorder: readonly boolean[]): number[] {
  const start = Math.max(0, 2 * onBorder.indexOf(true) + 1);
  const outline: number[] = [];
  for (let i = start; i < start + 8; i++) if (i % 2 === 0 || onBorder[(i % 8) >> 1]) outline.push(rim[i % 8]);
  return outline;
}

class GroundMesh {
  readonly vertices: Record<'positions' | 'normals' | 'uvs' | 'detailUvs' | 'overlayAlphas', number[]> = {
    positions: [],
    normals: [],
    uvs: [],
    detailUvs: [],
    overlayAlphas: [],
  };
  readonly #relief: Relief;
  readonly #liquidFlags: number;
  /** A grid point has one vertex for each overlay that meets there, and one on the liquid. */
  readonly #numbers: Int32Array;

  constructor(relief: Relief, liquidFlags: number) {
    this.#relief = relief;
    this.#liquidFlags = liquidFlags;
    this.#numbers = new Int32Array(3 * relief.heights.length).fill(-1);
  }

  /** Those of one cell. */
  faces(firstColumn: number, firstRow: number, span: number, level: 'fine' | 'coarse'): FaceInput[] {
    const north = this.#relief.squares + 1;
    // A block of 2×2 squares is its centre and, counter-clockwise from the south-west, these steps from there.
    const steps = [-north - 1, -north, 1 - north, 1, north + 1, north, north - 1, -1];
    const faces: FaceInput[] = [];
    for (let row = 0; row < span; row += 2) {
      for (let column = 0; column < span; column += 2) {
        const centre = (firstRow + row + 1) * north + firstColumn + column + 1;
        const rim = steps.map((step) => centre + step);
        const block = [centre].concat(rim, rim[0]);
        const onBorder = [row === 0, column === span - 2, row === span - 2, column === 0];
        const fan = level === 'fine' ? block : coarseOutline(rim, onBorder);
        for (let i = 2; i < fan.length; i++) faces.push(this.#ground(fan[0], fan[i - 1], fan[i]));
        if (block.some(this.#isSubmerged)) faces.push(...this.#liquid(rim));
      }
    }
    return faces;
  }

  readonly #isSubmerged = (point: number): boolean => this.#relief.heights[point] < this.#relief.liquidLevel;

  #ground(a: number, b: number, c: number): FaceInput {
    const { rock, sand } = this.#relief;
    const rockiness = rock[a] + rock[b] + rock[c];
    const sandiness = sand[a] + sand[b] + sand[c];
    const cover = sandiness > rockiness ? Row.Sand : Row.Rock;
    const share = Math.max(rockiness, sandiness) / 3;
    return {
      vertices: [this.#vertex(a, cover), this.#vertex(b, cover), this.#vertex(c, cover)],
      material: share === 1 ? cover : Row.Grass,
      overlay: share > 0 && share < 1 ? cover : undefined,
      flags: this.#isSubmerged(a) && this.#isSubmerged(b) && this.#isSubmerged(c) ? FaceKind.Bed : FaceKind.Ground,
    };
  }

  #liquid(rim: readonly number[]): FaceInput[] {
    const [a, b, c, d] = [0, 2, 4, 6].map((corner) => this.#vertex(rim[corner], Row.Liquid));
    return [
      [a, b, c],
      [a, c, d],
    ].map((vertices) => ({ vertices, material: Row.Liquid, flags: this.#liquidFlags }));
  }

  #vertex(point: number, cover: number): number {
    const key = 3 * point + cover - Row.Rock;
    if (this.#numbers[key] >= 0) return this.#numbers[key];
    const { side, squares, heights, liquidLevel, slopesX, slopesY, rock, sand } = this.#relief;
    const { positions, normals, uvs, detailUvs, overlayAlphas } = this.vertices;
    const u = (point % (squares + 1)) / squares;
    const v = Math.floor(point / (squares + 1)) / squares;
    const isLiquid = cover === Row.Liquid;
    const slopeX = isLiquid ? 0 : slopesX[point];
    const slopeY = isLiquid ? 0 : slopesY[point];
    const up = 1 / Math.sqrt(1 + slopeX * slopeX + slopeY * slopeY);
    positions.push(u * side, v * side, isLiquid ? liquidLevel : heights[point]);
    normals.push(-slopeX * up, -slopeY * up, up);
    uvs.push(u, 1 - v);
    detailUvs.push((u * side) / DETAIL_REPEAT, ((1 - v) * side) / DETAIL_REPEAT);
    this.#numbers[key] = overlayAlphas.length;
    const coverShares = cover === Row.Rock ? rock : sand;
    overlayAlphas.push(isLiquid ? 1 : coverShares[point]);
    return this.#numbers[key];
  }
}
