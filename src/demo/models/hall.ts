import { NodeFlag } from '../../game/formats/msh.ts';
import { DOORWAY, HAZARD, HULL, PAINT, STATUS_LIGHT, STEEL, STRIP_LIGHT, WINDOW } from '../art/built.ts';
import { BEACON, LAMP } from '../art/effects.ts';
import type { ModelPlan, Shape } from '../plan.ts';
import { dish, plinth } from './buildings.ts';
import { DOOR, FLOOR_HEIGHT, hallInterior } from './hall-interior.ts';
import { block, bothSides, face, lathe, moved, rectangle, rod, section, solid, walls } from './shapes.ts';
import { swivelChannel, swivelKeys } from './units.ts';

const Node = { Exterior: 0, Interior: 1, Dish: 2 } as const;

/** The building that can be entered, through an open doorway in its −Y end. */
export function hall(): ModelPlan {
  const footprint = rectangle(46, 66, 0, 5);
  const interior = hallInterior();
  const { halfWidth: x, height: z } = DOOR;
  const opening = section(DOOR.outside + 1, -x, 0, x, 0, x, z, -x, z);
  // A portal is one-sided, so each cell has its own, leading to the other.
  const wayIn = { ...face(DOORWAY, opening), link: Node.Interior };
  const wayOut = { ...face(DOORWAY, opening.toReversed()), link: Node.Exterior };
  return {
    name: 'hall',
    role: 'building',
    footprint,
    lightmap: interior.lightmap,
    nodes: [
      {
        name: 'exterior',
        flags: NodeFlag.StartsCell,
        shape: [...plinth(footprint, FLOOR_HEIGHT - 0.05), ...shell(), ...bridge(), wayIn],
      },
      {
        name: 'interior',
        parent: Node.Exterior,
        flags: NodeFlag.StartsCell | NodeFlag.Interior,
        shape: [...interior.shape, wayOut],
      },
      { name: 'radar', parent: Node.Exterior, keys: swivelKeys([0, 10, 25]), shape: dish() },
    ],
    channels: [swivelChannel(Node.Dish, 50, 0.125)],
    effects: [
      { effect: BEACON, position: [-5.5, 15, 37] },
      { effect: LAMP, position: [0, -27.2, 9.9] },
    ],
  };
}

function shell(): Shape {
  const arch = (y: number, grown: number = 0): number[][] => {
    const [foot, shoulder, roof] = [18 + grown, 15.5 + grown, 9.5 + grown / 2];
    return section(
      y,
      foot,
      0,
      shoulder,
      10 + grown / 2,
      roof,
      15 + grown,
      -roof,
      15 + grown,
      -shoulder,
      10 + grown / 2,
      -foot,
      0,
    );
  };
  const rib = (y: number): Shape => {
    const rings = [arch(y + 1.4), arch(y + 1, 0.9), arch(y - 1, 0.9), arch(y - 1.4)];
    return walls(Math.abs(y) > 20 ? PAINT : STEEL, rings).filter(({ points }) => points.some(([, , z]) => z > 0));
  };
  const { halfWidth, height, outside } = DOOR;
  const front = outside + 1;
  return [
    ...walls(HULL, [arch(24), arch(front)]).slice(0, 5),
    face(HULL, arch(24).toReversed()),
    face(HULL, section(front, -15.5, 10, 15.5, 10, 9.5, 15, -9.5, 15)),
    face(STEEL, section(front, -halfWidth, height, halfWidth, height, halfWidth, 10, -halfWidth, 10)),
    face(HULL, section(front, halfWidth, 0, 18, 0, 15.5, 10, halfWidth, 10)),
    face(HULL, section(front, -18, 0, -halfWidth, 0, -halfWidth, 10, -15.5, 10)),
    face(WINDOW, section(front - 0.1, -8, 11.2, 8, 11.2, 8, 13.2, -8, 13.2)),
    ...block(HAZARD, [2 * halfWidth + 2.4, 1, 1.2], [0, outside + 0.5, height]),
    ...block(STEEL, [1, 4, 0.4], [0, front - 2, 10.5]),
    ...block(STRIP_LIGHT, [0.7, 1.5, 0.25], [0, front - 3.1, 10.25]),
    ...[-22.6, -7.5, 7.5, 22.6].flatMap(rib),
    ...bothSides((side) => [
      ...block(HAZARD, [1.2, 1, height], [side * (halfWidth + 0.6), outside + 0.5, 0]),
      ...block(STATUS_LIGHT, [0.7, 0.4, 0.7], [side * (halfWidth + 2.4), front - 0.2, 6]),
      ...[-15, 0, 15].flatMap((y) => [
        ...block(WINDOW, [1, 8, 2], [16.4 * side, y, 6]),
        ...block(STEEL, [1.8, 8.6, 0.4], [16.3 * side, y, 8]),
      ]),
    ]),
  ];
}

/** The control room on the roof, and the masts on that. */
function bridge(): Shape {
  const storey = (width: number, z: number): number[][] => rectangle(width, width + 2, z, 3, 10);
  return [
    ...walls(HULL, [storey(15, 15), storey(14, 18)]),
    ...walls(WINDOW, [storey(14, 18), storey(15.5, 20.6)]),
    ...solid(PAINT, [storey(16.5, 20.6), storey(15, 21.8)], HULL),
    ...moved(lathe(STEEL, 8, 2.4, 21.8, 1, 25), [0, 10, 0]),
    ...rod(STEEL, 4, 0.25, [-5.5, 15, 21.8], [-5.5, 15, 36.6]),
    ...bothSides((side) => moved(lathe(STEEL, 8, 2.2, 15, 2.2, 16.4, 0, 17.2), [4 * side, -15, 0])),
  ];
}
