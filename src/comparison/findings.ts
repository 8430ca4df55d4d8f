/** From two sides to their findings: the search, the words and the remedies. */

import { flagName } from '../core/options.ts';
import { reportProgress } from '../core/progress.ts';
import { percentText } from '../core/wording.ts';
import { errorByCause, leadingObject } from '../explain/causes.ts';
import type { Claim } from '../explain/claims.ts';
import { cluesOf } from '../explain/clues.ts';
import { isOmission } from '../explain/edit-claims.ts';
import { type Explanation, explainPictures, explainScene } from '../explain/explain.ts';
import type { Finding } from '../explain/findings.ts';
import { FINDING_TRAITS, type FindingKind } from '../explain/kinds.ts';
import type { Remainder } from '../explain/noise.ts';
import type { Adjustments } from '../image/adjust.ts';
import { boundsOf, joinMasks, type Mask, maskedCount } from '../image/mask.ts';
import { meanErrorOf, onlyColorOf } from '../image/metrics.ts';
import { type Picture, rectText, type Size, wordsOf } from '../image/picture.ts';
import { encodePng } from '../image/png.ts';
import { moveValues } from '../image/resample.ts';
import { adjustmentsOf, CASE_OPTIONS, type CaseOptions, isAdjusted } from '../source/options.ts';
import { adjustedPair, adjustedRole, attributedRole, OTHER_ROLE, type PictureSides, type Sides } from './pair.ts';
import { type Role, type Side, traitsOf } from './side.ts';

/** With less than this share of the error left, adjusting the other picture is not tried. */
const WELL_EXPLAINED_SHARE = 0.05;
/** With less left, nothing is said of it. */
const MIN_SHARE_OF_NOISE = 0.1;
/** The most that is left after a claim. A share of 1 says that there is none. */
const ALL_BUT_NOTHING = 0.999;
/** A rectangle with more of the picture says nothing of where the error lies. */
const MAX_SHARE_OF_A_PLACE = 0.75;
/** Adjusting the other picture wins if it leaves less than this share of what the usual way leaves. */
const CLEARLY_LESS = 0.8;

const ONLY_UNSEEN = ' (but it is among the draws, so it may be culled or painted over)';
const IDLE_EXPLAIN =
  '--explain does nothing here: it needs a frame of ours that can be drawn again, as the picture that is adjusted';

/**
 * How to get the pair of pictures that one finding leaves, with the findings before it applied as well. Take `picture`,
 * or else the view's own picture of that `side`, and give it to `adjustPicture` with the other side's picture. The
 * finding's pixels are those whose error is lower than in the step before, or that are newly masked.
 */
export interface FindingView<Image = string, Marks = string> {
  /** The picture that the finding changes. */
  readonly side: Role;
  /** That side before any adjustment, where it was drawn again or the user's own flags adjusted it. */
  readonly picture?: Image;
  readonly adjustments: Adjustments;
  /** All that is left out at this step, where that is more than the view's own mask. */
  readonly mask?: Marks;
}

export interface FindingsWithViews {
  /** Where rectangles cannot mask an overlay, `maskPng` does, and the remedy has yet to name its file. */
  readonly findings?: readonly (Finding & { readonly maskPng?: Uint8Array })[];
  readonly findingViews?: readonly FindingView<Picture, Mask>[];
}

