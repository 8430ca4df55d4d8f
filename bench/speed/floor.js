// The least that any renderer on Dawn must do: open a device, clear a target, read it back and write a PNG.
// It is JavaScript so that a bare Node runs it. Arguments: Dawn's backend, a real frame's raw pixels, the PNG to write.
import { readFileSync, writeFileSync } from 'node:fs';
import { create, globals } from 'webgpu';
import { encodePng } from '../../dist/js/png.js';

const [backend, rawFrame, output] = process.argv.slice(2);
const [width, height] = [1280, 1024];
const { GPUBufferUsage, GPUMapMode, GPUTextureUsage } = globals;
process.env.EGL_PLATFORM ??= 'surfaceless';

// On a global, since Dawn crashes if its instance is collected.
globalThis.gpu = create([`backend=${backend}`]);
const device = await (await globalThis.gpu.requestAdapter({ featureLevel: 'compatibility' })).requestDevice();
const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
const texture = device.createTexture({ size: [width, height], format: 'rgba8unorm', usage });
const buffer = device.createBuffer({
  size: 4 * width * height,
  usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
});

const encoder = device.createCommandEncoder();
encoder
  .beginRenderPass({ colorAttachments: [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }] })
  .end();
encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 4 * width }, [width, height]);
device.queue.submit([encoder.finish()]);
await buffer.mapAsync(GPUMapMode.READ);
buffer.getMappedRange().slice(0);

writeFileSync(output, encodePng({ width, height, pixels: readFileSync(rawFrame) }));
process.exit();
