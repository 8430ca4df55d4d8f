import type { Picture, Size } from '../../core/picture.ts';
import { createTexture } from '../../core/texture.ts';
import type { Draw, Frame, Stage } from '../../frame/frame.ts';
import { bindGroup, loadShader, readTexture, submit } from '../device.ts';
import type { Rendered } from '../rendered.ts';
import { mergeGeometry } from './mesh.ts';
import { COLOR_FORMAT, DEPTH_FORMAT, Pipelines } from './pipelines.ts';
import { TextureCache } from './textures.ts';

/** Bound where a combiner reads no texture. */
const UNUSED = createTexture({ name: 'unused', width: 1, height: 1, levelCount: 1, texels: new Uint8Array(4) });

/** Draws with the driver's render pipelines. Fast, but each driver gives its own picture. */
export class HardwareRasteriser {
  readonly #device: GPUDevice;
  readonly #pipelines: Pipelines;
  readonly #textures: TextureCache;
  readonly #samplers: Record<Stage['address'], GPUSampler>;
  #truncation: GPURenderPipeline | undefined;
  /** Released when the frame ends. */
  readonly #transients: (GPUTexture | GPUBuffer)[] = [];

  constructor(device: GPUDevice) {
    this.#device = device;
    this.#pipelines = new Pipelines(device);
    this.#textures = new TextureCache(device);
    const linear = { minFilter: 'linear', magFilter: 'linear', mipmapFilter: 'linear' } as const;
    this.#samplers = {
      repeat: device.createSampler({ label: 'repeat', ...linear, addressModeU: 'repeat', addressModeV: 'repeat' }),
      clamp: device.createSampler({ label: 'clamp', ...linear }),
    };
  }

  async render(frame: Frame): Promise<Rendered> {
    try {
      const reflection = frame.reflectionSide === null ? null : this.#drawReflection(frame, frame.reflectionSide);
      const draws = frame.draws.filter(({ pass }) => pass !== 'reflection');
      const { color, depth } = this.#drawTarget({ ...frame, draws }, reflection?.createView());
      return {
        picture: await this.#readPicture(color),
        depth: new Float32Array((await readTexture(this.#device, depth)).buffer),
        reflection: reflection && (await this.#readPicture(reflection)),
        owners: null,
        overdraw: null,
      };
    } finally {
      for (const resource of this.#transients.splice(0)) resource.destroy();
      this.#textures.endFrame();
    }
  }

  #drawReflection(frame: Frame, side: number): GPUTexture {
    const draws = frame.draws.filter(({ pass }) => pass === 'reflection');
    const { color } = this.#drawTarget({ ...frame, width: side, height: side, draws });
    const copy = this.#target('reflection copy', color, COLOR_FORMAT);
    this.#truncation ??= this.#createTruncation();
    const pipeline = this.#truncation;
    submit(this.#device, (encoder) => {
      const pass = encoder.beginRenderPass({ colorAttachments: [{ view: copy, loadOp: 'clear', storeOp: 'store' }] });
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, bindGroup(this.#device, pipeline.getBindGroupLayout(0), [color]));
      pass.draw(3);
      pass.end();
    });
    return copy;
  }

  #createTruncation(): GPURenderPipeline {
    const module = loadShader(this.#device, ['rgb565', 'hardware/copy']);
    return this.#device.createRenderPipeline({
      label: 'RGB565 copy',
      layout: 'auto',
      vertex: { module },
      fragment: { module, targets: [{ format: COLOR_FORMAT }] },
    });
  }

  #drawTarget(frame: Frame, reflection?: GPUTextureView): { color: GPUTexture; depth: GPUTexture } {
    const color = this.#target('colour', frame, COLOR_FORMAT);
    const depth = this.#target('depth', frame, DEPTH_FORMAT);
    const clearValue = [...frame.clearColor.map((byte) => byte / 255), 1];
    const { vertexArrays, indices } = mergeGeometry(frame.draws, frame);
    submit(this.#device, (encoder) => {
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view: color, clearValue, loadOp: 'clear', storeOp: 'store' }],
        depthStencilAttachment: { view: depth, depthClearValue: 1, depthLoadOp: 'clear', depthStoreOp: 'store' },
      });
      for (const [slot, array] of vertexArrays.entries()) {
        pass.setVertexBuffer(slot, this.#buffer('vertices', array, GPUBufferUsage.VERTEX));
      }
      pass.setIndexBuffer(this.#buffer('indices', indices, GPUBufferUsage.INDEX), 'uint32');
      this.#record(pass, frame, reflection);
      pass.end();
    });
    return { color, depth };
  }

  #record(pass: GPURenderPassEncoder, { width, height, draws }: Frame, reflection?: GPUTextureView): void {
    const groups = new Map<string, GPUBindGroup>();
    const stagesOf = (draw: Draw): string =>
      draw.combiner + draw.stages.map(({ texture, address }) => address + (texture === 'reflection' || texture.hash));
    const states = draws.map((draw) => `${draw.pipelineKey} ${draw.view.name} ${stagesOf(draw)}`);
    let firstIndex = 0;
    let indexCount = 0;
    for (const [i, draw] of draws.entries()) {
      indexCount += draw.indices.length;
      if (states[i] === states[i + 1] || indexCount === 0) continue;
      const group = groups.get(stagesOf(draw)) ?? this.#bindStages(draw, reflection);
      groups.set(stagesOf(draw), group);
      pass.setPipeline(this.#pipelines.for(draw));
      pass.setBindGroup(0, group);
      pass.setViewport(0, 0, width, height, ...draw.view.depthRange);
      pass.drawIndexed(indexCount, 1, firstIndex);
      firstIndex += indexCount;
      indexCount = 0;
    }
  }

  #bindStages({ stages, combiner }: Draw, reflection?: GPUTextureView): GPUBindGroup {
    const resources = [0, 1].flatMap((index) => {
      const { texture, address } = stages[index] ?? { texture: UNUSED, address: 'repeat' };
      const format = combiner === 'bump-environment' && index === 0 ? 'rgba8snorm' : 'rgba8unorm';
      const view = texture === 'reflection' ? reflection : this.#textures.view(texture, format);
      if (!view) throw new Error('a draw reads the reflection target before there is one');
      return [view, this.#samplers[address]];
    });
    return bindGroup(this.#device, this.#pipelines.stagesLayout, resources);
  }

  #target(label: string, { width, height }: Size, format: GPUTextureFormat): GPUTexture {
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_SRC;
    const texture = this.#device.createTexture({ label, size: [width, height], format, usage });
    this.#transients.push(texture);
    return texture;
  }

  #buffer(label: string, data: ArrayBufferView<ArrayBuffer>, usage: number): GPUBuffer {
    const buffer = this.#device.createBuffer({ label, size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
    this.#device.queue.writeBuffer(buffer, 0, data);
    this.#transients.push(buffer);
    return buffer;
  }

  async #readPicture(texture: GPUTexture): Promise<Picture> {
    return { width: texture.width, height: texture.height, pixels: await readTexture(this.#device, texture) };
  }
}
