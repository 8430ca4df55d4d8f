import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { PINNED_HASHES } from '../../scripts/capture-hashes.ts';
import { targetHashes } from '../../src/gpu/rendered.ts';
import { BUILT_IN_CAPTURES, builtInFrame } from '../generators/built-in-frames.ts';
import { rgbAt } from './scenes.ts';
import { useRenderer } from './use-renderer.ts';

const renderer = useRenderer();

describe.each(BUILT_IN_CAPTURES)('%s', (name) => {
  let drawing: ReturnType<typeof drawExactly> | undefined;
  const drawExactly = async () => {
    const { frame } = builtInFrame(name);
    return { frame, exact: await renderer().render(frame, { raster: 'exact', attribution: true }) };
  };
  const drawn = () => {
    drawing ??= drawExactly();
    return drawing;
  };

  test('its colours, depths and reflection have the hashes that every system is held to', async () => {
    const pinned = JSON.parse(readFileSync(PINNED_HASHES, 'utf8'));
    expect(targetHashes((await drawn()).exact, 'exact')).toEqual(pinned[`${name}.json`]);
  });

  test('the two rasterisers agree within a level on average, and differ widely only on a few edge pixels', async () => {
    const { frame, exact } = await drawn();
    const hardware = await renderer().render(frame, { raster: 'hardware' });
    const [ours, theirs] = [exact.picture.pixels, hardware.picture.pixels];
    let [sum, wide] = [0, 0];
    for (let at = 0; at < ours.length; at++) {
      sum += Math.abs(ours[at] - theirs[at]);
      if (Math.abs(ours[at] - theirs[at]) > 16) wide++;
    }
    const channels = (ours.length * 3) / 4;
    expect(sum / channels).toBeLessThan(1);
    expect(wide / channels).toBeLessThan(0.002);
  });

  test("a pixel's history ends in the picture's colour, and names its owner", async () => {
    const { frame, exact } = await drawn();
    const { width, height } = frame;
    const seed = (fc.readConfigureGlobal().seed ?? 0) + BUILT_IN_CAPTURES.indexOf(name);
    for (const at of fc.sample(fc.noBias(fc.nat(width * height - 1)), { numRuns: 2, seed })) {
      const [x, y] = [at % width, Math.floor(at / width)];
      const fragments = await renderer().trace(frame, x, y);
      expect(fragments.at(-1)?.after).toEqual(rgbAt(exact.picture, x, y));
      expect(fragments.findLast(({ tookOwnership }) => tookOwnership)?.draw).toBe(exact.owners?.[at]);
      expect(fragments).toHaveLength(exact.overdraw?.[at] ?? -1);
    }
  });
});
