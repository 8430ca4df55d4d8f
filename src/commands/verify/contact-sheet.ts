import { LETTER, paintText } from '../../image/lettering.ts';
import type { Picture, Size } from '../../image/picture.ts';

export const THUMBNAIL: Size = { width: 480, height: 270 };
const COLUMNS = 4;
const GAP = 4;
const OPAQUE_BLACK = 0xff000000;
const DOT = 2;
const MARGIN = 5;
const LABEL_HEIGHT = DOT * LETTER.height + 2 * MARGIN;
const LABEL_LENGTH = Math.floor((THUMBNAIL.width - MARGIN) / (DOT * LETTER.width));
const [WHITE, RED] = [
  [255, 255, 255],
  [255, 96, 96],
];

export interface Thumbnail {
  /** From the game's root. */
  readonly mission: string;
  /** Null when it could not be drawn. */
  readonly picture: Picture | null;
}

/** Thumbnails in reading order, each under its mission's number and folder. */
export function contactSheet(thumbnails: readonly Thumbnail[]): Picture {
  const [cellWidth, cellHeight] = [THUMBNAIL.width + GAP, LABEL_HEIGHT + THUMBNAIL.height + GAP];
  const width = Math.min(COLUMNS, thumbnails.length) * cellWidth - GAP;
  const height = Math.ceil(thumbnails.length / COLUMNS) * cellHeight - GAP;
  const sheet = { width, height, pixels: new Uint8Array(new Uint32Array(width * height).fill(OPAQUE_BLACK).buffer) };
  const rowBytes = 4 * THUMBNAIL.width;
  for (const [index, { mission, picture }] of thumbnails.entries()) {
    const [left, top] = [(index % COLUMNS) * cellWidth, Math.floor(index / COLUMNS) * cellHeight];
    paintText(sheet, labelOf(mission, index + 1), { x: left + MARGIN, y: top + MARGIN }, DOT, WHITE);
    if (!picture) paintText(sheet, 'not drawn', { x: left + MARGIN, y: top + LABEL_HEIGHT + MARGIN }, DOT, RED);
    for (let row = 0; picture && row < THUMBNAIL.height; row++) {
      const start = 4 * ((top + LABEL_HEIGHT + row) * width + left);
      sheet.pixels.set(picture.pixels.subarray(row * rowBytes, (row + 1) * rowBytes), start);
    }
  }
  return sheet;
}

/** A long name loses its start, since missions differ at the end. */
export function labelOf(mission: string, number: number): string {
  const name = [...mission.split('/').slice(1, -1).join('/')];
  const room = LABEL_LENGTH - `${number} `.length;
  return `${number} ${(name.length > room ? ['...', ...name.slice(3 - room)] : name).join('')}`;
}
