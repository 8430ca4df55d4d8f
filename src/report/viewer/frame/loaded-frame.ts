/** Unpacks what the page holds, each part when it is first needed. */
import { bytesOf, once, remember } from '../../../core/collections.ts';
import type { DumpPipeline, DumpTexture } from '../../../frame/dump-schema.ts';
import type { Draw, Frame, TargetName } from '../../../frame/frame.ts';
import { drawOf, pipelineOf } from '../../../frame/frame-of-dump.ts';
import { levelOf, type Texture } from '../../../frame/texture.ts';
import { traceOnCpu } from '../../../gpu/exact/cpu-trace.ts';
import type { Fragment } from '../../../gpu/exact/fragment.ts';
import { targetOf } from '../../../gpu/target.ts';
import type { Point, Size } from '../../../image/picture.ts';
import type { BlockId, PageFrame, PageTexture } from '../../frame-page/data.ts';
import { unpackColors, unpackWords } from '../../frame-page/packing.ts';
import { RUN_STRIDE } from '../../frame-page/pixel-changes.ts';
import { Playback } from '../../frame-page/playback.ts';
import { byId } from '../shell.tsx';
import { DrawNodes } from './draw-nodes.ts';

/** Stands for the finished reflection where a texture's hash is expected. */
const REFLECTION = 'reflection';

export async function readBlock(id: BlockId): Promise<ArrayBuffer> {
  try {
    // Several times as fast as fetching a data URL.
    const text = atob(byId(id).textContent);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    return await new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream('deflate'))).arrayBuffer();
  } catch (error) {
    if (error instanceof RangeError) throw error;
    throw new Error('A part of this page cannot be read. Write it again with inspect --html.');
  }
}

const readBytes = async (id: BlockId): Promise<Uint8Array> => new Uint8Array(await readBlock(id));

async function unpackTexture({ block, ...description }: PageTexture): Promise<Texture> {
  return { ...description, texels: bytesOf(unpackColors(await readBytes(block))) };
}

/** A texture that the chosen draws read. */
export interface UsedTexture extends Omit<Texture, 'texels'> {
  readonly draws: number[];
  /** It is a bump map, whose bytes run from −128 to 127. */
  readonly isSigned: boolean;
  /** Unpacks its texels. */
  load(): Promise<Texture>;
}

export class LoadedFrame {
  readonly data: PageFrame;
  /** The chosen draws in the order in which they are made: those of the reflection first. */
  readonly order: readonly number[];
  readonly nodes: DrawNodes;
  /** By hash, in the order of their first use. */
  readonly textures = new Map<string, UsedTexture>();
  readonly #playbacks = new Map<TargetName, Promise<Playback>>();
  readonly #geometry = once(() => readBlock(this.data.geometry));
  readonly #reflection = once(async (): Promise<Texture> => {
    const { width, height, pixels } = (await this.playback('offscreen')).picture('color');
    return { name: REFLECTION, hash: REFLECTION, width, height, levelCount: 1, texels: pixels };
  });

  constructor(data: PageFrame, textures: readonly PageTexture[]) {
    this.data = data;
    this.order = ['offscreen', 'main'].flatMap((name) => data.chosen.filter((draw) => this.targetOf(draw) === name));
    this.nodes = new DrawNodes(data.dump.draws, this.order);
    const byHash = new Map(textures.map((texture) => [texture.hash, texture]));
    for (const draw of this.order) {
      for (const { name, hash: own, bumpMatrix } of data.dump.draws[draw].textures) {
        const hash = own ?? REFLECTION;
        const packed = byHash.get(hash);
        const { width, height, levelCount } = packed ?? { ...this.sizeOf('offscreen'), levelCount: 1 };
        const load = packed ? once(() => unpackTexture(packed)) : this.#reflection;
        const used = { name, hash, width, height, levelCount, isSigned: Boolean(bumpMatrix), draws: [], load };
        const { draws } = remember(this.textures, hash, (): UsedTexture => used);
        if (draws.at(-1) !== draw) draws.push(draw);
      }
    }
  }

  targetOf(draw: number): TargetName {
    return this.data.dump.draws[draw].target;
  }

  sizeOf(target: TargetName): Size {
    return (target === 'offscreen' && this.data.dump.device.offscreen) || this.data.dump.camera;
  }

  lastDrawTo(target: TargetName): number | undefined {
    return this.order.findLast((draw) => this.targetOf(draw) === target);
  }

  pipelineOf(draw: number): DumpPipeline {
    const { pipelines, draws } = this.data.dump;
    return pipelines.find(({ key }) => key === draws[draw].pipelineKey) as DumpPipeline;
  }

  playback(target: TargetName): Promise<Playback> {
    return remember(this.#playbacks, target, async () => {
      const stretches = this.data.changes[target].map(async ({ starts, runs, colors }) => {
        const [first, words, bytes] = await Promise.all([readBlock(starts), readBytes(runs), readBytes(colors)]);
        return { starts: new Uint32Array(first), runs: unpackWords(words, RUN_STRIDE), colors: unpackColors(bytes) };
      });
      return new Playback(targetOf(this.#frameWith([]), target, null), await Promise.all(stretches));
    });
  }

  textureOf({ hash }: DumpTexture): UsedTexture {
    return this.textures.get(hash ?? REFLECTION) as UsedTexture;
  }

  /** Without `textures`, the draws have no stages. */
  async draws(numbers: readonly number[], textures?: ReadonlyMap<string, Texture>): Promise<Draw[]> {
    const geometry = await this.#geometry();
    const { dump, buffers } = this.data;
    const contents = {
      buffer: (hash: string) => geometry.slice(...buffers[hash]),
      texture: (_: string, hash: string) => textures?.get(hash) as Texture,
    };
    return numbers.map((draw) => {
      const stored = textures ? dump.draws[draw] : { ...dump.draws[draw], textures: [] };
      const view = { name: stored.matrices.view, ...dump.camera.views[stored.matrices.view] };
      return drawOf(stored, view, pipelineOf(this.pipelineOf(draw)), contents);
    });
  }

  /** The fragments of these draws on a pixel. They must be all the draws that cover it. */
  async trace(target: TargetName, numbers: readonly number[], pixel: Point): Promise<Fragment[]> {
    const stages = numbers.flatMap((draw) => this.data.dump.draws[draw].textures);
    const loaded = await Promise.all(stages.map((stage) => this.textureOf(stage).load()));
    const textures = new Map(loaded.map((texture) => [texture.hash, texture]));
    const reflection = textures.get(REFLECTION);
    const frame = this.#frameWith(await this.draws(numbers, textures));
    const fragments = traceOnCpu(targetOf(frame, target, reflection ? levelOf(reflection, 0) : null), pixel);
    return fragments.map((fragment) => ({ ...fragment, draw: numbers[fragment.draw] }));
  }

  #frameWith(draws: readonly Draw[]): Frame {
    const { camera, device } = this.data.dump;
    return { width: camera.width, height: camera.height, clearColor: camera.clearColor, ...device, draws };
  }
}
