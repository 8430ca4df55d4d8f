import type { Frame } from '../frame/frame.ts';
import { findAdapter } from './adapters.ts';
import { checked, openDevice } from './device.ts';
import { HardwareRasteriser } from './hardware/rasteriser.ts';
import type { Raster, Rendered } from './rendered.ts';

export { type Raster, type Rendered, targetHashes } from './rendered.ts';

/** One device and the rasterisers on it. After a `DeviceLostError`, close it and open another. */
export class Renderer {
  readonly adapterName: string;
  readonly #device: GPUDevice;
  #hardware: HardwareRasteriser | undefined;
  #idle: Promise<unknown> = Promise.resolve();

  private constructor(adapterName: string, device: GPUDevice) {
    this.adapterName = adapterName;
    this.#device = device;
  }

  static async open(options: { adapter?: string }): Promise<Renderer> {
    const adapter = await findAdapter(options.adapter);
    return new Renderer(adapter.name, await openDevice(adapter));
  }

  render(frame: Frame, _options: { raster: Raster; attribution?: boolean }): Promise<Rendered> {
    return this.#inTurn(() => {
      this.#hardware ??= new HardwareRasteriser(this.#device);
      return this.#hardware.render(frame);
    });
  }

  close(): void {
    this.#device.destroy();
  }

  /** Frames share the device's buffers and error scopes, so they wait for each other. */
  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#idle.then(() => checked(this.#device, work));
    this.#idle = Promise.allSettled([result]);
    return result;
  }
}