/** `meanError` is that of the adjusted pair. */
export async function findingsOf(
  sides: PictureSides,
  meanError: number,
  options: CaseOptions,
): Promise<FindingsWithViews> {
  if (options.findings === false) return {};
  if (meanError === 0) return { findings: [] };
  const blank = blankText(sides);
  if (blank) return { findings: [{ kind: 'unexplained', text: blank, share: 1, meanError }] };
  const { role, explanation } = await bestExplanation(sides, options);
  const { steps } = explanation;
  const [adjusted, other] = [sides[role], sides[OTHER_ROLE[role]]].map(traitsOf);
  const isReversed = role !== adjustedRole(sides, options);
  const findings: NonNullable<FindingsWithViews['findings']>[number][] = steps.map(({ claim, ...step }, at) => {
    const { change, adjustments, overlay, object, equivalentRules } = claim;
    const kind = claim.kind as FindingKind;
    const fields = {
      ...change,
      ...adjustments,
      ...(overlay && { masks: overlay.rects }),
      ...(isReversed && adjustments && { adjustOther: true }),
    };
    const namesBoth = adjusted.isForeign && other.isForeign && FINDING_TRAITS[kind].isRelative;
    const maskPng = overlay && !overlay.rects && encodePng(whiteOnBlack(overlay.mask, step.expected));
    return {
      kind,
      text:
        claim.text(other.name) +
        (namesBoth ? `, compared with ${adjusted.name}` : '') +
        (isOnlyUnseen(claim, sides[OTHER_ROLE[role]]) ? ONLY_UNSEEN : ''),
      share: Math.max(0, ((steps[at - 1]?.meanError ?? meanError) - step.meanError) / meanError),
      meanError: step.meanError,
      ...(maskPng ? { maskPng } : { remedy: argumentsOf(fields), fields }),
      ...(object && { object }),
      ...(claim.summary && { summary: claim.summary(other.name) }),
      ...(equivalentRules && { equivalentRules }),
    };
  });
  const left = steps.at(-1)?.meanError ?? meanError;
  // A true claim may raise the error that noise leaves, as a sharper texture does whose detail a codec has removed.
  const rest = { share: Math.min(left / meanError, steps.length > 0 ? ALL_BUT_NOTHING : 1), meanError: left };
  const remainder = rest.share > MIN_SHARE_OF_NOISE ? await explanation.remainder() : {};
  if (remainder.noiseText && !explanation.lead && !(sides.expected.paired ?? sides.actual.paired)?.differs)
    findings.push({ kind: 'noise', text: remainder.noiseText, ...rest });
  else if (rest.share > 1 / 2 || (remainder.outliers && explanation.isLossy)) {
    const { part, ...words } = describeRest(sides, options, role, explanation, remainder);
    findings.push({ kind: 'unexplained', ...words, ...rest, share: part * rest.share });
  }
  const findingViews = steps.map(({ source, adjustments, mask }) => ({
    side: role,
    adjustments,
    ...((isAdjusted(options) || source !== sides[role].picture) && { picture: source }),
    ...(mask !== sides.mask && { mask }),
  }));
  return { findings, findingViews };
}

/** The pixels lack what the side's draws have. A draw list says nothing of the reflection. */
function isOnlyUnseen(claim: Claim, { paired }: Side): boolean {
  const hasEveryDraw = paired?.kept.drawDifferences?.every(({ kind }) => kind !== 'missing') ?? false;
  return hasEveryDraw && isOmission(claim) && claim.edit.name !== 'reflection';
}

/** A strong enough tone makes any picture nearly blank, which explains nothing. */
function blankText({ expected, actual, mask }: PictureSides): string | undefined {
  const colors = [expected, actual].map(({ picture }) => onlyColorOf(picture, mask));
  if (colors.filter(Boolean).length !== 1) return undefined;
  return `${traitsOf(colors[0] ? expected : actual).name} is blank: every pixel is ${colors.find(Boolean)}`;
}

function isRoleSettled({ actual }: Sides, options: CaseOptions): boolean {
  return Boolean(options.adjustOther || isAdjusted(options) || traitsOf(actual).isOurs);
}

/** The side that is changed to match the other, unless the other way proves clearly better. */
function firstRole(sides: Sides, options: CaseOptions): Role {
  const role = adjustedRole(sides, options);
  const onlyOtherRedraws = !sides[role].redraw && sides[OTHER_ROLE[role]].redraw;
  return options.explain && onlyOtherRedraws && !isRoleSettled(sides, options) ? OTHER_ROLE[role] : role;
}

export function explainWarnings(sides: Sides, options: CaseOptions): string[] {
  return options.explain && !sides[firstRole(sides, options)].redraw ? [IDLE_EXPLAIN] : [];
}

async function bestExplanation(
  sides: PictureSides,
  options: CaseOptions,
): Promise<{ role: Role; explanation: Explanation }> {
  const { attribution } = sides[attributedRole(sides)];
  const draws = attribution?.draws.map(({ pass, material, source: { object } }) => ({
    pass,
    object,
    material,
    isReflective: pass === 'water',
  }));
  const clues = attribution && draws && cluesOf(attribution.owners, draws, sides.actual.picture.width);
  const explain = async (role: Role): Promise<{ role: Role; explanation: Explanation; left: number }> => {
    const [{ picture, redraw }, other] = [sides[role], sides[OTHER_ROLE[role]]];
    const isAttributed = role === attributedRole(sides);
    const target = {
      picture: other.picture,
      mask: sides.mask,
      loss: other.loss,
      adjustments: adjustmentsOf(options),
      isUnpainted: traitsOf(other).isUnpainted,
      isOnTrial: traitsOf(other).isOnTrial,
      ...(!isAttributed && { clues }),
    };
    const explanation = await (options.explain && redraw
      ? explainScene(target, redraw, (done, total) => void reportProgress({ done, total, unit: 'draws at most' }))
      : explainPictures(target, { picture, ...(isAttributed && { clues }) }));
    const { steps, meanError } = explanation;
    return { role, explanation, left: (steps.at(-1)?.meanError ?? meanError) / meanError };
  };
  const first = await explain(firstRole(sides, options));
  if (isRoleSettled(sides, options) || first.left < WELL_EXPLAINED_SHARE) return first;
  const second = await explain(OTHER_ROLE[first.role]);
  if (second.left < CLEARLY_LESS * first.left) return second;
  // Only the picture that is not adjusted is taken to be noisy.
  const isNoisy = CLEARLY_LESS * second.left < first.left && (await second.explanation.remainder()).noiseText;
  return isNoisy && !(await first.explanation.remainder()).noiseText ? second : first;
}

