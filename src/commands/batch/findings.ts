/** From a case's two pictures to its findings: the user's adjustments, the search, the remedies and the written mask. */
import { InputError } from '../../core/errors.ts';
import { reportProgress } from '../../core/progress.ts';
import { percentText } from '../../core/wording.ts';
import { errorByCause, leadingObject, segmentsOf } from '../../explain/causes.ts';
import { type Explanation, explainPictures, explainScene } from '../../explain/explain.ts';
import type { Finding } from '../../explain/findings.ts';
import { FINDING_TRAITS, type FindingKind } from '../../explain/kinds.ts';
import type { Redraw } from '../../explain/redraw.ts';
import { adjustPicture, maskUncovered } from '../../image/adjust.ts';
import type { Mask } from '../../image/mask.ts';
import { onlyColorOf, type PicturePair } from '../../image/metrics.ts';
import type { Picture, Size } from '../../image/picture.ts';
import { encodePng } from '../../image/png.ts';
import { moveValues } from '../../image/resample.ts';
import type { CasePictures, FindingView } from '../../report/view.ts';
import { adjustmentsOf, CASE_OPTIONS, type CaseOptions, isAdjusted } from '../../source/options.ts';
import { type CaseJob, maskRemedy } from './keep.ts';

type Side = FindingView['side'];

const OTHER_SIDE = { expected: 'actual', actual: 'expected' } as const;
/** With less than this share of the error left, adjusting the other picture is not tried. */
const WELL_EXPLAINED = 0.05;

/** Two pictures of one size, before any adjustment. */
export interface Subject extends PicturePair, Pick<CasePictures, 'draws'> {
  /** The picture that is adjusted to match the other, unless `adjustOther` is set. `owners` are of its pixels. */
  readonly side: Side;
  readonly owners?: Int32Array;
  /** What findings call the pictures, such as `the screenshot`. */
  readonly names: Readonly<Record<Side, string>>;
  /** Whether either picture may be the one that was blurred or painted over. */
  readonly isSymmetric?: boolean;
  /** The picture that has nothing painted over it, or only under the mask. */
  readonly unpainted?: Side;
  /** Neither picture is ours, so a claim that could be turned round names both. */
  readonly isForeign?: boolean;
  /** Draws the picture of `side` again. Only `explain` uses it. */
  readonly redraw?: Redraw;
}

export interface Found {
  readonly findings?: readonly Finding[];
  readonly findingViews?: CasePictures['findingViews'];
}

/** The pair that is measured: with the adjustments that the options ask for. */
export function adjustedPair(subject: Subject, options: CaseOptions): PicturePair & Pick<Subject, 'owners' | 'draws'> {
  const adjustments = adjustmentsOf(options);
  const side = options.adjustOther ? OTHER_SIDE[subject.side] : subject.side;
  const { expected, actual, owners, draws } = subject;
  const mask = maskUncovered(subject.mask, expected, adjustments);
  if (mask && !mask.includes(0)) throw new InputError(`--shift ${options.shift} leaves no pixel to measure`);
  return {
    ...{ expected, actual, mask, draws },
    [side]: adjustPicture(subject[side], adjustments, subject[OTHER_SIDE[side]]),
    owners: owners && side === subject.side ? moveValues(owners, expected, adjustments) : owners,
  };
}

/** `meanError` is that of the adjusted pair. A mask that a remedy names is written to the report's folder. */
export async function findingsOf(job: CaseJob, subject: Subject, meanError: number): Promise<Found> {
  if (job.options.findings === false) return {};
  if (meanError === 0) return { findings: [] };
  const blank = blankText(subject);
  if (blank) return { findings: [{ kind: 'unexplained', text: blank, share: 1, meanError }] };
  const { side, explanation } = await bestExplanation(subject, job.options);
  const { steps } = explanation;
  const isReversed = side !== subject.side && !job.options.adjustOther;
  const findings = steps.map(({ claim, ...step }, at): Finding => {
    const { change, adjustments, overlay, object, equivalentRules } = claim;
    const kind = claim.kind as FindingKind;
    const fields = {
      ...change,
      ...adjustments,
      ...(overlay && { masks: overlay.rects }),
      ...(isReversed && adjustments && { adjustOther: true }),
    };
    const comparedWith =
      subject.isForeign && FINDING_TRAITS[kind].isRelative ? `, compared with ${subject.names[side]}` : '';
    const png = overlay && !overlay.rects && encodePng(whiteOnBlack(overlay.mask, subject.expected));
    return {
      kind,
      text: claim.text(subject.names[OTHER_SIDE[side]]) + comparedWith,
      share: Math.max(0, ((steps[at - 1]?.meanError ?? meanError) - step.meanError) / meanError),
      meanError: step.meanError,
      ...(png ? maskRemedy(job.report.folder, png) : { remedy: argumentsOf(fields), fields }),
      ...(object && { object }),
      ...(claim.summary && { summary: claim.summary(subject.names[OTHER_SIDE[side]]) }),
      ...(equivalentRules && { equivalentRules }),
    };
  });
  const left = steps.at(-1)?.meanError ?? meanError;
  if (left > meanError / 2) {
    const described = describeRest(subject, job.options, side, explanation);
    findings.push({ kind: 'unexplained', ...described, share: left / meanError, meanError: left });
  }
  const findingViews = steps.map(({ source, adjustments, mask }) => ({
    side,
    adjustments,
    ...((isAdjusted(job.options) || source !== subject[side]) && { picture: source }),
    ...(mask !== subject.mask && { mask }),
  }));
  return { findings, findingViews };
}

