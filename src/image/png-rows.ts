import type { Picture, Size } from './picture.ts';

const Filter = { None: 0, Sub: 1, Up: 2, Average: 3, Paeth: 4 } as const;
const OPAQUE = 0xff << 24;

/** RGB rows, each byte less the one to its left. Trying every filter takes three times as long and saves little. */
export function filterRows({ width, height, pixels }: Picture): Uint8Array {
  const length = (3 * width + 1) * height;
  // Each pixel is written as a word, whose fourth byte the next write replaces.
  const rows = new DataView(new ArrayBuffer(length + 1));
  const source = new DataView(pixels.buffer, pixels.byteOffset, pixels.length);
  for (let y = 0, from = 0, to = 0; y < height; y++) {
    rows.setUint8(to++, Filter.Sub);
    for (let x = 0, left = 0; x < width; x++, from += 4, to += 3) {
      const pixel = source.getInt32(from, true);
      rows.setInt32(to, subtractBytes(pixel, left), true);
      left = pixel;
    }
  }
  return new Uint8Array(rows.buffer, 0, length);
}

/** The three low bytes, each modulo 256. A set top bit keeps a byte from borrowing from its neighbour. */
function subtractBytes(a: number, b: number): number {
  return ((a | 0x808080) - (b & 0x7f7f7f)) ^ ((a ^ ~b) & 0x808080);
}

/** Opaque pixels from rows of 8-bit RGB or RGBA. A pixel is one word, and its alpha is never decoded. */
export function unfilterRows(rows: Uint8Array, { width, height }: Size, channels: number): Uint8Array {
  const source = new DataView(rows.buffer, rows.byteOffset, rows.length);
  const words = new Int32Array(width * height);
  let above: Int32Array = new Int32Array(width);
  for (let y = 0; y < height; y++) {
    const start = y * (channels * width + 1);
    if (rows[start] > Filter.Paeth) throw new Error(`row ${y} has the unknown filter ${rows[start]}`);
    const row = words.subarray(width * y, width * (y + 1));
    unfilterRow(source, start, channels, above, row);
    above = row;
  }
  return new Uint8Array(words.buffer);
}

function unfilterRow(source: DataView, start: number, channels: number, above: Int32Array, row: Int32Array): void {
  const filter = source.getUint8(start);
  for (let x = 0, left = 0, corner = 0; x < row.length; x++) {
    // Read from one byte before the pixel, so that the last one does not overrun.
    const stored = source.getInt32(start + channels * x, true) >>> 8;
    const up = above[x];
    const predicted = predict(filter, left, up, corner);
    // Three sums of bytes at once, with no carry from one into the next.
    left = (((stored & 0x7f7f7f) + (predicted & 0x7f7f7f)) ^ ((stored ^ predicted) & 0x808080)) | OPAQUE;
    row[x] = left;
    corner = up;
  }
}

function predict(filter: number, left: number, up: number, corner: number): number {
  if (filter === Filter.Sub) return left;
  if (filter === Filter.Up) return up;
  if (filter === Filter.Average) return (left & up & 0xffffff) + (((left ^ up) & 0xfefefe) >> 1);
  if (filter === Filter.None) return 0;
  return (
    paeth(left & 0xff, up & 0xff, corner & 0xff) |
    paeth(left & 0xff00, up & 0xff00, corner & 0xff00) |
    paeth(left & 0xff0000, up & 0xff0000, corner & 0xff0000)
  );
}

/** The neighbour nearest to left + up − corner. Chosen by masks, since in a photograph no branch can be predicted. */
function paeth(left: number, up: number, corner: number): number {
  const fromLeft = distance(up - corner);
  const fromUp = distance(left - corner);
  const fromCorner = distance(left + up - corner - corner);
  const notUp = (fromCorner - fromUp) >> 31;
  const notLeft = ((fromUp - fromLeft) | (fromCorner - fromLeft)) >> 31;
  const other = up ^ ((up ^ corner) & notUp);
  return left ^ ((left ^ other) & notLeft);
}

function distance(difference: number): number {
  const sign = difference >> 31;
  return (difference ^ sign) - sign;
}
