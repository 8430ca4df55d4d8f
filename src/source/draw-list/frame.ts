/** From a parsed draw list to a `Frame`: the defaults, and the record of where they were needed. */

import { remember } from '../../core/collections.ts';
import { InputError } from '../../core/errors.ts';
import { cross, f32, IDENTITY, type Mat4, unit } from '../../core/math.ts';
import { checkFrame } from '../../frame/check-frame.ts';
import { stagesNeeded } from '../../frame/combiner.ts';
import { type DescribedFrame, NO_FACTS } from '../../frame/dump.ts';
import { type Draw, plainLabel, type Stage, UNSTATED, type Unstated, type View } from '../../frame/frame.ts';
import { type Pipeline, USUAL_DEPTH_COMPARE } from '../../frame/pipeline.ts';
import type { Texture } from '../../frame/texture.ts';
import { MAX_CORNERS, withTriangles } from '../../frame/triangle-subset.ts';
import { type DrawListFacts, USUAL_COMBINERS, WHITE_STAGE } from '../../frame/unstated.ts';
import { type Camera, USUAL_LENS } from '../../game/camera/camera.ts';
import { cameraViewPoint } from '../../game/draw/views.ts';
import type { ParsedDraw, ParsedList } from './parse.ts';
import { type DrawHead, type ListCamera, STREAMS, type StreamName } from './schema.ts';
import { isPictureFile } from './texture-paths.ts';

/** `where` is the draw and the field that name it. */
export type TextureOf = (name: string, where: string) => Texture;

export function frameOfDrawList(list: ParsedList, fileName: string, textureOf: TextureOf): DescribedFrame {
  const { width, height, clearColor } = list;
  const camera = list.camera ? cameraOf(list.camera, `${fileName}: camera`) : null;
  const viewOf = viewMaker(camera, list);
  const draws = list.draws.flatMap((parsed, index) => {
    const draw = drawOf(parsed, index, viewOf(parsed), textureOf);
    const indices = parsed.indices ?? [...Array(parsed.vertexCount).keys()];
    if (parsed.vertexCount <= MAX_CORNERS) return { ...draw, indices: Uint16Array.from(indices) };
    return Array.from({ length: Math.ceil(indices.length / MAX_CORNERS) }, (_, part) => {
      const firstIndex = part * MAX_CORNERS;
      const label = { ...draw.label, firstIndex };
      return withTriangles({ ...draw, label }, indices.slice(firstIndex, firstIndex + MAX_CORNERS));
    });
  });
  const device = { colorFormat: 'rgb888', depthBits: 32, offscreen: null };
  const frame: unknown = { width, height, clearColor: clearColor ?? [0, 0, 0], ...device, draws };
  checkFrame(frame, fileName);
  const drawList: DrawListFacts = { unstated: clearColor ? ['device'] : ['clearColor', 'device'] };
  return { frame, facts: { ...NO_FACTS, camera, environment: { drawList } } };
}

function cameraOf(given: ListCamera, where: string): Camera {
  const { eye, fov, near, far } = { ...USUAL_LENS, ...given } as Camera;
  if (f32(far) <= f32(near)) throw new InputError(`${where}: far is ${far}; expected more than near, which is ${near}`);
  const [forward, up] = [unit(given.forward), given.up ?? [0, 0, 1]];
  const right = forward && unit(cross(forward, up));
  if (!forward || !right) throw new InputError(`${where}: forward and up must be two different directions`);
  const axes = given.right ? [given.forward, given.right, up] : [forward, right, cross(right, forward)];
  const [position, ahead, across, above] = [eye, ...axes].map((vector) => vector.map(f32));
  return { eye: position, forward: ahead, right: across, up: above, near: f32(near), far: f32(far), fov: f32(fov) };
}

/** Draws that are seen alike share a view. */
function viewMaker(camera: Camera | null, size: ParsedList): (draw: ParsedDraw) => View {
  const usual = cameraViewPoint(camera ?? cameraOf({ eye: [0, 0, 0], forward: [1, 0, 0] }, ''), size);
  const views = new Map<string, View>();
  return ({ head: { view: kind, clipFromWorld, depthRange }, where }) => {
    const view = usual[kind ?? 'world'];
    if (!camera && !clipFromWorld && kind !== 'screen')
      throw new InputError(`${where}: the list has no camera, and the draw no clipFromWorld; give one of them`);
    return remember(views, `${view.name} ${clipFromWorld} ${depthRange}`, () => ({
      name: clipFromWorld || depthRange ? `${view.name} ${views.size}` : view.name,
      clipFromWorld: singlesOf(
        clipFromWorld ?? view.clipFromWorld,
        `${where}: ${clipFromWorld ? 'clipFromWorld' : 'the camera'}`,
      ),
      depthRange: depthRange ? [f32(depthRange[0]), f32(depthRange[1])] : view.depthRange,
      clipPlane: null,
    }));
  };
}

