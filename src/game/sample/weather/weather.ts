import { clamp } from '../../../core/math.ts';
import { type Sky, SkyRow, splitReference, type TimedKey } from '../../mission/sky.ts';
import type { Terrain } from '../../mission/terrain/terrain.ts';
import { weatherAt } from '../atmosphere.ts';
import type { EffectContext, EffectInstance, EffectStep } from '../effects/instance.ts';
import type { CrtRandom } from '../random.ts';
import type { Precipitation } from '../sample-schema.ts';
import type { SoundLog } from '../sounds.ts';
import { Lightning } from './lightning.ts';
import { FALL_VELOCITY, FallingParticles, type FallStep } from './precipitation.ts';

const RAIN_LOOP = 'rain';

/** Its `intensity` is as the schedule gives it, not yet clamped. */
interface WeatherStep extends EffectStep, FallStep {
  readonly atmosphereSeconds: number;
  /** No bolt strikes in a warm-up: a flash that nobody asked for would spoil every comparison with a capture. */
  readonly isWarmingUp: boolean;
}

interface WeatherView {
  readonly rain: Precipitation | null;
  readonly snow: Precipitation | null;
  readonly bolt: EffectInstance | null;
  readonly isActive: boolean;
}

/** Rain, snow and lightning. They share one random stream, so their order is part of the result. */
export class Weather {
  readonly #sky: Sky;
  readonly #random: CrtRandom;
  readonly #sounds: SoundLog;
  readonly #rain = new FallingParticles(FALL_VELOCITY.rain);
  readonly #snow = new FallingParticles(FALL_VELOCITY.snow);
  readonly #lightning: Lightning;
  #active = { rain: false, snow: false, lightning: false };

  constructor(sky: Sky, terrain: Terrain, context: EffectContext, random: CrtRandom) {
    this.#sky = sky;
    this.#random = random;
    this.#sounds = context.sounds;
    this.#lightning = new Lightning(terrain, context);
  }

  step(step: WeatherStep): void {
    const { schedule, materials, lightning: programs } = this.#sky;
    const intensity = clamp(step.intensity, 0, 1);
    const { rain, snow, storm } = weatherAt(schedule, step.atmosphereSeconds);
    const falls = (key: TimedKey | null, row: number): boolean =>
      key !== null && intensity > 0 && row < materials.length;
    this.#active = { rain: falls(rain, SkyRow.Rain), snow: falls(snow, SkyRow.Snow), lightning: storm !== null };

    if (this.#active.rain) this.#rain.step({ ...step, intensity }, this.#random);
    if (this.#active.snow) this.#snow.step({ ...step, intensity }, this.#random);
    this.#playRain(rain?.references.at(0), intensity);
    this.#lightning.step(
      storm && { intensity, isHeldBack: step.isWarmingUp, program: programs.get(storm.references[0]) ?? null },
      step,
      this.#random,
    );
  }

  get view(): WeatherView {
    const { rain, snow, lightning } = this.#active;
    return {
      rain: rain ? this.#rain.positions : null,
      snow: snow ? this.#snow.positions : null,
      bolt: this.#lightning.bolt,
      isActive: rain || snow || lightning,
    };
  }

  #playRain(reference: string | undefined, volume: number): void {
    if (reference === undefined) {
      this.#sounds.stop(RAIN_LOOP);
      return;
    }
    const { archive, entry: name } = splitReference(reference, 'sounds.lib');
    const everywhere = { position: [0, 0, 0], positional: false, min_distance: 0, max_distance: null };
    const source = { id: RAIN_LOOP, archive, name, loop: true, volume, frequency_ratio: 1, seconds: 0, ...everywhere };
    const playing = this.#sounds.playing(RAIN_LOOP);
    if (playing?.archive === archive && playing.name === name) this.#sounds.update(source);
    else this.#sounds.start('StartLoop', source);
  }
}
