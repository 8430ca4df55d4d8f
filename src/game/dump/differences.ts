import { isDeepStrictEqual } from 'node:util';
import { listText } from '../../core/wording.ts';
import { Rank, type RankedChange } from '../../frame/diff/by-name/draw-changes.ts';
import { type DrawDifference, drawDifferences } from '../../frame/diff/by-name/draw-differences.ts';
import { drawDetails, drawSummary, type SummaryLine, tally } from '../../frame/diff/by-name/draw-summary.ts';
import { findRenumbering, nameAfter, type Renumbering } from '../../frame/diff/by-name/renumbering.ts';
import { matchSequences } from '../../frame/diff/by-name/sequence-diff.ts';
import { valueChanges } from '../../frame/diff/by-name/value-changes.ts';
import { differInExtent, isLeftOut, unlistedChange, withoutExtent } from './reflection.ts';
import type { Dump } from './schema.ts';

interface DumpDifferences {
  /** A few lines, the root cause first. Empty only if the dumps are equal. */
  readonly summary: readonly SummaryLine[];
  /** One line for every field and draw that differs. */
  readonly details: readonly string[];
  /** Whether they differ in what the device is given or in a sound, and not only in how the frame came about. */
  readonly changesFrame: boolean;
  /** Shadows changed, and no pixel with them. That is no change of the frame, but may be one of the reflection. */
  readonly hasUnseenShadows: boolean;
}

/** What changed, such as `the rules`, and how. */
type Section = readonly [subject: string, changes: readonly string[]];

const RENUMBERED = 'objects were renumbered';
const CAMERA_FIELDS = ['width', 'height', 'eye', 'forward', 'right', 'up', 'near', 'far', 'fov'] as const;

/** Everything but `targets`, which comes from the device and is judged with the pixels. */
export function dumpDifferences(expected: Dump, actual: Dump): DumpDifferences {
  const unlisted = unlistedChange(expected, actual);
  const [before, after] = [comparable(expected, actual), comparable(actual, expected)];
  const hasEqualDraws = !differInExtent(expected, actual) || rankedDifferences(expected, actual).length === 0;
  if (hasEqualDraws && unlisted.length === 0 && isDeepStrictEqual(before, after))
    return { summary: [], details: [], changesFrame: false, hasUnseenShadows: false };
  const section = (subject: string, read: (dump: Dump) => object): Section => [
    subject,
    valueChanges('', read(before), read(after)),
  ];
  const isOtherMission = expected.mission?.path !== actual.mission?.path;
  const rules: Section = ['the rules', valueChanges('', sharedRules(expected, actual), sharedRules(actual, expected))];
  const [oldSave, newSave] = [expected, actual].map(({ environment }) => Object(environment.savedGame).hash ?? 'none');
  const isOtherSave = oldSave !== newSave;
  const save: Section = ['the saved game', isOtherSave ? [`${oldSave} → ${newSave}`] : []];
  const files: Section = ['game files', isOtherMission ? [] : fileChanges(expected, actual, isOtherSave)];
  // Any of these touches nearly every draw.
  const viewpoint = [
    section('the mission', ({ mission }) => ({ path: mission?.path })),
    section('the camera', cameraOf),
    section('the clocks', ({ clocks }) => clocks ?? {}),
  ];
  const environment = section('the environment', ({ environment: { savedGame, ...rest } }) => rest);
  const renumbering = findRenumbering(expected, actual);
  const wasVisible = expected.visibleObjects.map((name) => nameAfter(renumbering, name));
  const others: Section[] = [
    [RENUMBERED, [...renumbering].flatMap(([old, name]) => (name ? `${old} → ${name}` : [])).slice(0, 1)],
    section('the views', ({ camera: { clearColor, reflectionSide, views } }) => ({
      clearColor,
      reflectionSide,
      ...views,
    })),
    section("the targets' formats", ({ device: { colorFormat, depthBits, offscreen } }) => ({
      colorFormat,
      depthBits,
      offscreenFormat: offscreen?.colorFormat ?? 'rgb565',
    })),
    ['the visible objects', nameChanges(wasVisible, actual.visibleObjects, 'new', 'gone')],
    section('the sounds', ({ sounds }) => ({ sounds })),
    section('the coverage', ({ coverage }) => coverage),
  ];
  const draws = rankedDifferences(expected, actual, renumbering);
  const seen = draws.filter((each) => !isUnseenShadow(each, expected, actual));
  const hasUnseenShadows = seen.length < draws.length;
  const summary = sectionLines([rules, save, files, ...viewpoint]);
  if (sectionLines(viewpoint).length > 0) {
    if (draws.length > 0) summary.push({ code: 'draws-follow', detail: tally(draws) });
  } else {
    // An object that came or went takes its lights with it.
    const own = draws.some((each) => each.isOfWholeObject)
      ? section('the environment', ({ environment: { savedGame, pointLights, ...rest } }) => rest)
      : environment;
    summary.push(...sectionLines([own]), ...drawSummary(draws));
    if (draws.every(({ changes }) => changes[0].rank >= Rank.Consequence)) summary.push(...sectionLines(others));
  }
  if (draws.length === 0) summary.push(...sectionLines([['the reflection', unlisted]]));
  const details = [
    ...detailLines([rules, save, files, ...viewpoint, environment]),
    ...drawDetails(draws),
    ...detailLines(others),
  ];
  const changesFrame =
    seen.length + unlisted.length > 0 || !isDeepStrictEqual(frameApartFromDraws(before), frameApartFromDraws(after));
  if (summary.length > 0) return { summary, details, changesFrame, hasUnseenShadows };
  // What is left changes no input of the device, such as a pipeline that no draw uses.
  const rest = section('the dump', (dump) => ({ ...dump, rules: null, origins: null, targets: null }));
  return { summary: sectionLines([rest]), details: rest[1], changesFrame, hasUnseenShadows };
}

