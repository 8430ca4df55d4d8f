import type { Size } from '../image/picture.ts';

/** Textures and buffers that are kept from frame to frame, one for each label. They hold what the last use left. */
export class Scratch {
  readonly #device: GPUDevice;
  readonly #textures = new Map<string, GPUTexture>();
  readonly #buffers = new Map<string, GPUBuffer>();

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  /** Of exactly this size. */
  texture(label: string, { width, height }: Size, format: GPUTextureFormat, usage: number): GPUTexture {
    const kept = this.#textures.get(label);
    if (kept?.width === width && kept.height === height) return kept;
    kept?.destroy();
    const texture = this.#device.createTexture({ label, size: [width, height], format, usage });
    this.#textures.set(label, texture);
    return texture;
  }

  /** Of at least this size. */
  buffer(label: string, size: number, usage: number): GPUBuffer {
    const kept = this.#buffers.get(label);
    if (kept && kept.size >= size) return kept;
    kept?.destroy();
    const buffer = this.#device.createBuffer({ label, size, usage: usage | GPUBufferUsage.COPY_DST });
    this.#buffers.set(label, buffer);
    return buffer;
  }

  filledBuffer(label: string, data: ArrayBufferView, usage: number): GPUBuffer {
    const buffer = this.buffer(label, data.byteLength, usage);
    this.#device.queue.writeBuffer(buffer, 0, data);
    return buffer;
  }
}
