import type { Vec3 } from '../../core/math.ts';
import { DeviceState, DeviceType } from '../../game/formats/ctl.ts';
import { COIL, CONCRETE, HAZARD, HULL, PAD, PAINT, STEEL, STRIP_LIGHT, TRACK, WINDOW } from '../art/built.ts';
import { BEACON, CHIMNEY_SMOKE, POWER_BALL, SPARKS } from '../art/effects.ts';
import type { ModelPlan, Shape } from '../plan.ts';
import { around, block, bothSides, circle, lathe, moved, rectangle, rod, solid, walls } from './shapes.ts';
import { swivelChannel, swivelKeys } from './units.ts';

/** A low slab whose sides slope in from `footprint`. */
export function plinth(footprint: readonly Vec3[], height: number): Shape {
  return solid(CONCRETE, [footprint, footprint.map(([x, y]) => [0.96 * x, 0.96 * y, height])]);
}

export function generator(): ModelPlan {
  const footprint = circle(8, 16, 0);
  const ball = [0, 0, 17];
  const rib = [
    [12, 1, 4.6],
    [12.6, 9, 3.2],
    [11, 17, 2.4],
    [7.4, 23.5, 1.6],
  ].map(([out, z, depth]) => rectangle(depth * 0.6, depth, z, 0, out));
  const pylon = [
    ...solid(HULL, rib),
    ...solid(PAINT, [rib[3], rectangle(0.3, 0.3, 27, 0, 4)]),
    ...rod(COIL, 4, 0.45, [0, 10.2, 17], [0, 7.2, 17]),
    ...rod(STEEL, 4, 0.7, [0, 11, 7.5], [0, 5, 3.5]),
  ];
  const shape = [
    ...plinth(footprint, 1),
    ...walls(HAZARD, [circle(8, 9, 1), circle(8, 9, 1.9)]),
    ...solid(HULL, [circle(8, 9, 1.9), circle(8, 7, 4.6)], STEEL),
    ...lathe(STEEL, 12, 4.4, 4.6, 3, 7, 2, 11.5, 0, 11.5),
    ...[7, 8.6, 10.2].flatMap((z, i) => lathe(COIL, 12, 3.5 - 0.4 * i, z, 3.5 - 0.4 * i, z + 0.6, 2, z + 0.6)),
    ...around(4, pylon),
  ];
  const effects = [POWER_BALL, SPARKS].map((effect) => ({ effect, position: ball }));
  return { name: 'generator', role: 'building', nodes: [{ shape }], footprint, effects };
}

export function refinery(): ModelPlan {
  const footprint = rectangle(58, 40, 0, 6);
  const chimneys = [
    [-19, 8, 40],
    [-10, 10, 33],
  ];
  const chimney = ([x, y, top]: Vec3): Shape =>
    moved(
      [
        ...lathe(CONCRETE, 10, 3.4, 10, 2.3, top - 9),
        ...[PAINT, HULL, PAINT].flatMap((band, i) => lathe(band, 10, 2.3, top - 9 + 3 * i, 2.3, top - 6 + 3 * i)),
        ...lathe(TRACK, 10, 2.3, top - 0.3, 2.8, top, 2.8, top + 0.6, 0, top + 0.2),
      ],
      [x, y, 0],
    );
  const works = [
    ...walls(STEEL, [rectangle(32, 30, 0.6, 3), rectangle(30, 28, 5, 3)]),
    ...walls(HULL, [rectangle(30, 28, 5, 3), rectangle(30, 28, 11, 3)]),
    ...solid(PAINT, [rectangle(30, 28, 11, 3), rectangle(28, 26, 12.4, 3)], CONCRETE),
    ...walls(WINDOW, [rectangle(18, 10, 12.4, 1.5, -5), rectangle(19, 11, 15, 1.5, -5)]),
    ...solid(HULL, [rectangle(20, 12, 15, 1.5, -5), rectangle(16, 8, 17, 1.5, -5)], STEEL),
    ...block(HAZARD, [11, 2, 7.4], [0, -14.4, 0]),
    ...block(STEEL, [9, 2.4, 6.4], [0, -14.4, 0]),
  ];
  const silo = [
    ...lathe(HULL, 14, 6.4, 0.6, 6.4, 11),
    ...lathe(PAINT, 14, 6.4, 11, 6.4, 13),
    ...lathe(HULL, 14, 6.4, 13, 5.6, 15.4, 3.4, 17.2, 0, 18),
    ...rod(STEEL, 6, 0.9, [0, 0, 17], [0, 0, 19.5]),
    ...rod(STEEL, 6, 0.7, [0.6, 0, 19], [-9, 0, 19], [-15, 0, 12]),
  ];
  const shape = [
    ...plinth(footprint, 0.6),
    ...moved(works, [-10, 0, 0]),
    ...chimneys.flatMap(chimney),
    ...bothSides((side) => moved(silo, [18, 8.5 * side, 0])),
  ];
  // Tilting an emitter is how its plume leans with the wind.
  const effects = chimneys.map((position) => ({ effect: CHIMNEY_SMOKE, position, direction: [1, 0, -0.45] }));
  return { name: 'refinery', role: 'building', nodes: [{ shape }], footprint, effects };
}

