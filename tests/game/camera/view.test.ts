import { afterAll, describe, expect, test } from 'vitest';
import { vec3 } from '../../../src/core/math.ts';
import { pixelOfDirection } from '../../../src/game/camera/camera.ts';
import { viewContextOf, viewOf } from '../../../src/game/camera/view.ts';
import { buildFrame } from '../../../src/game/draw/build-frame.ts';
import { fogKeep } from '../../../src/game/draw/vertex-lighting.ts';
import { timelineOf } from '../../../src/game/sample/clocks.ts';
import { stillSample } from '../../../src/game/sample/frame-loop.ts';
import { closeRenderers, drawPixels } from '../../../src/gpu/drawing.ts';
import { expectClose } from '../../support/close.ts';
import { blockModel, gridLand, panel, shed, square, sunnyDay, tinyMission } from '../../support/tiny-game.ts';

afterAll(closeRenderers);

const SIZE = { width: 64, height: 48 };
const MIDDLE = [200, 200, 0];
const UNIT = blockModel([4, 4, 4], { class: 'BTLU' });
const withUnit = ({ models, objects = [], at = MIDDLE, ...rest } = {}) => ({
  models: { it: UNIT, ...models },
  objects: [{ model: 'it', position: at }, ...objects],
  ...rest,
});

function look(game, request, options = {}) {
  const mission = tinyMission(game);
  const view = viewOf(viewContextOf(mission, SIZE, timelineOf({}), options), request);
  const sample = stillSample(mission, { capture: null, size: SIZE, path: () => view.camera }, options);
  return { ...view, ...buildFrame(mission, sample) };
}

/** The pixels that the first object owns when the frame is really drawn, and those that it would own alone. */
async function pixelsOfTarget({ frame }) {
  const isTarget = (draw) => draw?.label.object === 'it #0';
  const ownedIn = async (draws) => {
    const { owners } = (await drawPixels({ ...frame, draws }, { attribution: true })).rendered;
    return [...owners.keys()].filter((pixel) => isTarget(draws[owners[pixel]]));
  };
  return { seen: await ownedIn(frame.draws), alone: await ownedIn(frame.draws.filter(isTarget)) };
}

const ring = (model, count, radius) =>
  Array.from({ length: count }, (_, i) => (2 * Math.PI * i) / count).map((angle) => ({
    model,
    position: [200 + radius * Math.cos(angle), 200 + radius * Math.sin(angle), 0],
  }));

/** Flat ground with a sheet of water over all of it. */
function flooded(level) {
  const land = gridLand({ cells: 1 });
  const sheet = land.positions.map((value, i) => (i % 3 === 2 ? level : value));
  const bed = land.cells[0].fine.map((face) => ({ ...face, flags: 0x2000 }));
  const surface = bed.map(({ vertices }) => ({ vertices: vertices.map((index) => index + 4), flags: 0x20008 }));
  return { ...land, positions: [...land.positions, ...sheet], cells: [{ fine: [...bed, ...surface] }] };
}

