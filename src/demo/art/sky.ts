import type { MaterialPlan, PicturePlan } from '../plan.ts';
import { Category } from '../writers/mat0.ts';
import { Ink, picture, type Shader, sheet } from './canvas.ts';
import { fractal, length, ramp, randomStream } from './noise.ts';
import { RAIN_DROP, SNOWFLAKE } from './sprites.ts';

const NEBULA = picture('NEBULA.0', 128, { format: 888 }, (canvas) =>
  canvas.fill((ink, u, v) => {
    const [gas, dust] = [fractal(u, v), fractal(v + 0.4, u + 0.2)];
    ink
      .set(0x050818)
      .mix(0x34206a, ramp(gas, -0.5, 1))
      .mix(0x14587a, 0.8 * ramp(dust, 0, 1.2));
    ink.mix(0xa05898, 0.6 * ramp(gas + dust, 0.5, 1.8));
  }),
);

/** The dome repeats its stars fifteen times. A page smaller than the texture spreads them out again. */
const STARS = picture('STARS.0', 256, { levelCount: 2, pages: [{ x: 0, y: 0, width: 96, height: 96 }] }, (canvas) => {
  canvas.fill((ink) => ink.set(0xd8e0ff).fade(0));
  const [random, ink] = [randomStream(21), new Ink()];
  for (let star = 0; star < 190; star++) {
    const brightness = random() * random();
    ink
      .set(0xc8d8ff)
      .mix(0xffe0b8, random())
      .fade(0.4 + 0.6 * brightness);
    canvas.dab(Math.floor(random(0, 256)) + 0.5, Math.floor(random(0, 256)) + 0.5, 0.45 + 0.7 * brightness, ink);
  }
});

const CLOUDS = picture('CLOUDS.0', 256, {}, (canvas) =>
  canvas.fill((ink, u, v) => {
    const density = fractal(u, v) + 0.55 * fractal(3 * v, 3 * u);
    ink
      .set(0xffffff)
      .mix(0xb4bed2, ramp(density, 0.45, 1.2))
      .fade(0.95 * ramp(density, -0.1, 0.6));
  }),
);

/** A shader of the distance from the centre, which is 1 at the page's edge. */
function radial(shader: (ink: Ink, radius: number, u: number, v: number) => unknown): Shader {
  return (ink, u, v) => shader(ink, 2 * length(u - 0.5, v - 0.5), u, v);
}

const BODIES = sheet('SUN.0', 256, { levelCount: 3 }, [
  radial((ink, radius) => {
    const halo = (0.95 * ramp(radius, 0.97, 0)) / (0.8 + 14 * radius * radius);
    ink
      .set(0xffe2b0)
      .mix(0xffffff, ramp(radius, 0.3, 0.1))
      .fade(halo + ramp(radius, 0.13, 0.09));
  }),
  radial((ink, radius, u, v) => {
    const body = ramp(radius, 0.51, 0.48);
    const sunlit = 0.22 + 0.78 * ramp(length(u - 0.62, v - 0.42), 0.4, 0.2);
    const relief = 1 + 0.5 * (fractal(u, v) - fractal(u + 0.01, v - 0.01));
    ink
      .set(0xf4f0e8)
      .mix(0x98a0b8, ramp(fractal(u + 0.2, v), -0.2, 0.5))
      .shade(sunlit * relief);
    ink.mix(0x90a8e0, 1 - body).fade(body + 0.3 * ramp(radius, 0.97, 0.2));
  }),
  radial((ink, radius) => ink.set(0xffffff).fade(0.2 * ramp(radius, 0.95, 0.75) * (0.5 + 0.5 * radius))),
  radial((ink, radius) => ink.set(0xffffff).fade(0.5 * ramp(radius, 0.95, 0))),
]);

function layer(name: string, category: number, texture: PicturePlan, page?: number): MaterialPlan {
  return { name, category, phases: [{ picture: texture, page }] };
}

/** In the order of `sky.wea`, where a row's position is its role. */
export const SKY_MATERIALS: readonly MaterialPlan[] = [
  layer('ENV_NEBULA', Category.Alpha, NEBULA),
  layer('ENV_STARS', Category.Alpha, STARS, 0),
  layer('ENV_CLOUDS', Category.Alpha, CLOUDS),
  layer('ENV_SUN', Category.Alpha, BODIES, 0),
  layer('ENV_MOON', Category.Alpha, BODIES, 1),
  layer('ENV_FLARE_00', Category.Add, BODIES, 2),
  layer('ENV_FLARE_01', Category.Add, BODIES, 3),
  SNOWFLAKE,
  RAIN_DROP,
];
