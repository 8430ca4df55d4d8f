/** `compare` for a recording, which is capture and screenshot in one, and shows its draws besides. */

import { recordedSide } from '../../comparison/recording.ts';
import { buildTrial } from '../../comparison/trials.ts';
import { remember } from '../../core/collections.ts';
import { reportProgress } from '../../core/progress.ts';
import { joinChanges } from '../../explain/claims.ts';
import { type PairUnder, ruleValuesOf } from '../../explain/recorded-rules.ts';
import { type FramePairing, pairFrames } from '../../frame/diff/by-geometry/pair-frames.ts';
import { isWorldExact, viewportOf } from '../../frame/recorded.ts';
import { captureOfRecording, scrollClocksOf } from '../../game/camera/recorded-capture.ts';
import type { RuleName } from '../../game/rules.ts';
import type { CaseOutcome } from '../../report/results-schema.ts';
import type { CandidateFile } from '../../source/candidate.ts';
import { type Still, sceneInput } from '../../source/input.ts';
import { readAreas } from '../../source/screenshot.ts';
import { noCameraError } from '../../source/source.ts';
import { compareFrame, type FrameJob } from './frame.ts';
import { withTrials } from './helpers.ts';
import { candidateAt } from './lineup.ts';
import { fitOf } from './sweeps.ts';

const SCENE_CLOCK_NOTE =
  'a recording shows no scene clock, so units, effects and animated textures may be at another moment; --control-clock-ms sets ours';

const INEXACT_NOTE =
  'some draws of the recording could not be reproduced, so no cause is sought in its pixels; look to the draw differences';

export async function compareRecording(
  job: FrameJob & { readonly path: string },
  recorded: Still,
  candidateFile: CandidateFile | undefined,
): Promise<CaseOutcome> {
  const { path } = job;
  const isExact = isWorldExact(recorded);
  // `--frame` has chosen the recording's frame, which holds all of the reflection.
  const given = { ...job.options, frame: undefined, wholeReflection: true, ...(!isExact && { findings: false }) };
  const { camera } = recorded.facts;
  if (!camera)
    throw noCameraError(path, recorded, 'our frame cannot be built; diff can hold a capture of that moment to it');
  // A first frame, at any time, shows which vertices belong together and how far the sky and the waves have scrolled.
  const first = await buildTrial(await sceneInput(path, captureOfRecording(recorded, camera)), given);
  const firstPairing = pairMainTargets(first, recorded);
  const capture = captureOfRecording(recorded, camera, first.sample && scrollClocksOf(firstPairing, first.sample));
  const scene = await sceneInput(path, capture);
  return withTrials(scene, { ...job, options: given }, async (trials) => {
    const viewport = viewportOf(recorded);
    const areas = readAreas(given, recorded.frame, viewport);
    const candidate = candidateFile && candidateAt(candidateFile, capture, given);

    // Our flares and rain can be told from the HUD only at the right hour, so the phase is fitted without either.
    const { mission, facts } = first;
    const fitAtmosphere = given.fitAtmosphere ?? (mission?.sky?.schedule.cycleSeconds ?? 0) > 0;
    const fit =
      fitAtmosphere && given.atmosphereSeconds === undefined
        ? await fitOf(
            { ...job, options: { ...given, fitAtmosphere } },
            { scene, trials, reference: await recordedSide(recorded, viewport, given), candidate, areas },
            firstPairing.colorErrorOf,
          )
        : undefined;
    const options = fit ? { ...given, atmosphereSeconds: fit.seconds } : given;

    const pairings = new Map<string, Promise<FramePairing>>();
    const pairUnder: PairUnder = (rules) => {
      const changed = Object.entries(rules).filter(([name, value]) => facts.rules?.[name as RuleName] !== value);
      return remember(pairings, String(changed), async () => {
        await reportProgress();
        const under = joinChanges(options, { rules });
        // A level of detail is told by the triangles of the main target alone.
        if (changed.length > 0 && changed.every(([name]) => name === 'model-lod'))
          return pairMainTargets(await buildTrial(scene, under), recorded);
        return pairFrames(await scene.still(under), recorded);
      });
    };
    const pairing = await pairUnder({});
    const ruleValues = await ruleValuesOf(recorded, facts.rules ?? {}, pairUnder);
    const reference = await recordedSide(recorded, viewport, options, pairing);
    const outcome = await compareFrame({ ...job, options }, { scene, trials, reference, candidate, areas }, fit);
    const isAnimated =
      pairing.drawDifferences.some(({ kind }) => kind !== 'state') && options.controlClockMs === undefined;
    const notes = [...(isAnimated ? [SCENE_CLOCK_NOTE] : []), ...(isExact ? [] : [INEXACT_NOTE])];
    return { ...outcome, ruleValues, notes: [...(outcome.notes ?? []), ...notes] };
  });
}

/** Leaves the reflections unpaired, which may hold six triangles in seven. */
function pairMainTargets({ frame, facts }: Still, recorded: Still): FramePairing {
  return pairFrames({ frame: { ...frame, offscreen: null }, facts }, recorded);
}
