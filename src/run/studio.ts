import { setFlagsFromString } from 'node:v8';
import { remember } from '../core/collections.ts';
import { DeviceLostError } from '../core/errors.ts';
import { readInput } from '../core/files.ts';
import { type DescribedFrame, dumpOf } from '../frame/dump.ts';
import type { Dump } from '../frame/dump-schema.ts';
import { type Capture, parseCapture } from '../game/camera/capture.ts';
import { buildFrame } from '../game/draw/build-frame.ts';
import { type LoadOptions, loadMission, type Mission } from '../game/mission/mission.ts';
import { stillSample } from '../game/sample/frame-loop.ts';
import { type Rendered, targetHashes } from '../gpu/rendered.ts';
import type { Renderer } from '../gpu/renderer.ts';
import type { Size } from '../image/picture.ts';
import { screenshotPaths } from './file-names.ts';
import { chooseMission, type Game, openGame } from './game.ts';
import { DEFAULT_RASTER, type DrawOptions, type SceneOptions } from './options.ts';

/** A real mission holds some 60 MB of textures. A batch is usually sorted by mission, so a few are enough. */
const MISSIONS_KEPT = 4;
const MOST_ATTEMPTS = 3;
const SOFTWARE_ADAPTER = /llvmpipe|swiftshader|basic render/i;

/** A mission, and the capture to draw in it if there is one. */
export interface Staging {
  readonly mission: Mission;
  readonly capture: Capture | null;
  /** The capture and where its screenshot may lie, which nothing may overwrite. */
  readonly inputs: readonly string[];
  readonly warnings: readonly string[];
}

export type Still = DescribedFrame & Pick<Staging, 'inputs' | 'warnings'>;

interface Drawing {
  readonly rendered: Rendered;
  readonly dump: Dump;
  readonly adapter: string;
}

/** What one process keeps from job to job: the missions that it has loaded, and the device. */
export class Studio {
  readonly #missions = new Map<string, Mission>();
  readonly #renderers = new Map<string | undefined, Promise<Renderer>>();

  mission({ root, folder }: Game, path: string, { previewRoots }: LoadOptions): Mission {
    const key = JSON.stringify([root, path, previewRoots]);
    const mission = this.#missions.get(key) ?? loadMission(folder, path, { previewRoots });
    this.#missions.delete(key);
    this.#missions.set(key, mission);
    for (const oldest of [...this.#missions.keys()].slice(0, -MISSIONS_KEPT)) this.#missions.delete(oldest);
    return mission;
  }

  /** Without a capture the camera flies free. */
  async stage(capturePath: string | undefined, options: SceneOptions): Promise<Staging> {
    const capture = capturePath === undefined ? null : parseCapture(readInput(capturePath, 'jsonBytes'), capturePath);
    const captured = capture?.missionPath ?? null;
    const game = await openGame(options, { input: capturePath, mission: options.mission ?? captured });
    const { path, warnings } = chooseMission(game, options.mission, captured);
    const mission = this.mission(game, path, options);
    const inputs = capturePath && capture ? [capturePath, ...screenshotPaths(capturePath, capture.nativeFramePng)] : [];
    return { mission, capture, inputs, warnings: [...(capture?.warnings ?? []), ...warnings, ...mission.warnings] };
  }

  /** One frame from a capture or, without one, from where a free flight starts. */
  async still(capturePath: string | undefined, options: SceneOptions & { readonly size?: Size }): Promise<Still> {
    const { mission, capture, inputs, warnings } = await this.stage(capturePath, options);
    return { ...buildFrame(mission, stillSample(mission, { capture, size: options.size }, options)), inputs, warnings };
  }

  /** 0 for a mission with no sky. */
  async dayLengthSeconds(capturePath: string, options: SceneOptions): Promise<number> {
    return (await this.stage(capturePath, options)).mission.sky?.schedule.cycleSeconds ?? 0;
  }

  async draw(described: DescribedFrame, options: DrawOptions & { readonly attribution?: boolean }): Promise<Drawing> {
    const { raster = DEFAULT_RASTER, adapter, attribution } = options;
    return this.withRenderer(adapter, async (renderer) => {
      const rendered = await renderer.render(described.frame, { raster, attribution });
      return { rendered, dump: dumpOf(described, targetHashes(rendered, raster)), adapter: renderer.adapterName };
    });
  }

  /** When the device is lost, `work` is done again on a new one. It must therefore change nothing. */
  async withRenderer<Result>(
    adapter: string | undefined,
    work: (renderer: Renderer) => Promise<Result>,
  ): Promise<Result> {
    for (let attempt = 1; ; attempt++) {
      const opening = remember(this.#renderers, adapter, () => openRenderer(adapter));
      try {
        return await work(await opening);
      } catch (error) {
        if (!(error instanceof DeviceLostError) || attempt === MOST_ATTEMPTS) throw error;
        // Another job in this process may have replaced it already.
        if (this.#renderers.get(adapter) === opening) this.#renderers.delete(adapter);
        (await opening).close();
      }
    }
  }

  async close(): Promise<void> {
    for (const opened of await Promise.allSettled(this.#renderers.values())) {
      if (opened.status === 'fulfilled') opened.value.close();
    }
    this.#renderers.clear();
  }
}

async function openRenderer(adapter: string | undefined): Promise<Renderer> {
  const renderer = await (await import('../gpu/renderer.ts')).Renderer.open({ adapter });
  // A software adapter keeps its textures in this process. Collecting sooner makes room for them, at a tenth of the
  // throughput. With a GPU there is room enough, and it would cost a third.
  if (SOFTWARE_ADAPTER.test(renderer.adapterName)) setFlagsFromString('--heap-growing-percent=25');
  return renderer;
}
