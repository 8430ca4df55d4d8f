import { describe, expect, test } from 'vitest';
import { judge } from '../../../src/commands/batch/judge.ts';
import { drawOf, dumpWith, flat, hash } from '../../support/builders.ts';

const golden = { ...dumpWith([drawOf('tree')]), rules: { stars: 'on' } };
const verdictOf = (changes, options = {}, level = 0) =>
  judge({ expected: flat(2, 2, 0), actual: flat(2, 2, level), dumps: [golden, { ...golden, ...changes }] }, options);
const statusesOf = (changes, level) =>
  [{}, { strict: true }, { pixelsOnly: true }].map((options) => verdictOf(changes, options, level).status);

describe('by default, with --strict and with --pixels-only', () => {
  test.each([
    ['a counter', { coverage: { sky_missing: 1 } }],
    ['the hash of a file', { mission: { ...golden.mission, files: { 'textures.lib/leaf.0': hash(9) } } }],
    ['a rule', { rules: { stars: 'off' } }],
    ['a light that reaches nothing', { environment: { ...golden.environment, pointLights: [1] } }],
  ])('%s that changes nothing drawn is a note, and fails only when strict', (_, changes) => {
    expect(statusesOf(changes)).toEqual(['passed', 'changed', 'passed']);
    expect(verdictOf(changes).reasons).toEqual([expect.stringMatching(/^note: /)]);
  });

  test.each([
    ['a draw', { draws: [drawOf('tree', { fogColor: [9, 9, 9] })] }],
    ['a sound', { sounds: [{ action: 'OneShot' }] }],
    ['a view', { camera: { ...golden.camera, views: { world: { depthRange: [0, 1] } } } }],
    ['the depth target', { targets: { ...golden.targets, depth: hash(1) } }],
  ])('%s fails, unless only pixels count', (_, changes) =>
    expect(statusesOf(changes)).toEqual(['changed', 'changed', 'passed']),
  );

  test('one level in the pixels always fails', () =>
    expect(statusesOf({}, 1)).toEqual(['changed', 'changed', 'changed']));

  test('a rule that only one dump records is no difference', () => {
    expect(statusesOf({ rules: { stars: 'on', later: 'on' } })).toEqual(['passed', 'passed', 'passed']);
  });
});

test('a golden that fails after a rule changed says so first', () => {
  const changes = { rules: { stars: 'off' }, mission: { ...golden.mission, files: {} }, draws: [] };
  expect(verdictOf(changes, {}, 9).reasons[0]).toBe('the rules changed: stars on → off');
});

test('of two dumps alone, --pixels-only compares the hashes of their pictures', () => {
  const other = { ...golden, targets: { ...golden.targets, color: hash(1) } };
  expect([golden, other].map((dump) => judge({ dumps: [golden, dump] }, { pixelsOnly: true }).status)).toEqual([
    'passed',
    'changed',
  ]);
});
