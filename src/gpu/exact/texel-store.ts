import type { Texture } from '../../core/texture.ts';
import type { BoundDraw } from '../target.ts';
import { TABLE_WIDTH, Table } from './table.ts';

/** 128 MiB. Draws that read more are drawn in several runs. */
const MAX_ROWS = 8192;
/** Room for the textures that change with each frame, as a share of what one run reads. */
const HEADROOM = 1.5;

/** Draws in order, and the textures that they read by hash. */
export interface Run {
  readonly draws: BoundDraw[];
  readonly textures: Map<string, Texture>;
}

function rowsOf(textures: readonly Texture[]): number {
  return textures.reduce((rows, { texels }) => rows + Math.ceil(texels.length / 4 / TABLE_WIDTH), 0);
}

/** All textures in one table, each from the start of a row. When it is full it starts afresh. */
export class TexelStore {
  readonly #table: Table;
  readonly #maxRows: number;
  readonly #firstRows = new Map<string, number>();
  #usedRows = 0;

  constructor(device: GPUDevice) {
    this.#table = new Table(device, 'texels', 'rgba8uint');
    this.#maxRows = Math.min(MAX_ROWS, device.limits.maxTextureDimension2D);
  }

  get texture(): GPUTexture {
    return this.#table.texture;
  }

  /** Splits draws so that the textures of each part fit. Nearly always there is one part. */
  runs(draws: readonly BoundDraw[]): Run[] {
    let run: Run = { draws: [], textures: new Map() };
    let rows = 0;
    const runs = [run];
    for (const draw of draws) {
      const textures = draw.stages.map((stage) => stage.texture);
      rows += rowsOf(textures.filter(({ hash }) => !run.textures.has(hash)));
      if (rows > this.#maxRows) {
        run = { draws: [], textures: new Map() };
        rows = rowsOf(textures);
        runs.push(run);
      }
      run.draws.push(draw);
      for (const texture of textures) run.textures.set(texture.hash, texture);
    }
    return runs;
  }

  load(run: Run): void {
    const textures = [...run.textures.values()];
    const missing = (): Texture[] => textures.filter(({ hash }) => !this.#firstRows.has(hash));
    if (this.#usedRows + rowsOf(missing()) > this.texture.height) {
      this.#firstRows.clear();
      this.#usedRows = 0;
      this.#table.reserve(TABLE_WIDTH * Math.min(HEADROOM * rowsOf(textures), this.#maxRows));
    }
    for (const texture of missing()) {
      this.#table.write(this.#usedRows, texture.texels);
      this.#firstRows.set(texture.hash, this.#usedRows);
      this.#usedRows += rowsOf([texture]);
    }
  }

  /** Where a texture of the loaded run starts. */
  firstTexel({ hash, name }: Texture): number {
    const row = this.#firstRows.get(hash);
    if (row === undefined) throw new Error(`texture ${name} is not on the device`);
    return TABLE_WIDTH * row;
  }
}