export function watchtower(): ModelPlan {
  const footprint = circle(8, 9, 0);
  const octagons = (...profile: number[][]): Vec3[][] => profile.map(([radius, z]) => circle(8, radius, z));
  const shape = [
    ...plinth(footprint, 1),
    ...walls(HULL, octagons([5.4, 1], [3.6, 10], [3, 22])),
    ...walls(PAINT, octagons([3, 22], [3, 27])),
    ...walls(STEEL, octagons([3, 27], [6.4, 30.5])),
    ...walls(WINDOW, octagons([6.4, 30.5], [7, 33.5])),
    ...solid(HULL, octagons([7.6, 33.5], [7.6, 34.2], [3, 36.4]), PAINT),
    ...rod(STEEL, 4, 0.3, [0, 0, 36], [0, 0, 46]),
    ...around(4, solid(STEEL, [rectangle(1.2, 4.4, 1, 0, 6), rectangle(0.8, 0.8, 14, 0, 3.2)])),
  ];
  const effects = [{ effect: BEACON, position: [0, 0, 46.5] }];
  return { name: 'watchtower', role: 'building', nodes: [{ shape }], footprint, effects };
}

export function landingPad(): ModelPlan {
  const footprint = circle(8, 17, 0);
  const shape = [
    ...plinth(footprint, 0.5),
    ...solid(HAZARD, [circle(8, 15, 0.5), circle(8, 14.2, 1.3)], PAD),
    ...around(8, block(STRIP_LIGHT, [1.6, 0.5, 0.25], [0, 12.4, 1.3])),
  ];
  return { name: 'landing_pad', role: 'building', nodes: [{ shape }], footprint };
}

export function habitat(): ModelPlan {
  const footprint = circle(8, 14, 0);
  const shape = [
    ...plinth(footprint, 0.6),
    ...lathe(STEEL, 16, 11, 0.6, 10.4, 3),
    ...lathe(WINDOW, 16, 10.4, 3, 10.4, 5),
    ...lathe(PAINT, 16, 10.4, 5, 11, 5.1, 10.8, 6),
    ...lathe(HULL, 16, 10.8, 6, 9.2, 9.6, 6, 12.4, 2.4, 13.4),
    ...lathe(STEEL, 8, 2.6, 13.2, 2.4, 14.2, 0, 14.6),
    ...block(HULL, [5, 4, 4.6], [0, -10.6, 0.6]),
    ...block(PAINT, [3, 4.4, 3.6], [0, -10.6, 0.6]),
  ];
  return { name: 'habitat', role: 'building', nodes: [{ shape }], footprint };
}

export function dish(): Shape {
  const bowl = [
    ...lathe(HULL, 12, 0, 0, 3.2, 0.6, 6, 2.2),
    ...lathe(HULL, 12, 6, 2.2, 3.2, 0.9, 0, 0.4),
    ...lathe(PAINT, 4, 0.25, 0.4, 0.15, 4, 0.6, 4.2, 0, 5),
  ];
  return [...block(PAINT, [1.8, 1.8, 3.4], [0, 0.4, 0]), ...moved(bowl, [0, -0.5, 3.4], 0, 0.95)];
}

/** Its mast rises in the first five seconds, and the dish on it turns once in eight. */
export function radar(): ModelPlan {
  const footprint = circle(8, 5, 0);
  const [mast, bowl] = [1, 2];
  return {
    name: 'radar',
    role: 'building',
    footprint,
    nodes: [
      { shape: [...plinth(footprint, 0.8), ...lathe(HULL, 8, 3, 0.8, 1.6, 7, 0, 7)] },
      {
        name: 'mast',
        parent: 0,
        keys: [7, 13].map((z) => ({ translation: [0, 0, z] })),
        shape: lathe(STEEL, 8, 0.9, -6.2, 0.9, 0),
      },
      { name: 'dish', parent: mast, keys: swivelKeys([0, 0, 0]), shape: dish() },
    ],
    channels: [{ node: mast, frames: [0, 1], ratePerSecond: 0.2 }, swivelChannel(bowl, 0, 0.125)],
    devices: [
      { type: DeviceType.Mast, state: DeviceState.Rising, gain: 1, channels: [0] },
      { type: DeviceType.Radar, state: DeviceState.Running, gain: 1, channels: [1] },
    ],
    effects: [{ effect: BEACON, node: bowl, position: [0, -4.8, 6.5] }],
  };
}
