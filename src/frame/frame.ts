import type { Mat4 } from '../core/math.ts';
import type { Size } from '../image/picture.ts';
import type { Texture } from './texture.ts';

/**
 * In drawing order, except that `water` is interleaved with `opaque`. Draws of `reflection` go to the reflection
 * target and come first; all others go to the main target.
 */
export const PASSES = [
  'reflection',
  'gradient',
  'opaque',
  'water',
  'shadow',
  'nebula',
  'dome',
  'clouds',
  'transparent',
  'sun',
  'moon',
  'flares',
  'rain',
  'snow',
  'lightning',
] as const;
export type Pass = (typeof PASSES)[number];

/**
 * How the texture stages T0 and T1 meet the diffuse colour D and its alpha a. Every stage saturates. The pixel is then
 * `mix(fogColor, saturate(RGB + specular), k)`, k being the specular alpha.
 *
 * | Combiner        | Game's mode | RGB                                     | Alpha  |
 * |-----------------|-------------|-----------------------------------------|--------|
 * | `diffuse`       | 0           | D                                       | a      |
 * | `modulate`      | one texture | T0·D                                    | T0.a·a |
 * | `modulate-rgb`  | 7           | T0·D                                    | a      |
 * | `lightmap`      | 3           | T0·T1·D                                 | a      |
 * | `overlay`       | 4           | mix(T0, T1, T1.a)·D                     | a      |
 * | `detail`        | 9           | 2·T0·T1·D                               | a      |
 * | `bump-environment` | 10       | T1(uv1 + BUMP_SCALE·T0(uv0).rg)·D       | a      |
 *
 * Under `bump-environment` the red and green bytes of T0 are signed, and read as value/127.
 */
export const COMBINERS = [
  'diffuse',
  'modulate',
  'modulate-rgb',
  'lightmap',
  'overlay',
  'detail',
  'bump-environment',
] as const;
export type Combiner = (typeof COMBINERS)[number];

/** The diagonal of the game's bump-environment matrix. Measured. */
export const BUMP_SCALE = 0.01;

/** Filtering is linear within and between levels, with no anisotropy and no bias. */
export interface Stage {
  /** `reflection` is the finished reflection target, each texel truncated to RGB565 before it is filtered. */
  readonly texture: Texture | 'reflection';
  readonly address: 'repeat' | 'clamp';
}

export interface View {
  /** Unique in its frame. */
  readonly name: string;
  /** To Direct3D 7's clip space. The half-pixel shift for WebGPU is the rasteriser's business. */
  readonly clipFromWorld: Mat4;
  /** NDC depth 0..1 is mapped to this range after clipping. */
  readonly depthRange: readonly [number, number];
  /** Keeps the points of the world where a·x + b·y + c·z + d ≥ 0. */
  readonly clipPlane: readonly [number, number, number, number] | null;
}

/** An indexed triangle list. Its arrays never change, and many draws and frames share them. All numbers are finite. */
interface Geometry {
  /** x, y, z a vertex. */
  readonly positions: Float32Array;
  /** u0, v0, u1, v1 a vertex, page transforms applied. */
  readonly uvs: Float32Array;
  readonly indices: Uint16Array;
}

/** Says where a draw came from. The device never reads it. */
export interface DrawLabel {
  /** For example `s_tree_04 #7`, `terrain`, `water` or `sky`. */
  readonly object: string;
  /** The place within the object, such as `crown (node 1) batch 2`. With `object` and the pass it is unique. */
  readonly part: string;
  readonly material: string | null;
  readonly materialPhase: number | null;
  /** The distance from the eye to the first indexed vertex, for world ranges. */
  readonly sortKey: number | null;
  /** Where the indices start in the mesh that they were taken from. */
  readonly firstIndex: number;
}

export interface Draw extends Geometry {
  readonly pass: Pass;
  readonly label: DrawLabel;
  readonly pipelineKey: number;
  readonly combiner: Combiner;
  readonly view: View;
  /** From `positions` to the world. Affine. */
  readonly world: Mat4;
  /** Eight bytes a vertex, lit and fogged: diffuse R, G, B, opacity; specular R, G, B, the share that fog keeps. */
  readonly colors: Uint8Array;
  /** R, G, B bytes. */
  readonly fogColor: readonly number[];
  /** As many as the combiner reads: none, one or two. */
  readonly stages: readonly Stage[];
}

/** All that the device sees. */
export interface Frame extends Size {
  /** R, G, B bytes that both targets are cleared to. Depth is cleared to 1. */
  readonly clearColor: readonly number[];
  /** The side of the square reflection target, which has its own depth; null when there is none. */
  readonly reflectionSide: number | null;
  readonly draws: readonly Draw[];
}

/** The ways in which the device can draw a frame. */
export const RASTERS = ['exact', 'hardware'] as const;
export type Raster = (typeof RASTERS)[number];
