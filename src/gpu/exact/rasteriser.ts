import { remember } from '../../core/collections.ts';
import { dispatch, loadShader } from '../device.ts';
import { packRgba } from '../packing.ts';
import { bufferSurface, readBuffer, type Surfaces } from '../readback.ts';
import type { Scratch } from '../scratch.ts';
import type { RenderTarget } from '../target.ts';
import { Batches } from './batches.ts';
import { type Fragment, readFragments, STEP_BYTES } from './fragment.ts';
import { type FragmentLog, logLayoutOf, type Stretch } from './fragment-log.ts';
import { TILE, tilesAlong } from './tile-lists.ts';
import { MAX_SLICE_ENTRIES, type TileRun } from './tile-runs.ts';

const SHADERS = [
  'arithmetic',
  'tables',
  'visibility',
  'interpolate',
  'sample',
  'shade',
  'blend',
  'draw',
  'pixel',
  'trace',
  'log',
];

/** As in `shaders/exact/draw.wgsl`. One tile's eight rows alone would leave most lanes of a GPU idle. */
const TILES_PER_WORKGROUP = 8;

/** Surfaces hold whole tiles. */
const bytesPerRowOf = ({ width }: RenderTarget): number => 4 * TILE * tilesAlong(width);

type EntryPoint = 'draw' | 'drawWithAttribution' | 'trace' | 'logFragments';

/** Draws with a compute shader whose every result is defined, so that all adapters give the same bytes. */
export class ExactRasteriser {
  readonly #device: GPUDevice;
  readonly #module: GPUShaderModule;
  readonly #scratch: Scratch;
  readonly #batches: Batches;
  readonly #pipelines = new Map<string, GPUComputePipeline>();

  constructor(device: GPUDevice, scratch: Scratch) {
    this.#device = device;
    this.#module = loadShader(device, ['state', ...SHADERS.map((name) => `exact/${name}`)]);
    this.#scratch = scratch;
    this.#batches = new Batches(device);
  }

