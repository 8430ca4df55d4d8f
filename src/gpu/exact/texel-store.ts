import { sumOf } from '../../core/collections.ts';
import type { Texture } from '../../frame/texture.ts';
import type { RenderTarget } from '../target.ts';
import { HEADROOM, TABLE_WIDTH, Table } from './table.ts';

/** 128 MiB. Draws that read more are drawn in several runs. */
const MAX_ROWS = 8192;

/** Some of a target's draws, from `first` up to `end`, and the textures that they read by hash. */
interface DrawRun {
  readonly first: number;
  end: number;
  readonly textures: Map<string, Texture>;
}

interface TableRows {
  readonly firstRow: number;
  readonly rows: number;
}

function rowsOf(textures: readonly Texture[]): number {
  return sumOf(textures, ({ texels }) => Math.ceil(texels.length / 4 / TABLE_WIDTH));
}

/** All textures in one table, each from the start of a row. */
export class TexelStore {
  readonly #table: Table;
  readonly #maxRows: number;
  /** By hash, least recently used first. */
  readonly #places = new Map<string, TableRows>();
  #usedRows = 0;

  constructor(device: GPUDevice) {
    this.#table = new Table(device, 'texels', 'r32uint');
    this.#maxRows = Math.min(MAX_ROWS, device.limits.maxTextureDimension2D);
  }

  get texture(): GPUTexture {
    return this.#table.texture;
  }

  /** Splits draws so that the textures of each part fit. Nearly always there is one part. */
  runs({ draws, textureOf }: RenderTarget): DrawRun[] {
    let run: DrawRun = { first: 0, end: 0, textures: new Map() };
    let rows = 0;
    const runs = [run];
    for (const { stages } of draws) {
      if (!stages.every((stage) => run.textures.has(textureOf(stage).hash))) {
        const textures = stages.map(textureOf);
        rows += rowsOf(textures.filter(({ hash }) => !run.textures.has(hash)));
        if (rows > this.#maxRows) {
          run = { first: run.end, end: run.end, textures: new Map() };
          rows = rowsOf(textures);
          runs.push(run);
        }
        for (const texture of textures) run.textures.set(texture.hash, texture);
      }
      run.end++;
    }
    return runs;
  }

  /** When the run's textures find no room, the table starts afresh, larger if need be. */
  load(run: DrawRun, target: RenderTarget): void {
    const textures = [...run.textures.values()];
    if (textures.every((texture) => this.#admit(texture, run))) return;
    this.#places.clear();
    this.#usedRows = 0;
    const frameRows = sumOf(target.frameTextureSizes(), (size) => Math.ceil(size / TABLE_WIDTH));
    // Most runs draw one frame. Only a table that has been outgrown gets room to spare.
    const headroom = this.texture.height > 1 ? HEADROOM : 1;
    this.#table.reserve(TABLE_WIDTH * Math.min(Math.max(headroom * frameRows, rowsOf(textures)), this.#maxRows));
    for (const texture of textures) this.#admit(texture, run);
  }

  /** Where a texture of the loaded run starts. */
  firstRow({ hash, name }: Texture): number {
    const place = this.#places.get(hash);
    if (!place) throw new Error(`texture ${name} is not on the device`);
    return place.firstRow;
  }

  /** Makes the texture resident and the most recently used. False when there is no room. */
  #admit(texture: Texture, run: DrawRun): boolean {
    const isResident = this.#places.has(texture.hash);
    const place = this.#places.get(texture.hash) ?? this.#findRoom(rowsOf([texture]), run);
    if (!place) return false;
    if (!isResident) this.#table.write(place.firstRow, texture.texels);
    this.#places.delete(texture.hash);
    this.#places.set(texture.hash, place);
    return true;
  }

  /** A texture that changes with each frame keeps its size, so it takes the place of its earlier version. */
  #findRoom(rows: number, run: DrawRun): TableRows | null {
    if (this.#usedRows + rows <= this.texture.height) {
      this.#usedRows += rows;
      return { firstRow: this.#usedRows - rows, rows };
    }
    for (const [hash, place] of this.#places) {
      if (place.rows !== rows || run.textures.has(hash)) continue;
      this.#places.delete(hash);
      return place;
    }
    return null;
  }
}
