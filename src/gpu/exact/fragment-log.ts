/** What became of a fragment. One that fails both tests counts as failing the depth test. */
export const FragmentOutcome = { FailedDepth: 0, FailedAlpha: 1, Written: 2, Owns: 3 } as const;

/**
 * The words of one fragment. The first is four times its draw's index plus its `FragmentOutcome`. If it was written, the others
 * are the pixel's colour after it, with red in the low byte, and the bits of the pixel's depth.
 */
export const LOG_STRIDE = 3;

/** 48 MiB of log. */
const STRETCH_FRAGMENTS = 2 ** 22;
const STRETCH_PIXELS = 2 ** 22;

/** Pixels that follow each other, row by row. */
export interface Stretch {
  readonly firstPixel: number;
  /** The number of fragments that cover each of them. */
  readonly overdraw: Int32Array;
}

export interface FragmentLog extends Stretch {
  /** Pixel by pixel, and within a pixel in drawing order. */
  readonly words: Uint32Array;
}

/** Splits a target into stretches whose logs fit a buffer of the device. */
export function stretchesOf(overdraw: Int32Array, mostFragments: number = STRETCH_FRAGMENTS): Stretch[] {
  const stretches: Stretch[] = [];
  for (let firstPixel = 0, end = 0; firstPixel < overdraw.length; firstPixel = end) {
    const last = Math.min(overdraw.length, firstPixel + STRETCH_PIXELS);
    let fragments = overdraw[end++];
    while (end < last && fragments + overdraw[end] <= mostFragments) fragments += overdraw[end++];
    stretches.push({ firstPixel, overdraw: overdraw.subarray(firstPixel, end) });
  }
  return stretches;
}

/** Where the fragments of each pixel start in the log, and where those of the last one end. */
export function logLayoutOf({ overdraw }: Stretch): { starts: Uint32Array; wordCount: number } {
  const starts = new Uint32Array(overdraw.length);
  let wordCount = 0;
  for (let pixel = 0; pixel < overdraw.length; pixel++) {
    starts[pixel] = wordCount;
    wordCount += LOG_STRIDE * overdraw[pixel];
  }
  return { starts, wordCount };
}
