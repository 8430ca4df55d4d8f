import { levelSide } from '../../frame/texture.ts';
import { fits, type Rect, type Size, sameRect } from '../../image/picture.ts';
import { decodeTexels, encodeTexels, isSameFormat, type PaletteEntries, type PixelFormat } from './pixel-formats.ts';
import type { LostTexture, RenderedTexture, TextureSnapshot } from './steps.ts';

/** `DDSCAPS_…` */
export const Caps = {
  BackBuffer: 0x4,
  Flip: 0x10,
  Primary: 0x200,
  Texture: 0x1000,
  Target: 0x2000,
  Depth: 0x20000,
  MipChain: 0x400000,
} as const;

export class Palette {
  /** Replaced, and never changed. */
  entries: PaletteEntries = new Int16Array(4 * 256).fill(-1);
  readonly #hasAlpha: boolean;

  constructor(hasAlpha: boolean) {
    this.#hasAlpha = hasAlpha;
  }

  /** A colour is red, green, blue, and flags that are its alpha in a palette that has any. */
  set(first: number, colors: readonly (readonly number[])[]): void {
    this.entries = this.entries.slice();
    for (const [i, [red, green, blue, flags]] of colors.entries()) {
      if (first + i < 256)
        this.entries.set(Uint8Array.of(red, green, blue, this.#hasAlpha ? flags : 255), 4 * (first + i));
    }
  }
}

export function lost(cause: string): LostTexture {
  return { kind: 'lost', cause };
}

const NEVER_WRITTEN = lost('the recording holds no texels for it');
const UNKNOWN_FORMAT = lost('its pixel format is not supported');

/** One `IDirectDrawSurface`. Each level of a mip chain is one. */
export class DirectDrawSurface implements Size {
  width: number;
  height: number;
  format: PixelFormat;
  readonly caps: number;
  /** The largest level of its chain, or itself. */
  readonly top: DirectDrawSurface;
  /** The next smaller level. */
  next: DirectDrawSurface | null = null;
  backBuffer: DirectDrawSurface | null = null;
  depthBuffer: DirectDrawSurface | null = null;
  /** For a depth buffer: the target that it is attached to. */
  attachedTo: DirectDrawSurface | null = null;
  palette: Palette | null = null;
  /** For the screen in a mode that was not recorded: whether its size is only that of the viewports so far. */
  isSizeAssumed = false;
  /** Why no texels of it can be used, whatever is written to it. */
  obstacle: LostTexture | null = null;
  #hasColorKey = false;

  /** Texels in `format`, with no padding; or what stands in their place. */
  #content: Buffer | RenderedTexture | LostTexture = NEVER_WRITTEN;
  /** Whether something else holds `#content`, so that it must be copied before it changes. */
  #isShared = false;
  #snapshot: TextureSnapshot | null = null;

  constructor(
    { width, height }: Size,
    format: PixelFormat,
    caps: number,
    levelCount: number = 1,
    top?: DirectDrawSurface,
  ) {
    this.width = width;
    this.height = height;
    this.format = format;
    this.caps = caps;
    this.top = top ?? this;
    const half = { width: levelSide(width, 1), height: levelSide(height, 1) };
    if (levelCount > 1) this.next = new DirectDrawSurface(half, format, caps, levelCount - 1, this.top);
  }

  get rect(): Rect {
    return [0, 0, this.width, this.height];
  }

  /** This level and the smaller ones. */
  get levels(): DirectDrawSurface[] {
    return [this, ...(this.next?.levels ?? [])];
  }

  /** Whether its texels are kept. Those of the screen and of depth buffers are not. */
  get holdsTexels(): boolean {
    return (this.caps & Caps.Texture) !== 0 || (this.caps & (Caps.Primary | Caps.Target | Caps.Depth)) === 0;
  }

  /** Whether a render target was copied into it. */
  get holdsRendered(): boolean {
    return !(this.#content instanceof Uint8Array) && this.#content.kind === 'rendered';
  }

  get hasColorKey(): boolean {
    return this.top.#hasColorKey;
  }

  get byteLength(): number {
    return (this.width * this.height * this.format.bits) / 8;
  }

  setColorKey(hasColorKey: boolean): void {
    this.top.#hasColorKey = hasColorKey;
    this.top.#snapshot = null;
  }

  replace(content: Buffer | RenderedTexture | LostTexture): void {
    this.#content = content;
    this.#isShared = false;
    this.top.#snapshot = null;
    this.#snapshot = null;
  }

  /** `rows` are `pitch` bytes apart, and start at the corner of `rect`. */
  write(rect: Rect, rows: Uint8Array, pitch: number): void {
    const [x, y, width, height] = rect;
    const size = this.format.bits / 8;
    if (!this.#isReadable) this.replace(UNKNOWN_FORMAT);
    else if (!this.#holds(rect) || pitch < 0 || rows.length < pitch * (height - 1) + size * width) {
      this.replace(lost('the recorded texels do not fill their rectangle'));
    } else {
      const bytes = this.#writable(rect);
      for (let row = 0; bytes && row < height; row++) {
        bytes.set(rows.subarray(pitch * row, pitch * row + size * width), size * ((y + row) * this.width + x));
      }
    }
  }

  /** `texel` is in the surface's own format. */
  fill(rect: Rect, texel: number): void {
    const bytes = Buffer.from(Uint32Array.of(texel).buffer, 0, this.format.bits / 8);
    if (this.#isReadable && this.#holds(rect)) this.write(rect, Buffer.alloc(rect[2] * bytes.length, bytes), 0);
    else this.replace(lost('it was filled in a way that is not supported'));
  }

  copy(rect: Rect, source: DirectDrawSurface, sourceRect: Rect): void {
    const content = source.#content;
    if (content instanceof Uint8Array) this.#copyTexels(rect, source, content, sourceRect);
    else if (content.kind === 'lost') this.replace(content);
    else if (source.#isWhole(sourceRect)) this.copyRendered(rect, content);
    else this.copyRendered(rect, { ...content, rect: shifted(sourceRect, content.rect) });
  }

  copyRendered(rect: Rect, rendered: RenderedTexture): void {
    const format = this.format.bits < rendered.format.bits ? this.format : rendered.format;
    const isStretched = rendered.isStretched || !isSameSize(rect, rendered.rect);
    if (this.#isWhole(rect)) this.replace({ ...rendered, format, isStretched });
    else this.replace(lost('a render target was copied into a part of it'));
  }

  /** The texture that this level and the smaller ones make now. No later call changes it. */
  snapshot(): TextureSnapshot {
    if (this.top.obstacle) return this.top.obstacle;
    const palette = this.top.palette?.entries ?? null;
    const known = this.#snapshot;
    if (known && this === this.top && (known.kind !== 'stored' || known.palette === palette)) return known;
    const { width, height, format, hasColorKey } = this;
    const content = this.#content;
    if (!(content instanceof Uint8Array))
      return content.kind === 'lost' ? content : { ...content, lacksLevels: this.next !== null, hasColorKey };
    const levels: Buffer[] = [];
    for (const level of this.levels) {
      if (!(level.#content instanceof Uint8Array)) break;
      level.#isShared = true;
      levels.push(level.#content);
    }
    const lacksLevels = levels.length < this.levels.length;

    this.#snapshot = { kind: 'stored', width, height, format, levels, lacksLevels, palette, hasColorKey };
    return this.#snapshot;
  }

  get #isReadable(): boolean {
    return ['rgb', 'palette', 'bump'].includes(this.format.kind);
  }

  #holds(rect: Rect): boolean {
    return rect[2] > 0 && rect[3] > 0 && fits(rect, this);
  }

  #isWhole(rect: Rect): boolean {
    return sameRect(this.rect, rect);
  }

  /** Null if a part is written while the rest is not known. The rest of a new surface is black. */
  #writable(rect: Rect): Buffer | null {
    const content = this.#content;
    if (content instanceof Uint8Array) this.replace(this.#isShared ? Buffer.from(content) : content);
    else if (content === NEVER_WRITTEN || this.#isWhole(rect)) this.replace(Buffer.alloc(this.byteLength));
    else if (content.kind === 'rendered') this.replace(lost('texels were written over a render target'));
    return this.#content instanceof Uint8Array ? this.#content : null;
  }

  #copyTexels(rect: Rect, source: DirectDrawSurface, texels: Buffer, sourceRect: Rect): void {
    if (!source.#holds(sourceRect) || !isSameSize(rect, sourceRect)) {
      this.replace(lost('it was stretched while it was copied'));
      return;
    }
    const [x, y, width, height] = sourceRect;
    const size = source.format.bits / 8;
    const starts = Array.from({ length: height }, (_, row) => size * ((y + row) * source.width + x));
    let rows: Buffer | null = Buffer.concat(starts.map((start) => texels.subarray(start, start + size * width)));
    if (!isSameFormat(source.format, this.format)) {
      const converts = this.format.kind === 'rgb' && source.format.kind !== 'bump';
      const decoded: Buffer | null = converts
        ? decodeTexels(rows, source.format, source.top.palette?.entries ?? null)
        : null;
      rows = decoded && encodeTexels(decoded, this.format);
    }
    if (rows) this.write(rect, rows, rows.length / height);
    else this.replace(lost('it was copied from a format that cannot be converted'));
  }
}

function isSameSize(a: Rect, b: Rect): boolean {
  return a[2] === b[2] && a[3] === b[3];
}

function shifted([x, y, width, height]: Rect, by: Rect): Rect {
  return [x + by[0], y + by[1], width, height];
}
