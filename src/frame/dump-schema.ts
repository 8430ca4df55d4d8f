/**
 * The part of a dump that describes a `Frame`, whoever made it. Fields that came after the first release are optional
 * here, and reading fills in what that release drew with, so that the rest of the program sees one shape.
 */
import * as z from 'zod';
import { byte, count, viewportSide } from '../core/json.ts';
import { COMBINER_NAMES } from './combiner.ts';
import { RASTERS, TARGETS, UNSTATED } from './frame.ts';
import { BLEND_NAMES, blendFactors, CULLS, USUAL_ALPHA_TEST, USUAL_DEPTH_COMPARE } from './pipeline.ts';
import * as state from './state-schemas.ts';

const FIRST_BUMP_SCALE = Math.fround(0.01);

export const hash = z.string().regex(/^[0-9a-f]{16}$/);
export const freeFacts = z.record(z.string(), z.json());
const vector = state.numbers(3).nullable();

const pipeline = z
  .object({
    key: count,
    blend: z.enum([...BLEND_NAMES, 'custom']),
    depthTest: z.boolean(),
    depthWrite: z.boolean(),
    cull: z.enum(CULLS),
    alphaTest: z.boolean(),
    decalBias: z.boolean(),
    blendFactors: state.blendFactors.optional().describe('source and destination'),
    depthCompare: state.compare.default(USUAL_DEPTH_COMPARE),
    alphaCompare: state.compare.default(USUAL_ALPHA_TEST.compare),
    alphaReference: byte.default(USUAL_ALPHA_TEST.reference),
    zBias: state.zBias.optional(),
    fog: z.boolean().default(true),
    specular: z.boolean().default(true),
  })
  .refine((stored) => stored.blend !== 'custom' || stored.blendFactors, 'a custom blend needs blendFactors')
  .transform((stored) => ({
    ...stored,
    blendFactors: stored.blendFactors ?? blendFactors(stored.blend === 'custom' ? 'opaque' : stored.blend),
    zBias: stored.zBias ?? Number(stored.decalBias),
  }));

const texture = z.object({
  name: z.string(),
  hash: hash.nullable().describe('null for the offscreen target'),
  ...state.samplingFields,
  filter: state.filter.default('trilinear'),
});

const draw = z
  .object({
    pass: z.string(),
    target: z.enum(TARGETS).optional(),
    source: z.object({ object: z.string(), part: z.string() }),
    pipelineKey: count,
    combiner: z.enum([...COMBINER_NAMES, 'custom']),
    combinerSteps: state.combinerSteps.readonly().optional().describe('of a custom combiner'),
    textureFactor: state.rgba.optional().describe('of a combiner that reads it'),
    sortKey: z.number().nullable(),
    material: z.string().nullable(),
    materialPhase: count.nullable(),
    matrices: z.object({
      world: state.numbers(12).nullable().describe('three axes and the translation; null is the identity'),
      view: z.string().describe('a key of camera.views'),
    }),
    fogColor: state.rgb,
    indexRange: z.tuple([count, count]).describe('first index in the source mesh, and index count'),
    hashes: z.object({
      positions: hash,
      uvs: hash,
      colors: hash,
      indices: hash,
      inverseW: hash.optional().describe('of pre-transformed vertices'),
    }),
    textures: z.array(texture).max(2),
    unstated: z.array(z.enum(UNSTATED)).optional().describe('of a draw list: what it left out'),
  })
  .refine(
    ({ combiner, combinerSteps }) => (combiner === 'custom') === (combinerSteps !== undefined),
    'a custom combiner, and no other, has combinerSteps',
  )
  .transform(({ target, ...stored }) => {
    if (target) return { ...stored, target };
    // In the first release the pass decided the target, and the combiner the bump matrix.
    if (stored.combiner === 'bump-environment' && stored.textures.length > 0) {
      stored.textures[0].bumpMatrix = [FIRST_BUMP_SCALE, 0, 0, FIRST_BUMP_SCALE];
    }
    return { ...stored, target: stored.pass === 'reflection' ? ('offscreen' as const) : ('main' as const) };
  });

export const targetsSchema = z
  .object({
    raster: z.enum(RASTERS),
    revision: z.int().min(1).optional().describe('of the exact rasteriser; absent means 1'),
    color: hash,
    depth: hash,
    reflection: hash.nullable(),
    input: hash.optional().describe('in a golden: a hash of what the device was given when it drew these'),
  })
  .nullable()
  .describe('the only part that comes from the device; null when nothing was drawn');

export const FRAME_FIELDS = {
  camera: z
    .object({
      width: viewportSide,
      height: viewportSide,
      eye: vector,
      forward: vector,
      right: vector,
      up: vector,
      near: z.number().nullable(),
      far: z.number().nullable(),
      fov: z.number().nullable(),
      fogScale: z.number().optional().describe("what the view multiplied the fog's distances by; 0 is no fog"),
      clearColor: state.rgb,
      reflectionSide: viewportSide.nullable().describe('the width of the offscreen target'),
      views: z.record(z.string(), z.object(state.viewFields)),
    })
    .describe('eye to fov are null when the camera is not known'),
  device: z.object(state.deviceFields).optional(),
  environment: freeFacts,
  visibleObjects: z.array(z.string()),
  pipelines: z.array(pipeline),
  draws: z.array(draw),
  coverage: z.record(z.string(), count),
  targets: targetsSchema,
};

type StoredFields = z.infer<z.ZodObject<typeof FRAME_FIELDS>>;
type DeviceFields = Required<Pick<StoredFields, 'device'>>;

/** The first release had one set of formats, and recorded only the side of the offscreen target. */
export function withDevice<Stored extends StoredFields>(stored: Stored): Stored & DeviceFields {
  const side = stored.camera.reflectionSide;
  const device: DeviceFields['device'] = stored.device ?? {
    colorFormat: 'rgb888',
    depthBits: 32,
    offscreen: side === null ? null : { width: side, height: side, colorFormat: 'rgb565' },
  };
  return { ...stored, device };
}

export type FrameDump = StoredFields & DeviceFields;
export type DumpDraw = FrameDump['draws'][number];
export type DumpPipeline = FrameDump['pipelines'][number];
export type DumpTexture = DumpDraw['textures'][number];
