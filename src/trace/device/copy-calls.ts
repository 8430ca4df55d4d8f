/** The calls that fill a surface or copy one to another: by `Blt` and `BltFast`, and through GDI. */

import { type Rect, sameRect } from '../../image/picture.ts';
import { blobOf, type Call, type CallValue, numberOf, structOf, wordOf } from '../stream/values.ts';
import {
  countFromNowOn,
  countPainting,
  countUnsupported,
  type Handler,
  intersection,
  learnSize,
  type Machine,
  onSurface,
  rectOf,
  surfaceOf,
} from './machine.ts';
import { decodeTexels, depthBitsOf, encodeTexels, formatName, gdiFormatOf } from './pixel-formats.ts';
import { Caps, type DirectDrawSurface, lost } from './surface.ts';

/** `DDBLT_…`. `Timing` are the flags that only say when to copy. */
const Blt = { ColorFill: 0x400, Effects: 0x800, Rop: 0x20000, DepthFill: 0x2000000, Timing: 0x39000200 } as const;
const BLT_EFFECT_NO_TEARING = 0x8;
const ROP_SRCCOPY = 0xcc0020;
const BLT_FAST_COLOR_KEYS = 0x3;

/** The flags of a `Blt` that make it more than a plain copy. */
export function bltModeOf(flags: CallValue, effectsValue: CallValue): number {
  const effects = structOf(effectsValue);
  const plainRop = effects.word('dwROP') === ROP_SRCCOPY ? Blt.Rop : 0;
  const plainEffects = effects.word('dwDDFX') & ~BLT_EFFECT_NO_TEARING ? 0 : Blt.Effects;
  return wordOf(flags) & ~(Blt.Timing | plainRop | plainEffects);
}

export function isPlainBltFast(flags: CallValue): boolean {
  return (wordOf(flags) & BLT_FAST_COLOR_KEYS) === 0;
}

export const COPY_CALLS: Readonly<Record<string, Handler>> = {
  'IDirectDrawSurface::Blt': onSurface((machine, surface, call) => {
    const [, rect, source, sourceRect, flags, effectsValue] = call.args;
    const mode = bltModeOf(flags, effectsValue);
    if (mode === Blt.ColorFill || mode === Blt.DepthFill) {
      const effects = structOf(effectsValue);
      const value = wordOf(effects.member('dwFillColor') ?? effects.member('dwFillDepth'));
      fill(machine, surface, rectOf(rect, surface), value, call);
    } else {
      const origin = mode === 0 ? surfaceOf(machine, source) : null;
      if (origin && origin.caps & Caps.Target && surface.caps & Caps.BackBuffer) learnSize(machine, surface, origin);
      copy(machine, surface, rectOf(rect, surface), origin, sourceRect);
    }
  }),
  'IDirectDrawSurface::BltFast': onSurface((machine, surface, { args }) => {
    const [, x, y, sourcePointer, sourceRect, flags] = args;
    const source = surfaceOf(machine, sourcePointer);
    const [, , width, height] = rectOf(sourceRect, source ?? surface);
    copy(machine, surface, [wordOf(x), wordOf(y), width, height], isPlainBltFast(flags) ? source : null, sourceRect);
  }),
  'IDirectDrawSurface::GetDC': onSurface(openContext),
  'IDirectDrawSurface::ReleaseDC': onSurface((machine, surface) => {
    const isCopy = machine.contexts.get(surface)?.isCopy;
    machine.contexts.delete(surface);
    if (!isCopy && !surface.holdsTexels) countPainting(machine, surface, 'GetDC on a render target');
  }),
  bitblt(machine, { args }) {
    for (const [surface, { handle, isCopy }] of machine.contexts) {
      if (handle === numberOf(args[0]) && !isCopy && surface.holdsTexels) writeBitmap(machine, surface, args[1]);
    }
  },
};

