import { expect, test } from 'vitest';
import { drawDifferences } from '../../../../src/frame/diff/by-name/draw-differences.ts';
import { NO_FACTS } from '../../../../src/frame/dump.ts';
import { dumpOf } from '../../../../src/game/dump/dump.ts';
import { ABOVE_ZERO, frame, solid, state, WRITE } from '../../../gpu/scenes.ts';

const STAGE = solid(1, 2, 3, 4);
const USUAL = { depth: WRITE, alphaTest: ABOVE_ZERO, zBias: 1 };
const TINTED = [{ color: ['add', 'factor', 'texture0'], alpha: ['select', 'diffuse'] }];

const dumpWith = ({ pipeline, stage, ...shape }) =>
  dumpOf(
    {
      frame: frame([
        {
          combiner: 'modulate',
          stages: [{ ...STAGE, ...stage }],
          pipeline: state({ ...USUAL, ...pipeline }),
          ...shape,
        },
      ]),
      facts: NO_FACTS,
    },
    null,
  );
const changesBetween = (before, after) =>
  drawDifferences(dumpWith(before), dumpWith(after))
    .flatMap(({ changes }) => changes.map(({ text }) => text))
    .filter((text) => !text.startsWith('pipeline key'));

test.each([
  [{ pipeline: { blend: ['dst', 'zero'] } }, 'blend opaque → (dst, zero)'],
  [{ pipeline: { depth: { compare: 'less', write: true } } }, 'depth test less-equal → less'],
  [{ pipeline: { alphaTest: null } }, 'alpha test on → off'],
  [{ pipeline: { alphaTest: { compare: 'greater', reference: 128 } } }, 'alpha test greater-equal 1 → greater 128'],
  [{ pipeline: { zBias: 4 } }, 'decal bias 1 → 4'],
  [{ pipeline: { fog: false } }, 'fog on → off'],
  [{ pipeline: { specular: false } }, 'specular on → off'],
  [{ combiner: TINTED }, 'combiner modulate → sat(factor + texture0), alpha diffuse.a'],
  [{ inverseW: new Float32Array(4) }, 'pre-transformed off → on'],
  [{ stage: { filter: { min: 'linear', mag: 'linear', mip: 'point' } } }, 'the filter of test trilinear → bilinear'],
  [
    { stage: { filter: { min: 'point', mag: 'linear', mip: 'none' } } },
    'the filter of test trilinear → (min point, mag linear, mip none)',
  ],
  [{ stage: { addressV: 'mirror' } }, 'test repeat → repeat in u and mirror in v'],
  [{ stage: { uvSet: 1 } }, 'the coordinate set of test 0 → 1'],
  [{ stage: { bumpMatrix: [1, 0, 0, 2] } }, 'the bump matrix of test none → (1, 0, 0, 2)'],
])('%j is named', (change, text) => {
  expect(changesBetween({}, change)).toEqual([text]);
});

test('the texture factor is a change only where the combiner reads it', () => {
  const [dark, light] = [1, 9].map((level) => ({ textureFactor: [level, 0, 0, 0] }));
  expect(changesBetween(dark, light)).toEqual([]);
  expect(changesBetween({ ...dark, combiner: TINTED }, { ...light, combiner: TINTED })).toEqual([
    'texture factor (1, 0, 0, 0) → (9, 0, 0, 0)',
  ]);
});
