/**
 * A `Frame` is all that the device sees: triangles with the Direct3D 7 fixed-function state that they are drawn with.
 * It is plain data, and nothing in it changes once it is made. A fragment goes through these steps:
 *
 *   1. Each of `stages` samples its texture.                             `Stage`, below
 *   2. The `combiner` joins the texels with the diffuse colour.          combiner.ts
 *   3. The specular colour is added, and the sum is saturated and fogged.  pipeline.ts
 *   4. The alpha test, the depth test and the blend.                     pipeline.ts
 *
 * Combiners, blends and filters can be named or spelled out; one that is spelled out but does the same as a named one
 * is drawn and dumped as that one. To clear in mid-frame, add a `clearDraw` (clear.ts). The rasterisers trust a frame,
 * so one that comes from a user must pass `checkFrame` (check-frame.ts) first.
 */
import type { Mat4 } from '../core/math.ts';
import type { Rect, Size } from '../image/picture.ts';
import type { Combiner } from './combiner.ts';
import type { Pipeline } from './pipeline.ts';
import type { AddressMode, Filter, Texture } from './texture.ts';

export interface Frame extends Size {
  /** R, G, B bytes that both targets start with. Their depth starts at 1. */
  readonly clearColor: readonly number[];
  /**
   * Blending always works on bytes, and the finished picture is then reduced to this format. `rgb565` keeps the top
   * bits of each byte, and `rgb565-dithered` rounds by a 4×4 ordered pattern.
   */
  readonly colorFormat: ColorFormat;
  /** Of both targets. 32 is a float, which stands in for Direct3D's 24 bits; 16 rounds depth to 65,535ths. */
  readonly depthBits: 16 | 32;
  readonly offscreen: Offscreen | null;
  /** In drawing order, except that all draws to the offscreen target are made before any to the main one. */
  readonly draws: readonly Draw[];
}

export const COLOR_FORMATS = ['rgb888', 'rgb565', 'rgb565-dithered'] as const;
export type ColorFormat = (typeof COLOR_FORMATS)[number];

/** A second target with its own depth, which draws to the main target can read as a texture with one level. */
export interface Offscreen extends Size {
  /** What it is reduced to when it is finished, before anything filters it. */
  readonly colorFormat: ColorFormat;
  /** Draws read only this part of it, so a rasteriser may leave the rest unfinished. */
  readonly needed?: Rect;
}

export const TARGETS = ['main', 'offscreen'] as const;
export type TargetName = (typeof TARGETS)[number];

/** An indexed triangle list and its state. Many draws and frames may share an array. All numbers are finite. */
export interface Draw {
  readonly target: TargetName;
  /** Any name that the maker of the frame gives to a group of draws. The device never reads it. */
  readonly pass: string;
  readonly label: DrawLabel;

  readonly view: View;
  /** From `positions` to the world. Affine. */
  readonly world: Mat4;
  /** x, y, z a vertex. */
  readonly positions: Float32Array;
  /**
   * 1/w for each vertex, which makes them pre-transformed (`D3DFVF_XYZRHW`): x and y are pixels of the whole target,
   * and z is a depth from 0 to 1. `world` and the view's matrix and clip plane then do not apply; its viewport and
   * depth range still do. A 1/w of 0 counts as 1. Without a depth test, z is ignored and clips nothing.
   */
  readonly inverseW?: Float32Array;
  /** Two sets of texture coordinates a vertex: u0, v0, u1, v1. */
  readonly uvs: Float32Array;
  /** Eight bytes a vertex, already lit: diffuse R, G, B, A; specular R, G, B; the share of colour that fog keeps. */
  readonly colors: Uint8Array;
  readonly indices: Uint16Array;

  /** None, one or two. A combiner calls their texels `texture0` and `texture1`. */
  readonly stages: readonly Stage[];
  readonly combiner: Combiner;
  /** R, G, B, A bytes, which a combiner calls `factor`. Opaque white if absent. */
  readonly textureFactor?: readonly number[];
  /** R, G, B bytes. */
  readonly fogColor: readonly number[];
  readonly pipeline: Pipeline;
  /** Only in a draw list: what its writer left out, and so holds a default (unstated.ts). The device never reads it. */
  readonly unstated?: readonly Unstated[];
}

export function readsOffscreen({ stages }: Pick<Draw, 'stages'>): boolean {
  return stages.some(({ texture }) => texture === 'offscreen');
}

/** The fields of a draw list that may be left out, as a user would list them. */
export const OPTIONAL_FIELDS = [
  ...['colors', 'specularColors', 'fogFactors', 'texture', 'texture2', 'uvs', 'uvs2', 'combiner', 'filter', 'address'],
  ...['blend', 'alphaTest', 'cull', 'depth', 'depthRange', 'zBias', 'specular', 'fog', 'fogColor'],
] as const;

/** With what has no field. A texture that is given by name states no `texels`. */
export const UNSTATED = [...OPTIONAL_FIELDS, 'texels', 'texels2', 'mipLevels', 'clipPlane'] as const;
export type Unstated = (typeof UNSTATED)[number];

/** Says where a draw came from. The device never reads it. */
export interface DrawLabel {
  /** For example `fir #7` or `sky`. */
  readonly object: string;
  /** The place within the object, such as `crown (node 1) batch 2`. With `object` and the pass it names the draw. */
  readonly part: string;
  readonly material: string | null;
  readonly materialPhase: number | null;
  /** What the maker of the frame sorted the draw by, if anything. */
  readonly sortKey: number | null;
  /** Where the indices start in the mesh that they were taken from. */
  readonly firstIndex: number;
}

/** For a draw that comes from no mesh and no material of the game. */
export function plainLabel(object: string, part: string): DrawLabel {
  return { object, part, material: null, materialPhase: null, sortKey: null, firstIndex: 0 };
}

export interface View {
  /** Views that differ have different names within a frame. */
  readonly name: string;
  /** To Direct3D 7's clip space. The half-pixel shift for WebGPU is the rasteriser's business. */
  readonly clipFromWorld: Mat4;
  /** The pixels that clip space is mapped to; nothing is drawn outside them. The whole target if absent. */
  readonly viewport?: Rect;
  /**
   * Depth 0..1 is mapped to this range after clipping. As in Direct3D 7, an empty or reversed range acts as if it
   * ended 0.001 after its start, or at 1.
   */
  readonly depthRange: readonly [number, number];
  /** Keeps the points of the world where a·x + b·y + c·z + d ≥ 0. */
  readonly clipPlane: readonly [number, number, number, number] | null;
}

/** A texture and the way it is sampled. There is no anisotropy and no level bias. */
export interface Stage {
  readonly texture: Texture | 'offscreen';
  readonly filter: Filter;
  /** For u, and for v too unless `addressV` is given. */
  readonly address: AddressMode;
  readonly addressV?: AddressMode;
  /** Which of the vertices' two sets of coordinates it reads (`TEXCOORDINDEX`). The stage's own number if absent. */
  readonly uvSet?: 0 | 1;
  /**
   * Makes the first stage a bump map (`D3DTOP_BUMPENVMAP`). Its red and green bytes are then signed, and read as
   * du and dv = byte/127. The second stage is sampled at u + m00·du + m10·dv, v + m01·du + m11·dv.
   * The combiner cannot read a bump map.
   */
  readonly bumpMatrix?: readonly [m00: number, m01: number, m10: number, m11: number];
}

/** The ways in which the device can draw a frame. */
export const RASTERS = ['exact', 'hardware'] as const;
export type Raster = (typeof RASTERS)[number];
