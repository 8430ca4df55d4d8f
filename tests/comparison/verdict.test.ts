import { describe, expect, test } from 'vitest';
import { drawOf, dumpWith, flat, hash, pictureOf } from '../support/builders.ts';
import { judge } from '../support/verdicts.ts';

const golden = { ...dumpWith([drawOf('tree')]), rules: { stars: 'on' } };
const verdictOf = (changes, options = {}, level = 0) =>
  judge({ expected: flat(2, 2, 0), actual: flat(2, 2, level), dumps: [golden, { ...golden, ...changes }] }, options);
const statusesOf = (changes, level) =>
  Promise.all(
    [{}, { strict: true }, { pixelsOnly: true }].map(
      async (options) => (await verdictOf(changes, options, level)).status,
    ),
  );

describe('by default, with --strict and with --pixels-only', () => {
  test.each([
    ['a counter', { coverage: { sky_missing: 1 } }],
    ['the hash of a file', { mission: { ...golden.mission, files: { 'textures.lib/leaf.0': hash(9) } } }],
    ['a rule', { rules: { stars: 'off' } }],
    ['a light that reaches nothing', { environment: { ...golden.environment, pointLights: [1] } }],
  ])('%s that changes nothing drawn is a note, and fails only when strict', async (_, changes) => {
    expect(await statusesOf(changes)).toEqual(['passed', 'changed', 'passed']);
    expect((await verdictOf(changes)).reasons).toEqual([expect.stringMatching(/^note: /)]);
  });

  test.each([
    ['a draw', { draws: [drawOf('tree', { fogColor: [9, 9, 9] })] }],
    ['a sound', { sounds: [{ action: 'OneShot' }] }],
    ['a view', { camera: { ...golden.camera, views: { world: { depthRange: [0, 1] } } } }],
    ['the depth target', { targets: { ...golden.targets, depth: hash(1) } }],
  ])('%s fails, unless only pixels count', async (_, changes) =>
    expect(await statusesOf(changes)).toEqual(['changed', 'changed', 'passed']),
  );

  test('one level in the pixels always fails', async () =>
    expect(await statusesOf({}, 1)).toEqual(['changed', 'changed', 'changed']));

  test('a rule that only one dump records is no difference', async () => {
    expect(await statusesOf({ rules: { stars: 'on', later: 'on' } })).toEqual(['passed', 'passed', 'passed']);
  });
});

test('a golden that fails after a rule changed says so first', async () => {
  const changes = { rules: { stars: 'off' }, mission: { ...golden.mission, files: {} }, draws: [] };
  expect((await verdictOf(changes, {}, 9)).reasons[0]).toBe('the rules changed: stars on → off');
});

test('of two dumps alone, --pixels-only compares the hashes of their pictures', async () => {
  const other = { ...golden, targets: { ...golden.targets, color: hash(1) } };
  expect(
    await Promise.all(
      [golden, other].map(async (dump) => (await judge({ dumps: [golden, dump] }, { pixelsOnly: true })).status),
    ),
  ).toEqual(['passed', 'changed']);
});

test('pictures of two sizes fail, with or without dumps, and equal ones pass without', async () => {
  const sized = await judge({ expected: flat(2, 2, 0), actual: flat(2, 3, 0) }, { maxMeanError: 255 });
  expect(sized).toMatchObject({ status: 'changed', reasons: ['the size changed: 2×2 → 2×3'] });
  expect(await judge({ expected: flat(2, 2, 0), actual: flat(2, 2, 0) }, {})).toMatchObject({
    status: 'passed',
    reasons: [],
  });
});

test('a dump that was written without pixels is held to the other by its draws alone', async () => {
  const undrawn = { ...golden, targets: null };
  for (const dumps of [
    [golden, undrawn],
    [undrawn, golden],
  ])
    expect((await judge({ dumps }, {})).status).toBe('passed');
});

test('equal draws blame the rasteriser for other targets, and a file for other pixels; changed draws blame neither', async () => {
  const targets = { ...golden.targets, color: hash(1) };
  expect((await verdictOf({ targets })).reasons).toEqual([
    expect.stringMatching(/so the rasteriser changed$/),
    'no pixel differs',
  ]);
  expect((await verdictOf({}, {}, 1)).reasons[0]).toMatch(/a PNG was edited/);
  expect((await verdictOf({ targets, draws: [] }, {}, 1)).reasons).toEqual([
    expect.stringMatching(/removed/),
    '4 pixels (100%) differ by up to 1 level, within 2×2 at 0,0',
  ]);
});

test('a share of changed pixels is of all pixels, and a pass within a limit says so', async () => {
  const pair = { expected: flat(2, 2, 0), actual: pictureOf(2, 2, (x, y) => [0, 1, 2].map(() => 255 * x * y)) };
  expect((await judge(pair, { maxChanged: 0.24 })).status).toBe('changed');
  expect(await judge(pair, { maxChanged: 0.25 })).toMatchObject({
    status: 'passed',
    reasons: ['within tolerance: 1 pixel (25%) differs by up to 255 levels, within 1×1 at 1,1'],
  });
});

test('only the first 50 differences are kept, and the rest are counted', async () => {
  const { differences } = await verdictOf({
    draws: Array.from({ length: 61 }, (_, at) => drawOf(at ? `rock ${at}` : 'tree')),
  });
  expect([differences.length, differences.at(-1)]).toEqual([51, '… and 10 more']);
});
