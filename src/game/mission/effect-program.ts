import { LIMITS } from '../../core/limits.ts';
import { raise } from '../counters.ts';
import type {
  BurstCommand,
  Effect,
  EffectCommand,
  LightCommand,
  SoundCommand,
  SpriteCommand,
  StreamCommand,
} from '../formats/fxid.ts';
import type { Reference } from '../formats/names.ts';
import type { Rules } from '../rules.ts';
import type { GameReader } from './game-reader.ts';
import type { Loader, Material } from './materials.ts';
import { Entries } from './resources.ts';

export const TimeMode = { Constant: 0, Once: 1, Loop: 2, Backwards: 3, Damage: 14, Last: 17 } as const;
export const SoundMode = { OneShot: 0, Loop: 2 } as const;
export const Orientation = { Facing: 0, Beam: 1, Fixed: 2 } as const;
export const LightKind: Readonly<Record<'OwnerOnly' | 'Everything' | 'PaintsDisc', readonly number[]>> = {
  OwnerOnly: [1, 6],
  Everything: [2, 5, 7],
  PaintsDisc: [2, 5],
};

/**
 * By the low byte of the switch id: dust, smoke and some engine fire. Whether both 0x0A and 0x0F are off is unknown.
 */
const OFF_AT_LOWEST_QUALITY = [0x00, 0x01, 0x06, 0x07, 0x0a, 0x0b, 0x0c, 0x0f, 0x10];

export function runsAtQuality({ switchId }: Pick<Effect, 'switchId'>, quality: Rules['quality']): boolean {
  return quality !== '0' || !OFF_AT_LOWEST_QUALITY.includes(switchId & 0xff);
}

const FINEST_HEMISPHERE = 2;

/** How finely a hemisphere of this shape is divided. Each sector has one facet in each ring. */
export function hemisphereGrid(shape: number): { sectorCount: number; ringCount: number } {
  return { sectorCount: 8 * (shape + 1), ringCount: 3 * (shape + 1) };
}

/** A stream faster than this would spend all of a frame's time on particles that nobody sees. */
const SHORTEST_INTERVAL_SECONDS = 0.001;
/** A stream whose interval varies may be faster at times. One that gets faster than this is stopped. */
export const MOST_BIRTHS_PER_SECOND = 10_000;

interface Numbered {
  /** Its position in the file. */
  readonly index: number;
}

export type Visual<Command> = Command & Numbered & { readonly material: Material };
/** `seconds` is the length of the sample, 0 where the game lacks it. */
export type PlayableSound = SoundCommand & Numbered & { readonly seconds: number };
export type PlayableCommand =
  (LightCommand & Numbered) | PlayableSound | Visual<SpriteCommand> | Visual<BurstCommand> | Visual<StreamCommand>;

/** An effect with only the commands that can run, and their resources resolved. */
export interface EffectProgram extends Omit<Effect, 'commands'> {
  readonly name: string;
  readonly commands: readonly PlayableCommand[];
}

export function paintsDiscs({ commands }: EffectProgram): boolean {
  return commands.some((command) => command.op === 'light' && LightKind.PaintsDisc.includes(command.kind));
}

/** Null when the effect cannot run at all. Whatever is left out is counted. */
export function loadEffectProgram(reference: Reference, loader: Loader): EffectProgram | null {
  const { reader } = loader;
  const effect = reader.entry(Entries.effect, reference);
  if (!effect) return null;
  const { timeMode, durationSeconds, scale } = effect;
  const isTimed = timeMode >= TimeMode.Once && timeMode <= TimeMode.Backwards;
  const lacksDuration = isTimed && !(durationSeconds > 0 && durationSeconds < Infinity);
  if (timeMode > TimeMode.Last || !scale.every(Number.isFinite) || lacksDuration) {
    if (isTimed) raise(reader.coverage, 'control_fx_clock_unsupported');
    for (const command of effect.commands) countSkipped(command, reader);
    return null;
  }

  const commands = effect.commands.flatMap((command, index) => {
    const playable = prepare(command, index, loader);
    if (!playable) countSkipped(command, reader);
    if (playable?.op === 'sound') raise(reader.coverage, 'control_op2_supported');
    return playable ?? [];
  });
  return { ...effect, name: reference.entry, commands };
}

function countSkipped({ op }: EffectCommand, reader: GameReader): void {
  raise(reader.coverage, op === 'sound' ? 'control_op2_unsupported' : 'control_fx_unsupported');
}

function prepare(command: EffectCommand, index: number, { reader, catalog }: Loader): PlayableCommand | null {
  if (command.op === 'skipped' || !(command.window.from <= command.window.to) || !isUsable(command)) return null;
  if (command.op === 'light') return { ...command, index };
  if (command.op === 'sound') {
    const seconds = command.mode === SoundMode.Loop ? 0 : reader.entry(Entries.soundSeconds, command.reference);
    return { ...command, index, seconds: seconds ?? 0 };
  }
  // DEFAULT is black, and would stand in the air as a black square.
  const material = catalog.materialIfAny(command.reference.entry);
  return material && { ...command, index, material };
}

/**
 * Unused words may hold NaN, so each kind checks only what it reads; what still comes out not finite is never drawn.
 */
function isUsable(command: Exclude<EffectCommand, { op: 'skipped' }>): boolean {
  const isParticleCount = (count: number): boolean => count >= 1 && count <= LIMITS.particlesPerCommand;
  switch (command.op) {
    case 'light':
      return [...LightKind.OwnerOnly, ...LightKind.Everything].includes(command.kind);
    case 'sound': {
      const { mode, directSoundMode, window, distance, frequencyRatio, reference, position } = command;
      return (
        (mode === SoundMode.OneShot || mode === SoundMode.Loop) &&
        directSoundMode === 0 &&
        window.to > window.from &&
        distance.from >= 0 &&
        distance.to >= distance.from &&
        Math.min(frequencyRatio.from, frequencyRatio.to) > 0 &&
        [distance.from, ...Object.values(frequencyRatio), ...position.from, ...position.to].every(Number.isFinite) &&
        reference.entry !== ''
      );
    }
    case 'sprite':
      return (
        command.orientation <= Orientation.Fixed &&
        (command.hemisphere?.shape ?? 0) <= FINEST_HEMISPHERE &&
        (command.reach ?? 1) > 0
      );
    case 'burst':
      return isParticleCount(command.groups * command.copies) && command.life > 0 && Math.abs(command.materialRate) > 0;
    case 'stream': {
      const { from, to } = command.intervalSeconds;
      return (
        isParticleCount(command.ringSize) && Math.min(from, to) >= 0 && Math.max(from, to) >= SHORTEST_INTERVAL_SECONDS
      );
    }
  }
}
