import { bindGroup, loadShader, submit } from '../device.ts';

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
    submit(device, (encoder) => {
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, bindGroup(device, layout, [depth, copy]));
      pass.dispatchWorkgroups(Math.ceil(depth.width / WORKGROUP_WIDTH), depth.height);
      pass.end();
    });
}
