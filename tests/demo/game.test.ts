import { readdirSync, readFileSync } from 'node:fs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { hashOf } from '../../src/core/hash.ts';
import { column, mat4, transformPoint, vec3 } from '../../src/core/math.ts';
import { packagePath } from '../../src/core/package-root.ts';
import { demoFiles } from '../../src/demo/game.ts';
import { DEMO_MISSIONS } from '../../src/demo/missions.ts';
import { type CameraPose, cameraAt } from '../../src/game/camera/camera.ts';
import { parseCapture } from '../../src/game/camera/capture.ts';
import { cuesAt, legsOf, parseFlightScript } from '../../src/game/camera/flight-script.ts';
import { stepFlight } from '../../src/game/camera/free-flight.ts';
import { checkViews } from '../../src/game/camera/view-check.ts';
import { buildFrame } from '../../src/game/draw/build-frame.ts';
import { parseMat0 } from '../../src/game/formats/mat0.ts';
import { parseNres, sourceOf } from '../../src/game/formats/nres.ts';
import { isInstall, memoryFolder } from '../../src/game/mission/game-folder.ts';
import { loadMission } from '../../src/game/mission/mission.ts';
import { resolveRules } from '../../src/game/rules.ts';
import { stillSample } from '../../src/game/sample/frame-loop.ts';
import { obstaclesOf } from '../../src/game/sample/obstacles.ts';
import { openStill } from '../../src/source/input.ts';

const FILES = new Map([...demoFiles()].map(([path, produce]) => [path, produce()]));
const FOLDER = memoryFolder(new Map([...FILES].map(([path, bytes]) => [path, () => bytes])));
const MISSIONS = DEMO_MISSIONS.map((path) => loadMission(FOLDER, path));
const [VALLEY] = MISSIONS;
const [HALL] = VALLEY.objects.filter(({ name }) => name.startsWith('hall'));
const OBSTACLES = obstaclesOf(VALLEY, VALLEY.initialPoses, {});

function entriesOf(archive: string) {
  const bytes = FILES.get(archive) ?? new Uint8Array();
  return parseNres(sourceOf(bytes), archive).map((entry) => ({
    ...entry,
    data: Buffer.from(bytes.subarray(entry.offset, entry.offset + entry.size)),
  }));
}

afterEach(() => vi.unstubAllGlobals());

describe('the files', () => {
  test('are the same in any order, and on an engine whose sine is a bit off and that has no other inexact function', async () => {
    const exact = ['abs', 'ceil', 'clz32', 'floor', 'fround', 'imul', 'max', 'min', 'round', 'sqrt', 'PI'] as const;
    const nudged = (original: (x: number) => number) => (x: number) => original(x) * (1 + Number.EPSILON);
    vi.resetModules();
    const fresh = await import('../../src/demo/game.ts');
    const math = Object.fromEntries(exact.map((name) => [name, Math[name]]));
    vi.stubGlobal('Math', { ...math, sin: nudged(Math.sin), cos: nudged(Math.cos) });
    const again = [...fresh.demoFiles()].toReversed().map(([path, produce]) => [path, hashOf(produce())]);
    vi.unstubAllGlobals();
    expect(again.toReversed()).toEqual([...FILES].map(([path, bytes]) => [path, hashOf(bytes)]));
  });

  test('pass for an install', () => expect(isInstall(FOLDER)).toBe(true));

  test('hold every shipped pixel format and every mode of material animation', () => {
    const formats = entriesOf('Textures.lib').map(({ data }) => data.readUInt32LE(28));
    const blocks = entriesOf('Material.lib').flatMap(
      (entry) => parseMat0(entry.data, entry.name, undefined, entry).blocks,
    );
    expect(new Set(formats)).toEqual(new Set([0, 565, 888, 4444, 8888]));
    expect(new Set(blocks.filter(({ keys }) => keys.length > 1).map(({ mode }) => mode))).toEqual(
      new Set([0, 1, 2, 3]),
    );
  });
});

describe('the missions', () => {
  test.each(MISSIONS)('$path loads with no warning', ({ warnings }) => expect(warnings).toEqual([]));

  test('the valley has 30,000 to 50,000 triangles', () => {
    const triangles = VALLEY.counts.objectFaces + VALLEY.counts.terrainFacesByLevel[0];
    expect(triangles).toBeGreaterThan(30_000);
    expect(triangles).toBeLessThan(50_000);
  });

  test('everything but the flyers stands on the ground', () => {
    const standing = VALLEY.objects.filter(({ name, groundPlan }) => !groundPlan && !name.startsWith('flyer'));
    const astray = standing.filter(({ placement }) => {
      const [x, y, z] = column(placement, 3);
      return !(Math.abs((OBSTACLES.groundHeight(x, y) ?? Number.NaN) - z) < 1.5);
    });
    expect(standing.length).toBeGreaterThan(100);
    expect(astray.map(({ name }) => name)).toEqual([]);
  });

  test('the hall’s doorway is open both ways, and its walls and roof are not', () => {
    const { placement } = HALL;
    const inside = transformPoint(placement, [1, -12, 5]);
    const blocked = (modelPoint: number[]) => {
      const outside = transformPoint(placement, modelPoint);
      return [OBSTACLES.isBlocked(outside, inside), OBSTACLES.isBlocked(inside, outside)];
    };
    expect(blocked([1, -40, 5])).toEqual([false, false]);
    for (const beyond of [
      [40, -12, 5],
      [1, -12, 40],
      [30, -40, 5],
      [10, 40, 5],
    ]) {
      expect(blocked(beyond)).toEqual([true, true]);
    }
  });
});

