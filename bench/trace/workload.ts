/** A long recording and a large frame, made up for `main.ts`. */
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { fromAxes } from '../../src/core/math.ts';
import type { Draw, Frame, View } from '../../src/frame/frame.ts';
import { PLAIN_PIPELINE } from '../../src/frame/pipeline.ts';
import { createTexture } from '../../src/frame/texture.ts';
import { indexBlob, packVertices, Recorder } from '../../tests/generators/recorder.ts';
import { pointer, SNAPPY_SIGNATURE, snappyBlocks } from '../../tests/generators/trace-stream.ts';

const PROJECTION = [1.3, 0, 0, 0, 0, 1.73, 0, 0, 0, 0, 1.0007, 1, 0, 0, -0.5, 0];
const placedAt = (origin: number[]): number[] => fromAxes([1, 0, 0], [0, 1, 0], [0, 0, 1], origin);

/** From 0 to 1, the same on every run. */
function noise(seed: number): number {
  const mixed = Math.imul(seed + 1, 0x9e3779b1);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca77) >>> 0) / 2 ** 32;
}

/** A rough sheet of `cells` × `cells` quads, 4 units wide. */
function sheetOf(cells: number, seed: number): { points: number[][]; indices: number[] } {
  const points = Array.from({ length: (cells + 1) ** 2 }, (_, i) => {
    const [u, v] = [(i % (cells + 1)) / cells, Math.floor(i / (cells + 1)) / cells];
    return [4 * u, 4 * v, noise(1000 * seed + i), u, v];
  });
  const corners = Array.from({ length: cells ** 2 }, (_, i) => i + Math.floor(i / cells));
  return { points, indices: corners.flatMap((i) => [i, i + cells + 1, i + 1, i + 1, i + cells + 1, i + cells + 2]) };
}

const DRAWS_A_FRAME = 1500;
const BUFFER_BYTES = 2 ** 20;
/** Of the vertex format 0x2C2. */
const VERTEX_BYTES = 36;

/**
 * `buffer`: as the game does, each packet is appended to one vertex buffer of 1 MiB, and its lock records all of that.
 * `memory`: each packet comes with its draw, so that the file is nothing but small calls.
 */
export type PacketSource = 'buffer' | 'memory';

/**
 * Each frame has 1,500 packets of 2 to 50 triangles. A packet comes with a matrix, a texture and a state or two. One
 * texture is uploaded again in each frame.
 */
export function writeRecording(path: string, source: PacketSource, frameCount: number, isPacked: boolean): void {
  const r = new Recorder({ width: 1024, height: 768 });
  const texels = (seed: number): number[] => Array.from({ length: 128 * 128 }, (_, i) => 65_536 * noise(i + seed));
  const textures = Array.from({ length: 200 }, (_, i) => r.texture(128, 128, 565, texels(i)));
  const page = new Uint8Array(Uint16Array.from(texels(0)).buffer);
  const meshes = Array.from({ length: DRAWS_A_FRAME }, (_, i) => {
    const { points, indices } = sheetOf(1 + (i % 5), i);
    const vertices = points.map(([x, y, z, u, v]) => ({ at: [x, y, z], diffuse: 2 ** 32 * z, uvs: [u, v, v, u] }));
    return { ...packVertices(vertices), vertexCount: points.length, indices: indexBlob(indices) };
  });
  const capacity = Math.floor(BUFFER_BYTES / VERTEX_BYTES);
  const buffer = r.vertexBuffer(meshes[0].format, capacity);
  const contents = Buffer.alloc(VERTEX_BYTES * capacity);
  let used = 0;
  r.viewport([0, 0, 1024, 768], [0.1, 0.99]);
  r.transform(3, PROJECTION);

  const file = openSync(path, 'w');
  if (isPacked) writeFileSync(file, SNAPPY_SIGNATURE);
  const flush = (): void => writeFileSync(file, isPacked ? snappyBlocks(r.take()) : r.take());
  for (let frame = 0; frame < frameCount; frame++) {
    r.upload(textures[0], page, 256);
    r.clear();
    r.transform(2, placedAt([0, 0, frame / 100]));
    for (const [i, { format, bytes, vertexCount, indices }] of meshes.entries()) {
      const indexed = [vertexCount, indices, indices.length / 2, 0];
      r.transform(1, placedAt([i % 40, i / 40, 100]));
      r.setTexture(0, textures[i % textures.length]);
      r.render(i % 2 ? { CULLMODE: 1 + (i % 3) } : { FOGENABLE: (i >> 1) & 1, ZWRITEENABLE: 1 });
      if (source === 'memory') r.onDevice('DrawIndexedPrimitive', [4, format, bytes, ...indexed]);
      else {
        if (used + vertexCount > capacity) used = 0;
        contents.set(bytes, VERTEX_BYTES * used);
        r.fillBuffer(buffer, contents);
        r.onDevice('DrawIndexedPrimitiveVB', [4, pointer(buffer), used, ...indexed]);
        used += vertexCount;
      }
      if (r.length > 16 * BUFFER_BYTES) flush();
    }
    r.flip();
    flush();
  }
  closeSync(file);
}

/** Objects of 72 triangles each, from 50 models, that lie behind each other. `cells` sets their level of detail. */
export function largeFrame(drawCount: number, { cells = 6, lift = 0 } = {}): Frame {
  const view: View = { name: 'world', clipFromWorld: PROJECTION, depthRange: [0.1, 0.99], clipPlane: null };
  const pipeline = { ...PLAIN_PIPELINE, depth: { compare: 'less-equal', write: true } } as const;
  const models = Array.from({ length: 50 }, (_, seed) => {
    const { points, indices } = sheetOf(cells, seed);
    const texels = Uint8Array.from({ length: 4 * 64 * 64 }, (_, i) => 256 * noise(i + seed));
    const texture = createTexture({ name: `skin ${seed}`, width: 64, height: 64, levelCount: 1, texels });
    return {
      positions: Float32Array.from(points.flatMap((point) => point.slice(0, 3))),
      uvs: Float32Array.from(points.flatMap(([, , , u, v]) => [u, v, 0, 0])),
      colors: new Uint8Array(8 * points.length).fill(200),
      indices: Uint16Array.from(indices),
      stages: [{ texture, filter: 'trilinear', address: 'repeat' } as const],
    };
  });
  const draws = Array.from({ length: drawCount }, (_, i): Draw => {
    const depth = 40 + 600 * noise(3 * i);
    return {
      ...{ target: 'main', pass: 'scene', view, pipeline, combiner: 'modulate' },
      label: { object: `model #${i}`, part: 'body', material: null, materialPhase: null, sortKey: null, firstIndex: 0 },
      world: placedAt([1.6 * depth * (noise(3 * i + 1) - 0.5), lift + 0.4 * depth * (noise(3 * i + 2) - 0.5), depth]),
      fogColor: [0, 0, 0],
      ...models[i % models.length],
    };
  });
  return {
    width: 1024,
    height: 768,
    clearColor: [0, 0, 0],
    colorFormat: 'rgb888',
    depthBits: 32,
    offscreen: null,
    draws,
  };
}
