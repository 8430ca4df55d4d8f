import { describe, expect, test } from 'vitest';
import { FaceKind } from '../../../src/demo/writers/land.ts';
import { useRenderer } from '../../gpu/use-renderer.ts';
import { expectClose } from '../../support/close.ts';
import { captureAt, drawsOf, frameUnder, gridLand, panel, sunnyDay } from '../../support/tiny-game.ts';

const renderer = useRenderer();
const glowing = (ambient) => ({ phases: [{ ambient, diffuse: 0 }] });
const NO_LIGHT = { lightingFloor: 0xff000000, fogEnd: 0 };

/** Blue water at 0 for x < 200, and nothing beside it. A red wall hangs over it from z = 10 to 30, at y = 200. */
function game() {
  const land = gridLand({ cells: 2 });
  for (const [cell, { fine }] of land.cells.entries()) {
    for (const face of fine)
      Object.assign(face, cell < 2 ? { flags: FaceKind.Water, material: 2 } : { flags: FaceKind.Bed });
  }
  return {
    land,
    // The dome is green, and the flat colour under its rim black.
    sky: sunnyDay({ ...NO_LIGHT, horizon: 0xff000000, ring3: 0xff00ff00, ring2: 0xff00ff00, zenith: 0xff00ff00 }),
    skyRows: ['PLAIN'],
    materials: { WATER: glowing(0x0000ff), RED: glowing(0xff0000) },
    models: { wall: { wear: ['RED'], nodes: [{ batches: [panel({ half: 10 })] }] } },
    objects: [{ model: 'wall', position: [190, 200, 20] }],
  };
}

// With this lens a point 100 ahead lies 0.32 pixels from the centre (32, 32) for each unit that it lies off the axis.
const CAMERA = captureAt([200, 100, 20], { width: 64, height: 64, fov: Math.PI / 2 });
const [WALL, ITS_IMAGE, WATER, BESIDE_WATER, SKY] = [
  [29, 32],
  [29, 45],
  [20, 62],
  [44, 62],
  [20, 2],
];

describe.each(['exact', 'hardware'])('with the %s rasteriser', (raster) => {
  async function colorsAt(rules, pixels) {
    const { picture } = await renderer().render(frameUnder({ water: 'mirror', ...rules }, game(), CAMERA).frame, {
      raster,
    });
    return pixels.map(([x, y]) => [...picture.pixels.subarray(4 * (64 * y + x), 4 * (64 * y + x) + 3)]);
  }

  test('mirror water shows the world and the sky upside down, and nothing else shows that sky', async () => {
    const [wall, image, water, beside, sky] = await colorsAt({ 'mirror-water-alpha': '0' }, [
      WALL,
      ITS_IMAGE,
      WATER,
      BESIDE_WATER,
      SKY,
    ]);
    expect([wall, image, beside]).toEqual([
      [255, 0, 0],
      [255, 0, 0],
      [0, 0, 0],
    ]);
    expectClose(
      [water, sky],
      [
        [0, 255, 0],
        [0, 255, 0],
      ],
      1,
    );
  });

  test.each([
    ['0.1', [229, 0, 26]],
    ['0.5', [127, 0, 128]],
    ['1', [0, 0, 255]],
  ])('at mirror-water-alpha=%s the red image is %j', async (alpha, color) => {
    expectClose(await colorsAt({ 'mirror-water-alpha': alpha }, [ITS_IMAGE]), color, 1);
  });
});

test('mirror water needs no second target, and is not drawn where no water is in view', () => {
  const [down, up] = [-1, 1.5].map((pitch) =>
    frameUnder({ water: 'mirror' }, game(), captureAt([200, 100, 300], { pitch })),
  );
  expect([down.frame.offscreen, down.facts.coverage.mirror_water_approx]).toEqual([null, 1]);
  expect(up.frame.draws.filter(({ pass }) => pass === 'mirror')).toEqual([]);
});

test('the sun is drawn in the mirror as far below the horizon as it stands above it', () => {
  const sunny = { ...game(), skyRows: undefined };
  const camera = captureAt([100, 390, 20], { yaw: -Math.PI / 2, clocks: { atmosphereSeconds: 60 } });
  const suns = drawsOf(frameUnder({ water: 'mirror' }, sunny, camera), 'sky').filter(
    ({ label }) => label.part === 'sun',
  );
  const [real, image] = suns.map(({ positions }) => [positions[0], (positions[1] + positions[7]) / 2]);
  expect([suns.map(({ pass }) => pass), real[1] < 230]).toEqual([['sun', 'mirror'], true]);
  expectClose(image, [real[0], 480 - real[1]], 1e-3);
});

test.each([
  ['both', 1, 1],
  ['surface', 1, 0],
  ['reflection', 0, 1],
  ['none', 0, 0],
])(
  'under water-shadows=%s a shadow on water is drawn %i times on it and %i times in its reflection',
  (rule, ...counts) => {
    const roof = { positions: [-15, -15, 0, 15, -15, 0, 0, 15, 0] };
    const countsOver = (flags) => {
      const { land, materials } = game();
      for (const face of land.cells[0].fine) face.flags = flags;
      const flyer = {
        models: { m: { class: 'BTLU', nodes: [{ batches: [roof] }] } },
        objects: [{ model: 'm', position: [100, 100, 15] }],
      };
      const camera = captureAt([100, 20, 30], { clocks: { atmosphereSeconds: 225 } });
      const { draws } = frameUnder(
        { 'water-shadows': rule },
        { land, materials, sky: sunnyDay(), ...flyer },
        camera,
      ).frame;
      return ['main', 'offscreen'].map(
        (name) => draws.filter(({ target, label }) => target === name && label.object === 'shadows').length,
      );
    };
    expect([countsOver(FaceKind.Water), countsOver(FaceKind.Ground)]).toEqual([counts, [1, 1]]);
  },
);
