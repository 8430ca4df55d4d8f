import { expect, test } from 'vitest';
import { sourceName } from '../../../src/frame/dump.ts';
import { buildFrame } from '../../../src/game/draw/build-frame.ts';
import { isDistantCell } from '../../../src/game/draw/world/terrain.ts';
import { farToNear } from '../../../src/game/draw/world/world-range.ts';
import { dumpOf } from '../../../src/game/dump/dump.ts';
import { dumpSchema } from '../../../src/game/dump/schema.ts';
import { portalAlpha } from '../../../src/game/mission/rooms.ts';
import { expectClose } from '../../support/close.ts';
import {
  captureAt,
  drawsOf,
  frameOf,
  frameUnder,
  gridLand,
  panel,
  sampleOf,
  sunnyDay,
  tinyMission,
} from '../../support/tiny-game.ts';

test.each([
  [0x108, 1.04, [106.74783], [Math.fround(0.51991343)], 0],
  [0x108, 1.04, [Math.sqrt(11393.854)], [0.5196797], 2e-6],
  [0x108, 1.3, [15.48, 60, 85, 110], [0, 0, 0.5, 1], 1e-6],
  [0x108, 1.04, [60, 110, 140], [0, 0.65, 1], 1e-6],
  [0x118, 1.3, [1.75, 12.28, 40.37], [0, 0.376, 1], 1e-3],
  [0x018, 1.04, [0.49993896, 4.999542, 9.999084, 25.000572, 59.999084], [0, 0, 0.1324266, 0.50001144, 1], 2e-6],
  [0x008, 1.04, [85.01248, 109.994125], [0, 0.6497652], 2e-6],
  [0x058, 1.04, [25.000572], [0.50001144], 2e-6],
  [0x048, 1.04, [110], [0], 0],
  [0x118, 1.04, [5, 25], [0, 0.5], 1e-6],
  [0x148, 1.3, [1, 85, 500], [0, 0, 0], 0],
  [0x058, 1.3, [16], [0.5], 1e-6],
])(
  'a portal with flags %i at a field of view of %f has the measured alphas at %j',
  (flags, fov, distances, alphas, tolerance) => {
    expectClose(
      distances.map((distance) => portalAlpha(flags, Math.fround(distance), Math.fround(fov))),
      alphas,
      tolerance,
    );
  },
);

test.each([
  [[1, 1, 1, 1, 1], 'CEDBA'],
  [[10, 30, 20, 30, 10], 'DBCEA'],
])("the keys %j come out in the game's unstable order %s", (keys, order) => {
  expect(
    farToNear(keys.map((sortKey, i) => ({ sortKey, name: 'ABCDE'[i] })))
      .map(({ name }) => name)
      .join(''),
  ).toBe(order);
});

test.each([
  [[2, 2], [0.9, 0.9], 1.3, false],
  [[3, 0], [0.9, 0.9], 1.3, true],
  [[3, 0], [1, 0.9], 1.3, false],
  [[3, 0], [0.9, 0.9], 0.49, false],
  [[3, 0], [0.9, 0.9], 0.5, true],
  [[0, 0], [-2.1, 0.9], 1.3, true],
])('cell %j from %j at a field of view of %f is coarse: %s', ([x, y], eye, fov, isCoarse) => {
  expect(isDistantCell(8 * x + y, { rows: 8, origin: [0, 0], cellSize: [1, 1] }, { eye, fov })).toBe(isCoarse);
});

test('cell 40 of Tut_2 changes level where it was seen to', () => {
  const grid = { rows: 16, origin: [0, 0], cellSize: [106.042885, 106.042885] };
  expect(
    [
      [300.42047, 556.282],
      [265, 795],
    ].map((eye) => isDistantCell(40, grid, { eye, fov: 1.3 })),
  ).toEqual([true, false]);
});

