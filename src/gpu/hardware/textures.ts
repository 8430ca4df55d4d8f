import { remember } from '../../core/collections.ts';
import { levelSide, type Texture, texelCount } from '../../frame/texture.ts';

/** What is kept of the textures that the latest frame did not use. */
const SPARE_BYTES = 12 * 2 ** 20;

interface Resident {
  readonly texture: GPUTexture;
  readonly view: GPUTextureView;
  readonly bytes: number;
  lastFrame: number;
}

/** Device textures by content hash. */
export class TextureCache {
  readonly #device: GPUDevice;
  readonly #residents = new Map<string, Resident>();
  #frame = 0;

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  view(texture: Texture, format: 'rgba8unorm' | 'rgba8snorm'): GPUTextureView {
    const resident = remember(this.#residents, texture.hash + format, () => this.#upload(texture, format));
    resident.lastFrame = this.#frame;
    return resident.view;
  }

  /** Ends a frame, and drops the textures that have been idle longest. */
  trim(): void {
    let spareBytes = 0;
    for (const [key, resident] of [...this.#residents].sort(([, a], [, b]) => b.lastFrame - a.lastFrame)) {
      if (resident.lastFrame < this.#frame) spareBytes += resident.bytes;
      if (spareBytes <= SPARE_BYTES) continue;
      resident.texture.destroy();
      this.#residents.delete(key);
    }
    this.#frame++;
  }

  #upload({ name, width, height, levelCount, texels }: Texture, format: GPUTextureFormat): Resident {
    const texture = this.#device.createTexture({
      label: name,
      size: [width, height],
      mipLevelCount: levelCount,
      format,
      usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
    });
    for (let mipLevel = 0; mipLevel < levelCount; mipLevel++) {
      const size = [levelSide(width, mipLevel), levelSide(height, mipLevel)];
      const layout = { offset: 4 * texelCount(width, height, mipLevel), bytesPerRow: 4 * size[0] };
      this.#device.queue.writeTexture({ texture, mipLevel }, texels, layout, size);
    }
    return { texture, view: texture.createView(), bytes: texels.length, lastFrame: this.#frame };
  }
}
