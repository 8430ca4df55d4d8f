import type { Picture, Size } from '../core/picture.ts';

const Filter = { None: 0, Sub: 1, Up: 2, Average: 3, Paeth: 4 } as const;

/** RGB rows, each byte less the one to its left. Trying every filter takes three times as long and saves little. */
export function filterRows({ width, height, pixels }: Picture): Uint8Array {
  const rows = new Uint8Array((3 * width + 1) * height);
  for (let y = 0, from = 0, to = 0; y < height; y++) {
    rows[to++] = Filter.Sub;
    for (let x = 0, red = 0, green = 0, blue = 0; x < width; x++, from += 4, to += 3) {
      rows[to] = pixels[from] - red;
      rows[to + 1] = pixels[from + 1] - green;
      rows[to + 2] = pixels[from + 2] - blue;
      red = pixels[from];
      green = pixels[from + 1];
      blue = pixels[from + 2];
    }
  }
  return rows;
}

/** Opaque pixels from rows of 8-bit RGB or RGBA. Channels are filtered apart, so alpha is never decoded. */
export function unfilterRows(rows: Uint8Array, { width, height }: Size, channels: number): Uint8Array {
  const pixels = new Uint8Array(4 * width * height).fill(255);
  let above: Uint8Array = new Uint8Array(4 * width);
  for (let y = 0; y < height; y++) {
    const start = y * (channels * width + 1);
    const row = pixels.subarray(4 * width * y, 4 * width * (y + 1));
    if (rows[start] > Filter.Paeth) throw new Error(`row ${y} has the unknown filter ${rows[start]}`);
    for (let channel = 0; channel < 3; channel++) {
      unfilterChannel(rows[start], rows.subarray(start + 1 + channel), channels, above, row, channel);
    }
    above = row;
  }
  return pixels;
}

function unfilterChannel(
  filter: number,
  source: Uint8Array,
  step: number,
  above: Uint8Array,
  row: Uint8Array,
  channel: number,
): void {
  for (let to = channel, from = 0, left = 0, corner = 0; to < row.length; to += 4, from += step) {
    const up = above[to];
    left = (source[from] + predict(filter, left, up, corner)) & 255;
    row[to] = left;
    corner = up;
  }
}

function predict(filter: number, left: number, up: number, corner: number): number {
  if (filter === Filter.Sub) return left;
  if (filter === Filter.Up) return up;
  if (filter === Filter.Average) return (left + up) >> 1;
  if (filter === Filter.None) return 0;
  const fromLeft = Math.abs(up - corner);
  const fromUp = Math.abs(left - corner);
  const fromCorner = Math.abs(left + up - 2 * corner);
  if (fromLeft <= fromUp && fromLeft <= fromCorner) return left;
  return fromUp <= fromCorner ? up : corner;
}
