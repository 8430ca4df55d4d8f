import { expect, test } from 'vitest';
import { pointAt } from '../../../src/core/math.ts';
import { closenessToAxis, glareBoost } from '../../../src/game/draw/sky/bodies.ts';
import { discHalfSize } from '../../../src/game/draw/sky/discs.ts';
import { DOME, domeUv, horizonColor } from '../../../src/game/draw/sky/dome.ts';
import { expectClose } from '../../support/close.ts';
import { captureAt, frameOf, gridLand, panel, sunnyDay, tinyMission } from '../../support/tiny-game.ts';

const degrees = (angle) => (angle * Math.PI) / 180;
const passOf = ({ frame }, name) => frame.draws.filter(({ pass }) => pass === name);

test.each([34, 44, 316, 326])('at a heading of %i° the horizon has the measured colour', (heading) => {
  const compass = [
    [0xa8, 0xa5, 0xce],
    [0xab, 0xa9, 0xd5],
    [0xba, 0xa9, 0xd5],
    [0xab, 0xa9, 0xd5],
  ];
  expect(horizonColor(compass, [Math.sin(degrees(heading)), Math.cos(degrees(heading)), 0])).toEqual([
    0xa9, 0xa7, 0xd1,
  ]);
});

test('the dome has the worked shape', () => {
  expect([DOME.vertexCount, DOME.indices.length]).toEqual([81, 432]);
  expectClose(
    [1, 2, 3, 4, 5].map((ring) => pointAt(DOME.positions, ring).slice(1)),
    [5341, 9580, 10551, 8329, 15500, 6279, 20068, 3479, 24142, 0],
    0.6,
  );
  expectClose(pointAt(DOME.positions, 12), [7460.34, 7460.34, 8328.97], 0.01);
  expect(pointAt(DOME.normals, 12).map((value) => 128 * value)).toEqual([28, 28, 121]);
});

test('each layer scrolls at its own rate', () => {
  const layers = ['nebula', 'stars', 'clouds'];
  expectClose(
    layers.map((layer) => domeUv(layer, 12, 123456)),
    [0.63, 0.63, 3.5122, 3.5122, 1.1246, 0.6555],
    1e-3,
  );
  expectClose(
    layers.map((layer) => domeUv(layer, 0, 399267)),
    [0.33089, 0.33089, 0.99267, 0.99267, 0.98534, 0],
    1e-6,
  );
});

test('all 81 cloud vertices have the measured fog bytes, and fog has the colour of the horizon', () => {
  const described = frameOf(tinyMission({ sky: sunnyDay({ horizon: 0xff404064 }) }), captureAt([123, 321, 45]));
  const [{ colors, fogColor }] = passOf(described, 'clouds');
  expect([...colors.filter((_, i) => i % 8 === 7)]).toEqual([255, ...Array(16).fill([195, 17, 0, 0, 0]).flat()]);
  expect([...colors.filter((_, i) => i % 8 === 3)]).toEqual(Array(81).fill(255));
  expect([fogColor, passOf(described, 'opaque')[0].fogColor]).toEqual([
    [0x40, 0x40, 0x64],
    [0x40, 0x40, 0x64],
  ]);
});

test('glare and the disc have their worked sizes', () => {
  const closeness = closenessToAxis([1, 0, 0], [Math.cos(degrees(10)), Math.sin(degrees(10)), 0]);
  expectClose([closeness, glareBoost(closeness, 1, 1), glareBoost(1, 0.5, 1)], [0.3071, 2.2283, 1], 1e-3);
  expectClose(discHalfSize({ discWidth: 2.2, discHeight: 2 }, 640, 1.3), [176, 160], 1e-3);
});

/** The sun stands 60° high towards +X. */
const intoTheSun = (offDegrees, game = {}, look = {}) =>
  frameOf(
    tinyMission({
      sky: sunnyDay({ light: 0xffffffff, lightGain: 1, disc: 0xffffffff, zenith: 0x2d000000, ...look }),
      ...game,
    }),
    captureAt([100, 200, 5], { yaw: 0, pitch: degrees(60 - offDegrees) }),
    { atmosphereSeconds: 225 },
  );
const lightOf = ({ facts }) => facts.environment.bodies[0].color[0];

test('the disc takes the colour of the schedule, with no specular and no fog', () => {
  expect([...passOf(intoTheSun(0, {}, { disc: 0x41ff3c00 }), 'sun')[0].colors.subarray(0, 8)]).toEqual([
    0xff, 0x3c, 0, 0x41, 0, 0, 0, 0xff,
  ]);
});

test('looking into the sun boosts its light and whitens the dome; further off there are twelve flares instead', () => {
  const [straight, aside] = [intoTheSun(0), intoTheSun(20)];
  expectClose([lightOf(straight), lightOf(aside)], [5, 1], 1e-3);
  expect([straight, aside].map((described) => [...passOf(described, 'dome')[0].colors.subarray(0, 4)])).toEqual([
    [255, 255, 255, 0x2d],
    [0, 0, 0, 0x2d],
  ]);
  expect([straight, aside].map((described) => passOf(described, 'flares').length)).toEqual([0, 12]);
});

test('the disc is drawn while any of it is on screen, and glare needs a strong light', () => {
  expect([35, 60].map((off) => passOf(intoTheSun(off, {}, { discSize: [2, 2] }), 'sun').length)).toEqual([1, 0]);
  expect(lightOf(intoTheSun(0, {}, { lightGain: 0.5 }))).toBe(0.5);
});

const roof = (material, alpha = 255, batch = {}) => ({
  models: { roof: { wear: ['ROOF'], nodes: [{ batches: [panel({ half: 50, ...batch })] }] } },
  objects: [{ model: 'roof', position: [100, 200, 20], angles: [Math.PI / 2, 0, 0] }],
  materials: { ROOF: { ...material, phases: [{ texture: 'T.0' }] } },
  textures: { 'T.0': { width: 1, height: 1, rgba: [0, 0, 0, alpha] } },
});

test.each([
  ['a cliff', { land: gridLand({ heightAt: (x) => (x > 150 ? 500 : 0) }) }, true],
  ['an opaque roof', roof({ category: 0 }, 0), true],
  ['dense foliage', roof({ category: 1 }, 140), true],
  ['thin foliage', roof({ category: 1 }, 120), false],
  ['an additive surface', roof({ category: 2 }), false],
  ['a portal', roof({ category: 0 }, 255, { flags: 0x18 }), false],
])('%s hides the sun or not', (_, game, hides) => expect(lightOf(intoTheSun(0, game)) === 1).toBe(hides));

test('a mission with no sky draws its ground at a floor of 0.2, unfogged', () => {
  const { frame, facts } = frameOf(tinyMission(), captureAt([200, 0, 9]));
  expect([...new Set(frame.draws.map(({ pass }) => pass)), facts.coverage.sky_missing]).toEqual(['opaque', 1]);
  expect([...frame.draws[0].colors.subarray(0, 8)]).toEqual([51, 51, 51, 255, 0, 0, 0, 255]);
});
