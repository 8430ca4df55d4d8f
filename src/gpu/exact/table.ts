/** A table is a texture that is read as one long list. `shaders/exact/tables.wgsl` has the same number. */
export const TABLE_WIDTH = 4096;

/** A table that must grow becomes this many times the size that it needs, so that the next frame is likely to fit. */
export const HEADROOM = 1.25;

/**
 * A list of texels on the device. It is a texture because llvmpipe reads those ten times as fast as storage buffers.
 */
export class Table {
  readonly #device: GPUDevice;
  readonly #label: string;
  readonly #format: 'rgba32uint' | 'r32uint';
  #texture: GPUTexture;

  constructor(device: GPUDevice, label: string, format: 'rgba32uint' | 'r32uint') {
    this.#device = device;
    this.#label = label;
    this.#format = format;
    this.#texture = this.#create(1);
  }

  get texture(): GPUTexture {
    return this.#texture;
  }

  get capacity(): number {
    return TABLE_WIDTH * this.#texture.height;
  }

  /** Growing loses the content. */
  reserve(texelCount: number): void {
    if (texelCount <= this.capacity) return;
    this.#texture.destroy();
    this.#texture = this.#create(Math.ceil(texelCount / TABLE_WIDTH));
  }

  /** Writes from the start of a row. */
  write(row: number, texels: ArrayBufferView): void {
    const texelBytes = this.#format === 'rgba32uint' ? 16 : 4;
    const bytesPerRow = texelBytes * TABLE_WIDTH;
    const count = texels.byteLength / texelBytes;
    const wholeRows = Math.floor(count / TABLE_WIDTH);
    const writeRows = (firstRow: number, width: number, height: number): void => {
      if (width * height === 0) return;
      const origin = [0, row + firstRow];
      const layout = { offset: firstRow * bytesPerRow, bytesPerRow };
      this.#device.queue.writeTexture({ texture: this.#texture, origin }, texels, layout, [width, height]);
    };
    writeRows(0, TABLE_WIDTH, wholeRows);
    writeRows(wholeRows, count % TABLE_WIDTH, 1);
  }

  /** Replaces the content, with room to spare for the next. */
  fill(words: Int32Array): void {
    if (words.length / 4 > this.capacity) this.reserve((HEADROOM * words.length) / 4);
    this.write(0, words);
  }

  #create(height: number): GPUTexture {
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    return this.#device.createTexture({ label: this.#label, size: [TABLE_WIDTH, height], format: this.#format, usage });
  }
}
