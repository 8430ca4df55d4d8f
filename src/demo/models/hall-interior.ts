import { boxAround } from '../../core/geometry.ts';
import { ARMOUR, COIL, CONCRETE, HAZARD, HULL, PAINT, SCREEN, STATUS_LIGHT, STEEL, STRIP_LIGHT } from '../art/built.ts';
import type { MaterialPlan, PicturePlan, Shape } from '../plan.ts';
import { type BakedLighting, bake } from './lightmap.ts';
import { block, bothSides, face, lathe, moved, rectangle, section, walls } from './shapes.ts';

export const FLOOR_HEIGHT = 0.4;
/** The passage through the front wall runs along Y from `outside` to `inside`. */
export const DOOR = { halfWidth: 6, height: 8, outside: -25, inside: -22 } as const;

const [HALF_WIDTH, BACK, CEILING] = [14, 22, 10.5];
const BAYS = [-14, -2, 10];
const REACTOR = [0, 14, FLOOR_HEIGHT];

/** The room inside the hall. All of it but what glows is lightmapped. */
export function hallInterior(): { shape: Shape; lightmap: PicturePlan } {
  const crate = (material: MaterialPlan, size: number, x: number, y: number, z: number = 0): Shape =>
    block(material, [size, size, size], [x, y, FLOOR_HEIGHT + z]).slice(0, 5);
  const furniture = [
    crate(PAINT, 3.4, -9.4, -5),
    crate(ARMOUR, 2.4, -9.6, -4.8, 3.4),
    crate(ARMOUR, 2.8, -6.6, -1),
    crate(PAINT, 2.6, 9.6, -9),
    block(STEEL, [3, 9, 2.4], [12.4, -2, FLOOR_HEIGHT]).slice(0, 5),
  ];
  const pillars = bothSides((side) =>
    [-8, 4, 16].flatMap((y) => block(ARMOUR, [1.6, 1.6, CEILING], [13.2 * side, y, 0]).slice(0, 4)),
  );
  const lighting: BakedLighting = {
    ambient: [0.13, 0.15, 0.21],
    lamps: [
      ...BAYS.slice(0, 2).flatMap((y) =>
        [-7, 7].map((x) => ({ position: [x, y, 8.6], colour: [1.7, 1.35, 0.9], range: 17 })),
      ),
      { position: [REACTOR[0], REACTOR[1], 5], colour: [0.5, 1.9, 2.9], range: 24 },
      { position: [0, -30, 7], colour: [1.2, 1.3, 1.5], range: 24 },
    ],
    obstacles: furniture.map((piece) => boxAround(piece.flatMap(({ points }) => points.flat()))),
  };
  const { shape, lightmap } = bake('hall_00.0', [...room(), ...pillars, ...furniture.flat()], lighting);
  return { shape: [...shape, ...fittings()], lightmap };
}

function room(): Shape {
  const { halfWidth: x, height, outside, inside } = DOOR;
  const bore = (y: number, half: number, top: number): number[][] =>
    section(y, -half, FLOOR_HEIGHT, half, FLOOR_HEIGHT, half, top, -half, top);
  // Run towards +Y, walls face inwards: floor, right, ceiling, left.
  const tube = (materials: readonly MaterialPlan[], from: number, to: number, half: number, top: number): Shape =>
    materials.map((material, i) => walls(material, [bore(from, half, top), bore(to, half, top)])[i]);
  const frontWall = (left: number, right: number, bottom: number): Shape => [
    face(HULL, section(inside, right, bottom, left, bottom, left, CEILING, right, CEILING)),
  ];
  return [
    ...tube([CONCRETE, HULL, STEEL, HULL], inside, BACK, HALF_WIDTH, CEILING),
    ...tube([HAZARD, STEEL, STEEL, STEEL], outside + 1, inside, x, height),
    face(HULL, bore(BACK, HALF_WIDTH, CEILING)),
    ...frontWall(-HALF_WIDTH, -x, FLOOR_HEIGHT),
    ...frontWall(-x, x, height),
    ...frontWall(x, HALF_WIDTH, FLOOR_HEIGHT),
  ];
}

function fittings(): Shape {
  const screen = [face(SCREEN, section(0, -2.1, 0, 2.1, 0, 2.1, 3.2, -2.1, 3.2))];
  const reactor = [
    ...lathe(HAZARD, 12, 4.4, 0, 4.4, 0.7),
    ...lathe(STEEL, 12, 4.4, 0.7, 2.6, 2, 0, 2),
    ...lathe(COIL, 12, 1.8, 2, 1.8, 8),
    ...[3.4, 4.9, 6.4].flatMap((z) => lathe(STEEL, 12, 1.8, z - 0.2, 2.2, z, 2.2, z + 0.3, 1.8, z + 0.5)),
    ...lathe(STEEL, 12, 0, 8, 2.6, 8, 4, CEILING),
  ];
  return [
    ...moved(reactor, REACTOR),
    ...[-4.3, 0.3].flatMap((y) => moved(screen, [HALF_WIDTH - 0.2, y, 3.8], -Math.PI / 2)),
    ...[-5, -3, -1, 1].flatMap((y) => block(STATUS_LIGHT, [0.1, 0.9, 0.25], [10.9, y, 2.1])),
    ...bothSides((side) => [
      ...moved(screen, [8.5 * side, BACK - 0.2, 3.8]),
      ...BAYS.slice(0, 2).flatMap((y) => block(STRIP_LIGHT, [1, 5, 0.3], [7 * side, y, CEILING - 0.3])),
      ...moved([face(COIL, rectangle(0.25, 26, FLOOR_HEIGHT + 0.05))], [4.5 * side, -6, 0]),
    ]),
  ];
}
