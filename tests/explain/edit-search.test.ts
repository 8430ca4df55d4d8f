import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withEditTables } from '../../scripts/edits-page.ts';
import { compareSides } from '../../src/comparison/comparison.ts';
import { POLICIES } from '../../src/comparison/policy.ts';
import { storedRedrawOf } from '../../src/comparison/redraw.ts';
import { drawnSide } from '../../src/comparison/side.ts';
import { packagePath } from '../../src/core/package-root.ts';
import { applyEdits, CHANGES, parseEdit } from '../../src/frame/edits.ts';
import { createTexture } from '../../src/frame/texture.ts';
import { drawPixels } from '../../src/gpu/drawing.ts';
import { encodePng } from '../../src/image/png.ts';
import { openStill } from '../../src/source/input.ts';
import { expectRemediesToHold, LAVA, shoot, shots } from '../commands/compare/shots.ts';
import { jpegOf } from '../generators/played.ts';
import { demoCapture, readJson } from '../support/cli.ts';
import { project } from '../support/in-process.ts';

const OUTPOST = { ...readJson(demoCapture('outpost')), viewport: [0, 0, 128, 72], geometry_projection: null };
const still = await openStill(project({ 'a.json': OUTPOST }).at('a.json'), { demo: true });

const edited = (...texts) => applyEdits(still.frame, texts.map(parseEdit));
const editsOf = ({ findings }) => findings.filter(({ kind }) => kind === 'draw').map(({ remedy }) => remedy[1]);

/** Our stored frame against a candidate that drew `frame`. */
async function explained(frame, raster = 'exact', stored = still) {
  const ours = await drawnSide('render', stored, {});
  const options = { explain: true };
  const { picture } = (await drawPixels(frame, { raster })).rendered;
  const expected = { ...ours, redraw: storedRedrawOf(stored, ours.rendered, options) };
  return compareSides({ expected, actual: { origin: 'candidate', picture } }, POLICIES.compare, options);
}

const ONE_OF_EACH = [
  'pass=clouds:omit',
  'all:fog=off',
  'models:gain=0.72',
  'all:specular=off',
  'pass=transparent:blend=opaque',
  'all:alpha-test=128',
  'models:cull=counter-clockwise',
  'models:depth=read',
  'models:filter=point',
  'material=HULL:flip=v',
  'all:second-stage=off',
  'material=PAINT:texture=none',
  'material=HULL:texture=STEEL.0',
  'pass=transparent:order=reversed',
];

test('every change has a case here', () =>
  expect(new Set(ONE_OF_EACH.map((text) => parseEdit(text).change))).toEqual(new Set(Object.keys(CHANGES))));

test.each(ONE_OF_EACH)('%s is named, and nothing else', async (edit) => {
  const { findings } = await explained(edited(edit));
  expect(findings).toMatchObject([{ kind: 'draw', remedy: ['--edit', edit], meanError: 0 }]);
});

test('a wrong texture of a sprite is named, and not called white', async () =>
  expect(editsOf(await explained(edited('material=SMOKE_MINERAL:texture=STEEL.0')))).toEqual([
    expect.stringMatching(/:texture=STEEL.0$/),
  ]));

test('of fifty textures with the same mean colour, the one with the right pattern is named', async () => {
  // An odd factor only permutes the texels.
  const stripes = (at) => {
    const texels = new Uint8Array(4 * 16 * 16).map((_, byte) =>
      byte % 4 === 3 || ((2 * at + 1) * (byte >> 2)) % 256 < 128 ? 255 : 40,
    );
    return createTexture({ name: `STRIPES${at}`, width: 16, height: 16, levelCount: 1, texels });
  };
  const [hull] = still.frame.draws.filter(({ label }) => label.material === 'HULL');
  const unseen = Array.from({ length: 50 }, (_, at) => ({
    ...hull,
    label: { ...hull.label, material: null },
    indices: hull.indices.slice(0, 3).fill(0),
    stages: hull.stages.with(0, { ...hull.stages[0], texture: stripes(at) }),
  }));
  const stored = { ...still, frame: { ...still.frame, draws: [...still.frame.draws, ...unseen] } };
  const edit = 'material=HULL:texture=STRIPES44';
  expect(editsOf(await explained(applyEdits(stored.frame, [parseEdit(edit)]), 'exact', stored))).toEqual([edit]);
});