/** A strong enough tone makes any picture nearly blank, which explains nothing. */
function blankText(subject: Subject): string | undefined {
  const colors = [subject.expected, subject.actual].map((picture) => onlyColorOf(picture, subject.mask));
  if (colors.filter(Boolean).length !== 1) return undefined;
  return `${subject.names[colors[0] ? 'expected' : 'actual']} is blank: every pixel is ${colors.find(Boolean)}`;
}

async function bestExplanation(
  subject: Subject,
  options: CaseOptions,
): Promise<{ side: Side; explanation: Explanation }> {
  const adjustments = adjustmentsOf(options);
  const { owners, draws } = subject;
  const segments = (): Int32Array | undefined =>
    owners &&
    draws &&
    segmentsOf(
      owners,
      draws.map(({ pass, source }) => ({ pass, object: source.object })),
    );
  const explain = async (side: Side): Promise<{ side: Side; explanation: Explanation; left: number }> => {
    const target = {
      picture: subject[OTHER_SIDE[side]],
      mask: subject.mask,
      adjustments,
      isUnpainted: subject.unpainted === OTHER_SIDE[side],
      ...(side !== subject.side && { segments }),
    };
    const redraw = options.explain && side === subject.side ? subject.redraw : undefined;
    const explanation = await (redraw
      ? explainScene(target, redraw, (done, total) => void reportProgress({ done, total, unit: 'draws at most' }))
      : explainPictures(target, { picture: subject[side], ...(side === subject.side && { segments }) }));
    const { steps, meanError } = explanation;
    return { side, explanation, left: (steps.at(-1)?.meanError ?? meanError) / meanError };
  };
  const first = await explain(options.adjustOther ? OTHER_SIDE[subject.side] : subject.side);
  const isSideSettled = options.adjustOther || isAdjusted(options);
  if (!subject.isSymmetric || isSideSettled || first.left < WELL_EXPLAINED) return first;
  const second = await explain(OTHER_SIDE[subject.side]);
  return second.left < 0.8 * first.left ? second : first;
}

function describeRest(
  subject: Subject,
  options: CaseOptions,
  side: Side,
  { steps, isWarped, wasCutShort }: Explanation,
): Pick<Finding, 'text' | 'object'> {
  const last = steps.at(-1);
  const { owners, draws, expected } = subject;
  const pair = last ?? adjustedPair(subject, options);
  const moves = side === subject.side ? (last?.adjustments ?? adjustmentsOf(options)) : {};
  const ownersHold = owners && draws && !steps.some(({ claim }) => claim.kind === 'camera');
  const object = ownersHold ? leadingObject(errorByCause(pair, moveValues(owners, expected, moves), draws)) : undefined;
  const clues = [
    isWarped && 'the pictures do not line up, as when the camera differs',
    object && `${percentText(object.share)} of that lies on ${object.name}`,
  ];
  const advice = [
    isAdjusted(options) && 'an adjustment that you gave is not fitted again',
    subject.redraw && !options.explain && '--explain also tests camera, day phase, objects and rules',
    wasCutShort && steps.length > 0 && 'the search ran out of draws, so apply the remedies and run it again',
  ];
  const tried = subject.redraw && options.explain ? 'nothing that was tried' : 'no tone, shift, blur or overlay';
  const text = [clues.find(Boolean) || `${tried} accounts for it`, ...advice.filter(Boolean)].join('; ');
  return { text, ...(object && !isWarped && { object: object.name }) };
}

function whiteOnBlack(mask: Mask, { width, height }: Size): Picture {
  const words = new Int32Array(mask.length);
  for (let pixel = 0; pixel < words.length; pixel++) words[pixel] = mask[pixel] ? -1 : 255 << 24;
  return { width, height, pixels: new Uint8Array(words.buffer) };
}

/** The flags that set these options. */
function argumentsOf(fields: object): string[] {
  return Object.entries(fields).flatMap(([name, value]) => {
    const { flag, isRepeatable } = CASE_OPTIONS[name as keyof CaseOptions];
    const [written] = String(flag).split(' ');
    if (value === true) return [written];
    if (!isRepeatable) return [written, String(value)];
    const values = Array.isArray(value) ? value : Object.entries(value).map((pair) => pair.join('='));
    return values.flatMap((each) => [written, each.by ? `${each.object}:${each.by}` : String(each)]);
  });
}
