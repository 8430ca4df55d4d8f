import { ByteWriter } from './byte-writer.ts';

/** Poses a node at `value` of the way through its frames. */
export interface ChannelInput {
  readonly node: number;
  readonly frames: readonly [first: number, last: number];
  readonly value?: number;
  readonly ratePerSecond?: number;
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

interface DeviceInput {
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
  readonly contactsPerState?: number;
  /** Default `late`. */
  readonly layout?: 'early' | 'late';
}

const HOOK_COUNT = 21;

export function writeCtl(control: ControlInput = {}): Uint8Array {
  const { channels = [], devices = [], otherLists = [], onLoad, hullFlags, contactsPerState = 0 } = control;
  const { stateCount = hullFlags === undefined ? 0 : 1 } = control;
  const early = control.layout === 'early';
  const lists = onLoad ? [...otherLists, onLoad] : otherLists;
  const out = new ByteWriter().u32(stateCount, contactsPerState, channels.length, devices.length, lists.length);
  // Motion parameters, states and the costs of going from one to another.
  const end = out.length + 108 + stateCount * (156 + 16 * contactsPerState) + 4 * stateCount * stateCount;
  if (hullFlags !== undefined) out.zeros(112).u32(hullFlags);
  out.zeros(end - out.length);

  for (const { node, frames, value = 0, ratePerSecond = 0, flags = 0 } of channels) {
    out.u32(node).f32(...(early ? [-1, -1, ...frames, 1] : frames), value);
    out.u32(-1, -1).f32(ratePerSecond, 1).u32(flags);
  }
  for (const device of devices) {
    out.u32(1, 0).zeros(early ? 168 : 164);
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