test('three faults of the same pixels are told apart', async () => {
  const edits = ['all:fog=off', 'models:gain=0.8', 'material=HULL:flip=v'];
  expect(editsOf(await explained(edited(...edits)))).toEqual(edits);
});

test.each([
  // Its own pixels are all right.
  [['pass=clouds:depth=off']],
  // The gain alone would absorb the other.
  [['terrain:gain=0.8', 'all:second-stage=off']],
])('%s are named', async (edits) =>
  expect(editsOf(await explained(edited(...edits))).sort()).toEqual(edits.toSorted()),
);

test('a gain of the ground is no tone, though the ground is most of the picture', async () =>
  expect((await explained(edited('terrain:gain=1.3'))).findings).toMatchObject([
    { text: 'in the candidate, terrain is lit 30% brighter', meanError: 0 },
  ]));

test('neither another rasteriser nor a fault that no edit makes is called an edit', async () => {
  const scaled = still.frame.draws.map((draw) =>
    draw.label.material === 'HULL' ? { ...draw, uvs: draw.uvs.map((value) => 0.37 * value) } : draw,
  );
  expect(editsOf(await explained(still.frame, 'hardware'))).toEqual([]);
  expect(editsOf(await explained({ ...still.frame, draws: scaled }))).toEqual([]);
});

test('against a screenshot the remedies give the stated errors, and no hour or object is blamed', async () => {
  const edits = ['all:fog=off', 'models:gain=0.6'];
  const { compare } = shots({ a: await shoot({ edits }) });
  const [result] = (await compare('--explain')).results.cases;
  expect(result.findings.map(({ remedy }) => remedy[1]).sort()).toEqual(edits);
  await expectRemediesToHold(result, compare);
});

test('an hour that a fault of many draws hides is named, and is no gain', async () => {
  const picture = await shoot({ capture: OUTPOST, edits: ['all:fog=off'], atmosphereSeconds: 508 });
  const { batch } = project({ 'a.json': { ...OUTPOST, atmosphere_seconds: 512 }, 'a.jpg': jpegOf(picture) });
  const [{ findings }] = (await batch('compare', 'a.json', '--demo', '--explain')).results.cases;
  expect(findings.flatMap(({ remedy }) => remedy ?? [])).toEqual([
    '--edit',
    'all:fog=off',
    '--atmosphere-seconds',
    '508',
  ]);
});

test('where a rule and an edit fit alike, a candidate has the fault and a screenshot follows the rule', async () => {
  const picture = await shoot({ capture: OUTPOST, rules: { 'light-discs': 'off' } });
  const { batch } = project({
    'a.json': OUTPOST,
    'engine/a.png': encodePng(picture),
    'b.json': OUTPOST,
    'b.png': encodePng(picture),
  });
  const remediesOf = async (...args) =>
    (await batch('compare', ...args, '--demo', '--explain')).results.cases[0].findings.map(({ remedy }) => remedy[1]);
  expect(await remediesOf('a.json', '--candidate', 'engine')).toEqual(['pass=light-disc:omit']);
  expect(await remediesOf('b.json')).toEqual([expect.stringMatching(/^(light-discs=off|quality=0)$/)]);
});

test.each([
  ['diff', 'out/a.bundle.zip', 'engine/a.png'],
  ['diff', 'engine/a.png', 'out/a.sample.json', '--demo'],
  ['compare', 'out/a.bundle.zip', '--candidate', 'engine'],
])('a stored frame is drawn again in %s %s %s', async (...args) => {
  const picture = await shoot({ edits: ['models:flip=v'] });
  const { batch, command } = project({ 'a.json': LAVA, 'engine/a.png': encodePng(picture) });
  await command('a.json', '--demo', '--bundle', '--save-sample');
  const run = (...flags) => batch(...args, '--out', 'report', ...flags);
  const [result] = (await run('--explain')).results.cases;
  expect(result.findings).toMatchObject([{ remedy: ['--edit', 'models:flip=v'], meanError: 0 }]);
  await expectRemediesToHold(result, run);
});

test('the tables of the docs are those of the program', () => {
  const page = readFileSync(packagePath('docs', 'reference', 'findings.md'), 'utf8');
  expect(page).toBe(withEditTables(page));
});
