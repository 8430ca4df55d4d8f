/** State as words, in the forms that both rasterisers' shaders read. */
import { clamp } from '../core/math.ts';
import { type Combiner, combinerSteps, MOST_COMBINER_STEPS, OPERANDS, type Operation } from '../frame/combiner.ts';
import type { Draw } from '../frame/frame.ts';
import { COMPARES, type Pipeline } from '../frame/pipeline.ts';

/** Numbered from 1, as in `shaders/state.wgsl`. */
const OPERATIONS = ['select', 'modulate', 'modulate2x', 'add', 'mix'] as const;
const WHITE = [255, 255, 255, 255];
/** Keeps bumped coordinates finite. */
const LARGEST_BUMP = 2 ** 20;
const NO_BUMP = [0, 0, 0, 0];

/** Four bytes as a little-endian word holds them. */
export function packRgba(bytes: readonly number[]): number {
  return (bytes[0] | (bytes[1] << 8) | (bytes[2] << 16) | ((bytes.length > 3 ? bytes[3] : 255) << 24)) >>> 0;
}

function packOperation([name, ...operands]: Operation): number {
  const [a, b = 0, c = 0] = operands.map((operand) => OPERANDS.indexOf(operand));
  return (OPERATIONS.indexOf(name) + 1) | (a << 3) | (b << 6) | (c << 9);
}

/** A word for each step, and 0 after the last. */
export function packCombiner(combiner: Combiner): number[] {
  const words = Array<number>(MOST_COMBINER_STEPS).fill(0);
  for (const [i, { color, alpha }] of combinerSteps(combiner).entries()) {
    words[i] = packOperation(color) | (packOperation(alpha) << 12);
  }
  return words;
}

/** The comparison in three bits, then the reference in eight. */
export function packAlphaTest({ alphaTest }: Pipeline): number {
  return COMPARES.indexOf(alphaTest?.compare ?? 'always') | ((alphaTest?.reference ?? 0) << 3);
}

export function packTextureFactor({ textureFactor = WHITE }: Draw): number {
  return packRgba(textureFactor);
}

/** All 0 for a draw with no bump map. */
export function bumpMatrixOf({ stages }: Draw): readonly number[] {
  return stages[0]?.bumpMatrix?.map((value) => clamp(value, -LARGEST_BUMP, LARGEST_BUMP)) ?? NO_BUMP;
}