/** On a target or its depth buffer, this is the way to clear that is older than `Clear`. */
function fill(machine: Machine, surface: DirectDrawSurface, rect: Rect, value: number, { number }: Call): void {
  const { format, attachedTo } = surface;
  const clear = { kind: 'clear', call: number, rect: intersection(rect, surface.rect) } as const;
  if (surface.holdsTexels) surface.fill(rect, value);
  else if (attachedTo) {
    machine.frame.add(attachedTo, { ...clear, depth: Math.min(1, value / (2 ** depthBitsOf(format) - 1)) });
  } else if (format.kind === 'rgb' && surface.caps & Caps.Target) {
    const texel = decodeTexels(Buffer.from(Uint32Array.of(value).buffer, 0, format.bits / 8), format, null) as Buffer;
    machine.frame.add(surface, { ...clear, color: [...texel.subarray(0, 3)] });
  } else countPainting(machine, surface, 'a fill of a render target of unknown format');
}

/** `source` is null if it is not known, or if the copy is keyed, mirrored or blended. */
function copy(
  machine: Machine,
  surface: DirectDrawSurface,
  rect: Rect,
  source: DirectDrawSurface | null,
  sourceRectValue: CallValue,
): void {
  const sourceRect = rectOf(sourceRectValue, source ?? surface);
  if (!surface.holdsTexels) {
    const isWhole = sameRect(rect, surface.rect) && sameRect(sourceRect, rect);
    if (!isWhole || !source || !machine.frame.move(source, surface)) {
      countPainting(machine, surface, 'a picture copied onto a render target');
    }
  } else if (!source) surface.replace(lost('it was copied in a way that is not supported'));
  else copyLevel(machine, surface, rect, source, sourceRect);
}

export function copyLevel(
  machine: Machine,
  surface: DirectDrawSurface,
  rect: Rect,
  source: DirectDrawSurface,
  sourceRect: Rect,
): void {
  const rendered = source.holdsTexels ? null : machine.frame.rendered(source, sourceRect);
  if (rendered) surface.copyRendered(rect, rendered);
  else surface.copy(rect, source, sourceRect);
}

/** A program needs two for a copy. This only bounds the search among those that are never released. */
const MAX_OPEN_CONTEXTS = 16;

/**
 * GDI's own calls are not recorded. The game copies its reflection with `StretchBlt`, so device contexts that are open
 * on a target that was drawn to and on a texture at once stand for a copy of the last viewport to all of the texture.
 */
function openContext(machine: Machine, surface: DirectDrawSurface, { args }: Call): void {
  const { contexts, frame } = machine;
  if (surface.holdsTexels) surface.replace(lost('it was painted through GetDC, which apitrace does not record'));
  if (contexts.size === MAX_OPEN_CONTEXTS) {
    countUnsupported(machine, 'device contexts that are never released');
    contexts.clear();
  }
  const opened = { handle: numberOf(args[1]), isCopy: false };
  for (const [other, context] of contexts) {
    const [target, texture] = other.holdsTexels ? [surface, other] : [other, surface];
    const viewport = frame.lastDrawOn(target)?.state.viewport;
    if (!viewport || target.holdsTexels || !(texture.caps & Caps.Texture)) continue;
    copyLevel(machine, texture, texture.rect, target, intersection(viewport.rect, target.rect));
    opened.isCopy = context.isCopy = true;
  }
  contexts.set(surface, opened);
}

/** The fork of apitrace records what was painted as a bitmap of GDI: bottom row first, and 555 at 16 bits. */
function writeBitmap(machine: Machine, surface: DirectDrawSurface, blob: CallValue): void {
  const { format, width, height } = surface;
  const bitmapFormat = gdiFormatOf(format);
  const bitmap = Buffer.from(blobOf(blob) ?? []);
  const pitch = (width * format.bits) / 8;
  // GDI pads its rows to four bytes, and the fork cuts the end of such a bitmap off.
  if (!bitmapFormat || pitch % 4 !== 0 || bitmap.length !== pitch * height) return;
  const rows = Array.from({ length: height }, (_, y) => bitmap.subarray(pitch * y, pitch * (y + 1))).reverse();
  const texels = decodeTexels(Buffer.concat(rows), bitmapFormat, null) as Buffer;
  surface.write(surface.rect, encodeTexels(texels, format), pitch);
  if (formatName(format) === '565') countFromNowOn(machine, 'texels painted through GDI lack the lowest bit of green');
}
