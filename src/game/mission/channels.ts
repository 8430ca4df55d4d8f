/** The frames at which a model's control file holds its nodes: at first, as its devices run, and as its turret aims. */
import type { Coverage } from '../../core/coverage.ts';
import { clamp, lerp, mod } from '../../core/math.ts';
import { raise } from '../counters.ts';
import {
  ChannelFlag,
  type Control,
  type ControlChannel,
  type ControlDevice,
  DeviceFlag,
  DeviceState,
  DeviceType,
} from '../formats/ctl.ts';

const SPINNING_TYPES: readonly number[] = [DeviceType.Simple, DeviceType.Radar, DeviceType.Machinery];

/** How far some channels stand between their first and last frame, from 0 to 1, in place of their initial value. */
export type ChannelShares = Map<ControlChannel, number>;

/** A device that runs without any gameplay: a rotor, a dish or a mast. */
export interface Motor {
  readonly channels: readonly ControlChannel[];
  readonly cyclesPerSecond: number;
  /** A mast rises once, and stays up. */
  readonly repeats: boolean;
}

export interface Turret {
  readonly yaw: ControlChannel | undefined;
  readonly pitch: ControlChannel | undefined;
  /** Under a flyer. */
  readonly isHung: boolean;
}

/** The frame of each node. Doors stand half open and turrets centred, so frame 0 alone is wrong. */
export function nodeFrames(
  channels: readonly ControlChannel[],
  nodeCount: number,
  { shares, coverage = {} }: { readonly shares?: ChannelShares; readonly coverage?: Coverage },
): number[] {
  const frames: number[] = Array(nodeCount).fill(0);
  for (const channel of channels) {
    if (channel.flags & ChannelFlag.Inactive) continue;
    const frame = lerp(channel.firstFrame, channel.lastFrame, shares?.get(channel) ?? shareOf(channel));
    if (channel.node >= 0 && channel.node < nodeCount && frame >= 0) frames[channel.node] = frame;
    else raise(coverage, 'control_channel_skipped');
  }
  return frames;
}

function shareOf({ initialValue, flags }: ControlChannel, value: number = initialValue): number {
  const share = flags & ChannelFlag.Wraps ? wrappedOnce(value) : clamp(value, 0, 1);
  return flags & ChannelFlag.Inverted ? 1 - share : share;
}

function wrappedOnce(value: number): number {
  if (value > 1) return value - 1;
  return value < 0 ? value + 1 : value;
}

/** Wheels and tracks follow the unit's speed, and doors open for a unit nearby, so none of those is here. */
export function motorsOf({ devices, channels: all }: Control): Motor[] {
  return devices.flatMap((device) => {
    const channels = device.channels.flatMap((index) => all[index] ?? []);
    const rate = channels.reduce((least, { rate }) => (rate > 0 ? Math.min(least, rate) : least), Infinity);
    const motion = motionOf(device);
    if (motion === null || !Number.isFinite(device.gain * rate)) return [];
    return { channels, cyclesPerSecond: motion === 'rests' ? 0 : device.gain * rate, repeats: motion === 'spins' };
  });
}

function motionOf({ type, flags, state }: ControlDevice): 'spins' | 'rests' | 'rises' | null {
  if (type === DeviceType.Mast && state === DeviceState.Rising) return 'rises';
  if (state !== DeviceState.Running) return null;
  if (type === DeviceType.Simple && flags & DeviceFlag.FollowsFlight) return 'rests';
  return SPINNING_TYPES.includes(type) && !(flags & DeviceFlag.DrivenByOwner) ? 'spins' : null;
}

export function motorShares(motors: readonly Motor[], seconds: number): ChannelShares {
  const shares: ChannelShares = new Map();
  for (const { channels, cyclesPerSecond, repeats } of motors) {
    const value = repeats ? mod(cyclesPerSecond * seconds, 1) : Math.min(1, cyclesPerSecond * seconds);
    for (const channel of channels) shares.set(channel, shareOf(channel, value));
  }
  return shares;
}

/** A channel without a span cannot be aimed. */
export function turretOf({ devices, channels }: Control): Turret | null {
  const device = devices.find(({ type }) => type === DeviceType.Turret);
  if (!device) return null;
  const [yaw, pitch] = [0, 1]
    .map((at): ControlChannel | undefined => channels[device.channels[at]])
    .map((channel) => (channel && Number.isFinite(channel.span) && channel.span !== 0 ? channel : undefined));
  return { yaw, pitch, isHung: !(device.flags & DeviceFlag.Upright) };
}

/** The angles are from the initial pose. `all` are the channels of the whole unit, whose guns follow the pitch. */
export function aimShares(
  { yaw, pitch, isHung }: Turret,
  [right, up]: readonly number[],
  all: readonly ControlChannel[],
): ChannelShares {
  const sign = isHung ? -1 : 1;
  const shares: ChannelShares = new Map();
  if (yaw && right !== 0) shares.set(yaw, mod(shareOf(yaw) + (sign * right) / yaw.span, 1));
  if (!pitch) return shares;
  const share = clamp(shareOf(pitch) + (sign * up) / pitch.span, 0, 1);
  for (const channel of all) if (channel === pitch || channel.flags & ChannelFlag.GunMount) shares.set(channel, share);
  return shares;
}

/** How far down and up the turret can aim from its initial pose. */
export function pitchRange({ pitch, isHung }: Turret): number[] {
  const ends = [0, 1].map((end) => (pitch ? (isHung ? -1 : 1) * (end - shareOf(pitch)) * pitch.span : 0));
  return [Math.min(...ends), Math.max(...ends)];
}
