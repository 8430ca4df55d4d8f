import { isDeepStrictEqual } from 'node:util';
import { remember } from '../../../core/collections.ts';
import { countText, listText } from '../../../core/wording.ts';
import type { Dump } from '../../dump-schema.ts';
import { type Change, Rank } from './draw-changes.ts';
import { type DrawDifference, drawDifferences, drawName, isMirrored } from './draw-differences.ts';
import { findRenumbering, nameAfter } from './renumbering.ts';
import { matchSequences } from './sequence-diff.ts';
import { valueChanges } from './value-changes.ts';

const DRAW_LINES = 3;

interface DumpDifferences {
  /** A few lines, the root cause first. Empty only if the dumps are equal. */
  readonly summary: readonly string[];
  /** One line for every field and draw that differs. */
  readonly details: readonly string[];
  /** Whether they differ in what the device is given or in a sound, and not only in how the frame came about. */
  readonly changesFrame: boolean;
}

type Section = readonly [title: string, changes: readonly string[]];

/** Everything but `targets`, which comes from the device and is judged with the pixels. */
export function dumpDifferences(expected: Dump, actual: Dump): DumpDifferences {
  if (isDeepStrictEqual(comparable(expected, actual), comparable(actual, expected)))
    return { summary: [], details: [], changesFrame: false };
  const section = (title: string, read: (dump: Dump) => object): Section => [
    title,
    valueChanges('', read(expected), read(actual)),
  ];
  const isOtherMission = expected.mission?.path !== actual.mission?.path;
  const rules: Section = [
    'the rules changed',
    valueChanges('', sharedRules(expected, actual), sharedRules(actual, expected)),
  ];
  const [oldSave, newSave] = [expected, actual].map(({ environment }) => Object(environment.savedGame).hash ?? 'none');
  const isOtherSave = oldSave !== newSave;
  const save: Section = ['the saved game changed', isOtherSave ? [`${oldSave} → ${newSave}`] : []];
  const files: Section = ['game files changed', isOtherMission ? [] : fileChanges(expected, actual, isOtherSave)];
  // Any of these touches nearly every draw.
  const viewpoint = [
    section('the mission changed', ({ mission }) => ({ path: mission?.path })),
    section('the camera changed', ({ camera: { width, height, eye, forward, right, up, near, far, fov } }) => ({
      width,
      height,
      eye,
      forward,
      right,
      up,
      near,
      far,
      fov,
    })),
    section('the clocks changed', ({ clocks }) => clocks ?? {}),
  ];
  const environment = section('the environment changed', ({ environment: { savedGame, ...rest } }) => rest);
  const renumbering = findRenumbering(expected, actual);
  const wasVisible = expected.visibleObjects.map((name) => nameAfter(renumbering, name));
  const others: Section[] = [
    [
      'objects were renumbered',
      [...renumbering].flatMap(([old, name]) => (name ? `${old} → ${name}` : [])).slice(0, 1),
    ],
    section('the views changed', ({ camera: { clearColor, reflectionSide, views } }) => ({
      clearColor,
      reflectionSide,
      ...views,
    })),
    section("the targets' formats changed", ({ device: { colorFormat, depthBits, offscreen } }) => ({
      colorFormat,
      depthBits,
      offscreenFormat: offscreen?.colorFormat ?? 'rgb565',
    })),
    ['the visible objects changed', nameChanges(wasVisible, actual.visibleObjects, 'new', 'gone')],
    section('the sounds changed', ({ sounds }) => ({ sounds })),
    section('the coverage changed', ({ coverage }) => coverage),
  ];
  const draws = drawDifferences(expected, actual, renumbering);
  const summary = sectionLines([rules, save, files, ...viewpoint]);
  if (sectionLines(viewpoint).length > 0) {
    if (draws.length > 0) summary.push(`as a result: ${tally(draws)}`);
  } else {
    // An object that came or went takes its lights with it.
    const isOfLights = (change: string): boolean => change.startsWith('pointLights');
    const [title, changes] = environment;
    const ownChanges = draws.some((each) => each.isOfWholeObject)
      ? changes.filter((each) => !isOfLights(each))
      : changes;
    summary.push(...sectionLines([[title, ownChanges]]), ...drawSummary(draws));
    if (draws.every(({ changes }) => changes[0].rank >= Rank.Effect)) summary.push(...sectionLines(others));
  }
  const details = [
    ...detailLines([rules, save, files, ...viewpoint, environment]),
    ...draws.toSorted(byLikelihood).map((difference) => drawLine(difference, difference.changes)),
    ...detailLines(others),
  ];
  const changesFrame =
    draws.length > 0 || !isDeepStrictEqual(frameApartFromDraws(expected), frameApartFromDraws(actual));
  if (summary.length > 0) return { summary, details, changesFrame };
  // What is left changes no input of the device, such as a pipeline that no draw uses.
  const rest = section('the dump changed', (dump) => ({ ...dump, rules: null, targets: null }));
  return { summary: sectionLines([rest]), details: rest[1], changesFrame };
}