  /** Compiles the usual shader, on another thread where the driver can. */
  async prepare(): Promise<void> {
    const descriptor = this.#describe('draw', 32);
    if (this.#pipelines.has(descriptor.label)) return;
    this.#pipelines.set(descriptor.label, await this.#device.createComputePipelineAsync(descriptor));
  }

  draw(target: RenderTarget, attribution: boolean): Surfaces {
    const outputs = this.#surfaces(target, attribution ? 4 : 2);
    const pipeline = this.#pipeline(attribution ? 'drawWithAttribution' : 'draw', target);
    this.#batches.each(target, ({ tables, runs }) => {
      for (const run of runs) {
        const groups = [[this.#job(target, run), ...tables], bandsOf(outputs, target, run)];
        dispatch(this.#device, pipeline, groups, Math.ceil((run.end - run.first) / TILES_PER_WORKGROUP));
      }
    });
    const [color, depth, owners, overdraw] = outputs.map((buffer) =>
      bufferSurface(buffer, target, bytesPerRowOf(target)),
    );
    return { color, depth, owners, overdraw };
  }

  async trace(target: RenderTarget, x: number, y: number): Promise<Fragment[]> {
    const size = STEP_BYTES * MAX_SLICE_ENTRIES;
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC;
    const tile = Math.floor(y / TILE) * tilesAlong(target.width) + Math.floor(x / TILE);
    const [pipeline, surfaces] = [this.#pipeline('trace', target), this.#surfaces(target, 2)];
    const logs: Promise<ArrayBuffer>[] = [];
    this.#batches.each(target, ({ tables, runs }) => {
      for (const run of runsWithin(runs, tile, tile + 1)) {
        const log = this.#scratch.filledBuffer('trace', new Uint8Array(size), usage);
        const groups = [[this.#job(target, run, [x, y]), ...tables], bandsOf(surfaces, target, run), [log]];
        dispatch(this.#device, pipeline, groups, 1);
        logs.push(readBuffer(this.#device, log));
      }
    });
    return (await Promise.all(logs)).flatMap(readFragments);
  }

  async log(target: RenderTarget, stretch: Stretch): Promise<FragmentLog> {
    const { starts, wordCount } = logLayoutOf(stretch);
    if (wordCount === 0) return { ...stretch, words: new Uint32Array(0) };
    const [cursors, log] = [starts.length, wordCount].map((length) => {
      const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
      return this.#device.createBuffer({ label: 'fragment log', size: 4 * length, usage });
    });
    this.#device.queue.writeBuffer(cursors, 0, starts);
    const [top, bottom] = [0, starts.length - 1].map((at) => Math.floor((stretch.firstPixel + at) / target.width));
    const [firstTile, endTile] = [Math.floor(top / TILE), tilesAlong(bottom + 1)].map(
      (row) => row * tilesAlong(target.width),
    );
    const [pipeline, surfaces] = [this.#pipeline('logFragments', target), this.#surfaces(target, 2)];
    this.#batches.each(target, ({ tables, runs }) => {
      for (const run of runsWithin(runs, firstTile, endTile)) {
        const job = this.#job(target, run, [stretch.firstPixel % target.width, top]);
        const groups = [[job, ...tables], bandsOf(surfaces, target, run), [cursors, log]];
        dispatch(this.#device, pipeline, groups, run.end - run.first);
      }
    });
    const words = new Uint32Array(await readBuffer(this.#device, log));
    for (const buffer of [cursors, log]) buffer.destroy();
    return { ...stretch, words };
  }

  /** They are buffers, because on OpenGL ES Dawn reads a texture back by running a shader over it. */
  #surfaces(target: RenderTarget, count: number): GPUBuffer[] {
    const size = bytesPerRowOf(target) * TILE * tilesAlong(target.height);
    return ['colour', 'depth', 'owners', 'overdraw']
      .slice(0, count)
      .map((name) => this.#scratch.buffer(`exact ${name}`, size, GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC));
  }

  /** `Job` in `shaders/exact/tables.wgsl`. */
  #job({ width, clearColor }: RenderTarget, run: TileRun, traced: readonly number[] = [0, 0]): GPUBuffer {
    const tiles = [tilesAlong(width), run.first, run.end, run.skippedEntries];
    const words = Uint32Array.of(...traced, width, ...tiles, packRgba(clearColor), Number(run.clears), 0, 0, 0);
    return this.#scratch.filledBuffer('job', words, GPUBufferUsage.UNIFORM);
  }

  #pipeline(entryPoint: EntryPoint, { depthBits }: RenderTarget): GPUComputePipeline {
    const descriptor = this.#describe(entryPoint, depthBits);
    return remember(this.#pipelines, descriptor.label, () => this.#device.createComputePipeline(descriptor));
  }

  #describe(entryPoint: EntryPoint, depthBits: number): GPUComputePipelineDescriptor & { label: string } {
    const compute = { module: this.#module, entryPoint, constants: { hasShortDepth: Number(depthBits === 16) } };
    return { label: `${entryPoint}, ${depthBits}-bit depth`, layout: 'auto', compute };
  }
}

/** The rows of tiles that a run touches. A whole surface can be larger than a binding may be. */
function bandsOf(surfaces: readonly GPUBuffer[], target: RenderTarget, { first, end }: TileRun): GPUBufferBinding[] {
  const [tilesAcross, bandBytes] = [tilesAlong(target.width), TILE * bytesPerRowOf(target)];
  const offset = bandBytes * Math.floor(first / tilesAcross);
  return surfaces.map((buffer) => ({ buffer, offset, size: bandBytes * Math.ceil(end / tilesAcross) - offset }));
}

function runsWithin(runs: readonly TileRun[], firstTile: number, endTile: number): TileRun[] {
  return runs
    .map((run) => ({ ...run, first: Math.max(run.first, firstTile), end: Math.min(run.end, endTile) }))
    .filter(({ first, end }) => first < end);
}
