import { type Box, boxAround } from '../../../core/geometry.ts';
import type { Land, LandGrid } from '../../formats/land.ts';
import type { WorldObject } from '../objects.ts';
import { type CutFoundation, cutFoundations } from './foundation-cuts.ts';
import { boxAroundFaces, faceResolver, type Ground, indexGround, isLiquid } from './ground.ts';
import { type TerrainMaterials, type TerrainRange, terrainRanges } from './ranges.ts';

interface TerrainCell {
  readonly fine: readonly TerrainRange[];
  readonly coarse: readonly TerrainRange[];
  /** A building keeps the cell at its fine level. */
  readonly pinned: boolean;
}

export interface Terrain {
  readonly grid: LandGrid;
  readonly cells: readonly TerrainCell[];
  readonly foundations: readonly CutFoundation[];
  /** The slopes around buildings, drawn at every distance. */
  readonly bands: readonly TerrainRange[];
  /** The fine level after cutting, bands included. */
  readonly ground: Ground;
  /** Of all stored vertices. */
  readonly box: Box;
  /** Of all liquid surfaces; null on a dry map. */
  readonly waterBox: Box | null;
}

export const cellName = (x: number, y: number): string => `cell ${x},${y}`;

/** Cutting the ground also sets the buildings down on it, so the objects come back changed. */
export function buildTerrain(
  land: Land,
  placed: readonly WorldObject[],
  materials: TerrainMaterials,
): { terrain: Terrain; objects: readonly WorldObject[] } {
  const { grid } = land;
  const resolve = faceResolver(land);
  const coarse = land.cells.map((cell) => cell.coarse.map(resolve));
  const uncut = land.cells.map((cell) => cell.fine.map(resolve));
  const { objects, fine, foundations, pinned } = cutFoundations({ grid, cells: uncut }, placed, materials.reader);

  const water = [...fine, ...coarse].flatMap((faces) => faces.filter(isLiquid));
  const cells = fine.map((faces, index) => {
    const place = cellName(Math.floor(index / grid.rows), index % grid.rows);
    return {
      fine: terrainRanges(`${place} lod 0`, faces, materials),
      coarse: terrainRanges(`${place} lod 1`, coarse[index], materials),
      pinned: pinned.has(index),
    };
  });
  const terrain = {
    grid,
    cells,
    foundations,
    bands: foundations.flatMap(({ building, band }) => terrainRanges(`foundation of ${building}`, band, materials)),
    ground: indexGround([...fine, ...foundations.map(({ band }) => band)].flat()),
    box: boxAround(land.positions),
    waterBox: water.length > 0 ? boxAroundFaces(water) : null,
  };
  return { terrain, objects };
}
