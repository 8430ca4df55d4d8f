/**
 * Rearranges numbers so that they deflate well. The page could not use PNG for this: a canvas premultiplies alpha, and
 * some browsers add noise to what is read from one.
 */
import { bytesOf } from '../../core/collections.ts';

/** Records of `stride` words become planes: the first byte of every record, then the second, and so on. */
export function packWords(words: Uint32Array, stride: number): Uint8Array {
  return transposed(bytesOf(words), 4 * stride);
}

export function unpackWords(planes: Uint8Array, stride: number): Uint32Array {
  return new Uint32Array(transposed(planes, planes.length / (4 * stride)).buffer);
}

function transposed(bytes: Uint8Array, columns: number): Uint8Array {
  const result = new Uint8Array(bytes.length);
  const rows = bytes.length / columns;
  for (let row = 0, from = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) result[column * rows + row] = bytes[from++];
  }
  return result;
}

/** Four planes of steps from one colour to the next. Red and blue mostly move with green, so its step is taken off. */
export function packColors(rgba: Uint8Array): Uint8Array {
  const count = rgba.length / 4;
  const planes = new Uint8Array(rgba.length);
  for (let at = 0, red = 0, green = 0, blue = 0, alpha = 0; at < count; at++) {
    const step = rgba[4 * at + 1] - green;
    planes[at] = rgba[4 * at] - red - step;
    planes[count + at] = step;
    planes[2 * count + at] = rgba[4 * at + 2] - blue - step;
    planes[3 * count + at] = rgba[4 * at + 3] - alpha;
    red = rgba[4 * at];
    green = rgba[4 * at + 1];
    blue = rgba[4 * at + 2];
    alpha = rgba[4 * at + 3];
  }
  return planes;
}

/** A word for each colour, with red in the low byte. */
export function unpackColors(planes: Uint8Array): Int32Array<ArrayBuffer> {
  const count = planes.length / 4;
  const words = new Int32Array(count);
  for (let at = 0, red = 0, green = 0, blue = 0, alpha = 0; at < count; at++) {
    const step = planes[count + at];
    red = (red + step + planes[at]) & 255;
    green = (green + step) & 255;
    blue = (blue + step + planes[2 * count + at]) & 255;
    alpha = (alpha + planes[3 * count + at]) & 255;
    words[at] = red | (green << 8) | (blue << 16) | (alpha << 24);
  }
  return words;
}
