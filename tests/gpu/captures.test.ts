import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { packagePath } from '../../src/core/package-root.ts';
import { Studio } from '../../src/run/studio.ts';
import { rgbAt } from './scenes.ts';

const studio = new Studio();
afterAll(() => studio.close());

const CAPTURES = readdirSync(packagePath('captures')).filter((name) => name.endsWith('.json'));

describe.each(CAPTURES)('%s', (name) => {
  let drawing: ReturnType<typeof drawExactly> | undefined;
  const drawExactly = async () => {
    const still = await studio.still(packagePath('captures', name), { demo: true });
    return { still, exact: (await studio.draw(still, { raster: 'exact', attribution: true })).rendered };
  };
  const drawn = () => {
    drawing ??= drawExactly();
    return drawing;
  };

  test('the two rasterisers agree within a level on average, and differ widely only on a few edge pixels', async () => {
    const { still, exact } = await drawn();
    const hardware = (await studio.draw(still, { raster: 'hardware' })).rendered;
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
    const { still, exact } = await drawn();
    const { width, height } = still.frame;
    const seed = (fc.readConfigureGlobal().seed ?? 0) + CAPTURES.indexOf(name);
    for (const at of fc.sample(fc.noBias(fc.nat(width * height - 1)), { numRuns: 2, seed })) {
      const [x, y] = [at % width, Math.floor(at / width)];
      const fragments = await studio.withRenderer(undefined, (renderer) => renderer.trace(still.frame, x, y));
      expect(fragments.at(-1)?.after).toEqual(rgbAt(exact.picture, x, y));
      expect(fragments.findLast(({ tookOwnership }) => tookOwnership)?.draw).toBe(exact.owners?.[at]);
      expect(fragments).toHaveLength(exact.overdraw?.[at] ?? -1);
    }
  });
});
