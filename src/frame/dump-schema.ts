import { z } from 'zod';
import { byte, count, decodeJson, validate, viewportSide } from '../core/json.ts';
import { DUMP_SCHEMA } from './dump.ts';
import { COMBINERS, PASSES, RASTERS } from './frame.ts';
import { BLEND_NAMES, CULL_NAMES } from './pipeline-key.ts';

const hash = z.string().regex(/^[0-9a-f]{16}$/);
const numbers = (length: number): z.ZodArray<z.ZodNumber> => z.array(z.number()).length(length);
const colorBytes = z.array(byte).length(3);
const facts = z.record(z.string(), z.json());

const view = z.object({
  clipFromWorld: numbers(16),
  depthRange: z.tuple([z.number().min(0).max(1), z.number().min(0).max(1)]),
  clipPlane: z.tuple([z.number(), z.number(), z.number(), z.number()]).nullable(),
});

const pipeline = z.object({
  key: count,
  blend: z.enum(BLEND_NAMES),
  depthTest: z.boolean(),
  depthWrite: z.boolean(),
  cull: z.enum(CULL_NAMES),
  alphaTest: z.boolean(),
  decalBias: z.boolean(),
});

const texture = z.object({
  name: z.string(),
  hash: hash.nullable().describe('null for the reflection target'),
  address: z.enum(['repeat', 'clamp']),
});

const draw = z.object({
  pass: z.enum(PASSES),
  source: z.object({ object: z.string(), part: z.string() }),
  pipelineKey: count,
  combiner: z.enum(COMBINERS),
  sortKey: z.number().nullable(),
  material: z.string().nullable(),
  materialPhase: count.nullable(),
  matrices: z.object({
    world: numbers(12).nullable().describe('three axes and the translation; null is the identity'),
    view: z.string().describe('a key of camera.views'),
  }),
  fogColor: colorBytes,
  indexRange: z.tuple([count, count]).describe('first index in the source mesh, and index count'),
  hashes: z.object({ positions: hash, uvs: hash, colors: hash, indices: hash }),
  textures: z.array(texture).max(2),
});

export const dumpSchema = z.object({
  schema: z.literal(DUMP_SCHEMA, `not a frame dump: expected "${DUMP_SCHEMA}"`),
  mission: z.object({
    path: z.string(),
    files: z.record(z.string(), hash).describe('every file and archive entry that was read, in lower case'),
  }),
  camera: z.object({
    width: viewportSide,
    height: viewportSide,
    eye: numbers(3),
    forward: numbers(3),
    right: numbers(3),
    up: numbers(3),
    near: z.number(),
    far: z.number(),
    fov: z.number(),
    clearColor: colorBytes,
    reflectionSide: viewportSide.nullable(),
    views: z.record(z.string(), view),
  }),
  clocks: z.object({
    frame: count,
    sceneMs: z.number(),
    deltaSeconds: z.number(),
    atmosphereSeconds: z.number(),
    skyMs: z.number(),
    waterMs: z.number(),
  }),
  environment: facts.describe('fog, lighting floor, lights, sun, moon and weather'),
  visibleObjects: z.array(z.string()),
  pipelines: z.array(pipeline),
  draws: z.array(draw),
  sounds: z.array(facts),
  coverage: z.record(z.string(), count),
  targets: z
    .object({ raster: z.enum(RASTERS), color: hash, depth: hash, reflection: hash.nullable() })
    .nullable()
    .describe('the only part that comes from the device; null when nothing was drawn'),
});

export type Dump = z.infer<typeof dumpSchema>;
export type DumpDraw = Dump['draws'][number];

export function parseDump(bytes: Uint8Array, fileName: string): Dump {
  return validate(dumpSchema, decodeJson(bytes, fileName), fileName);
}
