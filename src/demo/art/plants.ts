import { cos, sin } from '../../core/math.ts';
import { BatchFlag } from '../../game/formats/msh.ts';
import type { MaterialPlan } from '../plan.ts';
import { Category } from '../writers/mat0.ts';
import { type Canvas, Ink, picture, shaded } from './canvas.ts';
import { fractal, grain, randomStream } from './noise.ts';

export const BARK: MaterialPlan = {
  name: 'BARK',
  repeat: 4,
  phases: [
    { picture: shaded('BARK.0', 16, (ink, _u, _v, x, y) => ink.set(0x5e4a38).shade(0.7 + 0.6 * grain(x, y >> 2))) },
  ],
};

const GRANITE = shaded('STONE.0', 64, (ink, u, v, x, y) => {
  const relief = Math.abs(fractal(u, v)) - Math.abs(fractal(u + 0.01, v + 0.02));
  ink
    .set(0x948c80)
    .mix(0x6c7448, Math.max(0, 0.6 * fractal(v, u)))
    .shade(0.95 + 0.6 * relief + 0.1 * grain(x, y));
});
export const STONE: MaterialPlan = { name: 'STONE', repeat: 5, phases: [{ picture: GRANITE }] };

/** The clear texels keep a leaf's colour, since filtering blends them into the edges. */
function foliage(name: string, side: number, shadow: number, paint: (canvas: Canvas) => void): MaterialPlan {
  const texture = picture(`${name}.0`, side, { format: 8888, levelCount: 5 }, (canvas) => {
    paint(canvas.fill((ink) => ink.set(shadow).fade(0)));
  });
  return { name, category: Category.Alpha, batchFlags: BatchFlag.Transparent, phases: [{ picture: texture }] };
}

/** One whorl of boughs seen from above, and in the corner a spot of bark. */
export const NEEDLES = foliage('NEEDLES', 128, 0x24401f, (canvas) => {
  const [random, ink, boughs] = [randomStream(11), new Ink(), 19];
  canvas.dab(0, 0, 3, ink.set(0x54402e));
  canvas.dab(64, 64, 36, ink.set(0x1a321c), 6);
  for (let bough = 0; bough < boughs; bough++) {
    const angle = ((bough + random(-0.3, 0.3)) * 2 * Math.PI) / boughs;
    const [alongX, alongY, reach] = [cos(angle), sin(angle), random(46, 61)];
    for (let tuft = 0; tuft < 110; tuft++) {
      const out = reach * Math.sqrt(tuft / 110);
      const aside = random(-1, 1) * Math.min(0.16 * out, 0.42 * (reach - out));
      ink.set(0x224426).mix(0x6c9840, (out / reach) * (out / reach) * random(0.3, 1.1));
      canvas.dab(64 + alongX * out - alongY * aside, 64 + alongY * out + alongX * aside, 1.1, ink);
    }
  }
});

/** A round spray of twigs, lighter towards its top. */
function leaves(name: string, shadow: number, sunlit: number): MaterialPlan {
  return foliage(name, 128, shadow, (canvas) => {
    const [random, ink, twigs] = [randomStream(12), new Ink(), 46];
    for (let twig = 0; twig < twigs; twig++) {
      const [angle, out] = [2.4 * twig, 49 * Math.sqrt(1 - twig / twigs)];
      const [x, y, light] = [64 + out * cos(angle), 64 + out * sin(angle), random(0.25, 0.7)];
      for (let leaf = 0; leaf < 26; leaf++) {
        const [dx, dy] = [random(-6, 6) + random(-6, 6), random(-6, 6) + random(-6, 6)];
        canvas.dab(x + dx, y + dy, random(1, 2.1), ink.set(shadow).mix(sunlit, light - dy / 30 + random(-0.15, 0.15)));
      }
    }
  });
}

export const LEAVES = leaves('LEAVES', 0x2c4c1a, 0x8cb440);
export const AMBER_LEAVES = leaves('AMBER_LEAVES', 0x7a3c14, 0xf0b038);

/** Blades that fan out from the bottom edge, some of them in flower. */
export const TUFT = foliage('TUFT', 64, 0x587c30, (canvas) => {
  const [random, ink] = [randomStream(13), new Ink()];
  for (let blade = 0; blade < 30; blade++) {
    const [root, lean, height] = [random(18, 46), random(-14, 14), random(22, 56)];
    for (let up = 0; up < 1; up += 1.5 / height) {
      canvas.dab(root + lean * up * up, 62 - height * up, 0.9 - 0.6 * up, ink.set(0x30541e).mix(0xa8bc54, up));
    }
    if (blade % 6 === 5) canvas.dab(root + lean, 62 - height, 2.2, ink.set(blade % 12 === 5 ? 0xffffff : 0xffd830));
  }
});
