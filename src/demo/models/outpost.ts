import { BatchFlag, NodeFlag } from '../../game/formats/msh.ts';
import { DOORWAY, HAZARD, HULL, PAINT, STEEL, STRIP_LIGHT, WINDOW } from '../art/built.ts';
import { FIRE } from '../art/effects.ts';
import type { MaterialPlan, ModelPlan, Polygon, Shape } from '../plan.ts';
import { block, bothSides, face, lathe, moved, rectangle, reversed, section, solid } from './shapes.ts';

const Node = { Exterior: 0, Front: 1, Back: 2 } as const;
const ROOM = NodeFlag.StartsCell | NodeFlag.Interior;
const OPEN_PORTAL: MaterialPlan = {
  ...DOORWAY,
  name: 'PORTAL_OPEN',
  batchFlags: (DOORWAY.batchFlags ?? 0) | BatchFlag.Invisible,
};

const HALF_WIDTH = 9;
const FLOOR = 0.3;
const CEILING = 8;
const DOOR = { halfWidth: 3, height: 6 };
/** The y of the front wall, the partition and the back wall. */
const [FRONT, MIDDLE, BACK] = [-12, 2, 12];

/** The same face, seen and lit from its other side. */
function inverted(polygon: Polygon): Polygon {
  return { ...reversed(polygon), normals: polygon.normals.map((normal) => normal.map((value) => -value)) };
}

/** A wall that faces −Y, with a door that is a portal to the node `link`. */
function doorWall(y: number, portal: MaterialPlan, link: number): Shape {
  const upright = (material: MaterialPlan, left: number, right: number, bottom: number, top: number): Polygon =>
    face(material, section(y, left, bottom, right, bottom, right, top, left, top));
  const { halfWidth, height } = DOOR;
  return [
    upright(HULL, -HALF_WIDTH, -halfWidth, 0, CEILING),
    upright(HULL, halfWidth, HALF_WIDTH, 0, CEILING),
    upright(PAINT, -halfWidth, halfWidth, height, CEILING),
    { ...upright(portal, -halfWidth, halfWidth, 0, height), link },
  ];
}

/** The sides and the top of the stretch from one y to another, facing outwards. */
function vault(from: number, to: number): Shape {
  const ring = (y: number): number[][] =>
    section(y, HALF_WIDTH, 0, HALF_WIDTH, CEILING, -HALF_WIDTH, CEILING, -HALF_WIDTH, 0);
  const [near, far] = [ring(from), ring(to)];
  return [0, 1, 2].map((i) => face(HULL, [far[i], far[i + 1], near[i + 1], near[i]]));
}

function room(from: number, to: number): Shape {
  const middle = (from + to) / 2;
  return [
    ...vault(from, to).map(inverted),
    face(STEEL, rectangle(2 * HALF_WIDTH, to - from, FLOOR, 0, middle)),
    ...bothSides((side) => block(STRIP_LIGHT, [0.5, to - from - 3, 0.3], [5 * side, middle, CEILING - 0.4])),
  ];
}

/**
 * Two rooms, one behind the other. As in shipped buildings, a tall part belongs to a room: under `rooms=portals` the
 * chimney goes when the doorway has turned black.
 */
export function shelter(): ModelPlan {
  const backWall = face(HULL, section(BACK, -HALF_WIDTH, 0, HALF_WIDTH, 0, HALF_WIDTH, CEILING, -HALF_WIDTH, CEILING));
  const exterior = [
    ...vault(FRONT, BACK),
    ...doorWall(FRONT, DOORWAY, Node.Front),
    inverted(backWall),
    ...solid(PAINT, [rectangle(20, 27, CEILING + 0.05), rectangle(17, 24, CEILING + 1.5)], STEEL),
    ...bothSides((side) => block(WINDOW, [0.4, 14, 1.6], [HALF_WIDTH * side + 0.25 * side, 0, 4.5])),
  ];
  const front = [
    ...room(FRONT, MIDDLE),
    ...doorWall(FRONT, DOORWAY, Node.Exterior).map(inverted),
    ...doorWall(MIDDLE, OPEN_PORTAL, Node.Back),
    ...block(HAZARD, [2.5, 2.5, 2.2], [-6, -8, FLOOR]),
  ];
  const back = [
    ...room(MIDDLE, BACK),
    ...doorWall(MIDDLE, OPEN_PORTAL, Node.Front).map(inverted),
    backWall,
    ...moved(lathe(PAINT, 8, 1.6, FLOOR, 1.6, 20, 2, 20, 2, 22, 0, 22), [5.5, 8.5, 0]),
  ];
  return {
    name: 'shelter',
    role: 'building',
    footprint: rectangle(2 * HALF_WIDTH, BACK - FRONT, 0),
    nodes: [
      { name: 'exterior', flags: NodeFlag.StartsCell, shape: exterior },
      { name: 'front room', parent: Node.Exterior, flags: ROOM, shape: front },
      { name: 'back room', parent: Node.Exterior, flags: ROOM, shape: back },
    ],
  };
}

export function brazier(): ModelPlan {
  const shape = lathe(STEEL, 8, 1.1, -0.5, 0.4, 1, 1.3, 2.2, 0, 1.9);
  return { name: 'brazier', role: 'rock', nodes: [{ shape }], effects: [{ effect: FIRE, position: [0, 0, 2.6] }] };
}

/** Its tank has all four levels of detail. Its cap has only the first two, which tells the two rules by size apart. */
export function silo(): ModelPlan {
  const [shape, ...coarseShapes] = [20, 8, 5, 3].map((sides) => lathe(HULL, sides, 3, -2, 3, 8, 0, 8));
  const [cap, ...coarseCaps] = [20, 8].map((sides) => lathe(PAINT, sides, 3.4, 8, 3.4, 8.8, 0, 11));
  return {
    name: 'silo',
    role: 'rock',
    nodes: [
      { name: 'tank', shape, coarseShapes },
      { name: 'cap', parent: 0, shape: cap, coarseShapes: coarseCaps },
    ],
  };
}