test.each([
  ['in the open', withUnit()],
  [
    'behind a wall',
    withUnit({ models: { wall: blockModel([1, 40, 30]) }, objects: [{ model: 'wall', position: [204, 200, 0] }] }),
  ],
  ['among trees', withUnit({ models: { tree: blockModel([3, 3, 9]) }, objects: ring('tree', 12, 6) })],
  [
    'in a pit',
    withUnit({
      land: gridLand({ cells: 40, heightAt: (x, y) => (Math.hypot(x - 200, y - 200) < 1 ? 0 : 9) }),
      at: [200, 200, 3],
    }),
  ],
  [
    'in a closed room',
    withUnit({
      models: { shed: shed([18, 18, 7]) },
      objects: [{ model: 'shed', position: MIDDLE }],
      at: [205, 200, 0.1],
    }),
  ],
  ['under water', withUnit({ land: flooded(4.5) })],
  [
    'in a corner of the map, under a hill',
    withUnit({ land: gridLand({ cells: 40, heightAt: (x, y) => (x + y > 20 ? 40 : 0) }), at: [3, 3, 0] }),
  ],
  ['that is tiny', withUnit({ models: { it: blockModel([0.05, 0.05, 0.05]) } })],
  [
    'that is huge, in thick fog',
    withUnit({ models: { it: blockModel([900, 900, 900]) }, sky: sunnyDay({ fogEnd: 0.1 }) }),
  ],
  [
    'that has one face, turned away',
    {
      models: { it: { nodes: [{ batches: [panel()] }] } },
      objects: [{ model: 'it', position: [200, 200, 5], angles: [0, 0, 4] }],
    },
  ],
])('an object %s is framed whole and large, with nothing before it', async (_, game) => {
  const view = look(game, { lookAt: 'it' });
  const { seen, alone } = await pixelsOfTarget(view);
  const isOnEdge = (pixel) => [0, 63].includes(pixel % 64) || [0, 47].includes(Math.floor(pixel / 64));
  expect([view.warnings, seen.filter(isOnEdge)]).toEqual([[], []]);
  expect(seen.length / (64 * 48)).toBeGreaterThan(0.1);
  expect(seen.length / alone.length).toBeGreaterThan(0.95);
  expect(
    fogKeep(view.facts.environment.fog.start, view.facts.environment.fog.end, view.place.distance ** 2),
  ).toBeGreaterThanOrEqual(0.5);
});

test('what lies under the ground takes no room in the picture', () => {
  const deep = withUnit({ models: { it: blockModel([4, 4, 104]) }, at: [200, 200, -100] });
  expectClose(look(deep, { lookAt: 'it' }).camera.eye, look(withUnit(), { lookAt: 'it' }).camera.eye, 1e-3);
});

test.each([
  [0, [0, -1]],
  [90, [1, 0]],
  [-90, [-1, 0]],
  [540, [0, 1]],
])('--orbit %i stands towards %j of the target, at exactly --distance', (orbit, side) => {
  const { eye, forward } = look(withUnit(), { lookAt: 'it', orbit, distance: 30 }).camera;
  expectClose(vec3.addScaled(eye, forward, 30), [200, 200, 2], 1e-3);
  expectClose(vec3.normalize([eye[0] - 200, eye[1] - 200, 0]), [...side, 0], 1e-5);
});

test('a view that cannot be cleared is kept as asked, and the warning names what to hide', () => {
  const game = withUnit({ models: { shed: shed([18, 18, 7]) }, objects: [{ model: 'shed', position: MIDDLE }] });
  const request = { lookAt: 'it', distance: 50 };
  expect(look(game, request)).toMatchObject({
    place: { distance: 50 },
    warnings: ['--look-at: nothing of it #0 is in sight; shed #1 is in the way'],
  });
  expect(look(game, request, { hideObjects: ['shed'] }).warnings).toEqual([]);
});

describe('a point', () => {
  const slope = { land: gridLand({ heightAt: (x) => x / 10 }) };
  test.each([
    [
      [100, 50],
      [100, 50, 10],
    ],
    [
      [-30, 50, 7],
      [-30, 50, 7],
    ],
    [
      [100, 50, 10],
      [100, 50, 10],
    ],
  ])('%j is %j, in the middle of the picture', (lookAt, point) => {
    const { camera, warnings } = look(slope, { lookAt });
    expectClose(pixelOfDirection(camera, SIZE, vec3.subtract(point, camera.eye)), [32, 24], 1e-2);
    expect(warnings).toEqual([]);
  });

  test('within an object, as a listed position is, shows that object from outside', async () => {
    const view = look(withUnit({ models: { it: blockModel([60, 60, 60]) } }), { lookAt: MIDDLE });
    expect([view.warnings, (await pixelsOfTarget(view)).seen.length > 100]).toEqual([[], true]);
  });

  test('under the ground is looked at from above it, with a warning; so is an eye there warned of', () => {
    const { camera, warnings } = look(slope, { lookAt: [100, 50, 0] });
    expect([camera.eye[2] > camera.eye[0] / 10, warnings]).toEqual([
      true,
      [expect.stringContaining('terrain is in the way')],
    ]);
    expect(look(slope, { eye: [100, 50, 0] }).warnings).toEqual(['the camera at 100,50,0 is under the ground']);
  });

  test('far off the map is warned of, since its picture is empty', () => {
    expect(look(slope, { lookAt: [5000, 50] }).warnings).toEqual([
      expect.stringContaining('too far from the map to see it; the map reaches from 0,0 to 400,400'),
    ]);
  });

  test('an eye below a foundation is under the ground, although the ground is cut away there', () => {
    const plan = { inner: square(5), outer: square(10) };
    const game = { models: { it: { ...shed([8, 8, 4]), plan } }, objects: [{ model: 'it', position: MIDDLE }] };
    expect(look(game, { eye: [200, 200, -50] }).warnings).toEqual(['the camera at 200,200,-50 is under the ground']);
  });
});

