/** A small frame that uses most of what the rasterisers can do, to hold an adapter to the bytes of all others. */

import { DeviceError } from '../core/errors.ts';
import { IDENTITY } from '../core/math.ts';
import { clearDraw } from '../frame/clear.ts';
import { COMBINER_NAMES } from '../frame/combiner.ts';
import { type Draw, type Frame, plainLabel, type Stage, type View } from '../frame/frame.ts';
import { BLEND_FACTORS, COMPARES, PLAIN_PIPELINE } from '../frame/pipeline.ts';
import { ADDRESSES, createTexture, FILTER_NAMES, levelSide, mostLevels, type Texture } from '../frame/texture.ts';
import { withRenderer } from './drawing.ts';
import { targetHashes } from './rendered.ts';
import type { Renderer } from './renderer.ts';

/** What the exact rasteriser makes of `testFrame()` on every adapter that keeps the promise of equal bytes. */
export const TEST_FRAME_TARGETS = {
  raster: 'exact',
  color: '4dddba1cca3a240a',
  depth: '3a810babe24a381b',
  reflection: 'c28435ff30c2f13f',
} as const;

/** In levels, over all channels. Drivers differ from the exact rasteriser in rounding and in the choice of mip level. */
const HARDWARE_MEAN_ERROR = 1;

const CELL = 16;
const COLUMNS = 10;
const ROWS = 6;

/** Smooth ramps in all four channels, with a blue that tells the levels apart. */
export function rampTexture(side: number): Texture {
  const levelCount = mostLevels(side, side);
  const bytes: number[] = [];
  for (let level = 0; level < levelCount; level++) {
    const count = levelSide(side, level);
    for (let at = 0; at < count * count; at++) {
      const [x, y] = [at % count, Math.floor(at / count)].map((index) => Math.floor((256 * index + 128) / count));
      bytes.push(x, y, 200 - 16 * level, (x + 255 - y) >> 1);
    }
  }
  return createTexture({ name: 'ramps', width: side, height: side, levelCount, texels: Uint8Array.from(bytes) });
}

const PIXELS: View = { name: 'pixels', clipFromWorld: IDENTITY, depthRange: [0, 1], clipPlane: null };

/** A square of pre-transformed vertices whose corners all differ in colour, depth and distance. */
export function panel(left: number, top: number, side: number, changes: Partial<Draw> = {}): Draw {
  const [right, bottom] = [left + side, top + side];
  return {
    target: 'main',
    pass: 'test',
    label: plainLabel('panel', `${left},${top}`),
    view: PIXELS,
    world: IDENTITY,
    positions: Float32Array.of(left, top, 0.2, right, top, 0.7, left, bottom, 0.3, right, bottom, 0.8),
    inverseW: Float32Array.of(1, 0.75, 0.875, 0.5),
    uvs: Float32Array.of(-0.3, -0.4, 0, 0, 1.3, -0.2, 1, 0, -0.2, 1.4, 0, 1, 1.4, 1.3, 1, 1),
    colors: Uint8Array.from(
      [
        [255, 200, 120, 255, 0, 0, 0, 255],
        [120, 255, 200, 30, 40, 0, 0, 230],
        [200, 120, 255, 200, 0, 40, 0, 200],
        [255, 255, 255, 90, 0, 0, 40, 120],
      ].flat(),
    ),
    indices: Uint16Array.of(0, 1, 2, 2, 1, 3),
    stages: [],
    combiner: 'diffuse',
    fogColor: [90, 140, 190],
    pipeline: PLAIN_PIPELINE,
    ...changes,
  };
}

/** A floor that runs from behind the eye to beyond the far plane, with the horizon at the top of the target. */
export function floor(changes: Partial<Draw>): Draw {
  const clipFromWorld = [1, 0, 0, 0, 0, 1, 1.02, 1, 0, 2, 0, 0, 0, -2, -0.51, 0];
  return panel(0, 0, 0, {
    view: { name: 'floor', clipFromWorld, depthRange: [0.1, 0.9], clipPlane: null },
    positions: Float32Array.of(-37, -1, 0, 41, -1, 0, -37, 40, 0, 41, 40, 0),
    inverseW: undefined,
    uvs: Float32Array.of(-19, -3, 0, 0, 20, 1, 9, 0, -21, 17, 0, 9, 18, 21, 9, 9),
    combiner: 'modulate',
    pipeline: { ...PLAIN_PIPELINE, depth: { compare: 'less-equal', write: true } },
    ...changes,
  });
}

