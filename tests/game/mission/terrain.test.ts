import fc from 'fast-check';
import { expect, test } from 'vitest';
import { heightsAt, pointsOf } from '../../../src/game/mission/terrain/ground.ts';
import { signedArea } from '../../../src/game/mission/terrain/plan-geometry.ts';
import { expectClose } from '../../support/close.ts';
import { gridLand, panel, square, tinyMission, warningsBesideSky } from '../../support/tiny-game.ts';

const withHuts = (objects, { land = gridLand(), inner = square(5), outer = square(10) } = {}) =>
  tinyMission({
    land,
    models: { hut: { class: 'FORT', nodes: [{ batches: [panel()] }], plan: { inner, outer } } },
    objects: objects.map((object) => ({ model: 'hut', ...object })),
  });
const areaOf = (faces) => faces.reduce((sum, face) => sum + signedArea(pointsOf(face)), 0);
const isBand = ({ flags }) => flags === 0x300;

test('the band is the outer ring less the inner one, counter-clockwise, and no other ground is lost', () => {
  const radii = fc.array(fc.integer({ min: 20, max: 70 }), { minLength: 6, maxLength: 14 });
  const place = fc.oneof(fc.integer({ min: 100, max: 300 }), fc.constant(200));
  fc.assert(
    fc.property(radii, place, place, fc.integer({ min: 0, max: 12 }), (lengths, x, y, turn) => {
      const outer = lengths.map((r, i) =>
        [Math.cos, Math.sin, () => 0].map((f) => Math.round(r * f((2 * Math.PI * i) / lengths.length))),
      );
      const land = gridLand({ cells: 8, heightAt: (u, v) => 9 * Math.sin(u) * Math.cos(v) });
      const { terrain, warnings } = withHuts([{ position: [x, y, 0], angles: [0, 0, (turn * Math.PI) / 6] }], {
        land,
        outer,
      });
      const { faces } = terrain.ground;
      expect(warningsBesideSky(warnings)).toEqual([]);
      expectClose([areaOf(faces.filter(isBand)), areaOf(faces)], [signedArea(outer) - 100, 400 * 400 - 100], 0.1);
      expect(Math.min(...faces.map((face) => signedArea(pointsOf(face))))).toBeGreaterThan(-1e-3);
    }),
    { numRuns: 60 },
  );
});

test('there is no ground inside the inner ring or off the map, even when the ring lies within one face', () => {
  const { ground } = withHuts([{ position: [170, 120, 0] }]).terrain;
  expect(
    [
      [170, 120],
      [177, 120],
      [190, 121],
      [-1, 0],
    ].map(([x, y]) => heightsAt(ground, x, y).at(-1)),
  ).toEqual([undefined, 0, 0, undefined]);
});

test('a building is set down at the mean of its contour, crossings included, unless it keeps its height', () => {
  // A ridge along x = 100. The four corners lie at 90, two crossings on the ridge at 100, and no diagonal is crossed.
  const land = gridLand({ heightAt: (x) => 100 - Math.abs(x - 100) });
  const heightOf = (keepHeight) =>
    withHuts([{ position: [100, 150, 7], keepHeight }], { land }).objects[0].placement[14];
  expectClose([heightOf(false), heightOf(true)], [(4 * 90 + 2 * 100) / 6, 7], 1e-4);
});

test('a band has no normal, and repeats its texture every 15.15 units', () => {
  const corners = withHuts([{ position: [170, 120, 0] }])
    .terrain.ground.faces.filter(isBand)
    .flatMap((face) => face.corners);
  expectClose(
    corners.map(({ normal, uv }) => [normal, uv[0], uv[1]]),
    corners.map(({ position: [x, y] }) => [0, 0, 0, 0.066 * x, 0.066 * y]),
    1e-5,
  );
});

test('a cell is pinned when it is cut, or when a new triangle touches its square', () => {
  const { cells } = withHuts([{ position: [160, 120, 0] }], { land: gridLand({ side: 512 }) }).terrain;
  // The ring straddles the diagonals of cell (1, 0) and the border to cell (1, 1); the remnants reach their corners.
  const pinned = cells.flatMap((cell, index) => (cell.pinned ? [[Math.floor(index / 4), index % 4]] : []));
  expect(pinned).toEqual(
    [0, 1, 2].flatMap((x) => [0, 1, 2].map((y) => [x, y])).filter(([x, y]) => !(x === 0 && y === 2)),
  );
});

test.each([
  ['overlaps', [{ position: [170, 120, 0] }, { position: [180, 120, 0] }], 1],
  ['leaves the map', [{ position: [5, 120, 0] }], 0],
])('a ring that %s leaves its ground uncut, with a warning', (cause, objects, cutCount) => {
  const { warnings, coverage, terrain } = withHuts(objects);
  expect(warnings.join()).toContain(cause);
  expect(coverage.foundation_cut_skipped).toBe(1);
  expectClose(areaOf(terrain.ground.faces), 400 * 400 - 100 * cutCount, 0.1);
});

test('a detail UV that overflows 16 bits within a triangle is unwrapped', () => {
  const land = { ...gridLand({ cells: 1 }), detailUvs: [63.5, 0, 63.5, 1, 0.5, 0, 0.5, 1] };
  expect(tinyMission({ land }).terrain.ground.faces[0].corners.map(({ uv }) => uv[2])).toEqual([63.5, 64.5, 64.5]);
});

test('an inner ring that runs along the outer one is still cut, at any angle', () => {
  const inner = [
    [-5, -10, 0],
    [5, -10, 0],
    [5, 5, 0],
    [-5, 5, 0],
  ];
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 628 }), (turn) => {
      const { terrain, warnings } = withHuts([{ position: [197, 203, 0], angles: [0, 0, turn / 100] }], { inner });
      expect(warningsBesideSky(warnings)).toEqual([]);
      expectClose(areaOf(terrain.ground.faces.filter(isBand)), 400 - 150, 0.3);
    }),
  );
});

test('rings that only abut are both cut', () => {
  fc.assert(
    fc.property(fc.integer({ min: 150, max: 250 }), (x) => {
      const second = { position: [x + 20 * Math.cos(0.037), 200 + 20 * Math.sin(0.037), 0], angles: [0, 0, 3.1786] };
      expect(warningsBesideSky(withHuts([{ position: [x, 200, 0], angles: [0, 0, 0.037] }, second]).warnings)).toEqual(
        [],
      );
    }),
    { numRuns: 30 },
  );
});

test('a vertical face keeps exactly its parts outside the ring', () => {
  const land = gridLand();
  land.cells[5].fine.push({ vertices: [25, 26, 27], material: 2 });
  land.positions.push(170, 80, 0, 170, 160, 0, 170, 160, 8);
  const walls = withHuts([{ position: [170, 120, 0] }], { land }).terrain.ground.faces.filter(
    ({ baseRow }) => baseRow === 2,
  );
  const sideArea = walls.reduce((sum, face) => sum + signedArea(pointsOf(face).map(([, y, z]) => [y, z])), 0);
  // The whole is 320, and the stretch from y = 110 to 130 is 4 high in the mean.
  expectClose(sideArea, 320 - 80, 1e-3);
});
