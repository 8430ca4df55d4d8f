import type { Picture, Size } from './picture.ts';

/** Each new pixel is the mean of the area that it covers. */
export function resize(picture: Picture, { width, height }: Size): Picture {
  const [columns, rows] = [sharesAlong(picture.width, width), sharesAlong(picture.height, height)];
  const pixels = new Uint8ClampedArray(4 * width * height).fill(255);
  for (const [y, down] of rows.entries()) {
    for (const [x, across] of columns.entries()) {
      for (let channel = 0; channel < 3; channel++) {
        let sum = 0;
        for (const row of down) {
          for (const { index, share } of across) {
            sum += row.share * share * picture.pixels[4 * (row.index * picture.width + index) + channel];
          }
        }
        pixels[4 * (y * width + x) + channel] = sum;
      }
    }
  }
  return { width, height, pixels: new Uint8Array(pixels.buffer) };
}

/** For each new pixel along one axis, the old ones that it covers, and the share of it that each fills. */
function sharesAlong(from: number, to: number): { index: number; share: number }[][] {
  return Array.from({ length: to }, (_, at) => {
    const [start, end] = [(at * from) / to, ((at + 1) * from) / to];
    const first = Math.floor(start);
    return Array.from({ length: Math.ceil(end) - first }, (_, offset) => {
      const index = first + offset;
      return { index, share: (Math.min(end, index + 1) - Math.max(start, index)) / (end - start) };
    });
  });
}
