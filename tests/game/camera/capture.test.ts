import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors.ts';
import { cameraAt } from '../../../src/game/camera/camera.ts';
import { parseCapture } from '../../../src/game/camera/capture.ts';
import { captureFileOf } from '../../../src/game/camera/capture-writer.ts';
import { captureCoverage } from '../../../src/game/sample/clocks.ts';
import { expectClose } from '../../support/close.ts';

const bytesOf = (name) => readFileSync(new URL(`../../fixtures/captures/${name}.json`, import.meta.url));
const fixture = (name) => parseCapture(bytesOf(name), name);
const CURRENT = JSON.parse(bytesOf('g4-current').toString());
const parse = (value) => parseCapture(Buffer.from(JSON.stringify(value)), 'cap.json');
const bits = (value) => new Uint32Array(Float32Array.of(value).buffer)[0];

const UNVERIFIED = [
  'captured_projection_unverified',
  'captured_sky_phase_unverified',
  'captured_celestial_clock_unverified',
];

test.each([
  ['g1-utf16le', [433.545, 652.292, 10.673], 0, [1024, 768], 0.5, UNVERIFIED],
  ['g1-utf8-bom', [548.021, 559.673, 3.005], -2.512389, [1024, 768], 0.5, UNVERIFIED],
  ['g2-native', [491.562, 761.551, 7.361], 0.970796, [1280, 1024], 0.5, UNVERIFIED],
  ['g3-parented-crop', [441.038, 687.481, 10.754], -0.429204, [1024, 576], 5, UNVERIFIED],
  ['g4-current', [418.25, 702.5, 24], 2.670796, [800, 600], 0.5, []],
  ['plan-synthetic', [10, 20, 30], 0, [1024, 768], 0.5, UNVERIFIED],
])('%s loads with its position, heading, size, near plane and counters', (name, eye, heading, size, near, counters) => {
  const capture = fixture(name);
  const { camera, viewport } = capture;
  expectClose([camera.eye, Math.atan2(camera.forward[0], camera.forward[1])], [eye, heading], 1e-3);
  expect([viewport.width, viewport.height, camera.near, camera.far]).toEqual([...size, near, 700]);
  expect(Object.keys(captureCoverage(capture, { terrain: { waterBox: null } }))).toEqual(counters);
});

test('the field of view is the captured one, in single precision', () => {
  expect([fixture('g1-utf16le').camera.fov, fixture('g2-native').camera.fov]).toEqual([
    Math.fround(1.3),
    Math.fround(1.04),
  ]);
});

test('a parented camera uses its world matrix, keeps its roll and knows its place in the screen', () => {
  const { camera, viewport, screen } = fixture('g3-parented-crop');
  expect(Math.abs(camera.right[2])).toBeGreaterThan(0.05);
  expect([viewport.top, screen]).toEqual([96, { width: 1024, height: 768 }]);
  const local = parse({
    ...JSON.parse(bytesOf('g3-parented-crop').toString()),
    parented_camera: null,
    effective_world_matrix_space: null,
    effective_world_matrix_words: null,
  });
  expectClose(local.camera.eye, [0.098, 0.018, 0.856], 1e-3);
  expect(local.warnings.join()).toMatch(/local/);
});

test('the water counter needs a map with water and a capture with no raw clock', () => {
  const raised = (name) =>
    captureCoverage(fixture(name), { terrain: { waterBox: {} } }).captured_water_phase_unverified;
  expect([raised('g2-native'), raised('g4-current')]).toEqual([1, undefined]);
});

test('clocks and births are read, and a null body is absent', () => {
  const births = { sun: { ageMs: 378466, lifeMs: 525000 }, moon: null };
  expect(fixture('g4-current').clocks).toEqual({
    atmosphereSeconds: Math.fround(395.471),
    skyMs: 399267,
    waterMs: 381971,
    births,
  });
});

