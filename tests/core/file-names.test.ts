import fc from 'fast-check';
import { expect, test } from 'vitest';
import { faultOfName, foldName, plainName } from '../../src/core/file-names.ts';

test('a plain name keeps what is plain already, in lower case', () => {
  expect(['Campaign.01', 's_tree-04', 'Завод'].map(plainName)).toEqual(['campaign.01', 's_tree-04', 'завод']);
});

test('any text gives a name that every system holds and no walk passes over, and two texts give two', () => {
  const piece = fc.constantFrom(
    'nul',
    'COM1',
    '.',
    '..',
    ' ',
    ':',
    '/',
    '\\',
    '%',
    'ß',
    'ss',
    'a',
    '_',
    '語'.repeat(30),
  );
  const text = fc.oneof(
    fc.array(piece, { maxLength: 4 }).map((parts) => parts.join('')),
    fc.string({ unit: 'binary' }),
  );
  fc.assert(
    fc.property(text, text, (a, b) => {
      expect([faultOfName(plainName(a)), /^\.|[/% ]/.test(plainName(a))]).toEqual([null, false]);
      expect(foldName(plainName(a)) === foldName(plainName(b))).toBe(a.toLowerCase() === b.toLowerCase());
    }),
    { numRuns: 2000 },
  );
});
