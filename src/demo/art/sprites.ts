import type { MaterialPlan, PicturePlan } from '../plan.ts';
import { Category } from '../writers/mat0.ts';
import { picture, shaded, sheet } from './canvas.ts';
import { fractal, length, ramp } from './noise.ts';

const SPOTS = sheet('EFFECT.0', 128, { levelCount: 4 }, [
  (ink, u, v) => {
    const radius = 2 * length(u - 0.5, v - 0.5);
    ink.set(0xffffff).fade((1.3 * ramp(radius, 0.95, 0)) / (1 + 30 * radius * radius));
  },
  (ink, u, v) => {
    const billow = fractal(u / 2, v / 2);
    ink.set(0xffffff).shade(0.72 + 0.2 * v + 0.16 * billow);
    ink.fade(ramp(2 * length(u - 0.5, v - 0.5), 0.92, 0.1) * (0.8 + 0.4 * billow));
  },
  (ink, u, v) => ink.set(0xffffff).fade(ramp(2 * length(u - 0.5, v - 0.5), 0.9, 0.3)),
  (ink, u, v) => ink.set(0xffffff).fade(ramp(Math.abs(u - 0.5), 0.48, 0.2) * ramp(Math.abs(v - 0.4), 0.58, 0.1)),
]);
const Spot = { Glow: 0, Puff: 1, Flake: 2, Streak: 3 } as const;

/** Effects are unlit: their colour is the ambient one. */
function sprite(name: string, category: number, ambient: number, texture: PicturePlan, page?: number): MaterialPlan {
  return { name, category, phases: [{ picture: texture, page, ambient, diffuse: 0 }] };
}

export const WARM_GLOW = sprite('GLOW_WARM', Category.Add, 0xffc878, SPOTS, Spot.Glow);
export const RED_GLOW = sprite('GLOW_RED', Category.Add, 0xff3820, SPOTS, Spot.Glow);
export const BLUE_GLOW = sprite('GLOW_BLUE', Category.Add, 0x58c0ff, SPOTS, Spot.Glow);
export const MINERAL_SMOKE = sprite('SMOKE_MINERAL', Category.Add, 0x38b078, SPOTS, Spot.Puff);
export const SMOKE = sprite('SMOKE', Category.Alpha, 0x6c6a72, SPOTS, Spot.Puff);
export const SNOWFLAKE = sprite('SNOWFLAKE', Category.Alpha, 0xffffff, SPOTS, Spot.Flake);
export const RAIN_DROP = sprite('RAIN_DROP', Category.Alpha, 0xffffff, SPOTS, Spot.Streak);

const POOL = picture('LIGHT_DISC.0', 32, { format: 8888, levelCount: 3 }, (canvas) =>
  canvas.fill((ink, u, v) => ink.set(0xffffff).fade(ramp(2 * length(u - 0.5, v - 0.5), 0.9, 0))),
);
/** It takes its colour from the light that paints it. */
export const LIGHT_DISC = sprite('LIGHT_DISC', Category.Add, 0xffffff, POOL);

const VEINS = shaded('PLASMA.0', 64, (ink, u, v) =>
  ink.set(0x1048b0).mix(0xc0f0ff, ramp(Math.abs(fractal(u, v)), 0.25, 0)),
);
export const PLASMA = sprite('PLASMA', Category.Add, 0xffffff, VEINS);

/** It runs along u, from the ground up, and forks on its way down. */
const STRIKE = picture('BOLT.0', 128, { format: 4444, levelCount: 1 }, (canvas) =>
  canvas.fill((ink, u, v) => {
    const trunk = 0.5 + 0.25 * fractal(u, 0.1);
    const fork = trunk + 1.1 * (0.3 - u) * (1 + fractal(3 * u, 0.6));
    const away = Math.min(Math.abs(v - trunk), u > 0.1 && u < 0.3 ? 0.009 + Math.abs(v - fork) : 1);
    ink
      .set(0xa0a8ff)
      .mix(0xffffff, ramp(away, 0.06, 0.02))
      .fade(ramp(away, 0.024, 0.006) + 0.3 * ramp(away, 0.2, 0));
  }),
);
export const BOLT = sprite('env_lightning', Category.Add, 0xffffff, STRIKE);
