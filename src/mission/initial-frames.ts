import { type Coverage, raise } from '../core/coverage.ts';
import { clamp, lerp } from '../core/math.ts';
import { ChannelFlag, type ControlChannel } from '../formats/ctl.ts';

/** The frame at which each node starts. Doors stand half open and turrets centred, so frame 0 alone is wrong. */
export function initialFrames(channels: readonly ControlChannel[], nodeCount: number, coverage: Coverage): number[] {
  const frames: number[] = Array(nodeCount).fill(0);
  for (const channel of channels) {
    if (channel.flags & ChannelFlag.Inactive) continue;
    const frame = lerp(channel.firstFrame, channel.lastFrame, initialShare(channel));
    if (channel.node >= 0 && channel.node < nodeCount && frame >= 0) frames[channel.node] = frame;
    else raise(coverage, 'control_channel_skipped');
  }
  return frames;
}

function initialShare({ initialValue, flags }: ControlChannel): number {
  const share = flags & ChannelFlag.Wraps ? wrappedOnce(initialValue) : clamp(initialValue, 0, 1);
  return flags & ChannelFlag.Inverted ? 1 - share : share;
}

function wrappedOnce(value: number): number {
  if (value > 1) return value - 1;
  return value < 0 ? value + 1 : value;
}
