import { remember } from '../core/collections.ts';
import { hashOf } from '../core/hash.ts';
import { IDENTITY, type Mat4 } from '../core/math.ts';
import { combinerName, combinerSteps, formulaText } from './combiner.ts';
import type { DumpDraw, DumpPipeline, DumpTexture, FrameDump } from './dump-schema.ts';
import type { Draw, Frame, Stage, View } from './frame.ts';
import {
  blendFactors,
  blendName,
  type Pipeline,
  pipelineKey,
  USUAL_ALPHA_TEST,
  USUAL_DEPTH_COMPARE,
} from './pipeline.ts';
import { shortestFilter } from './texture.ts';

/** The dump's name for the offscreen target as a texture. */
export const OFFSCREEN_TEXTURE = 'reflection';

/** The axes are used as they were captured: not normalised, and never reduced to yaw and pitch, so roll survives. */
export interface CameraFacts {
  readonly eye: number[];
  readonly forward: number[];
  readonly right: number[];
  readonly up: number[];
  readonly near: number;
  readonly far: number;
  /** The full horizontal angle, in radians. */
  readonly fov: number;
  /** Multiplies the distances of the fog, for a view that reaches further than the game's. 0 is no fog at all. */
  readonly fogScale?: number;
}

/** What is known of a frame beside its draws. Its maker may add fields of its own. The device never sees any. */
export interface FrameFacts extends Pick<FrameDump, 'environment' | 'visibleObjects' | 'coverage'> {
  readonly camera: CameraFacts | null;
}

/** For a frame of which nothing is known but its draws. Add what is known: `{ ...NO_FACTS, camera }`. */
export const NO_FACTS: FrameFacts = { camera: null, environment: {}, visibleObjects: [], coverage: {} };

export interface DescribedFrame<Facts extends FrameFacts = FrameFacts> {
  readonly frame: Frame;
  readonly facts: Facts;
}

const NO_CAMERA = { eye: null, forward: null, right: null, up: null, near: null, far: null, fov: null };

export function frameDumpOf({ frame, facts }: DescribedFrame, targets: FrameDump['targets']): FrameDump {
  const { eye, forward, right, up, near, far, fov } = facts.camera ?? NO_CAMERA;
  const { width, height, clearColor, colorFormat, depthBits, offscreen, draws } = frame;
  const pipelines = new Map<Pipeline, DumpPipeline>();
  const describedDraws = draws.map((draw) =>
    describeDraw(draw, remember(pipelines, draw.pipeline, () => describePipeline(draw.pipeline)).key),
  );
  const pipelinesByKey = new Map([...pipelines.values()].map((pipeline) => [pipeline.key, pipeline]));
  return {
    camera: {
      ...{ width, height, eye, forward, right, up, near, far, fov },
      ...(facts.camera?.fogScale !== undefined && { fogScale: facts.camera.fogScale }),
      clearColor: [...clearColor],
      reflectionSide: offscreen?.width ?? null,
      views: Object.fromEntries([...new Set(draws.map((draw) => draw.view))].map(describeView)),
    },
    device: {
      colorFormat,
      depthBits,
      offscreen: offscreen && {
        width: offscreen.width,
        height: offscreen.height,
        colorFormat: offscreen.colorFormat,
        ...(offscreen.needed && { needed: offscreen.needed }),
      },
    },
    environment: facts.environment,
    visibleObjects: facts.visibleObjects,
    pipelines: [...pipelinesByKey.values()].sort((a, b) => a.key - b.key),
    draws: describedDraws,
    coverage: facts.coverage,
    targets,
  };
}

/** `fir #7 crown (node 1) batch 2` */
export function sourceName({ object, part }: DumpDraw['source']): string {
  return `${object} ${part}`;
}

function describeView(view: View): [string, FrameDump['camera']['views'][string]] {
  const { name, clipFromWorld, viewport, depthRange, clipPlane } = view;
  return [
    name,
    {
      clipFromWorld: [...clipFromWorld],
      ...(viewport && { viewport: [...viewport] }),
      depthRange: [...depthRange],
      clipPlane: clipPlane && [...clipPlane],
    },
  ];
}

export function describePipeline(pipeline: Pipeline): DumpPipeline {
  const { blend, depth, cull, alphaTest, zBias, fog, specular } = pipeline;
  return {
    key: pipelineKey(pipeline),
    blend: blendName(blend),
    depthTest: depth !== null,
    depthWrite: depth?.write ?? false,
    cull,
    alphaTest: alphaTest !== null,
    decalBias: zBias > 0,
    blendFactors: [...blendFactors(blend)],
    depthCompare: depth?.compare ?? USUAL_DEPTH_COMPARE,
    alphaCompare: (alphaTest ?? USUAL_ALPHA_TEST).compare,
    alphaReference: (alphaTest ?? USUAL_ALPHA_TEST).reference,
    zBias,
    fog,
    specular,
  };
}

const sharedHashes = new WeakMap<object, string>();

/** Geometry outlives a frame and never changes, so each array is hashed once. */
function sharedHash(array: NodeJS.ArrayBufferView): string {
  return remember(sharedHashes, array, () => hashOf(array));
}

/** State that few draws have is written only for those, which keeps the lines short. */
function describeDraw(draw: Draw, key: number): DumpDraw {
  const { object, part, sortKey, material, materialPhase, firstIndex } = draw.label;
  const combiner = combinerName(draw.combiner);
  const readsFactor = combiner === 'custom' && formulaText(draw.combiner).includes('factor');
  return {
    pass: draw.pass,
    target: draw.target,
    source: { object, part },
    pipelineKey: key,
    combiner,
    ...(combiner === 'custom' && {
      combinerSteps: combinerSteps(draw.combiner).map(({ color, alpha }) => ({ color, alpha })),
    }),
    ...(readsFactor && draw.textureFactor && { textureFactor: [...draw.textureFactor] }),
    sortKey,
    material,
    materialPhase,
    matrices: {
      world: describeWorld(draw.world),
      view: draw.view.name,
    },
    fogColor: [...draw.fogColor],
    indexRange: [firstIndex, draw.indices.length],
    hashes: {
      positions: sharedHash(draw.positions),
      uvs: sharedHash(draw.uvs),
      colors: hashOf(draw.colors),
      indices: sharedHash(draw.indices),
      ...(draw.inverseW && { inverseW: sharedHash(draw.inverseW) }),
    },
    textures: draw.stages.map(describeStage),
    ...(draw.unstated && { unstated: [...draw.unstated] }),
  };
}

function describeWorld(world: Mat4): number[] | null {
  return world.every((value, i) => value === IDENTITY[i]) ? null : world.filter((_, i) => i % 4 !== 3);
}

function describeStage(stage: Stage, index: number): DumpTexture {
  const { texture, filter, address, addressV = address, uvSet, bumpMatrix } = stage;
  return {
    name: texture === 'offscreen' ? OFFSCREEN_TEXTURE : texture.name,
    hash: texture === 'offscreen' ? null : texture.hash,
    address,
    filter: shortestFilter(filter),
    ...(addressV !== address && { addressV }),
    ...(uvSet !== undefined && uvSet !== index && { uvSet }),
    ...(bumpMatrix && { bumpMatrix: [...bumpMatrix] }),
  };
}
