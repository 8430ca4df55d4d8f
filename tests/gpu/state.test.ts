// The Direct3D 7 state that a recording may use beyond what the game's own frames do.
import { describe, expect, test } from 'vitest';
import { clearDraw } from '../../src/frame/clear.ts';
import type { Frame } from '../../src/frame/frame.ts';
import { BLEND_FACTORS } from '../../src/frame/pipeline.ts';
import {
  draw,
  FLAT,
  frame,
  nearColor,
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
const red = (level: number, alpha = 255) => [[level, 0, 0, alpha]];
const WHOLE = rectangle(-1, 1, 1, -1);
const ONES = Float32Array.of(1, 1, 1, 1);

/** Whether a value below, at and above the reference passes. */
const COMPARISONS = [
  ['never', [0, 0, 0]],
  ['less', [1, 0, 0]],
  ['equal', [0, 1, 0]],
  ['less-equal', [1, 1, 0]],
  ['greater', [0, 0, 1]],
  ['not-equal', [1, 0, 1]],
  ['greater-equal', [0, 1, 1]],
  ['always', [1, 1, 1]],
] as const;

describe.each(RASTERS)('%s', (raster) => {
  const render = (shapes: Shape[], rest?: Partial<Frame>) => renderer().render(frame(shapes, rest), { raster });
  const centre = async (shapes: Shape[], rest?: Partial<Frame>) => rgbAt((await render(shapes, rest)).picture, 32, 32);
  const near = nearColor(raster);
  /** Draws three columns, and tells which of them showed. */
  const columns = async (under: Shape[], shapeOf: (column: number) => Shape) => {
    const shapes = [0, 1, 2].map((column) => {
      const { z, ...shape } = shapeOf(column);
      return { points: rectangle(column / 2 - 1, 2, column / 2 - 0.5, -2, z), ...shape };
    });
    const { picture } = await render([...under, ...shapes]);
    return [8, 24, 40].map((x) => rgbAt(picture, x, 9)[0] / 255);
  };

  test.each(BLEND_FACTORS)('the blend factor %s, on a target whose alpha is 1', async (factor) => {
    const [source, stored] = [
      [51, 102, 0, 153],
      [102, 51, 153],
    ];
    const plain = {
      zero: [0, 0, 0],
      src: source,
      'src-alpha': [153, 153, 153],
      'dst-alpha': [255, 255, 255],
      dst: stored,
    };
    const inverted = plain[factor === 'one' ? 'zero' : factor.replace('one-minus-', '')].map((value) => 255 - value);
    const weights = plain[factor] ?? inverted;
    const blended = (blend) => centre([{ diffuse: [source], pipeline: state({ blend }) }], { clearColor: stored });
    expect(await blended([factor, 'one'])).toEqual(
      near(...stored.map((value, i) => value + (source[i] * weights[i]) / 255)),
    );
    expect(await blended(['one', factor])).toEqual(
      near(...stored.map((value, i) => source[i] + (value * weights[i]) / 255)),
    );
  });

  test.each(COMPARISONS)('the depth function %s', async (compare, passes) => {
    const wall = { diffuse: red(0), pipeline: state({ depth: WRITE }) };
    const pipeline = state({ depth: { compare, write: true } });
    expect(await columns([wall], (column) => ({ z: 0.25 * (column + 1), pipeline }))).toEqual(passes);
  });

  test.each(COMPARISONS)('the alpha function %s', async (compare, passes) => {
    const pipeline = state({ alphaTest: { compare, reference: 100 } });
    expect(await columns([], (column) => ({ diffuse: red(255, 99 + column), pipeline }))).toEqual(passes);
  });

  test('a draw that writes depth alone keeps later draws to its own pixels', async () => {
    const hole = { points: rectangle(-2, 2, 0, -2), pipeline: state({ blend: 'depth-only', depth: WRITE }) };
    const behind = { z: 0.9, diffuse: red(200), pipeline: state({ depth: { compare: 'greater', write: false } }) };
    const { picture } = await render([hole, behind], { clearColor: [7, 0, 0] });
    expect([9, 50].map((x) => rgbAt(picture, x, 9)[0])).toEqual([200, 7]);
  });

  test('with fog or specular off, that part of the vertex colour has no effect', async () => {
    const shape = { diffuse: red(100), specular: [[50, 0, 0, 51]], fogColor: [0, 200, 0] };
    expect(await centre([{ ...shape, pipeline: state({ fog: false }) }])).toEqual(near(150, 0, 0));
    expect(await centre([{ ...shape, pipeline: state({ specular: false }) }])).toEqual(near(20, 160, 0));
  });

  describe('combiner steps', () => {
    const shape = {
      stages: [solid(200, 100, 0, 51), solid(50, 250, 100, 204)],
      diffuse: [[255, 51, 102, 153]],
      textureFactor: [10, 20, 30, 102],
    };
    const KEEP = ['select', 'current'];
    test.each([
      [[['select', 'factor']], [10, 20, 30, 102]],
      [[KEEP], [255, 51, 102, 153]],
      [[['add', 'texture0', 'texture1']], [250, 255, 100, 255]],
      [[['modulate2x', 'texture0', 'diffuse']], [255, 40, 0, 61.2]],
      [[['mix', 'texture0', 'texture1', 'diffuse']], [110, 190, 60, 142.8]],
      [[['mix', 'factor', 'texture1', 'texture0']], [18, 66, 44, 122.4]],
      [
        [['add', 'texture0', 'texture1'], ['modulate', 'current', 'diffuse'], KEEP, ['add', 'current', 'factor']],
        [255, 71, 70, 255],
      ],
    ])('%j, on colour and on alpha', async (operations, [r, g, b, a]) => {
      const onColor = operations.map((color) => ({ color, alpha: KEEP }));
      expect(await centre([{ ...shape, combiner: onColor }])).toEqual(near(r, g, b));
      const onAlpha = operations.map((alpha) => ({ color: KEEP, alpha }));
      const whitened = { ...shape, specular: [[255, 255, 255, 255]], pipeline: state({ blend: 'alpha' }) };
      expect(await centre([{ ...whitened, combiner: onAlpha }])).toEqual(near(a, a, a));
    });
  });

  describe('stages', () => {
    const textured = (stages, uvs): Shape => ({ combiner: 'modulate', stages, uvs });
    const ramp = (sampling) => stage(4, (x, y) => [60 * x, 60 * y, 0, 255], sampling);

    test.each([
      [{ address: 'mirror' }, [1.375, -0.375], [120, 60]],
      [{ address: 'mirror' }, [1, 2], [180, 0]],
      [{ address: 'mirror' }, [2.25, 1.25], [30, 150]],
      [{ address: 'clamp', addressV: 'repeat' }, [1.375, 1.375], [180, 60]],
      [{ address: 'repeat', addressV: 'mirror' }, [1.375, 1.375], [60, 120]],
      [{ filter: 'point' }, [0.49, 0.51], [60, 120]],
      [{ filter: 'point' }, [-0.01, 1.01], [180, 0]],
      [{ filter: 'point', address: 'clamp' }, [1, -3], [180, 0]],
      [{ filter: 'point', address: 'mirror' }, [1.01, -0.3], [180, 60]],
      [{ uvSet: 1 }, [0.125, 0.125, 0.625, 0.375], [120, 60]],
    ])('%j at %j', async (sampling, uv, [r, g]) => {
      expect(await centre([textured([ramp(sampling)], [uv])])).toEqual(near(r, g, 0));
    });

    const spanning = (texels: number, from = 0) =>
      rectangle(from, from, from + texels, from + texels).map(([u, v]) => [u, v]);

    test.each([
      ['bilinear', 2.6, 60],
      ['bilinear', 3.1, 120],
      ['point', 1.3, 0],
      ['point', 100, 180],
      ['no-mip', 4, 0],
    ])('%s at %f texels a pixel takes one level', async (filter, texels, level) => {
      const stages = [stage(64, (_x, _y, mip) => [60 * mip, 0, 0, 255], { levelCount: 4, filter })];
      expect((await centre([{ ...textured(stages, spanning(texels)), points: WHOLE }]))[0]).toBe(level);
    });

    test.each([
      ['point', 'linear', 0.5, 50],
      ['point', 'linear', 2, 0],
      ['linear', 'point', 0.5, 0],
      ['linear', 'point', 2, 50],
    ])('min %s and mag %s, at %f texels a pixel', async (min, mag, texels, level) => {
      const stages = [stage(64, (x) => [200 * (x % 2), 0, 0, 255], { filter: { min, mag, mip: 'none' } })];
      const [r] = await centre([{ ...textured(stages, spanning(texels, 0.75 / 64)), points: WHOLE }]);
      expect([r]).toEqual(near(level));
    });

    test('the bump matrix mixes du and dv', async () => {
      const bump = { ...solid(127, -127, 0, 0), bumpMatrix: [0.125, 0.25, 0.0625, 0.5] };
      const stages = [bump, stage(256, (x, y) => [x, y, 0, 255])];
      expect(await centre([{ combiner: 'bump-environment', stages, uvs: [[0.5, 0.5]] }])).toEqual(near(143.5, 63.5, 0));
    });
  });

  describe('viewports and clears', () => {
    const viewport = [8, 20, 32, 16];
    /** Of the pixels that are not black: left, top, right, bottom and their number. */
    const extent = ({ pixels }) => {
      const lit = Array.from({ length: 64 * 64 }, (_, at) => at).filter((at) => pixels[4 * at] > 0);
      return [lit[0] % 64, lit[0] >> 6, lit.at(-1) % 64, lit.at(-1) >> 6, lit.length];
    };

    test('clip space is mapped to the viewport', async () => {
      const { picture } = await render([{ view: { ...FLAT, viewport }, points: rectangle(0, 0.5, 0.5, 0) }]);
      expect(extent(picture)).toEqual([24, 24, 31, 27, 32]);
    });

    test.each([
      ['transformed', {}],
      ['pre-transformed', { points: rectangle(-9, -9, 99, 99), inverseW: ONES }],
    ])('nothing %s is drawn outside the viewport', async (_, shape) => {
      expect(extent((await render([{ ...shape, view: { ...FLAT, viewport } }])).picture)).toEqual([8, 20, 39, 35, 512]);
    });

    test.each([
      [{ color: [9, 0, 0] }, 9, 0.25],
      [{ depth: 1 }, 100, 1],
      [{ color: [9, 0, 0], depth: 0 }, 9, 0],
    ])('a clear of %j changes that, within its rectangle', async (what, level, z) => {
      const wall = draw({ z: 0.25, diffuse: red(100), pipeline: state({ depth: WRITE }) });
      const clear = clearDraw({ target: 'main', pass: 'clear', rect: viewport, ...what });
      const { picture, depth } = await render([], { draws: [wall, clear] });
      const isInside = (at) => at % 64 >= 8 && at % 64 < 40 && at >> 6 >= 20 && at >> 6 < 36;
      const wrong = [...depth.keys()].filter((at) =>
        isInside(at)
          ? picture.pixels[4 * at] !== level || depth[at] !== z
          : picture.pixels[4 * at] !== 100 || depth[at] !== 0.25,
      );
      expect(wrong).toEqual([]);
    });

    test.each([[[0.5, 0.5]], [[0.5, 0.2]]])('the depth range %j ends 0.001 after its start', async (depthRange) => {
      const { depth } = await render([{ view: { ...FLAT, depthRange }, pipeline: state({ depth: WRITE }) }]);
      expect(depth[0]).toBeCloseTo(0.5005, 6);
    });
  });

  describe('pre-transformed vertices', () => {
    test('are pixels of the target, whatever the matrices, and are interpolated by their 1/w', async () => {
      const { picture } = await render([
        {
          points: rectangle(0, 0, 64, 64),
          inverseW: Float32Array.of(1, 0.25, 0.25, 1),
          diffuse: [0, 250, 250, 0].flatMap((level) => red(level)),
          world: FLAT.clipFromWorld.with(12, 500),
          view: { ...FLAT, clipPlane: [0, 0, 0, -1] },
        },
      ]);
      expect([rgbAt(picture, 32, 9)[0], rgbAt(picture, 48, 50)[0]]).toEqual(near(50, (250 * 3) / 7));
    });

    test.each([
      [null, [255]],
      [{ compare: 'always', write: false }, [0]],
    ])('beyond depths 0 and 1, with the depth test %j', async (depth, levels) => {
      const shapes = [-0.5, 1.5].map((z, i) => ({
        points: rectangle(32 * i - 0.5, -1, 32 * i + 31.5, 65, z),
        inverseW: ONES,
        pipeline: state({ depth }),
      }));
      expect(reds((await render(shapes)).picture)).toEqual(levels);
    });

    test('show with a 1/w of 0, and with a bias at depth 0', async () => {
      const sprite = { points: rectangle(-1, -1, 65, 65, 0), pipeline: state({ depth: TEST, zBias: 16 }) };
      expect(reds((await render([{ ...sprite, inverseW: new Float32Array(4) }])).picture)).toEqual([255]);
    });
  });

  test('each step of bias lifts a triangle over one that is a little nearer', async () => {
    const wall = { diffuse: red(0), pipeline: state({ depth: WRITE }) };
    const layer = (column) => ({ z: 0.5 + 2.5 / 8192, pipeline: state({ depth: TEST, zBias: column + 1 }) });
    expect(await columns([wall], layer)).toEqual([0, 0, 1]);
  });

  test.each([
    [32, [1, 0, 0]],
    [16, [1, 1, 0]],
  ])('with %i depth bits, depths within one step of 65,535 are equal or not', async (depthBits, passes) => {
    const shapes = [0, 0.3, 0.7].map((steps, column) => ({
      points: rectangle(column / 2 - 1, 2, column / 2 - 0.5, -2, (30_000 + steps) / 65_535),
      pipeline: state({ depth: TEST }),
    }));
    const wall = { z: 30_000 / 65_535, diffuse: red(0), pipeline: state({ depth: WRITE }) };
    const { picture, depth } = await render([wall, ...shapes], { depthBits });
    expect([8, 24, 40].map((x) => rgbAt(picture, x, 9)[0] / 255)).toEqual(passes);
    expect(depth[0]).toBeCloseTo(30_000 / 65_535, 6);
  });

  test('a 16-bit frame is cut or dithered when it is finished, and widened by repeating bits', async () => {
    const pictureIn = async (colorFormat, level) =>
      (await render([], { colorFormat, clearColor: [level, level, level] })).picture;
    expect(rgbAt(await pictureIn('rgb565', 100), 0, 0)).toEqual([99, 101, 99]);
    expect(rgbAt(await pictureIn('rgb565', 24), 0, 0)).toEqual([24, 24, 24]);
    const dithered = await pictureIn('rgb565-dithered', 100);
    expect([rgbAt(dithered, 0, 0), rgbAt(dithered, 0, 3), rgbAt(dithered, 4, 7)]).toEqual([
      [99, 97, 99],
      [107, 101, 107],
      [107, 101, 107],
    ]);
  });

  test('an offscreen target may have any shape, and keep all its bits', async () => {
    const reader = { combiner: 'modulate', stages: [{ texture: 'offscreen', filter: 'point', address: 'clamp' }] };
    const shapes = [reader, { target: 'offscreen', diffuse: [[7, 3, 1, 255]] }];
    expect(await centre(shapes, { offscreen: { width: 5, height: 3, colorFormat: 'rgb888' } })).toEqual([7, 3, 1]);
  });
});
