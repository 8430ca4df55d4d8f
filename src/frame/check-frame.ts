import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { remember } from '../core/collections.ts';
import { InputError } from '../core/errors.ts';
import { byte, count, validate, viewportSide } from '../core/json.ts';
import { checkLimit } from '../core/limits.ts';
import { fits, rectText, sizeText } from '../image/picture.ts';
import { COMBINER_NAMES, combinerName, formulaText, stagesNeeded } from './combiner.ts';
import { type Draw, type Frame, readsOffscreen, TARGETS, UNSTATED, type View } from './frame.ts';
import { BLEND_NAMES, CULLS } from './pipeline.ts';
import * as state from './state-schemas.ts';
import { createTexture, mostLevels, type Texture, texelCount } from './texture.ts';

const texture = z.object({
  name: z.string(),
  width: state.textureSide,
  height: state.textureSide,
  levelCount: z.int().min(1),
  texels: z.instanceof(Uint8Array),
  hash: z.string(),
});

const draw = z.strictObject({
  target: z.enum(TARGETS),
  pass: z.string(),
  label: z.strictObject({
    object: z.string(),
    part: z.string(),
    material: z.string().nullable(),
    materialPhase: count.nullable(),
    sortKey: z.number().nullable(),
    firstIndex: count,
  }),
  view: z.strictObject({ name: z.string(), ...state.viewFields }),
  world: state.numbers(16),
  positions: z.instanceof(Float32Array),
  inverseW: z.instanceof(Float32Array).optional(),
  uvs: z.instanceof(Float32Array),
  colors: z.instanceof(Uint8Array),
  indices: z.instanceof(Uint16Array),
  stages: z
    .array(
      z.strictObject({
        texture: z.union([z.literal('offscreen'), texture]),
        filter: state.filter,
        ...state.samplingFields,
      }),
    )
    .max(2),
  combiner: z.union([z.enum(COMBINER_NAMES), state.combinerSteps]),
  textureFactor: state.rgba.optional(),
  fogColor: state.rgb,
  pipeline: z.strictObject({
    cull: z.enum(CULLS),
    specular: z.boolean(),
    fog: z.boolean(),
    alphaTest: z.strictObject({ compare: state.compare, reference: byte }).nullable(),
    depth: z.strictObject({ compare: state.compare, write: z.boolean() }).nullable(),
    zBias: state.zBias,
    blend: z.union([z.enum(BLEND_NAMES), state.blendFactors]),
  }),
  unstated: z.array(z.enum(UNSTATED)).optional(),
});

const frameSchema = z.strictObject({
  width: viewportSide,
  height: viewportSide,
  clearColor: state.rgb,
  ...state.deviceFields,
  draws: z.array(draw),
}) satisfies z.ZodType<Frame>;

/** Throws an `InputError` that starts with `where`, unless the rasterisers and the dump can take this as a frame. */
export function checkFrame(value: unknown, where: string): asserts value is Frame {
  validate(frameSchema, value, where);
  // Not the schema's copy, in which draws no longer share their views and textures.
  const frame = value as Frame;
  const views = new Map<string, View>();
  const textureFaults = new Map<Texture, string | null>();
  let elementCount = 0;
  for (const [index, draw] of frame.draws.entries()) {
    elementCount += draw.indices.length + Math.ceil(draw.positions.length / 3);
    checkLimit('frameElements', elementCount, `${where}: the number of vertices and indices up to draw ${index}`);
    const namesake = remember(views, draw.view.name, () => draw.view);
    const fault = [
      geometryFault(draw),
      stateFault(draw, frame),
      isDeepStrictEqual(namesake, draw.view) ? null : `another view is also called "${namesake.name}"`,
      ...draw.stages.map(({ texture }) =>
        texture === 'offscreen' ? null : remember(textureFaults, texture, () => textureFault(texture)),
      ),
    ].find((cause) => cause !== null);
    if (fault) throw new InputError(`${where}: draw ${index}: ${fault}`);
  }
}

function geometryFault({ positions, inverseW, uvs, colors, indices, world }: Draw): string | null {
  const vertexCount = positions.length / 3;
  const counts = [uvs.length / 4, colors.length / 8, inverseW?.length ?? vertexCount];
  if (!Number.isInteger(vertexCount) || counts.some((other) => other !== vertexCount)) {
    return 'its buffers hold different numbers of vertices';
  }
  if (indices.length % 3 !== 0 || indices.some((index) => index >= vertexCount)) {
    return 'its indices do not make triangles of its vertices';
  }
  if ([positions, uvs, inverseW].some((array) => array?.every(Number.isFinite) === false)) {
    return 'its geometry is not finite';
  }
  const isAffine = world[3] === 0 && world[7] === 0 && world[11] === 0 && world[15] === 1;
  return isAffine ? null : 'its world matrix is not affine';
}

function stateFault({ target, view: { viewport }, stages, combiner }: Draw, frame: Frame): string | null {
  const size = target === 'main' ? frame : frame.offscreen;
  if (!size || (readsOffscreen({ stages }) && !frame.offscreen)) return 'the frame has no offscreen target for it';
  if (readsOffscreen({ stages }) && target === 'offscreen') return 'it reads the target that it draws to';
  if (viewport && !fits(viewport, size)) {
    return `its viewport, ${rectText(viewport)}, is not inside the target, which is ${sizeText(size)}`;
  }
  if (stages.length < stagesNeeded(combiner)) {
    return `the combiner ${combinerName(combiner)} takes ${stagesNeeded(combiner)} textures`;
  }
  if (stages.at(-1)?.bumpMatrix) return 'a bump map needs a stage after it';
  return stages[0]?.bumpMatrix && formulaText(combiner).includes('texture0') ? 'its combiner reads a bump map' : null;
}

/** The size and hash that each array of texels was found to fit. A session checks the same arrays at every call. */
const provenTexels = new WeakMap<Uint8Array, string>();

function textureFault(texture: Texture): string | null {
  const { name, width, height, levelCount, texels, hash } = texture;
  if (levelCount > mostLevels(width, height)) return `texture ${name} has more levels than its size allows`;
  const bytes = 4 * texelCount(width, height, levelCount);
  if (texels.length !== bytes) return `texture ${name} holds ${texels.length} bytes, but its levels take ${bytes}`;
  const claim = `${width} ${height} ${levelCount} ${hash}`;
  // The device knows a texture by its hash, and would draw another in its place.
  if (provenTexels.get(texels) !== claim && createTexture(texture).hash !== hash) {
    return `texture ${name} does not match its hash; use createTexture`;
  }
  provenTexels.set(texels, claim);
  return null;
}
