import { type Coverage, mergeCoverage } from '../../core/coverage.ts';
import type { Size } from '../../image/picture.ts';
import type { Camera } from '../camera/camera.ts';
import { raise } from '../counters.ts';
import { AnimationMode } from '../formats/mat0.ts';
import { placementOf } from '../mission/ground-tilt.ts';
import { assertLoadedWith, type Mission } from '../mission/mission.ts';
import type { ObjectPose } from '../mission/pose.ts';
import { DEFAULT_RULES, type Rules } from '../rules.ts';
import { type ClockSources, captureCoverage, environmentClocks, settlingTimesMs } from './clocks.ts';
import { type CameraCorrection, correctCamera } from './corrections.ts';
import { Environment, type EnvironmentStep } from './environment.ts';
import { blockOf, sampleUse } from './materials.ts';
import { motorCount, type PoseOptions, posesAt } from './poses.ts';
import { CrtRandom } from './random.ts';
import { type BriefingMoment, type PendingSample, SAMPLE_SCHEMA } from './sample-schema.ts';
import { pagesAfter } from './shadows/shadows.ts';
import { objectsToHide } from './visibility.ts';

/** The stand-ins of fparkan's viewer, so that both draw the same weather. The game's own seeds are unknown. */
const DEFAULT_SEEDS = { weather: 0x524b414e, shadow: 1, material: 1, effects: 0 };

const ANIMATION_OPTIONS = ['staticAnimationFrame', 'staticMaterialPhase', 'animationFps'] as const;

export interface SampleOptions extends PoseOptions, CameraCorrection {
  readonly atmosphereSeconds?: number;
  /** Seeds weather, effects, shadow pages and random material phases. */
  readonly seed?: number;
  readonly staticMaterialPhase?: number;
  /** Names or numbers of objects to leave out. */
  readonly hideObjects?: readonly string[];
}

interface Moment {
  readonly sceneMs: number;
  readonly camera: Camera;
  readonly size: Size;
  readonly poses: ObjectPose[];
  readonly briefing?: BriefingMoment;
  /** What finding the camera has already raised. */
  readonly coverage: Coverage;
}

/** Advances a mission's state, exactly once for each sample. */
export class Sampler {
  readonly #mission: Mission;
  readonly #options: SampleOptions;
  readonly #rules: Rules;
  readonly #clockSources: ClockSources;
  readonly #hiddenObjects: number[];
  readonly #effectCarriers: ReadonlySet<number>;
  readonly #random: Readonly<Record<'weather' | 'shadow' | 'material', CrtRandom>>;
  readonly #environment: Environment;
  #previous: PendingSample | null = null;
  #steppedMs = 0;

  constructor(mission: Mission, options: SampleOptions, sources: Omit<ClockSources, 'atmosphereSeconds'>) {
    this.#mission = mission;
    this.#options = options;
    this.#rules = options.rules ?? { ...DEFAULT_RULES, ...mission.options.rules };
    assertLoadedWith(mission, this.#rules);
    this.#clockSources = { ...sources, atmosphereSeconds: options.atmosphereSeconds };
    this.#hiddenObjects = objectsToHide(mission, options.hideObjects ?? []);
    this.#effectCarriers = new Set(mission.effects.map(({ object }) => object));
    const stream = (name: keyof typeof DEFAULT_SEEDS): CrtRandom => new CrtRandom(options.seed ?? DEFAULT_SEEDS[name]);
    this.#random = { weather: stream('weather'), shadow: stream('shadow'), material: stream('material') };
    this.#environment = new Environment(
      mission,
      this.#rules,
      this.#random.weather,
      options.seed ?? DEFAULT_SEEDS.effects,
    );
  }

