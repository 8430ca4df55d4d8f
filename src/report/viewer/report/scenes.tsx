/** What the stage shows of a case: its pictures, or the pixels of one cause or finding. */
import { adjustPicture } from '../../../image/adjust.ts';
import type { Mask } from '../../../image/mask.ts';
import { l1Distance } from '../../../image/metrics.ts';
import { type Picture, type Point, type Size, sameSize, wordsOf } from '../../../image/picture.ts';
import { SIDES, sidesOf } from '../../results.ts';
import type { CaseResult } from '../../results-schema.ts';
import { colorReadout } from '../stage.tsx';
import { differencesOf, MODES, type StageContent } from '../stage-view.ts';
import { url } from '../url-state.ts';
import { type Focus, results } from './report.ts';
import { type LoadedView, maskWhere } from './view-loader.ts';

type PictureRole = 'expected' | 'actual' | 'render';

/** With a candidate and a screenshot there are three pictures, of which any two can be compared. */
export const PAIRS = {
  'expected-actual': 'screenshot, candidate',
  'render-actual': 'render, candidate',
  'expected-render': 'screenshot, render',
};

/** The pictures and the mask once some findings are applied. */
type AdjustedPictures = Pick<LoadedView, PictureRole | 'mask' | 'owners'> & { readonly changed?: PictureRole };

export async function caseScene(result: CaseResult, view: LoadedView, focus: Focus | undefined): Promise<StageContent> {
  const usualMode = result.located && !focus ? 'squares' : 'side';
  const [expected, actual] = sidesOf(results.job, result);
  const names = { expected, actual, render: SIDES.compare[1] };
  const isFinding = focus?.kind === 'finding';
  const [before, after] = isFinding ? await stepsAround(view, focus.index) : [view, undefined];
  const step: AdjustedPictures = (!url.get('applied') && after) || before;
  const inFocus = focus && (isFinding ? pixelsOfFinding(before, after) : pixelsOfCause(view, focus));
  const size = view.actual ?? view.expected;
  const hatch = size && step.mask ? [hatchOf(step.mask, size)] : [];
  const veil = size && inFocus && !url.get('veil') ? [veilOf(inFocus, size)] : [];

  const roles = (view.render && !isFinding ? url.choice('pair', PAIRS) : 'expected-actual').split('-') as PictureRole[];
  const sides = roles.flatMap((role) => {
    const picture = step[role];
    // Side by side, one picture shows the finding's pixels, and the other how it looks when applied.
    const isClear = url.choice('mode', MODES) === 'side' && role === step.changed && step === after;
    const applied = role === step.changed ? [appliedText(step === after, focus)] : [];
    const label = [names[role], ...alterationsOf(result, role, size), ...applied].join(', ');
    const overlays = isClear ? hatch : [...hatch, ...veil];
    return picture ? { role, label, picture, regions: result.regions, overlays } : [];
  });
  const absenceOf = (role: PictureRole): string =>
    view.faults[role] ? `${names[role]} cannot be shown: ${view.faults[role]}` : `no picture of ${names[role]}`;
  const remark = roles.flatMap((role) => (step[role] ? [] : absenceOf(role))).join('; ');
  if (sides.length === 0) throw new Error(`${remark}.`);

  const readout = (pixel: Point) => {
    const at = size && pixel.x < size.width ? pixel.y * size.width + pixel.x : -1;
    const owner = step.owners?.[at] === undefined ? '' : (view.drawNames[step.owners[at]] ?? 'background');
    const named = sides.map(({ role, picture }) => ({
      label: role === step.changed || role === result.adjusted?.side ? `adjusted ${names[role]}` : names[role],
      picture,
    }));
    return { values: [colorReadout(named, pixel), step.mask?.[at] === 1 && <span>masked</span>], owner };
  };
  // A cause narrows the search for differences to its pixels.
  const ignored = inFocus && !isFinding ? inFocus.map((is, at) => Number(!is || step.mask?.[at] === 1)) : step.mask;
  const content = { sides, remark, ignored, marksDifferences: true, usualMode, readout } as const;
  // Here, a lack of memory becomes a notice.
  if (sides.length === 2) differencesOf(content);
  return content;
}

