import { remember } from '../core/collections.ts';
import type { ColorFormat, TargetName } from '../frame/frame.ts';
import type { Picture } from '../image/picture.ts';

/** Row by row, 4×4. */
const DITHER_PATTERN = [0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5];

/** How a channel of so many bits becomes a byte again. */
const WIDEN: Record<TargetName, (value: number, bits: number) => number> = {
  // A screenshot repeats the bits.
  main: (value, bits) => (value << (8 - bits)) | (value >> (2 * bits - 8)),
  // A sampler reads n/31 or n/63.
  offscreen: (value, bits) => Math.round((255 * value) / ((1 << bits) - 1)),
};

const tables = new Map<string, Uint8Array>();

/** For each place in the dither pattern, what becomes of each byte. */
function tableOf(bits: number, format: ColorFormat, target: TargetName): Uint8Array {
  const narrow = (byte: number, place: number): number =>
    format === 'rgb565'
      ? byte >> (8 - bits)
      : Math.floor((byte * ((1 << bits) - 1)) / 255 + (DITHER_PATTERN[place] + 0.5) / 16);
  return remember(tables, `${bits} ${format} ${target}`, () =>
    Uint8Array.from({ length: 16 * 256 }, (_, at) => WIDEN[target](narrow(at & 255, at >> 8), bits)),
  );
}

/** Leaves in a finished target only the colours that the format can hold. In place. */
export function reduceColors({ width, height, pixels }: Picture, format: ColorFormat, target: TargetName): void {
  if (format === 'rgb888') return;
  const words = new Int32Array(pixels.buffer, pixels.byteOffset, width * height);
  if (format === 'rgb565' && target === 'offscreen') reduceReflection(words);
  else reduceByTables(words, width, tableOf(5, format, target), tableOf(6, format, target));
}

/** What the tables give for nearly every frame's reflection, with red and blue in one multiplication. */
function reduceReflection(words: Int32Array): void {
  for (let at = 0; at < words.length; at++) {
    const word = words[at];
    const redAndBlue = ((Math.imul((word >> 3) & 0x1f001f, 527) + 0x170017) >> 6) & 0xff00ff;
    const green = ((Math.imul((word >> 10) & 63, 259) + 33) << 2) & 0xff00;
    words[at] = redAndBlue | green | (word & 0xff000000);
  }
}

function reduceByTables(words: Int32Array, width: number, five: Uint8Array, six: Uint8Array): void {
  for (let y = 0, at = 0; at < words.length; y++) {
    for (let x = 0; x < width; x++, at++) {
      const start = ((y & 3) << 10) | ((x & 3) << 8);
      const word = words[at];
      words[at] =
        five[start | (word & 255)] |
        (six[start | ((word >> 8) & 255)] << 8) |
        (five[start | ((word >> 16) & 255)] << 16) |
        (word & 0xff000000);
    }
  }
}
