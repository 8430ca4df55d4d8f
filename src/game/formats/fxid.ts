import { LIMITS } from '../../core/limits.ts';
import type { Vec3 } from '../../core/math.ts';
import { ByteReader } from './byte-reader.ts';
import type { Reference } from './names.ts';

export const EffectFlag = {
  JitterPhase: 0x1,
  EndsAtOne: 0x2,
  FreezesMatrix: 0x4,
  Shakes: 0x8,
  TrianglePhase: 0x20,
  StartsOff: 0x40,
  DayOnly: 0x80,
  NightOnly: 0x100,
  PhaseTimesProgress: 0x200,
  NoFog: 0x2000,
} as const;

export interface Span<Value> {
  readonly from: Value;
  readonly to: Value;
}

/** `lerp(from, to, x ^ exponent)` */
export interface Curve<Value> extends Span<Value> {
  readonly exponent: Value;
}

/** A curve whose end each particle moves by up to half of `jitter` either way. */
export interface Channel extends Curve<Vec3> {
  readonly jitter: Vec3;
}

interface Windowed {
  /** The phases between which the command is active, both included. */
  readonly window: Span<number>;
}

export interface LightCommand extends Windowed {
  readonly op: 'light';
  readonly kind: number;
  readonly position: Span<Vec3>;
  readonly direction: Span<Vec3>;
  /** R, G, B, A. */
  readonly color: Span<number[]>;
  readonly colorJitter: number[];
  readonly range: Span<number>;
  readonly rangeJitter: number;
  readonly attenuation: Vec3;
}

export interface SoundCommand extends Windowed {
  readonly op: 'sound';
  readonly mode: number;
  readonly position: Span<Vec3>;
  readonly distance: Span<number>;
  readonly frequencyRatio: Span<number>;
  readonly directSoundMode: number;
  readonly reference: Reference;
}

export interface SpriteCommand extends Windowed {
  readonly op: 'sprite';
  readonly orientation: number;
  readonly materialPhase: Curve<number>;
  readonly opacity: Curve<number>;
  readonly position: Curve<Vec3>;
  readonly axis: Span<Vec3>;
  readonly size: Curve<Vec3>;
  readonly reference: Reference;
  /** A glow grows with the eye's distance, up to this one. */
  readonly reach: number | null;
  readonly hemisphere: { readonly shape: number; readonly texturePerFacet: boolean } | null;
}

export interface BurstCommand extends Windowed {
  readonly op: 'burst';
  readonly streaks: boolean;
  readonly opacity: Curve<number>;
  /** A share of the window. */
  readonly life: number;
  readonly materialRate: number;
  readonly groups: number;
  readonly copies: number;
  readonly position: Channel;
  readonly size: Channel;
  readonly gravity: number;
  readonly reference: Reference;
}

export interface StreamCommand extends Windowed {
  readonly op: 'stream';
  readonly opacity: Curve<number>;
  readonly intervalSeconds: Span<number>;
  readonly materialExponent: number;
  readonly ringSize: number;
  readonly emitterOffset: Channel;
  readonly position: Channel;
  readonly size: Channel;
  readonly reference: Reference;
}

/** Weapon trails, debris and the empty command, which no idle scene shows. */
interface SkippedCommand {
  readonly op: 'skipped';
}

export type EffectCommand = LightCommand | SoundCommand | SpriteCommand | BurstCommand | StreamCommand | SkippedCommand;

/** Any number in it may be NaN: unused words hold garbage, so a field is checked only where it is used. */
export interface Effect {
  readonly timeMode: number;
  readonly durationSeconds: number;
  readonly phaseJitter: number;
  readonly flags: number;
  /** Which of the game's quality switches turns it on. */
  readonly switchId: number;
  readonly shake: Vec3;
  readonly scale: Vec3;
  readonly commands: readonly EffectCommand[];
}

const skipped = (): SkippedCommand => ({ op: 'skipped' });