/** What sets a picture apart from the file or the frame that its name stands for. */
function alterationsOf({ updated, screenshotFit, adjusted }: CaseResult, role: PictureRole, size?: Size): string[] {
  const isResized =
    screenshotFit && size && !sameSize(size, { width: screenshotFit.rect[2], height: screenshotFit.rect[3] });
  return [
    role === 'expected' && updated && 'before the update',
    role === 'expected' && isResized && 'resized',
    role === adjusted?.side && `with ${adjusted.flags.join(' ')}`,
  ].flatMap((text) => text || []);
}

function appliedText(isAfter: boolean, focus: Focus | undefined): string {
  const count = (focus?.kind === 'finding' ? focus.index : 0) + Number(isAfter);
  return count === 1 ? 'finding 1 applied' : `findings 1–${count} applied`;
}

/** `unexplained` has no step after it. */
function stepsAround(view: LoadedView, index: number): Promise<[AdjustedPictures, AdjustedPictures | undefined]> {
  const stepAt = async (at: number): Promise<AdjustedPictures | undefined> => {
    const finding = await view.finding(at);
    if (!finding) return undefined;
    const { side, picture = view[side], adjustments, mask = view.mask } = finding;
    const other = view[side === 'actual' ? 'expected' : 'actual'];
    if (!picture || !other) return undefined;
    // Owners are known only for the picture as it was first drawn.
    const hasMoved = side === 'actual' && (finding.picture || adjustments.shift || adjustments.flip);
    const owners = hasMoved ? undefined : view.owners;
    return { ...view, [side]: adjustPicture(picture, adjustments, other), mask, owners, changed: side };
  };
  return Promise.all([stepAt(index - 1).then((step) => step ?? view), stepAt(index)]);
}

/** The pixels whose error a finding lowers, or that it masks. For `unexplained`, the pixels that still differ. */
function pixelsOfFinding(before: AdjustedPictures, after: AdjustedPictures | undefined): Mask | undefined {
  const [was, is] = [errorsOf(before), after && errorsOf(after)];
  return was && maskWhere(was.length, (at) => (is?.[at] ?? 0) < was[at]);
}

function errorsOf({ expected, actual, mask }: AdjustedPictures): Int32Array | undefined {
  if (!expected || !actual) return undefined;
  const others = wordsOf(expected);
  return wordsOf(actual).map((word, at) => (mask?.[at] ? 0 : l1Distance(word, others[at])));
}

/** All the pixels that the cause owns, right or wrong. */
function pixelsOfCause({ owners, drawCauses }: LoadedView, focus: Extract<Focus, { name: string }>): Mask | undefined {
  const names = drawCauses?.[focus.kind];
  return owners && names && maskWhere(owners.length, (at) => (names[owners[at]] ?? 'background') === focus.name);
}

function overlayOf({ width, height }: Size, grey: number, alphaAt: (pixel: number) => number): Picture {
  const pixels = new Uint8Array(4 * width * height).fill(grey);
  for (let pixel = 0; pixel < width * height; pixel++) pixels[4 * pixel + 3] = alphaAt(pixel);
  return { width, height, pixels };
}

/** Dims the pixels that are not in focus. It is grey, so that what is left clear stands out in a night scene too. */
function veilOf(inFocus: Mask, size: Size): Picture {
  return overlayOf(size, 56, (pixel) => (inFocus[pixel] ? 0 : 220));
}

/** Stripes over what the mask leaves out. */
function hatchOf(mask: Mask, size: Size): Picture {
  const stripe = Math.max(2, Math.round(size.width / 160));
  const isDark = (pixel: number): boolean =>
    Math.floor(((pixel % size.width) + Math.floor(pixel / size.width)) / stripe) % 2 === 0;
  return overlayOf(size, 0, (pixel) => mask[pixel] && (isDark(pixel) ? 190 : 110));
}
