import { cos, sin, type Vec3, vec3 } from '../../core/math.ts';
import { ARMOUR, HAZARD, HULL, PAINT, SOLAR, STEEL, STRIP_LIGHT } from '../art/built.ts';
import { LAMP } from '../art/effects.ts';
import { randomStream } from '../art/noise.ts';
import { BARK, NEEDLES, STONE, TUFT } from '../art/plants.ts';
import type { MaterialPlan, ModelPlan, Polygon, Shape } from '../plan.ts';
import { block, bothSides, circle, face, lathe, moved, rectangle, reversed, rod, section, solid } from './shapes.ts';

// A crown writes no depth, so its faces are listed from the inside out and each shows from one side only.

export function conifer(): ModelPlan {
  const [tiers, rim] = [7, circle(6, 1, 0)];
  const whorls = Array.from({ length: tiers }, (_, tier) => {
    const [radius, z] = [6.2 - 0.72 * tier, 2 + 2.6 * tier];
    const apex = [0, 0, z + 2.2 + 0.75 * radius];
    const skirt = rim.map((from, i): Polygon => {
      const ends = [from, rim[(i + 1) % rim.length]];
      return {
        material: NEEDLES,
        points: [apex, ...ends.map(([x, y]) => [radius * x, radius * y, z])],
        normals: [[0, 0, 0.6], ...ends.map(([x, y]) => [0.75 * x, 0.75 * y, 0.66])],
        uvs: [[0.5, 0.5], ...ends.map(([x, y]) => [0.5 + 0.5 * x, 0.5 + 0.5 * y])],
      };
    });
    return moved(skirt, [0, 0, 0], 2.4 * tier);
  });
  const undersides = whorls.slice(0, 4).flat().map(reversed).map(unlit);
  // The trunk takes its colour from a corner of the same texture, which makes the tree one draw.
  const trunk = lathe(NEEDLES, 4, 0.7, -2, 0.3, 9).map((side) => ({ ...side, uvs: side.uvs.map(() => [0, 0]) }));
  const shape = [...trunk, ...undersides, ...whorls.flat()];
  return { name: 'conifer', role: 'vegetation', nodes: [{ shape }] };
}

/** With no normal a face stays at the lighting floor. */
function unlit(polygon: Polygon): Polygon {
  return { ...polygon, normals: polygon.normals.map(() => [0, 0, 0]) };
}

/** Sprays of leaves facing out of a ball of radius 1, over a few that cross inside it. */
function crown(leaves: MaterialPlan, sprays: number, centre: Vec3, radius: number): Shape {
  const random = randomStream(sprays);
  const card = (size: number, out: number): Polygon =>
    face(leaves, section(-out, -size, -size, size, -size, size, size, -size, size));
  const core = [0, 1, 2].flatMap((i) => moved([card(1.05, 0), reversed(card(1.05, 0))], [0, 0, 0], (i * Math.PI) / 3));
  const shell = Array.from({ length: sprays }, (_, i) =>
    moved([card(random(0.5, 0.68), random(0.55, 0.85))], [0, 0, 0], 2.4 * i, 0.55 - (1.9 * i) / sprays),
  );
  return [...core, ...shell.flat()].map((polygon) => ({
    ...polygon,
    points: polygon.points.map((point) => vec3.addScaled(centre, point, radius)),
    normals: polygon.points.map((point) => vec3.normalize(vec3.add(point, [0, 0, 0.55]))),
  }));
}

export function broadleaf(name: string, leaves: MaterialPlan): ModelPlan {
  const shape = [...lathe(BARK, 5, 1.1, -2, 0.55, 1.5, 0.35, 7), ...crown(leaves, 20, [0, 0, 9.5], 6)];
  return { name, role: 'vegetation', nodes: [{ shape }] };
}

export function bush(leaves: MaterialPlan): ModelPlan {
  return { name: 'bush', role: 'vegetation', nodes: [{ shape: crown(leaves, 9, [0, 0, 0.9], 2.2) }] };
}

