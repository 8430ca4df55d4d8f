import { expect, test } from 'vitest';
import { combinerName, combinerSteps } from '../../src/frame/combiner.ts';

const LIT = ['modulate', 'texture0', 'diffuse'];
const steps = (...colors) => colors.map((color) => ({ color, alpha: ['select', 'current'] }));

test.each([
  ['diffuse', steps(['select', 'current'])],
  ['modulate', [{ color: ['modulate', 'current', 'texture0'], alpha: LIT }]],
  ['modulate-rgb', steps(LIT)],
  ['lightmap', steps(LIT, ['modulate', 'texture1', 'current'])],
  ['detail', steps(LIT, ['modulate2x', 'texture1', 'current'])],
  [
    'overlay',
    steps(['select', 'texture0'], ['mix', 'current', 'texture1', 'texture1'], ['modulate', 'diffuse', 'current']),
  ],
])('%s is recognised as a Direct3D program spells it, and drawn by the same steps', (name, spelled) => {
  expect(combinerName(spelled)).toBe(name);
  expect(combinerSteps(spelled)).toBe(combinerSteps(name));
});

test.each([
  [
    'saturates before the last product',
    steps(['modulate2x', 'texture0', 'texture1'], ['modulate', 'current', 'diffuse']),
  ],
  ['mixes the other way', steps(['mix', 'texture1', 'texture0', 'texture1'], ['modulate', 'current', 'diffuse'])],
  ["takes the texture's alpha alone", [{ color: LIT, alpha: ['select', 'texture0'] }]],
])('a combiner that %s has no name', (_, spelled) => {
  expect(combinerName(spelled)).toBe('custom');
});
