import { expect, test } from 'vitest';
import { drawAntialiased } from '../../src/gpu/antialiasing.ts';
import { frame, pixelView, rectangle, stage, state, WRITE } from './scenes.ts';

const view = pixelView(64, 64);
const redAt = ({ picture }, x, y = 20) => picture.pixels[4 * (64 * y + x)];

// The right edge lies 0.2 pixels past the centre of pixel 30. The samples lie at ±1/8 and ±3/8 from a centre, or at ±1/4.
// At twice the size they lie at 0 and 1/2.
test.each([
  ['jittered', 3 / 4],
  ['multisampled', 3 / 4],
  ['supersampled', 1 / 2],
  ['doubled', 1 / 2],
])('%s: an edge covers %d of a pixel, in the world and on the screen', async (sampling, share) => {
  const points = rectangle(9.8, 8, 30.2, 40);
  for (const shape of [{ view }, { inverseW: new Float32Array(4).fill(1) }]) {
    const drawn = await drawAntialiased(frame([{ ...shape, points }]), sampling, { attribution: true });
    expect([29, 30, 31].map((x) => redAt(drawn, x))).toEqual([255, Math.round(255 * share), 0]);
    expect(redAt(drawn, 9)).toBe(0);
    expect(redAt(drawn, 10)).toBe(sampling === 'doubled' ? 255 : Math.round(255 * share));
    expect([20, 50].map((x) => drawn.owners[64 * 20 + x])).toEqual([0, -1]);
  }
});

test('multisampling reads a texture once a pixel, and jitter blurs it', async () => {
  const stripes = stage(64, (x) => [255 * (x % 2), 0, 0, 255], { filter: 'no-mip' });
  const uvs = rectangle(0, 0, 1, 1).map(([u, v]) => [u, v]);
  const points = rectangle(-0.5, -0.5, 63.5, 63.5);
  const scene = frame([
    { view, points, uvs, stages: [stripes], combiner: 'modulate', pipeline: state({ depth: WRITE }) },
  ]);
  expect(redAt(await drawAntialiased(scene, 'multisampled', {}), 31)).toBe(255);
  // The samples lie a quarter of a texel off on average, towards the dark neighbours.
  expect(Math.abs(redAt(await drawAntialiased(scene, 'jittered', {}), 31) - 0.75 * 255)).toBeLessThan(1.5);
});
