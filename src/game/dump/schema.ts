/** The dump's format: the fields that describe the `Frame`, and among them those that say how the game came to it. */
import * as z from 'zod';
import { count, decodeJson, validate } from '../../core/json.ts';
import { FRAME_FIELDS, freeFacts, hash, withDevice } from '../../frame/dump-schema.ts';

export const DUMP_SCHEMA = 'fparkan-frame-v1';

export const dumpSchema = z
  .object({
    schema: z.literal(DUMP_SCHEMA, `not a frame dump: expected "${DUMP_SCHEMA}"`),
    mission: z
      .object({
        path: z.string(),
        files: z.record(z.string(), hash).describe('every file and archive entry that was read, in lower case'),
      })
      .nullable()
      .describe('null for a frame that was not built from a mission'),
    rules: z.record(z.string(), z.string()).default({}).describe('the value of each rule; empty when not known'),
    camera: FRAME_FIELDS.camera,
    device: FRAME_FIELDS.device,
    reflection: z
      .literal('read')
      .optional()
      .describe('present when the draws that the water in view cannot show are left out of the reflection'),
    clocks: z
      .object({
        frame: count,
        sceneMs: z.number(),
        deltaSeconds: z.number(),
        atmosphereSeconds: z.number(),
        skyMs: z.number(),
        waterMs: z.number(),
      })
      .nullable(),
    environment: freeFacts.describe('fog, lighting floor, lights, sun, moon and weather'),
    visibleObjects: FRAME_FIELDS.visibleObjects,
    pipelines: FRAME_FIELDS.pipelines,
    draws: FRAME_FIELDS.draws,
    sounds: z.array(freeFacts),
    coverage: FRAME_FIELDS.coverage,
    targets: FRAME_FIELDS.targets,
  })
  .transform(withDevice);

export type Dump = z.infer<typeof dumpSchema>;

/** Reads a dump of this or any earlier release, in today's shape. */
export function parseDump(content: Uint8Array | string, fileName: string): Dump {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  return validate(dumpSchema, decodeJson(bytes, fileName), fileName);
}