/** `part` is the share of the rest that is no noise. */
function describeRest(
  sides: PictureSides,
  options: CaseOptions,
  role: Role,
  { steps, isWarped, wasCutShort, lead }: Explanation,
  { outliers, noiseName }: Remainder,
): Pick<Finding, 'text' | 'object'> & { part: number } {
  const other = traitsOf(sides[OTHER_ROLE[role]]);
  const last = steps.at(-1);
  const whole = last ?? adjustedPair(sides, options);
  const pair = {
    ...whole,
    mask: joinMasks(
      whole.mask,
      outliers?.map((isOut) => 1 - isOut),
    ),
  };
  const moves = role === attributedRole(sides) ? (last?.adjustments ?? adjustmentsOf(options)) : {};
  const { attribution } = steps.some(({ claim }) => claim.kind === 'camera') ? {} : sides[attributedRole(sides)];
  const object =
    attribution &&
    leadingObject(errorByCause(pair, moveValues(attribution.owners, pair.expected, moves), attribution.draws));
  const { redraw } = sides[options.explain ? role : adjustedRole(sides, options)];
  const area = whole.expected.width * whole.expected.height;
  const [inside, all] = [pair, whole].map((each) => meanErrorOf(each) * (area - maskedCount(each.mask)));
  const part = outliers ? inside / all : 1;
  const bounds = outliers && boundsOf(outliers, whole.expected);
  const place = bounds && bounds[2] * bounds[3] <= MAX_SHARE_OF_A_PLACE * area && bounds;
  const clues = [
    isGrey(pair.expected) && !isGrey(pair.actual) && `${other.name} has no colour, only greys`,
    lead && `it is as faint as ${noiseName}, but there is a lead that is not proven: ${lead.text(other.name)}`,
    isWarped && 'the pictures do not line up, as when the camera differs',
    object && `${percentText(object.share)} of ${outliers ? 'what stands out' : 'that'} lies on ${object.name}`,
    place && `it lies within ${rectText(place)}${part < 1 ? `, and the rest is as faint as ${noiseName}` : ''}`,
  ];
  const advice = [
    isAdjusted(options) && 'an adjustment that you gave is not fitted again',
    redraw &&
      !options.explain &&
      `--explain also tests ${redraw.isStored ? 'edits of the draws' : 'camera, day phase, objects, rules and edits'}`,
    wasCutShort && steps.length > 0 && 'the search reached its limit, so apply the remedies and run it again',
  ];
  const tried = redraw && options.explain ? 'nothing that was tried' : 'no tone, shift, blur or overlay';
  const ofPixels = [clues.find(Boolean) || `${tried} accounts for it`, ...advice.filter(Boolean)].join('; ');
  // What the pixels leave unexplained, the draws of a recording may not.
  const paired = traitsOf(sides.actual).isOurs ? sides.expected.paired : undefined;
  const ofDraws = paired?.differs
    ? 'no change to the whole picture accounts for it, so look to the draw differences'
    : 'the draws are equal, which leaves the edges of triangles, 16-bit textures and the order of drawing';
  return {
    part,
    text: paired ? ofDraws : ofPixels,
    ...(object && !isWarped && { object: object.name }),
  };
}

function isGrey(picture: Picture): boolean {
  return wordsOf(picture).every((word) => ((word ^ (word >> 8)) & 0xffff) === 0);
}

function whiteOnBlack(mask: Mask, { width, height }: Size): Picture {
  const words = new Int32Array(mask.length);
  for (let pixel = 0; pixel < words.length; pixel++) words[pixel] = mask[pixel] ? -1 : 255 << 24;
  return { width, height, pixels: new Uint8Array(words.buffer) };
}

/** The flags that set these options. */
export function argumentsOf(fields: object): string[] {
  return Object.entries(fields).flatMap(([name, value]) => {
    const option = CASE_OPTIONS[name as keyof CaseOptions];
    const written = flagName(option);
    if (value === true) return [written];
    if (!option.isRepeatable) return [written, String(value)];
    const values = Array.isArray(value) ? value : Object.entries(value).map((pair) => pair.join('='));
    return values.flatMap((each) => [written, each.by ? `${each.object}:${each.by}` : String(each)]);
  });
}
