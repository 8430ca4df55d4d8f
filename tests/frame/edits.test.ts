import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkFrame } from '../../src/frame/check-frame.ts';
import { applyEdits, CHANGES, editClaim, editText, parseEdit, selectedBy, whyIdle } from '../../src/frame/edits.ts';
import { createTexture } from '../../src/frame/texture.ts';
import { sampleBundle } from '../trace/recordings.ts';

const { frame: water } = sampleBundle('water');
const texture = (name) =>
  createTexture({ name, width: 1, height: 1, levelCount: 1, texels: Buffer.from(name.slice(0, 4)) });
const [HULL, LIGHT, SAND] = ['HULL.0', 'LIGHT.0', 'SAND.0'].map(texture);
const stage = (each) => ({ texture: each, filter: 'trilinear', address: 'repeat' });
const drawOf = (pass, object, material, ...textures) => ({
  ...water.draws[0],
  target: 'main',
  pass,
  label: { ...water.draws[0].label, object, material },
  uvs: Float32Array.of(0.25, 2, 0.125, 0),
  colors: Uint8Array.of(100, 200, 10, 50, 7, 8, 9, 60),
  stages: textures.map(stage),
  combiner: textures.length > 1 ? 'lightmap' : 'modulate',
});
const frame = {
  ...water,
  draws: [
    drawOf('opaque', 'terrain', 'DESERT', SAND),
    drawOf('opaque', 'tank #1', 'ARMOUR', HULL, LIGHT),
    drawOf('glass', 'tank #10', 'A:B', HULL),
    drawOf('opaque', 'clear', null),
  ],
};
const edited = (text) => applyEdits(frame, [parseEdit(text)]).draws;

test.each([
  ['all', [0, 1, 2]],
  ['models', [1, 2]],
  ['terrain', [0]],
  ['pass=OPAQUE', [0, 1]],
  ['material=a:b', [2]],
  ['material=ARM', []],
  ['texture=light.0', [1]],
  ['object=1', [1]],
  ['object=tank', [1, 2]],
  ['object=tree', []],
])('%s selects the draws %j', (selection, places) =>
  expect(selectedBy(frame, parseEdit(`${selection}:omit`))).toEqual(places),
);

test.each([
  ['fog=off', { pipeline: { fog: false } }],
  ['specular=off', { pipeline: { specular: false } }],
  ['blend=add', { pipeline: { blend: 'add' } }],
  ['alpha-test=128', { pipeline: { alphaTest: { compare: 'greater-equal', reference: 128 } } }],
  ['alpha-test=off', { pipeline: { alphaTest: null } }],
  ['cull=clockwise', { pipeline: { cull: 'clockwise' } }],
  ['depth=off', { pipeline: { depth: null } }],
  ['depth=read', { pipeline: { depth: { write: false } } }],
  ['gain=1.5', { colors: Uint8Array.of(150, 255, 15, 50, 7, 8, 9, 60) }],
  ['gain=1,0.5,0', { colors: Uint8Array.of(100, 100, 0, 50, 7, 8, 9, 60) }],
  ['filter=point', { stages: [{ filter: 'point' }, { filter: 'point' }] }],
  ['texture=sand.0', { stages: [{ texture: SAND }, { texture: LIGHT }] }],
  ['texture=none', { stages: [{ texture: { texels: Uint8Array.of(255, 255, 255, 255) } }, { texture: LIGHT }] }],
  ['flip=v', { uvs: Float32Array.of(0.25, -1, 0.125, 0) }],
  ['flip=uv', { uvs: Float32Array.of(0.75, -1, 0.125, 0) }],
  ['second-stage=off', { stages: [{ texture: HULL }], combiner: 'modulate-rgb' }],
])('%s changes the selected draw and no other', (change, fields) => {
  const draws = edited(`material=ARMOUR:${change}`);
  expect(draws[1]).toMatchObject(fields);
  expect(draws.filter((draw, at) => draw === frame.draws[at])).toHaveLength(3);
});

test('a selected texture is the one that is flipped', () =>
  expect(edited('texture=LIGHT.0:flip=u')[1].uvs).toEqual(Float32Array.of(0.25, 2, 0.875, 0)));

test('draws are left out, or reversed within their pass', () => {
  const objectsOf = (text) => edited(text).map(({ label }) => label.object);
  expect(objectsOf('models:omit')).toEqual(['terrain', 'clear']);
  expect(objectsOf('all:order=reversed')).toEqual(['tank #1', 'terrain', 'tank #10', 'clear']);
});

test('a texture that the frame lacks changes nothing, and those that it has are named', () => {
  expect(edited('all:texture=ROCK.0')).toEqual(frame.draws);
  expect(whyIdle(frame, parseEdit('all:texture=ROCK.0'))).toContain('It has SAND.0, HULL.0, LIGHT.0');
});

test('edits give the same frame in any order, since findings list them by their share', () => {
  const edits = [
    'texture=SAND.0:texture=HULL.0',
    'texture=HULL.0:texture=SAND.0',
    'texture=HULL.0:flip=v',
    'pass=glass:omit',
    'all:order=reversed',
  ].map(parseEdit);
  const { draws } = applyEdits(frame, edits);
  expect(draws.map(({ stages }) => stages[0]?.texture)).toEqual([SAND, HULL, undefined]);
  fc.assert(
    fc.property(fc.shuffledSubarray(edits, { minLength: edits.length }), (shuffled) => {
      expect(applyEdits(frame, shuffled).draws).toEqual(draws);
    }),
  );
});

test.each([
  ['fog=off', 'SELECTION:CHANGE'],
  ['all:fog', 'fog=off'],
  ['all:omit=1', 'omit'],
  ['pass:omit', 'pass=NAME'],
  ['all=x:omit', 'all without a name'],
  ['all:gain=-1', 'gain=FACTOR'],
  ['all:alpha-test=256', '0 to 255'],
])('%s is refused', (text, advice) => expect(parseEdit(text)).toContain(advice));

test('a claim reads as a sentence', () =>
  expect(['models:gain=0.72', 'material=HULL:flip=v'].map((text) => editClaim(parseEdit(text)))).toEqual([
    'every model is lit 28% darker',
    'the material HULL is flipped in v',
  ]));

describe('any edit', () => {
  const EXAMPLES = { gain: ['0.5'], 'alpha-test': ['9'], texture: ['none'] };
  const changes = Object.entries(CHANGES).flatMap(([name, { values = EXAMPLES[name] }]) =>
    values ? values.map((value) => `${name}=${value}`) : name,
  );

  test.each(changes)('leaves a frame that can be drawn, and the one it was given as it was: %s', (change) => {
    const before = water.draws.map(({ uvs, colors }) => `${uvs} ${colors}`);
    checkFrame(applyEdits(water, [parseEdit(`all:${change}`)]), change);
    expect(water.draws.map(({ uvs, colors }) => `${uvs} ${colors}`)).toEqual(before);
  });

  test('is read back from its text, whatever its name holds', () =>
    fc.assert(
      fc.property(fc.string({ minLength: 1 }), fc.constantFrom(...changes), (name, change) => {
        expect(editText(parseEdit(`material=${name}:${change}`))).toBe(`material=${name}:${change}`);
      }),
    ));
});
