import type { Rect, Size } from '../../image/picture.ts';
import { type Call, type CallValue, EMPTY_STRUCT, structOf } from '../stream/values.ts';
import type { Objects } from './objects.ts';
import type { OpenFrame } from './open-frame.ts';
import type { PixelFormat } from './pixel-formats.ts';
import type { DirectDrawSurface } from './surface.ts';

/** What the calls of a recording act on. */
export interface Machine {
  readonly fileName: string;
  readonly objects: Objects;
  readonly frame: OpenFrame;
  /** Its size is 0 until a call tells it. */
  display: Size & { readonly format: PixelFormat };
  hasDevice: boolean;
  /** What takes the bytes of the `memcpy` to each locked address. */
  readonly locks: Map<number, (bytes: Uint8Array) => void>;
  lock(address: number, write: (bytes: Uint8Array) => void): void;
  /** Ends the frame. */
  present(shown: DirectDrawSurface | null, call: Call): void;
}

/** For a call that succeeded. */
export type Handler = (machine: Machine, call: Call) => void;

export function countUnsupported({ frame }: Machine, cause: string): void {
  frame.omissions.add({ counter: 'recording_call_unsupported', cause });
}

/** A `RECT`, or all of `whole` for a null pointer. */
export function rectOf(value: CallValue, whole: DirectDrawSurface): Rect {
  const rect = structOf(value);
  if (rect === EMPTY_STRUCT) return whole.rect;
  const [left, top, right, bottom] = ['left', 'top', 'right', 'bottom'].map((name) => rect.number(name) | 0);
  return [left, top, right - left, bottom - top];
}

/** Its width or height is 0 if they do not meet. */
export function intersection(a: Rect, b: Rect): Rect {
  const [x, y] = [Math.max(a[0], b[0]), Math.max(a[1], b[1])];
  const [right, bottom] = [Math.min(a[0] + a[2], b[0] + b[2]), Math.min(a[1] + a[3], b[1] + b[3])];
  return [x, y, Math.max(0, right - x), Math.max(0, bottom - y)];
}

/** R, G, B and A of a `D3DCOLOR`. */
export function colorOf(word: number): number[] {
  return [16, 8, 0, 24].map((shift) => (word >>> shift) & 255);
}
