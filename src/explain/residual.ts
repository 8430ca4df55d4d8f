/** The error that a hypothesis leaves, charged to the draws that own its pixels and to the selections that hold them. */

import { groupBy, sumOf } from '../core/collections.ts';
import { type DrawSelection, type SelectorName, selectedBy } from '../frame/edits.ts';
import { type Draw, type Frame, readsOffscreen } from '../frame/frame.ts';
import { isNumbered } from '../frame/object-names.ts';
import { type Adjustments, adjustPicture, recolor } from '../image/adjust.ts';
import { maskedCount } from '../image/mask.ts';
import { l1Distance, type PicturePair } from '../image/metrics.ts';
import { type Picture, wordsOf } from '../image/picture.ts';
import { evenGrid, maskAt, moveValues, resample } from '../image/resample.ts';
import { without } from './fit/adjustments.ts';
import { differenceMap, noiseThreshold } from './fit/evidence.ts';
import { withNoise, withoutBias, withoutFinestDetail } from './fit/noise.ts';
import { TONE_NAMES } from './fit/tone.ts';
import type { OwnedFrame } from './redraw.ts';
import { changeOf, type Hypothesis, type SearchContext } from './search.ts';

/** An even sample of at least this many pixels stands for a larger picture. */
const SAMPLED_PIXELS = 50_000;
/** Caps the noise threshold, since a change to every draw makes most pixels wrong. */
const MAX_NOISE_LEVELS = 12;
/** Of materials, of textures and of objects, so many with the most error become selections. */
const SELECTIONS_OF_A_KIND = 12;

/** A selection, and how wrong its pixels are. */
export interface Group extends DrawSelection {
  /** The draws that it selects, and those that show them in a reflection. */
  readonly places: readonly number[];
  readonly pixels: number;
  /** The pixels that stand out from the noise. */
  readonly wrong: number;
  /** Summed over those. */
  readonly error: number;
  /** The same with its sign: above 0 where the target is brighter. */
  readonly bias: number;
}

/** Its pictures and owners hold only the sampled pixels. No draw owns what is masked. */
export interface Residual extends PicturePair, OwnedFrame {
  /** How many levels are measured, three a pixel. */
  readonly levels: number;
  /** For each draw, as in `Group`. */
  readonly errors: Float64Array;
  /** The widest come first. */
  readonly groups: readonly Group[];
  /** Samples and adjusts a picture of ours, as `actual` was. */
  sample(picture: Picture): Picture;
  sampleOwners(owners: Int32Array): Int32Array;
}

/**
 * The residual as it was fitted, and before it any without the fitted tone or blur. Those may only mimic a change to most
 * draws, and then put the error on the draws that are right.
 */
export function residualsOf(search: SearchContext, now: Hypothesis): Promise<Residual[]> {
  const fitted = now.fit.adjustments;
  return residualsUnder(search, now, [without(fitted, ...TONE_NAMES, 'blur'), without(fitted, ...TONE_NAMES), fitted]);
}

/** The residual of `simpler`, which lacks a claim of `now`. It is fitted as `now` is, since a tone would stand in for that claim. */
export async function residualWithout(search: SearchContext, now: Hypothesis, simpler: Hypothesis): Promise<Residual> {
  const [residual] = await residualsUnder(search, { ...simpler, fit: now.fit }, [now.fit.adjustments]);
  return residual;
}

async function residualsUnder(
  { target, redraw }: SearchContext,
  now: Hypothesis,
  variants: readonly Adjustments[],
): Promise<Residual[]> {
  const owned = await redraw.attribute(changeOf(now.claims));
  const withGiven = variants.map((each) => ({ ...each, ...target.adjustments }));
  const distinct = groupBy(withGiven, (each) => Object.keys(each).length);
  const { fit } = now;
  const { noise } = fit;
  const theirs = noise ? withoutFinestDetail(withoutBias({ ...fit, actual: fit.noisy }, noise), noise) : fit.expected;
  return [...distinct.values()].map(([adjustments]) => residualOf(now, theirs, adjustments, owned));
}

