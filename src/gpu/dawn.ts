/** Loads Dawn, the WebGPU of the npm package `webgpu`, and says why when it cannot. */
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { remember } from '../core/collections.ts';
import { DeviceError, messageOf } from '../core/errors.ts';
import { hashOf } from '../core/hash.ts';
import { writeFile } from '../core/write.ts';

type Dawn = Pick<typeof import('webgpu'), 'create' | 'globals'>;

const ADDON = 'dawn.node';
const isAscii = (text: string): boolean => /^[ -~]*$/.test(text);

export async function loadDawn(backend: string): Promise<Dawn> {
  try {
    return process.platform === 'win32' ? loadOnWindows(backend) : await import('webgpu');
  } catch (error) {
    const message = messageOf(error).trim();
    throw new DeviceError(`Dawn (the npm package webgpu) cannot load: ${message}\n${loadRemedy(message)}`);
  }
}

function loadRemedy(message: string): string {
  const [, library, version] = /version .(GLIBC|GLIBCXX|CXXABI)_([\d.]+). not found/.exec(message) ?? [];
  const newer = 'Use a system or container as new as Debian 12 or Ubuntu 22.04. No graphics driver will help.';
  if (library === 'GLIBC') return `It needs glibc ${version} or later, and this system's is older. ${newer}`;
  if (library) return `It needs a libstdc++ with ${library}_${version}, and this system's is older. ${newer}`;
  if (process.platform === 'win32') return 'Install the current Microsoft Visual C++ Redistributable.';
  return 'Install the package again. It runs on Windows, macOS and Linux with glibc (not Alpine), on x64 or arm64.';
}

const addonPaths = new Map<boolean, string>();
const addons = new Map<string, Dawn>();

/**
 * On Windows, Dawn looks for its shader compilers and for vulkan-1.dll only beside itself and beside node.exe, and it
 * asks for its own path in the ANSI code page. So it is loaded by a path in ASCII, from a folder that holds them all.
 */
function loadOnWindows(backend: string): Dawn {
  const isVulkan = backend === 'vulkan';
  const path = remember(addonPaths, isVulkan, () => windowsAddonPath(isVulkan));
  return remember(addons, path, () => {
    const module = { exports: {} };
    process.dlopen(module, path);
    return module.exports as Dawn;
  });
}

function windowsAddonPath(isVulkan: boolean): string {
  const entry = createRequire(import.meta.url).resolve('webgpu');
  const installed = join(dirname(entry), 'dist', `win32-${process.arch}`);
  const loader = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'vulkan-1.dll');
  const needsLoader = isVulkan && existsSync(loader);
  const direct = addonPathIn(installed);
  if (isAscii(direct) && !needsLoader) return direct;
  const files = needsLoader
    ? [join(installed, ADDON), loader]
    : readdirSync(installed).map((name) => join(installed, name));
  try {
    const copy = addonPathIn(gather(files));
    return isAscii(copy) || needsLoader ? copy : direct;
  } catch {
    // Without a temporary folder, the installed addon still serves whatever it can find by itself.
    return direct;
  }
}

/** A path that is not ASCII gives way to its short 8.3 form, on a drive that keeps those. */
function addonPathIn(folder: string): string {
  const path = join(folder, ADDON);
  if (isAscii(path)) return path;
  const command = `for %I in (${ADDON}) do @echo %~fsI`;
  const { stdout } = spawnSync(command, { shell: true, cwd: folder, encoding: 'latin1', windowsHide: true });
  const short = stdout?.trim() ?? '';
  return isAscii(short) && existsSync(short) ? short : path;
}

/** Copies files into one folder under the user's temporary one, where later runs find them. */
function gather(files: readonly string[]): string {
  const versions = files.map((file) => [file, statSync(file).size, statSync(file).mtimeMs]);
  const folder = join(tmpdir(), `fparkan-render-dawn-${hashOf(JSON.stringify(versions))}`);
  for (const file of files) {
    const copy = join(folder, basename(file));
    if (existsSync(copy)) continue;
    try {
      writeFile(copy, readFileSync(file));
    } catch (error) {
      // Another process may have been quicker, and have it loaded by now.
      if (!existsSync(copy)) throw error;
    }
  }
  return folder;
}

/** The likely reason why Dawn found no adapter, if it had to be loaded by a path that it may not be able to read. */
export function unreadablePathRemedy(): string | null {
  const path = [...addons.keys()].find((loaded) => !isAscii(loaded));
  return path
    ? `Dawn lies at ${path}, and cannot load its libraries from a path with letters outside the system's ANSI code ` +
        'page. Set TEMP to a folder whose path is plain ASCII, or install fparkan-render in one.'
    : null;
}
