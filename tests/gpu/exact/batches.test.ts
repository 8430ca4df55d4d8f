import { expect, test, vi } from 'vitest';
import { createTexture } from '../../../src/frame/texture.ts';
import { MAX_DISPATCH_WORK, tileRuns } from '../../../src/gpu/exact/tile-lists.ts';
import { draw, frame, pixelView, rectangle, reds, rgbAt, type Shape, state, TEST, WRITE } from '../scenes.ts';
import { useRenderer } from '../use-renderer.ts';

const renderer = useRenderer();
const EXACT = { raster: 'exact', attribution: true } as const;

function repeated(shape: Shape, count: number) {
  const once = draw(shape);
  return Array.from({ length: count }, () => once);
}

test('70,000 blended triangles in one tile are all drawn, in order, against the depth of the first', async () => {
  const points = rectangle(-2, 2, 9, -9).toSpliced(2, 1);
  const layer = (blend: string, diffuse: number[], z: number): Shape => ({
    points: points.map(([x, y]) => [x, y, z]),
    diffuse: [diffuse],
    pipeline: state({ blend, depth: TEST }),
  });
  const draws = [draw({ diffuse: [[0, 0, 7, 255]], pipeline: state({ depth: WRITE }) })];
  for (let round = 0; round < 200; round++) {
    draws.push(...repeated(layer('multiply', [255, 255, 255, 255], 0.4), 348));
    draws.push(draw(layer('add', [1, 0, 0, 255], 0.4)), draw(layer('add', [0, 99, 0, 255], 0.6)));
  }
  const { picture, owners, overdraw } = await renderer().render(frame([], { width: 4, height: 2, draws }), EXACT);
  expect(rgbAt(picture, 1, 1)).toEqual([200, 0, 7]);
  expect([owners?.[5], overdraw?.[5]]).toEqual([0, 1 + 200 * 350]);
});

test('more triangles than one table holds are all drawn', async () => {
  const side = 512;
  const dots = Array.from({ length: side }, (_, x) =>
    rectangle(x - 0.25, -0.25, x + 0.75, 0.75).toSpliced(2, 1),
  ).flat();
  const row = draw({
    points: dots,
    indices: dots.map((_, i) => i),
    view: pixelView(side, side),
    diffuse: [[1, 0, 0, 255]],
    pipeline: state({ blend: 'add' }),
  });
  const draws = Array.from({ length: side }, (_, y) => ({ ...row, world: row.world.with(13, y) }));
  expect(reds((await renderer().render(frame([], { width: side, height: side, draws }), EXACT)).picture)).toEqual([1]);
});

test('more tile entries than one table holds are all drawn', async () => {
  const hidden = repeated({ z: 0.9, pipeline: state({ depth: TEST }) }, 540);
  const wall = draw({ diffuse: [[5, 0, 0, 255]], pipeline: state({ depth: WRITE }) });
  const last = draw({ diffuse: [[1, 0, 0, 255]], pipeline: state({ blend: 'add' }) });
  const scene = frame([], { width: 4096, height: 57, draws: [wall, ...hidden, last] });
  expect(reds((await renderer().render(scene, EXACT)).picture)).toEqual([6]);
});

test('more texels than one table holds are all drawn', async () => {
  const side = 2048;
  const shapes = Array.from({ length: 9 }, (_, i): Shape => {
    const texels = new Uint8Array(4 * side * side).fill(i + 1);
    const texture = createTexture({ name: `${i}`, width: side, height: side, levelCount: 1, texels });
    const pipeline = state({ blend: 'add' });
    return { combiner: 'modulate-rgb', stages: [{ texture, filter: 'trilinear', address: 'repeat' }], pipeline };
  });
  expect(reds((await renderer().render(frame(shapes), EXACT)).picture)).toEqual([45]);
});

test('the tiles of the largest target are split into dispatches of bounded work, each tile in one', () => {
  const lengths = Array.from({ length: 1024 * 1024 }, (_, tile) => (tile % 9973 < 100 ? 1024 : tile % 3));
  const tiles = new Int32Array(4 * lengths.length);
  lengths.reduce((first, length, tile) => {
    tiles.set([first, first + length], 4 * tile);
    return first + length;
  }, 0);
  let next = 0;
  for (const { first, count } of tileRuns(tiles)) {
    expect(first).toBe(next);
    next += count;
    expect(lengths.slice(first, next).reduce((work, length) => work + 1 + length, 0)).toBeLessThanOrEqual(
      MAX_DISPATCH_WORK,
    );
  }
  expect(next).toBe(lengths.length);
});

test('no dispatch of a frame with deep overdraw has more than 4.2 million fragments', async () => {
  const [layers, side] = [40, 512];
  const dispatch = vi.spyOn(GPUComputePassEncoder.prototype, 'dispatchWorkgroups');
  const draws = repeated({ diffuse: [[1, 0, 0, 255]], pipeline: state({ blend: 'add' }) }, layers);
  const { picture } = await renderer().render(frame([], { width: side, height: side, draws }), EXACT);
  const mostTiles = Math.max(...dispatch.mock.calls.map(([x, y = 1]) => x * y));
  dispatch.mockRestore();
  expect(reds(picture)).toEqual([layers]);
  expect(mostTiles).toBeGreaterThan(0);
  expect(64 * mostTiles * layers).toBeLessThan(4.2e6);
});
