import fc from 'fast-check';
import { expect, test } from 'vitest';
import { swell } from '../../../src/demo/art/noise.ts';
import { landMesh } from '../../../src/demo/world/land-mesh.ts';
import { createRelief } from '../../../src/demo/world/relief.ts';
import { type FaceInput, FaceKind } from '../../../src/demo/writers/land.ts';

const [SIDE, LEVEL] = [180, 12];
const height = (x: number, y: number) => 40 * swell(x / 35, y / 35);
const LAND = landMesh(createRelief({ side: SIDE, squares: 18, liquidLevel: LEVEL, height }), { cellsAlongX: 3 });

const cornersOf = ({ vertices }: FaceInput) =>
  vertices.map((vertex) => [0, 1, 2].map((axis) => Math.fround(LAND.positions[3 * vertex + axis])));

function planArea(face: FaceInput) {
  const [a, b, c] = cornersOf(face);
  return ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
}

test('any mix of levels covers the map once, counter-clockwise, with no crack', () => {
  fc.assert(
    fc.property(fc.array(fc.boolean(), { minLength: 9, maxLength: 9 }), (isCoarse) => {
      const faces = LAND.cells.flatMap(({ fine, coarse = [] }, cell) => (isCoarse[cell] ? coarse : fine));
      const ground = faces.filter(({ flags }) => flags !== FaceKind.Water);
      const edges = ground.map(cornersOf).flatMap((corners) => corners.map((from, i) => [from, corners[(i + 1) % 3]]));
      const known = new Set(edges.map(String));
      const isOnRim = ([from, to]: number[][]) =>
        [0, 1].some((axis) => from[axis] === to[axis] && from[axis] % SIDE === 0);
      expect(edges.filter((edge) => !isOnRim(edge) && !known.has(String(edge.toReversed())))).toEqual([]);
      expect(Math.min(...ground.map(planArea))).toBeGreaterThan(0);
      expect(ground.reduce((sum, face) => sum + planArea(face), 0)).toBeCloseTo(SIDE * SIDE, 1);
    }),
    { numRuns: 20 },
  );
});

test('a face is a bed, which the game hides, only if it lies wholly under the flat liquid', () => {
  const heightsOf = (kind: number) =>
    LAND.cells
      .flatMap(({ fine, coarse = [] }) => [...fine, ...coarse])
      .filter(({ flags }) => flags === kind)
      .flatMap((face) => cornersOf(face).map(([, , z]) => z));
  expect(heightsOf(FaceKind.Bed)).not.toEqual([]);
  expect(Math.max(...heightsOf(FaceKind.Bed))).toBeLessThan(LEVEL);
  expect(new Set(heightsOf(FaceKind.Water))).toEqual(new Set([LEVEL]));
});
