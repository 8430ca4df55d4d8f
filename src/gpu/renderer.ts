import type { ColorFormat, Frame, Raster, TargetName } from '../frame/frame.ts';
import type { Picture } from '../image/picture.ts';
import { openAdapter } from './adapters.ts';
import { reduceColors } from './color-format.ts';
import { checked } from './device.ts';
import type { Fragment } from './exact/fragment.ts';
import { ExactRasteriser } from './exact/rasteriser.ts';
import { HardwareRasteriser } from './hardware/rasteriser.ts';
import { readTexture } from './readback.ts';
import type { Rendered, Surfaces } from './rendered.ts';
import { Scratch } from './scratch.ts';
import { mainTarget, offscreenTarget, type Target } from './target.ts';

interface RasterOptions {
  readonly raster: Raster;
  /** Asks the exact rasteriser for `owners` and `overdraw`. */
  readonly attribution?: boolean;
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

  render(frame: Frame, options: RasterOptions): Promise<Rendered> {
    return this.#inTurn(async () => {
      const offscreen = await this.#drawOffscreen(frame, options);
      const { color, depth, owners, overdraw } = await this.#draw(mainTarget(frame, offscreen), options);
      return {
        picture: await this.#readPicture(color, frame.colorFormat, 'main'),
        depth: new Float32Array(await this.#read(depth)),
        reflection: offscreen,
        owners: owners ? new Int32Array(await this.#read(owners)) : null,
        overdraw: overdraw ? new Int32Array(await this.#read(overdraw)) : null,
      };
    });
  }

  /**
   * Every fragment that the exact rasteriser finds at a pixel of the main target, in drawing order. Colours
   * are those before the reduction to the frame's `colorFormat`.
   */
  trace(frame: Frame, x: number, y: number): Promise<Fragment[]> {
    return this.#inTurn(async () => {
      const offscreen = await this.#drawOffscreen(frame, { raster: 'exact' });
      return this.#exactRasteriser.trace(mainTarget(frame, offscreen), x, y);
    });
  }

  close(): void {
    this.#device.destroy();
  }

  /** Frames share the device's buffers and error scopes, so they wait for each other. */
  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#idle.then(() => checked(this.#device, work));
    // Not `result` itself, which would keep the frame's pixels alive.
    this.#idle = result.then(ignore, ignore);
    return result;
  }

  get #exactRasteriser(): ExactRasteriser {
    this.#exact ??= new ExactRasteriser(this.#device, this.#scratch);
    return this.#exact;
  }

  async #draw(target: Target, { raster, attribution = false }: RasterOptions): Promise<Surfaces> {
    if (raster === 'exact') return this.#exactRasteriser.draw(target, attribution);
    this.#hardware ??= new HardwareRasteriser(this.#device, this.#scratch);
    return this.#hardware.draw(target);
  }

  async #drawOffscreen(frame: Frame, options: RasterOptions): Promise<Picture | null> {
    if (!frame.offscreen) return null;
    const { color } = await this.#draw(offscreenTarget(frame, frame.offscreen), options);
    return this.#readPicture(color, frame.offscreen.colorFormat, 'offscreen');
  }

  #read(texture: GPUTexture): Promise<ArrayBuffer> {
    return readTexture(this.#device, this.#scratch, texture);
  }

  async #readPicture(texture: GPUTexture, format: ColorFormat, target: TargetName): Promise<Picture> {
    const pixels = new Uint8Array(await this.#read(texture));
    const picture = { width: texture.width, height: texture.height, pixels };
    reduceColors(picture, format, target);
    return picture;
  }
}
