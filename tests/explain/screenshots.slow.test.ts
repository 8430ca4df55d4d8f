/** Screenshots whose cause resembles another. Each takes a whole search. */
import { Transformer } from '@napi-rs/image';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/core/package-root.ts';
import { encodePng } from '../../src/image/png.ts';
import { shoot } from '../commands/compare/shots.ts';
import { toned } from '../generators/faults.ts';
import { demoCapture, readJson } from '../support/cli.ts';
import { project } from '../support/in-process.ts';

async function findingsOf(name) {
  const capture = packagePath('tests', 'fixtures', 'screenshots', `${name}.json`);
  return (await project({}).batch('compare', capture, '--demo', '--explain', '--no-html')).results.cases[0].findings;
}

const NOISE = { kind: 'noise' };

test('a wrong blend of foliage is named under H.264, where another texture fits it too', async () =>
  expect(await findingsOf('foliage')).toMatchObject([{ remedy: ['--edit', 'material=NEEDLES:blend=opaque'] }, NOISE]));

test('missing fog is named indoors under WebP, where it changes no level by more than one', async () =>
  expect(await findingsOf('no-fog')).toMatchObject([{ remedy: ['--edit', 'all:fog=off'] }, NOISE]));

test('what shines through a panel is no fault of its draws', async () =>
  expect(await findingsOf('panel')).toMatchObject([{ kind: 'overlay' }, NOISE]));

test('containers that have moved are not an overlay beside an absent object', async () => {
  const by = [-5.77, 4.07, 0].map((units) => expect.closeTo(units, 0));
  expect(await findingsOf('moved')).toMatchObject([{ fields: { moveObjects: [{ object: '12', by }] } }, NOISE]);
});

test('a filter that antialiasing keeps from being proven is no match', async () =>
  expect(await findingsOf('four-samples')).toMatchObject([
    { kind: 'unexplained', text: expect.stringMatching(/not proven: .*texture-filter=bilinear/) },
  ]));

const viewOf = (name) => ({ ...readJson(demoCapture(name)), viewport: [0, 0, 192, 108], geometry_projection: null });
const asVideo = (picture) => new Transformer(new Transformer(encodePng(picture)).webpSync(85)).pngSync();

/** The last word of each remedy, for a screenshot of that view which `save` has written. */
async function remediesOf(name, truth, save = encodePng) {
  const capture = viewOf(name);
  const { batch } = project({ 'a.json': capture, 'a.png': save(await shoot({ capture, ...truth })) });
  const [{ findings }] = (await batch('compare', 'a.json', '--demo', '--explain', '--no-html')).results.cases;
  return findings.flatMap(({ remedy }) => remedy?.at(-1) ?? []).sort();
}

test.each([
  ['it shows only in the reflection', 'dusk', ['material=HULL:cull=clockwise']],
  ['no level changes by more than one', 'interior', ['all:fog=off']],
  ['only its flame is missing from a brazier', 'shelter', ['pass=transparent:omit']],
  ['each boulder is absent too', 'dusk', ['material=STONE:omit']],
  ['few of its pixels stand out', 'night', ['material=HULL:flip=v']],
  ['a rule does the same to all draws', 'shelter', ['models:filter=point']],
  ['the texture belongs to what is missing', 'snow', ['material=PAINT:omit', 'material=TRACK:texture=PAINT.0']],
])('a fault is named though %s', async (_, name, edits) => expect(await remediesOf(name, { edits })).toEqual(edits));

test('a gain of the room is not split between a stronger one and a tone', async () => {
  const edits = ['material=HULL:texture=EFFECT.0', 'object=shelter #0:gain=1.37'];
  const save = (picture) => asVideo(toned(picture, (level) => level - 1.4));
  expect(await remediesOf('shelter', { edits }, save)).toEqual([edits[0], expect.stringMatching(/gain=1.3[6-8]$/)]);
});

test('a rule of the game is not told as the edit that draws the same', async () =>
  expect(await remediesOf('sun', { rules: { 'flare-gate': 'on-axis' } }, asVideo)).toEqual(['flare-gate=on-axis']));

test('halved chroma is no blur, though it looks like one in a picture that is all green', async () =>
  expect(await remediesOf('noon', { rules: { 'night-vision': 'on' } }, asVideo)).toEqual(['night-vision=on']));

test("a gain is exact, though a codec's bias darkens the picture too", async () => {
  const save = (picture) => asVideo(toned(picture, (level) => level - 1.4));
  expect(await remediesOf('outpost', { edits: ['terrain:gain=0.79'] }, save)).toEqual(['terrain:gain=0.79']);
});

test('a building that has moved around the camera is no camera', async () => {
  const [remedy, ...others] = await remediesOf('shelter', { moveObjects: [{ object: '0', by: [-3, -1.5, 0] }] });
  expect([remedy.split(/[:,]/).map(Number), others]).toEqual([
    [0, ...[-3, -1.5, 0].map((by) => expect.closeTo(by, 1))],
    [],
  ]);
});
