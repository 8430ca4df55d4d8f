import { BatchFlag } from '../../game/formats/msh.ts';
import type { MaterialPlan, PicturePlan } from '../plan.ts';
import { AnimationMode, Blended, Category, type PhaseInput } from '../writers/mat0.ts';
import { picture, type Shader, shaded, sheet } from './canvas.ts';
import { fractal, grain, length, ramp } from './noise.ts';

// What buildings and units are made of. A repeat ends on a face's edges, so a texture's dark rim outlines the face.

const SATIN: PhaseInput = { specular: 0x383838, power: 4 };
const SELF_LIT: PhaseInput = { ambient: 0xffffff, diffuse: 0 };

function surface(name: string, repeat: number | undefined, texture: PicturePlan, phase: PhaseInput = {}): MaterialPlan {
  return { name, repeat, phases: [{ ...phase, picture: texture }] };
}

/** The shading of a plate with a groove around it, lit from above. */
function plate(u: number, v: number, groove: number): number {
  const toEdge = Math.min(u, 1 - u, v, 1 - v);
  if (toEdge < groove) return 0.6;
  return toEdge < 2 * groove && v < 0.5 ? 1.1 : 0.9 + 0.1 * ramp(toEdge, 0, 0.2);
}

/** Painted plates in two staggered courses, streaked by rain. */
function plating(colour: number, groove: number): Shader {
  return (ink, u, v, x, y) => {
    const course = v < 0.625 ? 0 : 1;
    const across = course === 0 ? 2 * u : u;
    const down = course === 0 ? v / 0.625 : (v - 0.625) / 0.375;
    const vent = course === 1 && u > 0.6 && u < 0.88 && down > 0.3 && down < 0.72 && y % 4 < 2;
    ink.set(colour).mix(0x6a5c4c, 0.22 * ramp(fractal(2 * u, v / 8), 0, 1) * (1 - down));
    ink.shade(plate(across % 1, down, groove) * (0.96 + 0.08 * grain(Math.floor(across), course)));
    ink.shade((vent ? 0.55 : 1) + 0.04 * fractal(u, v) + 0.03 * grain(x, y));
  };
}

export const HULL = surface('HULL', 8, shaded('HULL.0', 128, plating(0xdcdcd6, 0.016)), SATIN);
export const PAINT = surface('PAINT', 5, shaded('PAINT.0', 64, plating(0xe8701c, 0.02)), SATIN);
export const ARMOUR = surface('ARMOUR', 3.5, shaded('ARMOUR.0', 64, plating(0x7890a8, 0.03)), SATIN);

const RIBS = shaded('STEEL.0', 64, (ink, u, v, x) => {
  ink.set(0x5c636e).shade(plate(u, v, 0.02) * [1.2, 1.05, 1, 1, 1, 0.95, 0.7, 0.85][x % 8] + 0.07 * fractal(u, v));
});
export const STEEL = surface('STEEL', 5, RIBS, SATIN);

const LINKS = shaded('TRACK.0', 16, (ink, _u, _v, x, y) =>
  ink.set(0x34322f).shade(y % 4 < 2 && x % 15 > 0 ? 1.5 : 0.8),
);
export const TRACK = surface('TRACK', 2, LINKS);

const SLAB = shaded('CONCRETE.0', 64, (ink, u, v, x, y) => {
  ink.set(0xa8a59c).shade((x && y ? 0.99 : 0.7) + 0.03 * fractal(u, v) + 0.07 * grain(x, y));
});
export const CONCRETE = surface('CONCRETE', 6, SLAB);

const [YELLOW, BLACK] = [0xf0be20, 0x24221e];
const STRIPES = picture('HAZARD.0', 32, { format: 0, palette: [YELLOW, BLACK, 0x8a701f] }, (canvas) =>
  canvas.fill((ink, _u, _v, x, y) => ink.set((x + y) % 32 < 16 ? YELLOW : BLACK)),
);
export const HAZARD = surface('HAZARD', 1.6, STRIPES);

