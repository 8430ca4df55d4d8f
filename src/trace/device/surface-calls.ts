/** The calls of DirectDraw that make, describe and lock surfaces and palettes. */
import { checkLimit } from '../../core/limits.ts';
import { mostLevels } from '../../frame/texture.ts';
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
import {
  countFromNowOn,
  countPainting,
  type Handler,
  learnSize,
  type Machine,
  onSurface,
  rectOf,
  surfaceOf,
  UNKNOWN_OBJECT,
} from './machine.ts';
import { displayFormatOf, isSameFormat, pixelFormatOf } from './pixel-formats.ts';
import { Caps, DirectDrawSurface, lost, Palette } from './surface.ts';

/** `DDSD_…`: which members of a description are set. */
const Has = { Memory: 0x800, PixelFormat: 0x1000, SourceColorKey: 0x10000, LevelCount: 0x20000 } as const;
export const LOCK_READ_ONLY = 0x10;
const COLOR_KEY_SOURCE = 0x8;
const PALETTE_HAS_ALPHA = 0x400;
const CAPS2_CUBE_MAP = 0x200;

const OWN_MEMORY = lost("its texels lie in the program's own memory, which apitrace does not record");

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
    const palette = new Palette((wordOf(call.args[1]) & PALETTE_HAS_ALPHA) !== 0);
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
    if (!attached || !(attached.caps & Caps.Depth))
      return countFromNowOn(machine, 'a chain of surfaces that is put together by hand');
    surface.depthBuffer = attached;
    attached.attachedTo = surface;
    learnSize(machine, surface, attached);
  }),
  'IDirectDrawSurface::DeleteAttachedSurface': onSurface((machine, surface, { args }) => {
    // A null pointer stands for all that are attached.
    const detached = numberOf(args[2]) === 0 ? surface.depthBuffer : surfaceOf(machine, args[2]);
    if (detached === surface.depthBuffer) surface.depthBuffer = null;
    if (detached?.attachedTo === surface) detached.attachedTo = null;
  }),
  'IDirectDrawSurface::SetLOD': onSurface((_, surface, { args }) => {
    surface.top.obstacle = wordOf(args[1]) === 0 ? null : lost('SetLOD takes its largest levels out of use');
  }),
  'IDirectDrawSurface::GetSurfaceDesc': onSurface((machine, surface, { args }) =>
    learnFrom(machine, surface, structOf(args[1])),
  ),
  'IDirectDrawSurface::SetSurfaceDesc': onSurface((_, surface) => surface.replace(OWN_MEMORY)),
  'IDirectDrawSurface::Lock': onSurface(lock),
  'IDirectDrawSurface::Unlock': onSurface(({ locks }, surface) => locks.close(surface)),
  memcpy(machine, { args }) {
    if (!machine.locks.write(numberOf(args[0]), blobOf(args[1]) ?? new Uint8Array()))
      countFromNowOn(machine, UNKNOWN_OBJECT);
  },
  'IDirectDrawGammaControl::SetGammaRamp'({ lastingCauses }, { args }) {
    if (isIdentityRamp(structOf(args[2]))) lastingCauses.delete('SetGammaRamp');
    else lastingCauses.add('SetGammaRamp');
  },
};

/** The screen shows the high byte of each entry. */
function isIdentityRamp(ramp: Struct): boolean {
  return ['red', 'green', 'blue'].every((name) => {
    const entries = listOf(ramp.member(name));
    return entries.length === 256 && entries.every((entry, i) => wordOf(entry) >> 8 === i);
  });
}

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
  if (structOf(description.member('ddsCaps')).word('dwCaps2') & CAPS2_CUBE_MAP)
    surface.obstacle = lost('it is a cube map');
  if (has & Has.Memory) surface.replace(OWN_MEMORY);
  if (has & Has.SourceColorKey) surface.setColorKey(true);
  objects.bind(numberOf(call.args[2]), surface, call);
}

function colorsOf(entries: CallValue): number[][] {
  return listOf(entries).map((entry) =>
    ['peRed', 'peGreen', 'peBlue', 'peFlags'].map((name) => structOf(entry).word(name)),
  );
}

/** The display's format is known only roughly, or in a window not at all, until a surface describes itself. */
function learnFrom(machine: Machine, surface: DirectDrawSurface, description: Struct): void {
  learnSize(machine, surface, { width: description.word('dwWidth'), height: description.word('dwHeight') });
  const format = pixelFormatOf(structOf(description.member('ddpfPixelFormat')));
  if (format.kind === 'other' || isSameFormat(format, surface.format)) return;
  if (surface.format.bits !== 0 && surface.format.bits !== format.bits) return;
  for (const level of surface.top.levels) level.format = format;
}

function lock(machine: Machine, surface: DirectDrawSurface, { args }: Call): void {
  const description = structOf(args[2]);
  learnFrom(machine, surface, description);
  const rect = rectOf(args[1], surface);
  const pitch = description.number('lPitch') | 0;
  const address = description.number('lpSurface');
  const paint = (): void => countPainting(machine, surface, 'pixels written straight to a render target');
  if (wordOf(args[3]) & LOCK_READ_ONLY) machine.locks.open(surface, null);
  else if (!surface.holdsTexels) machine.locks.open(surface, { address, write: paint, lose: paint });
  else {
    machine.locks.open(surface, {
      address,
      write: (rows) => surface.write(rect, rows, pitch),
      lose: () => surface.replace(lost('the recording lacks what was written under one of its locks')),
    });
  }
}