  sample(given: Moment): PendingSample {
    const moment = { ...given, camera: correctCamera(given.camera, this.#options) };
    const { sceneMs, camera, size, poses, briefing = null, coverage } = moment;
    const { viewer = null } = this.#options;
    const mission = this.#mission;
    const { capture } = this.#clockSources;
    const previous = this.#previous;
    const shadowPages = previous ? pagesAfter(mission, previous, this.#random.shadow) : [];
    const packets = this.#materialPackets(sceneMs, coverage);

    this.#leadUpTo(moment);
    const { deltaSeconds, clocks } = this.#step(moment);
    const rules = this.#rules;
    const view = { camera, poses, rules, hiddenObjects: this.#hiddenObjects };
    const { sounds, ...scene } = this.#environment.takeResults(view, coverage);
    const tilted = mission.objects.filter((object) => placementOf(object, rules) !== object.placement);
    raise(coverage, 'ground_tilt_approx', tilted.length);
    if (rules.quality !== '2') raise(coverage, 'low_quality_approx');
    if (camera.fogScale !== undefined) raise(coverage, 'fog_moved');
    raise(coverage, 'self_motion_approx', motorCount(mission, this.#options));
    if (viewer?.isInside === false) raise(coverage, 'outside_camera_approx');
    if (briefing) raise(coverage, 'briefing_clock_approx');
    raise(coverage, 'object_hidden', this.#hiddenObjects.length);
    const animation = ANIMATION_OPTIONS.map((name) => [name, this.#options[name]]).filter(
      ([, set]) => set !== undefined,
    );

    const { births, ...environmentTimes } = clocks;
    const { weather, shadow, material } = this.#random;
    this.#previous = {
      schema: SAMPLE_SCHEMA,
      mission: {
        path: mission.path,
        previewRoots: mission.options.previewRoots ?? null,
        save: mission.save?.hash ?? null,
        files: mission.files,
      },
      rules,
      clocks: { frame: previous ? previous.clocks.frame + 1 : 0, sceneMs, deltaSeconds, ...environmentTimes },
      camera,
      viewer,
      briefing,
      size: { width: size.width, height: size.height },
      captured: capture !== null,
      screen: capture?.screen ?? null,
      hiddenObjects: this.#hiddenObjects,
      ...(animation.length > 0 && { animation: Object.fromEntries(animation) }),
      poses,
      ...packets,
      ...scene,
      shadowPages,
      sounds,
      random: { weather: weather.state, shadow: shadow.state, material: material.state },
      coverage: mergeCoverage(coverage, capture ? captureCoverage(capture, mission) : {}),
    };
    return this.#previous;
  }

  #materialPackets(sceneMs: number, coverage: Coverage): Pick<PendingSample, 'worldMaterials' | 'skyMaterials'> {
    const { materialUses, sky } = this.#mission;
    const clock = { sceneMs, random: this.#random.material, forcedPhase: this.#options.staticMaterialPhase };
    const skyUses = (sky?.materials ?? []).map((material) => ({ material, block: 0, byFraction: false }));
    const random = [...materialUses, ...skyUses].filter((use) => blockOf(use).mode === AnimationMode.Random);
    raise(coverage, 'material_random_phase_approx', random.length);
    return {
      worldMaterials: Object.fromEntries(materialUses.map((use) => [use.key, sampleUse(use, clock)])),
      skyMaterials: skyUses.map((use) => sampleUse(use, clock)),
    };
  }

  /** Takes the steps that a still at this moment takes, as far as they lie after the frame before. */
  #leadUpTo(moment: Moment): void {
    const { capture, warmUpMs } = this.#clockSources;
    const isFirst = this.#previous === null;
    // A sequence on the control clock has no warm-up, and takes one step for each frame, as fparkan's does.
    if (!isFirst && warmUpMs === 0 && !moment.briefing) return;
    for (const sceneMs of settlingTimesMs(moment.sceneMs).filter((ms) => isFirst || ms > this.#steppedMs)) {
      // A saved capture freezes the day, so a view that is to replay from one must settle under a frozen day too.
      const dayMs = isFirst && !capture ? moment.sceneMs : sceneMs;
      const poses = posesAt(this.#mission, sceneMs, this.#options, this.#effectCarriers);
      this.#step({ ...moment, sceneMs, poses }, dayMs);
    }
  }

  #step({ sceneMs, camera, size, poses }: Moment, dayMs: number = sceneMs): EnvironmentStep {
    const clocks = environmentClocks(this.#clockSources, this.#mission.sky?.schedule.startSeconds ?? 0, dayMs);
    const isWarmingUp = sceneMs < this.#clockSources.warmUpMs;
    const deltaSeconds = (sceneMs - this.#steppedMs) / 1000;
    const step = { nowMs: sceneMs, deltaSeconds, clocks, camera, size, poses, isWarmingUp };
    this.#environment.step(step);
    this.#steppedMs = sceneMs;
    return step;
  }
}
