/** Holds a frame to a reference picture. Where the picture came from, and how the frame is built, is the caller's business. */
import { remember } from '../../core/collections.ts';
import { InputError } from '../../core/errors.ts';
import { formatRecord } from '../../core/json.ts';
import { f32 } from '../../core/math.ts';
import { reportProgress } from '../../core/progress.ts';
import { numberText } from '../../core/wording.ts';
import { type Causes, causeText, leadingObject } from '../../explain/causes.ts';
import { joinChanges } from '../../explain/claims.ts';
import { type Finding, findingText } from '../../explain/findings.ts';
import { errorDespiteTone, fitPhase, fitText, type PhaseError, type PhaseFit } from '../../explain/phase-fit.ts';
import type { FramePairing } from '../../frame/diff/by-geometry/pair-frames.ts';
import type { Frame } from '../../frame/frame.ts';
import type { Capture } from '../../game/camera/capture.ts';
import type { RuleName } from '../../game/rules.ts';
import { drawPixels } from '../../gpu/drawing.ts';
import { type Metrics, meanErrorOf, measure, type PicturePair } from '../../image/metrics.ts';
import type { Picture } from '../../image/picture.ts';
import { encodePng } from '../../image/png.ts';
import { breaches, hasLimit } from '../../image/tolerance.ts';
import { type CandidateResult, type RuleTrial, type Verdict, verdict } from '../../report/results.ts';
import { readCandidate } from '../../source/candidate.ts';
import { draw } from '../../source/draw.ts';
import { type CaseOptions, isAdjusted } from '../../source/options.ts';
import type { Areas } from '../../source/screenshot.ts';
import { adjustedPair, findingsOf, type Subject } from '../batch/findings.ts';
import { examinePixels } from '../batch/judge.ts';
import { type CaseJob, keepFrame, keepView } from '../batch/keep.ts';
import { type Open, redrawOf } from './redraw.ts';
import { ruleCombinations } from './trials.ts';

const SHARE_WORTH_A_LINE = 0.2;
/** About as many as a fit draws. Only the progress uses it. */
const PHASES_TRIED = 150;
/** That of the game's clock. Against a recording, even a sun that is slightly off is a draw difference. */
const CLOCK_STEP_SECONDS = 0.001;
/** Beside vertex colours, pixels only choose among the phases that light the scene alike. */
const PIXEL_WEIGHT = 0.25;
/** A recording with a lower mean error differs by the rounding of its camera alone, or by what its draws show. */
const ROUNDING_LEVELS = 0.01;

export interface ComparisonJob extends CaseJob {
  /** The rules of `--try`. */
  readonly tried?: readonly RuleName[];
}

/** At least one of `screenshot` and `candidate` is given. Both have the frame's size. */
export interface Comparison extends Areas {
  readonly open: Open;
  /** False for a stored frame, which takes no other camera, phase or objects. */
  readonly isScene: boolean;
  readonly screenshot?: Picture;
  /** The screenshot is a recording as we draw it: it has no noise and no gamma, and its HUD is masked. */
  readonly isRecorded?: boolean;
  /** It is read once our own picture is there, by which a raw file's byte order is told. */
  readonly candidate?: { readonly path: string; read(render: Picture): { picture: Picture; notes: readonly string[] } };
  /** The day phase that came with the screenshot, if any did. */
  readonly recordedPhase?: number | null;
}

/**
 * The day phase, if the options ask for it. One that a suite gives is settled.
 *
 * @param colorErrorOf for a recording. Its vertex colours show the hour better than its pixels, in which another hour
 *   can make up for a real difference, such as fog that is off.
 */
