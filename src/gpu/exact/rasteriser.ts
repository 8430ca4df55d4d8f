import { remember } from '../../core/collections.ts';
import { bindGroup, loadShader, submit } from '../device.ts';
import { packRgba } from '../packing.ts';
import { readBuffer, type Surfaces } from '../readback.ts';
import type { Scratch } from '../scratch.ts';
import type { Target } from '../target.ts';
import { Batches } from './batches.ts';
import { type Fragment, readFragments, STEP_BYTES } from './fragment.ts';
import { type FragmentLog, logLayoutOf, type Stretch } from './fragment-log.ts';
import { MAX_ENTRIES_PER_TILE, TILE, tilesAlong } from './tile-lists.ts';

const SHADERS = [
  'arithmetic',
  'tables',
  'visibility',
  'interpolate',
  'sample',
  'shade',
  'blend',
  'draw',
  'trace',
  'log',
];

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

  draw(target: Target, attribution: boolean): Surfaces {
    const [color, depth, owners, overdraw] = this.#surfaces(target, attribution ? 4 : 2);
    const outputs = attribution ? [color, depth, owners, overdraw] : [color, depth];
    const pipeline = this.#pipeline(attribution ? 'drawWithAttribution' : 'draw', target);
    this.#batches.each(target, ({ tables, isFirst, runs }) => {
      for (const { first, count } of runs) {
        this.#dispatch(pipeline, [[this.#job(target, isFirst, first), ...tables], outputs], count);
      }
    });
    return { color, depth, owners, overdraw };
  }

  async trace(target: Target, x: number, y: number): Promise<Fragment[]> {
    const size = STEP_BYTES * MAX_ENTRIES_PER_TILE;
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC;
    const logs: Promise<ArrayBuffer>[] = [];
    this.#batches.each(target, ({ tables, isFirst }) => {
      const log = this.#scratch.filledBuffer('trace', new Uint8Array(size), usage);
      const inputs = [this.#job(target, isFirst, 0, [x, y]), ...tables];
      this.#dispatch(this.#pipeline('trace', target), [inputs, this.#surfaces(target, 2), [log]], 1);
      logs.push(readBuffer(this.#device, log));
    });
    return (await Promise.all(logs)).flatMap(readFragments);
  }

  async log(target: Target, stretch: Stretch): Promise<FragmentLog> {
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
    this.#batches.each(target, ({ tables, isFirst, runs }) => {
      for (const run of runs) {
        const [first, end] = [Math.max(run.first, firstTile), Math.min(run.first + run.count, endTile)];
        if (first >= end) continue;
        const job = this.#job(target, isFirst, first, [stretch.firstPixel % target.width, top]);
        this.#dispatch(pipeline, [[job, ...tables], surfaces, [cursors, log]], end - first);
      }
    });
    const words = new Uint32Array(await readBuffer(this.#device, log));
    for (const buffer of [cursors, log]) buffer.destroy();
    return { ...stretch, words };
  }

  #surfaces(target: Target, count: number): GPUTexture[] {
    const usage = GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.COPY_SRC;
    return ['colour', 'depth', 'owners', 'overdraw']
      .slice(0, count)
      .map((name) => this.#scratch.texture(`exact ${target.name} ${name}`, target, 'r32uint', usage));
  }

  /** `Job` in `shaders/exact/tables.wgsl`. */
  #job(
    { width, clearColor }: Target,
    isFirst: boolean,
    firstTile: number,
    traced: readonly number[] = [0, 0],
  ): GPUBuffer {
    const words = Uint32Array.of(...traced, tilesAlong(width), firstTile, packRgba(clearColor), Number(isFirst), 0, 0);
    return this.#scratch.filledBuffer('job', words, GPUBufferUsage.UNIFORM);
  }

  #pipeline(entryPoint: EntryPoint, { depthBits }: Target): GPUComputePipeline {
    const descriptor = this.#describe(entryPoint, depthBits);
    return remember(this.#pipelines, descriptor.label, () => this.#device.createComputePipeline(descriptor));
  }

  #describe(entryPoint: EntryPoint, depthBits: number): GPUComputePipelineDescriptor & { label: string } {
    const compute = { module: this.#module, entryPoint, constants: { hasShortDepth: Number(depthBits === 16) } };
    return { label: `${entryPoint}, ${depthBits}-bit depth`, layout: 'auto', compute };
  }

  /** Each dispatch is submitted alone, so that the system can let other work in between. */
  #dispatch(pipeline: GPUComputePipeline, groups: readonly GPUBindingResource[][], workgroups: number): void {
    submit(this.#device, (encoder) => {
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      for (const [index, resources] of groups.entries()) {
        pass.setBindGroup(index, bindGroup(this.#device, pipeline.getBindGroupLayout(index), resources));
      }
      pass.dispatchWorkgroups(workgroups);
      pass.end();
    });
  }
}
