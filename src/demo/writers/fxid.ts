import type { Vec3 } from '../../core/math.ts';
import { ByteWriter } from './byte-writer.ts';

type Pair<Value> = readonly [from: Value, to: Value];
/** The exponent defaults to 1. */
type CurveInput = readonly [from: number, to: number, exponent?: number];

/** `to` defaults to `from`. Only particles have jitter. */
export interface RampInput {
  readonly from: Vec3;
  readonly to?: Vec3;
  readonly jitter?: Vec3;
  readonly exponents?: Vec3;
}

interface Common {
  /** The span of the effect's phase in which the command is active. Default 0 to 1. */
  readonly window?: Pair<number>;
  /** Bit 8 of the command word. */
  readonly overlay?: boolean;
}

interface VisualInput extends Common {
  /** An entry of `Material.lib`. */
  readonly material: string;
  readonly opacity?: CurveInput;
  readonly position?: RampInput;
  readonly size?: RampInput;
}

export interface LightInput extends Common {
  readonly kind: 'light';
  /** Default 5, which reaches everything. */
  readonly lightKind?: number;
  readonly position?: RampInput;
  readonly direction?: RampInput;
  /** R, G, B, A. */
  readonly colour?: RampInput;
  readonly range?: readonly [from: number, to: number, jitter?: number];
  readonly attenuation?: Vec3;
}

interface SoundInput extends Common {
  readonly kind: 'sound';
  /** An entry of `sounds.lib`. */
  readonly sound: string;
  /** 0, the default, plays once; 2 loops. */
  readonly mode?: number;
  readonly position?: RampInput;
  readonly distance?: Pair<number>;
  readonly frequency?: Pair<number>;
  readonly directSoundMode?: number;
}

export interface SpriteInput extends VisualInput {
  readonly kind: 'sprite' | 'glow' | 'hemisphere';
  /** 0, the default, faces the eye; 1 is a beam; 2 is fixed. */
  readonly orientation?: number;
  readonly materialPhase?: CurveInput;
  readonly axis?: RampInput;
  /** Of a glow. */
  readonly reach?: number;
  /** Of a hemisphere: 0 to 2, coarse to fine. */
  readonly shape?: number;
  readonly texturePerFacet?: boolean;
}

interface BurstInput extends VisualInput {
  readonly kind: 'burst' | 'debris';
  readonly life?: number;
  readonly materialRate?: number;
  readonly groups?: number;
  readonly copies?: number;
  readonly gravity?: number;
}

interface StreamInput extends VisualInput {
  readonly kind: 'stream';
  /** Seconds between particles. */
  readonly interval?: Pair<number>;
  readonly materialExponent?: number;
  readonly ringSize?: number;
}

export type EffectCommandInput =
  | LightInput
  | SoundInput
  | SpriteInput
  | BurstInput
  | StreamInput
  | (VisualInput & { readonly kind: 'trail' })
  | (Common & { readonly kind: 'empty' });

export interface EffectInput {
  readonly commands: readonly EffectCommandInput[];
  /** Default 0: the phase stays 0. */
  readonly timeMode?: number;
  /** Seconds; default 1. */
  readonly duration?: number;
  readonly jitter?: number;
  readonly flags?: number;
  /** Default 0, which does not run at the lowest quality. */
  readonly switchId?: number;
  readonly scale?: Vec3;
}

/** A command's opcode is its position here, from 1. */
const KINDS = ['light', 'sound', 'sprite', 'glow', 'trail', 'empty', 'burst', 'stream', 'hemisphere', 'debris'];
const ORIGIN: RampInput = { from: [0, 0, 0] };
const ALONG_X: RampInput = { from: [1, 0, 0] };
const UNIT_SIZE: RampInput = { from: [1, 1, 1] };

export function writeFxid(effect: EffectInput): Uint8Array {
  const { commands, timeMode = 0, duration = 1, jitter = 0, flags = 0, scale = [1, 1, 1] } = effect;
  const out = new ByteWriter().u32(commands.length, timeMode).f32(duration, jitter).u32(flags);
  // The random shift and the probe point are zero.
  out
    .u32(effect.switchId ?? 0)
    .zeros(24)
    .f32(...scale);
  for (const command of commands) {
    out.u32((KINDS.indexOf(command.kind) + 1) | (command.overlay ? 0x100 : 0));
    writeBody(out, command, command.window ?? [0, 1]);
  }
  return out.finish();
}

