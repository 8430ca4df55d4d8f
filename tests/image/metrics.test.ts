import { expect, test } from 'vitest';
import { reasonText } from '../../src/comparison/reasons.ts';
import { causeText, errorByCause, mergeCauses } from '../../src/explain/causes.ts';
import { maskPainted, maskRect } from '../../src/image/mask.ts';
import { countInPatches, measure } from '../../src/image/metrics.ts';
import { breaches } from '../../src/image/tolerance.ts';
import { drawOf, flat, pictureOf } from '../support/builders.ts';

const expected = flat(4, 2, 100);
const spotted = pictureOf(4, 2, (x, y) => (x === 2 && y === 1 ? [108, 84, 100] : [100, 100, 100]));

test('errors are averaged over all pixels, and bias keeps its sign', () => {
  expect(measure({ expected, actual: spotted })).toMatchObject({
    pixels: 8,
    differing: 1,
    bounds: [2, 1, 1, 1],
    meanError: 1,
    meanErrorRgb: [1, 2, 0],
    biasRgb: [1, -2, 0],
    psnr: expect.closeTo(36.88, 2),
    largest: 16,
  });
});

test('a frame that is 10 levels brighter differs everywhere, though pixelmatch sees nothing until its threshold is 0', () => {
  const pair = { expected, actual: flat(4, 2, 110) };
  expect(measure(pair)).toMatchObject({ differing: 8, changed: 0, meanError: 10 });
  expect(measure(pair, 0).changed).toBe(8);
});

test('a masked pixel counts neither as an error nor in the mean, and a rectangle may overhang', () => {
  const mask = new Uint8Array(8);
  maskRect(mask, expected, [2, 0, 100, 1]);
  maskRect(mask, expected, [7, 0, 2, 2]);
  expect([...mask]).toEqual([0, 0, 1, 1, 0, 0, 0, 0]);
  expect(measure({ expected, actual: spotted, mask })).toMatchObject({ pixels: 6, meanError: 24 / 18 });
  maskRect(mask, expected, [2, 1, 1, 1]);
  expect(measure({ expected, actual: spotted, mask }, 0)).toMatchObject({ differing: 0, changed: 0, psnr: null });
});

test('a mask painted on the whole screenshot is cropped with it; any other size, or no paint, is refused', () => {
  const screen = { width: 4, height: 2 };
  const mask = new Uint8Array(2);
  const painted = pictureOf(4, 2, (x) => [x === 2 ? 255 : 0, 0, 0]);
  maskPainted(mask, painted, screen, [1, 1, 2, 1], 'hud.png');
  expect([...mask]).toEqual([0, 1]);
  expect(() => maskPainted(mask, flat(3, 3, 255), screen, [1, 1, 2, 1], 'hud.png')).toThrow('must be 4×2 or 2×1');
  expect(() => maskPainted(mask, flat(2, 1, 0), screen, [1, 1, 2, 1], 'hud.png')).toThrow('leaves nothing out');
});

test.each([
  [{ maxMeanError: 1, maxDifference: 16, maxDiffering: 0.125, minPsnr: 36 }, []],
  [{ maxMeanError: 0 }, ['the mean error is 1, above the limit of 0']],
  [{ maxDifference: 15 }, ['the largest difference is 16, above the limit of 15']],
  [{ maxDiffering: 0.1 }, ['the share of differing pixels is 12.5%, above the limit of 10%']],
  [{ minPsnr: 40 }, ['PSNR is 36.88 dB, below the limit of 40 dB']],
])('the limits %o are broken only beyond their value', (tolerance, lines) => {
  const broken = breaches(measure({ expected, actual: spotted }), tolerance);
  expect(broken.map(({ name, ...figures }) => reasonText({ code: 'limit', subject: name, figures }))).toEqual(lines);
});

const draws = [drawOf('lake', { pass: 'water', material: 'WATER' }), drawOf('tree #1'), drawOf('tree #2')];
const owners = [0, 0, 1, 2, -1];
const causesOf = (levels: number[]) =>
  errorByCause({ expected: flat(5, 1, 100), actual: pictureOf(5, 1, (x) => Array(3).fill(levels[x])) }, owners, draws);

test('error goes to the pass, material and object that own the pixel', () => {
  const causes = causesOf([86, 86, 105, 95, 102]);
  expect(causes.pass.map(causeText)).toEqual([
    '70% of the error is water, 14 levels too dark',
    '25% of the error is opaque, 5 levels off either way',
    '5% of the error is background, 2 levels too bright',
  ]);
  expect(causes.material.map(({ name }) => name)).toEqual(['WATER', 'LEAF', 'background']);
  expect(causes.object.map(({ name }) => name)).toEqual(['lake', 'tree #1', 'tree #2', 'background']);
});

test('over a batch, a frame in which a cause is right lowers its mean', () => {
  const merged = mergeCauses([causesOf([80, 80, 100, 100, 100]), undefined, causesOf([100, 100, 110, 100, 100])]);
  expect(merged?.pass.slice(0, 1).map(causeText)).toEqual(['80% of the error is water, 10 levels too dark']);
});

test('a patch counts by its inside, and lines of one or two pixels do not count', () => {
  const countOf = (isOff) =>
    countInPatches({ expected: flat(8, 8, 0), actual: pictureOf(8, 8, (x, y) => [0, isOff(x, y) ? 5 : 4, 0]) }, 4);
  expect([countOf((x, y) => x < 4 && y < 5), countOf((x, y) => x < 2 || y === 6)]).toEqual([2 * 3, 0]);
});
