/** What a frame page holds. Its bulk lies in deflated blocks, which the page unpacks when it needs them. */

import type { DrawListing } from '../../comparison/draws.ts';
import type { TargetName } from '../../frame/frame.ts';
import type { Texture } from '../../frame/texture.ts';
import type { Dump } from '../../game/dump/schema.ts';
import type { Point } from '../../image/picture.ts';

/** The id of the element that holds a block, in base64. */
export type BlockId = string;

/** The block with the `FramePageData`, as JSON. */
export const INDEX_BLOCK: BlockId = 'index';

export interface FramePageData {
  /** One, or the two that are compared. */
  readonly frames: readonly PageFrame[];
  readonly textures: readonly PageTexture[];
  readonly comparison?: FrameComparison;
  /** The pixel whose history the page opens with. */
  readonly pixel?: Point;
}

export interface PageFrame {
  readonly name: string;
  /** The file as the user named it, with forward slashes. A view has none. */
  readonly path?: string;
  readonly dump: Dump;
  /** The numbers of the draws that were drawn. The page has no geometry or texture of any other. */
  readonly chosen: readonly number[];
  /** For each draw the number of pixels that it wrote. */
  readonly written: readonly number[];
  /** The target that `inspect` was asked for. */
  readonly target: TargetName;
  readonly changes: Readonly<Record<TargetName, readonly PackedChanges[]>>;
  /** All buffers in one block, and for each of the dump's hashes the first byte and the end. */
  readonly geometry: BlockId;
  readonly buffers: Readonly<Record<string, readonly [start: number, end: number]>>;
  readonly warnings: readonly string[];
}

/** `PixelChanges`. Runs went through `packWords`, and colours through `packColors`. */
export interface PackedChanges {
  readonly starts: BlockId;
  readonly runs: BlockId;
  readonly colors: BlockId;
}

export interface PageTexture extends Omit<Texture, 'texels'> {
  /** Through `packColors`. */
  readonly block: BlockId;
}

export interface FrameComparison extends DrawListing {
  /** A few lines, the root cause first. */
  readonly summary: readonly string[];
}
