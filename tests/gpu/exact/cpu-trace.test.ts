import fc from 'fast-check';
import { expect, test } from 'vitest';
import { traceOnCpu } from '../../../src/gpu/exact/cpu-trace.ts';
import { targetOf } from '../../../src/gpu/target.ts';
import { randomFrames } from '../random-scenes.ts';
import { useRenderer } from '../use-renderer.ts';

const renderer = useRenderer();

test("a trace without a device equals the shader's in every value", async () => {
  let fragmentCount = 0;
  await fc.assert(
    fc.asyncProperty(randomFrames, async (frame) => {
      const { reflection, overdraw } = await renderer().render(frame, { raster: 'exact', attribution: true });
      const busiest = [...overdraw.keys()].sort((a, b) => overdraw[b] - overdraw[a]);
      for (const at of [busiest[0], busiest[40]]) {
        const pixel = { x: at % frame.width, y: Math.floor(at / frame.width) };
        const expected = await renderer().trace(frame, pixel.x, pixel.y);
        expect(traceOnCpu(targetOf(frame, 'main', reflection), pixel)).toEqual(expected);
        fragmentCount += expected.length;
      }
    }),
    { endOnFailure: true },
  );
  expect(fragmentCount).toBeGreaterThan(300);
});
