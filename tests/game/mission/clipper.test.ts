import fc from 'fast-check';
import { expect, test } from 'vitest';
import { piecesOutside } from '../../../src/game/mission/terrain/clipper.ts';
import { signedArea, turn } from '../../../src/game/mission/terrain/plan-geometry.ts';
import { overlapArea, trianglesOutside } from '../../../src/game/mission/terrain/polygons.ts';

const ringOf = (text) => text.split(' ').map((point) => point.split(',').map(Number));
const TRIANGLE = ringOf('0,0 16,0 0,16');

test.each([
  ['apart', '20,20 24,20 24,24', ['0,0 16,0 0,16']],
  ['along a side', '0,0 8,-4 16,0', ['0,0 16,0 0,16']],
  ['around it', '-1,-1 40,-1 -1,40', []],
  ['over a corner', '-4,-4 4,-4 4,4 -4,4', ['0,4 4,4 4,0 16,0 0,16']],
  ['across it', '4,-4 8,-4 8,20 4,20', ['0,0 4,0 4,12 0,16', '8,0 16,0 8,8']],
  ['across it with a tip on its rim', '4,-4 12,-4 8,8', ['0,0 5.333,0 8,8 0,16', '8,8 10.667,0 16,0']],
  ['within it', '2,2 6,2 2,6', ['0,0 16,0 0,16 / 2,2 2,6 6,2']],
])('a ring %s leaves these pieces, each from its leftmost corner', (_, ring, expected) => {
  const textOf = (points) => points.map((point) => point.map((value) => Number(value.toFixed(3)))).join(' ');
  for (const corners of [ringOf(ring), ringOf(ring).reverse()]) {
    expect(piecesOutside(TRIANGLE, corners).map((piece) => piece.map(textOf).join(' / '))).toEqual(expected);
  }
});

test('what is left and what is covered add up to the triangle, even where corners and sides coincide', () => {
  // On a coarse grid most cases have a corner on a side. Turning them adds rounding errors to that.
  const coordinate = fc.integer({ min: -6, max: 6 });
  const triangles = fc.array(fc.tuple(coordinate, coordinate), { minLength: 3, maxLength: 3 });
  const radii = fc.array(fc.integer({ min: 1, max: 4 }), { minLength: 8, maxLength: 8 });
  const compass = ringOf('1,0 1,1 0,1 -1,1 -1,0 -1,-1 0,-1 1,-1');
  fc.assert(
    fc.property(triangles, radii, fc.constantFrom(0, 0.3, 2), (corners, lengths, angle) => {
      fc.pre(turn(...corners) !== 0);
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      const placed = (points) => points.map(([x, y]) => [500 + x * cos - y * sin, 300 + x * sin + y * cos]);
      const triangle = placed(corners);
      const ring = placed(compass.map((way, i) => way.map((value) => value * lengths[i])));
      const left = (trianglesOutside(triangle, ring) ?? [triangle]).reduce(
        (sum, piece) => sum + Math.abs(signedArea(piece)),
        0,
      );
      expect(left + overlapArea(ring, triangle)).toBeCloseTo(Math.abs(signedArea(triangle)), 5);
    }),
    { numRuns: 2000 },
  );
});
