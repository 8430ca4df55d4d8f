import Delaunator from 'delaunator';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LIMITS } from '../../../src/core/limits.ts';
import { createTexture } from '../../../src/frame/texture.ts';
import { cameraView, frame, pixelView, rectangle, reds, rgbAt, type Shape, state } from '../scenes.ts';
import { useRenderer } from '../use-renderer.ts';

const renderer = useRenderer();

/** Red counts the triangles that cover a pixel. */
async function counts(shape: Shape, width = 61, height = 43) {
  const counting = { ...shape, diffuse: [[1, 0, 0, 255]], pipeline: state({ blend: 'add' }) };
  return (await renderer().render(frame([counting], { width, height }), { raster: 'exact' })).picture;
}

/** A mesh over a rectangle at depth `z`, with triangles of both windings. */
function mesh(corners: number[][], inner: number[][]): Shape {
  const points = [...corners, ...inner.map(([x, y]) => [x, y, corners[0][2]])];
  const { triangles } = Delaunator.from(points);
  return { points, indices: [...triangles].map((index, i) => (i % 6 < 3 ? index : triangles[i + 2 - 2 * (i % 3)])) };
}

const grid = (reach: number, step: number) => {
  const coordinate = fc.integer({ min: -reach / step, max: reach / step }).map((n) => n * step);
  return fc.array(fc.tuple(coordinate, coordinate), { minLength: 10, maxLength: 80 });
};

test('a mesh covers each pixel once, though its vertices and edges lie on pixel centres', async () => {
  await fc.assert(
    fc.asyncProperty(grid(30, 0.5), async (inner) => {
      const shape = mesh(
        rectangle(-11, -11, 71, 71),
        inner.map(([x, y]) => [x + 30, y + 30]),
      );
      expect(reds(await counts({ ...shape, view: pixelView(61, 43) }))).toEqual([1]);
    }),
  );
});

test('a mesh covers each pixel once when the guard band cuts it', async () => {
  await fc.assert(
    fc.asyncProperty(grid(2, 1 / 8), grid(50, 1), async (near, far) => {
      expect(reds(await counts(mesh(rectangle(-1e4, -1e4, 1e4, 1e4), [...near, ...far])))).toEqual([1]);
    }),
  );
});

test('a floor that passes behind the eye covers each pixel once', async () => {
  await fc.assert(
    fc.asyncProperty(grid(20, 1 / 4), fc.integer({ min: 0, max: 359 }), async (inner, heading) => {
      const view = cameraView([0, 0, 2], [Math.cos(heading), Math.sin(heading), 0.5]);
      expect(reds(await counts({ ...mesh(rectangle(-2000, -2000, 2000, 2000, 0), inner), view }))).toEqual([1]);
    }),
  );
});

test('the two sides of a clip plane cover each pixel once between them', async () => {
  const tilt = fc.integer({ min: -9, max: 9 });
  await fc.assert(
    fc.asyncProperty(grid(1, 1 / 16), tilt, tilt, async (inner, a, d) => {
      const shape = mesh(rectangle(-9, -9, 9, 9), inner);
      const side = (sign: number) =>
        counts({
          ...shape,
          view: { ...pixelView(2, 2), clipPlane: [sign * (a + 0.37), sign * 3, 0, (sign * d) / 7.3] },
        });
      const [one, other] = [await side(1), await side(-1)];
      expect(reds({ ...one, pixels: one.pixels.map((count, at) => count + other.pixels[at]) })).toEqual([1]);
    }),
    { numRuns: 30 },
  );
});

test.each([
  [LIMITS.viewportSide, 16],
  [16, LIMITS.viewportSide],
])('edges from one corner of the guard band to the other do not overflow at %i×%i', async (width, height) => {
  const view = pixelView(width, height);
  const [left, top, right, bottom] = [-width, -height, 2 * width, 2 * height];
  expect(reds(await counts({ view, points: rectangle(left, top, right, bottom) }, width, height))).toEqual([1]);
  const { pixels } = await counts({ view, points: rectangle(left, top, right, bottom).slice(0, 3) }, width, height);
  const isWrong = (at: number) => pixels[4 * at] !== Number((at % width) * height >= Math.floor(at / width) * width);
  expect(Array.from({ length: width * height }, (_, at) => at).filter(isWrong)).toEqual([]);
});

test('a triangle with no area, or with coordinates near the largest float, draws nothing or its true part', async () => {
  const line = rectangle(-1, 0, 1, 0);
  expect(reds(await counts({ points: line }))).toEqual([0]);
  expect(reds(await counts({ points: rectangle(1e38, 1e38, 3e38, 3e38) }))).toEqual([0]);
  expect(reds(await counts({ points: rectangle(-1e9, -1e9, 1e9, 1e9) }))).toEqual([1]);
});

test.each([100, 256, 640, 1024])(
  'a point-filtered sprite of %i texels, one to a pixel, shows each once',
  async (side) => {
    const texels = Uint8Array.from({ length: 4 * side }, (_, at) => (at >> 2) & 255);
    const texture = createTexture({ name: 'sprite', width: side, height: 1, levelCount: 1, texels });
    const sprite = {
      points: rectangle(7, 0, 7 + side, 37),
      inverseW: new Float32Array(4).fill(1),
      uvs: rectangle(0, 0, 1, 1).map(([u, v]) => [u, v]),
      combiner: 'modulate',
      stages: [{ texture, filter: 'point', address: 'repeat' }],
    };
    const { picture } = await renderer().render(frame([sprite], { width: 1100, height: 37 }), { raster: 'exact' });
    const wrong = Array.from({ length: 37 * side }, (_, at) => at).filter(
      (at) => rgbAt(picture, 7 + (at % side), Math.floor(at / side))[0] !== (at % side) % 256,
    );
    expect(wrong).toEqual([]);
  },
);
