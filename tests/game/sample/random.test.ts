import { expect, test } from 'vitest';
import { CrtRandom, EffectRandom } from '../../../src/game/sample/random.ts';

test.each([
  [0, [38, 7719, 21238, 2437, 8855, 11797, 8365, 32285], 2115878600],
  [1, [41, 18467, 6334, 26500, 19169, 15724, 11478, 29358], 1924036713],
  [0x12345678, [13289, 23359, 19469, 24737, 23446, 14229, 6193, 18180], 3338983488],
  [0xffffffff, [35, 29739, 3374, 11141, 31308, 7870, 5253, 2445], 2307720487],
])("the C runtime's generator from seed %i gives the measured values", (seed, values, state) => {
  const random = new CrtRandom(seed);
  expect([values.map(() => random.next()), random.state]).toEqual([values, state]);
});

test('the effect generator steps as the game does, and also for a width of 0', () => {
  const random = new EffectRandom(0x12345678);
  expect([random.unit(), random.state]).toEqual([0xb7de / 65536, 0xb7debec4]);
  random.noise(0);
  expect(random.state).toBe(0x91b9ca56);
});
