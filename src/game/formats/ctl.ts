import { ByteReader, FormatError } from './byte-reader.ts';
import type { Reference } from './names.ts';

const HOOK_COUNT = 21;
const COMMAND_BYTES = 100;
const STATE_BYTES = 156;
const CONTACT_BYTES = 16;
const CONTACT_TOUCHES_GROUND = 0x1;

export const ChannelFlag = { Wraps: 0x1, Inverted: 0x2, Inactive: 0x4, GunMount: 0x8 } as const;

/** Moves one node between two frames of its animation. */
export interface ControlChannel {
  readonly node: number;
  readonly firstFrame: number;
  readonly lastFrame: number;
  readonly initialValue: number;
  /** Two control points, or −1. On a camera they give the eye and its direction. */
  readonly points: readonly number[];
  /** Of its value, a second. */
  readonly rate: number;
  /** The angle between the two frames. */
  readonly span: number;
  readonly flags: number;
}

export const DeviceType = { Turret: 1, Simple: 3, Camera: 4, Radar: 8, Machinery: 26, Mast: 29 } as const;
/** With any bit of `DrivenByOwner`, something such as the unit's speed drives it. */
export const DeviceFlag = { DrivenByOwner: 0xffff, Upright: 0x04000000, FollowsFlight: 0x80000000 } as const;
export const DeviceState = { Running: 5, Rising: 9 } as const;

/** A part that drives some channels. */
export interface ControlDevice {
  readonly type: number;
  readonly flags: number;
  readonly state: number;
  /** Multiplies the rate of its channels. */
  readonly gain: number;
  /** Of a camera. */
  readonly fov: number;
  readonly channels: readonly number[];
}

/** In the early layout nobody knows where these lie. With these values a device does not run. */
const EARLY_DEVICE = { flags: DeviceFlag.Upright, state: 0, gain: 0, fov: 1.3 };

export interface ControlCommand {
  readonly flags: number;
  readonly action: number;
  readonly args: readonly number[];
  /** Meaningful for the actions that create an effect. */
  readonly reference: Reference;
}

/** How the game turns a hull in one state. It leans with the ground when both bits of `LeansWithGround` are set. */
export const HullFlag = { Stands: 0x4, LeansWithGround: 0x30, StaysAsPlaced: 0x400000 } as const;

export interface Control {
  /** Of the first state; 0 when there is none. */
  readonly hullFlags: number;
  /** The control points on which it stands in that state. */
  readonly groundContacts: readonly number[];
  readonly channels: readonly ControlChannel[];
  readonly devices: readonly ControlDevice[];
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
  const stateTable = reader.part(states * (STATE_BYTES + CONTACT_BYTES * contacts) + 4 * states * states);
  const firstState = states > 0 ? readState(stateTable, contacts) : { hullFlags: 0, groundContacts: [] };
  const channels = reader.repeat(channelCount, () => readChannel(reader, layout));
  const devices = reader.repeat(deviceCount, () => readDevice(reader, layout));
  const [loadHook] = reader.repeat(HOOK_COUNT, () => reader.i32());
  const lists = reader.repeat(listCount, () =>
    reader.repeat(reader.count(COMMAND_BYTES, 'commands'), () => readCommand(reader)),
  );
  reader.expectEnd();
  return { ...firstState, channels, devices, loadCommands: lists[loadHook] ?? [] };
}

function readState(reader: ByteReader, contactCount: number): Pick<Control, 'hullFlags' | 'groundContacts'> {
  reader.skip(4);
  const hullFlags = reader.u32();
  reader.skip(STATE_BYTES - 8);
  const contacts = reader.repeat(contactCount, () => {
    const contact = reader.part(CONTACT_BYTES);
    return { point: contact.i32(), flags: contact.u32() };
  });
  const groundContacts = contacts.filter(({ flags }) => flags & CONTACT_TOUCHES_GROUND).map(({ point }) => point);
  return { hullFlags, groundContacts };
}

function readChannel(reader: ByteReader, layout: Layout): ControlChannel {
  const node = reader.i32();
  if (layout === 'early') reader.skip(8);
  const firstFrame = reader.f32();
  const lastFrame = reader.f32();
  if (layout === 'early') reader.skip(4);
  const initialValue = reader.f32();
  const points = [reader.i32(), reader.i32()];
  return {
    node,
    firstFrame,
    lastFrame,
    initialValue,
    points,
    rate: reader.f32(),
    span: reader.f32(),
    flags: reader.u32(),
  };
}

function readDevice(reader: ByteReader, layout: Layout): ControlDevice {
  const record = reader.part(layout === 'early' ? 176 : 172);
  const type = record.i32();
  const channels = reader.repeat(reader.count(4, 'channel links'), () => reader.i32());
  const labelLength = reader.u32();
  if (labelLength > 0) reader.skip(labelLength + 1);
  if (layout === 'early') return { type, ...EARLY_DEVICE, channels };

  record.skip(4);
  const flags = record.u32();
  record.skip(12);
  const state = record.i32();
  record.skip(8);
  const gain = record.f32();
  // A word, then a camera's near and far planes, which the game does not draw the world with.
  record.skip(12);
  return { type, flags, state: state === -1 ? DeviceState.Running : state, gain, fov: record.f32(), channels };
}

function readCommand(reader: ByteReader): ControlCommand {
  const flags = reader.u32();
  reader.skip(8);
  const action = reader.u32();
  const args = reader.repeat(4, () => reader.i32());
  reader.skip(4);
  return { flags, action, args, reference: reader.reference() };
}