test('each cell is drawn at one level, the fine ones first', () => {
  const described = frameOf(
    tinyMission({ land: gridLand({ withCoarse: true }) }),
    captureAt([50, 50, 600], { pitch: -1.5, fov: 2 }),
  );
  const levels = drawsOf(described, 'terrain').map(({ label }) => label.part.match(/lod (\d)/)[1]);
  expect(levels.join('')).toBe('0'.repeat(9) + '1'.repeat(7));
  expect(described.facts.coverage).toMatchObject({ terrain_lod_selected_ranges: 16, terrain_lod_coarse_ranges: 7 });
});

const panelDraws = ({ batch, material, object, eyeY = 180 }) => {
  const models = { m: { wear: ['M'], nodes: [{ batches: [panel(batch)] }] } };
  const mission = tinyMission({
    models,
    materials: { M: material ?? {} },
    objects: [{ model: 'm', position: [200, 200, 9], ...object }],
  });
  return drawsOf(frameOf(mission, captureAt([200, eyeY, 9], { yaw: (Math.sign(200 - eyeY) * Math.PI) / 2 })), 'm');
};

test.each([
  [{ material: { category: 1 } }, 'opaque', { blend: 'alpha', alphaTest: { reference: 1 }, depth: { write: true } }],
  [{ batch: { flags: 0x100 } }, 'transparent', { blend: 'opaque', alphaTest: null, depth: { write: false } }],
  [
    { material: { category: 2, phases: [{ opacity: 60 }] } },
    'transparent',
    { blend: 'add', alphaTest: { reference: 1 }, depth: { write: false } },
  ],
  [{ batch: { flags: 0x8 }, eyeY: 50 }, 'transparent', { depth: { write: false } }],
  [{}, 'opaque', { cull: 'clockwise' }],
  [{ object: { scale: [-1, 1, 1] } }, 'opaque', { cull: 'counter-clockwise' }],
  [{ object: { scale: [1, 0, 1] } }, 'opaque', { cull: 'none' }],
  [{ batch: { flags: 0x2 } }, 'opaque', { cull: 'none' }],
  [{ batch: { flags: 0x4000 } }, 'opaque', { cull: 'none' }],
])('category sets the blend, and apart from it the queue sets the depth: %j', (setup, pass, state) => {
  const [draw] = panelDraws(setup);
  expect({ pass: draw.pass, ...draw.pipeline }).toMatchObject({ pass, ...state });
});

test.each([
  ['an alpha of 0', { material: { phases: [{ opacity: 0 }] } }],
  ['a near portal', { batch: { flags: 0x108 } }],
  ['a suppressed portal', { batch: { flags: 0x128 }, eyeY: 50 }],
  ['a batch whose first triangle faces away', { batch: { flags: 0x4000 }, eyeY: 220 }],
])('%s draws nothing', (_, setup) => expect(panelDraws(setup)).toEqual([]));

test("the sort key is the distance to the first indexed vertex, and a portal's alpha replaces the material's", () => {
  const [draw] = panelDraws({
    batch: { flags: 0x108, indices: [2, 0, 1], half: 12 },
    material: { phases: [{ opacity: 10 }] },
    eyeY: 116,
  });
  const distance = Math.hypot(12, 84, 12);
  expectClose([draw.label.sortKey, draw.colors[3]], [distance, Math.round((255 * (distance - 75)) / 20)], 1e-4);
});

test('a dump shows the reference order of passes', () => {
  const wet = { weatherIntensity: 1, discSize: [9, 9] };
  const mission = tinyMission({
    sky: [...sunnyDay(wet), { time: '00:00', kind: 3, ...wet }],
    models: {
      building: { class: 'FORT', nodes: [{ batches: [panel()] }] },
      unit: { class: 'BTLU', nodes: [{ batches: [panel({ flags: 2 })] }] },
      canopy: { nodes: [{ batches: [panel({ flags: 0x100 })] }] },
    },
    objects: [
      ['canopy', 210],
      ['building', 230],
      ['canopy', 250],
      ['unit', 220],
    ].map(([model, y]) => ({ model, position: [200, y, 3] })),
  });
  const dump = dumpSchema.parse(dumpOf(frameOf(mission, captureAt([200, 200, 5]), { atmosphereSeconds: 400 }), null));
  const steps = dump.draws
    .map(({ pass, source }) => `${pass}: ${source.object}`)
    .filter((step, i, all) => step !== all[i - 1]);
  expect(steps).toEqual([
    'gradient: sky',
    'opaque: terrain',
    'opaque: building #1',
    'opaque: unit #3',
    'shadow: shadows',
    'nebula: sky',
    'dome: sky',
    'clouds: sky',
    'transparent: canopy #2',
    'transparent: canopy #0',
    'sun: sky',
    'rain: weather',
  ]);
  expect(new Set(dump.draws.map(({ source }) => sourceName(source))).size).toBe(dump.draws.length);
  expect(Object.keys(dump).join(' ')).toBe(
    'schema mission rules camera device clocks environment visibleObjects origins pipelines draws sounds coverage targets',
  );
});

