import { f32, lerp } from '../../core/math.ts';
import { type AnimationBlock, AnimationMode, BlendMask } from '../formats/mat0.ts';
import type { Material, MaterialUse } from '../mission/materials.ts';
import type { CrtRandom } from './random.ts';
import type { MaterialSample } from './sample-schema.ts';

/** A key of a block, and how far it has gone towards the next. */
interface KeyPosition {
  readonly key: number;
  /** Not clamped: at the very end of a cycle the game lets it pass 1. */
  readonly share: number;
}

const FIRST_KEY: KeyPosition = { key: 0, share: 0 };

const durationOf = ({ keys }: AnimationBlock): number => (keys.length > 1 ? keys[keys.length - 1].endMs : 0);

export function keyAtClock(block: AnimationBlock, clockMs: number, random: CrtRandom): KeyPosition {
  const duration = durationOf(block);
  if (duration === 0) return FIRST_KEY;
  const elapsed = clockMs >>> 0;
  const intoCycle = elapsed % duration;
  switch (block.mode) {
    case AnimationMode.PingPong:
      return keyAtTime(block, Math.floor(elapsed / duration) % 2 === 0 ? intoCycle : duration - intoCycle);
    case AnimationMode.Once:
      return elapsed < duration ? keyAtTime(block, elapsed) : withinKey(block, block.keys.length - 1, 0);
    case AnimationMode.Random:
      return keyAtTime(block, random.next() % duration);
    default:
      return keyAtTime(block, intoCycle);
  }
}

export function keyAtFraction(block: AnimationBlock, fraction: number): KeyPosition {
  const duration = durationOf(block);
  if (duration === 0) return FIRST_KEY;
  const isInRange = fraction >= 0 && fraction <= 1;
  return keyAtTime(block, Math.trunc(duration * (isInRange ? fraction : 0.5)));
}

function keyAtTime(block: AnimationBlock, timeMs: number): KeyPosition {
  const key = block.keys.findLastIndex(({ endMs }, i) => (block.keys[i - 1]?.endMs ?? 0) <= timeMs && timeMs < endMs);
  return withinKey(block, Math.max(key, 0), timeMs);
}

function withinKey({ keys }: AnimationBlock, key: number, timeMs: number): KeyPosition {
  const startMs = keys[key - 1]?.endMs ?? 0;
  const lengthMs = keys[key].endMs - startMs;
  // The game subtracts without sign, which makes the share enormous once a play-once block is over.
  return { key, share: lengthMs === 0 ? 0 : ((timeMs - startMs) >>> 0) / lengthMs };
}

const NO_BLOCK: AnimationBlock = { mode: AnimationMode.Loop, mask: 0, keys: [] };

export function blockOf({ material, block }: Pick<MaterialUse, 'material' | 'block'>): AnimationBlock {
  return material.blocks[block] ?? material.blocks[0] ?? NO_BLOCK;
}

export function samplePhase(material: Material, phase: number): MaterialSample {
  const { ambient, diffuse, specular, power, opacity, uvTransform } = material.phases[phase];
  return {
    material: material.name,
    phase,
    category: material.category,
    ambient,
    diffuse,
    specular,
    power,
    opacity,
    uvTransform,
  };
}

/** Texture, page and power step from key to key. The coefficients in the block's mask blend. */
function sampleAtKey(material: Material, { keys, mask }: AnimationBlock, { key, share }: KeyPosition): MaterialSample {
  const sample = samplePhase(material, keys[key]?.phase ?? 0);
  if (share === 0 || mask === 0) return sample;
  const next = material.phases[keys[(key + 1) % keys.length].phase];
  const blend = (bit: number, from: number[], to: number[]): number[] =>
    mask & bit ? from.map((value, i) => f32(lerp(value, to[i], share))) : from;
  return {
    ...sample,
    ambient: blend(BlendMask.Ambient, sample.ambient, next.ambient),
    diffuse: blend(BlendMask.Diffuse, sample.diffuse, next.diffuse),
    specular: blend(BlendMask.Specular, sample.specular, next.specular),
    opacity: blend(BlendMask.Opacity, [sample.opacity], [next.opacity])[0],
  };
}

export function sampleByFraction(use: Pick<MaterialUse, 'material' | 'block'>, fraction: number): MaterialSample {
  const block = blockOf(use);
  return sampleAtKey(use.material, block, keyAtFraction(block, fraction));
}

interface MaterialClock {
  readonly sceneMs: number;
  readonly random: CrtRandom;
  /** Holds every animated material at this phase, or at its last. */
  readonly forcedPhase?: number;
}

export function sampleUse(
  use: Omit<MaterialUse, 'key'>,
  { sceneMs, random, forcedPhase }: MaterialClock,
): MaterialSample {
  const block = blockOf(use);
  if (forcedPhase !== undefined && block.keys.length > 1) {
    return samplePhase(use.material, Math.min(forcedPhase, use.material.phases.length - 1));
  }
  return use.byFraction
    ? sampleByFraction(use, 0)
    : sampleAtKey(use.material, block, keyAtClock(block, sceneMs, random));
}
