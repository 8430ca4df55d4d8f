/** What two sides give: metrics, causes, draw differences and findings. */

import { type Causes, errorByCause } from '../explain/causes.ts';
import { countInPatches, type Metrics, measure } from '../image/metrics.ts';
import { type Picture, sameSize } from '../image/picture.ts';
import { type RegionMeans, regionMeans } from '../image/regions.ts';
import { adjustmentsOf, type CaseOptions, isAdjusted } from '../source/options.ts';
import { diffByName, type FrameDiff } from './draws.ts';
import { argumentsOf, type FindingsWithViews, findingsOf } from './findings.ts';
import {
  adjustedPair,
  adjustedRole,
  type MeasuredPair,
  type PictureSides,
  pictureSidesOf,
  type Sides,
} from './pair.ts';
import type { Policy } from './policy.ts';
import { type Role, traitsOf } from './side.ts';

/** What a level in the vertex colours can become, through a stage that doubles and a few blended layers. */
const MAX_ROUNDING_LEVELS = 4;

export interface Comparison extends Sides, FindingsWithViews {
  readonly policy: Policy;
  /** As it was measured, with the user's adjustments. Absent unless both sides have pictures of one size. */
  readonly pair?: MeasuredPair;
  readonly metrics?: Metrics;
  /** The picture that the user's flags changed, and the metrics without them. */
  readonly adjusted?: { readonly side: Role; readonly flags: readonly string[]; readonly unadjusted: Metrics };
  /** Of the two alpha channels, where a side is not opaque. */
  readonly alphaMetrics?: Metrics;
  readonly causes?: Causes;
  readonly regions?: readonly RegionMeans[];
  /** What is left is too little to ask why. */
  readonly isRounding?: boolean;
  readonly draws?: FrameDiff;
  /** Where paired draws are equal: the pixels that neither rounding nor 16-bit textures account for. */
  readonly beyondRounding?: number;
}

export async function compareSides(sides: Sides, policy: Policy, options: CaseOptions): Promise<Comparison> {
  const { expected, actual, areas } = sides;
  const paired = actual.paired ?? expected.paired;
  const draws = paired ?? (expected.dump && actual.dump && diffByName(expected.dump, actual.dump));
  if (!expected.picture || !actual.picture || !sameSize(expected.picture, actual.picture))
    return { ...sides, policy, draws };

  const pictures = pictureSidesOf(sides);
  const pair = adjustedPair(pictures, options);
  const metrics = measure(pair, options.threshold);
  const { attribution } = pair;
  const isRounding = traitsOf(actual).isOurs && metrics.meanError < (traitsOf(expected).roundingLevels ?? 0);
  const isWhole = !expected.isPartial && !actual.isPartial;
  const isAsked = { never: false, 'unless-paired': !paired || options.explain, always: true }[policy.findings];
  const wantsFindings = isWhole && isAsked;
  return {
    ...sides,
    policy,
    pair,
    metrics,
    adjusted: isAdjusted(options) ? adjustmentOf(pictures, options) : undefined,
    alphaMetrics: alphaMetricsOf(pictures, options),
    causes: attribution && errorByCause(pair, attribution.owners, attribution.draws),
    regions: areas?.regions && regionMeans(areas.regions, pair.expected, pair.actual),
    isRounding,
    draws,
    beyondRounding:
      isWhole && policy.demandsEquality && paired?.differs === false && metrics.differing > 0
        ? await beyondRoundingOf(pictures, options)
        : undefined,
    ...(wantsFindings && (await findingsOf(pictures, isRounding ? 0 : metrics.meanError, options))),
  };
}

function adjustmentOf(sides: PictureSides, options: CaseOptions): Comparison['adjusted'] {
  const given = Object.entries(adjustmentsOf(options)).filter(([, value]) => value !== false && value !== undefined);
  const unadjusted = measure(adjustedPair(sides, {}), options.threshold);
  return { side: adjustedRole(sides, options), flags: argumentsOf(Object.fromEntries(given)), unadjusted };
}

/** Rounding moves levels a little and edges by a pixel, so it never makes a whole patch differ by much. */
async function beyondRoundingOf(sides: PictureSides, options: CaseOptions): Promise<number> {
  const role = sides.actual.withOurTexels ? 'actual' : 'expected';
  const count = (picture: Picture | undefined): number =>
    countInPatches(
      adjustedPair(picture ? { ...sides, [role]: { ...sides[role], picture } } : sides, options),
      MAX_ROUNDING_LEVELS,
    );
  return count(undefined) && count(await sides[role].withOurTexels?.());
}

function alphaMetricsOf({ expected, actual, mask }: PictureSides, { threshold }: CaseOptions): Metrics | undefined {
  const given = expected.alpha ?? actual.alpha;
  if (!given) return undefined;
  const opaque = (): Picture => ({ ...given, pixels: new Uint8Array(given.pixels.length).fill(255) });
  return measure({ expected: expected.alpha ?? opaque(), actual: actual.alpha ?? opaque(), mask }, threshold);
}
