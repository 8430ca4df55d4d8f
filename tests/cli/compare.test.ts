import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { closeRenderers } from '../../src/gpu/drawing.ts';
import { encodePng } from '../../src/image/png.ts';
import type { Results } from '../../src/report/results-schema.ts';
import { draw } from '../../src/source/draw.ts';
import { openStill } from '../../src/source/input.ts';
import { flat, pictureOf } from '../support/builders.ts';
import { cli, demoCapture, readJson, scratch, writeJson } from '../support/cli.ts';

const [LEFT, TOP, WIDTH, HEIGHT] = [20, 10, 160, 90];
const HUD_TOP = 80;
const HUD = `0,${HUD_TOP},${WIDTH},10`;
const DARKENING = 14;

const cwd = scratch();
const at = (name: string) => join(cwd, name);
const dusk = readJson(demoCapture('dusk'));
const capture = { ...dusk, viewport: [LEFT, TOP, LEFT + WIDTH, TOP + HEIGHT], geometry_projection: null };

async function compare(...args: string[]) {
  const { code, stdout } = await cli(['compare', ...args, '--json'], { cwd });
  const results: Results = JSON.parse(stdout);
  return { code, ...results };
}

/** Stands in for a screenshot: drawn by render pipelines, inside a larger picture, with a HUD and darker water. */
beforeAll(async () => {
  const still = await openStill(writeJson(at('lake.json'), capture), { demo: true });
  const { picture } = (await draw(still, { raster: 'hardware' })).rendered;
  const { owners } = (await draw(still, { attribution: true })).rendered;
  await closeRenderers();
  const screenshot = pictureOf(200, 110, (screenX, screenY) => {
    const [x, y] = [screenX - LEFT, screenY - TOP];
    if (x < 0 || y < 0 || x >= WIDTH || y >= HUD_TOP) return [0, 255, 0];
    const pixel = y * WIDTH + x;
    const isWater = still.frame.draws[owners?.[pixel] ?? -1]?.pass === 'water';
    return [...picture.pixels.subarray(4 * pixel, 4 * pixel + 3)].map((level) =>
      Math.max(0, level - (isWater ? DARKENING : 0)),
    );
  });
  writeFileSync(at('lake.png'), encodePng(screenshot));
});

test('with the HUD masked, the water is blamed, and a bad screenshot fails only its own frame', async () => {
  writeFileSync(at('hud.png'), encodePng(pictureOf(200, 110, (_, y) => Array(3).fill(y >= TOP + HUD_TOP ? 255 : 0))));
  writeJson(at('regions.json'), [{ name: 'hud', rect: [0, HUD_TOP, 10, 10] }]);
  writeJson(at('named.json'), { ...capture, native_frame_png: 'LAKE.PNG' });
  for (const name of ['alone', 'small', 'cut']) cpSync(at('lake.json'), at(`${name}.json`));
  writeFileSync(at('small.png'), encodePng(flat(WIDTH, HEIGHT, 0)));
  writeFileSync(at('cut.png'), readFileSync(at('lake.png')).subarray(0, 500));

  const { code, cases, causes } = await compare('.', '--mask', 'hud.png', '--regions', 'regions.json', '--jobs', '1');
  expect(code).toBe(2);
  expect(cases.map(({ name, status, reasons }) => `${name} ${status}: ${reasons[0]}`)).toEqual([
    expect.stringMatching(/^alone error: .*looked for alone.png/),
    expect.stringMatching(/^cut error: cut.png: the PNG is truncated/),
    expect.stringMatching(/^small error: .*is 160×90 where 200×110 was expected, and no part of it clearly shows/),
    expect.stringMatching(/^lake measured: \d+% of the error is water, 1[34] levels too bright/),
    expect.stringMatching(/^named measured: \d+% of the error is water/),
  ]);
  const [lake] = cases.slice(3);
  expect(lake.metrics?.pixels).toBe(WIDTH * HUD_TOP);
  expect(lake.regions?.[0].original_rgb).toEqual([0, 255, 0]);
  expect(lake.coverage).toHaveProperty('captured_projection_unverified');
  expect(causes?.pass[0]).toMatchObject({ name: 'water', error: 2 * (lake.causes?.pass[0].error ?? 0) });
  expect(causes?.pass[0].share).toBeGreaterThan(0.7);
});

test('limits set the exit code, and the worst frame comes first', async () => {
  const masks = [HUD.split(',').map(Number)];
  writeJson(at('suite.json'), {
    cases: [
      { capture: 'lake.json', name: 'masked', masks },
      { capture: 'lake.json', name: 'with HUD' },
    ],
  });
  const { code, cases } = await compare('suite.json', '--max-mean-error', '10');
  expect([code, ...cases.map(({ name, status }) => `${name} ${status}`)]).toEqual([
    1,
    'with HUD changed',
    'masked passed',
  ]);
});

test('the phase of a capture that has none is recovered within 2 seconds', async () => {
  writeJson(at('timeless.json'), { ...capture, atmosphere_seconds: null, native_frame_png: 'lake.png' });
  const { cases } = await compare('timeless.json', '--mask', HUD, '--fit-atmosphere');
  // The built-in game has two days with the same dusk, and the fit must say so.
  const { seconds = 0, runnerUp, clarity, withinSeconds } = cases[0].fit ?? {};
  expect(Math.abs(Math.min(seconds, runnerUp?.seconds ?? 0) - dusk.atmosphere_seconds)).toBeLessThanOrEqual(2);
  expect(clarity).toBe('ambiguous');
  expect(withinSeconds).toBeLessThanOrEqual(2);
});
