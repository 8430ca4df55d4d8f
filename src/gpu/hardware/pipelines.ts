import { remember } from '../../core/collections.ts';
import type { Draw } from '../../frame/frame.ts';
import { blendFactors, blendName, type Cull, pipelineKey } from '../../frame/pipeline.ts';
import { dispatch, loadShader } from '../device.ts';
import { packAlphaTest, packCombiner } from '../packing.ts';
import { Z_BIAS_STEP } from '../vertex-stage.ts';
import { VERTEX_LAYOUT } from './mesh.ts';

export const COLOR_FORMAT = 'rgba8unorm';

/** With clockwise as the front. */
const CULL_MODES: Record<Cull, GPUCullMode> = { none: 'none', clockwise: 'front', 'counter-clockwise': 'back' };

/** Render pipelines by state, each with a shader that is specialised for its combiner and its tests. */
export class Pipelines {
  /** Texture and sampler of stage 0, then of stage 1. */
  readonly stagesLayout: GPUBindGroupLayout;
  readonly #device: GPUDevice;
  readonly #module: GPUShaderModule;
  readonly #cache = new Map<string, GPURenderPipeline>();

  constructor(device: GPUDevice) {
    this.#device = device;
    this.#module = loadShader(device, ['state', 'hardware']);
    const stage = [{ texture: {} }, { sampler: {} }];
    this.stagesLayout = device.createBindGroupLayout({
      label: 'texture stages',
      entries: [...stage, ...stage].map((entry, binding) => ({
        ...entry,
        binding,
        visibility: GPUShaderStage.FRAGMENT,
      })),
    });
  }

  for(draw: Draw, depthFormat: GPUTextureFormat): GPURenderPipeline {
    const [step0, step1, step2, step3] = packCombiner(draw.combiner);
    const constants = {
      ...{ step0, step1, step2, step3 },
      alphaTest: packAlphaTest(draw.pipeline),
      isBumped: Number(draw.stages[0]?.bumpMatrix !== undefined),
      hasClipPlane: Number(draw.view.clipPlane !== null),
    };
    const label = `key ${pipelineKey(draw.pipeline)}, ${depthFormat}, constants ${Object.values(constants)}`;
    return remember(this.#cache, label, () => this.#create(label, draw, depthFormat, constants));
  }

  #create(
    label: string,
    { pipeline: { blend, depth, cull, zBias } }: Draw,
    depthFormat: GPUTextureFormat,
    constants: Record<string, number>,
  ): GPURenderPipeline {
    const [srcFactor, dstFactor] = blendFactors(blend);
    const { RED, GREEN, BLUE } = GPUColorWrite;
    return this.#device.createRenderPipeline({
      label,
      layout: this.#device.createPipelineLayout({ bindGroupLayouts: [this.stagesLayout] }),
      vertex: { module: this.#module, buffers: VERTEX_LAYOUT },
      primitive: { frontFace: 'cw', cullMode: CULL_MODES[cull] },
      depthStencil: {
        format: depthFormat,
        depthCompare: depth?.compare ?? 'always',
        depthWriteEnabled: depth?.write ?? false,
        depthBiasSlopeScale: 0 - zBias * Z_BIAS_STEP.slope,
      },
      fragment: {
        module: this.#module,
        constants,
        targets: [
          {
            format: COLOR_FORMAT,
            blend: blendName(blend) === 'opaque' ? undefined : { color: { srcFactor, dstFactor }, alpha: {} },
            writeMask: RED | GREEN | BLUE,
          },
        ],
      },
    });
  }
}

/** As in `shaders/copy-depth.wgsl`. */
const WORKGROUP_WIDTH = 64;

/** Returns a function that copies a depth texture into an `r32float` one of the same size. */
export function depthCopier(device: GPUDevice): (depth: GPUTexture, copy: GPUTexture) => void {
  const visibility = GPUShaderStage.COMPUTE;
  const layout = device.createBindGroupLayout({
    entries: [
      { binding: 0, visibility, texture: { sampleType: 'unfilterable-float' } },
      { binding: 1, visibility, storageTexture: { format: 'r32float' } },
    ],
  });
  const pipeline = device.createComputePipeline({
    label: 'depth copy',
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    compute: { module: loadShader(device, ['copy-depth']) },
  });
  return (depth, copy) =>
    dispatch(device, pipeline, [[depth, copy]], Math.ceil(depth.width / WORKGROUP_WIDTH), depth.height);
}
