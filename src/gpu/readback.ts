import { DeviceError, messageOf } from '../core/errors.ts';
import { submit } from './device.ts';
import type { Scratch } from './scratch.ts';

/** A drawn target, still on the device. Every texel has four bytes. */
export interface Surfaces {
  readonly color: GPUTexture;
  readonly depth: GPUTexture;
  readonly owners?: GPUTexture;
  readonly overdraw?: GPUTexture;
}

/** `copyTextureToBuffer` pads rows to a multiple of this. */
const ROW_ALIGNMENT = 256;
/** On OpenGL ES Dawn copies through a storage binding, which is too small for the largest viewport. */
const STRIP_BYTES = 16 * 2 ** 20;

/** The texels of a texture of four bytes a texel, rows unpadded. One call for a texture must end before the next. */
export async function readTexture(device: GPUDevice, scratch: Scratch, texture: GPUTexture): Promise<ArrayBuffer> {
  const { width, height } = texture;
  const rowBytes = 4 * width;
  const bytesPerRow = Math.ceil(rowBytes / ROW_ALIGNMENT) * ROW_ALIGNMENT;
  const stripRows = Math.min(height, Math.floor(STRIP_BYTES / bytesPerRow));
  const buffer = scratch.buffer(`${texture.label} readback`, bytesPerRow * stripRows, GPUBufferUsage.MAP_READ);
  const texels = new Uint8Array(rowBytes * height);
  for (let top = 0; top < height; top += stripRows) {
    const rows = Math.min(stripRows, height - top);
    submit(device, (encoder) =>
      encoder.copyTextureToBuffer({ texture, origin: [0, top] }, { buffer, bytesPerRow }, [width, rows]),
    );
    await map(buffer);
    const padded = new Uint8Array(buffer.getMappedRange());
    const rowsAtOnce = bytesPerRow === rowBytes ? rows : 1;
    for (let y = 0; y < rows; y += rowsAtOnce) {
      texels.set(padded.subarray(y * bytesPerRow, y * bytesPerRow + rowsAtOnce * rowBytes), (top + y) * rowBytes);
    }
    buffer.unmap();
  }
  return texels.buffer;
}

/** What the buffer holds once the work submitted so far is done. */
export async function readBuffer(device: GPUDevice, source: GPUBuffer): Promise<ArrayBuffer> {
  const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
  const buffer = device.createBuffer({ label: `${source.label} readback`, size: source.size, usage });
  submit(device, (encoder) => encoder.copyBufferToBuffer(source, 0, buffer, 0, source.size));
  await map(buffer);
  const content = buffer.getMappedRange().slice(0);
  buffer.destroy();
  return content;
}

function map(buffer: GPUBuffer): Promise<void> {
  return buffer.mapAsync(GPUMapMode.READ).catch((error: unknown) => {
    throw new DeviceError(`the device did not hand the frame back: ${messageOf(error)}`);
  });
}
