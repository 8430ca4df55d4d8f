import type { Vec3 } from '../../core/math.ts';
import { ChannelFlag } from '../../game/formats/ctl.ts';
import { ARMOUR, COIL, HAZARD, HULL, PAINT, SOLAR, STATUS_LIGHT, STEEL, TRACK } from '../art/built.ts';
import type { ModelNode, ModelPlan, Shape } from '../plan.ts';
import type { ChannelInput } from '../writers/ctl.ts';
import { type KeyInput, rotationAbout } from '../writers/msh-poses.ts';
import { block, bothSides, lathe, moved, rectangle, rod, solid } from './shapes.ts';

// Units face +Y. A mounted part's node 0 has no geometry and takes the place of its socket.

const QUARTER_TURN = Math.PI / 2;
const GREATEST_ELEVATION = 60;

/** A full turn about Z, from −180° at frame 0 to 180° at frame 4. */
export function swivelKeys(translation: Vec3): KeyInput[] {
  return [-2, -1, 0, 1, 2].map((turns) => ({ translation, rotation: rotationAbout([0, 0, 1], turns * QUARTER_TURN) }));
}

export function swivelChannel(node: number, degrees: number, ratePerSecond: number = 0): ChannelInput {
  return { node, frames: [0, 4], value: 0.5 + degrees / 360, ratePerSecond, flags: ChannelFlag.Wraps };
}

export function socket(translation: Vec3, carries: ModelPlan, parent: number = 0): ModelNode {
  return { name: `Base_${carries.role}`, parent, keys: [{ translation }], carries };
}

/** Lays a shape that was built along +Z along +Y. */
export function forwards(shape: Shape, at: Vec3): Shape {
  return moved(shape, at, 0, -QUARTER_TURN);
}

function gun(name: string, elevation: number, shape: Shape): ModelPlan {
  const keys = [0, GREATEST_ELEVATION].map((degrees) => ({
    rotation: rotationAbout([1, 0, 0], (degrees * Math.PI) / 180),
  }));
  return {
    name: `${name}_${elevation}`,
    role: 'gun',
    nodes: [{}, { name: 'barrel', parent: 0, keys, shape }],
    channels: [{ node: 1, frames: [0, 1], value: elevation / GREATEST_ELEVATION }],
  };
}

export function cannon(elevation: number): ModelPlan {
  return gun('cannon', elevation, [
    ...block(PAINT, [0.9, 2.6, 1], [0, 0.2, -0.5]),
    ...forwards(lathe(STEEL, 6, 0.36, 0, 0.36, 1.4, 0.22, 1.4, 0.2, 4.2, 0.34, 4.2, 0.34, 5, 0, 5), [0, 1.5, 0]),
  ]);
}

export function rocketPod(elevation: number): ModelPlan {
  const rocket = lathe(PAINT, 4, 0.36, 0, 0, 0.8);
  return gun('rockets', elevation, [
    ...forwards(solid(HULL, [rectangle(1.7, 1.9, 0.01, 0.3), rectangle(1.7, 1.9, 3.2, 0.3)], TRACK), [0, -1.4, 0]),
    ...bothSides((side) => [-0.45, 0.45].flatMap((z) => forwards(rocket, [0.4 * side, 1.8, z]))),
  ]);
}

/** With a gun on each cheek, turned `degrees` to the left. */
export function turret(weapon: ModelPlan, degrees: number): ModelPlan {
  const shape = [
    ...lathe(STEEL, 8, 1.4, 0, 1.4, 0.5),
    ...solid(HULL, [rectangle(3, 3.8, 0.4, 0.7), rectangle(3.6, 4.6, 1.2, 0.9), rectangle(2.6, 3, 2.2, 0.6, -0.4)]),
    ...block(COIL, [1.3, 0.5, 0.32], [0, 1.75, 1.45]),
    ...block(PAINT, [1.1, 1.2, 0.3], [-0.3, -0.5, 2.2]),
    ...rod(TRACK, 3, 0.07, [0.9, -1.4, 2.2], [0.9, -1.7, 5.2]),
  ];
  return {
    name: `turret_${weapon.name}_${degrees}`,
    role: 'turret',
    nodes: [
      {},
      { name: 'ring', parent: 0, keys: swivelKeys([0, 0, 0]), shape },
      ...[1, -1].map((side) => socket([2.2 * side, 0, 1.3], weapon, 1)),
    ],
    channels: [swivelChannel(1, degrees)],
  };
}

