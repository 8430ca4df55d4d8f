import type { Picture, Point, Size } from './picture.ts';

/** Each character is seven rows of five dots. A row is one digit of base 32, whose highest bit is its left dot. */
const GLYPHS: Readonly<Record<string, string>> = Object.fromEntries(
  `0ehjlphe 14c4444e 2eh1248v 3v2421he 426aiv22 5vgu11he 668guhhe 7v124888 8ehhehhe 9ehhf12c
   Aehhvhhh Buhhuhhu Cehggghe Duhhhhhu Evgguggv Fvgguggg Gehgnhhf Hhhhvhhh Ie44444e J72222ic
   Khikokih Lggggggv Mhrllhhh Nhhpljhh Oehhhhhe Puhhuggg Qehhhlid Ruhhukih Sfgge11u Tv444444
   Uhhhhhhe Vhhhhha4 Whhhllla Xhha4ahh Yhha4444 Zv1248gv .00000cc -000v000 _000000v /11248gg
   (2488842 )8422248 ?eh12404`
    .split(/\s+/)
    .map((glyph) => [glyph[0], glyph.slice(1)]),
);

/** Of one character with the gap after it, in dots. */
export const LETTER = { width: 6, height: 7 } as const;

/** Paints a line of capitals that must fit the picture. A character that has no shape here becomes a question mark. */
export function paintText(
  { width, pixels }: Picture,
  text: string,
  corner: Point,
  dot: number,
  color: readonly number[],
): void {
  for (const [place, character] of [...text].entries()) {
    const rows = character === ' ' ? '' : (GLYPHS[character.toUpperCase()] ?? GLYPHS['?']);
    for (let y = 0; y < rows.length * dot; y++) {
      const row = Number.parseInt(rows[Math.floor(y / dot)], 32);
      for (let x = 0; x < 5 * dot; x++) {
        const at = (corner.y + y) * width + corner.x + place * LETTER.width * dot + x;
        if (row & (16 >> Math.floor(x / dot))) pixels.set(color, 4 * at);
      }
    }
  }
}

const GAP = 4;
const OPAQUE_BLACK = 0xff000000;
const WHITE = [255, 255, 255];
const RED = [255, 96, 96];

interface SheetLayout extends Size {
  readonly columns: number;
  /** The side of a dot of the lettering, and the room around a label, in pixels. */
  readonly dot: number;
  readonly margin: number;
}

/** Pictures of the layout's size in reading order, each under its label. */
export function labelledSheet(
  panels: readonly { readonly label: string; readonly picture: Picture | null }[],
  { columns, dot, margin, ...size }: SheetLayout,
): Picture {
  const labelHeight = dot * LETTER.height + 2 * margin;
  const [cellWidth, cellHeight] = [size.width + GAP, labelHeight + size.height + GAP];
  const width = Math.min(columns, panels.length) * cellWidth - GAP;
  const height = Math.ceil(panels.length / columns) * cellHeight - GAP;
  const sheet = { width, height, pixels: new Uint8Array(new Uint32Array(width * height).fill(OPAQUE_BLACK).buffer) };
  const rowBytes = 4 * size.width;
  for (const [index, { label, picture }] of panels.entries()) {
    const [left, top] = [(index % columns) * cellWidth, Math.floor(index / columns) * cellHeight];
    const fits = margin + [...label].length * LETTER.width * dot <= size.width;
    if (fits) paintText(sheet, label, { x: left + margin, y: top + margin }, dot, WHITE);
    if (!picture) paintText(sheet, 'not drawn', { x: left + margin, y: top + labelHeight + margin }, dot, RED);
    for (let row = 0; picture && row < size.height; row++) {
      const start = 4 * ((top + labelHeight + row) * width + left);
      sheet.pixels.set(picture.pixels.subarray(row * rowBytes, (row + 1) * rowBytes), start);
    }
  }
  return sheet;
}