function writeBody(out: ByteWriter, command: EffectCommandInput, window: Pair<number>): ByteWriter {
  switch (command.kind) {
    case 'light':
      return writeLight(out, command, window);
    case 'sound':
      return writeSound(out, command, window);
    case 'sprite':
    case 'glow':
    case 'hemisphere':
      return writeSprite(out, command, window);
    case 'burst':
    case 'debris':
      return writeBurst(out, command, window);
    case 'stream':
      return writeStream(out, command, window);
    case 'trail':
      return writeMaterial(
        out
          .f32(1, 1, ...window)
          .u32(20)
          .f32(1, 1, 1, 1, 0, 0),
        command,
      );
    case 'empty':
      return out;
  }
}

function writeLight(out: ByteWriter, light: LightInput, window: Pair<number>): ByteWriter {
  const { position = ORIGIN, direction = ALONG_X, colour = { from: [1, 1, 1, 1] }, attenuation = [0, 1, 0] } = light;
  const [rangeFrom, rangeTo, rangeJitter = 0] = light.range ?? [10, 10];
  out.u32(light.lightKind ?? 5).f32(...window, ...ends(position), ...ends(direction), ...ends(colour));
  return out.f32(...(colour.jitter ?? [0, 0, 0, 0]), rangeFrom, rangeTo, rangeJitter, ...attenuation).zeros(88);
}

function writeSound(out: ByteWriter, sound: SoundInput, window: Pair<number>): ByteWriter {
  const { mode = 0, position = ORIGIN, distance = [12, 80], frequency = [1, 1], directSoundMode = 0 } = sound;
  out.u32(mode).f32(...window, ...ends(position), ...ends(ALONG_X), ...distance, ...frequency);
  return out.u32(directSoundMode).reference({ archive: 'sounds.lib', name: sound.sound });
}

function writeSprite(out: ByteWriter, sprite: SpriteInput, window: Pair<number>): ByteWriter {
  const { position = ORIGIN, size = UNIT_SIZE, axis = ALONG_X } = sprite;
  out.u32(sprite.orientation ?? 0).f32(...curve(sprite.materialPhase ?? [0, 0]), ...curve(sprite.opacity), ...window);
  out.f32(...ends(position), ...exponents(position), ...ends(axis), ...ends(size), ...exponents(size));
  writeMaterial(out, sprite);
  if (sprite.kind === 'glow') out.f32(sprite.reach ?? 500);
  if (sprite.kind === 'hemisphere') out.u32(sprite.shape ?? 0, Number(sprite.texturePerFacet ?? false));
  return out;
}

function writeBurst(out: ByteWriter, burst: BurstInput, window: Pair<number>): ByteWriter {
  const { life = 1, materialRate = -1, groups = 1, copies = 1, gravity = 0 } = burst;
  out.u32(0).f32(...curve(burst.opacity), ...window, life, materialRate);
  out.u32(groups, copies).f32(...channel(burst.position ?? ORIGIN), ...channel(burst.size ?? UNIT_SIZE), gravity);
  return writeMaterial(out, burst);
}

function writeStream(out: ByteWriter, stream: StreamInput, window: Pair<number>): ByteWriter {
  const { interval = [0.08, 0.08], materialExponent = 1, position = ORIGIN, size = UNIT_SIZE } = stream;
  out.f32(...curve(stream.opacity), ...window, ...interval, materialExponent).u32(stream.ringSize ?? 30);
  return writeMaterial(out.f32(...channel(ORIGIN), ...channel(position), ...channel(size)), stream);
}

function writeMaterial(out: ByteWriter, { material }: VisualInput): ByteWriter {
  return out.reference({ archive: 'material.lib', name: material });
}

function curve([from, to, exponent = 1]: CurveInput = [1, 1]): number[] {
  return [from, to, exponent];
}

function ends({ from, to = from }: RampInput): number[] {
  return [...from, ...to];
}

function exponents(input: RampInput): Vec3 {
  return input.exponents ?? [1, 1, 1];
}

function channel(input: RampInput): number[] {
  return [...ends(input), ...(input.jitter ?? [0, 0, 0]), ...exponents(input)];
}
