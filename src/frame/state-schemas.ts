/** The pieces of device state that are written alike in a `Frame` and in a dump. */
import * as z from 'zod';
import { byte, count, viewportSide } from '../core/json.ts';
import { LIMITS } from '../core/limits.ts';
import { MOST_COMBINER_STEPS, OPERANDS } from './combiner.ts';
import { COLOR_FORMATS } from './frame.ts';
import { BLEND_FACTORS, COMPARES, MOST_Z_BIAS } from './pipeline.ts';
import { ADDRESSES, FILTER_NAMES, MIP_FILTERS, TEXEL_FILTERS } from './texture.ts';

export const numbers = (length: number): z.ZodArray<z.ZodNumber> => z.array(z.number()).length(length);
export const rgb = z.array(byte).length(3);
export const rgba = z.array(byte).length(4);
export const textureSide = z.int().min(1).max(LIMITS.textureSide);

const fourNumbers = z.tuple([z.number(), z.number(), z.number(), z.number()]);
const depth = z.number().min(0).max(1);

export const viewFields = {
  clipFromWorld: numbers(16),
  viewport: z
    .tuple([count, count, viewportSide, viewportSide])
    .optional()
    .describe('x, y, width and height; the whole target if absent'),
  depthRange: z.tuple([depth, depth]),
  clipPlane: fourNumbers.nullable(),
};

export const filter = z.union([
  z.enum(FILTER_NAMES),
  z.strictObject({ min: z.enum(TEXEL_FILTERS), mag: z.enum(TEXEL_FILTERS), mip: z.enum(MIP_FILTERS) }),
]);

export const samplingFields = {
  address: z.enum(ADDRESSES),
  addressV: z.enum(ADDRESSES).optional().describe('the same as address if absent'),
  uvSet: z.literal([0, 1]).optional().describe("the stage's own number if absent"),
  bumpMatrix: fourNumbers.optional().describe('m00, m01, m10 and m11 of a bump map'),
};

const operand = z.enum(OPERANDS);
const operation = z.union([
  z.tuple([z.literal('select'), operand]).readonly(),
  z.tuple([z.enum(['modulate', 'modulate2x', 'add']), operand, operand]).readonly(),
  z.tuple([z.literal('mix'), operand, operand, operand]).readonly(),
]);
export const combinerSteps = z
  .array(z.strictObject({ color: operation, alpha: operation }))
  .min(1)
  .max(MOST_COMBINER_STEPS);

export const compare = z.enum(COMPARES);
export const blendFactors = z.tuple([z.enum(BLEND_FACTORS), z.enum(BLEND_FACTORS)]);
export const zBias = z.int().min(0).max(MOST_Z_BIAS);

const colorFormat = z.enum(COLOR_FORMATS);

export const deviceFields = {
  colorFormat,
  depthBits: z.literal([16, 32]),
  offscreen: z
    .strictObject({
      width: textureSide,
      height: textureSide,
      colorFormat,
      needed: z
        .tuple([count, count, count, count])
        .readonly()
        .optional()
        .describe('x, y, width and height of the part that draws read; all if absent'),
    })
    .nullable(),
};
