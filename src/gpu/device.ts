import { readFileSync } from 'node:fs';
import { DeviceError, DeviceLostError } from '../core/errors.ts';
import { packagePath } from '../core/package-root.ts';

const ERROR_FILTERS = ['validation', 'out-of-memory', 'internal'] as const;

const losses = new WeakMap<GPUDevice, GPUDeviceLostInfo | null>();

/**
 * Runs `work`, and throws as a `DeviceError` what Dawn would only print before it hands back a blank picture. If the
 * device has no complaint, what `work` threw is passed on as it is.
 */
export async function checked<Result>(device: GPUDevice, work: () => Promise<Result>): Promise<Result> {
  if (!losses.has(device)) {
    losses.set(device, null);
    void device.lost.then((loss) => losses.set(device, loss));
  }
  for (const filter of ERROR_FILTERS) device.pushErrorScope(filter);
  const [outcome] = await Promise.allSettled([work()]);
  const errors = await Promise.all(ERROR_FILTERS.map(() => device.popErrorScope()));
  const loss = losses.get(device);
  if (loss) throw new DeviceLostError(`the device was lost: ${loss.message}`);
  const error = errors.find((error) => error !== null);
  if (error) throw new DeviceError(`the device refused the frame: ${error.message}`);
  if (outcome.status === 'rejected') throw outcome.reason;
  return outcome.value;
}

/** WGSL has no imports, so a module is its files under `shaders/`, joined. */
export function loadShader(device: GPUDevice, files: readonly string[]): GPUShaderModule {
  const code = files.map((file) => readFileSync(packagePath('shaders', `${file}.wgsl`), 'utf8')).join('\n');
  return device.createShaderModule({ label: files.join(' + '), code });
}

export function submit(device: GPUDevice, record: (encoder: GPUCommandEncoder) => void): void {
  const encoder = device.createCommandEncoder();
  record(encoder);
  device.queue.submit([encoder.finish()]);
}

/** Each dispatch is submitted alone, so that the system can let other work in between. */
export function dispatch(
  device: GPUDevice,
  pipeline: GPUComputePipeline,
  groups: readonly GPUBindingResource[][],
  across: number,
  down: number = 1,
): void {
  submit(device, (encoder) => {
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    for (const [index, resources] of groups.entries())
      pass.setBindGroup(index, bindGroup(device, pipeline.getBindGroupLayout(index), resources));
    pass.dispatchWorkgroups(across, down);
    pass.end();
  });
}

export function bindGroup(
  device: GPUDevice,
  layout: GPUBindGroupLayout,
  resources: readonly GPUBindingResource[],
): GPUBindGroup {
  return device.createBindGroup({ layout, entries: resources.map((resource, binding) => ({ binding, resource })) });
}