function singlesOf(matrix: Mat4, where: string): Mat4 {
  const singles = matrix.map(f32);
  if (!singles.every(Number.isFinite)) throw new InputError(`${where} is too large for single precision`);
  return singles;
}

/** What multiplying or inverting matrices may leave in place of an exact 0 or 1. */
const AFFINE_TOLERANCE = 1e-5;

function worldOf({ head: { world }, where }: ParsedDraw): Mat4 {
  if (!world) return IDENTITY;
  const isUnit = (places: number[]): boolean =>
    places.every((i) => Math.abs(world[i] - IDENTITY[i]) <= AFFINE_TOLERANCE);
  if (isUnit([3, 7, 11, 15]))
    return singlesOf(
      world.map((value, i) => (i % 4 === 3 ? IDENTITY[i] : value)),
      `${where}: world`,
    );
  const cause = isUnit([12, 13, 14, 15])
    ? 'is transposed: its translation must be numbers 12, 13 and 14, counted from 0'
    : 'must end each axis with 0 and the translation with 1; a projection belongs in clipFromWorld';
  throw new InputError(`${where}: world ${cause}`);
}

/** It has no indices yet. */
function drawOf(parsed: ParsedDraw, index: number, view: View, textureOf: TextureOf): Draw {
  const { head, streams, vertexCount, where } = parsed;
  if (head.texture2 && !head.texture) throw new InputError(`${where}: texture2 needs a texture`);
  const stages = (['texture', 'texture2'] as const).flatMap((field): Stage | [] => {
    const name = head[field];
    if (!name) return [];
    const texture = textureOf(name, `${where}: ${field}`);
    return { texture, filter: head.filter ?? WHITE_STAGE.filter, address: head.address ?? WHITE_STAGE.address };
  });
  const combiner = head.combiner ?? USUAL_COMBINERS[stages.length];
  while (stages.length < stagesNeeded(combiner)) stages.push(WHITE_STAGE);

  const uvs = new Float32Array(4 * vertexCount);
  const colors = new Uint8Array(8 * vertexCount).map((_, at) => (at % 8 < 4 || at % 8 === 7 ? 255 : 0));
  const interleave = (name: StreamName, into: Float32Array | Uint8Array, offset: number): void => {
    const [values, { stride }] = [streams[name] ?? [], STREAMS[name]];
    const step = into.length / vertexCount;
    for (let at = 0; at < values.length; at++)
      into[step * Math.floor(at / stride) + offset + (at % stride)] = values[at];
  };
  interleave('uvs', uvs, 0);
  interleave('uvs2', uvs, 2);
  interleave('colors', colors, 0);
  interleave('specularColors', colors, 4);
  interleave('fogFactors', colors, 7);
  const part = `draw ${index}`;
  return {
    target: 'main',
    pass: head.pass || 'scene',
    label: plainLabel(head.name || part, head.name ? `${part}: ${head.name}` : part),
    view,
    world: worldOf(parsed),
    positions: Float32Array.from(streams.positions ?? []),
    uvs,
    colors,
    indices: new Uint16Array(0),
    stages,
    combiner,
    fogColor: head.fogColor ?? [0, 0, 0],
    pipeline: pipelineOf(head),
    unstated: unstatedOf(parsed),
  };
}

function pipelineOf({ cull, specular, fog, alphaTest, depth, zBias, blend, view }: DrawHead): Pipeline {
  const mode = depth ?? (view === 'screen' ? 'off' : 'write');
  return {
    cull: cull ?? 'none',
    specular: specular ?? true,
    fog: fog ?? true,
    alphaTest: alphaTest ? { compare: 'greater-equal', reference: alphaTest } : null,
    depth: mode === 'off' ? null : { compare: USUAL_DEPTH_COMPARE, write: mode === 'write' },
    zBias: zBias ?? 0,
    blend: blend ?? 'opaque',
  };
}

function unstatedOf({ head, streams }: ParsedDraw): Unstated[] {
  const isGiven = (field: string): boolean => field in head || field in streams;
  const isByName = (name: DrawHead['texture']): boolean => Boolean(name && !isPictureFile(name));
  // What has no effect counts as stated, and so does a switch whose values are given.
  const implied: Partial<Record<Unstated, boolean>> = {
    texture2: head.texture === '',
    texels: !isByName(head.texture),
    texels2: !isByName(head.texture2),
    uvs: head.texture === '',
    uvs2: head.texture === '' || head.texture2 === '',
    filter: head.texture === '',
    address: head.texture === '',
    specular: isGiven('specularColors'),
    specularColors: head.specular === false,
    fog: isGiven('fogFactors'),
    fogFactors: head.fog === false,
    fogColor: head.fog === false,
  };
  return UNSTATED.filter((field) => !isGiven(field) && !implied[field]);
}
