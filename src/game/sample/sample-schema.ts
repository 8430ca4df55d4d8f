import * as z from 'zod';
import { byte, count, real, viewportSide } from '../../core/json.ts';
import { skyValuesSchema } from '../formats/ske.ts';
import type { Rules } from '../rules.ts';
import { PAGE_PLACES } from './shadows/pages.ts';

export const SAMPLE_SCHEMA = 'fparkan-sample-v1';

const numbers = (length: number): z.ZodArray<z.ZodNumber> => z.array(real).length(length);
const vector = numbers(3);
const points = z.array(real).refine((list) => list.length % 3 === 0, 'expected x, y, z for each point');
const size = z.object({ width: viewportSide, height: viewportSide });

const materialSample = z.object({
  material: z.string(),
  phase: count.describe('selects the texture'),
  category: z.int().min(0).max(4),
  ambient: vector,
  diffuse: vector,
  specular: vector,
  power: byte,
  opacity: real,
  uvTransform: numbers(4),
});

const atmosphere = z.object({
  values: skyValuesSchema,
  bodies: z
    .array(z.object({ name: z.enum(['sun', 'moon']), travel: vector.describe('the way its light goes') }))
    .max(2),
});

const precipitation = z
  .object({ heads: points, tails: points })
  .refine(({ heads, tails }) => heads.length === tails.length);

const pointLight = z.object({
  position: vector,
  color: vector,
  range: real,
  attenuation: vector,
  owner: count.nullable().describe('the only object that it lights; null lights everything'),
  paintsDisc: z.boolean().default(false),
  source: z.string().optional().describe('its object and effect'),
});

const effectRange = z
  .object({
    object: z.string(),
    part: z.string(),
    material: materialSample,
    opacity: real,
    fogged: z.boolean(),
    positions: points.min(9).max(12).describe('a triangle or a quad, in the world'),
    uvs: z.array(real),
  })
  .refine(({ positions, uvs }) => positions.length / 3 === uvs.length / 2, 'expected u, v for each point');

const shadowPage = z.object({
  owner: count,
  age: count,
  phase: count,
  silhouette: z
    .object({
      x: vector,
      y: vector,
      z: vector,
      texels: z
        .string()
        .regex(/^[0-9a-f]*$/)
        .max(4096),
    })
    .nullable(),
});

const soundEvent = z.object({
  action: z.enum([
    'StartLoop',
    'SetLoopVolume',
    'StopLoop',
    'OneShot',
    'control_sound_start',
    'control_sound_stop',
    'Update',
  ]),
  id: z.string(),
  time_ms: real,
  archive: z.string(),
  name: z.string(),
  loop: z.boolean(),
  position: vector,
  volume: real,
  volume_level: real.describe('the volume as the game sets it, in hundredths of a decibel'),
  min_distance: real,
  max_distance: real.nullable().describe('null is unbounded'),
  frequency_ratio: real,
  heard: z
    .object({ distance: real, level: real, gain: real, pan: real, left: real, right: real })
    .nullable()
    .describe('null for a source that is not positional'),
});

const viewer = z.object({
  object: count,
  name: z.string(),
  isInside: z.boolean().describe("the unit's own view, and not the one from behind it"),
  aim: numbers(2).describe('degrees to the right and upwards'),
  shift: vector.describe('how far the unit is moved to meet the camera'),
});

const briefingMoment = z.object({ seconds: real.min(0), fade: real.min(0).max(1).describe('1 is black') });

export const sampleSchema = z.object({
  schema: z.literal(SAMPLE_SCHEMA, `not a saved sample: expected "${SAMPLE_SCHEMA}"`),
  mission: z.object({
    path: z.string(),
    previewRoots: count.nullable(),
    save: z.string().nullable().default(null).describe('the hash of the saved game that placed the objects'),
    files: z.record(z.string(), z.string()),
  }),
  rules: z.record(z.string(), z.string()).default({}),
  clocks: z.object({
    frame: count,
    sceneMs: real,
    deltaSeconds: real,
    atmosphereSeconds: real,
    skyMs: real,
    waterMs: real,
  }),
  camera: z
    .object({
      eye: vector,
      forward: vector,
      right: vector,
      up: vector,
      near: real.positive(),
      far: real,
      fov: real.positive().lt(Math.PI),
      fogScale: real.min(0).optional(),
    })
    .refine(({ near, far }) => near < far, 'expected near < far'),
  viewer: viewer.nullable().default(null).describe('the unit whose view this is'),
  briefing: briefingMoment.nullable().default(null),
  size,
  captured: z.boolean().describe('a captured camera is drawn at no other size'),
  screen: z
    .object({ width: z.int().min(1), height: z.int().min(1) })
    .nullable()
    .describe("the game's whole render target, which sizes the reflection"),
  hiddenObjects: z.array(count),
  animation: z.record(z.string(), z.number()).optional().describe('the options that held or played animations'),
  poses: z.array(z.array(z.array(numbers(16)))).describe('world matrices by object, component and node'),
  worldMaterials: z.record(z.string(), materialSample),
  skyMaterials: z.array(materialSample),
  atmosphere: atmosphere.nullable(),
  rain: precipitation.nullable(),
  snow: precipitation.nullable(),
  lightning: z.array(effectRange),
  effects: z.array(effectRange),
  lights: z.array(pointLight),
  shadowPages: z.array(shadowPage.nullable()).max(PAGE_PLACES.length).describe('as the frame before left them'),
  sounds: z.array(soundEvent),
  random: z.object({ weather: count, shadow: count, material: count }).describe('the generators, after this sample'),
  coverage: z.record(z.string(), count),
});

/** One moment of a mission: poses, material phases, particles and lights, all worked out. It is plain JSON data. */
export type PendingSample = Omit<z.infer<typeof sampleSchema>, 'rules'> & { rules: Rules };
export type Viewer = z.infer<typeof viewer>;
export type BriefingMoment = z.infer<typeof briefingMoment>;
export type MaterialSample = z.infer<typeof materialSample>;
export type Atmosphere = z.infer<typeof atmosphere>;
export type Precipitation = z.infer<typeof precipitation>;
export type PointLight = z.infer<typeof pointLight>;
export type EffectRange = z.infer<typeof effectRange>;
export type ShadowPage = z.infer<typeof shadowPage>;
export type SoundEvent = z.infer<typeof soundEvent>;
