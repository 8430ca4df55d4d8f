import { expect, test } from 'vitest';
import { vec3 } from '../../../src/core/math.ts';
import { FaceKind } from '../../../src/demo/writers/land.ts';
import { pipelineKey } from '../../../src/frame/pipeline.ts';
import { filterModes } from '../../../src/frame/texture.ts';
import { reflectionSide, reflectionViewPoint, waveMap, wavePhase } from '../../../src/game/draw/water.ts';
import { resolveRules } from '../../../src/game/rules.ts';
import { expectClose } from '../../support/close.ts';
import { captureAt, frameOf, gridLand, panel, sunnyDay, tinyMission } from '../../support/tiny-game.ts';

test.each([
  [128, [0, 1, 2, 3, 8, 16, 32, 48], '64,0 64,6 63,12 61,19 45,45 0,64 -64,0 0,-64', 0x0b92dc6a9e482625n],
  [32, [0, 1, 2, 3, 4], '64,0 59,24 45,45 24,59 0,64', 0xc3e2aa3850256325n],
])('the wave map of side %i has the known texels and hash', (side, columns, texels, expected) => {
  const pairs = new Int8Array(waveMap(side).texels.buffer).filter((_, i) => i % 4 < 2);
  expect(columns.map((i) => [pairs[2 * i], pairs[2 * i + 1]]).join(' ')).toBe(texels);
  const hash = [...new Uint8Array(pairs.buffer)].reduce(
    (h, byte) => BigInt.asUintN(64, (h ^ BigInt(byte)) * 0x100000001b3n),
    0xcbf29ce484222325n,
  );
  expect(hash).toBe(expected);
});

test('the reflection is the largest power of two within the screen and 1024, and waves repeat in 10 s', () => {
  const sizes = [
    [800, 600],
    [1280, 1024],
    [1280, 720],
    [4000, 3000],
    [1, 1],
  ];
  expect(sizes.map(([width, height]) => reflectionSide({ width, height }, 1024))).toEqual([512, 1024, 512, 1024, 2]);
  expect([5000, 10000, 4294967295].map(wavePhase)).toEqual([0.5, 0, 0.7295]);
});

const MIRRORED = reflectionViewPoint(
  { eye: [1200, 800, 185], near: 0.5, far: 700 },
  { level: 150, box: { min: [1000, 500], max: [1500, 1200] }, clipPlane: [0, 0, 1, -149.5] },
  512,
);

test.each([
  [[1000, 500, 150], [1, 1], 35],
  [[1500, 1200, 150], [0, 0], 35],
  [[1125, 1025, 150], [0.25, 0.75], 35],
  [[1300, 900, 185], [0.5, 0.5], 70],
])("the mirrored camera's window is the water box: %j lands on %j", (point, uv, w) => {
  const matrix = MIRRORED.world.clipFromWorld;
  const [x, y] = vec3.transformMat4(point, matrix);
  expectClose([(x + 1) / 2, (1 - y) / 2, matrix[11] * point[2] + matrix[15]], [uv, w], 1e-5);
});

test('the mirrored camera keeps the near and far planes', () => {
  expectClose(
    [115.5, 815].map((z) => vec3.transformMat4([1200, 800, z], MIRRORED.world.clipFromWorld)[2]),
    [0, 1],
    1e-4,
  );
});

/** Ground at 100, whose first cell is a bed under liquid triangles at the given heights. */
function lake(...heights) {
  const land = gridLand({ heightAt: () => 100 });
  for (const face of land.cells[0].fine) face.flags = FaceKind.Bed;
  heights.forEach(([a, b = a], cell) => {
    const first = land.positions.length / 3;
    land.positions.push(0, 100 * cell, a, 100, 100 * cell, a, 0, 100 * cell + 100, b);
    land.cells[cell].fine.push({ vertices: [first, first + 1, first + 2], material: 2, flags: FaceKind.Water });
  });
  const models = { m: { nodes: [{ batches: [panel({ half: 20 })] }] } };
  return tinyMission({ land, sky: sunnyDay(), models, objects: [{ model: 'm', position: [30, 30, 170] }] });
}
const from = (z, mission = lake([150]), x = 20) =>
  frameOf(mission, captureAt([x, 5, z], { pitch: -0.6, clocks: { waterMs: 2500 } }));
const inPass = ({ frame }, name) => frame.draws.filter(({ pass }) => pass === name);

