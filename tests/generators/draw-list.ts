// A frame of ours as another engine would list it: without our names, and with as much as that engine cares to say.
import type { DescribedFrame } from '../../src/frame/dump.ts';
import type { Draw } from '../../src/frame/frame.ts';
import { blendName } from '../../src/frame/pipeline.ts';
import { WHITE_TEXTURE } from '../../src/frame/texture.ts';
import { foldedNameOf } from '../../src/frame/unstated.ts';

/** `textured` is an engine that lights and fogs in its shaders. */
export type Detail = 'geometry' | 'textured' | 'full';

const pick = (values: ArrayLike<number>, stride: number, from: number, to: number): number[] =>
  Array.from(values).filter((_, at) => at % stride >= from && at % stride < to);

function listed(draw: Draw, detail: Detail): object {
  const { view, world, positions, indices, uvs, colors, stages, pipeline } = draw;
  const placed = ['world', 'sky', 'screen'].includes(view.name)
    ? { view: view.name }
    : { clipFromWorld: view.clipFromWorld };
  const geometry = { ...placed, world, positions: [...positions], indices: [...indices] };
  if (detail === 'geometry') return geometry;
  const [texture = '', texture2 = ''] = stages.map(({ texture }) =>
    texture === WHITE_TEXTURE ? '' : foldedNameOf(texture).toUpperCase(),
  );
  const textured = { ...geometry, texture, uvs: pick(uvs, 4, 0, 2), fog: pipeline.fog };
  if (detail === 'textured') return textured;
  return {
    ...textured,
    ...{ texture2: texture && texture2, uvs2: pick(uvs, 4, 2, 4), combiner: draw.combiner, fogColor: draw.fogColor },
    ...{ colors: pick(colors, 8, 0, 4), specularColors: pick(colors, 8, 4, 7), fogFactors: pick(colors, 8, 7, 8) },
    ...{ filter: stages[0]?.filter, address: stages[0]?.address, depthRange: view.depthRange },
    ...{ blend: blendName(pipeline.blend), cull: pipeline.cull, zBias: pipeline.zBias, specular: pipeline.specular },
    alphaTest: pipeline.alphaTest?.reference ?? 0,
    depth: pipeline.depth ? ['read', 'write'][Number(pipeline.depth.write)] : 'off',
  };
}

export function drawListOf({ frame, facts }: DescribedFrame, detail: Detail): object {
  const { eye, forward, up, fov, near, far } = facts.camera ?? {};
  return {
    schema: 'fparkan-draws-v1',
    ...{ width: frame.width, height: frame.height, camera: { eye, forward, up, fov, near, far } },
    ...(detail === 'full' && { clearColor: frame.clearColor }),
    draws: frame.draws.filter(({ target }) => target === 'main').map((draw) => listed(draw, detail)),
  };
}
