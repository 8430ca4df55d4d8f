import { remember } from '../../core/collections.ts';
import { BUMP_SCALE, COMBINERS, type Draw } from '../../frame/frame.ts';
import { Blend, Cull, Depth, pipelineState } from '../../frame/pipeline-key.ts';
import { loadShader } from '../device.ts';
import { DECAL_BIAS } from '../vertex-stage.ts';
import { VERTEX_LAYOUT } from './mesh.ts';

export const COLOR_FORMAT = 'rgba8unorm';
export const DEPTH_FORMAT = 'depth32float';

const BLENDS: Record<number, GPUBlendComponent | undefined> = {
  [Blend.Alpha]: { srcFactor: 'src-alpha', dstFactor: 'one-minus-src-alpha' },
  [Blend.Add]: { srcFactor: 'src-alpha', dstFactor: 'one' },
  [Blend.Multiply]: { srcFactor: 'zero', dstFactor: 'src' },
  [Blend.Multiply2x]: { srcFactor: 'dst', dstFactor: 'src' },
};

/** With clockwise as the front. */
const CULL_MODES: Record<number, GPUCullMode> = {
  [Cull.None]: 'none',
  [Cull.Clockwise]: 'front',
  [Cull.CounterClockwise]: 'back',
};

/** Render pipelines by pipeline key, each specialised for its combiner and for the use of a clip plane. */
export class Pipelines {
  /** Texture and sampler of stage 0, then of stage 1. */
  readonly stagesLayout: GPUBindGroupLayout;
  readonly #device: GPUDevice;
  readonly #module: GPUShaderModule;
  readonly #cache = new Map<string, GPURenderPipeline>();

  constructor(device: GPUDevice) {
    this.#device = device;
    this.#module = loadShader(device, ['combiners', 'hardware']);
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

  for(draw: Draw): GPURenderPipeline {
    const label = `key ${draw.pipelineKey}, ${draw.combiner}${draw.view.clipPlane ? ', clipped' : ''}`;
    return remember(this.#cache, label, () => this.#create(label, draw));
  }

  #create(label: string, { pipelineKey, combiner, view }: Draw): GPURenderPipeline {
    const { blend, depth, cull, alphaTest, decalBias } = pipelineState(pipelineKey);
    const color = BLENDS[blend];
    const { RED, GREEN, BLUE } = GPUColorWrite;
    return this.#device.createRenderPipeline({
      label,
      layout: this.#device.createPipelineLayout({ bindGroupLayouts: [this.stagesLayout] }),
      vertex: { module: this.#module, buffers: VERTEX_LAYOUT },
      primitive: { frontFace: 'cw', cullMode: CULL_MODES[cull] },
      depthStencil: {
        format: DEPTH_FORMAT,
        depthCompare: depth === Depth.Off ? 'always' : 'less-equal',
        depthWriteEnabled: depth === Depth.TestAndWrite,
        depthBiasSlopeScale: decalBias ? -DECAL_BIAS.slope : 0,
      },
      fragment: {
        module: this.#module,
        constants: {
          combiner: COMBINERS.indexOf(combiner),
          alphaTest: Number(alphaTest),
          hasClipPlane: Number(view.clipPlane !== null),
          bumpScale: BUMP_SCALE,
        },
        targets: [{ format: COLOR_FORMAT, blend: color && { color, alpha: {} }, writeMask: RED | GREEN | BLUE }],
      },
    });
  }
}