/** A patch of tall grass for level ground. It is lit like the ground itself. */
export function meadow(): ModelPlan {
  const random = randomStream(5);
  const shape = Array.from({ length: 20 }, (_, i) => {
    const [size, out] = [random(0.7, 1.4), 7 * Math.sqrt(random())];
    const card = face(TUFT, section(out, -size, -0.2, size, -0.2, size, 1.4 * size, -size, 1.4 * size));
    const upright = { ...card, normals: card.points.map(() => [0, 0, 1]) };
    return moved([upright, reversed(upright)], [0, 0, 0], 2.4 * i);
  });
  return { name: 'meadow', role: 'vegetation', nodes: [{ shape: shape.flat() }] };
}

export function boulder(seed: number): ModelPlan {
  const [random, sides] = [randomStream(seed), 7];
  const rings = [
    [3.2, -2],
    [3.6, 0.8],
    [2.6, 2.6],
    [1.1, 3.5],
  ].map(([radius, z], level) =>
    Array.from({ length: sides }, (_, i) => {
      const [angle, out] = [((2 * i + level) * Math.PI) / sides, radius * random(0.8, 1.15)];
      return [1.25 * out * cos(angle), out * sin(angle), z + random(-0.4, 0.4)];
    }),
  );
  const shape = rings.flatMap((ring, level) =>
    ring.flatMap((point, i) => {
      const [next, upper] = [(i + 1) % sides, rings[level + 1]];
      if (!upper) return [face(STONE, [point, ring[next], [0, 0, 3.9]])];
      return [face(STONE, [point, ring[next], upper[i]]), face(STONE, [ring[next], upper[next], upper[i]])];
    }),
  );
  return { name: `boulder_${seed}`, role: 'rock', nodes: [{ shape }] };
}

export function lampPost(): ModelPlan {
  const shape = [
    ...block(HAZARD, [0.9, 0.9, 1.4], [0, 0, 0]),
    ...rod(STEEL, 4, 0.26, [0, 0, 1.4], [0, 0, 9], [0, -1.2, 10]),
    ...block(HULL, [0.9, 2.2, 0.35], [0, -2, 9.9]),
    ...block(STRIP_LIGHT, [0.6, 1.5, 0.25], [0, -2.2, 9.65]),
  ];
  return { name: 'lamp_post', role: 'rock', nodes: [{ shape }], effects: [{ effect: LAMP, position: [0, -2.2, 9.2] }] };
}

export function solarArray(): ModelPlan {
  const panel = solid(STEEL, [rectangle(18, 6, 0.01), rectangle(18, 6, 0.26)], SOLAR);
  const legs = bothSides((side) => rod(STEEL, 4, 0.35, [6 * side, 0, -1], [6 * side, 0, 3]));
  return {
    name: 'solar_array',
    role: 'rock',
    nodes: [{ shape: [...moved(panel, [0, 0, 3], 0, 0.55), ...legs] }],
  };
}

export function containers(): ModelPlan {
  const container = (material: MaterialPlan): Shape => [
    ...block(material, [9.6, 3.6, 3.6], [0, 0, 0]),
    ...bothSides((side) => block(STEEL, [0.5, 3.8, 3.7], [4 * side, 0, 0])),
  ];
  const shape = [
    ...container(PAINT),
    ...moved(container(ARMOUR), [1, 4.3, 0], 0.04),
    ...moved(container(HULL), [0.3, 2.2, 3.75], -0.12),
    ...[
      [-3, -4],
      [-1.2, -4.4],
      [-2.3, -5.9],
    ].flatMap(([x, y]) => moved(lathe(PAINT, 8, 0.8, 0, 0.8, 2, 0, 2), [x, y, 0])),
  ];
  return { name: 'containers', role: 'rock', nodes: [{ shape }] };
}
