import { describePipeline } from '../../src/frame/dump.ts';
import type { DumpDraw } from '../../src/frame/dump-schema.ts';
import { PLAIN_PIPELINE } from '../../src/frame/pipeline.ts';
import { DUMP_SCHEMA, type Dump } from '../../src/game/dump/schema.ts';
import type { Picture } from '../../src/image/picture.ts';

export function pictureOf(width: number, height: number, colorAt: (x: number, y: number) => number[]): Picture {
  const pixels = new Uint8Array(4 * width * height).fill(255);
  for (let at = 0; at < width * height; at++) pixels.set(colorAt(at % width, Math.floor(at / width)), 4 * at);
  return { width, height, pixels };
}

export const flat = (width: number, height: number, level: number) =>
  pictureOf(width, height, () => [level, level, level]);

export const hash = (digit: number) => String(digit).repeat(16);

export function drawOf(object: string, fields: Partial<DumpDraw> = {}): DumpDraw {
  return {
    pass: 'opaque',
    target: 'main',
    source: { object, part: 'crown' },
    pipelineKey: 8,
    combiner: 'modulate',
    sortKey: 10,
    material: 'LEAF',
    materialPhase: 0,
    matrices: { world: null, view: 'world' },
    fogColor: [1, 2, 3],
    indexRange: [0, 3],
    hashes: { positions: hash(1), uvs: hash(2), colors: hash(3), indices: hash(4) },
    textures: [{ name: 'LEAF.0', hash: hash(5), address: 'repeat', filter: 'trilinear' }],
    ...fields,
  };
}

export function dumpWith(draws: DumpDraw[]): Dump {
  const pipeline = (blend, write) =>
    describePipeline({ ...PLAIN_PIPELINE, blend, depth: { compare: 'less-equal', write } });
  return {
    schema: DUMP_SCHEMA,
    mission: { path: 'missions/a/data.tma', files: { 'textures.lib/leaf.0': hash(6) } },
    rules: {},
    device: { colorFormat: 'rgb888', depthBits: 32, offscreen: null },
    camera: {
      ...{ width: 4, height: 4, eye: [0, 0, 0], forward: [1, 0, 0], right: [0, -1, 0], up: [0, 0, 1] },
      ...{ near: 0.5, far: 700, fov: 1.3, clearColor: [0, 0, 0], reflectionSide: null, views: {} },
    },
    clocks: { frame: 0, sceneMs: 0, deltaSeconds: 0, atmosphereSeconds: 395, skyMs: 0, waterMs: 0 },
    environment: { fog: { end: 700 } },
    visibleObjects: [],
    pipelines: [pipeline('opaque', true), pipeline('opaque', false), pipeline('alpha', false)],
    draws,
    sounds: [],
    coverage: {},
    targets: { raster: 'exact', color: hash(7), depth: hash(8), reflection: null },
  };
}
