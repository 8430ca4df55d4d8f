import { InputError } from '../../core/errors.ts';
import { formatRecord } from '../../core/json.ts';
import { numberText } from '../../core/wording.ts';
import { causeText } from '../../explain/causes.ts';
import { fitPhase, fitText, type PhaseFit } from '../../explain/phase-fit.ts';
import { measureLevels } from '../../image/metrics.ts';
import { encodePngAsync } from '../../image/png.ts';
import { breaches, hasLimit } from '../../image/tolerance.ts';
import { type Verdict, verdict } from '../../report/results.ts';
import { identify, nounOf, openSource, openStill } from '../../source/kinds.ts';
import { readScreenshot, type Screenshot } from '../../source/screenshot.ts';
import { examinePixels } from '../batch/judge.ts';
import { type CaseJob, keepFrame, keepView } from '../batch/keep.ts';
import { draw, drawPixels } from '../draw.ts';

const SHARE_WORTH_A_LINE = 0.2;

export interface CompareJob extends CaseJob {
  readonly path: string;
}

export async function compareTask(job: CompareJob): Promise<Verdict> {
  const { path, options } = job;
  const { capture, mission } = await openSource(path, options);
  if (!capture)
    throw new InputError(`${path}: ${nounOf(identify(path).kind)} has no screenshot; compare takes captures`);
  const screenshot = readScreenshot(path, capture, options);
  // A phase that a suite gives is settled.
  const wantsFit = options.fitAtmosphere && options.atmosphereSeconds === undefined;
  const fit = wantsFit ? await fitOf(job, screenshot, mission?.sky?.schedule.cycleSeconds ?? 0) : undefined;
  const still = await openStill(path, fit ? { ...options, atmosphereSeconds: fit.seconds } : options);
  const { rendered, dump } = await draw(still, { ...options, attribution: true });
  const evidence = { ...screenshot, actual: rendered.picture, owners: rendered.owners ?? undefined, draws: dump.draws };

  const encoding = encodePngAsync(rendered.picture);
  const measured = examinePixels(evidence, options);
  const actualPng = await encoding;
  const view = await keepView(job, { ...evidence, actualPng });
  keepFrame(job, actualPng, formatRecord(dump));

  const broken = breaches(measured.metrics, options);
  const recorded = capture.clocks.atmosphereSeconds;
  const reasons = [
    ...broken,
    ...(measured.causes?.pass ?? [])
      .filter(({ share }, rank) => (rank === 0 ? share > 0 : share >= SHARE_WORTH_A_LINE))
      .map(causeText),
    ...(fit ? [fitText(fit) + (recorded === null ? '' : `; the capture says ${numberText(recorded)} s`)] : []),
  ];
  const statusIfGood = hasLimit(options) ? 'passed' : 'measured';
  const status = broken.length > 0 ? 'changed' : statusIfGood;
  const [warnings, notes] = [still.warnings, [...still.notes, ...screenshot.notes]];
  return { ...verdict(status, reasons), ...measured, fit, coverage: dump.coverage, warnings, notes, ...view };
}

function fitOf({ path, options }: CompareJob, { expected, mask }: Screenshot, daySeconds: number): Promise<PhaseFit> {
  if (daySeconds <= 0) throw new InputError(`${path}: the mission has no day schedule, so there is no phase to fit`);
  return fitPhase(daySeconds, async (atmosphereSeconds) => {
    const { frame } = await openStill(path, { ...options, atmosphereSeconds });
    const { picture } = (await drawPixels(frame, options)).rendered;
    return measureLevels({ expected, actual: picture, mask }).meanError;
  });
}
