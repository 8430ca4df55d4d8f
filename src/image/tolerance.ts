import { numberText } from '../core/wording.ts';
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

/** One line for each limit that is broken. */
export function breaches(metrics: Metrics, tolerance: Tolerance): string[] {
  const { pixels, meanError, largest, differing, changed, psnr } = metrics;
  const percent = (share: number): string => `${numberText(100 * share)}%`;
  const above = (
    what: string,
    value: number,
    limit: number | undefined,
    text: (value: number) => string = numberText,
  ): string[] =>
    limit !== undefined && value > limit ? [`${what} is ${text(value)}, above the limit of ${text(limit)}`] : [];
  const { minPsnr = 0 } = tolerance;
  return [
    ...above('the mean error', meanError, tolerance.maxMeanError),
    ...above('the largest difference', largest, tolerance.maxDifference),
    ...above('the share of differing pixels', differing / pixels, tolerance.maxDiffering, percent),
    ...above('the share of changed pixels', changed / pixels, tolerance.maxChanged, percent),
    ...(psnr !== null && psnr < minPsnr ? [`PSNR is ${numberText(psnr)} dB, below the limit of ${minPsnr} dB`] : []),
  ];
}
