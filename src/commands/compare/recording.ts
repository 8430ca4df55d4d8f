/** `compare` for a recording, which is capture and screenshot in one, and shows its draws besides. */
import { remember } from '../../core/collections.ts';
import { mergeCoverage } from '../../core/coverage.ts';
import { reportProgress } from '../../core/progress.ts';
import { joinChanges } from '../../explain/claims.ts';
import type { Finding } from '../../explain/findings.ts';
import { type PairUnder, ruleValuesOf } from '../../explain/recorded-rules.ts';
import { type FramePairing, pairFrames } from '../../frame/diff/by-geometry/pair-frames.ts';
import { viewportOf } from '../../frame/recorded.ts';
import type { Capture } from '../../game/camera/capture.ts';
import { captureOfRecording, scrollClocksOf } from '../../game/camera/recorded-capture.ts';
import type { RuleName } from '../../game/rules.ts';
import type { Verdict } from '../../report/results.ts';
import { type StillSource, stillOf } from '../../source/kinds.ts';
import type { CaseOptions } from '../../source/options.ts';
import { openScene } from '../../source/scene.ts';
import { readAreas } from '../../source/screenshot.ts';
import { noCameraError } from '../../source/source.ts';
import { drawRecorded, pairingLines, withHud } from '../batch/recorded.ts';
import { type Comparison, type ComparisonJob, candidateAt, compareFrame, fitOf } from './comparison.ts';
import type { Open } from './redraw.ts';

const SCENE_CLOCK_NOTE =
  'a recording shows no scene clock, so units, effects and animated textures may be at another moment; --control-clock-ms sets ours';

export async function compareRecording(
  job: ComparisonJob & { readonly path: string },
  recorded: StillSource,
  candidatePath: string | undefined,
): Promise<Verdict> {
  const { path } = job;
  const { camera } = recorded.facts;
  if (!camera)
    throw noCameraError(path, recorded, 'our frame cannot be built; diff can hold a capture of that moment to it');
  // A first frame, at any time, shows which vertices belong together and how far the sky and the waves have scrolled.
  const first = await openSeenBy(captureOfRecording(recorded, camera), path, job.options);
  const firstPairing = pairFrames(first, recorded);
  const capture = captureOfRecording(recorded, camera, first.sample && scrollClocksOf(firstPairing, first.sample));
  const open: Open = (options) => openSeenBy(capture, path, options);
  const viewport = viewportOf(recorded);
  const areas = readAreas(job.options, recorded.frame, viewport);
  const candidate = candidatePath === undefined ? undefined : candidateAt(candidatePath, capture, job.options);
  const comparisonWith = async (hud?: FramePairing['hud']): Promise<Comparison> => {
    const { picture, mask, notes } = await drawRecorded(recorded, viewport, job.options, hud);
    return {
      ...withHud(areas, mask),
      notes: [...recorded.notes, ...areas.notes, ...notes],
      open,
      isScene: true,
      screenshot: picture,
      isRecorded: true,
      candidate,
    };
  };

  // Our flares and rain can be told from the HUD only at the right hour, so the phase is fitted without either.
  const { mission, facts } = first;
  const fitAtmosphere = job.options.fitAtmosphere ?? (mission?.sky?.schedule.cycleSeconds ?? 0) > 0;
  const fitJob = { ...job, options: { ...job.options, fitAtmosphere } };
  const fit = await fitOf(fitJob, await comparisonWith(), firstPairing.colorErrorOf);
  const options = fit ? { ...job.options, atmosphereSeconds: fit.seconds } : job.options;

  const pairings = new Map<string, Promise<FramePairing>>();
  const pairUnder: PairUnder = (rules) => {
    const changed = Object.entries(rules).filter(([name, value]) => facts.rules?.[name as RuleName] !== value);
    return remember(pairings, String(changed), async () => {
      await reportProgress();
      return pairFrames(await open(joinChanges(options, { rules })), recorded);
    });
  };
  const pairing = await pairUnder({});
  const ruleValues = await ruleValuesOf(recorded, facts.rules ?? {}, pairUnder);
  const result = await compareFrame({ ...job, options }, await comparisonWith(pairing.hud), fit);

  const { drawDifferences, hud } = pairing;
  const isAnimated = drawDifferences.some(({ kind }) => kind !== 'state') && options.controlClockMs === undefined;
  return {
    ...result,
    reasons: [...pairingLines(pairing), ...result.reasons],
    findings: candidate ? result.findings : result.findings?.map((finding) => withDraws(finding, pairing)),
    drawDifferences,
    hud,
    ruleValues,
    coverage: mergeCoverage(result.coverage ?? {}, recorded.facts.coverage),
    warnings: [...recorded.warnings, ...(result.warnings ?? [])],
    notes: [...(result.notes ?? []), ...(isAnimated ? [SCENE_CLOCK_NOTE] : [])],
  };
}

async function openSeenBy(capture: Capture, path: string, options: CaseOptions): Promise<StillSource> {
  return stillOf(await openScene(path, { ...options, wholeReflection: true }, capture), path);
}

/** What the pixels leave unexplained, the draws may not. */
function withDraws(finding: Finding, { drawDifferences }: FramePairing): Finding {
  if (finding.kind !== 'unexplained') return finding;
  const text =
    drawDifferences.length > 0
      ? 'no change to the whole picture accounts for it, so look to the draw differences'
      : 'the draws are equal, which leaves the edges of triangles, 16-bit textures and the order of drawing';
  return { ...finding, text };
}
