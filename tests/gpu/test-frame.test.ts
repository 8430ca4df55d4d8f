import { expect, test } from 'vitest';
import { DeviceError } from '../../src/core/errors.ts';
import { checkFrame } from '../../src/frame/check-frame.ts';
import { checkTestFrame, testFrame } from '../../src/gpu/test-frame.ts';
import { useRenderer } from './use-renderer.ts';

const renderer = useRenderer();

/** An adapter that spoils what one rasteriser draws. */
const faulty = (raster, spoil) => ({
  async render(frame, options) {
    const rendered = await renderer().render(frame, options);
    if (options.raster === raster) spoil(rendered);
    return rendered;
  },
});

test('the test frame is a sound frame, and this adapter draws it to the pinned bytes', async () => {
  checkFrame(testFrame(), 'the test frame');
  await expect(checkTestFrame(renderer())).resolves.toBeUndefined();
});

test.each([
  ['exact', ({ picture }) => picture.pixels[4000]++, /exact .* other bytes \(color\)/],
  ['exact', ({ depth }) => depth.fill(0, 0, 1), /exact .* other bytes \(depth\)/],
  ['hardware', ({ picture }) => picture.pixels.fill(0, 0, 4000), /hardware drew the test frame wrongly/],
])('an adapter that gets %s wrong is named (%#)', async (raster, spoil, message) => {
  const checking = checkTestFrame(faulty(raster, spoil));
  await expect(checking).rejects.toThrow(DeviceError);
  await expect(checking).rejects.toThrow(message);
});