/** A dump does not record a rule that its release did not have, and that is no difference. */
function sharedRules(dump: Dump, other: Dump): Dump['rules'] {
  return Object.fromEntries(Object.entries(dump.rules).filter(([name]) => Object.hasOwn(other.rules, name)));
}

function comparable(dump: Dump, other: Dump): Dump {
  return { ...dump, rules: sharedRules(dump, other), targets: null };
}

function frameApartFromDraws({
  camera: { eye, forward, right, up, near, far, fov, ...targets },
  device,
  sounds,
}: Dump): unknown {
  return { targets, device, sounds };
}

function sectionLines(sections: readonly Section[]): string[] {
  return sections.flatMap(([title, changes]) => (changes.length > 0 ? [`${title}: ${listText(changes)}`] : []));
}

function detailLines(sections: readonly Section[]): string[] {
  return sections.flatMap(([title, changes]) => changes.map((change) => `${title}: ${change}`));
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

/** Draws that changed in the same way share a line. */
function drawSummary(differences: readonly DrawDifference[]): string[] {
  const groups = new Map<string, DrawDifference[]>();
  for (const difference of differences.toSorted(byLikelihood)) {
    remember(groups, groupKey(difference), () => []).push(difference);
  }
  const all = [...groups.values()];
  // Beside a change that can be a cause, what only follows from one is just counted.
  const hasWholeObject = differences.some(({ isOfWholeObject }) => isOfWholeObject);
  const hasCause = differences.some(({ changes }) => changes[0].rank < Rank.Effect);
  const isWorthALine = ([{ changes, isOfWholeObject }]: DrawDifference[]): boolean =>
    hasWholeObject ? isOfWholeObject || changes[0].rank < Rank.Presence : !hasCause || changes[0].rank !== Rank.Effect;
  const shown = all.filter(isWorthALine).slice(0, DRAW_LINES);
  const rest = all.filter((group) => !shown.includes(group)).flat();
  const lines = shown.map(([first, ...alike]) => {
    const more = alike.length > 0 ? ` (and ${countText(alike.length, 'more draw')})` : '';
    return drawLine(first, leadingChanges(first)) + more;
  });
  return rest.length > 0 ? [...lines, `besides these: ${tally(rest)}`] : lines;
}

function groupKey(difference: DrawDifference): string {
  const { kind, draw, changes } = difference;
  if (kind === 'added' || kind === 'removed')
    return `${kind} ${changes[0].rank} ${difference.isOfWholeObject} ${draw.source.object}`;
  if (kind === 'reordered' || changes[0].rank === Rank.Derived) return kind;
  // The reflection has one pass, so there a new category shows in the state alone.
  return leadingChanges(difference)
    .flatMap(({ text }) => (text.startsWith('pass ') ? [] : [text]))
    .join();
}

function leadingChanges({ changes }: DrawDifference): Change[] {
  return changes.filter(({ rank }) => rank === changes[0].rank);
}

function byLikelihood(a: DrawDifference, b: DrawDifference): number {
  return a.changes[0].rank - b.changes[0].rank || Number(isMirrored(a.draw)) - Number(isMirrored(b.draw));
}

function drawLine({ index, draw }: DrawDifference, changes: readonly Change[]): string {
  return `${drawName(index, draw)}: ${changes.map(({ text }) => text).join(', ')}`;
}

/** `412 draws altered, 1 draw added` */
function tally(differences: readonly DrawDifference[]): string {
  return (['altered', 'added', 'removed', 'reordered'] as const)
    .map((kind) => ({ kind, count: differences.filter((difference) => difference.kind === kind).length }))
    .flatMap(({ kind, count }) => (count > 0 ? [`${countText(count, 'draw')} ${kind}`] : []))
    .join(', ');
}
