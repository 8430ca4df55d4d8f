// The frames that are drawn both ways: the built-in captures, and made-up ones for the state that those never use.
import { clearDraw } from '../../src/frame/clear.ts';
import { COMBINER_NAMES, type Operation } from '../../src/frame/combiner.ts';
import type { Draw, Frame, Stage } from '../../src/frame/frame.ts';
import { BLEND_FACTORS, COMPARES, CULLS, type Pipeline, PLAIN_PIPELINE } from '../../src/frame/pipeline.ts';
import { ADDRESSES, FILTER_NAMES, MIP_FILTERS, TEXEL_FILTERS } from '../../src/frame/texture.ts';
import type { Rules } from '../../src/game/rules.ts';
import { floor, panel, rampTexture } from '../../src/gpu/test-frame.ts';
import { BUILT_IN_CAPTURES, builtInFrame } from '../generators/built-in-frames.ts';

const SIDE = 400;
const RAMPS: Stage = { texture: rampTexture(32), filter: 'trilinear', address: 'mirror' };
const WRITES = { compare: 'less-equal', write: true } as const;

const state = (changes: Partial<Pipeline>): Partial<Draw> => ({ pipeline: { ...PLAIN_PIPELINE, ...changes } });
const pairs = <A, B>(as: readonly A[], bs: readonly B[]): [A, B][] => as.flatMap((a) => bs.map((b): [A, B] => [a, b]));

function frameOf(all: readonly Draw[], changes: Partial<Frame> = {}): Frame {
  // Wine does not saturate the sum of colour and specular before it fogs it, as the game was measured to do.
  const draws = all.map((draw) =>
    draw.pipeline.fog ? { ...draw, pipeline: { ...draw.pipeline, specular: false } } : draw,
  );
  const device = { colorFormat: 'rgb888', depthBits: 32, offscreen: null } as const;
  return { width: SIDE, height: SIDE, clearColor: [20, 30, 40], ...device, draws, ...changes };
}

/** A panel for each state, in a square grid. Their edges lie off the pixel centres. */
function panels(states: readonly Partial<Draw>[]): Draw[] {
  const columns = Math.ceil(Math.sqrt(states.length));
  const cell = Math.floor(SIDE / columns);
  return states.map((each, i) =>
    panel(cell * (i % columns) + 1.25, cell * Math.floor(i / columns) + 1.25, cell - 3, each),
  );
}

const overFloor = (states: readonly Partial<Draw>[]): Frame => frameOf([floor({ stages: [RAMPS] }), ...panels(states)]);
const atDepth = (depth: number): Draw => clearDraw({ target: 'main', pass: 'clear', rect: [0, 0, SIDE, SIDE], depth });

/** Without decals: the size of their bias is the driver's choice, and Wine's lifts shadows over the feet of units. */
function ruled(name: string, rules: Partial<Rules>): Frame {
  const { frame } = builtInFrame(name, rules);
  return { ...frame, draws: frame.draws.filter(({ pipeline }) => pipeline.zBias === 0) };
}

/** Unfiltered, one level of difference in the reflection would show as a whole step of RGB565, which is 8 or 9. */
function pointFilteredWater(): Frame {
  const frame = ruled('lava', { 'water-filter': 'point' });
  return { ...frame, offscreen: frame.offscreen && { ...frame.offscreen, colorFormat: 'rgb888' } };
}

/** The frame as a game that projects its own vertices would hand it over, less what would need clipping. */
function projected(frame: Frame): Frame {
  const project = (draw: Draw): Draw => {
    const apply = (m: readonly number[], point: readonly number[]): number[] =>
      [0, 1, 2, 3].map((row) => point.reduce((sum, value, i) => sum + m[4 * i + row] * value, 0));
    const clip = Array.from({ length: draw.positions.length / 3 }, (_, i) =>
      apply(draw.view.clipFromWorld, apply(draw.world, [...draw.positions.subarray(3 * i, 3 * i + 3), 1])),
    );
    const toScreen = ([x, y, z, w]: number[]): number[] =>
      w > 0 ? [((1 + x / w) * frame.width) / 2, ((1 - y / w) * frame.height) / 2, z / w] : [0, 0, 0];
    const isInFront = (at: number): boolean => draw.indices.subarray(at, at + 3).every((index) => clip[index][2] >= 0);
    return {
      ...draw,
      positions: Float32Array.from(clip.flatMap(toScreen)),
      inverseW: Float32Array.from(clip, ([, , , w]) => (w > 0 ? 1 / w : 1)),
      indices: draw.indices.filter((_, at) => isInFront(at - (at % 3))),
    };
  };
  return { ...frame, draws: frame.draws.map((draw) => (draw.target === 'main' ? project(draw) : draw)) };
}

function operations(): Frame {
  const all = (texture: 'texture0' | 'texture1'): Operation[] => [
    ['select', 'factor'],
    ['modulate', texture, 'current'],
    ['modulate2x', texture, 'factor'],
    ['add', texture, 'current'],
    ['mix', 'current', texture, 'diffuse'],
    ['mix', 'factor', texture, texture],
  ];
  const [first, second] = [all('texture0'), all('texture1')];
  const indices = [...first.keys()];
  return overFloor(
    pairs(indices, indices).map(([i, j]) => ({
      ...state({ blend: 'alpha' }),
      stages: [RAMPS, RAMPS],
      textureFactor: [200, 90, 40, 170],
      combiner: [
        { color: first[i], alpha: first[j] },
        { color: second[j], alpha: second[i] },
      ],
    })),
  );
}