export function testFrame(): Frame {
  const [width, height] = [CELL * COLUMNS, CELL * ROWS];
  const ramps: Stage = { texture: rampTexture(32), filter: 'trilinear', address: 'mirror' };
  const bumped: Stage[] = [
    { ...ramps, bumpMatrix: [0.1, 0.02, -0.03, 0.1] },
    { texture: 'offscreen', filter: 'no-mip', address: 'clamp' },
  ];
  const states: Partial<Draw>[] = [
    ...FILTER_NAMES.flatMap((filter) =>
      ADDRESSES.map((address): Partial<Draw> => ({ combiner: 'modulate', stages: [{ ...ramps, filter, address }] })),
    ),
    ...COMBINER_NAMES.map((combiner) => ({
      combiner,
      stages: combiner === 'bump-environment' ? bumped : [ramps, ramps],
    })),
    {
      combiner: [{ color: ['add', 'texture0', 'factor'], alpha: ['mix', 'factor', 'texture0', 'diffuse'] }],
      stages: [{ ...ramps, uvSet: 1 }],
      textureFactor: [10, 60, 20, 200],
      pipeline: { ...PLAIN_PIPELINE, blend: 'alpha', fog: false, specular: false },
    },
    ...BLEND_FACTORS.map((source, i) => ({
      pipeline: { ...PLAIN_PIPELINE, blend: [source, BLEND_FACTORS[(i + 3) % BLEND_FACTORS.length]] as const },
    })),
    ...COMPARES.map((compare) => ({ pipeline: { ...PLAIN_PIPELINE, depth: { compare, write: true }, zBias: 1 } })),
    ...COMPARES.map((compare) => ({ pipeline: { ...PLAIN_PIPELINE, alphaTest: { compare, reference: 128 } } })),
  ];
  const cutFloor = floor({ stages: [ramps] });
  return {
    width,
    height,
    clearColor: [20, 30, 40],
    colorFormat: 'rgb888',
    depthBits: 32,
    offscreen: { width: 32, height: 32, colorFormat: 'rgb565' },
    draws: [
      { ...cutFloor, target: 'offscreen', view: { ...cutFloor.view, name: 'cut', clipPlane: [1, 0.3, 0, 0.5] } },
      cutFloor,
      clearDraw({ target: 'main', pass: 'test', rect: [0, 3 * CELL, width, CELL], depth: 0.5 }),
      ...states.map((state, i) =>
        panel(CELL * (i % COLUMNS) + 0.3, CELL * Math.floor(i / COLUMNS) + 0.6, CELL - 2, state),
      ),
    ],
  };
}

/** Throws a `DeviceError` unless the adapter draws the test frame rightly with both rasterisers. */
export async function checkTestFrame(renderer: Pick<Renderer, 'render'>): Promise<void> {
  const frame = testFrame();
  const targets = targetHashes(await renderer.render(frame, { raster: 'exact' }), 'exact');
  const wrong = (['color', 'depth', 'reflection'] as const).filter(
    (name) => targets[name] !== TEST_FRAME_TARGETS[name],
  );
  if (wrong.length > 0) {
    throw new DeviceError(
      `--raster exact drew the test frame with other bytes (${wrong.join(', ')}) than on other adapters, so goldens ` +
        'will not match. Update the driver, or use another --adapter.',
    );
  }
  // The driver compiles a pipeline for each state, which is slow, so it gets the draws of one combiner only.
  const part = { ...frame, draws: frame.draws.filter(({ combiner }) => combiner === 'modulate') };
  const exact = (await renderer.render(part, { raster: 'exact' })).picture.pixels;
  const hardware = (await renderer.render(part, { raster: 'hardware' })).picture.pixels;
  const error = hardware.reduce((sum, byte, at) => sum + Math.abs(byte - exact[at]), 0);
  if (error > HARDWARE_MEAN_ERROR * 3 * frame.width * frame.height) {
    throw new DeviceError('--raster hardware drew the test frame wrongly; --raster exact is right. Update the driver.');
  }
}

/** Throws unless both rasterisers draw the test frame rightly on this adapter. */
export function testAdapterTask(adapter: string): Promise<void> {
  return withRenderer(adapter, checkTestFrame);
}
