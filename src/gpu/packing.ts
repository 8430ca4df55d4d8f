/** State as words, in the forms that both rasterisers' shaders read. */
import { type Combiner, combinerSteps, MOST_COMBINER_STEPS, OPERANDS, type Operation } from '../frame/combiner.ts';
import type { Draw } from '../frame/frame.ts';
import { COMPARES, type Pipeline } from '../frame/pipeline.ts';

/** Numbered from 1, as in `shaders/state.wgsl`. */
const OPERATIONS = ['select', 'modulate', 'modulate2x', 'add', 'mix'] as const;
const WHITE = [255, 255, 255, 255];
/** Keeps bumped coordinates finite. */
const LARGEST_BUMP = 2 ** 20;

/** Four bytes as a little-endian word holds them. */
export function packRgba([red, green, blue, alpha = 255]: readonly number[]): number {
  return (red | (green << 8) | (blue << 16) | (alpha << 24)) >>> 0;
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
export function bumpMatrixOf({ stages }: Draw): number[] {
  return (stages[0]?.bumpMatrix ?? [0, 0, 0, 0]).map((value) => Math.max(-LARGEST_BUMP, Math.min(value, LARGEST_BUMP)));
}
