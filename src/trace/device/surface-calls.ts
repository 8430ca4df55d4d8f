/** The calls of DirectDraw: surfaces, palettes, locks, copies, and showing a frame. */
import { isDeepStrictEqual } from 'node:util';
import { checkLimit } from '../../core/limits.ts';
import { mostLevels } from '../../frame/texture.ts';
import type { Rect } from '../../image/picture.ts';
import {
  blobOf,
  type Call,
  type CallValue,
  listOf,
  numberOf,
  type Struct,
  structOf,
  wordOf,
} from '../stream/values.ts';
import { countUnsupported, type Handler, intersection, type Machine, rectOf } from './machine.ts';
import { decodeTexels, depthBitsOf, displayFormatOf, isSameFormat, pixelFormatOf } from './pixel-formats.ts';
import { Caps, DirectDrawSurface, lost, Palette } from './surface.ts';

/** `DDSD_…`: which members of a description are set. */
const Has = { Memory: 0x800, PixelFormat: 0x1000, SourceColorKey: 0x10000, LevelCount: 0x20000 } as const;
const LOCK_READ_ONLY = 0x10;
const COLOR_KEY_SOURCE = 0x8;
/** `DDBLT_…`. `Harmless` are the flags that only say when to copy. */
const Blt = { ColorFill: 0x400, DepthFill: 0x2000000, Harmless: 0x39000200 } as const;
const BLT_FAST_COLOR_KEYS = 0x3;

const OWN_MEMORY = lost("its texels lie in the program's own memory, which apitrace does not record");

function onSurface(handle: (machine: Machine, surface: DirectDrawSurface, call: Call) => void): Handler {
  return (machine, call) => {
    const surface = surfaceOf(machine, call.args[0]);
    if (surface) handle(machine, surface, call);
  };
}

export function surfaceOf({ objects }: Machine, pointer: CallValue): DirectDrawSurface | null {
  return objects.get(numberOf(pointer), DirectDrawSurface);
}

export const SURFACE_CALLS: Readonly<Record<string, Handler>> = {
  'IDirectDraw::SetDisplayMode'(machine, { args }) {
    machine.display = { width: wordOf(args[1]), height: wordOf(args[2]), format: displayFormatOf(wordOf(args[3])) };
  },
  'IDirectDraw::GetDisplayMode'(machine, { args }) {
    const description = structOf(args[1]);
    const format = pixelFormatOf(structOf(description.member('ddpfPixelFormat')));
    machine.display = { width: description.word('dwWidth'), height: description.word('dwHeight'), format };
  },
  'IDirectDraw::CreateSurface': createSurface,
  'IDirectDraw::CreatePalette'({ objects }, call) {
    const palette = new Palette();
    palette.set(0, colorsOf(call.args[2]));
    objects.bind(numberOf(call.args[3]), palette, call);
  },
  'IDirectDrawPalette::SetEntries'({ objects }, { args }) {
    objects.get(numberOf(args[0]), Palette)?.set(wordOf(args[2]), colorsOf(args[4]));
  },
  'IDirectDrawSurface::SetPalette': onSurface(({ objects }, surface, { args }) => {
    surface.top.palette = objects.get(numberOf(args[1]), Palette);
  }),
  'IDirectDrawSurface::SetColorKey': onSurface((_, surface, { args }) => {
    if (wordOf(args[1]) & COLOR_KEY_SOURCE) surface.setColorKey(listOf(args[2]).length > 0);
  }),
  'IDirectDrawSurface::GetAttachedSurface': onSurface(({ objects }, surface, call) => {
    const caps = structOf(call.args[1]).word('dwCaps');
    const attached = caps & Caps.Depth ? surface.depthBuffer : caps & Caps.BackBuffer ? surface.backBuffer : null;
    objects.bind(numberOf(call.args[2]), attached ?? surface.next ?? surface.backBuffer, call);
  }),
  'IDirectDrawSurface::AddAttachedSurface': onSurface((machine, surface, { args }) => {
    const attached = surfaceOf(machine, args[1]);
    if (!attached || !(attached.caps & Caps.Depth)) return;
    surface.depthBuffer = attached;
    attached.attachedTo = surface;
  }),
  'IDirectDrawSurface::GetSurfaceDesc': onSurface((_, surface, { args }) => learnFormat(surface, structOf(args[1]))),
  'IDirectDrawSurface::SetSurfaceDesc': onSurface((_, surface) => surface.replace(OWN_MEMORY)),
  'IDirectDrawSurface::GetDC': onSurface((machine, surface) => {
    if (surface.holdsTexels) surface.replace(lost('it was painted through GetDC, which apitrace does not record'));
    else countUnsupported(machine, 'GetDC on a render target');
  }),
  'IDirectDrawSurface::Lock': onSurface(lock),
  memcpy(machine, { args }) {
    const address = numberOf(args[0]);
    const write = machine.locks.get(address);
    machine.locks.delete(address);
    if (write) write(blobOf(args[1]) ?? new Uint8Array());
    else countUnsupported(machine, 'a write to memory that no known surface or buffer had locked');
  },
  'IDirectDrawSurface::Blt': onSurface((machine, surface, call) => {
    const [, rect, sourcePointer, sourceRect, flags, effects] = call.args;
    const source = surfaceOf(machine, sourcePointer);
    const mode = wordOf(flags) & ~Blt.Harmless;
    if (surface.caps & Caps.Primary) machine.present(source, call);
    else if (mode === Blt.ColorFill || mode === Blt.DepthFill) {
      fill(machine, surface, rectOf(rect, surface), structOf(effects).word('dwFillColor'), call);
    } else copy(machine, surface, rectOf(rect, surface), mode === 0 ? source : null, sourceRect);
  }),
  'IDirectDrawSurface::BltFast': onSurface((machine, surface, call) => {
    const [, x, y, sourcePointer, sourceRect, flags] = call.args;
    const source = surfaceOf(machine, sourcePointer);
    if (surface.caps & Caps.Primary) return machine.present(source, call);
    const [, , width, height] = rectOf(sourceRect, source ?? surface);
    const isPlain = (wordOf(flags) & BLT_FAST_COLOR_KEYS) === 0;
    copy(machine, surface, [wordOf(x), wordOf(y), width, height], isPlain ? source : null, sourceRect);
  }),
  'IDirectDrawSurface::Flip': (machine, call) =>
    machine.present(surfaceOf(machine, call.args[0])?.backBuffer ?? null, call),
  'IDirectDrawGammaControl::SetGammaRamp': (machine) => countUnsupported(machine, 'SetGammaRamp'),
};