describe('the default view', () => {
  const land = gridLand({ side: 2000 });
  const isInPicture = ({ camera }, point) => {
    const [x, y] = pixelOfDirection(camera, SIZE, vec3.subtract(point, camera.eye)) ?? [-1, -1];
    return x > 0 && x < 64 && y > 0 && y < 48;
  };

  test('shows the largest group of buildings, and not a lone one or a forest', () => {
    const base = [
      [1700, 300, 0],
      [1760, 330, 0],
      [1690, 390, 0],
    ];
    const view = look(
      {
        land,
        models: { house: blockModel([20, 20, 10], { class: 'FORT' }), tree: blockModel([3, 3, 9]) },
        objects: [
          { model: 'house', position: [900, 900, 0] },
          ...ring('tree', 30, 20),
          ...base.map((position) => ({ model: 'house', position })),
        ],
      },
      {},
    );
    expect(base.map((point) => isInPicture(view, point))).toEqual([true, true, true]);
    expect(view.camera).toEqual({ ...view.camera, far: 700, fogScale: undefined });
    expect(view.place.distance).toBeLessThan(200);
  });

  test('of an empty map shows its middle', () => expect(isInPicture(look({ land }, {}), [1000, 1000, 0])).toBe(true));
});

describe('fog', () => {
  const foggy = withUnit({ land: gridLand({ side: 3000 }), sky: sunnyDay({ fogEnd: 0.5 }) });
  const fogOf = (request) => look(foggy, request).facts.environment.fog.end;

  test('--top-down shows the whole map, north up, with none', async () => {
    const { camera, frame, facts } = look(foggy, { topDown: true });
    const corners = [
      [0, 3000, 0],
      [3000, 0, 0],
    ].map((point) => pixelOfDirection(camera, SIZE, vec3.subtract(point, camera.eye)));
    expectClose(corners, [32 - 21.6, 24 - 21.6, 32 + 21.6, 24 + 21.6], 0.01);
    const { owners } = (await drawPixels(frame, { attribution: true })).rendered;
    expect([...owners].filter((draw) => frame.draws[draw].label.object === 'terrain')).toHaveLength(43 * 43);
    expect(fogKeep(facts.environment.fog.start, facts.environment.fog.end, camera.far ** 2)).toBe(1);
    expect(facts.coverage.fog_moved).toBe(1);
  });

  test("stays the game's up to --far 700, and beyond that moves with it", () => {
    expect([undefined, 300, 700, 1400].map((far) => fogOf({ lookAt: 'it', far }))).toEqual([350, 350, 350, 700]);
  });

  test('moves by itself only to show a target, and says so; --far overrules that', () => {
    const request = { lookAt: 'it', distance: 500 };
    expect(look(foggy, request).fogNotes).toEqual([expect.stringContaining('as by --far 1450')]);
    expect([fogOf({ ...request, far: 700 }), fogOf({ eye: [2000, 2000, 50] })]).toEqual([350, 350]);
    expect(() => look(foggy, { ...request, far: 400 })).toThrow('--far 400 ends before it #0, which is 500 away');
  });
});
