/** Holds the cameras that the model proposes to real frames, wave by wave, until one is beyond doubt. */
import { type Camera, poseTowards } from '../game/camera/camera.ts';
import { type Contest, contestOf, NEAR_MISS } from './contest.ts';
import type { GuessDrawer } from './drawer.ts';
import type { MapModel } from './model/model.ts';
import type { ModelGuess } from './model/scan.ts';
import { cameraOf, type LensTarget, REACHES, type SearchReach, searchModel } from './model/search.ts';
import type { TargetByFov } from './target.ts';

/** In the model, a right camera mostly scores above this, and a wrong one below. */
const PROMISING_SCORE = 0.13;

export async function contestInModel(
  drawer: GuessDrawer,
  model: MapModel,
  targetOf: TargetByFov,
  lenses: readonly Omit<LensTarget, 'target'>[],
  reach: SearchReach,
  around?: Camera,
): Promise<Contest> {
  const targets = lenses.map((lens) => ({ ...lens, target: targetOf(lens.fov) }));
  const wavesOf = (own: SearchReach, camera?: Camera): AsyncGenerator<ModelGuess[]> =>
    searchModel(model, targets, own, camera && { ...poseTowards([0, 0, 0], camera.forward), position: camera.eye });
  const contestAmong = (leads: readonly ModelGuess[], earlier?: Contest): Promise<Contest> => {
    const guesses = leads.map((lead) => ({
      camera: cameraOf(lead, lenses[lead.lens].fov),
      atmosphereSeconds: lead.ambience.seconds,
    }));
    return contestOf(drawer, targetOf, guesses, { earlier });
  };

  let searchedBeside = 0;
  /** A near miss is mostly a few steps from the true place, so the search is repeated beside it for as long as that gains. */
  const settled = async (contest: Contest): Promise<Contest> => {
    const { doubt, winner } = contest;
    if (doubt === null || doubt === 'rivalled' || winner.score < searchedBeside + NEAR_MISS) return contest;
    searchedBeside = winner.score;
    const { value: leads } = await wavesOf(REACHES.beside, winner.drawn.guess.camera).next();
    return settled(await contestAmong(leads, contest));
  };

  let contest: Contest | undefined;
  let leads: ModelGuess[] = [];
  for await (const next of wavesOf(reach, around)) {
    if (next[0] !== leads[0] && next[0].score >= PROMISING_SCORE)
      contest = await settled(await contestAmong(next, contest));
    if (contest?.doubt === null) break;
    leads = next;
  }
  return contest ?? settled(await contestAmong(leads));
}
