import { byName, sumOf } from '../core/collections.ts';
import { levelsText, percentText } from '../core/wording.ts';
import type { DumpDraw } from '../frame/dump-schema.ts';
import { isNumbered } from '../frame/object-names.ts';
import type { PicturePair } from '../image/metrics.ts';

/** What makes one object the leading cause. See `leadingObject`. */
const LEADING = {
  /** Its share of the error. */
  minShare: 0.25,
  /** Its share over that of the next object. */
  minRatioToNext: 3,
  /** Its share of the error over its share of the pixels, so that an object does not lead merely by being large. */
  minRatioToArea: 3,
};

/** For `narrowestCauses`: a part of the largest share, and the share that a second cause needs. */
const NEARLY_AS_MUCH = 0.9;
const MIN_SHARE_OF_A_SECOND = 0.2;
/** It holds nearly every model and the ground, so to name it says nothing. */
export const WIDEST_PASS = 'opaque';

export const GROUPINGS = ['pass', 'material', 'object'] as const;
type Grouping = (typeof GROUPINGS)[number];

interface ErrorSums {
  readonly name: string;
  /** All the measured pixels that it owns, right or wrong. */
  readonly pixels: number;
  /** Absolute differences, summed over those pixels and three channels. */
  readonly error: number;
  /** The same with their signs, actual less expected. */
  readonly signedError: number;
}

export interface Cause extends ErrorSums {
  /** Its part of all the error, from 0 to 1. */
  readonly share: number;
}

/** The same error split three ways, largest first. */
export type Causes = Readonly<Record<Grouping, readonly Cause[]>>;

/** Gives each pixel's error to the draw that owns it. An owner that is no index of `draws` is the background. */
export function errorByCause(pair: PicturePair, owners: ArrayLike<number>, draws: readonly DumpDraw[]): Causes {
  const { expected, actual, mask } = pair;
  const [pixels, error, signedError] = [0, 1, 2].map(() => new Float64Array(draws.length + 1));
  for (let pixel = 0; pixel < owners.length; pixel++) {
    if (mask?.[pixel]) continue;
    const owner = draws[owners[pixel]] ? owners[pixel] : draws.length;
    pixels[owner]++;
    for (let at = 4 * pixel; at < 4 * pixel + 3; at++) {
      const difference = actual.pixels[at] - expected.pixels[at];
      error[owner] += Math.abs(difference);
      signedError[owner] += difference;
    }
  }
  return causesFrom((grouping) =>
    Array.from(pixels, (count, owner) => ({
      name: owner < draws.length ? causeNameOf(draws[owner], grouping) : 'background',
      pixels: count,
      error: error[owner],
      signedError: signedError[owner],
    })),
  );
}

export function mergeCauses(parts: readonly (Causes | undefined)[]): Causes | undefined {
  const given = parts.filter((part) => part !== undefined);
  return given.length > 0 ? causesFrom((grouping) => given.flatMap((part) => part[grouping])) : undefined;
}

export function largestCauses(causes: Causes, count: number): Causes {
  return mapGroupings((grouping) => causes[grouping].filter(({ error }) => error > 0).slice(0, count));
}

/**
 * The one numbered object that the error gathers on, if there is one. It may hold less than half, since its shadow, its
 * reflection and the place that it has moved to are charged to others.
 */
export function leadingObject({ object: causes }: Causes): Cause | undefined {
  const [first, second] = causes.filter(({ name }) => isNumbered(name));
  if (!first || first.share < Math.max(LEADING.minShare, LEADING.minRatioToNext * (second?.share ?? 0)))
    return undefined;
  const area = first.pixels / sumOf(causes, ({ pixels }) => pixels);
  return first.share > Math.min(LEADING.minRatioToArea * area, (1 + area) / 2) ? first : undefined;
}

/**
 * What a headline names: of all that holds nearly as much of the error as anything does, that with the fewest pixels. If
 * nothing holds most of it, the two largest parts.
 *
 * @param object the one that findings point to, which counts even if noise elsewhere outweighs it
 */
export function narrowestCauses(causes: Causes, object?: string): { grouping: Grouping; cause: Cause }[] {
  const leading = causes.object.find(({ name }) => name === object) ?? leadingObject(causes);
  const all = (['object', 'pass', 'material'] as const)
    .flatMap((grouping) => causes[grouping].slice(0, 2).map((cause) => ({ grouping, cause })))
    .filter(({ grouping, cause }) => cause.error > 0 && !(grouping === 'pass' && cause.name === WIDEST_PASS));
  const most = Math.max(0, ...all.map(({ cause }) => cause.share));
  const [narrowest] = all
    .filter(({ cause }) => cause.share >= NEARLY_AS_MUCH * most)
    .sort((a, b) => a.cause.pixels - b.cause.pixels);
  if (leading && !(narrowest && narrowest.cause.pixels < leading.pixels))
    return [{ grouping: 'object', cause: leading }];
  const isSecond = ({ grouping, cause }: typeof narrowest): boolean =>
    grouping === narrowest.grouping && cause !== narrowest.cause && cause.share >= MIN_SHARE_OF_A_SECOND;
  return narrowest ? [narrowest, ...all.filter(isSecond)] : [];
}

/** `62% of the error is water, 14 levels too dark` */
export function causeText(cause: Cause): string {
  return `${percentText(cause.share)} of the error is ${cause.name}, ${biasText(cause)}`;
}

/** Speaks of brightness only where most of the error goes one way. */
export function biasText({ pixels, error, signedError }: Cause): string {
  if (2 * Math.abs(signedError) <= error) return `${levelsText(error / (3 * pixels))} off either way`;
  return `${levelsText(Math.abs(signedError) / (3 * pixels))} too ${signedError < 0 ? 'dark' : 'bright'}`;
}

export function causeNameOf({ pass, material, source }: DumpDraw, grouping: Grouping): string {
  return { pass, material: material ?? `${pass} (no material)`, object: source.object }[grouping];
}

function mapGroupings(causesOf: (grouping: Grouping) => Cause[]): Causes {
  return { pass: causesOf('pass'), material: causesOf('material'), object: causesOf('object') };
}

function causesFrom(sumsOf: (grouping: Grouping) => readonly ErrorSums[]): Causes {
  return mapGroupings((grouping) => {
    const totals = new Map<string, ErrorSums>();
    let allError = 0;
    for (const { name, pixels, error, signedError } of sumsOf(grouping).filter((sums) => sums.pixels > 0)) {
      const total = totals.get(name) ?? { pixels: 0, error: 0, signedError: 0 };
      totals.set(name, {
        name,
        pixels: total.pixels + pixels,
        error: total.error + error,
        signedError: total.signedError + signedError,
      });
      allError += error;
    }
    return [...totals.values()]
      .map((total) => ({ ...total, share: total.error / (allError || 1) }))
      .sort((a, b) => b.error - a.error || byName(a, b));
  });
}
