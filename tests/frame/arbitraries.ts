import fc from 'fast-check';
import { COMBINER_NAMES, OPERANDS } from '../../src/frame/combiner.ts';
import { BLEND_FACTORS, BLEND_NAMES, COMPARES, CULLS } from '../../src/frame/pipeline.ts';
import { ADDRESSES, FILTER_NAMES, MIP_FILTERS, TEXEL_FILTERS } from '../../src/frame/texture.ts';

const any = (values) => fc.constantFrom(...values);
const record = (fields, requiredKeys = undefined) => fc.record(fields, { noNullPrototype: true, requiredKeys });

export const pipelines = record({
  cull: any(CULLS),
  specular: fc.boolean(),
  fog: fc.boolean(),
  alphaTest: fc.option(record({ compare: any(COMPARES), reference: fc.nat(255) })),
  depth: fc.option(record({ compare: any(COMPARES), write: fc.boolean() })),
  zBias: fc.nat(16),
  blend: fc.oneof(any(BLEND_NAMES), fc.tuple(any(BLEND_FACTORS), any(BLEND_FACTORS))),
});

const operand = any(OPERANDS);
const operation = fc.oneof(
  fc.tuple(any(['select']), operand),
  fc.tuple(any(['modulate', 'modulate2x', 'add']), operand, operand),
  fc.tuple(any(['mix']), operand, operand, operand),
);

export const combiners = fc.oneof(
  any(COMBINER_NAMES),
  fc.array(record({ color: operation, alpha: operation }), { minLength: 1, maxLength: 4 }),
);

export const samplings = record(
  {
    filter: fc.oneof(
      any(FILTER_NAMES),
      record({ min: any(TEXEL_FILTERS), mag: any(TEXEL_FILTERS), mip: any(MIP_FILTERS) }),
    ),
    address: any(ADDRESSES),
    addressV: any(ADDRESSES),
    uvSet: any([0, 1]),
  },
  ['filter', 'address'],
);
