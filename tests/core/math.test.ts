import fc from 'fast-check';
import { expect, test } from 'vitest';
import { largestStretch } from '../../src/core/geometry.ts';
import { formatRecord } from '../../src/core/json.ts';
import { f32, fromAxes, mod, roundHalfEven, transformPoint, vec3 } from '../../src/core/math.ts';

test('ties round to even, and no result is -0', () => {
  expect([0.5, 1.5, 2.5, -0.5, -1.5, 2.4].map(roundHalfEven)).toEqual([0, 2, 2, 0, -2, 2]);
  expect([f32(-0), f32(-1e-60), mod(-4, 2), mod(-1, 4)]).toEqual([0, 0, 0, 3]);
});

test('no direction is stretched more than largestStretch says', () => {
  const vector = fc.array(fc.integer({ min: -9, max: 9 }), { minLength: 3, maxLength: 3 });
  fc.assert(
    fc.property(vector, vector, vector, vector, (x, y, z, direction) => {
      const matrix = fromAxes(x, y, z, [0, 0, 0]);
      expect(vec3.length(transformPoint(matrix, direction))).toBeLessThanOrEqual(
        largestStretch(matrix) * vec3.length(direction) + 1e-9,
      );
    }),
  );
});

test('a record is JSON, with one list element a line', () => {
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue()), (record) => {
      expect(JSON.parse(formatRecord(record))).toEqual(JSON.parse(JSON.stringify(record)));
    }),
  );
  expect(formatRecord({ draws: [{ a: [1] }, { a: [2] }], eye: [1, 2] })).toBe(
    '{\n  "draws": [\n    {"a":[1]},\n    {"a":[2]}\n  ],\n  "eye": [1,2]\n}\n',
  );
});
