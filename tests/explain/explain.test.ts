import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkOptions } from '../../src/core/options.ts';
import { explainPictures, stepsWorthKeeping } from '../../src/explain/explain.ts';
import { adjustPicture } from '../../src/image/adjust.ts';
import { measureLevels } from '../../src/image/metrics.ts';
import { FINDING_OPTIONS } from '../../src/source/options.ts';
import { PICTURE_FAULTS, randomOf, toned } from '../generators/faults.ts';
import { pictureOf } from '../support/builders.ts';

/** Blocks of random colours, each of them a little noisy. */
function blocks(width, height, side, random) {
  const colors = Array.from({ length: 97 }, () => [0, 1, 2].map(() => 30 + 180 * random()));
  return pictureOf(width, height, (x, y) =>
    colors[(Math.floor(x / side) * 31 + Math.floor(y / side) ** 2) % 97].map((level) => level + 9 * random()),
  );
}

const explain = (target, model) => explainPictures({ picture: target, adjustments: {} }, model);
const kindsOf = ({ steps }) => steps.map(({ claim }) => claim.kind);

test('whatever the pictures, each step is valid as options and leaves the error that it states', async () => {
  const side = fc.integer({ min: 1, max: 48 });
  const kinds = fc.subarray(['tone', 'channels', 'colour-depth', 'shift', 'overlay']);
  const property = fc.asyncProperty(
    side,
    side,
    side,
    kinds,
    fc.boolean(),
    fc.nat(),
    async (width, height, block, faults, isRelated, seed) => {
      const random = randomOf(seed);
      const picture = blocks(width, height, block, random);
      const start = isRelated ? picture : blocks(width, height, block, random);
      const expected = faults.reduce((spoilt, kind) => PICTURE_FAULTS[kind](random).apply(spoilt), start);
      const { meanError, steps } = await explain(expected, { picture });
      for (const step of steps) {
        const actual = adjustPicture(picture, checkOptions(FINDING_OPTIONS, step.adjustments), expected);
        expect(measureLevels({ expected, actual, mask: step.mask }).meanError).toBe(step.meanError);
      }
      if (steps.length > 0) expect(steps.at(-1).meanError).toBeLessThan(meanError);
    },
  );
  await fc.assert(property, { numRuns: Number(process.env.FUZZ_RUNS ?? 25) });
});

test('one darker part is no tone, and no overlay either if it is one object of the frame', async () => {
  const picture = toned(blocks(96, 64, 3, randomOf(2)), (level) => 100 + level / 20);
  const isLake = (pixel) => pixel >= 96 * 40;
  const darker = {
    ...picture,
    pixels: picture.pixels.map((level, at) => (isLake(at >> 2) && at % 4 < 3 ? level - 40 : level)),
  };
  const none = () => new Uint8Array(96 * 64);
  const segments = () => Int32Array.from({ length: 96 * 64 }, (_, pixel) => Number(isLake(pixel)));
  expect(kindsOf(await explain(darker, { picture, clues: { segments, reflections: none, feet: none } }))).toEqual([]);
  expect(kindsOf(await explain(darker, { picture }))).toEqual(['overlay']);
});

test('a tone that flattens our picture does not explain a plain wall', async () => {
  const random = randomOf(5);
  const wall = pictureOf(96, 64, (x) => [51, 59, 69].map((level) => level + Math.round(x / 32 + random())));
  const picture = toned(blocks(96, 64, 8, random), (level) => level / 2);
  expect(kindsOf(await explain(wall, { picture }))).not.toContain('tone');
});

test('claims that only undo each other are dropped, but not those that help together', () => {
  const kept = (errors) =>
    stepsWorthKeeping(
      errors.map((meanError) => ({ meanError, claim: { change: {} } })),
      6,
      false,
    ).map(({ meanError }) => meanError);
  expect(kept([2, 0.03, 0.9, 0.05])).toEqual([2, 0.03]);
  expect(kept([2, 2.5, 0.05])).toEqual([2, 2.5, 0.05]);
});
