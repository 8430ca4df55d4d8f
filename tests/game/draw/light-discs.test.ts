import { expect, test } from 'vitest';
import { FaceKind } from '../../../src/demo/writers/land.ts';
import { discOnTriangle } from '../../../src/game/draw/light-discs.ts';
import { useRenderer } from '../../gpu/use-renderer.ts';
import { expectClose } from '../../support/close.ts';
import {
  captureAt,
  drawsOf,
  frameUnder,
  gridLand,
  sunnyDay,
  tinyMission,
  warningsBesideSky,
} from '../../support/tiny-game.ts';

const renderer = useRenderer();
const TRIANGLE = [
  [0, 0, 0],
  [40, 0, 0],
  [0, 40, 0],
];

test.each([
  [
    [10, 10, 3],
    [
      [6, 6, 0, 0, 0],
      [6, 14, 0, 0.99, 0],
      [14, 14, 0, 0.99, 0.99],
      [14, 6, 0, 0, 0.99],
    ],
  ],
  [
    [10, 2, -3],
    [
      [6, 0, 0, 0.2475, 0],
      [6, 6, 0, 0.99, 0],
      [14, 6, 0, 0.99, 0.99],
      [14, 0, 0, 0.2475, 0.99],
    ],
  ],
  [[10, 10, 6], []],
  [[10, -5.1, 0], []],
])('a light of range 5 at %j paints the corners %j', (position, corners) => {
  expectClose(discOnTriangle({ position, range: 5 }, TRIANGLE), corners, 1e-9);
});

test('a triangle without area takes no disc', () => {
  expect(discOnTriangle({ position: [1, 0, 0], range: 5 }, TRIANGLE.with(2, [20, 0, 0]))).toEqual([]);
});

const gameOf = (light = {}, rest = {}) => ({
  sky: sunnyDay({ lightingFloor: 0xff000000, fogEnd: 0 }),
  lightDisc: 'LIGHT1',
  materials: { LIGHT1: { category: 2 }, PLAIN: { phases: [{ ambient: 0x141414, diffuse: 0 }] } },
  effects: {
    fire: { switchId: 2, commands: [{ kind: 'light', range: [5, 5], colour: { from: [3, 2, 0, 1] }, ...light }] },
  },
  models: { m: { nodes: [{}], control: { onLoad: [{ action: 3, args: [0], effect: 'fire' }] } } },
  objects: [{ model: 'm', position: [150, 150, 3] }],
  ...rest,
});
const CAMERA = captureAt([150, 150, 10], { pitch: -1.5, width: 32, height: 32 });
const discsOf = (game, rules = {}) => drawsOf(frameUnder(rules, game, CAMERA), 'light discs');

test.each([
  [
    [3, 2, 0],
    [212, 141, 0, 128],
  ],
  [
    [0, 0, 0.9],
    [0, 0, 255, 57],
  ],
])('a light of colour %j paints in the bytes %j', (rgb, bytes) => {
  const [disc] = discsOf(gameOf({ colour: { from: [...rgb, 1] } }));
  expect([...disc.colors.subarray(0, 8)]).toEqual([...bytes, 0, 0, 0, 255]);
});

test('a disc is never darker than the lighting floor, and fog takes it towards black', () => {
  const [disc] = discsOf(
    gameOf({}, { sky: sunnyDay({ lightingFloor: 0xff333333, fogEnd: 0.02, horizon: 0xffffffff }) }),
  );
  expect([disc.colors[2], disc.colors[7] < 128, disc.fogColor]).toEqual([0x33, true, [0, 0, 0]]);
});

test('only lights of kinds 2 and 5 paint, and no black one', () => {
  expect([1, 2, 5, 6, 7].map((lightKind) => discsOf(gameOf({ lightKind })).length)).toEqual([0, 1, 1, 0, 0]);
  expect(discsOf(gameOf({ colour: { from: [0, 0, 0, 1] } }))).toEqual([]);
});

test('there is no disc under light-discs=off, at quality 0, or on a liquid', () => {
  const land = gridLand();
  for (const face of land.cells[5].fine) face.flags = FaceKind.Water;
  expect([
    discsOf(gameOf(), { 'light-discs': 'off' }),
    discsOf(gameOf(), { quality: '0' }),
    discsOf(gameOf({}, { land })),
  ]).toEqual([[], [], []]);
});

test('a game without the material has no discs, which is counted only where a light would paint one', () => {
  const [painting, plain] = [5, 7].map((lightKind) => tinyMission(gameOf({ lightKind }, { lightDisc: undefined })));
  expect([painting, plain].map(({ coverage }) => coverage.light_disc_material_missing)).toEqual([1, undefined]);
  expect([warningsBesideSky(painting.warnings), discsOf(gameOf({}, { lightDisc: undefined }))]).toEqual([[], []]);
});

test.each([
  ['exact', '24'],
  ['exact', '16'],
  ['hardware', '24'],
  ['hardware', '16'],
])('the %s rasteriser adds a disc to the ground at %s bits of depth, once, across two faces', async (raster, bits) => {
  const { frame } = frameUnder({ 'depth-bits': bits }, gameOf(), CAMERA);
  const { pixels } = (await renderer().render(frame, { raster })).picture;
  const colorAt = (x, y) => [...pixels.subarray(4 * (32 * y + x), 4 * (32 * y + x) + 3)];
  const middle = Array.from({ length: 64 }, (_, i) => colorAt(12 + (i % 8), 13 + (i >> 3)));
  // The detail stage doubles the ground to 40, and the disc adds 128/255 of (212, 141, 0).
  expectClose([colorAt(1, 1), middle], [[40, 40, 40], Array(64).fill([146, 111, 40])], 1);
});
