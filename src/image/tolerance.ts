import type { Metrics } from './metrics.ts';

/** Every limit that is given must hold. 0 is a limit like any other. */
export interface Tolerance {
  /** The mean absolute error, in levels. */
  readonly maxMeanError?: number;
  /** The largest difference in one channel of one pixel, in levels. */
  readonly maxDifference?: number;
  /** The share of pixels that differ at all, from 0 to 1. */
  readonly maxDiffering?: number;
  /** The share of pixels that pixelmatch takes to be changed, from 0 to 1. */
  readonly maxChanged?: number;
  /** In dB. */
  readonly minPsnr?: number;
}

export function hasLimit({ maxMeanError, maxDifference, maxDiffering, maxChanged, minPsnr }: Tolerance): boolean {
  return [maxMeanError, maxDifference, maxDiffering, maxChanged, minPsnr].some((limit) => limit !== undefined);
}

export interface Breach {
  readonly name: keyof Tolerance;
  readonly value: number;
  readonly limit: number;
}

/** The limits that are broken. */
export function breaches(
  { pixels, meanError, largest, differing, changed, psnr }: Metrics,
  tolerance: Tolerance,
): Breach[] {
  const values = {
    maxMeanError: meanError,
    maxDifference: largest,
    maxDiffering: differing / pixels,
    maxChanged: changed / pixels,
    minPsnr: psnr ?? Infinity,
  };
  return (Object.keys(values) as (keyof Tolerance)[]).flatMap((name) => {
    const [value, limit] = [values[name], tolerance[name]];
    return limit !== undefined && (name === 'minPsnr' ? value < limit : value > limit) ? { name, value, limit } : [];
  });
}
