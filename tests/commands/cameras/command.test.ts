import { expect, test } from 'vitest';
import { faultOfName } from '../../../src/core/file-names.ts';
import { daylightSeconds } from '../../../src/game/camera/mission-views.ts';
import { cameras } from '../../../src/index.ts';
import { INSTALL, wornInstall } from '../../support/cli.ts';
import { project } from '../../support/in-process.ts';
import { blockModel, filesOfGame, shed, sunnyDay, tinyMission } from '../../support/tiny-game.ts';

const models = {
  shed: shed([18, 18, 7]),
  mast: blockModel([2, 2, 20], { class: 'FORT' }),
  rock: blockModel([2, 2, 2]),
};
const SHED = { model: 'shed', position: [100, 100.4, 0] };
const MAST = { model: 'mast', position: [300, 300, 0] };
const NAMES = ['building-mast-300_300', 'building-shed-100_100', 'interior-shed-100_100', 'map', 'overview'];
const FILES = NAMES.map((name) => `${name}.json`);
const gameOf = (objects, root) => filesOfGame({ models, objects, sky: sunnyDay() }, root);

function games(files) {
  const folder = project({
    ...gameOf([SHED, MAST], 'game'),
    ...gameOf([{ model: 'rock', position: [9, 390, 0] }, { ...MAST, position: [390, 9, 0] }, SHED, MAST], 'more'),
    ...gameOf([SHED], 'less'),
    ...files,
  });
  return {
    ...folder,
    run: (root, ...flags) => folder.command('cameras', '--root', root, '-o', 'shots', '--size', '16x12', ...flags),
  };
}

test('two commands give a game its goldens, and each capture shows what it is named for', async () => {
  const folder = games();
  expect(await folder.run('game')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^wrote 5 captures to shots.tiny\n$/),
  });
  const { statuses } = await folder.check('shots', '--root', 'game', '--update');
  expect(Object.keys(statuses)).toEqual(NAMES.map((name) => `tiny/${name}`));
  const [mast, , { camera }] = NAMES.map((name) => JSON.parse(folder.read(`gold/tiny/${name}.frame.json`)));
  expect(mast.visibleObjects).toContain('mast #1');
  expect([
    camera.width,
    ...[100, 100.4, 3.5].map((middle, axis) => Math.abs(camera.eye[axis] - middle) < [9, 9, 3.5][axis]),
  ]).toEqual([16, true, true, true]);
  await folder.run('game');
  expect((await folder.check('shots', '--root', 'game')).code).toBe(0);
});

test('objects that a mod puts first leave the names and bytes of the other captures, and what it takes away goes with --prune', async () => {
  const folder = games();
  await folder.run('game');
  const before = folder.snapshot('shots/tiny');
  await folder.run('more');
  const { 'overview.json': _, ...steady } = before;
  expect(folder.snapshot('shots/tiny')).toMatchObject({ ...steady, 'building-mast-390_9.json': expect.any(String) });
  expect((await folder.run('less')).stderr).toMatch(/building-mast-300_300.json shows what .*--prune deletes it/);
  expect(folder.list('shots/tiny')).toContain(FILES[0]);
  expect((await folder.run('less', '--prune')).stderr).toMatch(/note: removed .*building-mast-300_300.json/);
  expect(folder.list('shots/tiny')).toEqual(FILES.slice(1));
});

test("a user's capture, an edited one, a copy and one with a screenshot are never replaced or removed", async () => {
  const folder = games({ 'shots/tiny/MAP.json': 'mine' });
  await folder.run('game');
  const at = (name) => `shots/tiny/${name}`;
  folder.write(at('copy.json'), folder.read(at('overview.json')));
  folder.write(at('overview.json'), { ...JSON.parse(folder.read(at('overview.json'))), atmosphere_seconds: 7 });
  folder.write(at('building-mast-300_300.jpg'), 'native');
  folder.write(at('interior-shed-100_100.PNG'), 'native');
  folder.write(at(FILES[1]), folder.read(at(FILES[1])).replaceAll('\n', '\r\n'));
  const { [FILES[1]]: converted, ...theirs } = folder.snapshot('shots/tiny');

  const { stderr } = await folder.run('less', '--size', '8x8', '--prune');
  expect(folder.snapshot('shots/tiny')).toEqual({ ...theirs, [FILES[1]]: expect.stringContaining('[0,0,8,8]') });
  expect(stderr.match(/is left as it is/g)).toHaveLength(3);
});

