import { z } from 'zod';
import { decodeJson, validate } from '../../core/json.ts';
import { rectSchema } from '../../image/regions.ts';

export const SUITE_SCHEMA = 'fparkan-suite-v1';

const text = z.string().trim().min(1);
const seconds = z.number().nonnegative();

const options = {
  mission: text.nullish().describe("beats the capture's mission_path"),
  atmosphereSeconds: z
    .union([seconds, z.array(seconds).min(1)], 'expected seconds, 0 or more, or a list of them, without quotes')
    .nullish()
    .describe('the day phase; a list makes one case of each, named NAME@SECONDSs'),
  controlClockMs: z.uint32().nullish().describe('the scene clock'),
  seed: z.uint32().nullish(),
  hideObjects: z.array(text).nullish(),
  masks: z
    .array(z.union([rectSchema, text], 'expected [x, y, width, height] or the path of a PNG'))
    .nullish()
    .describe('for compare: rectangles and PNGs to leave out'),
  regions: text.nullish().describe('for compare: a regions file'),
};

const entry = z.strictObject({
  capture: text.describe('a capture, bundle, folder or glob, relative to this file'),
  name: text
    .refine(
      (name) => name.split(/[\\/]/).every((part) => /^[^.]/.test(part)),
      'no part of a name may be empty or start with "."',
    )
    .nullish()
    .describe("the name of the case and its golden; by default the capture's path"),
  note: z.string().nullish().describe('for readers; JSON has no comments'),
  ...options,
});

/** Unknown keys are refused: a misspelt option would quietly test another frame. */
export const suiteSchema = z.strictObject({
  $schema: z.string().optional(),
  schema: z.literal(SUITE_SCHEMA).nullish(),
  defaults: z.strictObject(options).nullish(),
  cases: z.array(z.union([entry, text.describe('short for {"capture": …}')])).min(1),
});

/** The same with the short form spelt out first, since a union would refuse a case without naming the field. */
const spelledOut = suiteSchema.extend({
  cases: z.array(z.preprocess((value) => (typeof value === 'string' ? { capture: value } : value), entry)).min(1),
});

export function parseSuite(bytes: Uint8Array, fileName: string): z.infer<typeof spelledOut> {
  return validate(spelledOut, decodeJson(bytes, fileName), fileName);
}
