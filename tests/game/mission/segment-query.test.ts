import { expect, test } from 'vitest';
import { IDENTITY } from '../../../src/core/math.ts';
import { writeMsh } from '../../../src/demo/writers/msh.ts';
import { parseMesh } from '../../../src/game/formats/msh.ts';
import { buildingHit } from '../../../src/game/mission/segment-query.ts';
import { expectClose } from '../../support/close.ts';

/** Its normal is +Y. */
const triangle = (y, rest) => ({ positions: [-1, y, -1, 0, y, 1, 1, y, -1], ...rest });
const hitY = (nodes, from, to, x = 0) =>
  buildingHit(
    { mesh: parseMesh(writeMsh({ nodes }), 'test'), matrices: nodes.map(() => IDENTITY) },
    [x, from, 0],
    [x, to, 0],
  )?.point[1] ?? null;

test('a triangle is hit from the front, and from behind only when two-sided', () => {
  const [oneSided, twoSided] = [0, 2].map((flags) => [{ batches: [triangle(0, { flags })] }]);
  expect([hitY(oneSided, 1, -1), hitY(oneSided, -1, 1), hitY(twoSided, -1, 1)]).toEqual([0, null, 0]);
});

test('ending on the plane hits, starting on it does not, and an edge counts', () => {
  const nodes = [{ batches: [triangle(0)] }];
  expect([hitY(nodes, 1, 0), hitY(nodes, 0, -1), hitY(nodes, 1, -1, 0.5), hitY(nodes, 1, -1, 0.51)]).toEqual([
    0,
    null,
    0,
    null,
  ]);
});

test('foliage, glass and flagged batches let the camera through, and their descriptors still count', () => {
  const batches = [
    triangle(4, { triangleFlags: 0x4 }),
    triangle(3, { triangleFlags: 0x20 }),
    triangle(2, { flags: 0x200, triangleFlags: 0x4 }),
    triangle(1),
  ];
  expect(hitY([{ batches }], 5, 0)).toBe(1);
});

test('behind a portal only its cell is searched, without the cells that start below it', () => {
  const nodes = (childFlags) => [
    { batches: [triangle(4, { flags: 8, link: 1 }), triangle(3)] },
    { parent: 0, batches: [triangle(1)] },
    { parent: 1, flags: childFlags, batches: [triangle(2)] },
  ];
  expect([hitY(nodes(0), 5, 0), hitY(nodes(4), 5, 0)]).toEqual([2, 1]);
});

test('a wall behind 198 chained portals is hit; behind 199 the query fails', () => {
  const chain = (portals) =>
    Array.from({ length: portals + 1 }, (_, i) => ({
      batches: [triangle(-i, i < portals ? { flags: 8, link: i + 1 } : {})],
    }));
  expectClose(hitY(chain(198), 1, -300), -198, 1e-9);
  expect(() => hitY(chain(199), 1, -300)).toThrow(/portals/);
});
