import { remember } from '../core/collections.ts';
import { DeviceError, messageOf } from '../core/errors.ts';
import { loadDawn, unreadablePathRemedy } from './dawn.ts';
import MESA_PACKAGES from './mesa-packages.json' with { type: 'json' };

interface Adapter {
  /** Dawn's backend and the driver's name, such as `opengles: llvmpipe (LLVM 15.0.6, 256 bits)`. */
  readonly name: string;
  request(): Promise<GPUAdapter | null>;
}

interface Platform {
  /** Best first. */
  readonly backends: readonly string[];
  readonly remedy: string;
}

const WINDOWS: Platform = {
  backends: ['d3d12', 'd3d11', 'vulkan'],
  remedy: 'Install a graphics driver with Direct3D 12 or Vulkan.',
};
const MAC: Platform = { backends: ['metal'], remedy: 'Use a current macOS on a Mac or virtual machine with Metal.' };
const LINUX: Platform = {
  // Dawn refuses the Vulkan of older Mesa, whose OpenGL ES works.
  backends: ['vulkan', 'opengles'],
  remedy:
    "Install a Vulkan driver, or Mesa's EGL, which needs no GPU, with the development package that holds libEGL.so. " +
    `On Debian or Ubuntu: sudo apt-get install ${MESA_PACKAGES.join(' ')}`,
};
const PLATFORMS: Partial<Record<NodeJS.Platform, Platform>> = { win32: WINDOWS, darwin: MAC };
const PLATFORM = PLATFORMS[process.platform] ?? LINUX;

const REQUEST: GPURequestAdapterOptions = { featureLevel: 'compatibility', powerPreference: 'high-performance' };

/** Dawn would fill each new texture with zeros. Nothing here reads what it has not written, and the tables are large. */
const NO_CLEARING = 'disable-dawn-features=lazy_clear_resource_on_first_use';

/** Never emptied: the process crashes if an instance is collected before all that came from it. */
const instances = new Map<string, GPU>();

async function instance(backend: string, driver: string): Promise<GPU> {
  // Mesa otherwise looks for a display.
  process.env.EGL_PLATFORM ??= 'surfaceless';
  const dawn = await loadDawn(backend);
  Object.assign(globalThis, dawn.globals);
  const flags = [`backend=${backend}`, `adapter=${driver}`, NO_CLEARING];
  return remember(instances, flags.join(), () => dawn.create(flags));
}

/** Dawn lists its adapters only in the error for a name that none of them has. */
async function driverNames(backend: string): Promise<string[]> {
  const gpu = await instance(backend, '?');
  try {
    await gpu.requestAdapter(REQUEST);
    return [];
  } catch (error) {
    return [...new Set(Array.from(messageOf(error).matchAll(/name: '(.*)'/g), (match) => match[1]))];
  }
}

/** Dawn can only be asked for the first adapter whose name contains a text, so a longer name can hide a shorter one. */
async function requestAdapter(backend: string, driver: string, drivers: string[]): Promise<GPUAdapter | null> {
  const first = drivers.find((other) => other.includes(driver));
  if (first === driver) return (await instance(backend, driver)).requestAdapter(REQUEST);
  throw new Error(
    `Dawn would take "${first}" for it, which the system lists first. Make it the system's preferred GPU.`,
  );
}

/** From loose to close: "RTX 3060" is in "RTX 3060 Ti", ends "RTX 3060 (NVK)" but for a note, and ends "GeForce RTX 3060". */
const MATCHES: readonly ((name: string, wanted: string) => boolean)[] = [
  (name, wanted) => name.includes(wanted),
  (name, wanted) => name.replace(/ \(.*\)$/, '').endsWith(wanted),
  (name, wanted) => name.endsWith(wanted),
];

/**
 * The adapters whose names match `wanted` most closely in any letter case, best first. A backend's drivers are loaded
 * only once the search reaches it.
 */
async function* adapters(wanted: string = ''): AsyncGenerator<Adapter> {
  const closenessOf = ({ name }: Adapter): number =>
    MATCHES.findLastIndex((matches) => matches(name.toLowerCase(), wanted.toLowerCase()));
  let closest = 0;
  for (const backend of PLATFORM.backends) {
    const found = (await driverNames(backend)).map((driver, _, drivers) => ({
      name: `${backend}: ${driver}`,
      request: () => requestAdapter(backend, driver, drivers),
    }));
    closest = Math.max(closest, ...found.map(closenessOf));
    yield* found.filter((adapter) => closenessOf(adapter) === closest);
  }
}

/** Best first, and never empty. */
export async function adapterNames(): Promise<string[]> {
  const names: string[] = [];
  for await (const { name } of adapters()) names.push(name);
  if (names.length === 0)
    throw new DeviceError(`no graphics adapter was found. ${unreadablePathRemedy() ?? PLATFORM.remedy}`);
  return names;
}

/** The best adapter that opens, of those that `wanted` names. */
export async function openAdapter(wanted: string = ''): Promise<{ name: string; device: GPUDevice }> {
  const failures: string[] = [];
  for await (const adapter of adapters(wanted)) {
    try {
      return { name: adapter.name, device: await openDevice(adapter) };
    } catch (error) {
      failures.push(`cannot open ${adapter.name}: ${messageOf(error).trim()}`);
    }
  }
  if (failures.length > 0) {
    const remedy = wanted ? 'Try another --adapter; doctor lists them.' : PLATFORM.remedy;
    throw new DeviceError([...failures, unreadablePathRemedy() ?? remedy].join('\n'));
  }
  const names = await adapterNames();
  throw new DeviceError(`--adapter: no adapter is called "${wanted}". There are:\n  ${names.join('\n  ')}`);
}

async function openDevice({ request }: Adapter): Promise<GPUDevice> {
  const adapter = await request();
  if (!adapter) throw new Error('the adapter went away');
  const { maxTextureDimension2D, maxBufferSize } = adapter.limits;
  return adapter.requestDevice({ requiredLimits: { maxTextureDimension2D, maxBufferSize } });
}
