/** Makes the calls of a Direct3D 7 program, as apitrace would record them. The numbers are those of the SDK's headers. */
import { float, type Leaving, pointer, StreamWriter, struct, type Written } from './trace-stream.ts';

/** Flags, bits, and the masks of red, green, blue and alpha. */
export const PIXEL_FORMATS = {
  8888: [0x41, 32, 0xff0000, 0xff00, 0xff, 0xff000000],
  X888: [0x40, 32, 0xff0000, 0xff00, 0xff, 0xff000000],
  565: [0x40, 16, 0xf800, 0x7e0, 0x1f, 0],
  4444: [0x41, 16, 0xf00, 0xf0, 0xf, 0xf000],
  1555: [0x41, 16, 0x7c00, 0x3e0, 0x1f, 0x8000],
  palette: [0x60, 8, 0, 0, 0, 0],
  bump: [0x80000, 16, 0xff, 0xff00, 0, 0],
  depth16: [0x400, 16, 0, 0xffff, 0, 0],
  depth24: [0x400, 32, 0, 0xffffff, 0, 0],
  compressed: [0x4, 0, 0, 0, 0, 0],
  premultiplied: [0x8041, 32, 0xff0000, 0xff00, 0xff, 0xff000000],
} as const;
export type FormatName = keyof typeof PIXEL_FORMATS;

export const RENDER = {
  ...{ ZENABLE: 7, FILLMODE: 8, ZWRITEENABLE: 14, ALPHATESTENABLE: 15, SRCBLEND: 19, DESTBLEND: 20, CULLMODE: 22 },
  ...{ ZFUNC: 23, ALPHAREF: 24, ALPHAFUNC: 25, DITHERENABLE: 26, ALPHABLENDENABLE: 27, FOGENABLE: 28 },
  ...{ SPECULARENABLE: 29, FOGCOLOR: 34, FOGTABLEMODE: 35, COLORKEYENABLE: 41, ZBIAS: 47, STENCILENABLE: 52 },
  ...{ TEXTUREFACTOR: 60, CLIPPING: 136, LIGHTING: 137, COLORKEYBLENDENABLE: 144, CLIPPLANEENABLE: 152 },
} as const;
export const STAGE = {
  ...{ COLOROP: 1, COLORARG1: 2, COLORARG2: 3, ALPHAOP: 4, ALPHAARG1: 5, ALPHAARG2: 6, BUMPENVMAT00: 7 },
  ...{ BUMPENVMAT11: 10, TEXCOORDINDEX: 11, ADDRESS: 12, ADDRESSV: 14, MAGFILTER: 16, MINFILTER: 17, MIPFILTER: 18 },
} as const;
export const CAPS = {
  flip: 0x10,
  primary: 0x200,
  texture: 0x1000,
  target: 0x2000,
  depth: 0x20000,
  mipChain: 0x400000,
} as const;

export interface SurfaceOptions {
  readonly width: number;
  readonly height: number;
  /** The display's if absent. */
  readonly format?: FormatName;
  readonly caps?: number;
  readonly caps2?: number;
  readonly levelCount?: number;
  /** A new one if absent. */
  readonly address?: number;
}

export interface Vertex {
  /** With a fourth number, 1/w, it is already projected. */
  readonly at: readonly number[];
  /** 0xAARRGGBB */
  readonly diffuse?: number;
  readonly specular?: number;
  readonly uvs?: readonly number[];
}

/** With both colours and as many sets of coordinates as the first vertex has. */
export function packVertices(vertices: readonly Vertex[]): { format: number; bytes: Buffer } {
  const { at, uvs = [] } = vertices[0];
  const bytes = Buffer.alloc(4 * vertices.length * (at.length + 2 + uvs.length));
  let end = 0;
  for (const { at, diffuse = 0xffffffff, specular = 0xff000000, uvs = [] } of vertices) {
    for (const value of at) end = bytes.writeFloatLE(value, end);
    for (const color of [diffuse, specular]) end = bytes.writeUInt32LE(color >>> 0, end);
    for (const value of uvs) end = bytes.writeFloatLE(value, end);
  }
  return { format: (at.length === 4 ? 0xc4 : 0xc2) + 0x80 * uvs.length, bytes };
}

export const indexBlob = (indices: ArrayLike<number>): Buffer => Buffer.from(Uint16Array.from(indices).buffer);

/** Left, top, right and bottom; or null for all. */
export type Corners = readonly number[] | null;

export function rectValue(corners: Corners): Written {
  return corners && [struct('RECT', { left: corners[0], top: corners[1], right: corners[2], bottom: corners[3] })];
}