const CELLS = shaded('SOLAR.0', 64, (ink, u, v, x, y) => {
  ink
    .set(0x16306e)
    .mix(0x3a68b8, 0.6 * v * grain(x >> 3, y >> 4))
    .mix(0x8fa4c4, x % 8 && y % 16 ? 0 : 0.45);
  if (plate(u, v, 0.03) < 0.7) ink.set(0xd0d4d8);
});
export const SOLAR = surface('SOLAR', 6, CELLS, { specular: 0x8090a0, power: 4 });

const MARKINGS = shaded('PAD.0', 128, (ink, u, v, x, y) => {
  const [across, along] = [Math.abs(u - 0.5), Math.abs(v - 0.5)];
  const radius = length(across, along);
  const circle = ramp(Math.abs(radius - 0.38), 0.022, 0.012) * ramp(Math.min(across, along), 0.04, 0.05);
  const letter = along < 0.17 && across < 0.13 && (across > 0.085 || along < 0.022);
  ink.set(0x565a60).mix(YELLOW, circle).mix(0xe8e8e0, Number(letter));
  ink.shade(0.8 + 0.2 * ramp(radius, 0, 0.3) + 0.08 * fractal(u, v) + 0.08 * grain(x, y));
});
export const PAD = surface('PAD', undefined, MARKINGS);

const PANES = shaded('WINDOW.0', 32, (ink, _u, v, x) => {
  ink
    .set(0xffe9b0)
    .mix(0xf09a38, v)
    .shade(x < 16 ? 1 : 0.85);
  if (x % 16 < 2 || x % 16 > 13 || v < 0.14 || v > 0.86) ink.set(0x22262c);
});
export const WINDOW = surface('WINDOW', 4, PANES, SELF_LIT);

const TUBE = shaded('TUBE.0', 16, (ink, u, v) => ink.set(0xffffff).shade(plate(u, v, 0.04)));

/** A self-lit material whose colour goes from one key to the next, `stepMs` apart. */
function glowing(name: string, colours: readonly number[], mode: number, mask: number, stepMs: number): MaterialPlan {
  return {
    name,
    phases: colours.map((ambient) => ({ picture: TUBE, ambient, diffuse: 0 })),
    blocks: [{ mode, mask, keys: colours.map((_, phase) => [phase, stepMs * (phase + 1)]) }],
  };
}

export const COIL = glowing('COIL', [0x40d0ff, 0xb0f8ff, 0x70e0ff], AnimationMode.PingPong, Blended.Ambient, 700);
export const STRIP_LIGHT = glowing('STRIP_LIGHT', [0xc0b090, 0x605848, 0xfff4d8], AnimationMode.Once, 0, 150);
export const STATUS_LIGHT = glowing('STATUS_LIGHT', [0x40ff70, 0x30c058, 0xffb020], AnimationMode.Random, 0, 100);

function readout(frame: number): Shader {
  return (ink, u, v, x, y) => {
    const trace = ramp(Math.abs(v - 0.3 - 0.2 * fractal(u / 4 + frame / 16, 0.3)), 0.03, 0.01);
    const bar = x % 6 < 4 && x > 5 && x < 58 && v < 0.9 && v > 0.86 - 0.3 * grain(Math.floor(x / 6), frame);
    ink
      .set(0x062230)
      .mix(0x14506a, x % 8 && y % 8 ? 0 : 0.7)
      .mix(0x80ffe0, trace)
      .mix(0xffb040, Number(bar));
    if (plate(u, v, 0.03) < 0.7) ink.set(0x1c2026);
  };
}

const FRAMES = [0, 1, 2, 3];
const READOUTS = sheet('SCREEN.0', 128, { format: 565, levelCount: 4 }, FRAMES.map(readout));
export const SCREEN: MaterialPlan = {
  name: 'SCREEN',
  phases: FRAMES.map((page) => ({ ...SELF_LIT, picture: READOUTS, page })),
  blocks: [{ mode: AnimationMode.Loop, keys: FRAMES.map((phase) => [phase, 250 * (phase + 1)]) }],
};

/** The game's own stand-in material, which doorways use on purpose: clear nearby, black from afar. */
export const DOORWAY: MaterialPlan = {
  ...surface(
    'DEFAULT',
    undefined,
    shaded('DEFAULT.0', 16, (ink) => ink.set(0)),
    { diffuse: 0 },
  ),
  category: Category.Alpha,
  batchFlags: BatchFlag.Portal | BatchFlag.Transparent,
};
