import { cpSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { writeNres } from '../../../src/demo/writers/nres.ts';
import { cameraAt } from '../../../src/game/camera/camera.ts';
import { captureFileOf } from '../../../src/game/camera/capture-writer.ts';
import { check } from '../../../src/index.ts';
import { demoCapture, readJson } from '../../support/cli.ts';
import { project } from '../../support/in-process.ts';
import { block, blockModel, filesOfGame, gridLand, square, sunnyDay, TINY_MISSION } from '../../support/tiny-game.ts';

const texture = (red) => ({ width: 1, height: 1, rgba: [red, 90, 90, 255] });
const withEffect = (effect) => ({ control: { onLoad: [{ action: 3, args: [0], effect }] } });
const lamp = (green) => ({ commands: [{ kind: 'light', colour: { from: [2, green, 2, 1] }, range: [30, 30] }] });

// Both cameras look north from y = 70 and see some 30 units to each side. The west sees the crate, and the east the
// barrel. Both see a post, and the scout stands behind both, near enough to have a page in the shadow atlas.
const OBJECTS = {
  scout: { model: 'scout', position: [150, 40, 0], name: 'Fred' },
  crate: { model: 'crate', position: [100, 100, 0], name: 'Loot' },
  barrel: { model: 'barrel', position: [200, 100, 0] },
  tank: { model: 'tank', position: [108, 100, 0] },
  westPost: { model: 'post', position: [92, 100, 0] },
  eastPost: { model: 'post', position: [192, 100, 0] },
  // Out of view, but its light falls on the barrel.
  lamp: { model: 'lamp', position: [200, 78, 22] },
  // Out of view, but it cuts the ground that the east looks at.
  hut: { model: 'hut', position: [280, 20, 0] },
  // It is heard in the west.
  horn: { model: 'horn', position: [60, 60, 0] },
};
const GAME = {
  models: {
    scout: blockModel([6, 6, 6], { class: 'BTLU' }),
    tank: blockModel([5, 5, 5], { class: 'BTLU' }),
    crate: blockModel([4, 4, 4], { wear: ['WOOD'] }),
    barrel: blockModel([4, 4, 6], { wear: ['IRON'] }),
    post: blockModel([2, 2, 8], { wear: ['PAINT'] }),
    lamp: blockModel([1, 1, 1], withEffect('glow')),
    horn: blockModel([1, 1, 1], withEffect('hum')),
    hut: blockModel([6, 6, 4], { class: 'FORT', plan: { inner: square(3), outer: square(6) } }),
  },
  materials: {
    WOOD: { phases: [{ texture: 'grain.0' }] },
    IRON: { phases: [{ texture: 'rust.0' }] },
    PAINT: { phases: [{ texture: 'grain.0' }] },
  },
  textures: { 'grain.0': texture(200), 'rust.0': texture(120) },
  effects: {
    glow: lamp(2),
    hum: { timeMode: 2, commands: [{ kind: 'sound', sound: 'beep.wav', window: [0.2, 1], distance: [5, 80] }] },
  },
  sky: sunnyDay(),
};

const gameOf = ({ objects = {}, ...edit } = {}) => ({
  ...GAME,
  ...edit,
  ...Object.fromEntries(
    ['models', 'materials', 'textures', 'effects'].map((key) => [
      key,
      Object.fromEntries(Object.entries({ ...GAME[key], ...edit[key] }).filter(([, value]) => value)),
    ]),
  ),
  objects: Object.values({ ...OBJECTS, ...objects }).filter(Boolean),
});
const moved = (name, x, y = 0) => ({
  [name]: { ...OBJECTS[name], position: OBJECTS[name].position.map((at, axis) => at + [x, y, 0][axis]) },
});
const shot = (x) =>
  captureFileOf({
    camera: cameraAt({ position: [x, 70, 12], yaw: Math.PI / 2, pitch: -0.3 }),
    size: { width: 96, height: 64 },
    missionPath: TINY_MISSION,
    clocks: { atmosphereSeconds: 200, skyMs: 0, waterMs: 0 },
  });

const base = project({ ...filesOfGame(gameOf(), 'game'), 'shots/west.json': shot(100), 'shots/east.json': shot(200) });
beforeAll(() => base.check('shots', '--root', 'game', '--update', '--no-html'));

function modded(edit) {
  const folder = project(filesOfGame(gameOf(edit), 'mod'));
  for (const name of ['shots', 'gold']) cpSync(base.at(name), folder.at(name), { recursive: true });
  const flags = ['shots', '--root', 'mod', '--no-html'];
  return {
    ...folder,
    run: (...more) => folder.check(...flags, ...more),
    print: (...more) => folder.command('check', ...flags, '--golden', 'gold', ...more),
    editGolden: (name, edit) => {
      const dump = JSON.parse(folder.read(`gold/${name}.frame.json`));
      edit(dump);
      folder.write(`gold/${name}.frame.json`, dump);
    },
  };
}

const causesOf = ({ results: { rootCauses = [] } }) =>
  Object.fromEntries(rootCauses.map(({ accept, name, cases }) => [accept ?? name, cases.join(' ')]));
const updatedIn = ({ results }) => results.cases.flatMap(({ name, updated }) => (updated ? name : []));
const GRAIN = { textures: { 'grain.0': texture(20) } };
const TWO_EDITS = { ...GRAIN, objects: moved('tank', 2) };

test.each([
  ['a texture of two materials', GRAIN, { 'texture:grain.0': 'east west' }],
  [
    'the colour of a material',
    { materials: { IRON: { phases: [{ texture: 'rust.0', diffuse: 0x808080 }] } } },
    { 'material:iron': 'east' },
  ],
  [
    'a material that takes a new texture',
    { materials: { IRON: { phases: [{ texture: 'new.0' }] } }, textures: { 'new.0': texture(9) } },
    { 'material:iron': 'east' },
  ],
  ['a unit, with its shadow', { objects: moved('tank', 2) }, { 'object:tank #3@tiny': 'west' }],
  ['a light out of view', { objects: moved('lamp', 3) }, { 'object:lamp #6@tiny': 'east' }],
  ['a building out of view', { objects: moved('hut', 2) }, { 'object:hut #7@tiny': 'east' }],
  ['an effect', { effects: { glow: lamp(0) } }, { 'effect:glow': 'east' }],
  [
    'a model of two objects',
    { models: { post: { ...GAME.models.post, nodes: [{ batches: [block([2, 2, 9])] }] } } },
    { 'model:post': 'east west' },
  ],
  ['an object that renumbers the rest', { objects: { crate: null } }, { 'removed:crate #1@tiny': 'east west' }],
  ['a new object', { objects: { rock: { model: 'post', position: [205, 95, 0] } } }, { 'object:post #9@tiny': 'east' }],
  ['a texture that is deleted', { textures: { 'rust.0': undefined } }, { 'texture:rust.0': 'east' }],
  ['the sky', { sky: sunnyDay({ light: 0xff806040 }) }, { 'sky:tiny': 'east west' }],
  ['the ground', { land: gridLand({ heightAt: (_, y) => (y === 200 ? 9 : 0) }) }, { 'terrain:tiny': 'east west' }],
])('an edit to %s is one cause', async (_, edit, causes) => {
  expect(causesOf(await modded(edit).run())).toEqual(causes);
});

test('a sound belongs to its object', async () => {
  const { results } = await modded({ objects: moved('horn', 5) }).run();
  expect(results.rootCauses).toMatchObject([{ name: 'horn #8', detail: 'moved by (5, 0, 0)' }]);
});

test('a moved object does not hide that its sound is gone', async () => {
  const folder = modded({ objects: moved('horn', 5) });
  folder.write('mod/sounds.lib', writeNres([]));
  expect(Object.keys(causesOf(await folder.run())).sort()).toEqual(['object:horn #8@tiny', 'sound:beep.wav']);
});

test('a rule is one cause with the defaults that it sets, and hides no other', async () => {
  const folder = modded({ objects: moved('barrel', 2) });
  const rules = ['texture-filter=point', 'build=en', 'dither=ordered'].flatMap((rule) => ['--rule', rule]);
  // `build=en` takes the stars from the nebula, and dithering does nothing to 32 bits.
  expect(causesOf(await folder.run(...rules))).toEqual({
    'rule:texture-filter': 'east west',
    'rule:build': 'east west',
    'object:barrel #2@tiny': 'east',
  });
  expect(updatedIn(await folder.run(...rules, '--update', '--accept', 'texture-filter', '--accept', 'build'))).toEqual([
    'west',
  ]);
});

test("a case's own camera or clocks are a cause, and hide no other", async () => {
  const folder = modded({ textures: { 'rust.0': texture(1) } });
  folder.write('shots/east.json', shot(203));
  expect(causesOf(await folder.run('--only', 'east'))).toEqual({ 'case:camera': 'east', 'texture:rust.0': 'east' });
  expect(causesOf(await folder.run('--only', 'west', '--atmosphere-seconds', '150'))).toEqual({
    'case:clocks': 'west',
  });
});

test('another seed is one cause of all particles, their order included', async () => {
  const folder = project();
  const run = (...flags) => folder.check('smoke.json', '--no-html', ...flags);
  const { geometry_projection, ...storm } = readJson(demoCapture('storm'));
  folder.write('smoke.json', { ...storm, viewport: [0, 0, 32, 18] });
  await run('--update');
  expect(causesOf(await run('--seed', '5'))).toEqual({ 'case:seed': 'smoke' });
});

test('two edits are two causes at the end of the terminal and the head of the Markdown, and a case takes one line', async () => {
  const folder = modded(TWO_EDITS);
  const { stdout } = await folder.print('--markdown', 'summary.md');
  expect(
    stdout
      .replace(/[\d.]+%/g, 'N%')
      .split('\n')
      .slice(0, 10),
  ).toEqual([
    'changed   west  N% of pixels: tank #3 in tiny, texture grain.0',
    'changed   east  N% of pixels: texture grain.0',
    '',
    '2 causes. To accept some, run again with --update and the flag of each:',
    '  texture grain.0  --accept "texture:grain.0"',
    '    2 cases: east, west',
    '  tank #3 in tiny: moved by (2, 0, 0)  --accept "object:tank #3@tiny"',
    '    1 case: west',
    '',
    'check: 2 cases, 2 changed',
  ]);
  expect(folder.read('summary.md')).toMatch(
    /2 causes.*\n\n- texture grain.0 .*\n {2}- 2 cases: east, west\n- tank[^|]*\| status/,
  );
  // The next run replaces that summary.
  await folder.print('--markdown', 'summary.md', '--update', '--accept', 'tank', '--accept', 'grain.0');
  expect(folder.read('summary.md').match(/^## .*/gm)).toEqual([expect.stringContaining('2 goldens updated')]);
});

test('joined shards give the causes of one run, and a name need fit in only one of them', async () => {
  const flags = ['--update', '--accept', 'tank', '--accept', 'nothing'];
  const whole = await modded(TWO_EDITS).run(...flags);
  const folder = modded(TWO_EDITS);
  for (const shard of ['1/2', '2/2']) await folder.run(...flags, '--shard', shard);
  const { results } = await folder.batch('report', 'out', '--no-html');
  expect(results.rootCauses).toHaveLength(2);
  expect([results.rootCauses, results.warnings]).toEqual([whole.results.rootCauses, whole.results.warnings]);
});

test('--accept rewrites only the goldens whose every cause it names, and the others say what holds them', async () => {
  const folder = modded(TWO_EDITS);
  const west = () => ['frame.json', 'render.png'].map((ending) => folder.read(`gold/west.${ending}`));
  const before = west();
  const { code, stdout } = await folder.print('--update', '--accept', 'grain.0');
  expect([code, west()]).toEqual([1, before]);
  expect(stdout).toMatch(/west .*: held back by tank #3 in tiny\n.*east .*, updated: texture grain.0\n/);

  // The unwanted edit is taken back, and only the wanted one is left to accept.
  for (const [path, bytes] of Object.entries(filesOfGame(gameOf(GRAIN), 'undone'))) folder.write(path, bytes);
  const options = { root: folder.at('undone'), golden: folder.at('gold'), out: folder.at('out'), html: false };
  const { results } = await check([folder.at('shots')], { ...options, update: true, accept: ['texture:grain.0'] });
  expect([results.exitCode, updatedIn({ results })]).toEqual([0, ['west']]);
  expect((await check([folder.at('shots')], options)).results.counts.passed).toBe(2);
});

test.each([
  [
    ['crate #1', '#1', '1', 'CRATE', 'loot', 'crate@tiny', 'object', 'object:loot', 'object:crate #1@tiny'],
    moved('crate', 2),
  ],
  [['crate #1', '#1', 'crate', 'Loot', 'removed:crate #1@tiny'], { crate: null }],
])('an object is accepted by %j', async (names, objects) => {
  const others = ['tank', 'rat', '#10', 'crate@other', 'wood', 'texture', 'material:crate'];
  const flags = [...names, ...others].flatMap((name) => ['--accept', name]);
  const { results } = await modded({ objects }).run('--only', 'west', '--update', ...flags);
  expect(results.rootCauses.map(({ acceptedBy }) => acceptedBy)).toEqual([names]);
});

test('a name that fits edits of two kinds accepts neither, even in a case that only one of them reaches', async () => {
  const iron = (diffuse) => ({ phases: [{ texture: 'rust.0', diffuse }] });
  const objects = { crate: { ...moved('crate', 2).crate, name: 'Iron' } };
  const folder = modded({ objects, materials: { IRON: iron(0x808080) } });
  expect(updatedIn(await folder.run('--update', '--accept', 'iron'))).toEqual([]);
  expect(updatedIn(await folder.run('--update', '--accept', 'material:iron'))).toEqual(['east']);
});

test("an object's own name does not accept an edit to its model", async () => {
  const models = { crate: blockModel([4, 4, 5], { wear: ['WOOD'] }) };
  const folder = modded({ models, objects: moved('crate', 2) });
  expect(updatedIn(await folder.run('--update', '--accept', 'loot'))).toEqual([]);
});

test('a name is accepted in any letter case of any script, and as the terminal prints it', async () => {
  // The bytes of `Ящик "А"` in Windows-1251.
  const objects = { new: { model: 'box $1 100%', position: [100, 95, 0], name: '\xdf\xf9\xe8\xea "\xc0"' } };
  const folder = modded({ objects, models: { 'box $1 100%': GAME.models.post } });
  const names = [/--accept "(.*)"/.exec((await folder.print()).stdout)[1], 'яЩИК "а"'];
  const { results } = await folder.run('--update', ...names.flatMap((name) => ['--accept', name]));
  expect(results.rootCauses.map(({ acceptedBy }) => acceptedBy)).toEqual([names]);
});

test('a rule does not hide an edit to what only that rule shows', async () => {
  const folder = modded();
  const skyRows = ['ENV_NEBULA_0', 'ENV_STARS', ...Array(7).fill('PLAIN')];
  const withSky = (red) => {
    const materials = {
      ENV_NEBULA_0: { phases: [{ texture: 'rust.0' }] },
      ENV_STARS: { phases: [{ texture: 'star.0' }] },
    };
    const game = gameOf({ skyRows, materials, textures: { 'star.0': texture(red) } });
    for (const [path, bytes] of Object.entries(filesOfGame(game, `stars${red}`))) folder.write(path, bytes);
    return ['shots/west.json', '--root', `stars${red}`, '--no-html'];
  };
  await folder.check(...withSky(1), '--update', '--rule', 'stars=off');
  expect(causesOf(await folder.check(...withSky(2)))).toEqual({ 'rule:stars': 'west', 'texture:star.0': 'west' });
});

test('a moved object hides neither a new order of the others nor an option that poses it', async () => {
  const objects = { ...moved('tank', 2), westPost: OBJECTS.eastPost, eastPost: OBJECTS.westPost };
  expect(causesOf(await modded({ objects }).run('--only', 'west'))).toEqual({
    'object:tank #3@tiny': 'west',
    'mission:tiny': 'west',
  });
  const posed = await modded({ objects: moved('tank', 2) }).run('--only', 'west', '--static-animation-frame', '1');
  expect(causesOf(posed)).toEqual({ 'object:tank #3@tiny': 'west', 'case:animation': 'west' });
});

test.each([
  ['texture:rust.0', { textures: { 'rust.0': undefined } }],
  ['material:iron', { materials: { IRON: undefined } }],
])('a moved object does not hide that its %s is gone', async (cause, edit) => {
  const outcome = await modded({ ...edit, objects: moved('barrel', 2) }).run('--only', 'east');
  expect(causesOf(outcome)).toEqual({ 'object:barrel #2@tiny': 'east', [cause]: 'east' });
});

test('a moved building does not hide that the sky is gone', async () => {
  const outcome = await modded({ objects: moved('hut', 2), sky: undefined }).run('--only', 'east');
  expect(causesOf(outcome)).toEqual({ 'object:hut #7@tiny': 'east', 'sky:tiny': 'east' });
});

test('of two objects of one model, the one that is gone is told from the one that moved', async () => {
  const { results } = await modded({ objects: { westPost: null, ...moved('eastPost', 2) } }).run();
  expect(Object.fromEntries(results.rootCauses.map(({ accept, detail }) => [accept, detail]))).toEqual({
    'removed:post #4@tiny': 'removed',
    'object:post #4@tiny': 'moved by (2, 0, 0)',
  });
});

test('a name that fits no cause writes nothing, and its warning lists the causes', async () => {
  const folder = modded(TWO_EDITS);
  const { code, stderr } = await folder.print('--update', '--accept', 'tnak');
  expect([code, folder.snapshot('gold')]).toEqual([1, base.snapshot('gold')]);
  expect(stderr).toContain(
    '--accept "tnak" names no cause of this run, or several kinds at once. The causes are: texture:grain.0, object:tank #3@tiny',
  );
  expect((await folder.print('--accept', 'tank')).stderr).toContain('--accept needs --update');
});

const drawOf = (dump, object) => dump.draws.find(({ source }) => source.object === object);
const OTHER_HASH = '0123456789abcdef';

test.each([
  ['other colours on a draw', (dump) => Object.assign(drawOf(dump, 'post #4').hashes, { colors: OTHER_HASH })],
  ['other positions on the ground', (dump) => Object.assign(drawOf(dump, 'terrain').hashes, { positions: OTHER_HASH })],
  ['a draw that is new', (dump) => dump.draws.splice(dump.draws.indexOf(drawOf(dump, 'crate #1')), 1)],
  [
    'another state of a draw with the texture',
    (dump) => Object.assign(drawOf(dump, 'post #4'), { combiner: 'diffuse' }),
  ],
  ['another rasteriser', (dump) => Object.assign(dump.targets, { revision: 99 })],
  ['a PNG that was not drawn from the dump', (dump) => Object.assign(dump.targets, { color: OTHER_HASH })],
])('%s, which no edit explains, is never accepted', async (_, alter) => {
  const folder = modded(TWO_EDITS);
  folder.editGolden('west', alter);
  const flags = ['tank', 'grain.0', 'other', 'a difference that no edit explains'].flatMap((name) => [
    '--accept',
    name,
  ]);
  const outcome = await folder.run('--update', ...flags);
  expect([outcome.code, updatedIn(outcome)]).toEqual([1, ['east']]);
  expect(causesOf(outcome)['a difference that no edit explains']).toBe('west');
});

test('--accept writes no golden that is new or damaged, and leaves one that passes as it is', async () => {
  const folder = modded({ objects: moved('tank', 2) });
  folder.write('shots/new.json', shot(150));
  folder.write('gold/west.frame.json', '{');
  const before = folder.snapshot('gold');
  const { statuses } = await folder.run('--update', '--accept', 'tank');
  expect([statuses, folder.snapshot('gold')]).toEqual([{ east: 'passed', new: 'new', west: 'error' }, before]);
});

test('a unit whose shadow no case sees fails none, and is no cause beside another', async () => {
  const folder = modded({ objects: moved('scout', 3) });
  // The shadow may lie in a part of the reflection that no pixel shows.
  folder.editGolden('east', (dump) => Object.assign(dump.targets, { reflection: OTHER_HASH }));
  const { statuses, results } = await folder.run();
  expect(statuses).toEqual({ east: 'passed', west: 'passed' });
  expect(results.cases.map(({ differences }) => differences.join())).toEqual(
    Array(2).fill(expect.stringContaining('shadows of all units')),
  );
  expect(causesOf(await folder.run('--strict'))).toEqual({ 'object:scout #0@tiny': 'east west' });
  expect(causesOf(await modded({ ...GRAIN, objects: moved('scout', 3) }).run())).toEqual({
    'texture:grain.0': 'east west',
  });
});

test('a unit of which a case sees only the shadow is named', async () => {
  const scout = { ...OBJECTS.scout, position: [200, 95, 45] };
  const folder = modded({ ...GRAIN, objects: { scout } });
  expect(causesOf(await folder.run())).toEqual({ 'texture:grain.0': 'east west', 'object:scout #0@tiny': 'east' });
  expect(folder.read('out/check/frames/east.frame.json')).not.toContain('"object":"scout #0"');
});

test('a golden that records no origins, as those of 0.2.0, blames the mission and lists the draws', async () => {
  const models = { hut: blockModel([6, 6, 5], { class: 'FORT', plan: { inner: square(3), outer: square(6) } }) };
  const folder = modded({ ...GRAIN, models, objects: { ...moved('tank', 2), ...moved('hut', 2) } });
  for (const name of ['west', 'east']) folder.editGolden(name, (dump) => delete dump.origins);
  expect(causesOf(await folder.run())).toEqual({
    'texture:grain.0': 'east west',
    'mission:tiny': 'east west',
    'model:hut': 'east',
  });
  expect((await folder.print()).stdout).toMatch(/tank #3 .*moved by \(2, 0, 0\)/);
});