export function description(options: SurfaceOptions, lPitch: number = 0, address: number = 0): Written {
  const { width, height, format, caps = CAPS.texture, levelCount } = options;
  const [dwFlags, dwRGBBitCount, dwRBitMask, dwGBitMask, dwBBitMask, dwRGBAlphaBitMask] = format
    ? PIXEL_FORMATS[format]
    : [0, 0, 0, 0, 0, 0];
  const masks = { dwRBitMask, dwGBitMask, dwBBitMask, dwRGBAlphaBitMask };
  return [
    struct('DDSURFACEDESC2', {
      dwFlags: 7 + (format ? 0x1000 : 0) + (levelCount ? 0x20000 : 0),
      ...{ dwHeight: height, dwWidth: width, lPitch, dwMipMapCount: levelCount ?? 0, lpSurface: pointer(address) },
      ddpfPixelFormat: struct('DDPIXELFORMAT', { dwFlags, dwRGBBitCount, ...masks }),
      ddsCaps: struct('DDSCAPS2', { dwCaps: caps, dwCaps2: options.caps2 ?? 0 }),
    }),
  ];
}

const DIRECT_DRAW = 0x1000;
const DIRECT_3D = 0x1020;

export class Recorder extends StreamWriter {
  readonly primary: number;
  readonly backBuffer: number;
  readonly depthBuffer: number;
  device = 0;
  // Above 32 bits, as in a 64-bit process.
  #lastAddress = 2 ** 33;

  /** Opens a full screen and a device on it. */
  constructor({
    width = 16,
    height = 16,
    bits = 32,
    depth = 'depth24' as FormatName,
    properties = {},
    setsMode = true,
  } = {}) {
    super(6, properties);
    this.call('DirectDrawCreateEx', [null, null, null, null], { outputs: { 1: [pointer(DIRECT_DRAW)] } });
    if (setsMode) this.call('IDirectDraw7::SetDisplayMode', [pointer(DIRECT_DRAW), width, height, bits, 0, 0]);
    this.primary = this.surface({ width: 0, height: 0, caps: CAPS.primary | CAPS.flip | CAPS.target });
    this.backBuffer = this.attached(this.primary, 4);
    this.depthBuffer = this.surface({ width, height, format: depth, caps: CAPS.depth });
    this.onSurface('AddAttachedSurface', this.backBuffer, [pointer(this.depthBuffer)]);
    this.openDevice(this.backBuffer);
  }

  /** Later calls go to this device. Lighting and culling are off. */
  openDevice(target: number): void {
    this.device = this.create('IDirect3D7::CreateDevice', [pointer(DIRECT_3D), null, pointer(target), null], 3);
    this.render({ LIGHTING: 0, CULLMODE: 1 });
  }

  newAddress(): number {
    this.#lastAddress += 0x100;
    return this.#lastAddress;
  }

  /** A call that hands out a pointer in argument `output`. */
  create(name: string, args: readonly Written[], output: number, address: number = this.newAddress()): number {
    this.call(name, args, { outputs: { [output]: [pointer(address)] } });
    return address;
  }

  onDevice(method: string, args: readonly Written[] = [], leaving?: Leaving): void {
    this.call(`IDirect3DDevice7::${method}`, [pointer(this.device), ...args], leaving);
  }

  onSurface(method: string, surface: number, args: readonly Written[] = [], leaving?: Leaving): void {
    this.call(`IDirectDrawSurface7::${method}`, [pointer(surface), ...args], leaving);
  }

  surface(options: SurfaceOptions): number {
    const args = [pointer(DIRECT_DRAW), description(options), null, null];
    return this.create('IDirectDraw7::CreateSurface', args, 2, options.address);
  }

  attached(surface: number, dwCaps: number = CAPS.texture | CAPS.mipChain): number {
    const args = [pointer(surface), [struct('DDSCAPS2', { dwCaps, dwCaps2: 0 })], null];
    return this.create('IDirectDrawSurface7::GetAttachedSurface', args, 2);
  }

  /** Gives the address of the locked memory. */
  lock(surface: number, pitch: number, corners: Corners = null): number {
    const address = this.newAddress();
    const outputs = { 2: description({ width: 0, height: 0 }, pitch, address) };
    this.onSurface('Lock', surface, [rectValue(corners), null, 0x21, null], { outputs });
    return address;
  }

  memcpy(address: number, bytes: Uint8Array): void {
    this.call('memcpy', [pointer(address), bytes, bytes.length], { result: null });
  }

