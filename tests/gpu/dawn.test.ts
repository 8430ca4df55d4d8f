import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, afterEach, describe, expect, test, vi } from 'vitest';
import { DeviceError } from '../../src/core/errors.ts';
import { packagePath } from '../../src/core/package-root.ts';
import { loadDawn } from '../../src/gpu/dawn.ts';

const folder = mkdtempSync(join(tmpdir(), 'dawn-'));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

// The system's own loader refuses a copy of the addon that asks for a version from the future.
test.runIf(process.platform === 'linux')('an addon that needs a newer glibc is not blamed on the driver', async () => {
  const addon = readFileSync(packagePath('node_modules', 'webgpu', 'dist', `linux-${process.arch}`, 'dawn.node'));
  addon.write('GLIBC_9', addon.indexOf('GLIBC_2.34'));
  writeFileSync(join(folder, 'dawn.node'), addon);
  const { dlopen } = process;
  vi.spyOn(process, 'dlopen').mockImplementation((module) => dlopen(module, join(folder, 'dawn.node')));

  const error = await loadDawn('vulkan').catch((thrown) => thrown);
  expect(error).toBeInstanceOf(DeviceError);
  expect(error.message).toMatch(/\nIt needs glibc 9.34 or later/);
  expect(error.message).not.toMatch(/Mesa|apt-get/);
});

// Which path the addon is loaded by can be checked anywhere. That Dawn then finds its libraries takes Windows or Wine.
describe.runIf(process.platform === 'linux')('as on Windows', () => {
  async function loadWith(temporary: string, backends: string[]) {
    for (const name of ['System32', temporary]) mkdirSync(join(folder, name), { recursive: true });
    writeFileSync(join(folder, 'System32', 'vulkan-1.dll'), 'the loader');
    vi.stubEnv('SystemRoot', folder);
    vi.stubEnv('TMPDIR', join(folder, temporary));
    vi.resetModules();
    const dawn = await import('../../src/gpu/dawn.ts');
    vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
    const dlopen = vi.spyOn(process, 'dlopen').mockImplementation(() => {});
    for (const backend of backends) await dawn.loadDawn(backend);
    return { folders: dlopen.mock.calls.map(([, path]) => dirname(path)), remedy: dawn.unreadablePathRemedy() };
  }

  test("Direct3D uses the addon where it is, and Vulkan a copy with the system's loader beside it", async () => {
    const { folders, remedy } = await loadWith('temp', ['d3d12', 'd3d11', 'vulkan']);
    expect(folders).toEqual([expect.stringContaining(join('webgpu', 'dist')), expect.stringContaining('temp')]);
    expect(readdirSync(folders[1]).sort()).toEqual(['dawn.node', 'vulkan-1.dll']);
    expect(remedy).toBeNull();
  });

  test('a path that is not ASCII and has no short form is named as the cause', async () => {
    expect((await loadWith('日本', ['vulkan'])).remedy).toMatch(/日本.*ANSI code page/);
  });
});
