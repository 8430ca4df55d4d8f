import { expect, test } from 'vitest';
import { levelOfDetail } from '../../../src/game/draw/world/models.ts';
import { radiusInPixels } from '../../../src/game/sample/shadows/casters.ts';
import { captureAt, drawsOf, frameUnder, panel, tinyMission } from '../../support/tiny-game.ts';

test.each([
  ['unit', 2, 10, 99.13, 0],
  ['unit', 2, 20, 49.31, 1],
  ['unit', 2, 100, 9.85, 2],
  ['unit', 2, 200, 4.92, 3],
  ['unit', 2, 300, 3.28, null],
  ['building', 40, 100, 202.59, 0],
  ['building', 40, 200, 99.13, 1],
  ['building', 40, 300, 65.84, 2],
  ['building', 40, 600, 32.84, 3],
])('a %s of radius %i at %i covers %f pixels, and takes level %s', (kind, radius, distance, pixels, level) => {
  const found = radiusInPixels({ center: [distance, 0, 0], radius }, { eye: [0, 0, 0], fov: 1.3 }, { width: 640 });
  expect(found).toBeCloseTo(pixels, 2);
  expect(levelOfDetail(found, kind === 'building')).toBe(level);
});

test('a size exactly on a bound takes the finer level', () => {
  expect([70, 30, 8, 4, 3.99].map((pixels) => levelOfDetail(pixels, false))).toEqual([0, 1, 2, 3, null]);
  expect([120, 80, 40, 10, 9.99].map((pixels) => levelOfDetail(pixels, true))).toEqual([0, 1, 2, 3, null]);
});

// A square of this half side lies in a sphere of radius 2. Each level wears the material of its number.
const level = (material) => [panel({ half: Math.SQRT2, material })];
const gameOf = (modelClass) => ({
  materials: { L0: {}, L1: {}, L2: {}, L3: {} },
  models: {
    m: {
      class: modelClass,
      wear: ['L0', 'L1', 'L2', 'L3'],
      nodes: [
        { batches: level(0), otherSlots: { 1: level(1), 2: level(2), 3: level(3) } },
        { parent: 0, batches: level(0), otherSlots: { 1: level(1) } },
      ],
    },
  },
  objects: [{ model: 'm', position: [200, 350, 9] }],
});

test.each([
  ['finest', 'STAT', 300, 640, 'L0 L0'],
  ['size', 'STAT', 10, 640, 'L0 L0'],
  ['size', 'STAT', 20, 640, 'L1 L1'],
  ['size', 'STAT', 20, 1280, 'L0 L0'],
  ['size', 'BTLU', 100, 640, 'L2'],
  ['size', 'STAT', 200, 640, 'L3'],
  ['size', 'STAT', 300, 640, ''],
  ['size', 'FORT', 20, 640, 'L2'],
  ['size-fallback', 'STAT', 200, 640, 'L3 L1'],
  ['size-fallback', 'STAT', 300, 640, ''],
])('under model-lod=%s a %s at %i, on a screen %i wide, draws "%s"', (rule, modelClass, distance, width, materials) => {
  const described = frameUnder(
    { 'model-lod': rule },
    gameOf(modelClass),
    captureAt([200, 350 - distance, 9], { width }),
  );
  expect(
    drawsOf(described, 'm #')
      .map(({ label }) => label.material)
      .join(' '),
  ).toBe(materials);
});

test('by default the materials of coarser levels are not read', () => {
  expect(Object.keys(tinyMission(gameOf('STAT')).files).filter((name) => /\/l\d$/.test(name))).toEqual([
    'material.lib/l0',
  ]);
});
