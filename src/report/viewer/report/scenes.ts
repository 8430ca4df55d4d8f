/** What the stage shows of a case: its pictures, or the pixels of one cause or finding. */
import { once } from '../../../core/collections.ts';
import { adjustPicture } from '../../../image/adjust.ts';
import { l1Distance } from '../../../image/metrics.ts';
import { type Picture, type Point, type Size, sameSize, wordsOf } from '../../../image/picture.ts';
import { SIDES, sidesOf } from '../../results.ts';
import type { CaseResult } from '../../results-schema.ts';
import { findDifferences } from '../differences.ts';
import { pictureWith } from '../pixels.ts';
import { MODES, type StageContent } from '../stage-view.ts';
import { url } from '../url-state.ts';
import { type Focus, results } from './report.ts';
import { decode, type LoadedView, numbersOf } from './view-loader.ts';

type PictureRole = 'expected' | 'actual' | 'render';
/** The pictures once some findings are applied, and the one that the last of them changed. */
type AdjustedView = LoadedView & { readonly changed?: PictureRole; readonly applied?: string };
/** Gets the number of a pixel. */
type PixelTest = (at: number) => boolean;

/** With a candidate and a screenshot there are three pictures, of which any two can be compared. */
export const PAIRS = {
  'expected-actual': 'screenshot, candidate',
  'render-actual': 'render, candidate',
  'expected-render': 'screenshot, render',
};
/** Dims the pixels that are not in focus. It is grey, so that what is left clear stands out in a night scene too. */
const VEIL = 0xdc383838;
/** The two stripes over what the mask leaves out. */
const HATCH = [0xbe000000, 0x6e000000];

export async function caseScene(result: CaseResult, view: LoadedView, focus: Focus | undefined): Promise<StageContent> {
  const usualMode = result.located && !focus ? 'squares' : 'side';
  const [expected, actual] = sidesOf(results.job, result);
  const names = { expected, actual, render: SIDES.compare[1] };
  const [before = view, after] = focus?.finding
    ? await Promise.all([viewAfter(view, focus.index - 1), viewAfter(view, focus.index)])
    : [];
  const step: AdjustedView = (!url.get('applied') && after) || before;
  const inFocus = focus && pixelsOf(focus, before, after);
  const size = view.actual ?? view.expected;
  const hatch = size && step.mask ? [hatchOf(step.mask, size)] : [];
  const veil = size && inFocus && !url.get('veil') ? [pictureWith(size, (at) => (inFocus(at) ? 0 : VEIL))] : [];

  // Both pictures name the same owner, since only one of them has any.
  const ownerAt = ({ x, y }: Point): string => {
    const at = size && x < size.width ? y * size.width + x : -1;
    const owner = step.owners?.[at] === undefined ? '' : (view.drawNames[step.owners[at]] ?? 'background');
    return [step.mask?.[at] && 'masked', owner].filter(Boolean).join(' · ');
  };
  const pair = view.render && !focus?.finding ? url.choice('pair', PAIRS) : 'expected-actual';
  const roles = pair.split('-') as PictureRole[];
  const sides = roles.flatMap((role) => {
    const [picture, isChanged] = [step[role], role === step.changed];
    // Side by side, one picture shows the finding's pixels, and the other how it looks when applied.
    const isClear = url.choice('mode', MODES) === 'side' && isChanged && step === after;
    const label = [names[role], ...alterationsOf(result, role, size), isChanged && step.applied].filter(Boolean);
    const name = isChanged || role === result.adjusted?.side ? `adjusted ${names[role]}` : names[role];
    const overlays = isClear ? hatch : [...hatch, ...veil];
    return picture ? { label: label.join(', '), name, picture, regions: result.regions, overlays, ownerAt } : [];
  });
  const absenceOf = (role: PictureRole): string =>
    view.faults[role] ? `${names[role]} cannot be shown: ${view.faults[role]}` : `no picture of ${names[role]}`;
  const remark = roles.flatMap((role) => (step[role] ? [] : absenceOf(role))).join('; ');
  if (sides.length === 0) throw new Error(`${remark}.`);

  // A cause narrows the search for differences to its pixels.
  const isIgnored: PixelTest = (at) => Boolean(step.mask?.[at]) || (!focus?.finding && inFocus?.(at) === false);
  const differences = once(() => findDifferences(sides[0].picture, sides[1].picture, isIgnored));
  return { sides, remark, differences, marksDifferences: true, usualMode };
}

/** What sets a picture apart from the file or the frame that its name stands for. */
function alterationsOf(result: CaseResult, role: PictureRole, size: Size | undefined): unknown[] {
  const { updated, screenshotFit: fit, adjusted } = result;
  const isResized = fit && size && !sameSize(size, { width: fit.rect[2], height: fit.rect[3] });
  return [
    role === 'expected' && updated && 'before the update',
    role === 'expected' && isResized && 'resized',
    role === adjusted?.side && `with ${adjusted.flags.join(' ')}`,
  ];
}

/** With the findings up to this one applied. `noise` and `unexplained` cannot be. */
async function viewAfter(view: LoadedView, index: number): Promise<AdjustedView | undefined> {
  const finding = view.findings?.[index];
  if (!finding) return undefined;
  const { side, adjustments } = finding;
  const picture = (await decode(finding.picture)) ?? view[side];
  const other = view[side === 'actual' ? 'expected' : 'actual'];
  if (!picture || !other) return undefined;
  const mask = numbersOf(await decode(finding.mask)) ?? view.mask;
  // Owners are known only for the picture as it was first drawn.
  const hasMoved = side === 'actual' && (finding.picture || adjustments.shift || adjustments.flip);
  const owners = hasMoved ? undefined : view.owners;
  const applied = index === 0 ? 'finding 1 applied' : `findings 1–${index + 1} applied`;
  return { ...view, [side]: adjustPicture(picture, adjustments, other), mask, owners, changed: side, applied };
}

/**
 * A cause has all the pixels that it owns, right or wrong. A finding has those whose error it lowers, or that it masks.
 * `unexplained` has those that still differ, and `noise`, which lies everywhere, has none of its own.
 */
function pixelsOf(focus: Focus, before: LoadedView, after: LoadedView | undefined): PixelTest | undefined {
  if (!focus.finding) {
    const [{ owners }, names] = [before, before.drawCauses?.[focus.grouping]];
    return owners && names && ((at) => (names[owners[at]] ?? 'background') === focus.name);
  }
  const [was, is] = [errorsOf(before), after && errorsOf(after)];
  return was && focus.finding.kind !== 'noise' ? (at) => (is?.[at] ?? 0) < was[at] : undefined;
}

function errorsOf({ expected, actual, mask }: LoadedView): Int32Array | undefined {
  if (!expected || !actual) return undefined;
  const others = wordsOf(expected);
  return wordsOf(actual).map((word, at) => (mask?.[at] ? 0 : l1Distance(word, others[at])));
}

function hatchOf(mask: Int32Array, size: Size): Picture {
  const stripe = Math.max(2, Math.round(size.width / 160));
  return pictureWith(size, (at, x, y) => mask[at] && HATCH[Math.floor((x + y) / stripe) % 2]);
}
