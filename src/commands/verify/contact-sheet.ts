import { LETTER, labelledSheet } from '../../image/lettering.ts';
import type { Picture, Size } from '../../image/picture.ts';

export const THUMBNAIL: Size = { width: 480, height: 270 };
const LAYOUT = { ...THUMBNAIL, columns: 4, dot: 2, margin: 5 };
const LABEL_LENGTH = Math.floor((LAYOUT.width - LAYOUT.margin) / (LAYOUT.dot * LETTER.width));

export interface Thumbnail {
  /** From the game's root. */
  readonly mission: string;
  /** Null when it could not be drawn. */
  readonly picture: Picture | null;
}

/** Thumbnails in reading order, each under its mission's number and folder. */
export function contactSheet(thumbnails: readonly Thumbnail[]): Picture {
  const panels = thumbnails.map(({ mission, picture }, index) => ({ label: labelOf(mission, index + 1), picture }));
  return labelledSheet(panels, LAYOUT);
}

/** A long name loses its start, since missions differ at the end. */
export function labelOf(mission: string, number: number): string {
  const name = [...mission.split('/').slice(1, -1).join('/')];
  const room = LABEL_LENGTH - `${number} `.length;
  return `${number} ${(name.length > room ? ['...', ...name.slice(3 - room)] : name).join('')}`;
}
