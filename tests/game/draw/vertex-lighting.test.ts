import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mat3d, vec3d } from 'wgpu-matrix';
import { fromAxes, IDENTITY } from '../../../src/core/math.ts';
import { CLOUD_FOG } from '../../../src/game/draw/sky/background.ts';
import { fogKeep, lightVertices, NO_FOG } from '../../../src/game/draw/vertex-lighting.ts';
import { expectClose, fromBits } from '../../support/close.ts';

const BLACK = [0, 0, 0];
const WHITE = [1, 1, 1];
/** The eight bytes of one vertex at the origin. */
const lit = (material, light = {}, { normal = [0, 0, 1], world = IDENTITY } = {}) => [
  ...lightVertices(
    { positions: new Float32Array(3), normals: Float32Array.from(normal) },
    world,
    { ambient: BLACK, diffuse: WHITE, specular: BLACK, power: 0, opacity: 1, ...material },
    { eye: [0, 0, 10], floor: BLACK, directional: [], points: [], fog: NO_FOG, ...light },
  ),
];
const sun = (color, towards = [0, 0, 1], highlights = true) => ({ directional: [{ towards, color, highlights }] });

test('fog is linear in the squared distance, and gives the measured factor', () => {
  const fog = { start: 0, end: fromBits(0x442389e6) };
  expectClose(fogKeep(fog.start, fog.end, fromBits(0x47707b04)), fromBits(0x3f5b2b94), 2 ** -24);
  expect(lit({}, { fog, eye: [Math.sqrt(fromBits(0x47707b04)), 0, 0] })[7]).toBe(218);
  expect([fogKeep(0, 700, 350 * 350), fogKeep(9, 9, 1e6)]).toEqual([0.75, 1]);
});

test('the measured smoke packet is fogged although unlit, with its alpha apart', () => {
  const bytes = lit(
    { ambient: WHITE, diffuse: BLACK, opacity: 0.6926503 },
    { eye: [604.4024, 0, 0], fog: { start: 0, end: 644.1344 } },
  );
  expect(bytes).toEqual([255, 255, 255, 177, 0, 0, 0, 30]);
});

test('cloud fog runs from 5000 to the measured end', () => {
  expectClose(CLOUD_FOG.end, 11380.7295, 1e-3);
  expect([5000, 7035, 11063, 15553].map((d) => lit({}, { eye: [d, 0, 0], fog: CLOUD_FOG })[7])).toEqual(
    [1, 0.7657, 0.0682, 0].map((k) => Math.round(255 * k)),
  );
});

test.each([
  [0.25, 64, 0],
  [1, 255, 0],
  [4, 255, 102],
  [7, 255, 204],
  [9, 255, 204],
])('light of %f gives diffuse %i and specular %i', (x, d, s) => {
  expect(lit({ ambient: [x, 0, 0] }).filter((_, i) => i % 4 === 0)).toEqual([d, s]);
});

test("the measured roof's light above 1 spills over by the knee", () => {
  expect(lit({ ambient: [1.205386, 1.095748, 1.893271] }).slice(4, 7)).toEqual(
    [0.034231, 0.015958, 0.148879].map((x) => Math.round(255 * 0.8 * x)),
  );
});

test('the floor is a lower bound, and bytes round ties to even', () => {
  expect(lit({}, { ...sun([0.6, 0.1, 0]), floor: [0.2, 0.2, 0.5] }).slice(0, 3)).toEqual([153, 51, 128]);
  expect(lit({ opacity: 2.5 / 255 })[3]).toBe(2);
});

test('a highlight is Phong, squared power − 1 times, and a counter light gives none', () => {
  const shiny = (power, light) => lit({ specular: WHITE, power }, light)[5];
  expect([
    shiny(1, sun([0, 0.25, 0])),
    shiny(0, sun([0, 0.25, 0])),
    shiny(1, sun([0, 0.25, 0], [0, 0, 1], false)),
  ]).toEqual([51, 0, 0]);
  expect([1, 3, 4].map((power) => shiny(power, sun(WHITE, [0.6, 0, 0.8])))).toEqual(
    [1, 4, 8].map((exponent) => Math.round(204 * 0.8 ** exponent)),
  );
});

test('a point light weighs by a polynomial in the range that is left', () => {
  const at = (z, attenuation) =>
    lit({}, { points: [{ position: [0, 0, z], color: WHITE, range: 10, attenuation }] })[0];
  expect([at(6, [0, 1, 0]), at(6, [0.1, 1, 1]), at(11, [1, 0, 0]), at(0, [1, 0, 0]), at(-6, [1, 0, 0])]).toEqual([
    102, 168, 0, 0, 0,
  ]);
});

test('scale turns a normal and keeps its length, also in a mirror, and a zero normal takes no light', () => {
  const under = (normal, x, z) =>
    lit({}, sun(WHITE), { normal, world: fromAxes([x, 0, 0], [0, 1, 0], [0, 0, z], [0, 0, 0]) })[0];
  expect([under([0, 0, 0.8], 5, 5), under([0, 0, 0.8], -1, 1), under([0, 0, 0], 1, 1)]).toEqual([204, 204, 0]);
  expect(under([0.8, 0, 0.6], 16, 9)).toBe(204);
});