function residualOf(
  { fit, trial }: Hypothesis,
  theirs: Picture,
  adjustments: Adjustments,
  owned: OwnedFrame,
): Residual {
  const { width, height } = fit.expected;
  // The step is odd, so that the grid samples every position of a dither matrix.
  const grid = evenGrid(fit.expected, Math.floor(Math.sqrt((width * height) / SAMPLED_PIXELS)) | 1);
  const [{ noise }, { frame, textures }] = [fit, owned];
  const expected = resample(theirs, {}, grid);
  // An overlay that was fitted may be the very draws that are wrong.
  const mask = fit.bareMask && maskAt(fit.bareMask, fit.expected, grid);
  const sample = (picture: Picture): Picture =>
    noise
      ? resample(
          withoutFinestDetail(withNoise(adjustPicture(picture, adjustments, fit.expected), noise), noise),
          {},
          grid,
        )
      : recolor(resample(picture, adjustments, grid), adjustments, expected);
  const sampleOwners = (given: Int32Array): Int32Array => {
    const moved = moveValues(given, fit.expected, adjustments);
    const { columns, rows } = grid;
    return new Int32Array(columns.length * rows.length).map((_, at) =>
      mask?.[at] ? -1 : moved[rows[Math.floor(at / columns.length)] * width + columns[at % columns.length]],
    );
  };
  const actual = sample(trial.picture);
  const [owners, surfaces] = [owned.owners, owned.surfaces].map(sampleOwners);

  const differences = differenceMap({ expected, actual, mask });
  const threshold = Math.min(noiseThreshold(differences), MAX_NOISE_LEVELS);
  const [pixels, wrong, errors, biases] = [0, 1, 2, 3].map(() => new Float64Array(frame.draws.length));
  const [theirWords, ourWords] = [expected, actual].map(wordsOf);
  for (const [pixel, owner] of owners.entries()) {
    if (owner < 0) continue;
    pixels[owner]++;
    if (differences[pixel] <= threshold) continue;
    wrong[owner]++;
    errors[owner] += l1Distance(theirWords[pixel], ourWords[pixel]);
    biases[owner] += l1Distance(theirWords[pixel], 0) - l1Distance(ourWords[pixel], 0);
  }
  const groups = selectionsOf(frame, errors).map((selection): Group => {
    const places = placesOf(frame, selection);
    const total = (values: Float64Array): number => sumOf(places, (place) => values[place]);
    return {
      ...selection,
      places,
      pixels: total(pixels),
      wrong: total(wrong),
      error: total(errors),
      bias: total(biases),
    };
  });
  const widestFirst = groups.filter(({ places }) => places.length > 0).sort((a, b) => b.pixels - a.pixels);
  const levels = 3 * (owners.length - maskedCount(mask));
  return {
    expected,
    actual,
    mask,
    levels,
    frame,
    textures,
    owners,
    surfaces,
    errors,
    groups: widestFirst,
    sample,
    sampleOwners,
  };
}

/** Of two that own the same pixels, the earlier is the better name for them. */
export function selectionsOf({ draws }: Frame, errors: ArrayLike<number>): DrawSelection[] {
  const named = (selector: SelectorName, namesOf: (draw: Draw) => (string | null)[]): DrawSelection[] => {
    const sums = new Map<string, number>();
    for (const [place, draw] of draws.entries())
      for (const name of namesOf(draw)) if (name) sums.set(name, (sums.get(name) ?? 0) + errors[place]);
    return [...sums].sort((a, b) => b[1] - a[1]).map(([name]) => ({ selector, name }));
  };
  const textureNames = ({ stages }: Draw): string[] =>
    stages.flatMap(({ texture, bumpMatrix }) => (texture === 'offscreen' || bumpMatrix ? [] : texture.name));
  return [
    { selector: 'all', name: '' },
    { selector: 'models', name: '' },
    ...named('pass', ({ pass }) => [pass]),
    ...[
      named('object', ({ label: { object } }) => (isNumbered(object) ? [] : [object])),
      named('material', ({ label }) => [label.material]),
      named('texture', textureNames),
      named('object', ({ label: { object } }) => (isNumbered(object) ? [object] : [])),
    ].flatMap((selections) => selections.slice(0, SELECTIONS_OF_A_KIND)),
  ];
}

