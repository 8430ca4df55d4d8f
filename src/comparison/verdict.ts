/** A status and its reasons, from a comparison and the command's policy. */

import { InputError } from '../core/errors.ts';
import { narrowestCauses } from '../explain/causes.ts';
import { findingText } from '../explain/findings.ts';
import { isNumbered } from '../frame/object-names.ts';
import { differInExtent } from '../game/dump/reflection.ts';
import type { Metrics } from '../image/metrics.ts';
import { sizeText } from '../image/picture.ts';
import { breaches, hasLimit } from '../image/tolerance.ts';
import { type CaseOptions, isAdjusted } from '../source/options.ts';
import type { Comparison } from './comparison.ts';
import type { Reason, ReasonCode, Status } from './reasons.ts';

export interface Verdict {
  readonly status: Status;
  /** A few, the root cause first. */
  readonly reasons: readonly Reason[];
}

export function verdictOf(comparison: Comparison, options: CaseOptions): Verdict {
  return comparison.policy.demandsEquality ? heldToEquality(comparison, options) : heldToLimits(comparison, options);
}

function heldToLimits(comparison: Comparison, options: CaseOptions): Verdict {
  const { metrics, draws, isRounding } = comparison;
  const broken = metrics ? limitReasons(metrics, options) : [];
  const statusIfGood = hasLimit(options) ? 'passed' : 'measured';
  return {
    status: broken.length > 0 ? 'changed' : statusIfGood,
    reasons: [...(draws?.summary ?? []), ...broken, ...(isRounding ? [] : headlines(comparison))],
  };
}

/**
 * A case fails on its pixels, its draws or its sounds. Any other difference between the dumps, such as a counter or the
 * hash of a file, is only noted, so that goldens outlive a release or an edit that changes nothing drawn.
 */
function heldToEquality(comparison: Comparison, options: CaseOptions): Verdict {
  const { draws, metrics, beyondRounding } = comparison;
  const { strict = false, pixelsOnly = false } = options;
  const drawsFail = strict ? draws?.differs : draws?.changesFrame && !pixelsOnly;
  // Rounding and 16-bit textures change a recording's pixels, which is no fault unless an option says so.
  const forgivesRounding = draws?.by === 'geometry' && metrics && !(strict || pixelsOnly || hasLimit(options));
  const unforgiven: Reason[] = beyondRounding ? [{ code: 'beyond-rounding', figures: { pixels: beyondRounding } }] : [];
  const objections = forgivesRounding
    ? unforgiven
    : [...targetReasons(comparison, options), ...pixelReasons(comparison, options)];
  const fails = drawsFail || objections.length > 0;
  if (!fails) refuseUnjudgedPixels(comparison, options);

  const isNote = !fails && draws?.by === 'name';
  const reasons = [...(draws?.summary ?? []).map((reason) => (isNote ? { ...reason, isNote } : reason)), ...objections];
  if (metrics?.differing === 0 && (fails || draws?.by === 'geometry') && !comparison.alphaMetrics?.differing)
    reasons.push({ code: 'equal-pixels' });
  if (metrics?.differing && !objections.some(({ code }) => code === 'pixels'))
    reasons.push(pixelReason(forgivesRounding ? 'pixels' : 'within-tolerance', metrics));
  return { status: fails ? 'changed' : 'passed', reasons };
}

function limitReasons(metrics: Metrics, options: CaseOptions): Reason[] {
  return breaches(metrics, options).map(({ name, ...figures }) => ({ code: 'limit', subject: name, figures }));
}

function pixelReason(code: ReasonCode, { differing, pixels, largest, bounds }: Metrics): Reason {
  const [x, y, width, height] = bounds ?? [0, 0, 0, 0];
  return { code, figures: { differing, pixels, largest, x, y, width, height } };
}

