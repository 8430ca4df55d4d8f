/** What `--explain` is told of a case, and how it draws it again. */

import { once, remember } from '../core/collections.ts';
import { joinChanges, type SceneChange } from '../explain/claims.ts';
import { byOwner, cluesOf } from '../explain/clues.ts';
import { inverseDepthOf } from '../explain/fit/motion.ts';
import type { Redraw, RedrawMethod, Trial } from '../explain/redraw.ts';
import type { CameraFacts } from '../frame/dump.ts';
import { texturesOf } from '../frame/edits.ts';
import { isNumbered } from '../frame/object-names.ts';
import type { Sampling } from '../frame/sampling.ts';
import { idleRules, isDormant } from '../game/mission/idle-rules.ts';
import { RULE_NAMES, type RuleName, ruleOf } from '../game/rules.ts';
import type { Rendered } from '../gpu/rendered.ts';
import { reflectedOwners, texelPlaces } from '../gpu/texture-reads.ts';
import type { Picture } from '../image/picture.ts';
import type { Still } from '../source/input.ts';
import type { CaseOptions } from '../source/options.ts';
import { drawTrial, type SceneBuffers, type TrialRequest, type TrialScene, Trials } from './trials.ts';

const DETAIL_OF_METHOD = { draw: 'buffers', picture: 'picture', thumbnail: 'thumbnail' } as const;

/** For a frame that cannot be built again, and so takes only edits. */
export function storedRedrawOf(still: Still, rendered: Rendered, options: CaseOptions): Redraw {
  const trials = new Trials({ still: async () => ({ ...still, frame: still.unedited ?? still.frame }) });
  trials.setFirst(options, still, rendered);
  return redrawOf(trials, options, { facts: still.facts });
}

/** `mission` and `facts` are those of the case's own frame. */
export function redrawOf(
  trials: Trials<TrialScene>,
  options: CaseOptions,
  { mission, facts }: Pick<Still, 'mission' | 'facts'>,
  sampling?: Sampling,
): Redraw {
  const requestOf = (method: RedrawMethod, { rules = {}, ...change }: SceneChange): TrialRequest => {
    // Without its dormant rules, the request is one that has been drawn already.
    const awake = Object.entries(rules).filter(([name]) => !isDormant(name as RuleName, { ...facts.rules, ...rules }));
    const effective = awake.length > 0 ? { ...change, rules: Object.fromEntries(awake) } : change;
    const antialiasing = sampling && method !== 'thumbnail' && { sampling };
    return { options: { ...joinChanges(options, effective), ...antialiasing }, detail: DETAIL_OF_METHOD[method] };
  };
  const numbers = new Map(mission?.objects.map(({ name }, index) => [name, String(index)]));
  const idle = mission ? idleRules(mission, 'briefing' in facts.environment) : RULE_NAMES;
  const ruleNames = RULE_NAMES.filter((name) => !idle.includes(name));
  /** Only the exact rasteriser knows the owners. */
  const drawExactly = async (change: SceneChange): Promise<{ still: Still; buffers: SceneBuffers }> => {
    const request = requestOf('draw', change);
    const still = await trials.build(request.options);
    const exact = { ...request.options, raster: 'exact', sampling: undefined } as const;
    const { buffers } = await drawTrial(still, { ...request, options: exact });
    return { still, buffers: buffers as SceneBuffers };
  };
  return {
    given: options,
    isStored: !mission,
    day: { seconds: mission?.sky?.schedule.cycleSeconds ?? 0, phase: facts.clocks?.atmosphereSeconds ?? 0 },
    otherRules: ruleNames.flatMap((name) =>
      ruleOf(name)
        .values.filter((value) => value !== facts.rules?.[name])
        .map((value) => ({ [name]: value })),
    ),
    handleOf: (object) => numbers.get(object),
    antialiased: (other) => redrawOf(trials, options, { mission, facts }, other),
    async draw(change) {
      const { picture, buffers } = await trials.draw(requestOf('draw', change));
      const exactBuffers = once(async () => (await drawExactly(change)).buffers);
      return { ...trialOf(picture, buffers as SceneBuffers, exactBuffers), sampling };
    },
    frame: async (change) => (await trials.build(requestOf('draw', change).options)).frame,
    async attribute(change) {
      const { still, buffers } = await drawExactly(change);
      const { frame } = still;
      const surfaces = buffers.owners as Int32Array;
      const reflected = await reflectedOwners(frame, surfaces, options);
      const isModel = frame.draws.map(({ label }) => isNumbered(label.object));
      const owners = surfaces.map((owner, pixel) => (isModel[reflected[pixel]] ? reflected[pixel] : owner));
      const unedited = await trials.build({ ...requestOf('draw', change).options, edits: [] });
      return { frame, textures: texturesOf(unedited.frame), surfaces, owners };
    },
    texelPlaces: (frame, readers) => texelPlaces(frame, readers, options),
    picture: async (change) => (await trials.draw(requestOf('picture', change))).picture,
    thumbnail: async (change) => (await trials.draw(requestOf('thumbnail', change))).picture,
    prefetch: (method, changes) => trials.prefetch(changes.map((change) => requestOf(method, change))),
  };
}

/** @param drawExactly for the owners, which only the exact rasteriser knows */
function trialOf(picture: Picture, buffers: SceneBuffers, drawExactly: () => Promise<SceneBuffers>): Trial {
  const { depth, owners, draws, depthRange } = buffers;
  const camera = buffers.camera as CameraFacts;
  return {
    picture,
    camera,
    inverseDepth: () => inverseDepthOf(depth, depthRange, camera),
    clues: owners ? cluesOf(owners, draws, picture.width) : undefined,
    async owners() {
      const exact = owners ? buffers : await drawExactly();
      const indices = new Map<string, number>();
      const ofDraws = exact.draws.map(({ object }) => remember(indices, object, () => indices.size));
      return { pixels: byOwner(exact.owners as Int32Array, ofDraws, -1), objects: [...indices.keys()] };
    },
  };
}
