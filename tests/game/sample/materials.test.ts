import { expect, test } from 'vitest';
import { keyAtClock, keyAtFraction, sampleUse } from '../../../src/game/sample/materials.ts';
import { CrtRandom } from '../../../src/game/sample/random.ts';
import { expectClose } from '../../support/close.ts';
import { tinyMission } from '../../support/tiny-game.ts';

const KEYS = [
  [0, 50],
  [1, 100],
  [2, 150],
  [1, 200],
];
const ray = (mode, mask = 1, keys = KEYS) => {
  const phases = [0xdc1414, 0xf00019, 0xffb97d].map((ambient, i) => ({
    ambient,
    diffuse: ambient,
    opacity: 100 - 50 * i,
  }));
  return tinyMission({ materials: { PLAIN: { phases, blocks: [{ mode, mask, keys }] } } }).materials.get('plain');
};
const sample = (material, sceneMs, rest) =>
  sampleUse({ material, block: 0, ...rest }, { sceneMs, random: new CrtRandom(1), ...rest });

test.each([
  [0, 25, 0, 0.5],
  [0, 50, 1, 0],
  [0, 100, 2, 0],
  [0, 200, 0, 0],
  [0, 175, 3, 0.5],
  [1, 200, 0, 4],
  [1, 290, 2, 0.2],
  [2, 120, 2, 0.4],
  [2, 500, 3, (2 ** 32 - 150) / 50],
  [3, 7, 0, 41 / 50],
  [5, 250, 1, 0],
  [0, 10 - 0xfffffff6, 0, 0.4],
])('mode %i at %i ms is in key %i, %f of the way to the next', (mode, ms, key, share) => {
  expect(keyAtClock(ray(mode).blocks[0], ms, new CrtRandom(1))).toEqual({ key, share });
});

test('a fraction of 1 falls to key 0, and one outside 0..1 is a half', () => {
  expect([1, 1.5].map((fraction) => keyAtFraction(ray(0).blocks[0], fraction))).toEqual([
    { key: 0, share: 4 },
    { key: 2, share: 0 },
  ]);
});

test('the masked coefficients blend, and the others and the phase step', () => {
  const at25 = sample(ray(0), 25);
  expectClose(
    [at25.ambient, at25.diffuse].flat().map((value) => 255 * value),
    [230, 10, 22.5, 0xdc, 0x14, 0x14],
    1e-4,
  );
  expect([at25.phase, at25.opacity, sample(ray(0, 16), 25).opacity]).toEqual([0, 1, 0.75]);
  expect(sample(ray(0), 175)).toMatchObject({ phase: 1, ambient: at25.ambient });
});

test('a block that is out of range is block 0, and a cycle of no length does not blend', () => {
  expect(sample(ray(0), 60, { block: 7 }).phase).toBe(1);
  expect(
    sample(
      ray(0, 1, [
        [2, 0],
        [1, 0],
      ]),
      60,
    ).phase,
  ).toBe(2);
});

test('a forced phase holds animated materials and leaves still ones alone', () => {
  expect(
    [
      sample(ray(0), 0, { forcedPhase: 1 }),
      sample(ray(0), 0, { forcedPhase: 9 }),
      sample(ray(0, 0, [[0, 0]]), 0, { forcedPhase: 1 }),
    ].map(({ phase }) => phase),
  ).toEqual([1, 2, 0]);
});
