import { remember } from '../../core/collections.ts';
import type { Draw, Stage } from '../../frame/frame.ts';
import { type AddressMode, createTexture, filterModes, filterText } from '../../frame/texture.ts';
import { bindGroup, submit } from '../device.ts';
import { packRgba } from '../packing.ts';
import { type Surfaces, textureSurface } from '../readback.ts';
import type { Scratch } from '../scratch.ts';
import type { RenderTarget } from '../target.ts';
import { depthRangeOf, viewportOf } from '../vertex-stage.ts';
import { mergeGeometry } from './mesh.ts';
import { COLOR_FORMAT, depthCopier, Pipelines } from './pipelines.ts';
import { TextureCache } from './textures.ts';

/** Bound where a combiner reads no texture. */
const UNUSED: Stage = {
  texture: createTexture({ name: 'unused', width: 1, height: 1, levelCount: 1, texels: new Uint8Array(4) }),
  filter: 'trilinear',
  address: 'repeat',
};

const DEPTH_FORMATS = { 16: 'depth16unorm', 32: 'depth32float' } as const;
const ADDRESS_MODES: Record<AddressMode, GPUAddressMode> = {
  repeat: 'repeat',
  mirror: 'mirror-repeat',
  clamp: 'clamp-to-edge',
};
const FILTER_MODES = { point: 'nearest', linear: 'linear' } as const;

function samplerOf({ filter, address, addressV = address }: Stage): GPUSamplerDescriptor {
  const { min, mag, mip } = filterModes(filter);
  return {
    addressModeU: ADDRESS_MODES[address],
    addressModeV: ADDRESS_MODES[addressV],
    minFilter: FILTER_MODES[min],
    magFilter: FILTER_MODES[mag],
    mipmapFilter: mip === 'linear' ? 'linear' : 'nearest',
    // The nearest level is then the first. A limit of 0 would also turn the minifying filter off.
    ...(mip === 'none' && { lodMaxClamp: 0.25 }),
  };
}

function stageKey(stage: Stage, { textureOf }: RenderTarget): string {
  const { filter, address, addressV, bumpMatrix } = stage;
  return [textureOf(stage).hash, filterText(filter), address, addressV, bumpMatrix].join();
}

/** Whether one call can make both draws. It may say no for equal state that is held in different objects. */
function sharesState(a: Draw, b: Draw): boolean {
  const sharesObjects = (['pipeline', 'view', 'combiner', 'textureFactor'] as const).every(
    (name) => a[name] === b[name],
  );
  return sharesObjects && packRgba(a.fogColor) === packRgba(b.fogColor);
}

/** Draws with the driver's render pipelines. Fast, but each driver gives its own picture. */
export class HardwareRasteriser {
  readonly #device: GPUDevice;
  readonly #scratch: Scratch;
  readonly #pipelines: Pipelines;
  readonly #textures: TextureCache;
  readonly #copyDepth: ReturnType<typeof depthCopier>;
  readonly #samplers = new Map<string, GPUSampler>();

  constructor(device: GPUDevice, scratch: Scratch) {
    this.#device = device;
    this.#scratch = scratch;
    this.#pipelines = new Pipelines(device);
    this.#textures = new TextureCache(device);
    this.#copyDepth = depthCopier(device);
  }

  draw(target: RenderTarget): Surfaces {
    const { RENDER_ATTACHMENT, COPY_SRC, TEXTURE_BINDING, STORAGE_BINDING } = GPUTextureUsage;
    const surface = (name: string, format: GPUTextureFormat, usage: number): GPUTexture =>
      this.#scratch.texture(`hardware ${target.name} ${name}`, target, format, usage);
    const color = surface('colour', COLOR_FORMAT, RENDER_ATTACHMENT | COPY_SRC);
    const depth = surface(
      `${target.depthBits}-bit depth`,
      DEPTH_FORMATS[target.depthBits],
      RENDER_ATTACHMENT | TEXTURE_BINDING,
    );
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
    if (target.name === 'offscreen') return { color: textureSurface(color), depth: textureSurface(depth) };
    this.#textures.trim();
    const copy = surface('depth copy', 'r32float', STORAGE_BINDING | COPY_SRC);
    this.#copyDepth(depth, copy);
    return { color: textureSurface(color), depth: textureSurface(copy) };
  }

  /** Neighbours of equal state make one call. */
  #record(pass: GPURenderPassEncoder, target: RenderTarget): void {
    const { draws } = target;
    const groups = new Map<string, GPUBindGroup>();
    const keys = new Map<Stage, string>();
    const keyOf = (stage: Stage): string => remember(keys, stage, () => stageKey(stage, target));
    const stages = draws.map((draw) => draw.stages.map(keyOf).join());
    let firstIndex = 0;
    let indexCount = 0;
    for (const [i, draw] of draws.entries()) {
      indexCount += draw.indices.length;
      if ((stages[i] === stages[i + 1] && sharesState(draw, draws[i + 1])) || indexCount === 0) continue;
      const group = remember(groups, stages[i], () => this.#bindStages(draw, target));
      pass.setPipeline(this.#pipelines.for(draw, DEPTH_FORMATS[target.depthBits]));
      pass.setBindGroup(0, group);
      pass.setViewport(...viewportOf(draw.view, target), ...depthRangeOf(draw.view));
      pass.drawIndexed(indexCount, 1, firstIndex, 0, i);
      firstIndex += indexCount;
      indexCount = 0;
    }
  }

  #bindStages({ stages: [first = UNUSED, second = UNUSED] }: Draw, { textureOf }: RenderTarget): GPUBindGroup {
    const resources = [first, second].flatMap((stage) => {
      const sampler = samplerOf(stage);
      return [
        this.#textures.view(textureOf(stage), stage.bumpMatrix ? 'rgba8snorm' : 'rgba8unorm'),
        remember(this.#samplers, JSON.stringify(sampler), () => this.#device.createSampler(sampler)),
      ];
    });
    return bindGroup(this.#device, this.#pipelines.stagesLayout, resources);
  }
}
