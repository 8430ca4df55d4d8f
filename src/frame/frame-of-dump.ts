import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../core/errors.ts';
import { fromAxes, IDENTITY } from '../core/math.ts';
import { checkFrame } from './check-frame.ts';
import type { CombinerName } from './combiner.ts';
import { type CameraFacts, type DescribedFrame, describePipeline } from './dump.ts';
import type { DumpDraw, DumpPipeline, FrameDump } from './dump-schema.ts';
import type { Draw, View } from './frame.ts';
import type { Pipeline } from './pipeline.ts';
import type { Texture } from './texture.ts';

/** What a dump names by hash. */
interface Contents {
  buffer(hash: string): ArrayBuffer;
  texture(name: string, hash: string): Texture;
}

/** The inverse of `frameDumpOf`. A dump is user input here, so the frame is checked. */
export function frameOfDump(dump: FrameDump, where: string, contents: Contents): DescribedFrame {
  const { width, height, clearColor, reflectionSide, views: storedViews, ...camera } = dump.camera;
  const views = new Map(Object.entries(storedViews).map(([name, view]): [string, View] => [name, { name, ...view }]));
  const pipelines = new Map(dump.pipelines.map((stored) => [stored.key, checkedPipelineOf(stored, where)]));
  const draws = dump.draws.map((stored, index) => {
    const refuse = (cause: string): InputError => new InputError(`${where}: draw ${index}: ${cause}`);
    const view = views.get(stored.matrices.view);
    if (!view) throw refuse(`camera.views has no "${stored.matrices.view}"`);
    const pipeline = pipelines.get(stored.pipelineKey);
    if (!pipeline) throw refuse(`pipelines has no key ${stored.pipelineKey}`);
    return drawOf(stored, view, pipeline, contents);
  });
  const frame = { width, height, clearColor, ...dump.device, draws };
  checkFrame(frame, where);
  const { environment, visibleObjects, coverage } = dump;
  const known = Object.values(camera).includes(null) ? null : (camera as CameraFacts);
  return { frame, facts: { camera: known, environment, visibleObjects, coverage } };
}

function checkedPipelineOf(stored: DumpPipeline, where: string): Pipeline {
  const pipeline = pipelineOf(stored);
  if (isDeepStrictEqual(describePipeline(pipeline), stored)) return pipeline;
  throw new InputError(`${where}: pipeline ${stored.key}: its key and its fields contradict each other`);
}

export function pipelineOf(stored: DumpPipeline): Pipeline {
  const { cull, specular, fog, zBias } = stored;
  return {
    cull,
    specular,
    fog,
    alphaTest: stored.alphaTest ? { compare: stored.alphaCompare, reference: stored.alphaReference } : null,
    depth: stored.depthTest ? { compare: stored.depthCompare, write: stored.depthWrite } : null,
    zBias,
    blend: stored.blend === 'custom' ? stored.blendFactors : stored.blend,
  };
}

export function drawOf(stored: DumpDraw, view: View, pipeline: Pipeline, { buffer, texture }: Contents): Draw {
  const { target, pass, source, sortKey, material, materialPhase, matrices, textureFactor, fogColor, hashes } = stored;
  const axes = [0, 3, 6, 9].map((start) => matrices.world?.slice(start, start + 3) ?? []);
  const floats = (hash: string): Float32Array => new Float32Array(buffer(hash), 0, buffer(hash).byteLength >> 2);
  return {
    target,
    pass,
    label: { ...source, material, materialPhase, sortKey, firstIndex: stored.indexRange[0] },
    view,
    world: matrices.world ? fromAxes(axes[0], axes[1], axes[2], axes[3]) : IDENTITY,
    positions: floats(hashes.positions),
    ...(hashes.inverseW && { inverseW: floats(hashes.inverseW) }),
    uvs: floats(hashes.uvs),
    colors: new Uint8Array(buffer(hashes.colors)),
    indices: new Uint16Array(buffer(hashes.indices), 0, buffer(hashes.indices).byteLength >> 1),
    stages: stored.textures.map(({ name, hash, ...sampling }) => ({
      texture: hash === null ? 'offscreen' : texture(name, hash),
      ...sampling,
    })),
    combiner: stored.combinerSteps ?? (stored.combiner as CombinerName),
    ...(textureFactor && { textureFactor }),
    fogColor,
    pipeline,
    ...(stored.unstated && { unstated: stored.unstated }),
  };
}
