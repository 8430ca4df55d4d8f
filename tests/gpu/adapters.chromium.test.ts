import { existsSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { adapterHashes } from '../../scripts/capture-hashes.ts';

/** Where Debian's chromium package puts it, unless SWIFTSHADER_ICD says otherwise. */
const SWIFTSHADER = process.env.SWIFTSHADER_ICD ?? '/usr/lib/chromium/vk_swiftshader_icd.json';

test('llvmpipe and SwiftShader give equal bytes for every capture', { timeout: 300_000 }, async () => {
  expect(existsSync(SWIFTSHADER), `${SWIFTSHADER} is missing: install chromium, or set SWIFTSHADER_ICD`).toBe(true);
  vi.stubEnv('VK_DRIVER_FILES', SWIFTSHADER);
  const results = await adapterHashes();
  const [swiftShader, llvmpipe] = ['SwiftShader', 'llvmpipe'].map((name) =>
    results.find(({ adapter }) => adapter.includes(name)),
  );
  expect(Object.keys(llvmpipe?.targets ?? {})).toContain('noon.json');
  expect(swiftShader?.targets).toEqual(llvmpipe?.targets);
});
