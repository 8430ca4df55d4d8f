import { afterAll, describe, expect, test } from 'vitest';
import { closeRenderers, withRenderer } from '../src/gpu/drawing.ts';
import { draw } from '../src/source/draw.ts';
import { openSource, openStill } from '../src/source/input.ts';
import { INSTALL, installCapture, missedProbes, readJson } from './support/cli.ts';
import { expectClose } from './support/close.ts';

const expected = readJson(installCapture('expected.json'));
afterAll(() => closeRenderers());

const stillOf = (capture, controlClockMs) => openStill(installCapture(capture), { root: INSTALL, controlClockMs });

describe.each(['exact', 'hardware'])('with the %s rasteriser', (raster) => {
  const pictureOf = async (capture, clockMs) =>
    (await draw(await stillOf(capture, clockMs), { raster })).rendered.picture;

  test.each(expected.captures)('%s matches its probes at any clock, and shows no magenta', async (capture) => {
    for (const clockMs of [undefined, 0, expected.probes_hold_until_ms]) {
      const picture = await pictureOf(capture, clockMs);
      expect(
        missedProbes(
          picture,
          expected.probes.filter((probe) => probe.capture === capture),
        ),
      ).toEqual([]);
      expect(new Uint32Array(picture.pixels.buffer).includes(0xffff00ff)).toBe(false);
    }
  });

  test.each(expected.timed_probes)('$proves at $clock_ms ms', async (probe) => {
    expect(missedProbes(await pictureOf(probe.capture, probe.clock_ms), [probe])).toEqual([]);
  });
});

test('the loops that play from load start once, at their places', async () => {
  const started = (await stillOf('2-models.json')).facts.sounds.filter(
    ({ action }) => action === 'control_sound_start',
  );
  expect(started).toMatchObject(expected.sounds.map(({ position, ...sound }) => sound));
  expectClose(
    started.map(({ position }) => position),
    expected.sounds.map(({ position }) => position),
    1e-3,
  );
});

test('a lost device is rebuilt, and the same frame drawn again', async () => {
  const still = await stillOf('6-rain.json');
  const before = await draw(still, {});
  await withRenderer(undefined, async (renderer) => renderer.close());
  expect((await draw(still, {})).dump).toEqual(before.dump);
});

test('a mission is loaded once for all its captures', async () => {
  const [first, second] = await Promise.all(
    expected.captures.map((capture) => openSource(installCapture(capture), { root: INSTALL })),
  );
  expect(first.mission).toBe(second.mission);
});