test('the reflection is drawn from the mirrored eye, with the sky around it and the water last at 0.1', () => {
  const described = from(185);
  const mirrored = inPass(described, 'reflection');
  const heightOf = (part) => mirrored.find(({ label }) => label.part === part).world[14];
  const [coat, [water]] = [mirrored.at(-1), inPass(described, 'water')];
  expect(described.frame.draws.slice(0, mirrored.length)).toEqual(mirrored);
  expect([heightOf('dome'), heightOf('clouds'), described.frame.offscreen.width]).toEqual([115, -4885, 256]);
  expect([coat.label.object, coat.combiner, coat.colors[3], pipelineKey(coat.pipeline)]).toEqual([
    'water',
    'modulate-rgb',
    26,
    1 + 8 + 128,
  ]);
  expect([water.combiner, water.colors[3], pipelineKey(water.pipeline), water.stages[1].texture]).toEqual([
    'bump-environment',
    255,
    8,
    'offscreen',
  ]);
  expect([...water.uvs.subarray(0, 8)]).toEqual([100.25, 100.25, 1, 1, 100.25, 0.25, 1, 0]);
  expect(coat.view.clipPlane).toEqual([0, 0, 1, -149.5]);
});

test('the mirror keeps clockwise faces, and the main view leaves terrain unculled', () => {
  const cullsOf = (draws) => Object.fromEntries(draws.map(({ label, pipeline }) => [label.object, pipeline.cull]));
  expect(cullsOf(inPass(from(185), 'reflection'))).toMatchObject({
    terrain: 'counter-clockwise',
    'm #0': 'counter-clockwise',
    water: 'none',
  });
  expect(cullsOf(inPass(from(185), 'opaque'))).toEqual({ terrain: 'none', 'm #0': 'clockwise' });
});

test('beds are drawn only from under the liquid, and then nothing else of the terrain', () => {
  const ground = (z) =>
    from(z)
      .frame.draws.filter(({ label }) => label.part.startsWith('cell'))
      .map(({ label }) => label.part);
  expect(ground(185)).not.toContain('cell 0,0 lod 0 run 0');
  expect(ground(120)).toEqual(['cell 0,0 lod 0 run 0']);
});

test('the nearest flat level below the eye reflects; others are counted and drawn as ground', () => {
  const { facts } = from(185, lake([140], [150], [150, 160], [190]));
  expect(facts.environment.waterLevel).toBe(150);
  expect(facts.coverage).toMatchObject({
    planar_reflection_other_planes_unsupported: 2,
    planar_reflection_nonplanar_unsupported: 1,
  });
  expect(from(140, lake([150]), 150).frame.offscreen).toBeNull();
});

const under = (given, z = 185, size = {}) =>
  frameOf(lake([150]), captureAt([20, 5, z], { pitch: -0.6, ...size }), { rules: resolveRules(given) });

test("the English build's reflection has 256 texels on every screen from 640×480 up, and its waves 32", () => {
  const sizesOf = (described) => [
    described.frame.offscreen.width,
    inPass(described, 'water')[0].stages[0].texture.width,
  ];
  const large = { width: 1600, height: 1200 };
  expect([under({}, 185, large), under({ build: 'en' }, 185, large), under({ build: 'en' })].map(sizesOf)).toEqual([
    [1024, 128],
    [256, 32],
    [256, 32],
  ]);
});

test('only water-filter decides how waves and reflection are filtered', () => {
  const filtersOf = (given) => inPass(under(given), 'water')[0].stages.map(({ filter }) => filterModes(filter).mag);
  expect([{ 'texture-filter': 'point' }, { 'water-filter': 'point' }].map(filtersOf)).toEqual([
    ['linear', 'linear'],
    ['point', 'point'],
  ]);
});

test('reflection-clip=0 cuts the reflection at the water itself', () => {
  expect(inPass(under({ 'reflection-clip': '0' }), 'reflection').at(-1).view.clipPlane).toEqual([0, 0, 1, -150]);
});

test('plain water is opaque ground without detail or reflection, and shows from below too', () => {
  const waterOf = ({ frame }) => frame.draws.filter(({ label }) => label.object === 'water');
  const above = under({ water: 'plain' });
  expect(waterOf(above)).toMatchObject([{ pass: 'opaque', combiner: 'modulate-rgb', pipeline: { blend: 'opaque' } }]);
  expect([above.frame.offscreen, above.facts.coverage.plain_water_detail_unsupported]).toEqual([null, 1]);
  expect(['plain', 'mirror', 'bump'].map((water) => waterOf(under({ water }, 149)).length)).toEqual([1, 0, 0]);
});