function createSurface({ display, objects, fileName }: Machine, call: Call): void {
  const description = structOf(call.args[1]);
  const has = description.word('dwFlags');
  const caps = structOf(description.member('ddsCaps')).word('dwCaps');
  const size =
    caps & Caps.Primary ? display : { width: description.word('dwWidth'), height: description.word('dwHeight') };
  checkLimit('viewportSide', Math.max(size.width, size.height), `${fileName}, call ${call.number}: a surface's side`);
  const format =
    has & Has.PixelFormat ? pixelFormatOf(structOf(description.member('ddpfPixelFormat'))) : display.format;
  const allLevels = caps & Caps.MipChain ? mostLevels(size.width, size.height) : 1;
  const levelCount = (has & Has.LevelCount && description.word('dwMipMapCount')) || allLevels;
  const surface = new DirectDrawSurface(size, format, caps, Math.min(levelCount, allLevels));
  if (caps & Caps.Primary) surface.backBuffer = new DirectDrawSurface(size, format, Caps.BackBuffer | Caps.Target);
  if (has & Has.Memory) surface.replace(OWN_MEMORY);
  if (has & Has.SourceColorKey) surface.setColorKey(true);
  objects.bind(numberOf(call.args[2]), surface, call);
}

function colorsOf(entries: CallValue): number[][] {
  return listOf(entries).map((entry) => ['peRed', 'peGreen', 'peBlue'].map((name) => structOf(entry).word(name)));
}

/** The display's format is known only roughly, or in a window not at all, until a surface describes itself. */
function learnFormat(surface: DirectDrawSurface, description: Struct): void {
  const format = pixelFormatOf(structOf(description.member('ddpfPixelFormat')));
  if (format.kind === 'other' || isSameFormat(format, surface.format)) return;
  if (surface.format.bits !== 0 && surface.format.bits !== format.bits) return;
  for (const level of surface.top.levels) level.format = format;
}

function lock(machine: Machine, surface: DirectDrawSurface, { args }: Call): void {
  const description = structOf(args[2]);
  const rect = rectOf(args[1], surface);
  const pitch = description.number('lPitch') | 0;
  learnFormat(surface, description);
  const isReadOnly = (wordOf(args[3]) & LOCK_READ_ONLY) !== 0;
  if (isReadOnly) return;
  machine.lock(description.number('lpSurface'), (rows) => {
    if (surface.holdsTexels) surface.write(rect, rows, pitch);
    else countUnsupported(machine, 'pixels written straight to a render target');
  });
}

/** On a target or its depth buffer, this is the way to clear that is older than `Clear`. */
function fill(machine: Machine, surface: DirectDrawSurface, rect: Rect, value: number, { number }: Call): void {
  const { format, attachedTo } = surface;
  const clear = { kind: 'clear', call: number, rect: intersection(rect, surface.rect) } as const;
  if (surface.holdsTexels) surface.fill(rect, value);
  else if (attachedTo) {
    machine.frame.add(attachedTo, { ...clear, depth: Math.min(1, value / (2 ** depthBitsOf(format) - 1)) });
  } else if (format.kind === 'rgb') {
    const texel = decodeTexels(Buffer.from(Uint32Array.of(value).buffer, 0, format.bits / 8), format, null) as Buffer;
    machine.frame.add(surface, { ...clear, color: [...texel.subarray(0, 3)] });
  } else countUnsupported(machine, 'a fill of a render target of unknown format');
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
    const isWhole = isDeepStrictEqual(rect, surface.rect) && isDeepStrictEqual(sourceRect, rect);
    if (!isWhole || !source || !machine.frame.move(source, surface)) {
      countUnsupported(machine, 'a picture copied onto a render target');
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
