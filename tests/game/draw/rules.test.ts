import { describe, expect, test } from 'vitest';
import { skippedLevels } from '../../../src/game/draw/textures.ts';
import { dumpOf } from '../../../src/game/dump/dump.ts';
import { resolveRules } from '../../../src/game/rules.ts';
import { useRenderer } from '../../gpu/use-renderer.ts';
import { captureAt, drawsOf, frameUnder, panel, sunnyDay } from '../../support/tiny-game.ts';

const renderer = useRenderer();
const CAMERA = captureAt([200, 190, 50], { width: 8, height: 8 });

const wallOf = (material, rest = {}, batch = {}) => ({
  materials: { WALL: material },
  models: { wall: { wear: ['WALL'], nodes: [{ batches: [panel({ half: 20, ...batch })] }] } },
  objects: [{ model: 'wall', position: [200, 200, 50] }],
  ...rest,
});

test('the dump records every rule', () => {
  expect(dumpOf(frameUnder({ build: 'en' }, {}, CAMERA), null).rules).toEqual(resolveRules({ build: 'en' }));
});

test.each([
  ['none', [0, 0, 0]],
  ['large', [1, 0, 0]],
  ['one', [1, 1, 1]],
  ['small', [2, 1, 0]],
])('mip-skip=%s drops %j levels of full chains of 256², 128² and 64²', (mode, counts) => {
  expect([8, 7, 6].map((n) => skippedLevels({ width: 2 ** n, height: 2 ** n, levelCount: n + 1 }, mode))).toEqual(
    counts,
  );
});

test('mip-skip keeps a last level, and looks at both sides', () => {
  const skipped = ([width, height, levelCount, mode]) => skippedLevels({ width, height, levelCount }, mode);
  const cases = [
    [256, 256, 2, 'small'],
    [256, 256, 1, 'one'],
    [256, 128, 9, 'small'],
    [256, 64, 9, 'small'],
    [16, 256, 9, 'large'],
  ];
  expect(cases.map(skipped)).toEqual([1, 0, 1, 0, 1]);
});

describe.each(['exact', 'hardware'])('with the %s rasteriser', (raster) => {
  const draw = (rules, game) => renderer().render(frameUnder(rules, game, CAMERA).frame, { raster });
  const colorAt = ({ picture }, x, y) => [...picture.pixels.subarray(4 * (8 * y + x), 4 * (8 * y + x) + 3)];
  const GREY = wallOf({ phases: [{ ambient: 0x646464, diffuse: 0 }] });

  test.each([
    ['32', 'ordered', 0, [100, 100, 100]],
    ['16', 'off', 0, [99, 101, 99]],
    ['16', 'ordered', 0, [99, 97, 99]],
    ['16', 'ordered', 3, [107, 101, 107]],
  ])('at %s bits with dither=%s, (100, 100, 100) in row %i becomes %j', async (bits, dither, y, color) => {
    expect(colorAt(await draw({ 'bit-depth': bits, dither }, GREY), 0, y)).toEqual(color);
  });

  test('depth-bits=16 leaves only 65,535ths in the depth buffer', async () => {
    const offStep = async (bits) => {
      const steps = (await draw({ 'depth-bits': bits }, GREY)).depth[0] * 65_535;
      return Math.abs(steps - Math.round(steps)) > 0.01;
    };
    expect([await offStep('24'), await offStep('16')]).toEqual([true, false]);
  });

  // Black and white columns, one texel wide, so the second level is all grey.
  const rgba = [0, 255, 0, 255].flatMap((level) => [level, level, level, 255]);
  const textures = { STRIPES: { width: 2, height: 2, levelCount: 2, rgba } };
  const stripes = (repeats) =>
    wallOf(
      { phases: [{ ambient: 0xffffff, diffuse: 0, texture: 'STRIPES' }] },
      { textures },
      { uvs: [0, 0, repeats, 0, repeats, 0, 0, 0] },
    );

  test.each([
    [{}, 2, 'mixed'],
    [{ 'texture-filter': 'point' }, 2, 'black and white'],
    [{ 'mip-skip': 'one' }, 2, 'grey'],
    // A pixel spans 1.2 texels of the first level here, which is a quarter of the way to the second.
    [{ 'texture-filter': 'bilinear' }, 12.6, 'mixed'],
    [{ 'texture-filter': 'bilinear' }, 60, 'grey'],
    [{ 'texture-filter': 'no-mip' }, 60, 'mixed'],
    [{}, 60, 'grey'],
  ])('under %j, stripes repeated %f times look %s', async (rules, repeats, look) => {
    const rendered = await draw(rules, stripes(repeats));
    const levels = [0, 1, 2, 3, 4, 5, 6, 7].map((x) => colorAt(rendered, x, 4)[0]);
    const looks = {
      grey: levels.every((level) => Math.abs(level - 128) <= 1),
      'black and white': levels.every((level) => level % 255 === 0),
    };
    expect(Object.keys(looks).find((name) => looks[name]) ?? 'mixed').toBe(look);
  });
});

