import { DeviceError, messageOf } from '../core/errors.ts';
import type { Size } from '../image/picture.ts';
import { submit } from './device.ts';
import type { Scratch } from './scratch.ts';

/** Four bytes for each pixel of a target, still on the device. */
export interface DeviceSurface extends Size {
  /** In the buffer that `copyRows` fills. */
  readonly bytesPerRow: number;
  copyRows(encoder: GPUCommandEncoder, top: number, count: number, into: GPUBuffer): void;
}

/** A drawn target. It holds until the next is drawn. */
export interface Surfaces {
  readonly color: DeviceSurface;
  readonly depth: DeviceSurface;
  readonly owners?: DeviceSurface;
  readonly overdraw?: DeviceSurface;
}

/** `copyTextureToBuffer` pads rows to a multiple of this. */
const ROW_ALIGNMENT = 256;
/** On OpenGL ES Dawn copies through a storage binding, which is too small for the largest viewport. */
const STRIP_BYTES = 16 * 2 ** 20;

export function textureSurface(texture: GPUTexture): DeviceSurface {
  const { width, height } = texture;
  const bytesPerRow = Math.ceil((4 * width) / ROW_ALIGNMENT) * ROW_ALIGNMENT;
  const copyRows: DeviceSurface['copyRows'] = (encoder, top, count, buffer) =>
    encoder.copyTextureToBuffer({ texture, origin: [0, top] }, { buffer, bytesPerRow }, [width, count]);
  return { width, height, bytesPerRow, copyRows };
}

export function bufferSurface(source: GPUBuffer, { width, height }: Size, bytesPerRow: number): DeviceSurface {
  const copyRows: DeviceSurface['copyRows'] = (encoder, top, count, into) =>
    encoder.copyBufferToBuffer(source, top * bytesPerRow, into, 0, count * bytesPerRow);
  return { width, height, bytesPerRow, copyRows };
}

/** The bytes of a surface, rows unpadded. One call with a `name` must end before the next. */
export async function readSurface(
  device: GPUDevice,
  scratch: Scratch,
  name: string,
  { width, height, bytesPerRow, copyRows }: DeviceSurface,
): Promise<ArrayBuffer> {
  const rowBytes = 4 * width;
  const stripRows = Math.min(height, Math.floor(STRIP_BYTES / bytesPerRow));
  const buffer = scratch.buffer(`${name} readback`, bytesPerRow * stripRows, GPUBufferUsage.MAP_READ);
  const texels = new Uint8Array(rowBytes * height);
  for (let top = 0; top < height; top += stripRows) {
    const rows = Math.min(stripRows, height - top);
    submit(device, (encoder) => copyRows(encoder, top, rows, buffer));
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
