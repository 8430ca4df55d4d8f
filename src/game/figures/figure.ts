import { sumOf } from '../../core/collections.ts';
import { foldCase } from '../formats/names.ts';
import { fileNameOf, splitPath } from '../mission/game-folder.ts';
import type { Mission } from '../mission/mission.ts';
import type { WorldObject } from '../mission/objects.ts';
import { heightsAt } from '../mission/terrain/ground.ts';
import { signedArea } from '../mission/terrain/plan-geometry.ts';

type Value = string | boolean | number | readonly number[] | null;

export interface FigureCheck {
  readonly what: string;
  readonly expected: Value;
  readonly found: Value;
  readonly matches: boolean;
  /** Someone computed it and did not find it in the game, so a difference is no fault. */
  readonly isNote?: boolean;
}

/** Something that was measured in the shipped game. */
export interface Figure {
  readonly what: string;
  readonly expected: Value;
  readonly tolerance?: number;
  readonly isNote?: boolean;
  read(mission: Mission): Value | undefined;
}

export const mapOf = ({ mapStem }: Mission): string => foldCase(splitPath(mapStem).at(-2) ?? '');
const fileOf = (object?: WorldObject): string | undefined => object && foldCase(fileNameOf(object.source.place.file));
export const placed = ({ objects }: Mission, file: string): WorldObject[] =>
  objects.filter((object) => fileOf(object) === file);

/** Makes the figures that differ only in the value that is expected. */
function kindOfFigure(what: string, read: Figure['read'], tolerance?: number): (expected: Value) => Figure {
  return (expected) => ({ what, expected, tolerance, read });
}

export const map = kindOfFigure('map', mapOf);
export const objects = kindOfFigure('objects', ({ counts }) => counts.objects);
export const vertices = kindOfFigure('terrain vertices', ({ counts }) => counts.terrainVertices);
export const faces = kindOfFigure('terrain faces', ({ counts }) => sumOf(counts.terrainFacesByLevel, Number));
export const grid = kindOfFigure('grid', ({ terrain }) => [terrain.grid.columns, terrain.grid.rows]);
export const cell = kindOfFigure('cell size', ({ terrain }) => terrain.grid.cellSize[0], 0.01);
export const side = kindOfFigure('side of the map', ({ terrain: { box } }) => box.max[0] - box.min[0], 1);
export const water = kindOfFigure('water level', ({ terrain }) => terrain.waterBox?.max[2], 0.01);
export const ground = (x: number, y: number, expected: boolean): Figure => ({
  what: `ground at (${x}, ${y})`,
  expected,
  read: ({ terrain }) => heightsAt(terrain.ground, x, y).length > 0,
});

export function numbered(index: number, file: string, position: number[]): Figure[] {
  return [
    { what: `object ${index}`, expected: file, read: (mission) => fileOf(mission.objects[index]) },
    {
      what: `position of object ${index}`,
      expected: position,
      tolerance: 1e-3,
      read: (mission) => mission.objects[index]?.source.record?.position,
    },
  ];
}

export function named(file: string, position: number[], tolerance: number, angle: number): Figure[] {
  return [
    {
      what: `position of ${file}`,
      expected: position,
      tolerance,
      read: (mission) => placed(mission, file)[0]?.source.record?.position,
    },
    {
      what: `Z angle of ${file}`,
      expected: angle,
      tolerance: 1e-3,
      read: (mission) => placed(mission, file)[0]?.source.record?.angles[2],
    },
  ];
}

const FOUNDATION_FIGURES = {
  rings: { what: 'corners of the inner and outer ring' },
  areas: { what: 'areas of the inner and outer ring', tolerance: 1 },
  // These two come from openparkan's own triangulation, and depend on how it merges crossings that nearly coincide.
  contourCorners: { what: 'corners of the contour', isNote: true },
  cutFaceCount: { what: 'faces cut', isNote: true },
  lift: { what: 'set-down', tolerance: 1e-3 },
};

/** Of the first building whose prototype's name contains `model`. */
export function foundation(
  model: string,
  expected: { readonly [Name in keyof typeof FOUNDATION_FIGURES]?: Value },
): Figure[] {
  const measure = ({ objects: all, terrain }: Mission): typeof expected => {
    const building = all.find(
      ({ groundPlan, components }) => groundPlan && foldCase(components[0].prototype.name).includes(model),
    );
    const rings = [...(building?.groundPlan?.inner ?? []), ...(building?.groundPlan?.outer ?? [])];
    const dug = terrain.foundations.find((candidate) => candidate.building === building?.name);
    return { ...dug, rings: rings.map((ring) => ring.length), areas: rings.map(signedArea) };
  };
  return (Object.keys(expected) as (keyof typeof expected)[]).map((name) => ({
    ...FOUNDATION_FIGURES[name],
    what: `${FOUNDATION_FIGURES[name].what} of ${model}`,
    expected: expected[name] ?? null,
    read: (mission) => measure(mission)[name],
  }));
}

export function checkFigure({ what, expected, tolerance = 0, isNote, read }: Figure, mission: Mission): FigureCheck {
  const found = read(mission) ?? null;
  const [wanted, got] = [[expected].flat(), [found].flat()];
  const isClose = (a: unknown, b: unknown): boolean =>
    typeof a === 'number' && typeof b === 'number' ? Math.abs(a - b) <= tolerance : a === b;
  return {
    what,
    expected,
    found,
    matches: wanted.length === got.length && wanted.every((value, i) => isClose(value, got[i])),
    ...(isNote && { isNote }),
  };
}
