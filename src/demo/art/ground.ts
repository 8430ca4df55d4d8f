import type { MaterialPlan, PicturePlan } from '../plan.ts';
import { AnimationMode, Blended } from '../writers/mat0.ts';
import { Ink, picture, shaded } from './canvas.ts';
import { fractal, grain, ramp, randomStream } from './noise.ts';

// A detail texture is multiplied with the surface and doubled, so they average mid-grey. They have no broad features,
// which would show where they repeat.

export const GRASS_DETAIL = picture('GRASS_M.0', 256, { format: 565 }, (canvas) =>
  canvas.fill((ink, u, v, x, y) => {
    const tufts = fractal(u, v) - fractal(u + 0.016, v + 0.012);
    const blades = grain(x, y) + grain(x, (y + 1) & 255) - 1;
    ink
      .set(0x7e827e)
      .mix(0x9a8f70, ramp(tufts, 0.1, 0.5))
      .shade(1 + 0.4 * tufts + 0.24 * blades);
  }),
);

/** Facets as if lit from one side, with cracks between them. */
export const ROCK_DETAIL = picture('ROCK_M.0', 256, { format: 565 }, (canvas) =>
  canvas.fill((ink, u, v, x, y) => {
    const here = Math.abs(fractal(u, v));
    const relief = here - Math.abs(fractal(u + 0.012, v + 0.016));
    ink.set(0x868686).shade((1 + 0.85 * relief + 0.12 * (grain(x, y) - 0.5)) * (0.7 + 0.3 * ramp(here, 0, 0.1)));
  }),
);

export const SAND_DETAIL = picture('SAND_M.0', 256, { format: 565 }, (canvas) => {
  canvas.fill((ink, u, v, x, y) => {
    ink.set(0x828282).shade(1 + 0.22 * (fractal(v, u) - fractal(v + 0.02, u)) + 0.18 * (grain(x, y) - 0.5));
  });
  const [random, ink] = [randomStream(3), new Ink()];
  for (let pebble = 0; pebble < 260; pebble++) {
    const [x, y, radius] = [random(0, 256), random(0, 256), random(0.4, 1.9)];
    canvas.dab(x - 0.7, y + 0.5, radius, ink.set(0x585858).fade(0.7));
    canvas.dab(x, y, radius, ink.set(0x989ca0).shade(random(0.85, 1.1)));
  }
});

/** As shipped: block 0 holds the surface and block 1 the detail texture. */
export function groundMaterial(name: string, surface: PicturePlan, detail: PicturePlan): MaterialPlan {
  return {
    name,
    bumpCapable: true,
    phases: [{ picture: surface }, { picture: detail }],
    blocks: [{ keys: [[0, 0]] }, { keys: [[1, 0]] }],
  };
}

/** With reflections on, water shows the mirrored world tinted by its diffuse colour and lit by its ambient one. */
export const WATER: MaterialPlan = {
  name: 'WATER',
  phases: [
    {
      picture: shaded('WATER.0', 16, (ink) => ink.set(0x0c4a66)),
      ambient: 0xc4dce0,
      diffuse: 0x061820,
      specular: 0x605850,
      power: 6,
    },
  ],
};

const MAGMA = shaded('LAVA.0', 64, (ink, u, v) =>
  ink.set(0xffe060).mix(0x801000, ramp(Math.abs(fractal(u, v)), 0, 0.6)),
);

export const LAVA: MaterialPlan = {
  name: 'LAVA',
  phases: [0xff8020, 0xffb040].map((ambient) => ({ picture: MAGMA, ambient, diffuse: 0xff6010 })),
  blocks: [
    {
      mode: AnimationMode.Loop,
      mask: Blended.Ambient,
      keys: [
        [0, 1500],
        [1, 3000],
      ],
    },
  ],
};
