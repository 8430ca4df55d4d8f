import { cpSync } from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import { closeRenderers } from '../src/gpu/drawing.ts';
import { draw } from '../src/source/draw.ts';
import { openStill } from '../src/source/input.ts';
import { missedProbes, readJson, viewsFile, viewsInstall } from './support/cli.ts';
import { expectClose } from './support/close.ts';
import { project } from './support/in-process.ts';

const expected = readJson(viewsFile('captures', 'expected.json'));
const root = viewsInstall();
afterAll(() => closeRenderers());

function stillOf(name, more = {}) {
  const { kind, object, place, seconds_in, aim_degrees, look_degrees } = expected.views.find((v) => v.name === name);
  const view = { unit: `unit:${object}`, outside: `outside:${object}:${place}`, briefing: `briefing:${seconds_in}` };
  const [width, height] = expected.size;
  return openStill(undefined, {
    root,
    mission: expected.mission,
    size: { width, height },
    view: name === '1-start' ? 'start' : view[kind],
    aim: aim_degrees,
    look: look_degrees,
    ...more,
  });
}

const pictureOf = async (still, raster = 'exact') => (await draw(await still, { raster })).rendered.picture;

test.each(expected.views)('$name has its eye, axes, lens, day phase and fade', async (view) => {
  const { camera, clocks, environment } = (await stillOf(view.name)).facts;
  expectClose(camera.eye, view.eye, expected.eye_tolerance);
  expectClose([camera.forward, camera.up], [view.forward, view.up], expected.axis_tolerance);
  expectClose([camera.near, camera.far, camera.fov], [0.5, 700, view.fov], 1e-6);
  expect(clocks.atmosphereSeconds).toBe(view.atmosphere_seconds);
  expect(environment.briefing).toEqual(view.seconds_in && { seconds: view.seconds_in, fade: view.fade });
  if (!view.eye_through) return;
  expect(clocks.sceneMs).toBe(1000 * view.seconds_in);
  for (const rules of [{ 'briefing-tangent': 'through' }, { build: 'en' }])
    expectClose((await stillOf(view.name, { rules })).facts.camera.eye, view.eye_through, expected.eye_tolerance);
});

describe.each(['exact', 'hardware'])('with the %s rasteriser', (raster) => {
  test.each([...new Set(expected.probes.map(({ view }) => view))])('%s holds its probes at any clock', async (name) => {
    const probes = expected.probes.filter(({ view }) => view === name);
    for (const controlClockMs of raster === 'exact' ? [undefined, 0, 30_000] : [undefined]) {
      const picture = await pictureOf(stillOf(name, { controlClockMs }), raster);
      expect(missedProbes(picture, probes)).toEqual([]);
      expect(new Uint32Array(picture.pixels.buffer).includes(0xffff00ff)).toBe(false);
    }
  });

  test.each([...new Set(expected.timed_probes.map(({ clock_ms }) => clock_ms))])(
    'the rotor and the dish are in their places at %i ms',
    async (controlClockMs) => {
      const probes = expected.timed_probes.filter(({ clock_ms }) => clock_ms === controlClockMs);
      expect(missedProbes(await pictureOf(stillOf('1-start', { controlClockMs }), raster), probes)).toEqual([]);
    },
  );
});

test('a capture from the camera point, which does not say whose view it is, is drawn as the start view', async () => {
  const still = await openStill(viewsFile('captures', '1-start.json'), { root });
  expect(still.notes).toEqual([expect.stringMatching(/^the eye is at the camera of c_w_unit129 #1, so its cockpit/)]);
  const probes = expected.probes.filter(({ view }) => view === '1-start');
  expect(missedProbes(await pictureOf(still), probes)).toEqual([]);
});

test.each(expected.views)(
  'the capture $name gets a cockpit only if it is from a unit',
  async ({ name, kind, object }) => {
    const { sample } = await openStill(viewsFile('captures', `${name}.json`), { root });
    expect(sample.viewer?.object).toBe(kind === 'unit' ? object : undefined);
  },
);

test("the aim of a capture's unit is found from the direction of view", async () => {
  const { sample } = await openStill(viewsFile('captures', '3-flyer.json'), { root });
  expectClose([sample.viewer.aim, sample.viewer.shift], [35, -12, 0, 0, 0], 0.01);
});

test('a fade of a quarter leaves three quarters of every pixel', async () => {
  const size = { width: 64, height: 48 };
  const still = await stillOf('9-briefing', { size });
  const unfaded = { ...still, frame: { ...still.frame, draws: still.frame.draws.slice(0, -1) } };
  const [faded, whole] = [await pictureOf(still), await pictureOf(unfaded)];
  expectClose(
    faded.pixels,
    [...whole.pixels].map((level, at) => (at % 4 === 3 ? level : 0.75 * level)),
    1,
  );
});

describe('what release 0.2.0 stored of a capture from the cockpit', () => {
  const stored = (name) => viewsFile('stored', name);
  const check = async (...flags) => {
    const folder = project();
    cpSync(viewsFile('stored'), folder.cwd, { recursive: true });
    return folder.command('check', 'start.json', '--golden', 'golden', '--root', root, ...flags);
  };

  test('its sample is drawn as it was', async () => {
    const { dump } = await draw(await openStill(stored('start.sample.json'), { root }), {});
    const { color, depth } = readJson(stored('golden/start.frame.json')).targets;
    expect(dump.targets).toMatchObject({ color, depth });
  });

  test('its golden fails by the rules that changed, and passes with the flags that this names', async () => {
    const { code, stdout } = await check();
    const flags = '--rule first-person=off --rule self-motion=off --rule fog-by-blend=fx';
    expect([code, stdout]).toEqual([
      1,
      expect.stringContaining(`first-person off → on, self-motion off → on; ${flags} draws`),
    ]);
    expect((await check(...flags.split(' '))).code).toBe(0);
  });
});
