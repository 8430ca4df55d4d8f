import { vec3 } from '../../core/math.ts';
import { Ink, picture } from '../art/canvas.ts';
import { fractal, ramp } from '../art/noise.ts';
import type { PicturePlan, Placement } from '../plan.ts';
import { type Relief, valueAt } from './relief.ts';

/** Colours as 0xRRGGBB. */
export interface GroundColours {
  readonly lush: number;
  readonly dry: number;
  readonly rock: number;
  readonly stratum: number;
  readonly sand: number;
  readonly shore: number;
  readonly summit: number;
}

interface GroundMapPlan {
  readonly name: string;
  readonly texels: number;
  readonly relief: Relief;
  readonly colours: GroundColours;
  /** The game gives only units shadows, so the ground under these is painted darker. */
  readonly shaded?: readonly Placement[];
}

/** One picture of the whole map from above, north at the top: nothing in it can repeat. */
export function groundMap({ name, texels, relief, colours, shaded = [] }: GroundMapPlan): PicturePlan {
  const { side, heights, liquidLevel } = relief;
  const { lush, dry, rock, stratum, sand, shore, summit } = colours;
  return picture(name, texels, { format: 888, levelCount: 4 }, (canvas) => {
    canvas.fill((ink, u, v) => {
      const x = u * side;
      const y = (1 - v) * side;
      const z = valueAt(relief, heights, x, y);
      const patches = fractal(3.1 * u + 1.3 * v, 3.1 * v - 1.3 * u);
      const crags = fractal(7 * u, 7 * v);
      ink
        .set(lush)
        .mix(dry, ramp(patches + z / 200, -0.5, 1.3))
        .shade(1 + 0.1 * crags);
      if (z < liquidLevel + 25) {
        ink.mix(sand, ramp(valueAt(relief, relief.sand, x, y) + 0.2 * crags, 0.25, 0.8));
        ink.mix(shore, ramp(z - liquidLevel, 1.2, 0));
      }
      const bare = ramp(valueAt(relief, relief.rock, x, y) + 0.3 * crags, 0.3, 0.65);
      if (bare === 0) return;
      ink.mix(rock, bare).mix(stratum, bare * ramp(fractal(z / 170 + 0.02 * patches, 0.5), -0.3, 0.6));
      ink.mix(summit, ramp(z + 30 * crags + 26 * patches, 132, 142));
      ink.shade(1 + 0.7 * bare * (Math.abs(crags) - Math.abs(fractal(7 * u + 0.012, 7 * v + 0.008))));
    });
    const [ink, perUnit] = [new Ink().set(0x101c10).fade(0.5), texels / side];
    for (const { model, position, scale = 1 } of shaded) {
      const size = model.footprint ? 1.25 * vec3.length(model.footprint[0]) : 7 * scale;
      const [x, y] = [position[0] - 0.25 * size, position[1] + 0.15 * size];
      canvas.dab(x * perUnit, (side - y) * perUnit, size * perUnit, ink, 0.6 * size * perUnit);
    }
  });
}