test('texture-filter reaches the ground, its detail, models and the sky', () => {
  const { draws } = frameUnder({ 'texture-filter': 'no-mip' }, wallOf({}, { sky: sunnyDay() }), CAMERA).frame;
  const textured = draws.filter(({ stages }) => stages.length > 0);
  expect(textured.map(({ label }) => label.object)).toEqual(expect.arrayContaining(['terrain', 'wall #0', 'sky']));
  expect(new Set(textured.flatMap(({ stages }) => stages.map(({ filter }) => filter)))).toEqual(new Set(['no-mip']));
});

test.each([
  ['fx', ['1,2,3', '1,2,3', '1,2,3', '1,2,3', '1,2,3']],
  ['all', ['1,2,3', '1,2,3', '0,0,0', '255,255,255', '127,127,127']],
])('under fog-by-blend=%s models of categories 0 to 4 are fogged towards %j', (rule, colors) => {
  const fogOf = (category) => {
    const game = wallOf({ category }, { sky: sunnyDay({ horizon: 0xff010203 }) });
    return drawsOf(frameUnder({ 'fog-by-blend': rule }, game, CAMERA), 'wall')[0].fogColor.join();
  };
  expect([0, 1, 2, 3, 4].map(fogOf)).toEqual(colors);
});

test('with stars=off the nebula is drawn alone', () => {
  const nebulaOf = (stars) =>
    frameUnder({ stars }, { sky: sunnyDay() }, CAMERA).frame.draws.find(({ pass }) => pass === 'nebula');
  expect(['on', 'off'].map(nebulaOf).map(({ combiner, stages }) => [combiner, stages.length])).toEqual([
    ['overlay', 2],
    ['modulate-rgb', 1],
  ]);
});

/** At 225 s the sun stands 60° high towards +X. The camera looks some degrees below it. */
function belowTheSun(degrees, rules, game = {}) {
  const camera = captureAt([200, 200, 5], {
    yaw: 0,
    pitch: ((60 - degrees) * Math.PI) / 180,
    clocks: { atmosphereSeconds: 225 },
  });
  return frameUnder(rules, { ...game, sky: sunnyDay({ light: 0xffffffff, lightGain: 1, disc: 0xffffffff }) }, camera)
    .frame.draws;
}

test.each([
  [5, 'on-axis', 12, Math.round(255 * 0.7891)],
  [5, 'off-axis', 0, undefined],
  [14, 'on-axis', 0, undefined],
  [14, 'off-axis', 12, 255],
])(
  'with the sun %i° off the axis, flare-gate=%s draws %i flares, the first of alpha %s',
  (degrees, gate, count, alpha) => {
    const flares = belowTheSun(degrees, { 'flare-gate': gate }).filter(({ pass }) => pass === 'flares');
    expect([flares.length, flares[0]?.colors[3]]).toEqual([count, alpha]);
  },
);

test.each([
  ['after', ['clouds', 'transparent', 'sun', 'flares']],
  ['before', ['clouds', 'sun', 'transparent', 'flares']],
])('sun-order=%s ends a frame with %j', (order, passes) => {
  const game = { ...wallOf({}, {}, { flags: 0x102 }), objects: [{ model: 'wall', position: [215, 205, 25] }] };
  expect([...new Set(belowTheSun(20, { 'sun-order': order }, game).map(({ pass }) => pass))].slice(-4)).toEqual(passes);
});
