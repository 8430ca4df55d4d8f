/** Packs the bulk of a frame page. */

import { promisify } from 'node:util';
import { constants, deflate } from 'node:zlib';
import { bytesOf } from '../../core/collections.ts';
import type { Frame } from '../../frame/frame.ts';
import type { Texture } from '../../frame/texture.ts';
import type { Dump } from '../../game/dump/schema.ts';
import {
  type BlockId,
  type FramePageData,
  INDEX_BLOCK,
  type PackedChanges,
  type PageFrame,
  type PageTexture,
} from './data.ts';
import { packColors, packWords } from './packing.ts';
import { type PixelChanges, RUN_STRIDE } from './pixel-changes.ts';

/** The blocks of one page. They are deflated on other threads, while the caller goes on. */
export class Blocks {
  readonly #deflated = new Map<BlockId, Promise<Buffer>>();

  addChanges({ starts, runs, colors }: PixelChanges): PackedChanges {
    return {
      starts: this.#add(bytesOf(starts)),
      runs: this.#add(packWords(runs, RUN_STRIDE)),
      colors: this.#add(packColors(bytesOf(colors)), constants.Z_RLE),
    };
  }

  addTexture({ texels, ...description }: Texture): PageTexture {
    return { ...description, block: this.#add(packColors(texels)) };
  }

  addGeometry({ draws }: Frame, dump: Dump, chosen: readonly number[]): Pick<PageFrame, 'geometry' | 'buffers'> {
    const buffers: Record<string, [number, number]> = {};
    const parts: Uint8Array[] = [];
    let end = 0;
    for (const kind of ['positions', 'inverseW', 'uvs', 'colors', 'indices'] as const) {
      for (const index of chosen) {
        const [array, hash] = [draws[index][kind], dump.draws[index].hashes[kind]];
        if (!array || !hash || hash in buffers) continue;
        buffers[hash] = [end, end + array.byteLength];
        end += array.byteLength;
        parts.push(bytesOf(array));
      }
    }
    return { geometry: this.#add(Buffer.concat(parts)), buffers };
  }

  /** As HTML, with `data` as the first block. Being base64, nothing in them can be read as markup. */
  async elements(data: FramePageData): Promise<Buffer[]> {
    const blocks = [[INDEX_BLOCK, deflated(Buffer.from(JSON.stringify(data)))] as const, ...this.#deflated];
    const elements: Buffer[] = [];
    for (const [id, bytes] of blocks) {
      const text = (await bytes).toString('base64');
      elements.push(Buffer.from(`<script type="application/octet-stream" id="${id}">${text}</script>\n`, 'latin1'));
    }
    return elements;
  }

  #add(bytes: Uint8Array, strategy?: number): BlockId {
    const id = `block-${this.#deflated.size}`;
    this.#deflated.set(id, deflated(bytes, strategy));
    return id;
  }
}

/** One chunk is one trip to a thread. */
function deflated(bytes: Uint8Array, strategy?: number): Promise<Buffer> {
  return promisify(deflate)(bytes, { strategy, level: 4, chunkSize: bytes.length + constants.Z_MIN_CHUNK });
}
