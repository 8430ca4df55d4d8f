import { expect, test, vi } from 'vitest';
import { createTexture, texelCount } from '../../../src/frame/texture.ts';
import { LOG_STRIDE } from '../../../src/gpu/exact/fragment-log.ts';
import { MAX_DISPATCH_WORK, MAX_SLICE_ENTRIES, tileRuns } from '../../../src/gpu/exact/tile-runs.ts';
import { targetOf } from '../../../src/gpu/target.ts';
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

// Mesa 22.3 ends an invocation's loops after 65,535 rounds, and leaves the rest of its work undone without an error.
test('1,000 layers that take the most rounds of loops are all drawn, traced and logged', async () => {
  const texels = new Uint8Array(4 * texelCount(2048, 1, 12)).fill(255);
  const texture = createTexture({ name: 'white', width: 2048, height: 1, levelCount: 12, texels });
  const stage = { texture, filter: 'trilinear', address: 'repeat' };
  const operands = ['texture0', 'texture1', 'texture0', 'texture1'];
  const draws = Array.from({ length: 1000 }, (_, layer) =>
    draw({
      points: rectangle(-2, 2, 6, -6).toSpliced(2, 1),
      // A pixel's step is three quarters of the texture, which lies between its last two levels.
      uvs: [0, 24, 0].map((u) => [u, 0, u, 0]),
      diffuse: [[0, 1, 2].map((channel) => Number(layer % 4 === channel)).concat(255)],
      stages: [stage, stage],
      combiner: operands.map((operand) => ({ color: ['modulate', 'current', operand], alpha: ['select', 'diffuse'] })),
      pipeline: state({ blend: 'add' }),
    }),
  );
  const scene = frame([], { width: 8, height: 8, draws });
  const { picture, overdraw } = await renderer().render(scene, EXACT);
  expect([...picture.pixels]).toEqual(Array(64).fill([250, 250, 250, 255]).flat());
  expect(new Set(overdraw)).toEqual(new Set([1000]));

  const history = await renderer().trace(scene, 7, 7);
  expect(history.map((fragment) => fragment.draw)).toEqual([...draws.keys()]);
  expect(history.at(-1)?.after).toEqual([250, 250, 250]);
  const { words } = await renderer().log(targetOf(scene, 'main', null), { firstPixel: 0, overdraw });
  expect([words.at(-LOG_STRIDE) >> 2, words.at(1 - LOG_STRIDE)]).toEqual([999, 0xfafafa]);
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

test.each([true, false])(
  'dispatches have bounded work, and draw each entry once, in order (first batch: %s)',
  (isFirst) => {
    const lengths = Array.from({ length: 1024 * 1024 }, (_, tile) =>
      tile % 9973 < 100 ? 1024 + (tile % 500) : tile % 3,
    );
    const tiles = new Int32Array(4 * lengths.length);
    lengths.reduce((first, length, tile) => {
      tiles.set([first, first + length], 4 * tile);
      return first + length;
    }, 0);
    const [drawn, cleared] = [lengths.map(() => 0), lengths.map(() => 0)];
    for (const { first, end, skippedEntries, clears } of tileRuns(tiles, isFirst)) {
      let work = end - first;
      for (let tile = first; tile < end; tile++) {
        const slice = Math.max(0, Math.min(lengths[tile] - skippedEntries, MAX_SLICE_ENTRIES));
        if (drawn[tile] === skippedEntries) drawn[tile] += slice;
        cleared[tile] += Number(clears);
        work += slice;
      }
      expect(work).toBeLessThanOrEqual(MAX_DISPATCH_WORK);
    }
    expect(lengths.findIndex((length, tile) => drawn[tile] !== length)).toBe(-1);
    expect(new Set(cleared)).toEqual(new Set([Number(isFirst)]));
  },
);

test('no dispatch of a frame with deep overdraw has more than 4.2 million fragments', async () => {
  const [layers, side] = [40, 512];
  const dispatch = vi.spyOn(GPUComputePassEncoder.prototype, 'dispatchWorkgroups');
  const draws = repeated({ diffuse: [[1, 0, 0, 255]], pipeline: state({ blend: 'add' }) }, layers);
  const { picture } = await renderer().render(frame([], { width: side, height: side, draws }), EXACT);
  // A workgroup draws eight tiles, and the last of a dispatch may have only one.
  const mostTiles = 8 * Math.max(...dispatch.mock.calls.map(([x, y = 1]) => x * y)) - 7;
  dispatch.mockRestore();
  expect(reds(picture)).toEqual([layers]);
  expect(mostTiles).toBeGreaterThan(0);
  expect(64 * mostTiles * layers).toBeLessThan(4.2e6);
});