test('the tour flies in through the doorway, stops well short of the reactor, and turns to face the way out', () => {
  const script = parseFlightScript(readFileSync(packagePath('captures', 'flights', 'tour.json')), 'tour.json');
  const legs = legsOf(script, { width: 1, height: 1 });
  const timesMs = Array.from({ length: legs[legs.length - 1].endMs / 100 + 1 }, (_, frame) => 100 * frame);
  expect.assert(script.start);
  let pose: CameraPose = script.start;
  for (const { input } of cuesAt(legs, timesMs).slice(1)) pose = stepFlight(pose, input, 0.1, OBSTACLES);

  const [x, y] = transformPoint(mat4.inverse(HALL.placement), pose.position);
  // The doorway is at y = −24 and the reactor, whose foot has a radius of 4.4, at y = 14.
  expect(Math.abs(x)).toBeLessThan(2);
  expect(y).toBeGreaterThan(-20);
  expect(y).toBeLessThan(0);
  expect(vec3.dot(cameraAt(pose).forward, column(HALL.placement, 1))).toBeCloseTo(-1, 2);
});

describe('the captures', () => {
  const SHOWN: Record<string, string[]> = {
    'dawn.json': ['water', 'sun'],
    'dusk.json': ['water', 'sun'],
    'interior.json': ['opaque'],
    'lava.json': ['water'],
    'night.json': ['water', 'moon'],
    'noon.json': ['water', 'shadow', 'clouds', 'transparent'],
    'outpost.json': ['light-disc', 'transparent'],
    'rolled.json': ['water'],
    'shelter.json': ['light-disc'],
    'snow.json': ['snow'],
    'storm.json': ['rain', 'lightning'],
    'sun.json': ['sun', 'flares'],
  };

  test.each(readdirSync(packagePath('captures')).filter((name) => name.endsWith('.json')))(
    '%s shows what it is named for, with nothing missing or skipped',
    (name) => {
      const bytes = readFileSync(packagePath('captures', name));
      const mission = MISSIONS[DEMO_MISSIONS.indexOf(JSON.parse(bytes.toString()).mission_path)];
      const sample = stillSample(mission, { capture: parseCapture(bytes, name) }, { controlClockMs: 3400 });
      const { frame, facts } = buildFrame(mission, sample);
      expect([...new Set(frame.draws.map(({ pass }) => pass))]).toEqual(expect.arrayContaining(SHOWN[name]));
      expect(Object.keys(facts.coverage).filter((counter) => /_(missing|skipped|dropped)$/.test(counter))).toEqual([]);
    },
  );
});

describe('the outpost', () => {
  const [, , OUTPOST] = MISSIONS;
  const frameUnder = (name, given, mission = OUTPOST) => {
    const capture = parseCapture(readFileSync(packagePath('captures', `${name}.json`)), name);
    return buildFrame(mission, stillSample(mission, { capture }, { rules: resolveRules(given) })).frame;
  };
  const namesOf = ({ draws }) => draws.map(({ label }) => `${label.object} ${label.part}`);

  test.each([
    ['outpost', { 'light-discs': 'on' }, { 'light-discs': 'off' }, /^light discs/],
    ['outpost', { 'lode-markers': 'on' }, { 'lode-markers': 'off' }, /^lode #0/],
    ['outpost', { rooms: 'all' }, { rooms: 'portals' }, /^shelter #0 (front|back) room/],
    ['shelter', { 'indoor-weather': 'drawn' }, { 'indoor-weather': 'hidden' }, /^weather rain/],
  ])('in %s.json, %j shows what %j does not', (name, showing, hiding, pattern) => {
    const kept = new Set(namesOf(frameUnder(name, hiding)));
    const lost = namesOf(frameUnder(name, showing)).filter((draw) => !kept.has(draw));
    expect([lost.length > 0, lost.filter((draw) => !pattern.test(draw))]).toEqual([true, []]);
  });

  test('its saved game moves the rover, and nothing else', () => {
    const save = { name: 'slot1.sav', bytes: demoFiles().get('SAVE/slot1.sav')() };
    const saved = loadMission(FOLDER, OUTPOST.path, { save });
    const moved = saved.initialPoses.flatMap((pose, i) => {
      const placed = OUTPOST.initialPoses[i].flat(2);
      return pose.flat(2).some((value, k) => Math.abs(value - placed[k]) > 1e-3)
        ? [saved.objects[i].source.resource]
        : [];
    });
    expect([moved, saved.counts.drawnComponents]).toEqual([['rover'], OUTPOST.counts.drawnComponents]);
  });
});

describe('the fourth mission', () => {
  const frameOf = async (options) => openStill(undefined, { demo: true, mission: DEMO_MISSIONS[3], ...options });

  test('has a hero and a briefing with every kind of edge, and nothing wrong with either', () => {
    expect(checkViews(MISSIONS[3])).toEqual({
      views: {
        hero: 'hero #0',
        unitsWithCameras: 1,
        briefing: { waypoints: 5, seconds: 20, linear: 2, spline: 2, jump: 1, orbits: 1 },
      },
      problems: [],
    });
  });

  test('starts in a cockpit that looks at the radar, whose dish turns', async () => {
    const [first, later] = [await frameOf({ view: 'start' }), await frameOf({ view: 'start', controlClockMs: 5350 })];
    const heroPasses = first.frame.draws.filter(({ label }) => label.object === 'hero #0').map(({ pass }) => pass);
    expect(new Set(heroPasses)).toEqual(new Set(['cockpit']));
    const dishOf = ({ frame }) => frame.draws.find(({ label }) => label.part.startsWith('dish')).world;
    expect(vec3.dot(column(dishOf(first), 0), column(dishOf(later), 0))).toBeCloseTo(0, 3);
  });
});