describe('a file as people save it gives the clean result', () => {
  const text = JSON.stringify({ ...CURRENT, note: 'Паркан' }, null, 2).replaceAll('\n', '\r\n');
  test.each([
    ['UTF-8 with a BOM', Buffer.from(`\uFEFF${text}`)],
    ['UTF-16LE', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['UTF-16BE', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
  ])('%s', (_, bytes) => expect(parseCapture(bytes, 'cap.json')).toEqual(parse(CURRENT)));

  test('null is absent', () => {
    const plan = JSON.parse(bytesOf('plan-synthetic').toString());
    const optional = [
      'render_input_usable',
      'parented_camera',
      'geometry_projection',
      'sky_uv_clock',
      'atmosphere_seconds',
      'mission_path',
      'pixel_capture',
    ];
    expect(parse({ ...plan, ...Object.fromEntries(optional.map((key) => [key, null])) })).toEqual(parse(plan));
  });
});

test.each([
  ['bad UTF-8', Buffer.from([0x22, 0xc3, 0x22])],
  ['an odd UTF-16 length', Buffer.from([0xff, 0xfe, 0x31, 0x00, 0x20])],
  ['a lone surrogate', Buffer.from('\uFEFF"\uD800"', 'utf16le')],
])('%s is refused', (_, bytes) => expect(() => parseCapture(bytes, 'cap.json')).toThrow(/cap.json: not valid UTF/));

const lens = (change) => ({ geometry_projection: { ...CURRENT.geometry_projection, ...change } });
const clock = (change) => ({ sky_uv_clock: { ...CURRENT.sky_uv_clock, ...change } });
const life = (lifetime_milliseconds) =>
  clock({ celestial_births: { sun: { elapsed_milliseconds: 5, lifetime_milliseconds }, moon: null } });
const word = (index, value) => ({
  effective_world_matrix_words: CURRENT.effective_world_matrix_words.with(index, value),
});
const viewport = (edges) => ({ viewport: edges, ...lens({ viewport: edges }) });

test.each([
  [{ near_plane: undefined }, /near_plane/],
  [{ far_plane: '700' }, /far_plane/],
  [{ selector0_words: [1, 2] }, /selector0_words/],
  [word(0, 1.5), /effective_world_matrix_words.0/],
  [word(0, 2 ** 32), /effective_world_matrix_words.0/],
  [{ schema: 'fparkan-reflection-surface-v1' }, /not a camera capture/],
  [{ effective_world_matrix_space: null }, /given together/],
  [{ effective_world_matrix_words: null }, /given together/],
  [{ render_input_usable: false }, /render_input_usable/],
  [clock({ verified: false }), /sky_uv_clock.verified/],
  [{ atmosphere_seconds: null }, /celestial_births needs atmosphere_seconds/],
  [life(0), /lifetime_milliseconds/],
  [life(2 ** 31), /lifetime_milliseconds/],
  [{ atmosphere_seconds: -1 }, /atmosphere_seconds/],
  [{ atmosphere_seconds: 1e39 }, /atmosphere_seconds/],
  [lens({ verified: false }), /geometry_projection.verified/],
  [lens({ viewport: [0, 0, 800, 601] }), /differs from viewport/],
  [{ effective_world_matrix_space: 'local' }, /effective_world_matrix_space/],
  [
    { parented_camera: true, effective_world_matrix_space: null, effective_world_matrix_words: null },
    /parented_camera/,
  ],
  [word(3, bits(Number.NaN)), /not finite/],
  [word(12, bits(1e-6)), /last row/],
  [viewport([0, 0, 0, 600]), /empty/],
  [viewport([0, 0, 100_000, 600]), /limit is 8192/],
  [lens({ near_plane: 0 }), /0 < near < far/],
  [lens({ near_plane: 1e-5 }), /near_plane is 0.00001; below 0.001, depth is too coarse/],
  [lens({ near_plane: 699.99999999 }), /0 < near < far/],
  [lens({ field_of_view_radians: Math.PI }), /field_of_view_radians/],
  [{ mission_path: 'missions\\..\\..\\x\\data.tma' }, /mission_path/],
  [{ native_frame_png: '../frame.png' }, /native_frame_png/],
])('refusal %# names the file and the field', (change, message) => {
  expect(() => parse({ ...CURRENT, ...change })).toThrow(message);
  expect(() => parse({ ...CURRENT, ...change })).toThrow(/^cap.json/);
});

test.each([
  ['the matrix that is not chosen', { selector0_words: Array(16).fill(bits(Number.NaN)) }],
  ['the planes that are not chosen', { near_plane: 700, far_plane: 0 }],
  ['a negative origin', viewport([-10, -10, 790, 590])],
  ['an age beyond the lifetime', life(1)],
])('%s is not checked', (_, change) => expect(parse({ ...CURRENT, ...change }).camera).toEqual(parse(CURRENT).camera));

test('a matrix that is not rigid loads with a warning', () => {
  expect(parse(CURRENT).warnings).toEqual([]);
  expect(parse({ ...CURRENT, ...word(0, bits(2)) }).warnings.join()).toMatch(/not a pure rotation/);
});

test('a saved capture reads back as the same camera and clocks', () => {
  const angle = fc.double({ min: -1.5, max: 1.5, noNaN: true });
  fc.assert(
    fc.property(angle, angle, (yaw, pitch) => {
      const camera = cameraAt({ position: [500 * yaw, 3, 7], yaw: 2 * yaw, pitch });
      const clocks = { atmosphereSeconds: 12.5, skyMs: 7, waterMs: 9 };
      const capture = parse(
        captureFileOf({ camera, size: { width: 30, height: 20 }, missionPath: 'missions/a/data.tma', clocks }),
      );
      expect(capture).toMatchObject({ camera, clocks, viewport: { width: 30, height: 20 } });
    }),
  );
});

test('any value in any field is read or refused with a message', () => {
  fc.assert(
    fc.property(fc.constantFrom(...Object.keys(CURRENT)), fc.jsonValue(), (key, value) => {
      try {
        expect(parse({ ...CURRENT, [key]: value }).viewport.width).toBeGreaterThan(0);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
    { numRuns: 500 },
  );
});
