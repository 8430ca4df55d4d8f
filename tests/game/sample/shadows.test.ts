import { expect, test } from 'vitest';
import { IDENTITY } from '../../../src/core/math.ts';
import { buildFrame } from '../../../src/game/draw/build-frame.ts';
import { shadowPolygons } from '../../../src/game/draw/shadow-polygons.ts';
import { indexGround } from '../../../src/game/mission/terrain/ground.ts';
import { timelineOf } from '../../../src/game/sample/clocks.ts';
import { FrameLoop } from '../../../src/game/sample/frame-loop.ts';
import { radiusInPixels } from '../../../src/game/sample/shadows/casters.ts';
import { findPage, isDueForRefresh, PAGE_PLACES } from '../../../src/game/sample/shadows/pages.ts';
import { castShadows, shadowLight } from '../../../src/game/sample/shadows/shadows.ts';
import { blur, drawSilhouette, fillTriangle } from '../../../src/game/sample/shadows/silhouette.ts';
import { expectClose } from '../../support/close.ts';
import { captureAt, frameOf, panel, sampleOf, sunnyDay, tinyMission } from '../../support/tiny-game.ts';

const sphere = { center: [0, 0, 2], radius: 2 };
const points = [
  [-1, -1, 2],
  [1, -1, 2],
  [0, 1, 2],
];
const caster = {
  sphere,
  axes: [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ],
  surfaces: [{ world: IDENTITY, surface: { positions: Float32Array.from(points.flat()), indices: [0, 1, 2] } }],
};
const atmosphere = {
  bodies: [{ travel: [0.6, 0, -0.8] }],
  values: { mainLight: [255, 255, 255, 255], mainLightGain: 1 },
};
const light = shadowLight(sphere, { atmosphere, lights: [] });
const silhouette = drawSilhouette(caster, light.travel, 64);

test("a caster's size in pixels picks its page", () => {
  expectClose(
    [20, 100, 300].map((distance) => radiusInPixels(sphere, { eye: [distance, 0, 2], fov: 1.3 }, { width: 640 })),
    [49.313, 9.847, 3.282],
    1e-3,
  );
});

test('the blur works in place', () => {
  const texels = Uint8Array.from({ length: 16 }, (_, i) => i);
  blur(texels, 4);
  expect([...texels]).toEqual([2, 3, 4, 3, 6, 7, 8, 7, 10, 11, 12, 11, 12, 13, 14, 15]);
});

test('the worked caster gives the worked basis and texels', () => {
  expectClose([silhouette.z, silhouette.x, silhouette.y], [-0.6, 0, 1.1, 0, 4, 0, -3.512, 0, -1.915], 1e-3);
  expect([...silhouette.texels].reduce((sum, digit) => sum + Number.parseInt(digit, 16), 0)).toBe(7109);

  const onPage = points.map(([x, y]) => [64 * (y / 4 + 0.5), 64 * (0.5 - (x * 3.512) / 16)]);
  const setBy = (corners) => {
    const texels = new Uint8Array(64 * 64);
    fillTriangle(texels, 64, Float64Array.from(corners.flat()), 0, 2, 4);
    return texels.filter(Boolean).length;
  };
  expect([setBy(onPage), setBy(onPage.toReversed())]).toEqual([478, 0]);
});

test('its shadow on a plane has the worked corners and alpha', () => {
  const corners = [
    [-50, -50, 0],
    [90, -50, 0],
    [-50, 90, 0],
  ].map((position) => ({ position }));
  const [polygon] = shadowPolygons(
    { sphere, silhouette, strength: light.strength },
    indexGround([{ flags: 0, corners }]),
  );
  expectClose(
    polygon.corners.map(([x, y]) => [x, y]),
    [3.369, -2, 3.369, 1.96, -1.142, 1.96, -1.142, -2],
    1e-3,
  );
  expectClose(polygon.alpha, 0.358, 1e-3);
});

