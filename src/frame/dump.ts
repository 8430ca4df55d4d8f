import { ascending, remember } from '../core/collections.ts';
import { hashOf } from '../core/hash.ts';
import { IDENTITY } from '../core/math.ts';
import type { Dump, DumpDraw } from './dump-schema.ts';
import type { Draw, Frame, View } from './frame.ts';
import { BLEND_NAMES, CULL_NAMES, Depth, pipelineState } from './pipeline-key.ts';

export const DUMP_SCHEMA = 'fparkan-frame-v1';

/** What a dump says beside the draws: how the frame came about. */
export interface FrameFacts
  extends Pick<Dump, 'mission' | 'clocks' | 'environment' | 'visibleObjects' | 'sounds' | 'coverage'> {
  readonly camera: Pick<Dump['camera'], 'eye' | 'forward' | 'right' | 'up' | 'near' | 'far' | 'fov'>;
}

export interface DescribedFrame {
  readonly frame: Frame;
  readonly facts: FrameFacts;
}

export function dumpOf({ frame, facts }: DescribedFrame, targets: Dump['targets']): Dump {
  const { eye, forward, right, up, near, far, fov } = facts.camera;
  const { width, height, clearColor, reflectionSide, draws } = frame;
  const views = Object.fromEntries([...new Set(draws.map((draw) => draw.view))].map(describeView));
  return {
    schema: DUMP_SCHEMA,
    mission: facts.mission,
    camera: {
      width,
      height,
      eye,
      forward,
      right,
      up,
      near,
      far,
      fov,
      clearColor: [...clearColor],
      reflectionSide,
      views,
    },
    clocks: facts.clocks,
    environment: facts.environment,
    visibleObjects: facts.visibleObjects,
    pipelines: [...new Set(draws.map((draw) => draw.pipelineKey))].sort(ascending).map(describePipeline),
    draws: draws.map(describeDraw),
    sounds: facts.sounds,
    coverage: facts.coverage,
    targets,
  };
}

/** `s_tree_04 #7 crown (node 1) batch 2` */
export function sourceName({ object, part }: DumpDraw['source']): string {
  return `${object} ${part}`;
}

function describeView({ name, clipFromWorld, depthRange, clipPlane }: View): [string, Dump['camera']['views'][string]] {
  return [name, { clipFromWorld, depthRange: [...depthRange], clipPlane: clipPlane && [...clipPlane] }];
}

function describePipeline(key: number): Dump['pipelines'][number] {
  const { blend, depth, cull, alphaTest, decalBias } = pipelineState(key);
  return {
    key,
    blend: BLEND_NAMES[blend],
    depthTest: depth !== Depth.Off,
    depthWrite: depth === Depth.TestAndWrite,
    cull: CULL_NAMES[cull],
    alphaTest,
    decalBias,
  };
}

const sharedHashes = new WeakMap<object, string>();

/** Geometry outlives a frame and never changes, so each array is hashed once. */
function sharedHash(array: NodeJS.ArrayBufferView): string {
  return remember(sharedHashes, array, () => hashOf(array));
}

function describeDraw(draw: Draw): DumpDraw {
  const { object, part, sortKey, material, materialPhase, firstIndex } = draw.label;
  const isIdentity = draw.world.every((value, i) => value === IDENTITY[i]);
  return {
    pass: draw.pass,
    source: { object, part },
    pipelineKey: draw.pipelineKey,
    combiner: draw.combiner,
    sortKey,
    material,
    materialPhase,
    matrices: {
      world: isIdentity ? null : draw.world.filter((_, i) => i % 4 !== 3),
      view: draw.view.name,
    },
    fogColor: [...draw.fogColor],
    indexRange: [firstIndex, draw.indices.length],
    hashes: {
      positions: sharedHash(draw.positions),
      uvs: sharedHash(draw.uvs),
      colors: hashOf(draw.colors),
      indices: sharedHash(draw.indices),
    },
    textures: draw.stages.map(({ texture, address }) =>
      texture === 'reflection'
        ? { name: texture, hash: null, address }
        : { name: texture.name, hash: texture.hash, address },
    ),
  };
}
