import { expect, test } from 'vitest';
import { reflectedOwners, texelPlaces } from '../../src/gpu/texture-reads.ts';
import { frame, offscreen, pixelView, rectangle, solid } from './scenes.ts';

const view = pixelView(64, 64);
const WHOLE = rectangle(-0.5, -0.5, 63.5, 63.5);
const uvsOf = (...bounds) => rectangle(...bounds).map(([u, v]) => [u, v]);

test('water that mirrors the offscreen target from left to right gives each pixel the draw that it reflects', async () => {
  const reader = { texture: 'offscreen', filter: 'trilinear', address: 'clamp' };
  const scene = frame(
    [
      { view, target: 'offscreen', points: rectangle(-0.5, -0.5, 15.5, 63.5) },
      { view, target: 'offscreen', points: rectangle(15.5, -0.5, 31.5, 63.5) },
      {
        view,
        points: WHOLE,
        uvs: uvsOf(1, 0, 0, 1),
        stages: [reader],
        combiner: 'modulate',
        diffuse: [[9, 9, 9, 255]],
      },
      { view, points: rectangle(-0.5, 31.5, 63.5, 63.5) },
    ],
    offscreen(64),
  );
  const owners = Int32Array.from({ length: 64 * 64 }, (_, at) => (at < 64 * 32 ? 2 : 3));
  const reflected = await reflectedOwners(scene, owners, {});
  expect([10, 40, 60].map((x) => reflected[64 * 10 + x])).toEqual([-1, 1, 0]);
  expect(reflected[64 * 50 + 60]).toBe(-1);
});

// The middle of pixel 20 of 64 lies at 82/256. A pixel spans 4 of 256 texels, which is level 2, or 16 with four repeats.
test.each([
  [1, [82, 42, 2 + 1]],
  [4, [(4 * 82) % 256, 4 * 42, 4 + 1]],
])('a texture that repeats %d times is read at the place and level of each pixel', async (repeats, expected) => {
  const points = rectangle(-0.5, -0.5, 63.5, 63.5);
  const scene = frame([{ view, points, uvs: uvsOf(0, 0, repeats, repeats), stages: [solid(0, 0, 0, 0)] }]);
  const places = await texelPlaces(scene, [[scene.draws[0], scene.draws[0].stages[0]]], {});
  expect([0, 8, 16].map((bit) => (places[64 * 10 + 20] >> bit) & 255)).toEqual(expected);
});
