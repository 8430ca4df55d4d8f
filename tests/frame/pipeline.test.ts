import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blendFactors, blendName, pipelineKey } from '../../src/frame/pipeline.ts';
import { ABOVE_ZERO, state, TEST, WRITE } from '../gpu/scenes.ts';
import { pipelines } from './arbitraries.ts';

test.each([
  [{}, 0],
  [{ depth: WRITE, cull: 'clockwise' }, 8 + 64],
  [{ blend: 'multiply2x', cull: 'counter-clockwise' }, 4 + 32],
  [{ blend: ['src-alpha', 'one-minus-src-alpha'], depth: TEST, alphaTest: ABOVE_ZERO, zBias: 1 }, 1 + 16 + 128 + 256],
])('the key of %j is blend + 8·depth + 32·cull + 128·alpha test + 256·bias', (changes, key) => {
  expect(pipelineKey(state(changes))).toBe(key);
});

test('a change of any one field changes the key, unless it does the same', () => {
  const meaning = (pipeline) => JSON.stringify({ ...pipeline, blend: blendFactors(pipeline.blend) });
  const field = fc.constantFrom(...Object.keys(state({})));
  fc.assert(
    fc.property(pipelines, pipelines, field, (one, donor, name) => {
      const other = { ...one, [name]: donor[name] };
      expect(Number.isSafeInteger(pipelineKey(one))).toBe(true);
      expect(pipelineKey(one) === pipelineKey(other)).toBe(meaning(one) === meaning(other));
    }),
    { numRuns: 2000 },
  );
});

test("a blend by the target's alpha is the blend that it comes to", () => {
  expect(blendName(['dst-alpha', 'one-minus-dst-alpha'])).toBe('opaque');
});
