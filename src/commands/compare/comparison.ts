/** Holds a frame to a reference picture. Where the picture came from, and how the frame is built, is the caller's business. */
import { InputError } from '../../core/errors.ts';
import { formatRecord } from '../../core/json.ts';
import { reportProgress } from '../../core/progress.ts';
import { numberText } from '../../core/wording.ts';
import { type Causes, causeText, leadingObject } from '../../explain/causes.ts';
import { type Finding, findingText } from '../../explain/findings.ts';
import { errorDespiteTone, fitPhase, fitText, type PhaseFit } from '../../explain/phase-fit.ts';
import { joinChanges } from '../../explain/redraw.ts';
import type { RuleName } from '../../game/rules.ts';
import { meanErrorOf } from '../../image/evidence.ts';
import { measure, type PicturePair } from '../../image/metrics.ts';
import type { Picture } from '../../image/picture.ts';
import { encodePng } from '../../image/png.ts';
import { breaches, hasLimit } from '../../image/tolerance.ts';
import { type CandidateResult, type RuleTrial, type Verdict, verdict } from '../../report/results.ts';
import type { CaseOptions } from '../../source/options.ts';
import type { Areas } from '../../source/screenshot.ts';
import { adjustedPair, findingsOf, type Subject } from '../batch/findings.ts';
import { examinePixels } from '../batch/judge.ts';
import { type CaseJob, keepFrame, keepView } from '../batch/keep.ts';
import { draw, drawPixels } from '../draw.ts';
import { type Open, redrawOf } from './redraw.ts';
import { ruleCombinations } from './trials.ts';

const SHARE_WORTH_A_LINE = 0.2;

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
  /** It is read once our own picture is there, by which a raw file's byte order is told. */
  readonly candidate?: { readonly path: string; read(render: Picture): { picture: Picture; notes: readonly string[] } };
  /** The day phase that came with the screenshot, if any did. */
  readonly recordedPhase?: number | null;
}

export async function compareFrame(job: ComparisonJob, comparison: Comparison): Promise<Verdict> {
  const { open, screenshot, mask, regions, recordedPhase = null } = comparison;
  const drawWith = async (options: CaseOptions): Promise<Picture> => {
    const still = await open(options);
    return (await drawPixels(still.frame, { ...options, raster: options.raster ?? still.raster })).rendered.picture;
  };
  let candidate: { picture: Picture; notes: readonly string[] } | undefined;
  /** Our render against what it should look like. With a candidate and a screenshot, the adjustments are not meant for it. */
  const pairWith = (render: Picture): PicturePair => {
    candidate ??= comparison.candidate?.read(render);
    if (screenshot && candidate) return { expected: screenshot, actual: render, mask };
    return adjustedPair(subjectOf(render, screenshot, candidate?.picture, mask), job.options);
  };

  // A phase that a suite gives is settled.
  const wantsFit = job.options.fitAtmosphere && job.options.atmosphereSeconds === undefined;
  const errorAt = async (atmosphereSeconds: number): Promise<number> =>
    errorDespiteTone(pairWith(await drawWith({ ...job.options, atmosphereSeconds })));
  const fit = wantsFit ? await fitPhase(await dayOf(job, open), errorAt, recordedPhase) : undefined;
  const options = fit ? { ...job.options, atmosphereSeconds: fit.seconds } : job.options;

  const still = await open(options);
  const { rendered, dump } = await draw(still, { ...options, attribution: true });
  const { picture: render } = rendered;
  candidate ??= comparison.candidate?.read(render);
  const isOursOnTrial = comparison.isScene && !(screenshot && candidate);
  const subject: Subject = {
    ...subjectOf(render, screenshot, candidate?.picture, mask),
    owners: rendered.owners ?? undefined,
    draws: dump.draws,
    redraw: isOursOnTrial ? redrawOf(open, options, { still, rendered, dump }) : undefined,
  };
  const pair = adjustedPair(subject, options);
  const measured = examinePixels({ ...pair, regions }, options);
  const { findings, findingViews } = await findingsOf(job, subject, measured.metrics.meanError);
  const trials = await trialsOf(job, async (rules) =>
    meanErrorOf(pairWith(await drawWith(joinChanges(options, { rules })))),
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
  const reasons = [...broken, ...headlines(findings, measured.causes), ...(fit ? [phaseLine(fit, recordedPhase)] : [])];
  const idle =
    options.explain && !subject.redraw ? ['--explain draws our frame again, which cannot explain this pair'] : [];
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
  screenshot: Picture | undefined,
  candidate: Picture | undefined,
  mask: Areas['mask'],
): Subject {
  const [theirs, ours] = ['the screenshot', 'the render'];
  if (!candidate)
    return {
      expected: screenshot ?? render,
      actual: render,
      mask,
      side: 'actual',
      names: { expected: theirs, actual: ours },
    };
  const names = { expected: screenshot ? theirs : ours, actual: 'the candidate' };
  return { expected: screenshot ?? render, actual: candidate, mask, side: 'expected', names, isSymmetric: true };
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
  return [...first.map(findingText), ...(object ? [object] : passes).map(causeText)];
}

function phaseLine(fit: PhaseFit, recorded: number | null): string {
  return fitText(fit) + (recorded === null ? '' : `; the capture says ${numberText(recorded)} s`);
}

function candidateResult(
  { candidate, screenshot, mask }: Comparison,
  picture: Picture,
  render: Picture,
  { threshold }: CaseOptions,
): CandidateResult {
  return {
    path: candidate?.path ?? '',
    reference: screenshot ? 'screenshot' : 'render',
    againstRender: measure({ expected: render, actual: picture, mask }, threshold),
    ...(screenshot && { renderAgainstScreenshot: measure({ expected: screenshot, actual: render, mask }, threshold) }),
  };
}