export function cameraOf({ camera }: Dump): object {
  return Object.fromEntries(CAMERA_FIELDS.map((name) => [name, camera[name]]));
}

/**
 * All shadows are one draw with one texture, so those out of view change it too. The exact rasteriser's picture shows
 * whether that matters.
 */
function isUnseenShadow(
  { draw, changes }: DrawDifference,
  { targets: before }: Dump,
  { targets: after }: Dump,
): boolean {
  const isSamePicture = before?.raster === 'exact' && after?.raster === 'exact' && before.color === after.color;
  return isSamePicture && draw.source.object === 'shadows' && changes[0].rank >= Rank.Consequence;
}

/** A dump does not record a rule that its release did not have, and that is no difference. */
function sharedRules(dump: Dump, other: Dump): Dump['rules'] {
  return Object.fromEntries(Object.entries(dump.rules).filter(([name]) => Object.hasOwn(other.rules, name)));
}

function comparable(dump: Dump, other: Dump): Dump {
  return { ...withoutExtent(dump, other), rules: sharedRules(dump, other), origins: undefined, targets: null };
}

function frameApartFromDraws({
  camera: { eye, forward, right, up, near, far, fov, ...targets },
  device,
  sounds,
}: Dump): unknown {
  return { targets, device, sounds };
}

function sectionLines(sections: readonly Section[]): SummaryLine[] {
  return sections
    .filter(([, changes]) => changes.length > 0)
    .map(([subject, changes]) => ({
      ...(subject === RENUMBERED ? { code: 'renumbered' } : { code: 'changed', subject }),
      detail: listText(changes),
    }));
}

function detailLines(sections: readonly Section[]): string[] {
  return sections.flatMap(([subject, changes]) =>
    changes.map((change) => `${subject === RENUMBERED ? subject : `${subject} changed`}: ${change}`),
  );
}

/** Another save has other objects, which need other files. That is no change to the game. */
function fileChanges(expected: Dump, actual: Dump, isOtherSave: boolean): string[] {
  const [before, after] = [expected.mission?.files ?? {}, actual.mission?.files ?? {}];
  return [
    ...Object.keys(after).filter((name) => Object.hasOwn(before, name) && before[name] !== after[name]),
    ...(isOtherSave ? [] : nameChanges(Object.keys(before), Object.keys(after), 'now read', 'no longer read')),
  ];
}

function nameChanges(before: readonly string[], after: readonly string[], came: string, went: string): string[] {
  const { removed, added } = matchSequences(before, after);
  return [...added.map((at) => `${after[at]} (${came})`), ...removed.map((at) => `${before[at]} (${went})`)];
}

/** In drawing order, each change ranked by what is known of how the game comes to its draws. */
export function rankedDifferences(
  expected: Dump,
  actual: Dump,
  renumbering: Renumbering = findRenumbering(expected, actual),
): DrawDifference[] {
  const renumbered = new Set(renumbering.values());
  const differences = drawDifferences(expected, actual, renumbering).filter(
    (each) => !isLeftOut(each, expected, actual),
  );
  return differences.map((difference) => {
    const { object } = difference.draw.source;
    return withEffectsRanked(
      difference,
      renumbered.has(difference.kind === 'removed' ? nameAfter(renumbering, object) : object),
    );
  });
}

/**
 * The shadows are made anew from all that casts and catches them, and an object's number seeds its particles. So what
 * changes in these follows from something else, unless it is the shadows' own state.
 */
function withEffectsRanked(difference: DrawDifference, isRenumbered: boolean): DrawDifference {
  const { object, part } = difference.draw.source;
  const isReseeded = isRenumbered && part.includes('(effect ');
  if (object !== 'shadows' && !isReseeded) return difference;
  const follows = ({ rank, field }: RankedChange): boolean => isReseeded || rank > Rank.State || field === 'texels';
  const changes = difference.changes.map((change) =>
    follows(change) ? { ...change, rank: Math.max(change.rank, Rank.Consequence) } : change,
  );
  return { ...difference, isOfWholeObject: false, changes: changes.sort((a, b) => a.rank - b.rank) };
}
