/** Turns the rasteriser's log, which goes pixel by pixel, into what each draw does to the picture. */
import { type FragmentLog, FragmentOutcome, LOG_STRIDE } from '../../gpu/exact/fragment-log.ts';

/**
 * A run is pixels that follow each other and fare alike under one draw. Its words are its distance from the end of the
 * draw's run before, or from pixel 0; its length; and its state: four times the draw's fragments on each of its pixels,
 * plus their highest `FragmentOutcome`.
 */
export const RUN_STRIDE = 3;

/** Of one stretch of a target's pixels. */
export interface PixelChanges {
  /** For each draw its first word of `runs` and its first of `colors`, and then the ends of both. */
  readonly starts: Uint32Array;
  readonly runs: Uint32Array;
  /** For each pixel of a run that was written: R, G, B after the draw, and the grey of the depth picture. */
  readonly colors: Int32Array;
}

/** One entry for each draw on each pixel, draw by draw. */
interface Touches {
  /** Where the entries of each draw end. */
  readonly ends: Uint32Array;
  readonly pixels: Uint32Array;
  readonly states: Uint32Array;
  readonly colors: Int32Array;
}

export function changesOf(log: FragmentLog, drawCount: number, greyOf: (depth: number) => number): PixelChanges {
  const { ends, pixels, states, colors } = touchesOf(log, drawCount, greyOf);
  const starts = new Uint32Array(2 * (drawCount + 1));
  const runs: number[] = [];
  let colorCount = 0;
  for (let draw = 0, at = 0; draw < drawCount; draw++) {
    for (let lastEnd = 0; at < ends[draw]; ) {
      const first = at++;
      while (at < ends[draw] && states[at] === states[first] && pixels[at] === pixels[at - 1] + 1) at++;
      runs.push(pixels[first] - lastEnd, at - first, states[first]);
      lastEnd = pixels[at - 1] + 1;
      if ((states[first] & 3) < FragmentOutcome.Written) continue;
      colors.copyWithin(colorCount, first, at);
      colorCount += at - first;
    }
    starts.set([runs.length, colorCount], 2 * (draw + 1));
  }
  return { starts, runs: new Uint32Array(runs), colors: colors.subarray(0, colorCount) };
}

export function pixelsWritten({ starts }: PixelChanges, draw: number): number {
  return starts[2 * draw + 3] - starts[2 * draw + 1];
}

/** A counting sort, which keeps the order of each draw's pixels. */
function touchesOf(log: FragmentLog, drawCount: number, greyOf: (depth: number) => number): Touches {
  const { firstPixel, overdraw, words } = log;
  const depths = new Float32Array(words.buffer, words.byteOffset, words.length);
  const { firsts: ends, total } = firstTouches(log, drawCount);
  const [pixels, states, colors] = [new Uint32Array(total), new Uint32Array(total), new Int32Array(total)];
  for (let pixel = 0, at = 0; pixel < overdraw.length; pixel++) {
    for (let left = overdraw[pixel], lastDraw = -1, touch = 0; left > 0; left--, at += LOG_STRIDE) {
      const draw = words[at] >>> 2;
      const outcome = words[at] & 3;
      if (draw !== lastDraw) touch = ends[draw]++;
      lastDraw = draw;
      pixels[touch] = firstPixel + pixel;
      states[touch] = ((states[touch] + 4) & ~3) | Math.max(states[touch] & 3, outcome);
      if (outcome >= FragmentOutcome.Written) colors[touch] = words[at + 1] | (greyOf(depths[at + 2]) << 24);
    }
  }
  return { ends, pixels, states, colors };
}

function firstTouches({ overdraw, words }: FragmentLog, drawCount: number): { firsts: Uint32Array; total: number } {
  const firsts = new Uint32Array(drawCount + 1);
  for (let pixel = 0, at = 0; pixel < overdraw.length; pixel++) {
    for (let left = overdraw[pixel], lastDraw = -1; left > 0; left--, at += LOG_STRIDE) {
      const draw = words[at] >>> 2;
      if (draw !== lastDraw) firsts[draw + 1]++;
      lastDraw = draw;
    }
  }
  for (let draw = 0; draw < drawCount; draw++) firsts[draw + 1] += firsts[draw];
  return { firsts, total: firsts[drawCount] };
}