test('an effect is its ambient colour with no floor; an additive one fogs to black; its light may reach only its owner', () => {
  const commands = [
    { kind: 'sprite', material: 'GLOW' },
    { kind: 'light', lightKind: 6, range: [50, 50], position: { from: [0, -5, 0] }, attenuation: [1, 0, 0] },
  ];
  const mission = tinyMission({
    sky: [{ time: '00:00', lightingFloor: 0xff202020 }],
    materials: { GLOW: { category: 2, phases: [{ ambient: 0xff8000 }] } },
    effects: { fx: { commands } },
    models: {
      lamp: { nodes: [{ batches: [panel()] }], control: { onLoad: [{ action: 3, args: [0], effect: 'fx' }] } },
      other: { nodes: [{ batches: [panel()] }] },
    },
    objects: ['lamp', 'other'].map((model) => ({ model, position: [200, 200, 9] })),
  });
  const described = frameOf(mission, captureAt([200, 190, 9]));
  const [[lamp, glow], [other]] = [drawsOf(described, 'lamp'), drawsOf(described, 'other')];
  expect([[...glow.colors.subarray(0, 4)], glow.fogColor]).toEqual([
    [255, 128, 0, 255],
    [0, 0, 0],
  ]);
  expect([lamp.colors[0], other.colors[0]]).toEqual([Math.round((255 * 5) / Math.sqrt(27)), 0x20]);
});

test('clouds and a 16-bit frame raise their counters only where they are drawn', () => {
  const counters = (rules, game) => {
    const { coverage } = frameUnder(rules, game, captureAt([200, 200, 5]), { atmosphereSeconds: 400 }).facts;
    return ['sky_cloud_lighting_approx', 'bit_depth_approx', 'room_walk_approx'].filter((name) => coverage[name]);
  };
  expect([counters({}, {}), counters({}, { sky: sunnyDay() }), counters({ 'bit-depth': '16' }, {})]).toEqual([
    [],
    ['sky_cloud_lighting_approx'],
    ['bit_depth_approx'],
  ]);
});

test.each([
  ['its matrix', (sample) => Object.assign(sample, { poses: [[[sample.poses[0][0][0].map(() => NaN)]]] })],
  ['its texture coordinates', (sample) => Object.assign(sample.worldMaterials, overflowing(sample.worldMaterials))],
])('a draw is left out and counted if %s cannot be finite', (_, spoil) => {
  const objects = [{ model: 'sign', position: [200, 210, 5] }];
  const mission = tinyMission({ models: { sign: { nodes: [{ batches: [panel()] }] } }, objects });
  const sample = { ...sampleOf(mission, captureAt([200, 200, 5])) };
  expect(drawsOf(buildFrame(mission, sample), 'sign')).toHaveLength(1);
  spoil(sample);
  const described = buildFrame(mission, sample);
  expect(drawsOf(described, 'sign')).toEqual([]);
  expect(described.facts.coverage.non_finite_geometry_skipped).toBeGreaterThan(0);
});

function overflowing(materials) {
  const uvTransform = [0, 0, 1e39, 1];
  return Object.fromEntries(Object.entries(materials).map(([key, material]) => [key, { ...material, uvTransform }]));
}
