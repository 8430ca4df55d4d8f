import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lightFinder } from '../../../src/game/draw/light-grid.ts';

test('the grid finds the lights that trying them all would, in their order', () => {
  const point = fc.array(fc.integer({ min: -300, max: 300 }), { minLength: 3, maxLength: 3 });
  const light = fc.record({ position: point, range: fc.nat(400), owner: fc.constantFrom(null, 1, 2) });
  fc.assert(
    fc.property(fc.array(light, { size: 'medium' }), point, fc.nat(400), (lights, center, radius) => {
      const squaredTo = (position) => position.reduce((sum, value, i) => sum + (value - center[i]) ** 2, 0);
      const reaching = lights.filter(
        ({ position, range, owner }) => owner !== 2 && squaredTo(position) <= (range + radius) ** 2,
      );
      expect(lightFinder(lights)({ center, radius }, 1)).toEqual(reaching);
    }),
  );
});