/** Draws to the offscreen target own no pixel, so a selection of nothing else is given those of the draws that read it. */
export function placesOf(frame: Frame, selection: DrawSelection): number[] {
  const places = selectedBy(frame, selection);
  if (selection.selector !== 'pass' || places.some((place) => frame.draws[place].target === 'main')) return places;
  return [...places, ...frame.draws.flatMap((draw, at) => (readsOffscreen(draw) ? at : []))];
}

/** Whether `held` has all of these draws, but for those in the reflection. */
export function isWithin({ draws }: Frame, places: readonly number[], held: ReadonlySet<number>): boolean {
  return places.every((place) => held.has(place) || draws[place].target !== 'main');
}

/** The models or the ground, which an engine draws with different code. */
export function isHalf({ selector, name }: DrawSelection): boolean {
  return selector === 'models' || (selector === 'object' && name === 'terrain');
}

export function isWide(selection: DrawSelection): boolean {
  return selection.selector === 'all' || isHalf(selection);
}

/** What a change to these draws is charged to. Where it changes the water, that hides what it does to the reflected models. */
export function ownersFor(frame: Frame, places: readonly number[]): 'owners' | 'surfaces' {
  return places.some((place) => readsOffscreen(frame.draws[place])) ? 'surfaces' : 'owners';
}

/** What a trial did to the pixels of some draws. */
export interface TrialEffect {
  /** The fall of the summed absolute error. */
  readonly gained: number;
  /** The fall of the summed squared error. Noise cancels in it, as do other faults of the same pixels. */
  readonly squaresGained: number;
  /** The summed squares of the change itself. A true change gains as much, and a false one loses as much. */
  readonly squaresMoved: number;
}

/** Gives the effect of a sampled trial on any group, or without one on the whole picture. */
export function effectsOf(
  residual: Residual,
  changed: Picture,
  owners: Int32Array,
): (group?: Pick<Group, 'places'>) => TrialEffect {
  const [theirs, before, after] = [residual.expected, residual.actual, changed].map(({ pixels }) => pixels);
  // The first of each is the background's.
  const sums = [0, 1, 2].map(() => new Float64Array(residual.frame.draws.length + 1));
  for (let at = 0; at < theirs.length; at++) {
    if (before[at] === after[at] || residual.mask?.[at >> 2]) continue;
    const slot = owners[at >> 2] + 1;
    sums[0][slot] += Math.abs(theirs[at] - before[at]) - Math.abs(theirs[at] - after[at]);
    sums[1][slot] += (theirs[at] - before[at]) ** 2 - (theirs[at] - after[at]) ** 2;
    sums[2][slot] += (after[at] - before[at]) ** 2;
  }
  return (group) => {
    const [gained, squaresGained, squaresMoved] = sums.map((values) =>
      group ? sumOf(group.places, (place) => values[place + 1]) : values.reduce((sum, value) => sum + value, 0),
    );
    return { gained, squaresGained, squaresMoved };
  };
}

/** The sampled pixels that a group owns. */
export function pixelsOf({ owners, frame }: Residual, { places }: Group): number[] {
  const isHeld = new Uint8Array(frame.draws.length + 1);
  for (const place of places) isHeld[place + 1] = 1;
  const pixels: number[] = [];
  for (let pixel = 0; pixel < owners.length; pixel++) if (isHeld[owners[pixel] + 1]) pixels.push(pixel);
  return pixels;
}

/** The share of `inner`'s error that lies on draws of `outer`. */
export function shareWithin({ errors }: Residual, inner: Group, outer: Group): number {
  const held = new Set(outer.places);
  const weightOf = (place: number): number => (inner.error > 0 ? errors[place] : 1);
  return sumOf(inner.places, (place) => (held.has(place) ? weightOf(place) : 0)) / sumOf(inner.places, weightOf);
}