const OPCODES: Readonly<Record<number, { bodyBytes: number; read: (reader: ByteReader) => EffectCommand }>> = {
  1: { bodyBytes: 220, read: readLight },
  2: { bodyBytes: 144, read: readSound },
  3: { bodyBytes: 196, read: readSprite },
  4: { bodyBytes: 200, read: (reader) => ({ ...readSprite(reader), reach: reader.f32() }) },
  5: { bodyBytes: 108, read: skipped },
  6: { bodyBytes: 0, read: skipped },
  7: { bodyBytes: 204, read: readBurst },
  8: { bodyBytes: 244, read: readStream },
  9: {
    bodyBytes: 204,
    read: (reader) => ({
      ...readSprite(reader),
      hemisphere: { shape: reader.u32(), texturePerFacet: reader.u32() !== 0 },
    }),
  },
  10: { bodyBytes: 204, read: skipped },
};

export function parseEffect(bytes: Uint8Array, where: string): Effect {
  const reader = new ByteReader(bytes, where);
  const commandCount = reader.count(4, 'commands', LIMITS.effectCommands);
  const timeMode = reader.u32();
  const durationSeconds = reader.f32();
  const phaseJitter = reader.f32();
  const flags = reader.u32();
  const switchId = reader.u32();
  const [shake, , scale] = reader.repeat(3, () => reader.vec3());

  const commands = reader.repeat(commandCount, () => {
    const opcode = reader.u32() & 0xff;
    if (!(opcode in OPCODES)) throw reader.error(`opcode ${opcode} has no known length`, reader.offset - 4);
    const { bodyBytes, read } = OPCODES[opcode];
    return read(new ByteReader(reader.bytes(bodyBytes), where));
  });
  reader.expectEnd();
  return { timeMode, durationSeconds, phaseJitter, flags, switchId, shake, scale, commands };
}

const span = (reader: ByteReader): Span<number> => ({ from: reader.f32(), to: reader.f32() });
const curve = (reader: ByteReader): Curve<number> => ({ ...span(reader), exponent: reader.f32() });
const vectorSpan = (reader: ByteReader): Span<Vec3> => ({ from: reader.vec3(), to: reader.vec3() });
const vectorCurve = (reader: ByteReader): Curve<Vec3> => ({ ...vectorSpan(reader), exponent: reader.vec3() });
const channel = (reader: ByteReader): Channel => ({
  ...vectorSpan(reader),
  jitter: reader.vec3(),
  exponent: reader.vec3(),
});

function readLight(reader: ByteReader): LightCommand {
  const rgba = (): number[] => reader.repeat(4, () => reader.f32());
  return {
    op: 'light',
    kind: reader.u32(),
    window: span(reader),
    position: vectorSpan(reader),
    direction: vectorSpan(reader),
    color: { from: rgba(), to: rgba() },
    colorJitter: rgba(),
    range: span(reader),
    rangeJitter: reader.f32(),
    attenuation: reader.vec3(),
  };
}

function readSound(reader: ByteReader): SoundCommand {
  const mode = reader.u32();
  const window = span(reader);
  const position = vectorSpan(reader);
  reader.skip(24);
  return {
    op: 'sound',
    mode,
    window,
    position,
    distance: span(reader),
    frequencyRatio: span(reader),
    directSoundMode: reader.u32(),
    reference: reader.reference(),
  };
}

function readSprite(reader: ByteReader): SpriteCommand {
  return {
    op: 'sprite',
    orientation: reader.u32(),
    materialPhase: curve(reader),
    opacity: curve(reader),
    window: span(reader),
    position: vectorCurve(reader),
    axis: vectorSpan(reader),
    size: vectorCurve(reader),
    reference: reader.reference(),
    reach: null,
    hemisphere: null,
  };
}

function readBurst(reader: ByteReader): BurstCommand {
  return {
    op: 'burst',
    streaks: reader.u32() === 1,
    opacity: curve(reader),
    window: span(reader),
    life: reader.f32(),
    materialRate: reader.f32(),
    groups: reader.u32(),
    copies: reader.u32(),
    position: channel(reader),
    size: channel(reader),
    gravity: reader.f32(),
    reference: reader.reference(),
  };
}

function readStream(reader: ByteReader): StreamCommand {
  return {
    op: 'stream',
    opacity: curve(reader),
    window: span(reader),
    intervalSeconds: span(reader),
    materialExponent: reader.f32(),
    ringSize: reader.u32(),
    emitterOffset: channel(reader),
    position: channel(reader),
    size: channel(reader),
    reference: reader.reference(),
  };
}
