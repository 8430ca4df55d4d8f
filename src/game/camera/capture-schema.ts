import * as z from 'zod';
import { LIMITS } from '../../core/limits.ts';
import { HUD_MASKS } from '../hud.ts';
import { VIEW_SCHEMAS } from './view-schemas.ts';

export const CAPTURE_SCHEMA = 'fparkan-legacy-camera-v1';

const u32 = z.uint32();
const matrixWords = z
  .array(u32)
  .length(16)
  .describe('f32 bit patterns, row by row; the columns are forward, left, up and position');
const viewport = z.array(z.int32()).length(4).describe('left, top, right, bottom; right and bottom are exclusive');
const verified = z.literal(true, 'the capture tool could not verify this record; capture the frame again');

const projection = {
  viewport,
  near_plane: z.number(),
  far_plane: z.number(),
  field_of_view_radians: z.number().describe('the full horizontal angle'),
};

const birth = z.object({ elapsed_milliseconds: u32, lifetime_milliseconds: z.int32().min(1) }).nullish();

/**
 * Every generation of the capture tool. Fields were only ever added; `null` means absent, and unknown keys are ignored.
 */
export const captureSchema = z.object({
  schema: z.literal(CAPTURE_SCHEMA, `not a camera capture: expected "${CAPTURE_SCHEMA}"`),
  render_input_usable: z.literal(true, 'the capture tool marked this file as unfit for replay').nullish(),
  selector0_words: matrixWords,
  parented_camera: z.boolean().nullish(),
  effective_world_matrix_space: z.literal('world').nullish(),
  effective_world_matrix_words: matrixWords.nullish(),
  ...projection,
  geometry_projection: z.object({ verified, ...projection }).nullish(),
  atmosphere_seconds: z.number().nullish().describe('the position in the day schedule'),
  sky_uv_clock: z
    .object({
      verified,
      elapsed_milliseconds: u32,
      raw_clock: u32.nullish(),
      celestial_births: z.object({ sun: birth, moon: birth }).nullish(),
    })
    .nullish(),
  fog_scale: z
    .number()
    .min(0)
    .max(1e6)
    .nullish()
    .describe("only in views that this program saved: it multiplies the fog's distances, and 0 is no fog"),
  viewer: z
    .union([
      z.literal('none'),
      z.object({
        object: z.string().describe('as --list-objects names it'),
        first_person: z.boolean(),
        aim_degrees: VIEW_SCHEMAS.turn.nullish().describe('to the right and upwards'),
        moved_by: VIEW_SCHEMAS.eye.nullish(),
      }),
    ])
    .nullish()
    .describe('only in views that this program saved: the unit whose view it is'),
  briefing: z
    .object({ seconds: z.number().min(0).max(LIMITS.briefingSeconds), fade: z.number().min(0).max(1) })
    .nullish()
    .describe("only in views that this program saved: the briefing's time, which is the scene clock, and its fade"),
  mission_path: z.string().nullish(),
  native_frame_png: z.string().nullish().describe('a bare file name, beside this file'),
  screenshot_fit: z
    .union([z.literal('crop'), z.tuple([z.int().min(0), z.int().min(0), z.int().min(1), z.int().min(1)])])
    .nullish()
    .describe('only from locate: the default of --screenshot-fit'),
  screenshot_hud: z.enum(HUD_MASKS.names).nullish().describe("only from locate: the screenshot's HUD, which is masked"),
  pixel_capture: z.object({ width: z.int().min(1).nullish(), height: z.int().min(1).nullish() }).nullish(),
});

export type CaptureFile = z.infer<typeof captureSchema>;
