/** Drawing, in a worker process. It keeps its device from one task to the next. */
import { setFlagsFromString } from 'node:v8';
import { remember } from '../core/collections.ts';
import { DeviceLostError } from '../core/errors.ts';
import { reportProgress } from '../core/progress.ts';
import type { Frame, Raster } from '../frame/frame.ts';
import type { Rendered } from './rendered.ts';
import type { Renderer } from './renderer.ts';

const MOST_ATTEMPTS = 3;
export const SOFTWARE_ADAPTER: RegExp = /llvmpipe|swiftshader|basic render/i;

export interface DrawOptions {
  readonly raster?: Raster;
  readonly adapter?: string;
  /** Also find which draw owns each pixel, where the rasteriser can. */
  readonly attribution?: boolean;
}

export interface Drawing {
  readonly rendered: Rendered;
  readonly raster: Raster;
  readonly adapter: string;
}

const renderers = new Map<string | undefined, Promise<Renderer>>();

export function drawPixels(frame: Frame, { raster = 'exact', adapter, attribution }: DrawOptions): Promise<Drawing> {
  return withRenderer(adapter, async (renderer) => ({
    rendered: await renderer.render(frame, { raster, attribution }),
    raster,
    adapter: renderer.adapterName,
  }));
}

/** Before a worker's first frame is built, so that the driver compiles meanwhile. A failure shows at the first frame. */
export async function prepareToDraw({ raster = 'exact', adapter }: DrawOptions): Promise<void> {
  if (raster !== 'exact' || renderers.has(adapter)) return;
  await withRenderer(adapter, async (renderer) => renderer.prepare()).catch(() => {});
}

/** When the device is lost, `work` is done again on a new one. It must therefore change nothing. */
export async function withRenderer<Result>(
  adapter: string | undefined,
  work: (renderer: Renderer) => Promise<Result>,
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    await reportProgress();
    const opening = remember(renderers, adapter, () => openRenderer(adapter));
    try {
      return await work(await opening);
    } catch (error) {
      if (!(error instanceof DeviceLostError) || attempt === MOST_ATTEMPTS) throw error;
      // Another task in this process may have replaced it already.
      if (renderers.get(adapter) === opening) renderers.delete(adapter);
      (await opening).close();
    }
  }
}

export async function closeRenderers(): Promise<void> {
  for (const opened of await Promise.allSettled(renderers.values())) {
    if (opened.status === 'fulfilled') opened.value.close();
  }
  renderers.clear();
}

async function openRenderer(adapter: string | undefined): Promise<Renderer> {
  const renderer = await (await import('./renderer.ts')).Renderer.open({ adapter });
  // A software adapter keeps its textures in this process. To make room for them, the heap may only double between two
  // collections. docs/internals/performance.md has the cost.
  if (SOFTWARE_ADAPTER.test(renderer.adapterName)) setFlagsFromString('--heap-growing-percent=100');
  return renderer;
}
