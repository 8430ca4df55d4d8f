import type { Picture } from '../../image/picture.ts';

const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
/** Eight bits a channel, RGBA, and the only compression, filtering and row order that need no more code. */
const FORMAT = [8, 6, 0, 0, 0];

/** Downloads the very bytes. A canvas could not: it premultiplies alpha, and some browsers add noise to what it gives. */
export async function savePng({ width, height, pixels }: Picture, name: string): Promise<void> {
  const stride = 4 * width;
  const rows = new Uint8Array((1 + stride) * height);
  for (let y = 0; y < height; y++) rows.set(pixels.subarray(stride * y, stride * (y + 1)), (1 + stride) * y + 1);
  const deflated = new Response(new Blob([rows]).stream().pipeThrough(new CompressionStream('deflate')));
  const header = Uint8Array.of(...bigEndian(width), ...bigEndian(height), ...FORMAT);
  const chunks = { IHDR: header, IDAT: new Uint8Array(await deflated.arrayBuffer()), IEND: new Uint8Array() };
  const parts = [SIGNATURE, ...Object.entries(chunks).flatMap(([type, data]) => chunkOf(type, data))];
  const href = URL.createObjectURL(new Blob(parts, { type: 'image/png' }));
  Object.assign(document.createElement('a'), { href, download: `${name}.png` }).click();
  URL.revokeObjectURL(href);
}

const bigEndian = (word: number) => Uint8Array.of(24, 16, 8, 0).map((shift) => (word >>> shift) & 255);

function chunkOf(type: string, data: Uint8Array<ArrayBuffer>): BlobPart[] {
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
