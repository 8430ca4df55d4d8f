/** The dump's format: the fields that describe the `Frame`, and among them those that say how the game came to it. */
import * as z from 'zod';
import { count, decodeJson, validate } from '../../core/json.ts';
import { FRAME_FIELDS, freeFacts, hash, withDevice } from '../../frame/dump-schema.ts';

export const DUMP_SCHEMA = 'fparkan-frame-v1';

const origins = z.object({
  objects: z.array(
    z.object({
      name: z.string(),
      alias: z.string().optional().describe("the mission's name for it"),
      at: z.array(z.number()).length(3).describe('where its file puts it'),
      state: hash.describe('of its axes, its clan and the building that it starts in'),
      cells: z.array(z.string()).optional().describe('of a building: the terrain cells that its foundation cuts'),
    }),
  ),
  shadows: z.array(z.string()).describe('the units whose shadows fall into the view, or into what water shows'),
  lights: z.array(z.string()).describe('for each of environment.pointLights, the object and the effect that it is of'),
  missing: z.array(z.string()).optional().describe('what the mission names and the game lacks'),
  animation: z.record(z.string(), z.number()).optional().describe('the options that held or played animations'),
});

export type Origins = z.infer<typeof origins>;
export type ObjectRow = Origins['objects'][number];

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
    origins: origins.optional().describe('lets check trace a difference to an object; never a difference itself'),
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
