import { remember } from '../../core/collections.ts';
import type { Stage } from '../../frame/frame.ts';
import { createTexture } from '../../frame/texture.ts';
import { bindGroup, submit } from '../device.ts';
import type { Surfaces } from '../rendered.ts';
import type { Scratch } from '../scratch.ts';
import type { BoundDraw, Target } from '../target.ts';
import { depthCopier } from './depth-copy.ts';
import { mergeGeometry } from './mesh.ts';
import { COLOR_FORMAT, DEPTH_FORMAT, Pipelines } from './pipelines.ts';
import { TextureCache } from './textures.ts';

/** Bound where a combiner reads no texture. */
const UNUSED = createTexture({ name: 'unused', width: 1, height: 1, levelCount: 1, texels: new Uint8Array(4) });

/** Draws with the driver's render pipelines. Fast, but each driver gives its own picture. */
export class HardwareRasteriser {
  readonly #device: GPUDevice;
  readonly #scratch: Scratch;
  readonly #pipelines: Pipelines;
  readonly #textures: TextureCache;
  readonly #copyDepth: ReturnType<typeof depthCopier>;
  readonly #samplers: Record<Stage['address'], GPUSampler>;

  constructor(device: GPUDevice, scratch: Scratch) {
    this.#device = device;
    this.#scratch = scratch;
    this.#pipelines = new Pipelines(device);
    this.#textures = new TextureCache(device);
    this.#copyDepth = depthCopier(device);
    const linear = { minFilter: 'linear', magFilter: 'linear', mipmapFilter: 'linear' } as const;
    this.#samplers = {
      repeat: device.createSampler({ label: 'repeat', ...linear, addressModeU: 'repeat', addressModeV: 'repeat' }),
      clamp: device.createSampler({ label: 'clamp', ...linear }),
    };
  }

  draw(target: Target): Surfaces {
    const { RENDER_ATTACHMENT, COPY_SRC, TEXTURE_BINDING, STORAGE_BINDING } = GPUTextureUsage;
    const surface = (name: string, format: GPUTextureFormat, usage: number): GPUTexture =>
      this.#scratch.texture(`hardware ${target.name} ${name}`, target, format, usage);
    const color = surface('colour', COLOR_FORMAT, RENDER_ATTACHMENT | COPY_SRC);
    const depth = surface('depth', DEPTH_FORMAT, RENDER_ATTACHMENT | TEXTURE_BINDING);
    const clearValue = [...target.clearColor.map((byte) => byte / 255), 1];
    const { vertexArrays, indices } = mergeGeometry(target.draws, target);
    submit(this.#device, (encoder) => {
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view: color, clearValue, loadOp: 'clear', storeOp: 'store' }],
        depthStencilAttachment: { view: depth, depthClearValue: 1, depthLoadOp: 'clear', depthStoreOp: 'store' },
      });
      for (const [slot, array] of vertexArrays.entries()) {
        pass.setVertexBuffer(slot, this.#scratch.filledBuffer(`vertices ${slot}`, array, GPUBufferUsage.VERTEX));
      }
      pass.setIndexBuffer(this.#scratch.filledBuffer('indices', indices, GPUBufferUsage.INDEX), 'uint32');
      this.#record(pass, target);
      pass.end();
    });
    if (target.name === 'reflection') return { color, depth };
    this.#textures.trim();
    const copy = surface('depth copy', 'r32float', STORAGE_BINDING | COPY_SRC);
    this.#copyDepth(depth, copy);
    return { color, depth: copy };
  }

  /** Neighbours of equal state make one call. */
  #record(pass: GPURenderPassEncoder, { width, height, draws }: Target): void {
    const groups = new Map<string, GPUBindGroup>();
    const stages = draws.map((draw) => draw.combiner + draw.stages.map((stage) => stage.address + stage.texture.hash));
    const states = draws.map((draw, i) => `${draw.pipelineKey} ${draw.view.name} ${stages[i]}`);
    let firstIndex = 0;
    let indexCount = 0;
    for (const [i, draw] of draws.entries()) {
      indexCount += draw.indices.length;
      if (states[i] === states[i + 1] || indexCount === 0) continue;
      const group = remember(groups, stages[i], () => this.#bindStages(draw));
      pass.setPipeline(this.#pipelines.for(draw));
      pass.setBindGroup(0, group);
      pass.setViewport(0, 0, width, height, ...draw.view.depthRange);
      pass.drawIndexed(indexCount, 1, firstIndex);
      firstIndex += indexCount;
      indexCount = 0;
    }
  }

  #bindStages({ stages, combiner }: BoundDraw): GPUBindGroup {
    const resources = [0, 1].flatMap((index) => {
      const { texture, address } = stages[index] ?? { texture: UNUSED, address: 'repeat' };
      const format = combiner === 'bump-environment' && index === 0 ? 'rgba8snorm' : 'rgba8unorm';
      return [this.#textures.view(texture, format), this.#samplers[address]];
    });
    return bindGroup(this.#device, this.#pipelines.stagesLayout, resources);
  }
}
