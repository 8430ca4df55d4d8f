import type { Picture } from '../../image/picture.ts';

const SIGNATURE = [0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a];
/** Eight bits a channel, RGBA, and the only compression, filtering and row order that need no more code. */
const FORMAT = [8, 6, 0, 0, 0];

/** Downloads the very bytes. A canvas could not: it premultiplies alpha, and some browsers add noise to what it gives. */
export async function savePng({ width, height, pixels }: Picture, name: string): Promise<void> {
  const rows = new Uint8Array((1 + 4 * width) * height);
  for (let y = 0; y < height; y++)
    rows.set(pixels.subarray(4 * width * y, 4 * width * (y + 1)), (1 + 4 * width) * y + 1);
  const deflated = await new Response(
    new Blob([rows]).stream().pipeThrough(new CompressionStream('deflate')),
  ).arrayBuffer();
  const header = [...bigEndian(width), ...bigEndian(height), ...FORMAT];
  const parts = [
    SIGNATURE,
    ...chunkOf('IHDR', header),
    ...chunkOf('IDAT', new Uint8Array(deflated)),
    ...chunkOf('IEND', []),
  ];
  const href = URL.createObjectURL(
    new Blob(
      parts.map((part) => new Uint8Array(part)),
      { type: 'image/png' },
    ),
  );
  Object.assign(document.createElement('a'), { href, download: `${name}.png` }).click();
  URL.revokeObjectURL(href);
}

const bigEndian = (word: number): number[] => [24, 16, 8, 0].map((shift) => (word >>> shift) & 255);

function chunkOf(type: string, data: Uint8Array | number[]): (Uint8Array | number[])[] {
  const body = [new TextEncoder().encode(type), data];
  let crc = -1;
  for (const part of body) {
    for (const byte of part) {
      crc ^= byte;
      for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (0xedb88320 & -(crc & 1));
    }
  }
  return [bigEndian(data.length), ...body, bigEndian(~crc)];
}
