import { DeviceError } from '../../core/errors.ts';
import { IDENTITY } from '../../core/math.ts';
import { type Frame, RASTERS } from '../../frame/frame.ts';
import { PLAIN_PIPELINE } from '../../frame/pipeline.ts';
import { createTexture } from '../../frame/texture.ts';
import { withRenderer } from '../draw.ts';

const SIDE = 64;
const BLUE = 200;
/** Drivers round in their own ways. */
const TOLERANCE = 2;

/** A textured square whose red rises to the right and whose green rises downwards. */
function testFrame(): Frame {
  const texels = Uint8Array.of(255, 255, BLUE, 255);
  const texture = createTexture({ name: 'test', width: 1, height: 1, levelCount: 1, texels });
  const corners = [0, 1].flatMap((y) => [0, 1].map((x) => ({ x, y })));
  const square = {
    target: 'main',
    pass: 'opaque',
    label: { object: 'test', part: 'square', material: null, materialPhase: null, sortKey: null, firstIndex: 0 },
    pipeline: PLAIN_PIPELINE,
    combiner: 'modulate',
    view: { name: 'test', clipFromWorld: IDENTITY, depthRange: [0, 1], clipPlane: null },
    world: IDENTITY,
    positions: Float32Array.from(corners.flatMap(({ x, y }) => [2 * x - 1, 1 - 2 * y, 0.5])),
    uvs: new Float32Array(4 * corners.length),
    colors: Uint8Array.from(corners.flatMap(({ x, y }) => [255 * x, 255 * y, 255, 255, 0, 0, 0, 255])),
    indices: Uint16Array.of(0, 1, 2, 2, 1, 3),
    fogColor: [0, 0, 0],
    stages: [{ texture, filter: 'trilinear', address: 'repeat' }],
  } as const;
  return {
    width: SIDE,
    height: SIDE,
    clearColor: [0, 0, 0],
    colorFormat: 'rgb888',
    depthBits: 32,
    offscreen: null,
    draws: [square],
  };
}

/** Throws unless both rasterisers draw the test frame rightly on this adapter. */
export function testAdapterTask(adapter: string): Promise<void> {
  return withRenderer(adapter, async (renderer) => {
    for (const raster of RASTERS) {
      const { pixels } = (await renderer.render(testFrame(), { raster })).picture;
      for (let at = 0; at < SIDE * SIDE; at++) {
        const [x, y] = [at % SIDE, Math.floor(at / SIDE)];
        const expected = [(255 * x) / SIDE, (255 * y) / SIDE, BLUE];
        if (expected.every((value, channel) => Math.abs(pixels[4 * at + channel] - value) <= TOLERANCE)) continue;
        throw new DeviceError(`--raster ${raster} drew pixel ${x},${y} of the test frame wrongly; update the driver`);
      }
    }
  });
}