export async function fitOf(
  job: CaseJob,
  comparison: Comparison,
  colorErrorOf?: FramePairing['colorErrorOf'],
): Promise<PhaseFit | undefined> {
  if (!job.options.fitAtmosphere || job.options.atmosphereSeconds !== undefined) return undefined;
  const { open, recordedPhase } = comparison;
  const meanErrors = new Map<number, number>();
  let done = 0;
  const errorAt = async (atmosphereSeconds: number): Promise<number> => {
    await reportProgress({ done: Math.min(++done, PHASES_TRIED), total: PHASES_TRIED });
    const { frame, ...pair } = await pairWith(comparison, { ...job.options, atmosphereSeconds });
    if (!colorErrorOf) return errorDespiteTone(pair);
    const meanError = remember(meanErrors, atmosphereSeconds, () => meanErrorOf(pair));
    return colorErrorOf(frame) + PIXEL_WEIGHT * f32(Math.log2(1 + meanError));
  };
  const fit = await fitPhase(await dayOf(job, open), errorAt, recordedPhase, colorErrorOf && CLOCK_STEP_SECONDS);
  const inLevels = ({ seconds, meanError }: PhaseError): PhaseError => ({
    seconds,
    meanError: meanErrors.get(seconds) ?? meanError,
  });
  return { ...fit, ...inLevels(fit), runnerUp: fit.runnerUp && inLevels(fit.runnerUp) };
}

/** Our render against what it should look like. With a candidate and a screenshot, the adjustments are not meant for it. */
async function pairWith(
  { open, screenshot, candidate, mask }: Comparison,
  options: CaseOptions,
): Promise<PicturePair & { frame: Frame }> {
  const still = await open(options);
  const { frame } = still;
  const { picture: render } = (await drawPixels(frame, { ...options, raster: options.raster ?? still.raster }))
    .rendered;
  if (screenshot && candidate) return { frame, expected: screenshot, actual: render, mask };
  return { frame, ...adjustedPair(subjectOf(render, { screenshot, mask }, candidate?.read(render).picture), options) };
}

export async function compareFrame(job: ComparisonJob, comparison: Comparison, fit?: PhaseFit): Promise<Verdict> {
  const { open, screenshot, regions, recordedPhase = null } = comparison;
  const options = fit ? { ...job.options, atmosphereSeconds: fit.seconds } : job.options;

  const still = await open(options);
  const { rendered, dump } = await draw(still, { ...options, attribution: true });
  const { picture: render } = rendered;
  const candidate = comparison.candidate?.read(render);
  const isOursOnTrial = comparison.isScene && !(screenshot && candidate) && !options.adjustOther;
  const subject: Subject = {
    ...subjectOf(render, comparison, candidate?.picture),
    owners: rendered.owners ?? undefined,
    draws: dump.draws,
    redraw: isOursOnTrial ? redrawOf(open, options, { still, rendered, dump }) : undefined,
  };
  const pair = adjustedPair(subject, options);
  const measured = examinePixels({ ...pair, regions }, options);
  const isRounding = comparison.isRecorded && !candidate && measured.metrics.meanError < ROUNDING_LEVELS;
  const { findings, findingViews } = await findingsOf(job, subject, isRounding ? 0 : measured.metrics.meanError);
  const trials = await trialsOf(job, async (rules) =>
    meanErrorOf(await pairWith(comparison, joinChanges(options, { rules }))),
  );

  const renderPng = encodePng(render);
  const view = keepView(job, {
    ...pair,
    findingViews,
    ...(pair.actual === render && { actualPng: renderPng }),
    ...(screenshot && candidate && { render }),
  });
  keepFrame(job, renderPng, formatRecord(dump));

  const broken = breaches(measured.metrics, options);
  const statusIfGood = hasLimit(options) ? 'passed' : 'measured';
  const reasons = [
    ...broken,
    ...(isRounding ? [] : headlines(findings, measured.causes)),
    ...(fit ? [phaseLine(fit, recordedPhase)] : []),
  ];
  const idle =
    options.explain && !subject.redraw
      ? [
          '--explain does nothing here: it needs a frame of ours that can be drawn again, as the picture that is adjusted',
        ]
      : [];
  return {
    ...verdict(broken.length > 0 ? 'changed' : statusIfGood, reasons),
    ...measured,
    findings,
    trials,
    candidate: candidate && candidateResult(comparison, candidate.picture, render, options),
    fit,
    coverage: dump.coverage,
    warnings: [...still.warnings, ...idle],
    notes: [...still.notes, ...comparison.notes, ...(candidate?.notes ?? [])],
    ...view,
  };
}

