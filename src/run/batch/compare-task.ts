import { InputError } from '../../core/errors.ts';
import { readInput } from '../../core/files.ts';
import { formatRecord } from '../../core/json.ts';
import { numberText } from '../../core/wording.ts';
import { causeText } from '../../explain/causes.ts';
import { fitPhase, fitText, type PhaseFit } from '../../explain/phase-fit.ts';
import { parseCapture } from '../../game/camera/capture.ts';
import { measureLevels } from '../../image/metrics.ts';
import { encodePngAsync } from '../../image/png.ts';
import { breaches, hasLimit } from '../../image/tolerance.ts';
import { type Verdict, verdict } from '../../report/results.ts';
import { isBundle } from '../file-names.ts';
import { DEFAULT_RASTER } from '../options.ts';
import type { Studio } from '../studio.ts';
import type { CompareOptions } from './compare.ts';
import { examinePixels } from './judge.ts';
import { keepFrame, keepView } from './keep.ts';
import type { Errand } from './run-batch.ts';
import { readScreenshot, type Screenshot } from './screenshot.ts';

const SHARE_WORTH_A_LINE = 0.2;

type CompareErrand = Errand<{ readonly path: string }, CompareOptions>;

export default async function compareTask(errand: CompareErrand, studio: Studio): Promise<Verdict> {
  const { path, options } = errand;
  if (isBundle(path)) throw new InputError(`${path}: a bundle has no screenshot; compare takes captures`);
  const capture = parseCapture(readInput(path, 'jsonBytes'), path);
  const screenshot = readScreenshot(path, capture, options);
  // A phase that a suite gives is settled.
  const fit =
    options.fitAtmosphere && options.atmosphereSeconds === undefined
      ? await fitOf(errand, screenshot, studio)
      : undefined;
  const still = await studio.still(path, fit ? { ...options, atmosphereSeconds: fit.seconds } : options);
  const { rendered, dump } = await studio.draw(still, { ...options, attribution: options.raster !== 'hardware' });
  const evidence = { ...screenshot, actual: rendered.picture, owners: rendered.owners ?? undefined, draws: dump.draws };

  const encoding = encodePngAsync(rendered.picture);
  const findings = examinePixels(evidence, options);
  const actualPng = await encoding;
  const [view] = await Promise.all([
    keepView(errand, { ...evidence, actualPng }),
    keepFrame(errand, actualPng, formatRecord(dump)),
  ]);

  const broken = breaches(findings.metrics, options);
  const recorded = capture.clocks.atmosphereSeconds;
  const reasons = [
    ...broken,
    ...(findings.causes?.pass ?? [])
      .filter(({ share }, rank) => (rank === 0 ? share > 0 : share >= SHARE_WORTH_A_LINE))
      .map(causeText),
    ...(fit ? [fitText(fit) + (recorded === null ? '' : `; the capture says ${numberText(recorded)} s`)] : []),
  ];
  const statusIfGood = hasLimit(options) ? 'passed' : 'measured';
  const status = broken.length > 0 ? 'changed' : statusIfGood;
  return { ...verdict(status, reasons), ...findings, fit, coverage: dump.coverage, warnings: still.warnings, ...view };
}

async function fitOf(
  { path, options }: CompareErrand,
  { expected, mask }: Screenshot,
  studio: Studio,
): Promise<PhaseFit> {
  const daySeconds = await studio.dayLengthSeconds(path, options);
  if (daySeconds <= 0) throw new InputError(`${path}: the mission has no day schedule, so there is no phase to fit`);
  const { raster = DEFAULT_RASTER, adapter } = options;
  return fitPhase(daySeconds, async (atmosphereSeconds) => {
    const { frame } = await studio.still(path, { ...options, atmosphereSeconds });
    const { picture } = await studio.withRenderer(adapter, (renderer) => renderer.render(frame, { raster }));
    return measureLevels({ expected, actual: picture, mask }).meanError;
  });
}