test('a point light casts unless it is short-ranged or lights only its owner', () => {
  const lamp = { position: [-5, 0, 2], color: [1, 0, 0], range: 20, attenuation: [0, 1, 0], owner: null };
  const castBy = (change) => shadowLight(sphere, { atmosphere: null, lights: [{ ...lamp, ...change }] });
  expectClose(
    [castBy({}).strength, castBy({}).travel],
    [1.125, 0.375 / Math.hypot(1, 0.3), 0, -0.1125 / Math.hypot(1, 0.3)],
    1e-6,
  );
  expect([castBy({ range: 9 }), castBy({ owner: 0 })]).toEqual([null, null]);
});

test('a kept page is redrawn on alternate frames, as measured', () => {
  expect([16735810, 16735811, 16735812, 16735813].map((frame) => isDueForRefresh(17356, frame))).toEqual([
    true,
    false,
    true,
    false,
  ]);
});

test('the pages tile the atlas', () => {
  const squares = PAGE_PLACES.flatMap(({ x, y, side }) =>
    (side === 64 ? [0, 32] : [0]).flatMap((dx, _, all) => all.map((dy) => `${x + dx} ${y + dy}`)),
  );
  expect([squares.length, new Set(squares).size]).toEqual([64, 64]);
});

test('a caster takes a free or its own page, else the oldest that is old enough, else none', () => {
  const full = (ageOf) => PAGE_PLACES.map((_, index) => ({ owner: 100 + index, age: ageOf(index) }));
  expect([
    findPage([], 1, true),
    findPage([], 1, false),
    findPage(
      full(() => 1),
      105,
      true,
    ),
  ]).toEqual([0, 12, 5]);
  expect([
    findPage(
      full(() => 6),
      1,
      true,
    ),
    findPage(
      full(() => 5),
      1,
      true,
    ),
    findPage(
      full(() => 5),
      1,
      false,
    ),
  ]).toEqual([11, 27, null]);
  expect(
    findPage(
      full((index) => (index === 3 ? 9 : 0)),
      1,
      false,
    ),
  ).toBe(3);
});

const crowd = (count, kind = 'BTLU') =>
  tinyMission({
    sky: sunnyDay(),
    models: { m: { class: kind, nodes: [{ batches: [panel(), panel({ indices: [0, 2, 1] })] }] } },
    objects: Array.from({ length: count }, (_, i) => ({ model: 'm', position: [190 + i, 230, 2] })),
  });
const VIEW = captureAt([200, 200, 9]);

test('only units cast, only the first 20, and not when hidden', () => {
  const shadowsOf = (mission, options) => frameOf(mission, VIEW, { atmosphereSeconds: 100, ...options }).facts.coverage;
  expect(shadowsOf(crowd(23))).toMatchObject({ shadow_refresh_phase_approx: 20, shadow_caster_dropped: 3 });
  const none = [shadowsOf(crowd(1, 'STAT')), shadowsOf(crowd(1, 'FORT')), shadowsOf(crowd(1), { hideObjects: ['0'] })];
  expect(none.map((coverage) => coverage.shadow_refresh_phase_approx)).toEqual([undefined, undefined, undefined]);
});

test("under a moving sun a shadow's shape changes on alternate frames, however often each is built", () => {
  const mission = crowd(1);
  const loop = new FrameLoop(mission, { capture: VIEW }, timelineOf({ frames: 5, controlClockMs: 100_000 }), {});
  const directions = [];
  for (; loop.pending(); loop.present()) {
    buildFrame(mission, loop.pending());
    directions.push(castShadows(mission, loop.pending(), loop.size).shadows[0].silhouette.z[1]);
  }
  // The first value from seed 1 is 41, so odd frames are redrawn, counting from 1.
  expect(directions.map((value) => directions.indexOf(value))).toEqual([0, 0, 2, 2, 4]);
  expect(sampleOf(mission, VIEW).random.shadow).toBe(1);
});
