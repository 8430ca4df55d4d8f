import type { Vec3 } from '../../core/math.ts';
import { ChannelFlag, DeviceFlag, DeviceType } from '../../game/formats/ctl.ts';
import { NodeFlag } from '../../game/formats/msh.ts';
import { ARMOUR, COIL, HAZARD, HULL, PAINT, SCREEN, SOLAR, STEEL, TRACK } from '../art/built.ts';
import type { ModelPlan, Shape } from '../plan.ts';
import type { ChannelInput } from '../writers/ctl.ts';
import { type KeyInput, rotationAbout } from '../writers/msh-poses.ts';
import { block, bothSides, face, lathe, rectangle, rod, solid } from './shapes.ts';
import { forwards, socket, swivelChannel, swivelKeys } from './units.ts';

const [LOWEST_AIM, HIGHEST_AIM] = [-30, 80].map((degrees) => (degrees * Math.PI) / 180);
const Node = { Socket: 0, Ring: 1, Head: 2 } as const;
const Channel = { Yaw: 0, Pitch: 1, Camera: 2 } as const;
/** Over the ring. The head turns about the eye. */
const EYE_HEIGHT = 1.1;

function pitchKeys(translation: Vec3): KeyInput[] {
  return [LOWEST_AIM, HIGHEST_AIM].map((angle) => ({ translation, rotation: rotationAbout([1, 0, 0], angle) }));
}

/** It starts level. */
function pitchChannel(node: number, flags: number = 0): ChannelInput {
  const span = HIGHEST_AIM - LOWEST_AIM;
  return { node, frames: [0, 1], value: -LOWEST_AIM / span, span, flags };
}

/** The player's own walker, five units tall. From inside it shows a cockpit and its two guns. */
export function hero(): ModelPlan {
  const leg = (side: number): Shape => {
    const [x, stride] = [0.75 * side, 0.3 * side];
    const [hip, knee, ankle] = [
      [x, 0, 2.7],
      [x, stride - 0.7, 1.6],
      [x, stride, 0.25],
    ];
    return [
      ...rod(ARMOUR, 4, 0.36, hip, knee),
      ...rod(STEEL, 4, 0.22, knee, ankle),
      ...block(PAINT, [0.62, 0.5, 0.5], [x, knee[1], knee[2] - 0.25]),
      ...block(ARMOUR, [0.7, 1.4, 0.3], [x, stride + 0.15, 0]),
    ];
  };
  const hips = solid(ARMOUR, [
    rectangle(0.8, 0.8, 2.2, 0.2),
    rectangle(2, 1.3, 2.7, 0.3),
    rectangle(1.6, 1.1, 3.1, 0.3),
  ]);
  return {
    name: 'hero',
    role: 'chassis',
    isHero: true,
    nodes: [{ shape: [...hips, ...bothSides(leg)] }, socket([0, 0, 3.1], torso())],
  };
}

function torso(): ModelPlan {
  const head = [
    ...solid(HULL, [
      rectangle(1.2, 1.4, -0.6, 0.3),
      rectangle(1.7, 2, -0.1, 0.45),
      rectangle(1.1, 1.2, 0.6, 0.3, -0.2),
    ]),
    ...block(SOLAR, [0.9, 0.3, 0.3], [0, 0.8, -0.02]),
    ...block(PAINT, [1, 0.5, 0.8], [0, -1.1, -0.4]),
    ...block(COIL, [0.7, 0.1, 0.15], [0, -1.36, 0]),
  ];
  const arm = gunArm();
  return {
    name: 'hero_torso',
    role: 'turret',
    nodes: [
      {},
      { name: 'ring', parent: Node.Socket, keys: swivelKeys([0, 0, 0]), shape: lathe(STEEL, 8, 0.5, 0, 0.5, 0.7) },
      { name: 'head', parent: Node.Ring, keys: pitchKeys([0, 0, EYE_HEIGHT]), shape: head },
      { name: 'cockpit', parent: Node.Head, flags: NodeFlag.CockpitShell, firstPersonShape: cockpit() },
      ...[1, -1].map((side) => socket([1.05 * side, 0.1, EYE_HEIGHT - 0.62], arm, Node.Ring)),
    ],
    points: [
      { name: 'CameraCenter', node: Node.Head, direction: [0, 0, 1] },
      { name: 'TargetDirect', node: Node.Head, direction: [0, 1, 0] },
    ],
    channels: [
      { ...swivelChannel(Node.Ring, 0), span: -2 * Math.PI },
      pitchChannel(Node.Head),
      { node: Node.Head, frames: [-1, -1], points: [0, 1], flags: ChannelFlag.Inactive },
    ],
    devices: [
      { type: DeviceType.Turret, flags: DeviceFlag.Upright, channels: [Channel.Yaw, Channel.Pitch] },
      { type: DeviceType.Camera, fov: 1.3, channels: [Channel.Camera] },
    ],
  };
}

function gunArm(): ModelPlan {
  const shape = [
    ...block(PAINT, [0.36, 1.9, 0.36], [0, 0.55, -0.18]),
    ...forwards(lathe(STEEL, 8, 0.13, 0, 0.13, 0.4, 0.08, 0.4, 0.08, 1.1, 0.12, 1.1, 0.12, 1.35, 0, 1.35), [0, 1.5, 0]),
  ];
  return {
    name: 'hero_gun',
    role: 'gun',
    nodes: [{}, { name: 'barrel', parent: 0, keys: pitchKeys([0, 0, 0]), shape, firstPersonShape: shape }],
    channels: [pitchChannel(1, ChannelFlag.GunMount)],
  };
}

/** Around the eye, and all of it nearer than the world's near plane. */
function cockpit(): Shape {
  /** A face of the dashboard, which leans away from the pilot, between two shares of its height. */
  const panel = (left: number, right: number, from: number, to: number, lift: number = 0): Vec3[] =>
    [
      [left, from],
      [right, from],
      [right, to],
      [left, to],
    ].map(([x, share]) => [x, 0.33 + 0.09 * share - lift, -0.21 + 0.09 * share + lift]);
  const frame = (side: number): Vec3[] => [
    [0.13 * side, 0.42, -0.125],
    [0.3 * side, 0.4, -0.02],
    [0.26 * side, 0.38, 0.13],
    [0.1 * side, 0.36, 0.21],
  ];
  return [
    face(ARMOUR, panel(-0.13, 0.13, -1, 1)),
    face(HAZARD, panel(-0.13, 0.13, 0.92, 1, 0.001)),
    ...[-0.085, -0.025, 0.035].map((left) => face(SCREEN, panel(left, left + 0.05, 0.5, 0.86, 0.001))),
    ...bothSides((side) => rod(TRACK, 6, 0.011, ...frame(side))),
  ];
}
