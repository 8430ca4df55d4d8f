import { InputError } from '../core/errors.ts';
import { LIMITS } from '../core/limits.ts';
import { fromAxes, IDENTITY } from '../core/math.ts';
import type { DescribedFrame } from './dump.ts';
import type { Dump, DumpDraw } from './dump-schema.ts';
import type { Combiner, Draw, View } from './frame.ts';
import { Blend, Cull, Depth, pipelineKey, pipelineState } from './pipeline-key.ts';
import type { Texture } from './texture.ts';

const STAGE_COUNTS: Readonly<Record<Combiner, number>> = {
  diffuse: 0,
  modulate: 1,
  'modulate-rgb': 1,
  lightmap: 2,
  overlay: 2,
  detail: 2,
  'bump-environment': 2,
};

/** Three indices and three vertices for each triangle of a mission, in the main view and again in the reflection. */
const MOST_ELEMENTS = 12 * LIMITS.missionTriangles;

/** What a dump names by hash. */
interface Contents {
  buffer(hash: string): ArrayBuffer;
  texture(name: string, hash: string): Texture;
}

/** The inverse of `dumpOf`. A dump is user input here, so nothing that could upset the device gets through. */
export function frameOfDump(dump: Dump, where: string, contents: Contents): DescribedFrame {
  const { width, height, clearColor, reflectionSide, views: storedViews, ...camera } = dump.camera;
  const views = new Map(Object.entries(storedViews).map(([name, view]): [string, View] => [name, { name, ...view }]));
  let elementCount = 0;
  const draws = dump.draws.map((stored, index) => {
    const refuse = (cause: string): InputError => new InputError(`${where}: draw ${index}: ${cause}`);
    const view = views.get(stored.matrices.view);
    if (!view) throw refuse(`camera.views has no "${stored.matrices.view}"`);
    const draw = drawOf(stored, view, contents);
    elementCount += draw.indices.length + draw.positions.length / 3;
    if (elementCount > MOST_ELEMENTS) throw refuse('the frame has more geometry than any mission may');
    const fault = faultOf(draw, reflectionSide !== null);
    if (fault) throw refuse(fault);
    return draw;
  });
  const { mission, clocks, environment, visibleObjects, sounds, coverage } = dump;
  return {
    frame: { width, height, clearColor, reflectionSide, draws },
    facts: { mission, camera, clocks, environment, visibleObjects, sounds, coverage },
  };
}

function drawOf(stored: DumpDraw, view: View, { buffer, texture }: Contents): Draw {
  const {
    pass,
    source,
    pipelineKey: key,
    combiner,
    sortKey,
    material,
    materialPhase,
    matrices,
    fogColor,
    hashes,
  } = stored;
  const axes = [0, 3, 6, 9].map((start) => matrices.world?.slice(start, start + 3) ?? []);
  const floats = (hash: string): Float32Array => new Float32Array(buffer(hash), 0, buffer(hash).byteLength >> 2);
  return {
    pass,
    label: { ...source, material, materialPhase, sortKey, firstIndex: stored.indexRange[0] },
    pipelineKey: key,
    combiner,
    view,
    world: matrices.world ? fromAxes(axes[0], axes[1], axes[2], axes[3]) : IDENTITY,
    positions: floats(hashes.positions),
    uvs: floats(hashes.uvs),
    colors: new Uint8Array(buffer(hashes.colors)),
    indices: new Uint16Array(buffer(hashes.indices), 0, buffer(hashes.indices).byteLength >> 1),
    fogColor,
    stages: stored.textures.map(({ name, hash, address }) => ({
      texture: hash === null ? 'reflection' : texture(name, hash),
      address,
    })),
  };
}

function faultOf(
  { pass, pipelineKey: key, combiner, positions, uvs, colors, indices, stages }: Draw,
  hasReflection: boolean,
): string | null {
  const vertexCount = positions.length / 3;
  const state = pipelineState(key);
  const readsReflection = stages.some(({ texture }) => texture === 'reflection');
  if (
    pipelineKey(state) !== key ||
    state.blend > Blend.Multiply2x ||
    state.depth > Depth.TestOnly ||
    state.cull > Cull.Clockwise
  ) {
    return `${key} is not a pipeline key`;
  }
  if (!Number.isInteger(vertexCount) || uvs.length !== 4 * vertexCount || colors.length !== 8 * vertexCount) {
    return 'its buffers hold different numbers of vertices';
  }
  if (indices.length % 3 !== 0 || indices.some((index) => index >= vertexCount))
    return 'its indices do not make triangles of its vertices';
  if (!positions.every(Number.isFinite) || !uvs.every(Number.isFinite)) return 'its geometry is not finite';
  if (stages.length !== STAGE_COUNTS[combiner])
    return `the combiner ${combiner} takes ${STAGE_COUNTS[combiner]} textures`;
  const needsReflection = pass === 'reflection' || readsReflection;
  const readsItself = pass === 'reflection' && readsReflection;
  return readsItself || (needsReflection && !hasReflection) ? 'there is no reflection for it' : null;
}
