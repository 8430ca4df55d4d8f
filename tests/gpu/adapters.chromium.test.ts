import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { afterEach, beforeAll, expect, test, vi } from 'vitest';
import { adapterNames } from '../../src/gpu/adapters.ts';
import { targetHashes } from '../../src/gpu/rendered.ts';
import { Renderer } from '../../src/gpu/renderer.ts';
import { TEST_FRAME_TARGETS, testFrame } from '../../src/gpu/test-frame.ts';
import { BUILT_IN_CAPTURES, builtInFrame } from '../generators/built-in-frames.ts';
import { scratch } from '../support/cli.ts';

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

const loadedModules = [];

/** The module anew, on a machine whose Vulkan drivers are copies of SwiftShader with these names. */
async function withCards(...names) {
  const manifest = JSON.parse(readFileSync(SWIFTSHADER, 'utf8'));
  const manifests = names.map((name) => {
    const folder = scratch();
    const library = readFileSync(join(dirname(SWIFTSHADER), manifest.ICD.library_path));
    library.write(`${name}\0`, library.indexOf('SwiftShader Device\0'));
    // This format would add the name of its compiler.
    library.write('%s\0', library.indexOf('%s (%s)\0'));
    writeFileSync(join(folder, manifest.ICD.library_path), library);
    writeFileSync(join(folder, 'icd.json'), JSON.stringify(manifest));
    return join(folder, 'icd.json');
  });
  // Vulkan's loader lists the last driver first.
  vi.stubEnv('VK_DRIVER_FILES', manifests.toReversed().join(delimiter));
  vi.resetModules();
  const adapters = await import('../../src/gpu/adapters.ts');
  // Dawn crashes if the instances that the module holds are collected.
  loadedModules.push(adapters);
  expect((await adapters.adapterNames()).slice(0, 2)).toEqual(names.map((name) => `vulkan: ${name}`));
  return async (wanted) => {
    const { name, device } = await adapters.openAdapter(wanted);
    const opened = device.adapterInfo.device;
    device.destroy();
    return [name, opened];
  };
}

test('a name chooses the card that it ends, and not a longer one that is listed first', async () => {
  const open = await withCards('B RTX 3060 Ti', 'A RTX 3060');
  expect(await open('rtx 3060')).toEqual(['vulkan: A RTX 3060', 'a-rtx-3060']);
  expect(await open('3060 Ti')).toEqual(['vulkan: B RTX 3060 Ti', 'b-rtx-3060-ti']);
  expect(await open('RTX')).toEqual(['vulkan: B RTX 3060 Ti', 'b-rtx-3060-ti']);
});

test('a card that Dawn cannot tell from an earlier one is refused, and opens once it is listed first', async () => {
  const hidden = await withCards('RTX 3060 Ti', 'RTX 3060');
  await expect(hidden('RTX 3060')).rejects.toThrow(/^cannot open vulkan: RTX 3060: Dawn would take "RTX 3060 Ti"/);
  const preferred = await withCards('RTX 3060', 'RTX 3060 Ti');
  expect(await preferred('RTX 3060')).toEqual(['vulkan: RTX 3060', 'rtx-3060']);
  expect(await preferred('RTX 3060 Ti')).toEqual(['vulkan: RTX 3060 Ti', 'rtx-3060-ti']);
});
