import type { RenderTarget } from '../target.ts';
import { PrimitiveAssembly } from './assembly.ts';
import { type DrawRecord, drawRecorder } from './draw-record.ts';
import type { ScreenTriangle } from './screen-triangle.ts';
import { Table } from './table.ts';
import { TexelStore } from './texel-store.ts';
import { TileLists } from './tile-lists.ts';
import { type TileRun, tileRuns } from './tile-runs.ts';
import { TriangleRecords } from './triangle-records.ts';

/** As many of a target's triangles as the tables hold at once. */
interface TriangleBatch {
  readonly tables: readonly GPUTexture[];
  readonly runs: readonly TileRun[];
}

/** Feeds a target's triangles to the device, one batch at a time. */
export class Batches {
  readonly #assembly = new PrimitiveAssembly();
  readonly #records = new TriangleRecords();
  readonly #lists = new TileLists();
  readonly #texels: TexelStore;
  readonly #tiles: Table;
  readonly #entries: Table;
  readonly #triangles: Table;

  constructor(device: GPUDevice) {
    this.#texels = new TexelStore(device);
    this.#tiles = new Table(device, 'tiles', 'rgba32uint');
    this.#entries = new Table(device, 'entries', 'rgba32uint');
    this.#triangles = new Table(device, 'triangles', 'rgba32uint');
  }

  /** Calls `dispatch` at least once. It must submit its work before it returns, since the tables are reused. */
  each(target: RenderTarget, dispatch: (batch: TriangleBatch) => void): void {
    const records = this.#records;
    const lists = this.#lists;
    let isFirst = true;
    const flush = (): void => {
      const { tiles, entries } = lists.take();
      this.#tiles.fill(tiles);
      this.#entries.fill(entries);
      this.#triangles.fill(records.take());
      const tables = [this.#tiles, this.#entries, this.#triangles, this.#texels].map((table) => table.texture);
      dispatch({ tables, runs: tileRuns(tiles, isFirst) });
      isFirst = false;
    };
    lists.start(target);
    for (const run of this.#texels.runs(target)) {
      this.#texels.load(run, target);
      const recordAt = drawRecorder(target, this.#texels);
      let at = run.first;
      let record: DrawRecord | null = null;
      const add = (triangle: ScreenTriangle): void => {
        if (records.isFull || lists.isFull) flush();
        if (!lists.add(triangle, records.nextRow)) return;
        record ??= recordAt(at);
        records.add(triangle, record);
      };
      for (; at < run.end; at++, record = null) this.#assembly.assemble(target.draws[at], target, add);
      flush();
    }
  }
}