function chassis(name: string, shape: Shape, mount: Vec3, top: ModelPlan): ModelPlan {
  return {
    name: `${name}_${top.name.replace('turret_', '')}`,
    role: 'chassis',
    nodes: [{ shape }, socket(mount, top)],
  };
}

export function tank(top: ModelPlan): ModelPlan {
  const belt = solid(TRACK, [rectangle(1.7, 7.4, 0), rectangle(1.7, 10, 1.1), rectangle(1.7, 9.4, 1.9)]);
  const wheel = moved(lathe(STEEL, 6, 0.7, 0, 0.6, 0.2, 0, 0.25), [0, 0, 0], QUARTER_TURN, QUARTER_TURN);
  const guard = solid(ARMOUR, [rectangle(2.1, 10.2, 1.6), rectangle(1.8, 8.6, 2.4, 0, -0.3)]);
  const shape = [
    ...solid(ARMOUR, [rectangle(4, 7, 0.7), rectangle(4, 9.6, 1.9), rectangle(3.8, 6.4, 3, 0, -0.7)]),
    ...block(STEEL, [3, 1.3, 0.4], [0, -3.1, 3]),
    ...bothSides((side) => [
      ...moved([...belt, ...guard], [2.8 * side, 0, 0]),
      ...[-3, -1, 1, 3].flatMap((y) => moved(wheel, [3.65 * side, y, 0.8], side > 0 ? 0 : Math.PI)),
      ...block(PAINT, [1.85, 1.2, 0.12], [2.8 * side, 2.6, 2.4]),
      ...block(STATUS_LIGHT, [0.6, 0.3, 0.3], [1.3 * side, 4.4, 2]),
    ]),
  ];
  return chassis('tank', shape, [0, -0.3, 3], top);
}

export function walker(top: ModelPlan): ModelPlan {
  const leg = (side: number): Shape => {
    const [x, stride] = [2.3 * side, 1.1 * side];
    const [hip, knee, ankle] = [
      [x, 0, 7],
      [x, stride - 2.2, 4.2],
      [x, stride, 0.8],
    ];
    return [
      ...rod(ARMOUR, 4, 1, hip, knee),
      ...rod(STEEL, 4, 0.6, knee, ankle),
      ...block(PAINT, [1.7, 1.4, 1.4], [x, knee[1], knee[2] - 0.7]),
      ...block(HULL, [1.8, 2.2, 2], [x, 0, 6.1]),
      ...moved(solid(ARMOUR, [rectangle(2.1, 4, 0, 0.5, 0.4), rectangle(1.3, 1.8, 1, 0.3)]), [x, stride, 0]),
    ];
  };
  const hips = solid(ARMOUR, [rectangle(1.6, 2, 5.6, 0.4), rectangle(3.2, 3.6, 7, 0.8), rectangle(3, 3.2, 8.2, 0.8)]);
  return chassis('walker', [...hips, ...bothSides(leg)], [0, 0, 8.2], top);
}

export function flyer(top: ModelPlan): ModelPlan {
  const body = [rectangle(1.6, 7, 0.3, 0.5), rectangle(4, 13, 1.6, 1.6, 0.8), rectangle(2.8, 7.5, 2.9, 0.9, -0.6)];
  const fan = [
    ...lathe(PAINT, 10, 2.2, 0, 2.5, 0.6, 2.3, 1.3, 1.9, 1.3),
    ...lathe(TRACK, 10, 1.9, 1.3, 1.8, 0.6, 0, 1),
    ...lathe(COIL, 10, 0, -0.1, 2.2, 0),
  ];
  const shape = [
    ...solid(HULL, body),
    ...moved(solid(SOLAR, [rectangle(2.2, 3.6, 0, 0.7), rectangle(1.3, 1.8, 0.8, 0.4, -0.5)]), [0, 4.3, 2.2], 0, -0.25),
    ...bothSides((side) => [
      ...block(ARMOUR, [2.6, 2.6, 0.5], [2.8 * side, 0, 1.4]),
      ...moved(fan, [6 * side, 0, 1]),
      ...moved(solid(HAZARD, [rectangle(0.3, 2.6, 0), rectangle(0.2, 1.2, 2.6, 0, -1.6)]), [1.3 * side, -4.4, 1.9]),
    ]),
  ];
  return chassis('flyer', shape, [0, -1, 2.7], top);
}
