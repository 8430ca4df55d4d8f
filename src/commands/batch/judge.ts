import { countText, levelsText, percentText } from '../../core/wording.ts';
import { type Causes, errorByCause } from '../../explain/causes.ts';
import { isNumbered } from '../../frame/object-names.ts';
import { dumpDifferences } from '../../game/dump/differences.ts';
import { differInExtent } from '../../game/dump/reflection.ts';
import type { Dump } from '../../game/dump/schema.ts';
import { type Metrics, measure, type PicturePair } from '../../image/metrics.ts';
import { rectText, sameSize, sizeText } from '../../image/picture.ts';
import { type Region, type RegionMeans, regionMeans } from '../../image/regions.ts';
import { breaches, hasLimit } from '../../image/tolerance.ts';
import { type Verdict, verdict } from '../../report/results.ts';
import type { CasePictures } from '../../report/view.ts';
import { type CaseOptions, isAdjusted } from '../../source/options.ts';

const DIFFERENCES_KEPT = 50;

export interface Evidence extends CasePictures {
  readonly regions?: readonly Region[];
  readonly dumps?: readonly [expected: Dump, actual: Dump];
}

interface PixelMeasures {
  readonly metrics: Metrics;
  readonly causes?: Causes;
  readonly regions?: readonly RegionMeans[];
}

/**
 * A case fails on its pixels, its draws or its sounds. Any other difference between the dumps, such as a counter or the
 * hash of a file, is only noted, so that goldens outlive a release or an edit that changes nothing drawn.
 */
export function judge(evidence: Evidence, options: CaseOptions): Verdict {
  const { expected, actual, dumps } = evidence;
  const { strict = false, pixelsOnly = false } = options;
  const { summary, details, changesFrame } = dumps
    ? dumpDifferences(...dumps)
    : { summary: [], details: [], changesFrame: false };
  const measures =
    expected && actual && sameSize(expected, actual)
      ? examinePixels({ ...evidence, expected, actual }, options)
      : undefined;
  const pixelReasons = measures ? judgePixels(measures, options, changesFrame) : [];
  if (expected && actual && !measures)
    pixelReasons.push(`the size changed: ${sizeText(expected)} → ${sizeText(actual)}`);
  // A hash can be neither masked, adjusted nor nearly equal.
  const comparesHashes = dumps && !hasLimit(options) && !evidence.mask && !isAdjusted(options);
  const targetReasons = comparesHashes ? judgeTargets(dumps, !changesFrame, measures, pixelsOnly) : [];

  const dumpFails = strict ? summary.length > 0 : changesFrame && !pixelsOnly;
  const fails = dumpFails || targetReasons.length + pixelReasons.length > 0;
  const reasons = [...summary.map((line) => (fails ? line : `note: ${line}`)), ...targetReasons, ...pixelReasons];
  if (measures?.metrics.differing === 0 && fails) reasons.push('no pixel differs');
  if (measures?.metrics.differing && pixelReasons.length === 0)
    reasons.push(`within tolerance: ${pixelText(measures.metrics)}`);
  const unlisted = details.length - DIFFERENCES_KEPT;
  const differences = unlisted > 0 ? [...details.slice(0, DIFFERENCES_KEPT), `… and ${unlisted} more`] : details;
  return {
    ...verdict(fails ? 'changed' : 'passed', reasons),
    ...measures,
    ...(differences.length > 0 && { differences }),
  };
}

export function examinePixels(evidence: Evidence & PicturePair, { threshold }: CaseOptions): PixelMeasures {
  const { expected, actual, owners, draws, regions } = evidence;
  return {
    metrics: measure(evidence, threshold),
    causes: owners && draws && errorByCause(evidence, owners, draws),
    regions: regions && regionMeans(regions, expected, actual),
  };
}

function judgePixels({ metrics, causes }: PixelMeasures, options: CaseOptions, drawsDiffer: boolean): string[] {
  const broken = breaches(metrics, options);
  if (metrics.differing === 0 || (hasLimit(options) && broken.length === 0)) return [];
  // The error of a removed draw shows on the ground or sky behind it, and naming those would mislead.
  const owners = causes?.object.filter(({ name, share }) => share > 0.5 && (!drawsDiffer || isNumbered(name))) ?? [];
  const places = owners.map(({ name, share }) => `${percentText(share)} of the error lies on ${name}`);
  return [...broken, pixelText(metrics), ...places];
}

export function pixelText({ differing, pixels, largest, bounds }: Metrics): string {
  const count = `${countText(differing, 'pixel')} (${percentText(differing / pixels)})`;
  const where = bounds ? `, within ${rectText(bounds)}` : '';
  return `${count} ${differing === 1 ? 'differs' : 'differ'} by up to ${levelsText(largest)}${where}`;
}

/** Equal draws are equal input to the device, so what still differs is the device's doing, or a file's. */
function judgeTargets(
  dumps: readonly [Dump, Dump],
  drawsAreEqual: boolean,
  pixels: PixelMeasures | undefined,
  pixelsOnly: boolean,
): string[] {
  const [{ targets: before }, { targets: after }] = dumps;
  if (!before || !after) return [];
  // Of two dumps alone, the hash is all that is known of the pixels.
  if (pixelsOnly) return !pixels && before.color !== after.color ? ['the hashes of the pictures differ'] : [];
  if (before.raster !== after.raster) {
    return [`the rasteriser changed: ${before.raster} → ${after.raster}; use the same --raster, or give a tolerance`];
  }
  if (!drawsAreEqual) return [];
  const changed = (['color', 'depth', 'reflection'] as const).filter(
    (target) => before[target] !== after[target] && !(target === 'reflection' && differInExtent(...dumps)),
  );
  if (changed.length > 0) {
    const suspect = after.raster === 'hardware' ? 'the adapter or its driver' : 'the rasteriser';
    return [`the draws are equal but not the targets (${changed.join(', ')}), so ${suspect} changed`];
  }
  return pixels?.metrics.differing ? ['the draws are equal, so a PNG was edited or replaced after it was drawn'] : [];
}
