import { sin } from '../../core/math.ts';
import type { Sound } from '../plan.ts';
import { grain, swell } from './noise.ts';

/** At the WAVE writer's default rate of 8,000 samples a second. */
function sound(name: string, sampleCount: number, sample: (index: number) => number): Sound {
  return { name, samples: () => new Float32Array(sampleCount).map((_, index) => sample(index)) };
}

/** Whole periods of 100 Hz and its third harmonic, so that it loops without a click. */
export const HUM = sound('hum.wav', 800, (i) => 0.4 * sin((i * Math.PI) / 40) + 0.15 * sin((3 * i * Math.PI) / 40));
export const RAIN = sound('rain.wav', 2000, (i) => 0.4 * (grain(i, 31) - 0.5));
export const THUNDER = sound('thunder.wav', 6000, (i) => (2 * swell(i / 40, 0) - 1) * (1 - i / 6000));
