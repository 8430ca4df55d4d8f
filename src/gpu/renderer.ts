import type { Frame, Raster, TargetName } from '../frame/frame.ts';
import type { Picture } from '../image/picture.ts';
import { openAdapter } from './adapters.ts';
import { reduceColors } from './color-format.ts';
import { checked } from './device.ts';
import type { Fragment } from './exact/fragment.ts';
import type { FragmentLog, Stretch } from './exact/fragment-log.ts';
import { ExactRasteriser } from './exact/rasteriser.ts';
import { HardwareRasteriser } from './hardware/rasteriser.ts';
import { type DeviceSurface, readSurface, type Surfaces } from './readback.ts';
import type { Rendered } from './rendered.ts';
import { Scratch } from './scratch.ts';
import { type RenderTarget, targetOf } from './target.ts';

interface RasterOptions {
  readonly raster: Raster;
  /** Asks the exact rasteriser for `owners` and `overdraw`. */
  readonly attribution?: boolean;
  /** With `offscreen`, all that is returned is of that target, and the main one is not drawn. */
  readonly target?: TargetName;
}

const ignore = (): void => {};

/** One device and the rasterisers on it. After a `DeviceLostError`, close it and open another. */
export class Renderer {
  readonly adapterName: string;
  readonly #device: GPUDevice;
  readonly #scratch: Scratch;
  #exact: ExactRasteriser | undefined;
  #hardware: HardwareRasteriser | undefined;
  #idle: Promise<void> = Promise.resolve();

  private constructor(adapterName: string, device: GPUDevice) {
    this.adapterName = adapterName;
    this.#device = device;
    this.#scratch = new Scratch(device);
  }

  static async open(options: { adapter?: string }): Promise<Renderer> {
    const { name, device } = await openAdapter(options.adapter);
    return new Renderer(name, device);
  }

  /** Starts to compile the exact rasteriser, and returns at once. A failure shows again when a frame is drawn. */
  prepare(): void {
    this.#idle = Promise.all([this.#idle, this.#exactRasteriser.prepare()]).then(ignore, ignore);
  }

  render(frame: Frame, options: RasterOptions): Promise<Rendered> {
    return this.#queued(async () => {
      const { target, offscreen } = await this.#prepare(frame, options);
      const { color, depth, owners, overdraw } = await this.#draw(target, options);
      // Together, so that the device is waited for once.
      const [picture, depths, ...counts] = await Promise.all([
        this.#readPicture(color, target),
        this.#read('depth', depth),
        ...Object.entries({ owners, overdraw }).map(async ([name, surface]) =>
          surface ? new Int32Array(await this.#read(name, surface)) : null,
        ),
      ]);
      return {
        picture,
        depth: new Float32Array(depths),
        reflection: target.name === 'main' ? offscreen : picture,
        owners: counts[0],
        overdraw: counts[1],
      };
    });
  }

  /**
   * Every fragment that the exact rasteriser finds at a pixel of a target, in drawing order. Colours are those before
   * the reduction to the target's `colorFormat`.
   */
  trace(frame: Frame, x: number, y: number, name: TargetName = 'main'): Promise<Fragment[]> {
    return this.#queued(async () => {
      const { target } = await this.#prepare(frame, { raster: 'exact', target: name });
      return this.#exactRasteriser.trace(target, x, y);
    });
  }

  /** What every fragment does to a stretch of pixels. Its overdraw must be that which `render` gives. */
  log(target: RenderTarget, stretch: Stretch): Promise<FragmentLog> {
    return this.#queued(() => this.#exactRasteriser.log(target, stretch));
  }

  close(): void {
    this.#device.destroy();
  }

  /** Frames share the device's buffers and error scopes, so they wait for each other. */
  #queued<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#idle.then(() => checked(this.#device, work));
    // Not `result` itself, which would keep the frame's pixels alive.
    this.#idle = result.then(ignore, ignore);
    return result;
  }

  get #exactRasteriser(): ExactRasteriser {
    this.#exact ??= new ExactRasteriser(this.#device, this.#scratch);
    return this.#exact;
  }

  async #draw(target: RenderTarget, { raster, attribution = false }: RasterOptions): Promise<Surfaces> {
    if (raster === 'exact') return this.#exactRasteriser.draw(target, attribution);
    this.#hardware ??= new HardwareRasteriser(this.#device, this.#scratch);
    return this.#hardware.draw(target);
  }

  /** Draws the offscreen target first, if the one that is asked for can read it. */
  async #prepare(frame: Frame, options: RasterOptions): Promise<{ target: RenderTarget; offscreen: Picture | null }> {
    const { target: name = 'main' } = options;
    const first = name === 'main' && frame.offscreen && targetOf(frame, 'offscreen', null);
    const offscreen = first ? await this.#readPicture((await this.#draw(first, options)).color, first) : null;
    return { target: targetOf(frame, name, offscreen), offscreen };
  }

  #read(name: string, surface: DeviceSurface): Promise<ArrayBuffer> {
    return readSurface(this.#device, this.#scratch, name, surface);
  }

  async #readPicture(surface: DeviceSurface, { width, height, colorFormat, name }: RenderTarget): Promise<Picture> {
    const picture = { width, height, pixels: new Uint8Array(await this.#read('colour', surface)) };
    reduceColors(picture, colorFormat, name);
    return picture;
  }
}
