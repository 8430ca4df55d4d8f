import { expect, test } from 'vitest';
import { DeviceError, DeviceLostError } from '../../src/core/errors.ts';
import { createTexture } from '../../src/frame/texture.ts';
import { adapterNames } from '../../src/gpu/adapters.ts';
import { targetHashes } from '../../src/gpu/rendered.ts';
import { Renderer } from '../../src/gpu/renderer.ts';
import { frame, pixelView, RASTERS, rectangle, reds, solid, stage, state, WRITE } from './scenes.ts';
import { useRenderer } from './use-renderer.ts';

const renderer = useRenderer();
const filled = (red: number, side = 64) =>
  frame([{ combiner: 'modulate', stages: [solid(red, 0, 0, 255)] }], { width: side, height: side });

test('an adapter is chosen by any part of its name, in any letter case', async () => {
  const other = await Renderer.open({ adapter: renderer().adapterName.slice(2, -1).toUpperCase() });
  other.close();
  expect(other.adapterName).toBe(renderer().adapterName);
});

test('an unknown adapter is refused with the names of those there are', async () => {
  const opening = Renderer.open({ adapter: 'Voodoo 2' });
  await expect(opening).rejects.toThrow(DeviceError);
  await expect(opening).rejects.toThrow((await adapterNames()).join('\n  '));
});

test('a validation error is thrown, not drawn as a blank picture, and the next frame is drawn', async () => {
  const texture = createTexture({ name: 'cut short', width: 8, height: 8, levelCount: 1, texels: new Uint8Array(4) });
  const broken = frame([{ combiner: 'modulate', stages: [{ texture, filter: 'trilinear', address: 'repeat' }] }]);
  await expect(renderer().render(broken, { raster: 'hardware' })).rejects.toThrow(/^the device refused the frame/);
  expect(reds((await renderer().render(filled(9), { raster: 'hardware' })).picture)).toEqual([9]);
});

test.each(RASTERS)('%s: a bug in the program is not blamed on the device', async (raster) => {
  const drawing = renderer().render(frame([{ pipeline: undefined }]), { raster });
  await expect(drawing).rejects.toThrow(TypeError);
  expect(reds((await renderer().render(filled(9), { raster })).picture)).toEqual([9]);
});

test.each(RASTERS)('%s: a lost device is told apart, and a new one gives the same bytes', async (raster) => {
  const doomed = await Renderer.open({});
  const before = targetHashes(await doomed.render(filled(9), { raster }), raster);
  const drawing = doomed.render(filled(9), { raster });
  queueMicrotask(() => queueMicrotask(() => doomed.close()));
  await expect(drawing).rejects.toThrow(DeviceLostError);
  await expect(doomed.render(filled(9), { raster })).rejects.toThrow(DeviceLostError);
  expect(targetHashes(await renderer().render(filled(9), { raster }), raster)).toEqual(before);
});

test.each(RASTERS)('%s: frames of different sizes that are asked for at once do not mix', async (raster) => {
  const all = await Promise.all([10, 20, 30].map((red) => renderer().render(filled(red, red), { raster })));
  expect(all.map(({ picture }) => [picture.width, ...reds(picture)])).toEqual([10, 20, 30].map((red) => [red, red]));
});

test.each(RASTERS)('%s: a texture is still right after others have pushed it out of the cache', async (raster) => {
  const kept = stage(4, () => [77, 0, 0, 255]);
  const drawWith = async (stages: (typeof kept)[]) =>
    reds((await renderer().render(frame([{ combiner: 'modulate-rgb', stages }]), { raster })).picture);
  expect(await drawWith([kept])).toEqual([77]);
  for (let red = 1; red <= 10; red++) {
    const texels = new Uint8Array(4 * 1024 * 1024).fill(red);
    const texture = createTexture({ name: 'atlas', width: 1024, height: 1024, levelCount: 1, texels });
    expect(await drawWith([{ texture, filter: 'trilinear', address: 'clamp' }])).toEqual([red]);
  }
  expect(await drawWith([kept])).toEqual([77]);
});

test.each(RASTERS)('%s: a target that is read back in several strips comes back whole', async (raster) => {
  const [width, height] = [8191, 520];
  const lastRows = { points: rectangle(-1, 515, width, height), view: pixelView(width, height) };
  const scene = frame([{ ...lastRows, pipeline: state({ depth: WRITE }) }], { width, height });
  const { picture, depth } = await renderer().render(scene, { raster });
  expect(picture.pixels.lastIndexOf(0)).toBe(4 * 515 * width - 2);
  expect([depth.indexOf(0.5), depth.lastIndexOf(1)]).toEqual([515 * width, 515 * width - 1]);
});
