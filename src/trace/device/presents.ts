/** Tells the calls that show a finished picture, and so end a frame, from others of the same name. */
import type { Rect } from '../../image/picture.ts';
import { type Call, type CallValue, numberOf } from '../stream/values.ts';
import { bltModeOf, isPlainBltFast } from './copy-calls.ts';
import { Device } from './device.ts';
import { areaOf, type Machine, rectOf, surfaceOf } from './machine.ts';
import { Caps, type DirectDrawSurface } from './surface.ts';

export interface Present {
  /** Null if the recording does not make it. */
  readonly shown: DirectDrawSurface | null;
  /** The part of it that is shown, if not all. */
  readonly rect?: Rect;
  /** Whether it is keyed, mirrored or blended on its way to the screen. */
  readonly isAltered?: boolean;
}

/** Null if this call is no present. It changes nothing, since it is asked of failed calls too. */
export type PresentReader = (machine: Machine, call: Call) => Present | null;

/** Of the area that a frame draws. A cursor, or what lay under it, is far smaller, and a window's picture is all of it. */
const MIN_PRESENTED_SHARE = 0.5;

export const PRESENTS: Readonly<Record<string, PresentReader>> = {
  'IDirectDrawSurface::Flip'(machine, { args }) {
    const surface = surfaceOf(machine, args[0]);
    return !surface || surface.caps & Caps.Primary ? { shown: surface?.backBuffer ?? null } : null;
  },
  'IDirectDrawSurface::Blt': (machine, { args }) =>
    copyToScreen(machine, args[0], args[2], args[3], bltModeOf(args[4], args[5]) !== 0),
  'IDirectDrawSurface::BltFast': (machine, { args }) =>
    copyToScreen(machine, args[0], args[3], args[4], !isPlainBltFast(args[5])),
  /** A scene that is drawn straight to the screen is shown as soon as it ends. */
  'IDirect3DDevice7::EndScene'({ objects, frame }, { args }) {
    const shown = objects.get(numberOf(args[0]), Device)?.target;
    const isScreen = shown && (shown.caps & (Caps.Primary | Caps.Flip)) === Caps.Primary;
    return isScreen && frame.lastDrawOn(shown) ? { shown } : null;
  },
};

function copyToScreen(
  machine: Machine,
  to: CallValue,
  from: CallValue,
  sourceRect: CallValue,
  isAltered: boolean,
): Present | null {
  if (!((surfaceOf(machine, to)?.caps ?? 0) & Caps.Primary) || numberOf(from) === 0) return null;
  const shown = surfaceOf(machine, from);
  if (!shown) return { shown, isAltered };
  if (!(shown.caps & Caps.Target) && !shown.holdsRendered) return null;
  const rect = rectOf(sourceRect, shown);
  const isLarge = areaOf(rect) >= MIN_PRESENTED_SHARE * (machine.frame.drawnArea || areaOf(shown.rect));
  return isLarge ? { shown, rect, isAltered } : null;
}
