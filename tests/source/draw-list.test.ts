import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { PNG } from 'pngjs';
import { expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import { InputError } from '../../src/core/errors.ts';
import { LIMITS } from '../../src/core/limits.ts';
import { packagePath } from '../../src/core/package-root.ts';
import { isPlaceholder, placeholderFor } from '../../src/frame/unstated.ts';
import { readPicture } from '../../src/image/decode.ts';
import { encodePng } from '../../src/image/png.ts';
import { frameOfDrawList } from '../../src/source/draw-list/frame.ts';
import { parseDrawList } from '../../src/source/draw-list/parse.ts';
import { openStill } from '../../src/source/input.ts';
import { project, run } from '../support/in-process.ts';

const EXAMPLE = packagePath('tests', 'fixtures', 'draw-lists', 'example.draws.json');
const PUBLISHED = z.fromJSONSchema(JSON.parse(readFileSync(packagePath('schemas', 'draws.schema.json'), 'utf8')));

const TRIANGLE = { positions: [0, 0, 0, 1.5, 0, 0, 0, 0, 1] };
const CAMERA = { eye: [0, -4, 1], forward: [0, 1, 0] };
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
const listOf = (draws, fields = {}) => ({
  schema: 'fparkan-draws-v1',
  width: 16,
  height: 12,
  camera: CAMERA,
  draws,
  ...fields,
});
const readBytes = (bytes) => frameOfDrawList(parseDrawList(bytes, 'F'), 'F', placeholderFor);
const read = (list) => readBytes(Buffer.from(JSON.stringify(list)));

test("the example writer's list fits the published schema, and is drawn where its camera puts it", async () => {
  expect(PUBLISHED.safeParse(JSON.parse(readFileSync(EXAMPLE, 'utf8'))).success).toBe(true);
  const { code, cwd, stderr } = await run(['replay', EXAMPLE, '--demo', '--out', 'out']);
  expect([code, stderr]).toEqual([0, expect.not.stringContaining('chequer')]);
  const { pixels } = readPicture(`${cwd}/out/example.render.png`);
  const at = (x, y) => [...pixels.subarray(4 * (160 * y + x), 4 * (160 * y + x) + 3)];
  // At a distance of 4, a unit is 80 / tan(0.65) / 4 = 26.3 pixels. At the height of the eye the sail spans x = 0.5 to 1.4.
  expect([92, 94, 116, 118].map((x) => at(x, 60)[0])).toEqual([0, 255, 255, 0]);
  // The floor's far edge is 1 below the eye at a distance of 6, which is 17.5 pixels.
  expect([77, 78].map((y) => Math.max(...at(70, y)) > 0)).toEqual([false, true]);
});

test('a draw takes its state from itself, then from the defaults, and keeps a record of the rest', () => {
  const { draws } = read(listOf([TRIANGLE, { ...TRIANGLE, blend: 'add' }], { defaults: { blend: 'alpha' } })).frame;
  expect(draws.map(({ pipeline }) => pipeline.blend)).toEqual(['alpha', 'add']);
  expect(draws[0].pipeline).toMatchObject({ cull: 'none', alphaTest: null, depth: { write: true } });
  expect([...draws[0].colors.subarray(0, 8)]).toEqual([255, 255, 255, 255, 0, 0, 0, 255]);
  expect(draws[0].unstated).toContain('cull');
  expect(draws[0].unstated).not.toContain('blend');
});

test('a draw of more than 65,535 vertices keeps all of its triangles', () => {
  const positions = Array.from({ length: 3 * 66_000 }, (_, at) => at);
  const { draws } = read(listOf([{ positions }])).frame;
  const xs = draws.flatMap((draw) => Array.from(draw.indices, (vertex) => draw.positions[3 * vertex]));
  expect(xs.length === 66_000 && xs.every((x, at) => x === 3 * at)).toBe(true);
});

test.each([
  [{ name: 'fir', colors: [0.5, 0, 0, 1] }, 'draw 1 (fir): colors[0] is 0.5; expected a whole number from 0 to 255'],
  [{ uvs: [0.5, 1] }, 'draw 1: uvs has 2 numbers; expected u, v for each of the 3 vertices'],
  [{ positions: [0, 0, 1, 5] }, 'decimal comma'],
  [{ positions: [0, null, 0] }, 'draw 1: positions[1] is null, which some writers put for NaN'],
  [{ positions: [1e39, 0, 0] }, 'draw 1: positions[0] is 1e+39; expected a finite number'],
  [{ positions: null }, 'draw 1: positions is missing'],
  [{ indices: [0, 1, 3] }, 'draw 1: indices[2] is 3; expected a whole number from 0 to 2'],
  [{ indices: [0, 1, 2, 0] }, 'draw 1: indices has 4 numbers; expected three for each triangle'],
  [{ colours: [] }, 'draw 1: unknown field "colours"'],
  [{ blend: 'screen' }, 'draw 1: blend: Invalid option'],
  [{ fogColor: [0, 0, 0], fog_color: [0, 0, 0] }, 'draw 1: fogColor is given twice'],
  [{ world: IDENTITY.with(3, 5) }, 'draw 1: world is transposed'],
  [{ texture2: 'A.0' }, 'draw 1: texture2 needs a texture'],
])('%j is refused by its draw and field', (fields, message) => {
  expect(() => read(listOf([TRIANGLE, { ...TRIANGLE, ...fields }]))).toThrow(message);
});

test.each(['NaN', 'nan', '-nan(ind)', '-1.#IND00', 'inf', '-Infinity'])('a bare %s is refused by its draw', (word) => {
  const text = JSON.stringify(listOf([TRIANGLE, { name: 'a "nan"', positions: [0, 0, 777] }])).replace('777', word);
  expect(() => readBytes(Buffer.from(text))).toThrow(`draw 1 (a "nan"): positions[2] is "${word}"; expected a finite`);
});

test.each([
  ['a comma too many', (text) => text.replace('777', '1,')],
  ['the suffix of a float', (text) => text.replace('777', '1.5f')],
  ['no comma before the next field', (text) => text.replace('777],', '1]')],
  ['an early end', (text) => text.slice(0, text.indexOf('777'))],
])('%s is refused by its draw and field', (_, spoil) => {
  const draws = [{ name: '{"a": nan', positions: [0, 555] }, { ...TRIANGLE, uvs: [0, 777], fog: true }, TRIANGLE];
  const text = JSON.stringify(listOf(draws, { defaults: { fog: false } })).replace('555', 'nan');
  expect(() => readBytes(Buffer.from(spoil(text)))).toThrow('F: not valid JSON: draw 1: uvs: ');
});

test('a missing comma between draws is refused by the later one', () => {
  const text = JSON.stringify(listOf([TRIANGLE, TRIANGLE])).replace('},{', '} {');
  expect(() => readBytes(Buffer.from(text))).toThrow('F: not valid JSON: before draw 1: ');
});

test('too few whole numbers are no sign of a decimal comma', () =>
  expect(() => read(listOf([{ ...TRIANGLE, uvs: [0, 1] }]))).toThrow(/3 vertices$/));

test.each([
  [{ schema: 'fparkan-draws-v2', meshes: [] }, 'schema is "fparkan-draws-v2"'],
  [{ camera: { ...CAMERA, fov: 75 } }, 'camera.fov: expected radians'],
  [{ camera: { ...CAMERA, eye: [0, 5, -4, 1] } }, 'decimal comma'],
  [{ camera: { ...CAMERA, forward: [0, 0, -1] } }, 'forward and up must be two different directions'],
  [{ camera: null }, 'draw 0: the list has no camera'],
])('a list with %j is refused', (fields, message) => {
  expect(() => read(listOf([TRIANGLE], fields))).toThrow(message);
});

test.each([
  ['drawListBytes', 100],
  ['drawListDraws', 1],
  ['frameElements', 11],
  ['textureSide', 1],
  ['missionTextureBytes', 7],
])('a list past %s is refused', async (name, value) => {
  const { at } = project({
    'a.draws.json': listOf([TRIANGLE, { ...TRIANGLE, texture: 'a.png' }]),
    'a.png': encodePng({ width: 2, height: 1, pixels: new Uint8Array(8) }),
  });
  const limit = vi.spyOn(LIMITS, name, 'get').mockReturnValue(value);
  onTestFinished(() => limit.mockRestore());
  await expect(openStill(at('a.draws.json'), {})).rejects.toThrow(`(${name})`);
});

test("a texture is a picture from the list's folder, or the game's, or else a chequer with a warning", async () => {
  const pixels = Uint8Array.of(1, 2, 3, 255, 4, 5, 6, 255);
  const naming = (...names) => listOf(names.map((texture) => ({ ...TRIANGLE, texture })));
  const { at } = project({
    'in/a.draws.json': naming('art\\a.png', 'hull.0', 'NOSUCH.0'),
    'in/art/a.png': encodePng({ width: 2, height: 1, pixels }),
    'in/lost.draws.json': naming('b.png'),
    'in/far.draws.json': naming('C:\\art\\a.png'),
  });
  const { frame, facts, warnings } = await openStill(at('in/a.draws.json'), { demo: true });
  const textures = frame.draws.map(({ stages }) => stages[0].texture);
  expect(textures[0].texels).toEqual(pixels);
  expect(textures.map(isPlaceholder)).toEqual([false, false, true]);
  expect([warnings, facts.coverage]).toEqual([[expect.stringMatching(/: NOSUCH.0$/)], { listed_texture_missing: 1 }]);
  await expect(openStill(at('in/lost.draws.json'), {})).rejects.toThrow(/draw 0: texture: .*b\.png: no such file/);
  await expect(openStill(at('in/far.draws.json'), {})).rejects.toThrow('is absolute');
});

const several = (value, length) => fc.array(value, { minLength: length, maxLength: length });
const [coordinate, byte] = [fc.integer({ min: -800, max: 800 }).map((eighths) => eighths / 8), fc.nat(255)];
const lists = fc
  .array(
    fc.record(
      {
        positions: several(coordinate, 9),
        indices: several(fc.nat(2), 6),
        uvs: several(coordinate, 6),
        colors: several(byte, 12),
        fogFactors: several(byte, 3),
        fogColor: several(byte, 3),
        world: several(coordinate, 3).map((shift) => IDENTITY.toSpliced(12, 3, ...shift)),
        name: fc.string({ unit: 'grapheme-ascii' }),
        texture: fc.constantFrom('', 'A.0'),
        cull: fc.constantFrom('none', 'counter-clockwise'),
        blend: fc.constantFrom('alpha', 'depth-only'),
        alphaTest: byte,
      },
      { requiredKeys: ['positions'], noNullPrototype: true },
    ),
    { maxLength: 3 },
  )
  .map((draws) => listOf(draws));

const pascal = (name) => name.replace(/(?:^|-)(.)/g, (_, letter) => letter.toUpperCase());
const snake = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`).replace('-', '_');
const rows = (values, length) => values.flatMap((_, at) => (at % length ? [] : [values.slice(at, at + length)]));

/** As serde or System.Text.Json would write it. */
function respelled(value, { casing, nests, usesBase64, writesNull }, key = '') {
  const again = (inner, innerKey) => respelled(inner, { casing, nests, usesBase64, writesNull }, innerKey);
  if (key === 'cull' || key === 'blend') return casing(value);
  if (usesBase64 && /colors?$|^fogFactors$/i.test(key)) return Buffer.from(value).toString('base64');
  if (nests && (key === 'positions' || key === 'world')) return rows(value, key === 'world' ? 4 : 3);
  if (Array.isArray(value)) return value.map((each) => again(each));
  if (typeof value !== 'object') return value;
  const absent = writesNull && value.positions ? { fog: null, uvs2: [] } : {};
  const entries = Object.entries(value).map(([name, inner]) => [casing(name), again(inner, name)]);
  return { ...absent, ...Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1))) };
}

test('a list gives one frame, however a JSON writer spells it and an editor saves it', () => {
  const [nests, usesBase64, writesNull] = [fc.boolean(), fc.boolean(), fc.boolean()];
  const styles = fc.record({ casing: fc.constantFrom(String, pascal, snake), nests, usesBase64, writesNull });
  fc.assert(
    fc.property(lists, styles, fc.constantFrom('utf8', 'utf16le'), (list, style, encoding) => {
      expect(PUBLISHED.safeParse(list).success).toBe(true);
      const text = JSON.stringify(respelled(list, style), null, 1).replaceAll('\n', '\r\n');
      expect(readBytes(Buffer.from(`\uFEFF${text}`, encoding))).toEqual(read(list));
    }),
  );
});

test('a list that ends within a draw is refused by that draw', () => {
  fc.assert(
    fc.property(lists, fc.nat(), fc.nat(), ({ draws, ...head }, choice, length) => {
      fc.pre(draws.length > 0);
      const at = choice % draws.length;
      const whole = JSON.stringify({ ...head, draws: draws.slice(0, at + 1) }).slice(0, -']}'.length);
      const own = JSON.stringify(draws[at]);
      const text = whole.slice(0, -1 - (length % (own.length - own.indexOf(':') - 1)));
      expect(() => readBytes(Buffer.from(text))).toThrow(`not valid JSON: draw ${at}: `);
    }),
  );
});

test('any value in any place gives a frame, or an error that names the file', () => {
  fc.assert(
    fc.property(lists, fc.nat(), fc.jsonValue({ maxDepth: 2 }), (list, choice, value) => {
      // Of a list only the first element is a place, so that most places are fields.
      const isPlace = (key) => !/^[1-9]/.test(key);
      let count = 0;
      JSON.stringify(list, (key, each) => {
        count += Number(isPlace(key));
        return each;
      });
      let left = choice % count;
      const text = JSON.stringify(list, (key, each) => (isPlace(key) && left-- === 0 ? value : each));
      try {
        readBytes(Buffer.from(text));
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        expect(error.message).toMatch(/^F: /);
      }
    }),
  );
});

test('a picture file keeps its alpha', async () => {
  const { at } = project({
    'a.draws.json': listOf([{ ...TRIANGLE, texture: 'a.png' }]),
    'a.png': PNG.sync.write({ width: 1, height: 1, data: Buffer.of(1, 2, 3, 4) }),
  });
  const { frame } = await openStill(at('a.draws.json'), {});
  expect([...frame.draws[0].stages[0].texture.texels]).toEqual([1, 2, 3, 4]);
});
