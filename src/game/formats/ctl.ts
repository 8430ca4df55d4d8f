import { ByteReader, FormatError } from './byte-reader.ts';
import type { Reference } from './names.ts';

const HOOK_COUNT = 21;
const COMMAND_BYTES = 100;

export const ChannelFlag = { Wraps: 0x1, Inverted: 0x2, Inactive: 0x4 } as const;

/** Moves one node between two frames of its animation. */
export interface ControlChannel {
  readonly node: number;
  readonly firstFrame: number;
  readonly lastFrame: number;
  readonly initialValue: number;
  readonly flags: number;
}

export interface ControlCommand {
  readonly flags: number;
  readonly action: number;
  readonly args: readonly number[];
  /** Meaningful for the actions that create an effect. */
  readonly reference: Reference;
}

/** How the game turns a hull in one state. It leans with the ground when both bits of `LeansWithGround` are set. */
export const HullFlag = { LeansWithGround: 0x30, StaysAsPlaced: 0x400000 } as const;

export interface Control {
  /** Of the first state; 0 when there is none. */
  readonly hullFlags: number;
  readonly channels: readonly ControlChannel[];
  /** What the game runs when it loads the object. */
  readonly loadCommands: readonly ControlCommand[];
}

type Layout = 'late' | 'early';

/** Nothing in the file names its layout: the right one is the one that ends on the last byte. */
export function parseControl(bytes: Uint8Array, where: string): Control {
  const refusals: FormatError[] = [];
  for (const layout of ['late', 'early'] as const) {
    try {
      return walk(new ByteReader(bytes, where), layout);
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      refusals.push(error);
    }
  }
  refusals[0].message += ' (nor does it fit the early retail layout)';
  throw refusals[0];
}

function walk(reader: ByteReader, layout: Layout): Control {
  const [states, contacts, channelCount, deviceCount, listCount] = reader.repeat(5, () => reader.u32());
  // The motion parameters.
  reader.skip(108);
  // The states, then the costs of going from one to another.
  const stateTable = reader.part(states * (156 + 16 * contacts) + 4 * states * states);
  const [, hullFlags = 0] = stateTable.repeat(states > 0 ? 2 : 0, () => stateTable.u32());
  const channels = reader.repeat(channelCount, () => readChannel(reader, layout));
  reader.repeat(deviceCount, () => skipDevice(reader, layout));
  const [loadHook] = reader.repeat(HOOK_COUNT, () => reader.i32());
  const lists = reader.repeat(listCount, () =>
    reader.repeat(reader.count(COMMAND_BYTES, 'commands'), () => readCommand(reader)),
  );
  reader.expectEnd();
  return { hullFlags, channels, loadCommands: lists[loadHook] ?? [] };
}

function readChannel(reader: ByteReader, layout: Layout): ControlChannel {
  const node = reader.i32();
  if (layout === 'early') reader.skip(8);
  const firstFrame = reader.f32();
  const lastFrame = reader.f32();
  if (layout === 'early') reader.skip(4);
  const initialValue = reader.f32();
  reader.skip(16);
  return { node, firstFrame, lastFrame, initialValue, flags: reader.u32() };
}

function skipDevice(reader: ByteReader, layout: Layout): void {
  reader.skip(layout === 'early' ? 176 : 172);
  reader.skip(4 * reader.count(4, 'channel links'));
  const labelLength = reader.u32();
  if (labelLength > 0) reader.skip(labelLength + 1);
}

function readCommand(reader: ByteReader): ControlCommand {
  const flags = reader.u32();
  reader.skip(8);
  const action = reader.u32();
  const args = reader.repeat(4, () => reader.i32());
  reader.skip(4);
  return { flags, action, args, reference: reader.reference() };
}
