import { countText, levelsText, percentText } from '../../core/wording.ts';
import { type Causes, errorByCause } from '../../explain/causes.ts';
import { dumpDifferences } from '../../frame/differences/dump-differences.ts';
import type { Dump } from '../../frame/dump-schema.ts';
import { type Metrics, measure, type PicturePair } from '../../image/metrics.ts';
import { rectText, sameSize, sizeText } from '../../image/picture.ts';
import { type Region, type RegionMeans, regionMeans } from '../../image/regions.ts';
import { breaches, hasLimit, type Tolerance } from '../../image/tolerance.ts';
import { type Verdict, verdict } from '../../report/results.ts';
import type { Exhibits } from '../../report/view.ts';

const DIFFERENCES_KEPT = 50;

export interface Evidence extends Exhibits {
  readonly regions?: readonly Region[];
  readonly dumps?: readonly [expected: Dump, actual: Dump];
}

export interface Rules extends Tolerance {
  /** pixelmatch's threshold, from 0 to 1. */
  readonly threshold?: number;
}

interface PixelFindings {
  readonly metrics: Metrics;
  readonly causes?: Causes;
  readonly regions?: readonly RegionMeans[];
}

/** Passes on equal dumps and equal pixels. A tolerance loosens the rule for pixels alone. */
export function judge(evidence: Evidence, rules: Rules): Verdict {
  const { expected, actual, dumps } = evidence;
  const { summary, details } = dumps ? dumpDifferences(...dumps) : { summary: [], details: [] };
  const overlap = expected && actual && sameSize(expected, actual);
  const findings = overlap ? examinePixels({ ...evidence, expected, actual }, rules) : undefined;
  const pixelReasons = findings ? judgePixels(findings, rules) : [];
  if (expected && actual && !findings) {
    pixelReasons.push(`the size changed: ${sizeText(expected)} → ${sizeText(actual)}`);
  }
  // A hash can be neither masked nor nearly equal.
  const isStrict = !hasLimit(rules) && !evidence.mask;
  const deviceReasons = dumps && isStrict ? judgeTargets(dumps, summary.length === 0, findings) : [];
  const reasons = [...summary, ...deviceReasons, ...pixelReasons];
  const status = reasons.length > 0 ? 'changed' : 'passed';
  if (findings?.metrics.differing === 0 && status === 'changed') reasons.push('no pixel differs');
  if (findings?.metrics.differing && pixelReasons.length === 0) {
    reasons.push(`within tolerance: ${pixelText(findings.metrics)}`);
  }
  const unlisted = details.length - DIFFERENCES_KEPT;
  const differences = unlisted > 0 ? [...details.slice(0, DIFFERENCES_KEPT), `… and ${unlisted} more`] : details;
  return { ...verdict(status, reasons), ...findings, ...(differences.length > 0 && { differences }) };
}

export function examinePixels(evidence: Evidence & PicturePair, { threshold }: Rules): PixelFindings {
  const { expected, actual, owners, draws, regions } = evidence;
  return {
    metrics: measure(evidence, threshold),
    causes: owners && draws && errorByCause(evidence, owners, draws),
    regions: regions?.map((region) => regionMeans(region, expected, actual)),
  };
}

function judgePixels({ metrics, causes }: PixelFindings, rules: Rules): string[] {
  const broken = breaches(metrics, rules);
  if (metrics.differing === 0 || (hasLimit(rules) && broken.length === 0)) return [];
  // Where the error shows, which for a removed draw is what lay behind it.
  const owners = causes?.object.filter(({ share }) => share > 0.5) ?? [];
  const places = owners.map(({ name, share }) => `${percentText(share)} of the error lies on ${name}`);
  return [...broken, pixelText(metrics), ...places];
}

function pixelText({ differing, pixels, largest, bounds }: Metrics): string {
  const count = `${countText(differing, 'pixel')} (${percentText(differing / pixels)})`;
  const where = bounds ? `, within ${rectText(bounds)}` : '';
  return `${count} ${differing === 1 ? 'differs' : 'differ'} by up to ${levelsText(largest)}${where}`;
}

/** Equal draws are equal input to the device, so what still differs is the device's doing, or a file's. */
function judgeTargets(dumps: readonly [Dump, Dump], drawsAreEqual: boolean, pixels?: PixelFindings): string[] {
  const [{ targets: before }, { targets: after }] = dumps;
  if (!before || !after) return [];
  if (before.raster !== after.raster) {
    return [`the rasteriser changed: ${before.raster} → ${after.raster}; use the same --raster, or give a tolerance`];
  }
  if (!drawsAreEqual) return [];
  const changed = (['color', 'depth', 'reflection'] as const).filter((target) => before[target] !== after[target]);
  if (changed.length > 0) {
    const suspect = after.raster === 'hardware' ? 'the adapter or its driver' : 'the rasteriser';
    return [`the draws are equal but not the targets (${changed.join(', ')}), so ${suspect} changed`];
  }
  return pixels?.metrics.differing ? ['the dumps are equal, so a PNG was edited or replaced after it was drawn'] : [];
}
