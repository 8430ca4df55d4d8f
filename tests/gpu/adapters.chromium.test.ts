import { existsSync } from 'node:fs';
import { afterEach, beforeAll, expect, test, vi } from 'vitest';
import { adapterNames } from '../../src/gpu/adapters.ts';
import { targetHashes } from '../../src/gpu/rendered.ts';
import { Renderer } from '../../src/gpu/renderer.ts';
import { TEST_FRAME_TARGETS, testFrame } from '../../src/gpu/test-frame.ts';
import { BUILT_IN_CAPTURES, builtInFrame } from '../generators/built-in-frames.ts';

/** Where Debian's chromium package puts it, unless SWIFTSHADER_ICD says otherwise. */
const SWIFTSHADER = process.env.SWIFTSHADER_ICD ?? '/usr/lib/chromium/vk_swiftshader_icd.json';

beforeAll(() => {
  expect(existsSync(SWIFTSHADER), `${SWIFTSHADER} is missing: install chromium, or set SWIFTSHADER_ICD`).toBe(true);
  vi.stubEnv('VK_DRIVER_FILES', SWIFTSHADER);
});
afterEach(() => vi.restoreAllMocks());

test('llvmpipe and SwiftShader give equal bytes for the test frame and every capture', {
  timeout: 300_000,
}, async () => {
  const frames = [
    testFrame(),
    { ...testFrame(), depthBits: 16 },
    ...BUILT_IN_CAPTURES.map((name) => builtInFrame(name).frame),
  ];
  const hashesOn = async (adapter) => {
    const renderer = await Renderer.open({ adapter });
    const hashes = [];
    for (const frame of frames) hashes.push(targetHashes(await renderer.render(frame, { raster: 'exact' }), 'exact'));
    renderer.close();
    return hashes;
  };
  const swiftShader = await hashesOn('SwiftShader');
  expect(swiftShader[0]).toEqual(TEST_FRAME_TARGETS);
  expect(swiftShader).toEqual(await hashesOn('llvmpipe'));
});

test('when the first adapter does not open, the next one is used, unless the first was asked for', async () => {
  const [first, second] = await adapterNames();
  // Dawn itself refuses a device with a limit that the adapter lacks.
  const { requestDevice } = GPUAdapter.prototype;
  const failOnce = () =>
    vi.spyOn(GPUAdapter.prototype, 'requestDevice').mockImplementationOnce(function () {
      return requestDevice.call(this, { requiredLimits: { maxBindGroups: 1000 } });
    });
  failOnce();
  const renderer = await Renderer.open({});
  renderer.close();
  expect(renderer.adapterName).toBe(second);
  failOnce();
  await expect(Renderer.open({ adapter: first })).rejects.toThrow(/^cannot open vulkan: SwiftShader.*Try another/s);
});
