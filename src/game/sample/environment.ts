import type { Coverage } from '../../core/coverage.ts';
import { vec3 } from '../../core/math.ts';
import type { Size } from '../../image/picture.ts';
import type { Camera } from '../camera/camera.ts';
import { raise } from '../counters.ts';
import type { Mission } from '../mission/mission.ts';
import type { ObjectPose } from '../mission/pose.ts';
import { DAYLIGHT_STRENGTH, mainLightColor, sampleAtmosphere } from './atmosphere.ts';
import type { EnvironmentClocks } from './clocks.ts';
import { EffectInstance } from './effects/instance.ts';
import { type CrtRandom, EffectRandom } from './random.ts';
import type { Atmosphere, PendingSample } from './sample-schema.ts';
import { SoundBoard } from './sounds.ts';
import { Weather } from './weather/weather.ts';

export interface EnvironmentStep {
  readonly nowMs: number;
  readonly deltaSeconds: number;
  readonly clocks: EnvironmentClocks;
  readonly camera: Camera;
  readonly size: Size;
  readonly poses: readonly ObjectPose[];
  readonly isWarmingUp: boolean;
}

type EnvironmentResults = Pick<
  PendingSample,
  'atmosphere' | 'rain' | 'snow' | 'lightning' | 'effects' | 'lights' | 'sounds'
>;

/** All that carries state from one moment to the next: weather, effects and the sounds of both. */
export class Environment {
  readonly #mission: Mission;
  readonly #sounds = new SoundBoard();
  readonly #weather: Weather | null;
  readonly #effects: readonly EffectInstance[];
  #atmosphere: Atmosphere | null = null;
  #isDay = false;

  constructor(mission: Mission, weatherRandom: CrtRandom, effectSeed: number) {
    this.#mission = mission;
    const stage = { seed: effectSeed, lightStreams: [new EffectRandom(1), new EffectRandom(1)], sounds: this.#sounds };
    this.#weather = mission.sky && new Weather(mission.sky, mission.terrain, stage, weatherRandom);
    this.#effects = mission.effects.map(({ program, object, component, row, local }) => {
      const part = `${program.name} (effect ${component}.${row})`;
      return new EffectInstance(
        { program, object: mission.objects[object].name, part, owner: object, local, startMs: 0 },
        stage,
      );
    });
  }

  /** In the game's order: listener, atmosphere, weather, effects. */
  step({ nowMs, deltaSeconds, clocks, camera, size, poses, isWarmingUp }: EnvironmentStep): void {
    const { sky, effects } = this.#mission;
    this.#sounds.listen(camera, nowMs);
    const atmosphere = sky && sampleAtmosphere(sky.schedule, clocks.atmosphereSeconds, clocks.births);
    this.#atmosphere = atmosphere;
    // With no body up, or with both, it stays what it was.
    if (atmosphere?.bodies.length === 1)
      this.#isDay = vec3.length(mainLightColor(atmosphere.values)) > DAYLIGHT_STRENGTH;

    const step = { nowMs, deltaSeconds, isDay: this.#isDay };
    const intensity = atmosphere?.values.weatherIntensity ?? 0;
    this.#weather?.step({ ...step, atmosphereSeconds: clocks.atmosphereSeconds, intensity, camera, size, isWarmingUp });
    for (const [i, { object, component, node }] of effects.entries())
      this.#effects[i].update(step, poses[object][component][node]);
  }

  /** What the last step left to see, and the sounds since the last call. A hidden object still lights and sounds. */
  takeResults({ eye }: Camera, hiddenObjects: readonly number[], coverage: Coverage): EnvironmentResults {
    const { rain = null, snow = null, bolt = null, isActive = false } = this.#weather?.view ?? {};
    if (isActive) raise(coverage, 'weather_rng_schedule_approx');
    if (this.#atmosphere?.bodies.length === 2) raise(coverage, 'control_fx_manager_order_unsupported');
    const shown = this.#effects.filter((_, i) => !hiddenObjects.includes(this.#mission.effects[i].object));
    return {
      atmosphere: this.#atmosphere,
      rain,
      snow,
      lightning: bolt?.ranges(eye, coverage) ?? [],
      effects: shown.flatMap((effect) => effect.ranges(eye, coverage)),
      lights: [...this.#effects, ...(bolt ? [bolt] : [])].flatMap((effect) => effect.lights(coverage)),
      sounds: this.#sounds.takeEvents(),
    };
  }
}
