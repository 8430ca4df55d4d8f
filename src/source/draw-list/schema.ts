/** The draw list, in which another engine says what it draws. `docs/reference/draw-lists.md` is its manual. */
import * as z from 'zod';
import { byte, viewportSide } from '../../core/json.ts';
import { LIMITS } from '../../core/limits.ts';
import { COMBINER_NAMES } from '../../frame/combiner.ts';
import { BLEND_NAMES, CULLS } from '../../frame/pipeline.ts';
import { numbers, rgb, viewFields, zBias } from '../../frame/state-schemas.ts';
import { ADDRESSES, FILTER_NAMES } from '../../frame/texture.ts';
import { LEAST_NEAR } from '../../game/camera/camera.ts';

export const DRAW_LIST_SCHEMA = 'fparkan-draws-v1';

const MAX_NAME_LENGTH = 256;
const name = z.string().max(MAX_NAME_LENGTH);
const matrix = numbers(16);

export const cameraSchema = z
  .strictObject({
    eye: numbers(3),
    forward: numbers(3),
    up: numbers(3).nullish().describe('(0, 0, 1) if absent'),
    right: numbers(3).nullish().describe('forward × up if absent; if it is given, all three axes are used as they are'),
    fov: z
      .number()
      .positive()
      .lt(Math.PI, 'expected radians, less than π')
      .nullish()
      .describe('the full horizontal angle in radians; 1.3 if absent'),
    near: z.number().min(LEAST_NEAR).nullish().describe('0.5 if absent'),
    far: z.number().positive().nullish().describe('700 if absent'),
  })
  .describe("in the game's world, which is right-handed with z up");

const STATE = {
  pass: name.describe('any name for a group of draws; unpaired draws of hud and cockpit are no difference'),
  view: z.enum(['world', 'sky', 'screen']).describe("the camera, the camera with the sky's planes, or pixels"),
  clipFromWorld: matrix.describe('instead of the camera: to clip space with y up and depth from 0 to 1'),
  world: matrix.describe('from positions to the world; the translation is numbers 12, 13 and 14'),
  texture: name.describe('a name in the game, or a picture file from the folder of the list; "" is no texture'),
  texture2: name.describe('the same for the second stage: a lightmap, or the detail of the ground'),
  combiner: z.enum(COMBINER_NAMES),
  filter: z.enum(FILTER_NAMES),
  address: z.enum(ADDRESSES),
  blend: z.enum(BLEND_NAMES),
  alphaTest: byte.describe('the least alpha that is kept; 0 is no test'),
  cull: z.enum(CULLS).describe('the winding that is dropped, as it is seen in the picture'),
  depth: z.enum(['off', 'read', 'write']).describe('no test, a test, or a test and writing'),
  depthRange: viewFields.depthRange,
  zBias,
  specular: z.boolean(),
  fog: z.boolean(),
  fogColor: rgb,
};

function nullish<Shape extends Record<string, z.ZodType>>(
  shape: Shape,
): { [Key in keyof Shape]: z.ZodOptional<z.ZodNullable<Shape[Key]>> } {
  return Object.fromEntries(Object.entries(shape).map(([key, field]) => [key, field.nullish()])) as never;
}

export const stateSchema = z.strictObject(nullish(STATE));

/** A draw apart from its vertices and indices, which may be millions and are checked as they are copied. */
export const drawHeadSchema = stateSchema.extend({ name: name.nullish().describe('what reports call the draw') });

/** `stride` is how many numbers each vertex has. */
export const STREAMS = {
  positions: { stride: 3, isBytes: false, about: 'x, y, z' },
  uvs: { stride: 2, isBytes: false, about: 'u, v' },
  uvs2: { stride: 2, isBytes: false, about: 'u, v of texture2' },
  colors: { stride: 4, isBytes: true, about: 'the lit R, G, B, A' },
  specularColors: { stride: 3, isBytes: true, about: 'R, G, B' },
  fogFactors: { stride: 1, isBytes: true, about: 'the share of colour that fog keeps' },
} as const;

export type StreamName = keyof typeof STREAMS;

export const listHeadSchema = z.strictObject({
  $schema: z.string().nullish(),
  schema: z.literal(DRAW_LIST_SCHEMA, `expected "${DRAW_LIST_SCHEMA}"`),
  width: viewportSide,
  height: viewportSide,
  camera: cameraSchema.nullish(),
  clearColor: rgb.nullish(),
  defaults: stateSchema.nullish().describe('the state of each draw that does not give its own'),
});

/** The form that is published. The reader also takes the other spellings that JSON writers give. */
export function drawListJsonSchema(): z.ZodType {
  const streams = Object.entries(STREAMS).map(([key, { isBytes, about }]) => [
    key,
    z.array(isBytes ? byte : z.number()).describe(`${about}, for each vertex`),
  ]);
  const { positions, ...optional } = Object.fromEntries(streams);
  const indices = z.array(z.int().min(0)).describe('three for each triangle; 0, 1, 2, … if absent');
  const draw = drawHeadSchema.extend({ positions, ...nullish({ ...optional, indices }) });
  return listHeadSchema.extend({ draws: z.array(draw).max(LIMITS.drawListDraws) });
}

export type ListCamera = z.infer<typeof cameraSchema>;
export type DrawHead = z.infer<typeof drawHeadSchema>;
export type ListHead = z.infer<typeof listHeadSchema>;
