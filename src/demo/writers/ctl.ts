import { ByteWriter } from './byte-writer.ts';

/** Poses a node at `value` of the way through its frames. */
export interface ChannelInput {
  readonly node: number;
  readonly frames: readonly [first: number, last: number];
  readonly value?: number;
  /** Two control points, for a camera. */
  readonly points?: readonly [eye: number, direction: number];
  readonly ratePerSecond?: number;
  /** The angle between its two frames. Default 1. */
  readonly span?: number;
  readonly flags?: number;
}

export const Action = { EffectOnPoints: 4 } as const;

interface CommandInput {
  readonly action: number;
  /** Up to four; the rest are −1. */
  readonly args?: readonly number[];
  /** An entry of `effects.rlb`. */
  readonly effect?: string;
  readonly flags?: number;
}

export interface DeviceInput {
  /** Default 1, a turret. */
  readonly type?: number;
  readonly flags?: number;
  /** 5 or −1 runs it. */
  readonly state?: number;
  readonly gain?: number;
  readonly fov?: number;
  readonly channels?: readonly number[];
  readonly label?: string;
}

interface ControlInput {
  readonly channels?: readonly ChannelInput[];
  /** The list of hook 0. It is stored last. */
  readonly onLoad?: readonly CommandInput[];
  /** Lists that no hook names. */
  readonly otherLists?: readonly (readonly CommandInput[])[];
  readonly devices?: readonly DeviceInput[];
  /** Of the first state, which says how the hull is turned. */
  readonly hullFlags?: number;
  /** Default: one if there are `hullFlags`, else none. */
  readonly stateCount?: number;
  /** The control points on which the first state stands. */
  readonly feet?: readonly number[];
  /** Default: as many as there are `feet`. */
  readonly contactsPerState?: number;
  /** Default `late`. */
  readonly layout?: 'early' | 'late';
}

const HOOK_COUNT = 21;

export function writeCtl(control: ControlInput = {}): Uint8Array {
  const { channels = [], devices = [], otherLists = [], onLoad, hullFlags, feet = [] } = control;
  const { stateCount = hullFlags === undefined ? 0 : 1, contactsPerState = feet.length } = control;
  const early = control.layout === 'early';
  const lists = onLoad ? [...otherLists, onLoad] : otherLists;
  const out = new ByteWriter().u32(stateCount, contactsPerState, channels.length, devices.length, lists.length);
  // Motion parameters, states and the costs of going from one to another.
  const end = out.length + 108 + stateCount * (156 + 16 * contactsPerState) + 4 * stateCount * stateCount;
  if (hullFlags !== undefined) out.zeros(112).u32(hullFlags).zeros(148);
  for (const point of feet) out.u32(point, 1, 0, 0);
  out.zeros(end - out.length);

  for (const { node, frames, value = 0, points = [-1, -1], ratePerSecond = 0, span = 1, flags = 0 } of channels) {
    out.u32(node).f32(...(early ? [-1, -1, ...frames, 1] : frames), value);
    out
      .u32(...points)
      .f32(ratePerSecond, span)
      .u32(flags);
  }
  for (const { type = 1, flags = 0, state = 0, gain = 0, fov = 0, ...device } of devices) {
    out.u32(type, 0, flags, 0, 0, 0, state, 0, 0).f32(gain, 0, 0, 0, fov);
    out.zeros(early ? 120 : 116);
    out.list(device.channels ?? [], (channel) => out.u32(channel)).label(device.label ?? '');
  }
  out.u32(onLoad ? otherLists.length : -1, ...Array(HOOK_COUNT - 1).fill(-1));
  for (const list of lists) out.list(list, (command) => writeCommand(out, command));
  return out.finish();
}

function writeCommand(out: ByteWriter, { action, args = [], effect = '', flags = 0 }: CommandInput): void {
  out.u32(flags, 0, 0, action, ...[0, 1, 2, 3].map((i) => args[i] ?? -1), 0);
  out.reference({ archive: effect && 'effects.rlb', name: effect });
}