test('an unreadable mission keeps its captures and stops no other, and odd names become ones that every system holds', async () => {
  const tma = gameOf([SHED, MAST], 'game')['game/MISSIONS/Tiny/data.tma'];
  const folder = games({ 'game/MISSIONS/A/B/data.tma': tma, 'game/MISSIONS/.Nul%/data.tma': tma });
  await folder.run('game');
  const before = folder.snapshot('shots');
  expect([Object.keys(before).length, Object.keys(before).flatMap((name) => faultOfName(name) ?? [])]).toEqual([
    15,
    [],
  ]);

  folder.write('game/MISSIONS/A/B/data.tma', tma.subarray(0, 9));
  const { code, stdout } = await folder.run('game');
  expect([code, stdout.match(/^wrote 5|^error: missions\/a\/b/gm)]).toEqual([
    2,
    ['wrote 5', 'error: missions/a/b', 'wrote 5'],
  ]);
  expect(folder.snapshot('shots')).toEqual(before);
});

test('two of one building in one place get a capture each', async () => {
  const folder = games(gameOf([MAST, MAST], 'twins'));
  await folder.run('twins');
  expect(folder.list('shots/tiny').filter((name) => name.startsWith('building'))).toHaveLength(2);
});

test.each([INSTALL, wornInstall()])(
  'the library gives an install its water, its room and four buildings (%#)',
  async (root) => {
    const { missions } = await cameras({ root, out: project().at('shots') });
    const kinds = missions[0].files.map((path) => /([a-z]+)[^\\/]*$/.exec(path)[1]).sort();
    expect(kinds).toEqual([...Array(4).fill('building'), 'interior', 'map', 'overview', 'water']);
  },
);

test('the phase is one with the sun up and no rain, although the mission starts at night and noon is wet', () => {
  const sky = [
    { time: '06:00', kind: 0, body: 'sun' },
    { time: '07:00', kind: 3 },
    { time: '14:00', kind: 4 },
    { time: '18:00', kind: 1, body: 'sun' },
  ];
  // An hour of the game is 37.5 s.
  const hour = daylightSeconds(tinyMission({ sky }).sky.schedule) / 37.5;
  expect(hour >= 14 && hour < 15).toBe(true);
});

test('after a building has moved a little and the sky has changed, every capture stays as it is', async () => {
  const objects = [
    { ...SHED, position: [100.7, 100.4, 0] },
    { ...MAST, position: [302, 300, 0] },
  ];
  const sky = sunnyDay().map((key, at) => (at === 1 ? { ...key, time: '14:00' } : key));
  const folder = games(filesOfGame({ models, objects, sky }, 'nudged'));
  await folder.run('game');
  const before = folder.snapshot('shots');
  expect((await folder.run('nudged')).stderr).toBe('');
  expect(folder.snapshot('shots')).toEqual(before);
});

test('a camera that no longer shows its subject is placed anew, and a building that moved far gets a new name', async () => {
  const eyeOf = (name) =>
    Float32Array.from(
      [3, 7, 11],
      (at) =>
        new Float32Array(Uint32Array.from(JSON.parse(folder.read(`shots/tiny/${name}`)).selector0_words).buffer)[at],
    );
  const folder = games();
  await folder.run('game');
  const [x, y, z] = eyeOf(FILES[1]);
  const wall = { model: 'wall', position: [0.8 * x + 20, 0.8 * y + 20, 0] };
  const objects = [SHED, { ...MAST, position: [300, 380, 0] }, wall];
  const game = { models: { ...models, wall: blockModel([6, 6, 2 * z]) }, objects, sky: sunnyDay() };
  for (const [path, bytes] of Object.entries(filesOfGame(game, 'walled'))) folder.write(path, bytes);
  await folder.run('walled', '--prune');
  expect(folder.list('shots/tiny')).toEqual(['building-mast-300_380.json', ...FILES.slice(1)]);
  expect([...eyeOf(FILES[1])]).not.toEqual([x, y, z]);
});

test('an earlier phase is kept unless it has become night', () => {
  const { schedule } = tinyMission({ sky: sunnyDay() }).sky;
  expect([daylightSeconds(schedule, 300), daylightSeconds(schedule, 700)]).toEqual([300, daylightSeconds(schedule)]);
});