function pixelReasons(comparison: Comparison, options: CaseOptions): Reason[] {
  const { expected, actual, metrics, alphaMetrics, causes, draws } = comparison;
  if (!expected.picture || !actual.picture) return [];
  if (!metrics) {
    const detail = `${sizeText(expected.picture)} → ${sizeText(actual.picture)}`;
    return [{ code: 'changed', subject: 'the size', detail }];
  }
  const objectionsTo = (code: ReasonCode, measured: Metrics | undefined): Reason[] => {
    if (!measured?.differing) return [];
    const broken = limitReasons(measured, options);
    return hasLimit(options) && broken.length === 0 ? [] : [...broken, pixelReason(code, measured)];
  };
  const ofColor = objectionsTo('pixels', metrics);
  // The error of a removed draw shows on the ground or sky behind it, and naming those would mislead.
  const mayBeNamed = (name: string): boolean => draws?.by !== 'name' || !draws.changesFrame || isNumbered(name);
  const places = (ofColor.length > 0 ? (causes?.object ?? []) : [])
    .filter(({ name, share }) => share > 0.5 && mayBeNamed(name))
    .map(({ name, share }): Reason => ({ code: 'error-place', subject: name, figures: { share } }));
  return [...ofColor, ...places, ...objectionsTo('alpha', alphaMetrics)];
}

/** Equal draws are equal input to the device, so what still differs is the device's doing, or a file's. */
function targetReasons({ expected, actual, draws, metrics, pair }: Comparison, options: CaseOptions): Reason[] {
  const [before, after] = [expected.dump?.targets, actual.dump?.targets];
  // A hash can be neither masked, adjusted nor nearly equal.
  if (!before || !after || hasLimit(options) || pair?.mask || isAdjusted(options)) return [];
  // Of two dumps alone, the hash is all that is known of the pixels.
  if (options.pixelsOnly) return !metrics && before.color !== after.color ? [{ code: 'hashes' }] : [];
  if (before.raster !== after.raster) {
    const detail = `${before.raster} → ${after.raster}; use the same --raster, or give a tolerance`;
    return [{ code: 'changed', subject: 'the rasteriser', detail }];
  }
  if (draws?.changesFrame) return [];
  const isOtherExtent = expected.dump && actual.dump && differInExtent(expected.dump, actual.dump);
  const changed = (['color', 'depth', 'reflection'] as const).filter(
    (target) =>
      before[target] !== after[target] && !(target === 'reflection' && (isOtherExtent || draws?.hasUnseenShadows)),
  );
  if (changed.length > 0) {
    const subject = after.raster === 'hardware' ? 'the adapter or its driver' : 'the rasteriser';
    return [{ code: 'targets', subject, detail: changed.join(', ') }];
  }
  return metrics?.differing ? [{ code: 'edited-png' }] : [];
}

/** For a case that would pass with no pictures, of which a dump holds only a hash, or nothing. */
function refuseUnjudgedPixels({ expected, actual }: Comparison, { pixelsOnly }: CaseOptions): void {
  if (!expected.dump || !actual.dump || [expected, actual].every(({ picture, png }) => picture ?? png)) return;
  const [a, b] = [expected.dump.targets?.color, actual.dump.targets?.color];
  if (a && b && a !== b) {
    throw new InputError(
      'the hashes of the pictures differ, and a limit or a mask cannot be applied to a hash; give the PNGs',
    );
  }
  if (pixelsOnly && !(a && b)) {
    throw new InputError(
      '--pixels-only has nothing to judge: a dump that was written with --no-image says nothing of pixels',
    );
  }
}

/** The first finding. Where the findings leave most of the error, also the narrowest thing that holds that error. */
function headlines({ findings = [], causes }: Comparison): Reason[] {
  const first = findings
    .filter(({ kind }) => kind !== 'unexplained')
    .slice(0, 1)
    .map((finding): Reason => ({ code: 'finding', subject: finding.kind, detail: findingText(finding) }));
  if (!causes || (first.length > 0 && findings.at(-1)?.kind !== 'unexplained')) return first;
  const places = narrowestCauses(causes, findings.at(-1)?.object).map(
    ({ grouping, cause: { name, ...figures } }): Reason => ({ code: `error-${grouping}`, subject: name, figures }),
  );
  return [...first, ...places];
}
