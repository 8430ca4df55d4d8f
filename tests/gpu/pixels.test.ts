import { describe, expect, test } from 'vitest';
import type { Frame } from '../../src/frame/frame.ts';
import {
  ABOVE_ZERO,
  cameraView,
  FLAT,
  frame,
  nearColor,
  offscreen,
  pixelView,
  RASTERS,
  rectangle,
  reds,
  rgbAt,
  type Shape,
  solid,
  stage,
  state,
  TEST,
  WRITE,
} from './scenes.ts';
import { useRenderer } from './use-renderer.ts';

const renderer = useRenderer();

const RED = [[255, 0, 0, 255]];
const GREEN = [[0, 255, 0, 255]];
const WRITES = state({ depth: WRITE });
const TESTS = state({ depth: TEST });
const WHOLE = rectangle(-1, 1, 1, -1);
const unitUvs = (scale: number) => rectangle(0, 0, scale, scale).map(([u, v]) => [u, v]);

describe.each(RASTERS)('%s', (raster) => {
  const render = (scene: Frame) => renderer().render(scene, { raster });
  const centre = async (shapes: Shape[], rest?: Partial<Frame>) =>
    rgbAt((await render(frame(shapes, rest))).picture, 32, 32);
  const near = nearColor(raster);

  test('an empty frame of any size is the clear colour, opaque, at depth 1', async () => {
    const { picture, depth } = await render(frame([], { width: 3, height: 2, clearColor: [13, 20, 28] }));
    expect([...picture.pixels]).toEqual(Array(6).fill([13, 20, 28, 255]).flat());
    expect([...depth]).toEqual(Array(6).fill(1));
  });

  test('pixel (i, j) is sampled at the whole coordinates (i, j)', async () => {
    const diffuse = unitUvs(255).map(([red, green]) => [red, green, 0, 255]);
    const { picture } = await render(frame([{ points: WHOLE, diffuse }]));
    expect(rgbAt(picture, 8, 12)).toEqual(near(32, 48, 0));
    expect(rgbAt(picture, 24, 40)).toEqual(near(96, 159, 0));
    expect(rgbAt(picture, 47, 20)).toEqual(near(187, 80, 0));
  });

  test('top and left edges are inside, bottom and right edges outside', async () => {
    const { picture } = await render(frame([{ points: rectangle(8, 8, 12, 12), view: pixelView(64, 64) }]));
    const along = [7, 8, 11, 12];
    expect(along.map((x) => rgbAt(picture, x, 10)[0])).toEqual([0, 255, 255, 0]);
    expect(along.map((y) => rgbAt(picture, 10, y)[0])).toEqual([0, 255, 255, 0]);
  });

  describe('combiners', () => {
    const [t0, t1, diffuse] = [solid(200, 100, 255, 102), solid(51, 255, 204, 51), [255, 51, 204, 153]];
    test.each([
      ['diffuse', [], [255, 51, 204], 153],
      ['modulate', [t0], [200, 20, 204], 61.2],
      ['modulate-rgb', [t0], [200, 20, 204], 153],
      ['lightmap', [t0, t1], [40, 20, 163.2], 153],
      ['overlay', [t0, t1], [170.2, 26.2, 195.84], 153],
      ['detail', [t0, t1], [80, 40, 255], 153],
    ] as const)('%s gives its colour and its alpha', async (combiner, stages, rgb, alpha) => {
      const shape = { combiner, stages, diffuse: [diffuse] };
      expect(await centre([shape])).toEqual(near(...rgb));
      const whitened = { ...shape, specular: [[255, 255, 255, 255]], pipeline: state({ blend: 'alpha' }) };
      expect(await centre([whitened])).toEqual(near(alpha, alpha, alpha));
    });

    test('each stage has its own UVs', async () => {
      const halves = stage(2, (x) => (x === 0 ? [255, 255, 0, 255] : [0, 255, 255, 255]));
      const shape: Shape = { combiner: 'lightmap', stages: [halves, halves], uvs: [[0.25, 0.25, 0.75, 0.25]] };
      expect(await centre([shape])).toEqual([0, 255, 0]);
    });

    test('signed bump texels move the second stage by a hundredth of value/127', async () => {
      const ramp = stage(256, (x, y) => [x, y, 0, 255], { address: 'clamp' });
      const stages = [{ ...solid(127, -64, 0, 0), bumpMatrix: [0.01, 0, 0, 0.01] }, ramp];
      expect(await centre([{ combiner: 'bump-environment', stages, uvs: [[0.5, 0.5]] }])).toEqual(
        near(127.5 + 2.56, 127.5 - (2.56 * 64) / 127, 0),
      );
    });
  });

  describe('specular and fog', () => {
    const fogColor = [51, 102, 153];
    const white: Shape = { combiner: 'modulate', stages: [solid(255, 255, 255, 255)] };

    test('the sum is clamped before it is fogged', async () => {
      expect(await centre([{ ...white, specular: [[204, 204, 204, 128]], fogColor }])).toEqual(near(153, 179, 204));
    });

    test('fog tints a black blended quad, but not one that keeps all its colour', async () => {
      const black = { diffuse: [[0, 0, 0, 255]], pipeline: state({ blend: 'alpha', alphaTest: ABOVE_ZERO }), fogColor };
      expect(await centre([{ ...black, specular: [[0, 0, 0, 128]] }])).toEqual(near(25, 51, 76));
      expect(await centre([black], { clearColor: [9, 9, 9] })).toEqual([0, 0, 0]);
    });

    test('a highlight is added after the texture', async () => {
      const lit = { ...white, diffuse: [[0, 64, 0, 255]] };
      expect(await centre([lit])).toEqual(near(0, 64, 0));
      expect(await centre([{ ...lit, specular: [[0, 51, 0, 255]] }])).toEqual(near(0, 115, 0));
    });
  });

  describe('blending', () => {
    test.each([
      ['opaque', [200, 100, 50]],
      ['alpha', [110.6, 101.2, 173]],
      ['add', [131, 142, 255]],
      ['multiply', [40, 40, 50]],
      ['multiply2x', [80, 80, 100]],
    ] as const)('%s', async (name, rgb) => {
      const shape = { diffuse: [[200, 100, 50, 102]], pipeline: state({ blend: name }) };
      expect(await centre([shape], { clearColor: [51, 102, 255] })).toEqual(near(...rgb));
    });

    test('the target is rounded to 8 bits after every draw', async () => {
      const faint = { diffuse: [[10, 10, 10, 5]], pipeline: state({ blend: 'add' }) };
      expect(await centre(Array(50).fill(faint))).toEqual([0, 0, 0]);
    });

    test.each([
      [0, [0, 255, 0]],
      [1, [1, 0, 0]],
    ])('with the alpha test on, alpha %i writes depth only if it is kept', async (alpha, rgb) => {
      const leaf = state({ blend: 'alpha', depth: WRITE, alphaTest: ABOVE_ZERO });
      const front = { z: 0.2, diffuse: [[255, 0, 0, alpha]], pipeline: leaf };
      expect(await centre([front, { z: 0.6, diffuse: GREEN, pipeline: WRITES }])).toEqual(rgb);
    });
  });

  describe('depth', () => {
    test.each([
      ['a farther fragment fails', WRITES, WRITES, 0.6, 255],
      ['an equal one passes', WRITES, TESTS, 0.5, 0],
      ['a test alone leaves no depth behind', TESTS, WRITES, 0.6, 0],
      ['with the test off a farther one is drawn', WRITES, state({}), 0.6, 0],
    ])('%s', async (_, first, second, z, red) => {
      const shapes = [
        { diffuse: RED, pipeline: first },
        { diffuse: GREEN, pipeline: second, z },
      ];
      expect((await centre(shapes))[0]).toBe(red);
    });

    test('NDC depth is mapped to the range, and the range of the sky fills only what is empty', async () => {
      const world = { ...FLAT, name: 'world', depthRange: [0.1, 0.99] } as const;
      const sky = { ...FLAT, name: 'sky', depthRange: [1, 1] } as const;
      const { picture, depth } = await render(
        frame([
          { points: rectangle(-2, 2, 0, -2), view: world, diffuse: RED, pipeline: WRITES },
          { z: 0.1, view: sky, diffuse: GREEN, pipeline: TESTS },
        ]),
      );
      expect([...rgbAt(picture, 9, 9), ...rgbAt(picture, 50, 9)]).toEqual([255, 0, 0, 0, 255, 0]);
      expect([depth[9], depth[50]]).toEqual([expect.closeTo(0.545, 6), 1]);
    });
  });

  describe('clipping and culling', () => {
    test.each([
      ['none', 255, 255],
      ['clockwise', 0, 255],
      ['counter-clockwise', 255, 0],
    ] as const)('culling %s', async (name, clockwise, counterClockwise) => {
      const pipeline = state({ cull: name });
      expect((await centre([{ pipeline }]))[0]).toBe(clockwise);
      expect((await centre([{ pipeline, points: rectangle(2, 2, -2, -2) }]))[0]).toBe(counterClockwise);
    });

    test('what is nearer than the near plane or beyond the far plane is cut off, even in the sky', async () => {
      const points = WHOLE.map(([x, y]) => [x, y, x + 0.5]);
      const { picture } = await render(frame([{ points, view: { ...FLAT, depthRange: [1, 1] } }]));
      expect([15, 17, 47, 49].map((x) => rgbAt(picture, x, 30)[0])).toEqual([0, 255, 255, 0]);
    });

    test('the clip plane is in the world, not in the mesh', async () => {
      const world = FLAT.clipFromWorld.with(12, 0.5);
      const { picture } = await render(frame([{ world, view: { ...FLAT, clipPlane: [1, 0, 0, -0.25] } }]));
      expect([39, 41].map((x) => rgbAt(picture, x, 30)[0])).toEqual([0, 255]);
    });

    test('a quad that reaches far outside the viewport covers it', async () => {
      expect(reds((await render(frame([{ points: rectangle(-1e5, 1e5, 2e5, -1e5) }]))).picture)).toEqual([255]);
    });

    test('colours and UVs are perspective-correct on a floor that passes behind the eye', async () => {
      const floor = { points: rectangle(-50, -4, 50, 12, 0), view: cameraView([0, 0, 1], [0, 9, 1]) };
      const ramp = stage(256, (_, y) => [y, 0, 0, 255], { address: 'clamp' });
      const coloured = await render(frame([{ ...floor, diffuse: [0, 0, 255, 255].map((red) => [red, 0, 0, 255]) }]));
      const textured = await render(frame([{ ...floor, combiner: 'modulate', stages: [ramp], uvs: unitUvs(1) }]));
      for (const row of [36, 40, 48, 60]) {
        const share = (32 / (row - 32) + 4) / 16;
        expect(rgbAt(coloured.picture, 32, row)).toEqual(near(255 * share, 0, 0));
        expect(rgbAt(textured.picture, 32, row)).toEqual(near(256 * share - 0.5, 0, 0));
      }
    });
  });

  describe('filtering', () => {
    test.each([
      ['repeat', 0.5, 100],
      ['repeat', 0, 100],
      ['repeat', -0.125, 150],
      ['repeat', 100.375, 50],
      ['clamp', 0, 0],
      ['clamp', 7.25, 200],
    ] as const)('%s at u = %f', async (address, u, red) => {
      const stages = [stage(2, (x) => [200 * x, 0, 0, 255], { address })];
      expect(await centre([{ combiner: 'modulate', stages, uvs: [[u, 0]] }])).toEqual(near(red, 0, 0));
    });

    const levels = [stage(64, (_x, _y, level) => [60 * level, 0, 0, 255], { levelCount: 4 })];
    const redAt = async (texelsPerPixel: number) =>
      (await centre([{ points: WHOLE, combiner: 'modulate', stages: levels, uvs: unitUvs(texelsPerPixel) }]))[0];

    test.each([
      [0.25, 0],
      [1, 0],
      [2, 60],
      [4, 120],
      [32, 180],
    ])('%f texels a pixel choose their level, or the last of a short chain', async (texelsPerPixel, red) => {
      expect([await redAt(texelsPerPixel)]).toEqual(near(red));
    });

    test('between two levels both are mixed', async () => {
      expect(await redAt(2 * Math.SQRT2)).toBeCloseTo(90, -1);
    });
  });

  describe('the offscreen target', () => {
    const water: Shape = {
      combiner: 'modulate-rgb',
      stages: [{ texture: 'offscreen', filter: 'trilinear', address: 'clamp' }],
    };

    test.each([
      [102, [8, 125, 255]],
      [0, [0, 125, 255]],
    ])('is blended at 8 bits and then truncated to RGB565 (alpha %i)', async (alpha, rgb) => {
      const over = { diffuse: [[15, 127, 248, alpha]], pipeline: state({ blend: 'alpha', alphaTest: ABOVE_ZERO }) };
      const shapes: Shape[] = [
        { target: 'offscreen', diffuse: [[7, 127, 248, 255]] },
        { target: 'offscreen', ...over },
        water,
      ];
      const { picture, reflection } = await render(frame(shapes, { ...offscreen(8) }));
      expect(rgbAt(picture, 5, 5)).toEqual(rgb);
      expect(reflection && rgbAt(reflection, 5, 5)).toEqual(rgb);
    });

    test('has its own depth, v = 0 at its top, and texels truncated before they are filtered', async () => {
      const shapes: Shape[] = [
        { target: 'offscreen', points: rectangle(-2, 2, 2, 0.5, 0.1), diffuse: [[23, 0, 0, 255]], pipeline: WRITES },
        { ...water, uvs: [[0.5, 0.375]], pipeline: TESTS },
      ];
      expect(await centre(shapes, { ...offscreen(2), clearColor: [7, 0, 0] })).toEqual(near(12, 0, 0));
    });
  });
});
