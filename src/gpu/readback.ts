import { submit } from './device.ts';

/** `copyTextureToBuffer` pads rows to a multiple of this. */
const ROW_ALIGNMENT = 256;

async function readBack(
  device: GPUDevice,
  size: number,
  copy: (encoder: GPUCommandEncoder, buffer: GPUBuffer) => void,
  use: (bytes: Uint8Array) => void,
): Promise<void> {
  const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
  const buffer = device.createBuffer({ label: 'readback', size, usage });
  try {
    submit(device, (encoder) => copy(encoder, buffer));
    await buffer.mapAsync(GPUMapMode.READ);
    use(new Uint8Array(buffer.getMappedRange()));
  } finally {
    buffer.destroy();
  }
}

/** The texels of a texture of four bytes a texel, rows unpadded. */
export async function readTexture(device: GPUDevice, texture: GPUTexture): Promise<ArrayBuffer> {
  const { width, height } = texture;
  const rowBytes = 4 * width;
  const bytesPerRow = Math.ceil(rowBytes / ROW_ALIGNMENT) * ROW_ALIGNMENT;
  const texels = new Uint8Array(rowBytes * height);
  await readBack(
    device,
    bytesPerRow * height,
    (encoder, buffer) => encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]),
    (padded) => {
      for (let y = 0; y < height; y++) {
        texels.set(padded.subarray(y * bytesPerRow, y * bytesPerRow + rowBytes), y * rowBytes);
      }
    },
  );
  return texels.buffer;
}

export async function readBuffer(device: GPUDevice, source: GPUBuffer, size: number): Promise<ArrayBuffer> {
  const content = new Uint8Array(size);
  await readBack(
    device,
    size,
    (encoder, buffer) => encoder.copyBufferToBuffer(source, 0, buffer, 0, size),
    (bytes) => content.set(bytes),
  );
  return content.buffer;
}