/** Adjustments make the reference look like a candidate, and our render like a screenshot. */
function subjectOf(
  render: Picture,
  { screenshot, mask, isRecorded }: Pick<Comparison, 'screenshot' | 'isRecorded' | 'mask'>,
  candidate: Picture | undefined,
): Subject {
  const [theirs, ours] = [isRecorded ? 'the recording' : 'the screenshot', 'the render'];
  if (!candidate)
    return {
      expected: screenshot ?? render,
      actual: render,
      mask,
      side: 'actual',
      unpainted: isRecorded ? 'expected' : undefined,
      names: { expected: theirs, actual: ours },
    };
  const names = { expected: screenshot ? theirs : ours, actual: 'the candidate' };
  const reference = screenshot
    ? { expected: screenshot, isForeign: true }
    : { expected: render, unpainted: 'expected' as const };
  return { ...reference, actual: candidate, mask, side: 'expected', names, isSymmetric: true };
}

/** The first reading settles a raw file's byte order, and the file is not read again. */
export function candidateAt(path: string, capture: Capture | undefined, options: CaseOptions): Comparison['candidate'] {
  let candidate: ReturnType<typeof readCandidate> | undefined;
  const read = (render: Picture): ReturnType<typeof readCandidate> => {
    candidate ??= readCandidate(path, render, capture, options);
    return candidate;
  };
  return { path, read };
}

async function dayOf({ name, options }: CaseJob, open: Open): Promise<number> {
  const seconds = (await open(options)).mission?.sky?.schedule.cycleSeconds ?? 0;
  if (seconds <= 0) throw new InputError(`${name}: the mission has no day schedule, so there is no phase to fit`);
  return seconds;
}

async function trialsOf(
  { tried }: ComparisonJob,
  errorWith: (rules: NonNullable<CaseOptions['rules']>) => Promise<number>,
): Promise<RuleTrial[] | undefined> {
  if (!tried) return undefined;
  const combinations = ruleCombinations(tried);
  const trials: RuleTrial[] = [];
  for (const rules of combinations) {
    await reportProgress({ done: trials.length, total: combinations.length });
    trials.push({ rules, meanError: await errorWith(rules) });
  }
  return trials.sort((a, b) => a.meanError - b.meanError);
}

/** The first finding. Where the findings leave most of the error, also where that error lies. */
function headlines(findings: readonly Finding[] = [], causes: Causes | undefined): string[] {
  const first = findings.filter(({ kind }) => kind !== 'unexplained').slice(0, 1);
  if (!causes || (first.length > 0 && findings.at(-1)?.kind !== 'unexplained')) return first.map(findingText);
  const object = leadingObject(causes);
  const passes = causes.pass.filter(({ share }, rank) => (rank === 0 ? share > 0 : share >= SHARE_WORTH_A_LINE));
  return [
    ...first.map(findingText),
    ...(object ? [causeText(object)] : passes.map((pass) => `${causeText(pass)} (by pass)`)),
  ];
}

function phaseLine(fit: PhaseFit, recorded: number | null): string {
  return fitText(fit) + (recorded === null ? '' : `; the capture says ${numberText(recorded)} s`);
}

function candidateResult(
  { candidate, screenshot, mask }: Comparison,
  picture: Picture,
  render: Picture,
  options: CaseOptions,
): CandidateResult {
  const against = (expected: Picture, actual: Picture): Metrics =>
    measure({ expected, actual, mask }, options.threshold);
  return {
    path: candidate?.path ?? '',
    reference: screenshot ? 'screenshot' : 'render',
    againstRender: against(render, picture),
    ...(screenshot && { renderAgainstScreenshot: against(screenshot, render) }),
    ...(screenshot && isAdjusted(options) && { unadjusted: against(screenshot, picture) }),
  };
}
