import { expect, test } from 'vitest';
import { once } from '../../src/core/collections.ts';
import { vec3 } from '../../src/core/math.ts';
import { heightsAt } from '../../src/game/mission/terrain/ground.ts';
import { GuessDrawer } from '../../src/locate/drawer.ts';
import { gridOf, sphereTargetOf } from '../../src/locate/model/features.ts';
import { Cell, castPanorama, groundAt } from '../../src/locate/model/panorama.ts';
import { ballAround, placesIn } from '../../src/locate/model/places.ts';
import { SCAN_STEP } from '../../src/locate/model/scan.ts';
import { twinsOf } from '../../src/locate/model/twins.ts';
import { openStill } from '../../src/source/input.ts';
import { flat } from '../support/builders.ts';

const OUTPOST = { demo: true, mission: '3' };
const modelOnce = once(async () => {
  const { mission } = await openStill(undefined, { ...OUTPOST, topDown: true });
  return new GuessDrawer(mission, OUTPOST).model(300);
});

test("the model's ground is the terrain, also where a cell's middle lies on a face's edge", async () => {
  const { map, mission } = await modelOnce();
  // The terrain has a vertex every 12.5 units.
  for (const [x, y] of [
    [12.5, 12.5],
    [262.5, 100.5],
    [333.3, 287.5],
  ])
    expect(groundAt(map, x, y)).toBeCloseTo(heightsAt(mission.terrain.ground, x, y)[0], 1);
});

test('a ray that looks down meets level ground at the distance that its angle gives', async () => {
  const { map, hours } = await modelOnce();
  // The yard is level at 12. At 45° down the stereographic latitude is −2·tan(22.5°), or −0.83.
  const cells = new Float32Array(Cell.Size);
  castPanorama(
    map,
    hours[0],
    [176, 212, 18],
    Math.PI / 2,
    { step: 0.02, firstColumn: 0, firstRow: -42, columns: 1, rows: 1 },
    cells,
  );
  expect(Math.abs(1 / cells[Cell.Nearness] - 6 * Math.SQRT2)).toBeLessThan(0.5);
});

test('places near a rough camera lie within its reach and above the ground, and deep under it there are none', async () => {
  const { map } = await modelOnce();
  const { places } = placesIn(ballAround(map, [260, 150, 40], 30), 0, 100);
  expect(places.length).toBeGreaterThanOrEqual(100);
  expect(
    places.filter(([x, y, z]) => vec3.distance([x, y, z], [260, 150, 40]) > 30 || z <= groundAt(map, x, y)),
  ).toEqual([]);
  expect(placesIn(ballAround(map, [260, 150, -500], 30), 0, 100).places).toEqual([]);
});

test('a narrow view straight down has a grid, though an empty one', () => {
  const target = sphereTargetOf(
    { picture: flat(160, 120, [9, 9, 9]), mask: new Uint8Array(160 * 120) },
    0.02,
    SCAN_STEP,
  );
  expect(gridOf(target, -1.57, SCAN_STEP / 8).rows).toBeGreaterThanOrEqual(0);
});

test("a camera's twins stand whole tiles away, as high above the ground that they look at", async () => {
  const { map, tileSide } = await modelOnce();
  // The built-in ground repeats its detail every 28 units.
  expect(tileSide).toBeCloseTo(28, 0);
  const twins = twinsOf(map, 28, { eye: [300, 100, groundAt(map, 310, 100) + 9], yaw: 0, pitch: -Math.PI / 3 }, 20);
  expect(new Set(twins.map(({ eye }) => eye.slice(0, 2).join())).size).toBe(24);
  for (const { eye } of twins) {
    expect([Math.abs(eye[0] - 300) % 28, Math.abs(eye[1] - 100) % 28]).toEqual([0, 0]);
    expect(eye[2] - groundAt(map, eye[0] + 10, eye[1])).toBeCloseTo(9, 5);
  }
});
