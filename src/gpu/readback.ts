import { submit } from './device.ts';
import type { Scratch } from './scratch.ts';

/** `copyTextureToBuffer` pads rows to a multiple of this. */
const ROW_ALIGNMENT = 256;

/** The texels of a texture of four bytes a texel, rows unpadded. One call must end before the next begins. */
export async function readTexture(device: GPUDevice, scratch: Scratch, texture: GPUTexture): Promise<ArrayBuffer> {
  const { width, height } = texture;
  const rowBytes = 4 * width;
  const bytesPerRow = Math.ceil(rowBytes / ROW_ALIGNMENT) * ROW_ALIGNMENT;
  const buffer = scratch.buffer('readback', bytesPerRow * height, GPUBufferUsage.MAP_READ);
  submit(device, (encoder) => encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]));
  await buffer.mapAsync(GPUMapMode.READ);
  const padded = new Uint8Array(buffer.getMappedRange());
  const texels = new Uint8Array(rowBytes * height);
  for (let y = 0; y < height; y++)
    texels.set(padded.subarray(y * bytesPerRow, y * bytesPerRow + rowBytes), y * rowBytes);
  buffer.unmap();
  return texels.buffer;
}

/** What the buffer holds once the work submitted so far is done. */
export async function readBuffer(device: GPUDevice, source: GPUBuffer): Promise<ArrayBuffer> {
  const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
  const buffer = device.createBuffer({ label: `${source.label} readback`, size: source.size, usage });
  submit(device, (encoder) => encoder.copyBufferToBuffer(source, 0, buffer, 0, source.size));
  await buffer.mapAsync(GPUMapMode.READ);
  const content = buffer.getMappedRange().slice(0);
  buffer.destroy();
  return content;
}