  upload(surface: number, rows: Uint8Array, pitch: number, corners: Corners = null): void {
    this.memcpy(this.lock(surface, pitch, corners), rows);
    this.onSurface('Unlock', surface, [rectValue(corners)]);
  }

  /** With one level, from texels in the surface's own format. */
  texture(width: number, height: number, format: FormatName, texels: readonly number[]): number {
    const surface = this.surface({ width, height, format });
    const bytes = { 8: Uint8Array, 16: Uint16Array, 32: Uint32Array, 0: Uint8Array }[PIXEL_FORMATS[format][1]];
    const rows = new Uint8Array(new bytes(texels).buffer);
    this.upload(surface, rows, rows.length / height);
    return surface;
  }

  blt(to: number, from: number, toCorners: Corners = null, fromCorners: Corners = null, flags: number = 0): void {
    this.onSurface('Blt', to, [rectValue(toCorners), pointer(from), rectValue(fromCorners), 0x1000000 | flags, null]);
  }

  /** Opens a device context of GDI on each surface, hands their handles to `paint`, and releases them. */
  withContexts(surfaces: readonly number[], paint?: (...handles: number[]) => void): void {
    const handles = surfaces.map((surface) => this.create('IDirectDrawSurface7::GetDC', [pointer(surface), null], 1));
    paint?.(...handles);
    for (const [i, surface] of surfaces.entries()) this.onSurface('ReleaseDC', surface, [pointer(handles[i])]);
  }

  vertexBuffer(dwFVF: number, dwNumVertices: number): number {
    const args = [pointer(DIRECT_3D), [struct('D3DVERTEXBUFFERDESC', { dwFVF, dwNumVertices })], null, 0];
    return this.create('IDirect3D7::CreateVertexBuffer', args, 2);
  }

  fillBuffer(buffer: number, bytes: Uint8Array): void {
    const address = this.create('IDirect3DVertexBuffer7::Lock', [pointer(buffer), 0x21, null, null], 2, buffer + 16);
    this.memcpy(address, bytes);
    this.call('IDirect3DVertexBuffer7::Unlock', [pointer(buffer)]);
  }

  render(states: Partial<Record<keyof typeof RENDER, number>>): void {
    for (const [name, value] of Object.entries(states)) {
      const state = { enum: 'D3DRENDERSTATETYPE', value: RENDER[name as keyof typeof RENDER] };
      this.onDevice('SetRenderState', [state, value >>> 0]);
    }
  }

  stage(index: number, states: Partial<Record<keyof typeof STAGE, number>>): void {
    for (const [name, value] of Object.entries(states)) {
      const state = { enum: 'D3DTEXTURESTAGESTATETYPE', value: STAGE[name as keyof typeof STAGE] };
      this.onDevice('SetTextureStageState', [index, state, value >>> 0]);
    }
  }

  setTexture(index: number, surface: number): void {
    this.onDevice('SetTexture', [index, pointer(surface)]);
  }

  /** 1 is the world, 2 the view and 3 the projection. */
  transform(type: number, matrix: readonly number[], method: string = 'SetTransform'): void {
    const members = matrix.map((value, i) => [`_${1 + (i >> 2)}${1 + (i & 3)}`, float(value)]);
    this.onDevice(method, [type, [struct('D3DMATRIX', Object.fromEntries(members))]]);
  }

  viewport([dwX, dwY, dwWidth, dwHeight]: readonly number[], [minZ, maxZ]: readonly number[] = [0, 1]): void {
    const members = { dwX, dwY, dwWidth, dwHeight, dvMinZ: float(minZ), dvMaxZ: float(maxZ) };
    this.onDevice('SetViewport', [[struct('D3DVIEWPORT7', members)]]);
  }

  /** Flag 1 is the colour, and 2 the depth. */
  clear(color: number = 0, flags: number = 3, depth: number = 1): void {
    this.onDevice('Clear', [0, null, flags, color, float(depth), 0]);
  }

  /** Primitive 4 is a list, 5 a strip and 6 a fan. */
  draw(vertices: readonly Vertex[], indices?: ArrayLike<number>, primitive: number = 4): void {
    const { format, bytes } = packVertices(vertices);
    const args = [primitive, format, bytes, vertices.length];
    if (indices) this.onDevice('DrawIndexedPrimitive', [...args, indexBlob(indices), indices.length, 0]);
    else this.onDevice('DrawPrimitive', [...args, 0]);
  }

  flip(): void {
    this.onSurface('Flip', this.primary, [null, 1]);
  }
}
