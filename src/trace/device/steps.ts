/** What a recorded frame is kept as while the file streams by. Only the frame that is wanted becomes a `Frame`. */

import type { Mat4 } from '../../core/math.ts';
import type { Clear } from '../../frame/clear.ts';
import type { Rect, Size } from '../../image/picture.ts';
import type { Omissions } from '../counters.ts';
import type { PaletteEntries, PixelFormat } from './pixel-formats.ts';
import type { StateValues } from './states.ts';
import type { Geometry } from './vertices.ts';

export interface DeviceViewport {
  readonly rect: Rect;
  readonly minZ: number;
  readonly maxZ: number;
  /** Whether the program asked for depths outside 0 to 1. */
  readonly isDepthClamped?: boolean;
}

/** A texture as it was at some moment. */
export type TextureSnapshot = StoredTexture | RenderedTexture | LostTexture;

export interface StoredTexture extends Size {
  readonly kind: 'stored';
  readonly format: PixelFormat;
  /** Largest first, in `format`. They stop before the first level whose texels are not known. */
  readonly levels: readonly Buffer[];
  readonly lacksLevels: boolean;
  readonly palette: PaletteEntries | null;
  readonly hasColorKey: boolean;
}

/** A render target, or a copy of a part of one. */
export interface RenderedTexture {
  readonly kind: 'rendered';
  readonly canvas: RecordedCanvas;
  /** How many of the canvas's steps had been taken. */
  readonly stepCount: number;
  readonly rect: Rect;
  /** The coarsest of the formats that the picture went through. */
  readonly format: PixelFormat;
  readonly isStretched: boolean;
  /** Whether the texture has smaller levels, which are not kept. */
  readonly lacksLevels?: boolean;
  readonly hasColorKey?: boolean;
}

export interface LostTexture {
  readonly kind: 'lost';
  readonly cause: string;
}

export interface DrawState {
  readonly render: StateValues;
  /** Up to the first stage that is turned off. */
  readonly stages: readonly { readonly values: StateValues; readonly texture: TextureSnapshot | null }[];
  /** Direct3D's matrices for row vectors, listed row by row, which is this project's order too. */
  readonly world: Mat4;
  readonly view: Mat4;
  readonly projection: Mat4;
  readonly viewport: DeviceViewport;
  /** Those that are turned on. */
  readonly clipPlanes: readonly (readonly number[])[];
  readonly hasDepthBuffer: boolean;
  readonly hasTargetAlpha: boolean;
}

export interface DrawStep {
  readonly kind: 'draw';
  readonly call: number;
  readonly state: DrawState;
  readonly geometry: Geometry;
}

export interface ClearStep extends Omit<Clear, 'target' | 'pass'> {
  readonly kind: 'clear';
  readonly call: number;
}

export type RecordedStep = DrawStep | ClearStep;

/** What was done to one render target in one frame. */
export interface RecordedCanvas {
  width: number;
  height: number;
  readonly format: PixelFormat;
  readonly depthFormat: PixelFormat | null;
  steps: RecordedStep[];
}

/** All calls up to one that shows the picture. */
export interface FrameSteps {
  /** Counted from 0. */
  readonly number: number;
  readonly firstCall: number;
  readonly lastCall: number;
  /** The target that was shown. Null if nothing was drawn. */
  readonly main: RecordedCanvas | null;
  /** `main` is one of them. */
  readonly canvases: readonly RecordedCanvas[];
  /** The steps of each canvas as this frame drew them. A canvas's own list serves later frames, and holds less. */
  readonly steps: ReadonlyMap<RecordedCanvas, readonly RecordedStep[]>;
  readonly drawCount: number;
  readonly triangleCount: number;
  /** The calls of this frame that could not be followed. */
  readonly omissions: Omissions;
}
