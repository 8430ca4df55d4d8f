import type { Coverage } from '../../core/coverage.ts';
import { IDENTITY, vec3 } from '../../core/math.ts';
import type { Size } from '../../image/picture.ts';
import type { Camera } from '../camera/camera.ts';
import { raise } from '../counters.ts';
import { runsAtQuality } from '../mission/effect-program.ts';
import type { Mission } from '../mission/mission.ts';
import type { PlacedEffect } from '../mission/placed-effects.ts';
import type { ObjectPose } from '../mission/pose.ts';
import type { Rules } from '../rules.ts';
import { DAYLIGHT_STRENGTH, mainLightColor, sampleAtmosphere } from './atmosphere.ts';
import type { EnvironmentClocks } from './clocks.ts';
import { EffectInstance } from './effects/instance.ts';
import { type CrtRandom, EffectRandom } from './random.ts';
import type { Atmosphere, PendingSample } from './sample-schema.ts';
import { SoundLog } from './sounds.ts';
import { drawnNodes, isIndoors, type ObjectView } from './visibility.ts';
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

interface RunningEffect {
  readonly instance: EffectInstance;
  /** The node that carries it; null for a lode's marker, which stands in the world by itself. */
  readonly carrier: PlacedEffect | null;
}

/** All that carries state from one moment to the next: weather, effects and the sounds of both. */
export class Environment {
  readonly #mission: Mission;
  readonly #sounds = new SoundLog();
  readonly #weather: Weather | null;
  readonly #effects: readonly RunningEffect[];
  #atmosphere: Atmosphere | null = null;
  #isDay = false;

  constructor(mission: Mission, rules: Rules, weatherRandom: CrtRandom, effectSeed: number) {
    this.#mission = mission;
    const { quality } = rules;
    const lightStreams = [new EffectRandom(1), new EffectRandom(1)];
    const context = { quality, seed: effectSeed, lightStreams, sounds: this.#sounds };
    this.#weather = mission.sky && new Weather(mission.sky, mission.terrain, context, weatherRandom);

    const ofObjects = mission.effects.map((carrier) => {
      const { program, object, component, row, local } = carrier;
      const part = `${program.name} (effect ${component}.${row})`;
      return { carrier, program, object: mission.objects[object].name, part, owner: object, local };
    });
    const ofLodes = (rules['lode-markers'] === 'on' ? mission.lodeMarkers : []).map(({ program, lode, matrix }) => ({
      carrier: null,
      program,
      object: `lode #${lode}`,
      part: program.name,
      owner: null,
      local: matrix,
    }));
    this.#effects = [...ofObjects, ...ofLodes]
      .filter(({ program }) => runsAtQuality(program, quality))
      .map(({ carrier, ...setup }) => ({ carrier, instance: new EffectInstance({ ...setup, startMs: 0 }, context) }));
  }

  /** In the game's order: listener, atmosphere, weather, effects. */
  step({ nowMs, deltaSeconds, clocks, camera, size, poses, isWarmingUp }: EnvironmentStep): void {
    const { sky } = this.#mission;
    this.#sounds.listen(camera, nowMs);
    const atmosphere = sky && sampleAtmosphere(sky.schedule, clocks.atmosphereSeconds, clocks.births);
    this.#atmosphere = atmosphere;
    // With neither sun nor moon up, or with both, it stays day or night as it was.
    if (atmosphere?.bodies.length === 1)
      this.#isDay = vec3.length(mainLightColor(atmosphere.values)) > DAYLIGHT_STRENGTH;

    const step = { nowMs, deltaSeconds, isDay: this.#isDay };
    const intensity = atmosphere?.values.weatherIntensity ?? 0;
    this.#weather?.step({ ...step, atmosphereSeconds: clocks.atmosphereSeconds, intensity, camera, size, isWarmingUp });
    for (const { instance, carrier } of this.#effects)
      instance.update(step, carrier ? poses[carrier.object][carrier.component][carrier.node] : IDENTITY);
  }

  /** What the last step left to see, and the sounds since the last call. What is not drawn still lights and sounds. */
  takeResults(view: ObjectView, coverage: Coverage): EnvironmentResults {
    const { eye } = view.camera;
    const { rain = null, snow = null, bolt = null, isActive = false } = this.#weather?.view ?? {};
    if (isActive) raise(coverage, 'weather_rng_schedule_approx');
    if (this.#atmosphere?.bodies.length === 2) raise(coverage, 'control_fx_manager_order_unsupported');
    raise(coverage, 'lode_marker_approx', this.#effects.filter(({ carrier }) => !carrier).length);
    const hidesWeather = view.rules['indoor-weather'] === 'hidden' && isActive && isIndoors(this.#mission, view);
    const drawn = drawnNodes(this.#mission, view);
    const shown = this.#effects.filter(
      ({ carrier }) => !carrier || drawn[carrier.object](carrier.component, carrier.node),
    );
    const lit = [...this.#effects.map(({ instance }) => instance), ...(bolt ? [bolt] : [])];
    return {
      atmosphere: this.#atmosphere,
      rain: hidesWeather ? null : rain,
      snow: hidesWeather ? null : snow,
      lightning: bolt?.ranges(eye, coverage) ?? [],
      effects: shown.flatMap(({ instance }) => instance.ranges(eye, coverage)),
      lights: lit.flatMap((instance) => instance.lights(coverage)),
      sounds: this.#sounds.takeEvents(),
    };
  }
}
