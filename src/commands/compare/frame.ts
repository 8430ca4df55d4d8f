/** Measures our frame of one case, or a candidate's. Where the pictures came from is the caller's business. */

import { compareSides } from '../../comparison/comparison.ts';
import { explainWarnings } from '../../comparison/findings.ts';
import { type PictureSides, pictureSidesOf } from '../../comparison/pair.ts';
import { POLICIES } from '../../comparison/policy.ts';
import type { Reason } from '../../comparison/reasons.ts';
import { redrawOf, storedRedrawOf } from '../../comparison/redraw.ts';
import { drawnSide } from '../../comparison/side.ts';
import { verdictOf } from '../../comparison/verdict.ts';
import { formatRecord } from '../../core/json.ts';
import { numberText } from '../../core/wording.ts';
import { fitText, type PhaseFit } from '../../explain/phase-fit.ts';
import type { RuleName } from '../../game/rules.ts';
import { type Metrics, measure } from '../../image/metrics.ts';
import type { Picture } from '../../image/picture.ts';
import { encodePng } from '../../image/png.ts';
import type { CandidateResult, CaseOutcome } from '../../report/results-schema.ts';
import { type CaseOptions, isAdjusted } from '../../source/options.ts';
import { type CaseJob, keepComparison, keepFrame } from '../batch/keep.ts';
import { type Lineup, sidesOf, withDrawList } from './lineup.ts';
import { trialsOf } from './sweeps.ts';

export interface FrameJob extends CaseJob {
  /** The rules of `--try`. */
  readonly tried?: readonly RuleName[];
  /** How many more processes a search may start. */
  readonly helperCount?: number;
}

export async function compareFrame(job: FrameJob, lineup: Lineup, fit?: PhaseFit): Promise<CaseOutcome> {
  const { scene, reference, candidate } = lineup;
  const options = fit ? { ...job.options, atmosphereSeconds: fit.seconds } : job.options;
  const still = await scene.still(options);
  const drawn = await drawnSide('render', still, options);
  if (options.explain || job.tried) lineup.trials.setFirst(options, still, drawn.rendered);
  const redraw = scene.capture
    ? redrawOf(lineup.trials, options, still)
    : storedRedrawOf(still, drawn.rendered, options);
  const render = { ...drawn, redraw, png: encodePng(drawn.picture), coverage: drawn.dump.coverage };
  const sides = sidesOf(await withDrawList(lineup, still, options), render);
  const comparison = await compareSides(sides, POLICIES.compare, options);
  const trials = job.tried && (await trialsOf(job.tried, lineup, options));

  const { status, reasons } = verdictOf(comparison, options);
  const verdict = { status, reasons: [...reasons, ...(fit ? [phaseReason(fit, lineup)] : [])] };
  const outcome = keepComparison(job, comparison, verdict, { isShown: true, render: reference && candidate && render });
  keepFrame(job, render.png, formatRecord(render.dump));
  return {
    ...outcome,
    trials,
    candidate: candidate && candidateResult(candidate.path, pictureSidesOf(sides), render.picture, options),
    fit,
    warnings: [...outcome.warnings, ...explainWarnings(sides, options)],
  };
}

function phaseReason(fit: PhaseFit, { scene, reference }: Lineup): Reason {
  const recorded = reference?.paired ? null : (scene.capture?.clocks.atmosphereSeconds ?? null);
  const detail = fitText(fit) + (recorded === null ? '' : `; the capture says ${numberText(recorded)} s`);
  return { code: 'phase-fit', subject: fit.clarity, figures: { seconds: fit.seconds }, detail };
}

function candidateResult(
  path: string,
  { expected, actual, mask }: PictureSides,
  render: Picture,
  options: CaseOptions,
): CandidateResult {
  const against = (expected: Picture, actual: Picture): Metrics =>
    measure({ expected, actual, mask }, options.threshold);
  const againstRender = against(render, actual.picture);
  if (expected.picture === render) return { path, reference: 'render', againstRender };
  return {
    path,
    reference: 'screenshot',
    againstRender,
    renderAgainstScreenshot: against(expected.picture, render),
    ...(isAdjusted(options) && { unadjusted: against(expected.picture, actual.picture) }),
  };
}