/** The same rules with a vector library, one vertex at a time and with no short cuts. */
function plainlyLit(position, stored, world, material, { eye, floor, directional, points, fog }, alpha) {
  const at = vec3d.transformMat4(position, world);
  const turned = vec3d.transformMat3(stored, mat3d.transpose(mat3d.inverse(mat3d.fromMat4(world))));
  const normal = vec3d.setLength(turned, vec3d.length(stored));
  const lamps = points.flatMap(({ position, color, range }) => {
    const left = 1 - vec3d.distance(position, at) / range;
    const towards = vec3d.normalize(vec3d.subtract(position, at));
    return left < 0 ? [] : [{ towards, color: vec3d.scale(color, left), highlights: true }];
  });
  let [light, shine] = [vec3d.create(), vec3d.create()];
  for (const { towards, color, highlights } of [...directional, ...lamps]) {
    const facing = vec3d.dot(normal, towards);
    const mirrored = vec3d.subtract(vec3d.scale(normal, 2 * facing), towards);
    const cosine = vec3d.dot(mirrored, vec3d.normalize(vec3d.subtract(eye, at)));
    if (facing > 0) light = vec3d.addScaled(light, color, facing);
    if (facing > 0 && cosine > 0 && highlights && material.power > 0)
      shine = vec3d.addScaled(shine, color, cosine ** (2 ** (material.power - 1)));
  }
  const knee = (x) => (x <= 1 ? x : Math.min(2, (x + 5) / 6));
  const diffuse = floor.map((least, c) => knee(Math.max(least, material.ambient[c] + light[c] * material.diffuse[c])));
  const specular = diffuse
    .map((x, c) => shine[c] * material.specular[c] + Math.max(0, x - 1))
    .map((x) => (x <= 1 ? 0.8 * x : 0.1 * x + 0.7));
  const kept = 1 - (vec3d.distance(eye, at) / fog.end) ** 2;
  return [...diffuse, material.opacity * alpha, ...specular, kept].map((x) => 255 * Math.max(0, Math.min(1, x)));
}

test('any mesh under any lights has the colours that plain vector arithmetic gives', () => {
  const three = (element) => fc.array(element, { minLength: 3, maxLength: 3 });
  // Few values, so that neighbours often share a normal and a colour often lacks a channel.
  const normal = three(fc.constantFrom(0.25, -0.75));
  const color = three(fc.constantFrom(0, 0.3, 0.9));
  const place = (offset) => three(fc.noBias(fc.integer({ min: -9, max: 9 })).map((whole) => whole + offset));
  const direction = place(0.3).map((vector) => [...vec3d.normalize(vector)]);
  const scene = fc.record({
    vertices: fc.array(fc.tuple(place(0), normal, fc.constantFrom(0.5, 1)), { minLength: 8, maxLength: 16 }),
    world: fc
      .tuple(direction, direction, direction, place(0))
      .filter(([x, y, z]) => Math.abs(vec3d.dot(vec3d.cross(x, y), z)) > 0.2)
      .map((axes) => fromAxes(...axes)),
    material: fc.record({
      ...{ ambient: color, diffuse: color, specular: color },
      ...{ power: fc.constantFrom(0, 1, 3), opacity: fc.constant(0.8) },
    }),
    light: fc.record({
      ...{ eye: place(0.4), floor: color, fog: fc.constant({ start: 0, end: 30 }) },
      directional: fc.array(fc.record({ towards: direction, color, highlights: fc.boolean() }), { maxLength: 2 }),
      points: fc.array(
        fc.record({ position: place(0.2), color, range: fc.constant(20), attenuation: fc.constant([0, 1, 0]) }),
        { maxLength: 2 },
      ),
    }),
  });
  fc.assert(
    fc.property(scene, ({ vertices, world, material, light }) => {
      const [positions, normals, alphas] = [0, 1, 2].map((at) =>
        Float32Array.from(vertices.flatMap((each) => each[at])),
      );
      expectClose(
        [...lightVertices({ positions, normals }, world, { ...material, alphas }, light)],
        vertices.flatMap(([position, stored, alpha]) => plainlyLit(position, stored, world, material, light, alpha)),
        0.501,
      );
    }),
  );
});

test('a mesh may have more colours than the block that small ones share', () => {
  const [positions, normals] = [new Float32Array(3 * 40_000), new Float32Array(3 * 40_000)];
  const material = { ambient: WHITE, diffuse: BLACK, specular: BLACK, power: 0, opacity: 1 };
  const light = { eye: BLACK, floor: BLACK, directional: [], points: [], fog: NO_FOG };
  expect([...lightVertices({ positions, normals }, IDENTITY, material, light).subarray(-8)]).toEqual([
    255, 255, 255, 255, 0, 0, 0, 255,
  ]);
});
