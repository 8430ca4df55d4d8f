import { checkLimit } from '../../core/limits.ts';
import type { Rect, Size } from '../../image/picture.ts';
import { type Call, type CallValue, EMPTY_STRUCT, numberOf, structOf } from '../stream/values.ts';
import { Locks } from './locks.ts';
import { Objects } from './objects.ts';
import { OpenFrame } from './open-frame.ts';
import { type PixelFormat, UNKNOWN_FORMAT } from './pixel-formats.ts';
import { Caps, DirectDrawSurface } from './surface.ts';

/** What the calls of a recording act on. */
export class Machine {
  readonly fileName: string;
  readonly objects: Objects;
  readonly locks: Locks;
  frame: OpenFrame;
  /** Its size is 0 until a call tells it. */
  display: Size & { readonly format: PixelFormat } = { width: 0, height: 0, format: UNKNOWN_FORMAT };
  hasDevice = false;
  /** The device contexts of GDI that are open, and whether each is one end of a copy from a render target. */
  readonly contexts = new Map<DirectDrawSurface, { readonly handle: number; isCopy: boolean }>();
  /** Calls whose effect is not reproduced and may last. They are counted as each frame ends. */
  readonly lastingCauses = new Set<string>();

  constructor(fileName: string) {
    this.fileName = fileName;
    this.objects = new Objects(fileName);
    this.locks = new Locks(fileName);
    this.frame = new OpenFrame(fileName, 0, 0);
  }
}

/** For a call that succeeded. */
export type Handler = (machine: Machine, call: Call) => void;

export function countUnsupported({ frame }: Machine, cause: string): void {
  frame.omissions.add({ counter: 'recording_call_unsupported', cause });
}

/** More kinds than this say nothing new, and each costs time in every frame. */
const MAX_LASTING_CAUSES = 64;

export function countFromNowOn({ lastingCauses }: Machine, cause: string): void {
  if (lastingCauses.size < MAX_LASTING_CAUSES) lastingCauses.add(cause);
}

/** For pixels that reach a target other than by a draw. On the screen the next present covers them, as a cursor. */
export function countPainting(machine: Machine, target: DirectDrawSurface, cause: string): void {
  if (!(target.caps & Caps.Primary) || machine.frame.lastDrawOn(target)) countUnsupported(machine, cause);
}

/** Such a call may have changed any texture, as when a mip level is reached through `EnumAttachedSurfaces`. */
export const UNKNOWN_OBJECT = 'a call to a surface or buffer that the recording does not make';

export function surfaceOf({ objects }: Machine, pointer: CallValue): DirectDrawSurface | null {
  return objects.get(numberOf(pointer), DirectDrawSurface);
}

export function onSurface(handle: (machine: Machine, surface: DirectDrawSurface, call: Call) => void): Handler {
  return (machine, call) => {
    const surface = surfaceOf(machine, call.args[0]);
    if (surface) handle(machine, surface, call);
    else countFromNowOn(machine, UNKNOWN_OBJECT);
  };
}

/** Without `SetDisplayMode`, the screen and its back buffer have no size until some other call shows it. */
export function learnSize({ fileName }: Machine, surface: DirectDrawSurface, { width, height }: Size): void {
  const isScreen = (surface.caps & (Caps.Primary | Caps.BackBuffer)) !== 0 && !surface.holdsTexels;
  if (!isScreen || (surface.width > 0 && !surface.isSizeAssumed) || width === 0 || height === 0) return;
  checkLimit('viewportSide', Math.max(width, height), `${fileName}: the side of the screen`);
  Object.assign(surface, { width, height, isSizeAssumed: false });
}

export function areaOf([, , width, height]: Rect): number {
  return width * height;
}

/** A `RECT`, or all of `whole` for a null pointer. */
export function rectOf(value: CallValue, whole: DirectDrawSurface): Rect {
  return structOf(value) === EMPTY_STRUCT ? whole.rect : rectWithSides(value, ['left', 'top', 'right', 'bottom']);
}

export function rectWithSides(value: CallValue, members: readonly string[]): Rect {
  const [left, top, right, bottom] = members.map((name) => structOf(value).number(name) | 0);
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