function viewports(): Frame {
  const ground = floor({ stages: [RAMPS] });
  const [upper, lower] = [[30, 20, 250, 170] as const, [140, 150, 260, 250] as const];
  const square = panel(60.25, 60.25, 300, state({ depth: WRITES, blend: 'alpha' }));
  return frameOf([
    ground,
    clearDraw({ target: 'main', pass: 'clear', rect: upper, color: [90, 10, 10], depth: 1 }),
    { ...ground, view: { ...ground.view, name: 'upper', viewport: upper } },
    clearDraw({ target: 'main', pass: 'clear', rect: [200, 180, 90, 200], depth: 0.5 }),
    clearDraw({ target: 'main', pass: 'clear', rect: [10, 300, 170, 40], color: [10, 90, 10] }),
    { ...square, view: { ...square.view, name: 'lower', viewport: lower } },
  ]);
}

/** Depths from −0.4 to 1.4, with the test off and on, and ranges that are narrow, empty and reversed about 0.5. */
function depthRules(): Frame {
  const beyond = (draw: Draw): Draw => ({
    ...draw,
    positions: draw.positions.map((v, at) => (at % 3 === 2 ? 3 * v - 1 : v)),
  });
  const ranges = [[0.4, 0.6] as const, [0.4995, 0.4995] as const, [0.4995, 0.1] as const];
  const { view } = panel(0, 0, 0);
  const draws = panels([
    state({ depth: null }),
    state({ depth: { compare: 'always', write: false } }),
    ...ranges.map((depthRange) => ({
      ...state({ depth: WRITES }),
      view: { ...view, name: `${depthRange}`, depthRange },
    })),
    { inverseW: new Float32Array(4) },
  ]);
  return frameOf([atDepth(0.5), ...draws.map((draw, i) => (i < 2 ? beyond(draw) : draw))]);
}

function bumpMaps(): Frame {
  const matrices = [[0.2, 0, 0, 0] as const, [0, 0.2, 0, 0] as const, [0, 0, 0.2, 0] as const, [0, 0, 0, 0.2] as const];
  const mirror: Stage = { texture: 'offscreen', filter: 'no-mip', address: 'clamp' };
  const draws = panels(
    matrices.map((bumpMatrix) => ({ combiner: 'bump-environment', stages: [{ ...RAMPS, bumpMatrix }, mirror] })),
  );
  const offscreen = { width: 64, height: 32, colorFormat: 'rgb888' } as const;
  return frameOf([panel(-1, -1, 70, { target: 'offscreen' }), ...draws], { offscreen });
}

/** By name. Each is made when it is asked for. */
export const SCENES: Record<string, () => Frame> = {
  ...Object.fromEntries(BUILT_IN_CAPTURES.map((name) => [name, () => builtInFrame(name).frame])),
  ...Object.fromEntries(
    FILTER_NAMES.slice(1).map((filter) => [`noon-${filter}`, () => ruled('noon', { 'texture-filter': filter })]),
  ),
  'noon-projected': () => projected(ruled('noon', {})),
  'lava-water-point': pointFilteredWater,
  'lava-water-mirror': () => ruled('lava', { water: 'mirror' }),
  'lava-16-bit-depth': () => ruled('lava', { 'depth-bits': '16' }),
  ...Object.fromEntries(
    pairs(pairs(TEXEL_FILTERS, TEXEL_FILTERS), MIP_FILTERS).map(([[min, mag], mip]) => [
      `floor-min-${min}-mag-${mag}-mip-${mip}`,
      () => frameOf([floor({ stages: [{ ...RAMPS, filter: { min, mag, mip } }] })]),
    ]),
  ),
  addressing: () =>
    overFloor(
      pairs(pairs(ADDRESSES, ADDRESSES), ['point', 'no-mip'] as const).map(([[address, addressV], filter]) => ({
        combiner: 'modulate',
        stages: [{ ...RAMPS, filter, address, addressV }],
      })),
    ),
  'coordinate-sets': () =>
    overFloor(
      pairs([0, 1] as const, [0, 1] as const).map((sets) => ({
        combiner: 'overlay',
        stages: sets.map((uvSet, i): Stage => ({ ...RAMPS, uvSet, address: i ? 'clamp' : 'mirror' })),
      })),
    ),
  combiners: () =>
    overFloor(
      COMBINER_NAMES.filter((name) => name !== 'bump-environment').map((combiner) => ({
        ...state({ blend: 'alpha' }),
        combiner,
        stages: [RAMPS, RAMPS],
      })),
    ),
  operations,
  'bump-maps': bumpMaps,
  blends: () => overFloor(pairs(BLEND_FACTORS, BLEND_FACTORS).map((blend) => state({ blend }))),
  // Each panel has one alpha, because Wine compares before it rounds to a byte.
  'alpha-tests': () =>
    overFloor(
      pairs(COMPARES, [99, 100, 101]).map(([compare, alpha]) => ({
        ...state({ alphaTest: { compare, reference: 100 } }),
        combiner: [{ color: ['select', 'diffuse'], alpha: ['select', 'factor'] }],
        textureFactor: [0, 0, 0, alpha],
      })),
    ),
  'depth-tests': () =>
    frameOf([
      atDepth(0.5),
      ...panels(pairs(COMPARES, [true, false]).map(([compare, write]) => state({ depth: { compare, write } }))),
      // Shows what the panels wrote.
      panel(-1, -1, SIDE + 2, state({ blend: 'multiply', depth: { compare: 'less', write: false } })),
    ]),
  switches: () =>
    overFloor(
      pairs(pairs([true, false], [true, false]), CULLS).map(([[fog, specular], cull]) =>
        state({ fog, specular, cull }),
      ),
    ),
  'viewports-and-clears': viewports,
  'depth-rules': depthRules,
};
