import { describe, expect, test } from 'vitest';
import { FaceKind } from '../../../src/demo/writers/land.ts';
import { writeNres } from '../../../src/demo/writers/nres.ts';
import { cameraAt } from '../../../src/game/camera/camera.ts';
import { captureFileOf } from '../../../src/game/camera/capture-writer.ts';
import { parseNres, sourceOf } from '../../../src/game/formats/nres.ts';
import { renderFrame } from '../../../src/index.ts';
import { expectClose } from '../../support/close.ts';
import { project } from '../../support/in-process.ts';
import { filesOfGame, gridLand, sunnyDay } from '../../support/tiny-game.ts';
import { heroGame, unitAt } from '../../support/tiny-units.ts';

const BRIEFING = [
  { eye: [200, 80, 9], target: [200, 100, 0], edgeSeconds: 4, fadePercent: 100, fadeSeconds: 2 },
  { eye: [220, 80, 9], target: [200, 100, 0], edgeSeconds: 4 },
];
const SKY = { tracks: [{ keys: sunnyDay() }], startTime: '06:00' };
const GAME = heroGame({ sky: SKY, briefing: BRIEFING });
const SIZE = { width: 32, height: 24 };

/** As the game's own, it does not say whose view it is. */
const captureFrom = (position, yaw = Math.PI / 2, pitch = 0) =>
  captureFileOf({ camera: cameraAt({ position, yaw, pitch }), size: SIZE, missionPath: 'tiny', clocks: null });

function inGame(game = GAME, files = {}) {
  const folder = project({ ...filesOfGame(game, 'game'), 'eye.json': captureFrom([200, 100.2, 2.9]), ...files });
  const command = (...args) => folder.command(...args, '--root', 'game');
  const view = (...args) => command('--mission', 'tiny', '--size', '32x24', '--view', ...args);
  const dump = (name) => JSON.parse(folder.read(`out/${name}.frame.json`));
  const frame = (options) => renderFrame({ root: folder.at('game'), mission: 'tiny', image: false, ...options });
  return { ...folder, command, view, dump, frame };
}

const partsOf = ({ draws }, object = 'chassis #1') =>
  draws.filter(({ source }) => source.object === object).map(({ pass, source }) => `${pass} ${source.part}`);
const COCKPIT = ['cockpit turret (part 1) sight (node 4) batch 2', 'cockpit turret (part 1) shell (node 3) batch 1'];

describe("a unit's own view", () => {
  test('draws its first-person slots last, the shell after the rest, and none of its body', async () => {
    const { dump } = await inGame().frame({ view: 'start' });
    expect([partsOf(dump), dump.draws.at(-1).pass]).toEqual([COCKPIT, 'cockpit']);
    expect(partsOf(dump, 'chassis #0').map((part) => part.split(' ')[0])).toEqual(['opaque', 'opaque']);
    const { clipFromWorld: m, depthRange } = dump.camera.views.cockpit;
    const { eye, forward } = dump.camera;
    const depthAt = (distance) => {
      const row = (at) =>
        eye.reduce((sum, value, i) => sum + m[4 * i + at] * (value + distance * forward[i]), m[12 + at]);
      return row(2) / row(3);
    };
    expectClose([depthRange, depthAt(0.05), depthAt(10)], [0, 0.1, 0, 1], 1e-3);
  });

  test('keeps the body under first-person=off, and has neither when the unit is hidden', async () => {
    const { frame } = inGame();
    const off = await frame({ view: 'start', rules: { 'first-person': 'off' } });
    expect(partsOf(off.dump)).toContain('opaque turret (part 1) head (node 2) batch 0');
    expect(partsOf(off.dump).filter((part) => part.startsWith('cockpit'))).toEqual([]);
    expect(partsOf((await frame({ view: 'start', hideObjects: ['1'] })).dump)).toEqual([]);
  });

  test('keeps the body in the reflection', async () => {
    const land = gridLand({ heightAt: () => -5 });
    land.cells = land.cells.map(({ fine }) => ({
      fine: fine.map((face) => ({ ...face, material: 2, flags: FaceKind.Water })),
    }));
    const { dump } = await inGame({ ...GAME, land }).frame({ view: 'start', wholeReflection: true });
    expect(partsOf(dump).map((part) => part.split(' ')[0])).toEqual(['reflection', 'reflection', 'cockpit', 'cockpit']);
  });

  test('does not let the hidden body cover the sun', async () => {
    const { frame } = inGame({ ...GAME, sky: sunnyDay({ light: 0xffffffff, lightGain: 1, disc: 0xffffffff }) });
    const intoTheSun = { view: 'start', aim: [90, 60.5545], atmosphereSeconds: 225 };
    const lightUnder = async (rule) =>
      (await frame({ ...intoTheSun, rules: { 'first-person': rule } })).dump.environment.bodies[0].color[0];
    // Glare makes the sun's light five times as strong.
    expectClose([await lightUnder('on'), await lightUnder('off')], [5, 1], 0.01);
  });

  test('takes another lens, and the day phase that the mission starts at unless one is given', async () => {
    const { frame } = inGame();
    const [own, other] = [
      await frame({ view: 'start' }),
      await frame({ view: 'start', fov: '0.2rad', atmosphereSeconds: 9 }),
    ];
    expectClose(
      [own, other].map(({ dump }) => [dump.camera.fov, dump.clocks.atmosphereSeconds]),
      [1.3, 225, 0.2, 9],
      1e-6,
    );
  });
});

test.each([
  [['start'], 'tiny-start'],
  [['unit:#0', '--aim', '-35,12.5', '--look', '10 -5'], 'tiny-unit-0-aim-35_12.5-look10_-5'],
  [['outside:hero:2', '--aim', '60,0'], 'tiny-outside-hero-place2-aim60_0'],
  [['briefing:1.25'], 'tiny-briefing-1.25s'],
])('--view %j is written as %s, and its capture and its sample give the same frame', async (flags, name) => {
  const folder = inGame();
  await folder.view(...flags, '--save-capture', '--save-sample');
  for (const [ending, again] of [
    ['capture.json', `${name}.capture`],
    ['sample.json', name],
  ]) {
    expect((await folder.command(`out/${name}.${ending}`, '-o', 'out/again')).stderr).not.toMatch(/note|warning/);
    expect(folder.read(`out/again/${again}.render.png`)).toBe(folder.read(`out/${name}.render.png`));
    const [first, second] = [name, `again/${again}`].map(folder.dump);
    for (const field of ['camera', 'draws', 'environment', 'clocks']) expect(second[field]).toEqual(first[field]);
  }
});

describe('a capture that does not say whose view it is', () => {
  test('gets the cockpit of the unit whose camera point its eye is at, with a note', async () => {
    const folder = inGame();
    expect((await folder.command('eye.json')).stderr).toContain(
      'the eye is at the camera of chassis #1, so its cockpit',
    );
    expect(partsOf(folder.dump('eye'))).toEqual(COCKPIT);
  });

  test.each([
    // The pitch runs from −0.5° at rest to 79.4°. Looking 30° aside at 39.4° up gives the roll atan(sin 30°·tan 39.4°).
    [[0, 40], [30, 0], [expect.stringContaining('the view is turned 22° from where chassis #1 can aim')]],
    [[0, 70], [0, 15], [expect.stringContaining('the view is turned 5° from where chassis #1 can aim')]],
    [[30, 40], [0, 0], []],
  ])('aimed %j and looking %j, it has the warnings %j', async (aim, look, warnings) => {
    const folder = inGame();
    const { camera } = (await folder.frame({ view: 'start', aim, look })).dump;
    folder.write('free.json', captureFileOf({ camera, size: SIZE, missionPath: 'tiny', clocks: null }));
    expect(await folder.frame({ capture: folder.at('free.json') })).toMatchObject({
      warnings,
      notes: [expect.stringContaining('so its cockpit is drawn, as if Shift was not held')],
    });
  });

  test('also when the hero has turned round, and his cockpit turns with him', async () => {
    const folder = inGame(GAME, { 'back.json': captureFrom([200, 99.84, 2.876], -Math.PI / 2, 0.5) });
    await folder.command('back.json');
    expect(partsOf(folder.dump('back'))).toEqual(COCKPIT);
  });

  test.each([
    [['--cockpit', 'none']],
    [['--rule', 'first-person=off']],
    [['--move-object', '1:0,0,0.5']],
    [['--hide-object', '1']],
  ])('gets none with %j, nor does the capture that is saved from it', async (flags) => {
    const folder = inGame();
    expect((await folder.command('eye.json', ...flags, '--save-capture')).stderr).not.toContain('note');
    await folder.command('out/eye.capture.json');
    expect(['eye', 'eye.capture'].map((name) => folder.dump(name).camera.views.cockpit)).toEqual([
      undefined,
      undefined,
    ]);
  });

  test('brings the unit that --cockpit names to the camera, and a saved capture remembers that', async () => {
    const folder = inGame(GAME, { 'far.json': captureFrom([230, 140.16, 2.876]) });
    const { stderr } = await folder.command('far.json', '--cockpit', 'hero', '--save-capture');
    await folder.command('out/far.capture.json');
    expect(stderr).toContain('--cockpit: chassis #1 is moved by 50, to the camera');
    expect([partsOf(folder.dump('far')), folder.dump('far.capture').draws]).toEqual([
      COCKPIT,
      folder.dump('far').draws,
    ]);
  });
});

test('a saved view finds its unit again after a mod has renumbered it, and says so when it is gone', async () => {
  const modded = (objects, root) => filesOfGame({ ...GAME, objects }, root);
  const folder = inGame(GAME, { ...modded(GAME.objects.slice(1), 'less'), ...modded([unitAt([9, 9, 0])], 'none') });
  await folder.view('start', '--save-capture');
  const replay = (root) =>
    renderFrame({ root: folder.at(root), capture: folder.at('out/tiny-start.capture.json'), image: false });
  expect(partsOf((await replay('less')).dump, 'chassis #0')).toEqual(COCKPIT);
  expect((await replay('none')).warnings).toEqual([
    expect.stringContaining('a view of chassis #1, which the mission lacks'),
  ]);
});

test('a saved view says so when a mod has moved its unit away from the eye', async () => {
  const objects = GAME.objects.with(1, { ...GAME.objects[1], position: [203, 104, 0] });
  const folder = inGame(GAME, filesOfGame({ ...GAME, objects }, 'moved'));
  await folder.view('start', '--save-capture');
  const replay = (more) =>
    folder.frame({ root: folder.at('moved'), capture: folder.at('out/tiny-start.capture.json'), ...more });
  expect((await replay()).warnings).toEqual([
    expect.stringContaining('chassis #1, whose camera is now 5 from the eye'),
  ]);
  expect((await replay({ cockpit: 'hero' })).warnings).toEqual([]);
});

test('--view briefing spreads its frames over the whole of it, and each has the camera of that moment', async () => {
  const folder = inGame();
  await folder.view('briefing', '--frames', '9');
  await folder.view('briefing:1');
  const moments = [0, 1, 8].map((frame) => folder.dump(`tiny-briefing.00000${frame}`));
  expect(
    moments.map(({ camera, clocks, environment }) => [
      camera.eye[0],
      clocks.sceneMs,
      clocks.atmosphereSeconds,
      environment.briefing.fade,
    ]),
  ).toEqual([
    [200, 0, 225, 1],
    [205, 1000, 226, 0.5],
    [220, 8000, 233, 0],
  ]);
  expect(moments[1].camera).toEqual(folder.dump('tiny-briefing-1s').camera);
});

test.each([
  [['cockpit'], 'expected start, unit:OBJECT, outside:OBJECT:PLACE (0 to 3), briefing:SECONDS or briefing'],
  [['outside:1:4'], 'expected start'],
  [['briefing:1,5'], 'expected start'],
  [['briefing'], '--view briefing needs a moment, as in briefing:12.5, or --frames'],
  [['briefing:8.5'], 'the briefing of missions/tiny/data.tma ends after 8 seconds'],
  [['briefing:1', '--aim', '1,1'], 'no --view names a unit, so --aim does not apply'],
  [['start', '--orbit', '5'], '--view says where the camera stands, so --orbit does not apply'],
  [['start', '--cockpit', '0'], '--view says whose camera it is, so --cockpit does not apply'],
  [['start', 'eye.json'], 'eye.json has its own camera, so --view does not apply'],
  [['unit:tank'], '--view: there is no object "tank"'],
])('--view %j is refused', async (flags, message) => {
  expect(await inGame().view(...flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

/** The game with one entry of an archive cut to a byte. */
function withDamaged(archive, entry) {
  const bytes = filesOfGame(GAME, 'game')[`game/${archive}`];
  const entries = parseNres(sourceOf(bytes), archive).map(({ name, offset, size, attr1, attr2 }) => ({
    ...{ name, type: 'DATA', attr1, attr2 },
    data: bytes.subarray(offset, offset + (name === entry ? 1 : size)),
  }));
  return inGame(GAME, { [`game/${archive}`]: writeNres(entries) });
}

test.each([
  [
    'no hero',
    () => inGame({ ...GAME, clans: [2, 2] }),
    'start',
    "has no hero in a player's clan, and so no start view",
    false,
  ],
  [
    'no camera',
    () => inGame({ ...GAME, objects: [{ model: 'chassis' }] }),
    'unit:0',
    'chassis #0 has no camera. No unit has',
    false,
  ],
  [
    'no briefing',
    () => inGame({ ...GAME, briefing: undefined }),
    'briefing:1',
    'has no briefing: no mission.cfg names one',
    false,
  ],
  [
    'a bad briefing',
    () => inGame({ ...GAME, briefing: Buffer.from('object a\nend') }),
    'briefing:1',
    'briefing.cfg line 1: the waypoint "a" has no CameraX',
    true,
  ],
  [
    'a lost briefing',
    () => inGame(GAME, { 'game/MISSIONS/Tiny/mission.cfg': 'object briefing\nfilename=../x\nend' }),
    'briefing:1',
    'x: no such file in the game folder',
    true,
  ],
  [
    'bad points',
    () => withDamaged('static.rlb', 'turret.cpt'),
    'start',
    'lacks: static.rlb entry turret.cpt at offset 0',
    true,
  ],
  ['a bad cockpit', () => withDamaged('Material.lib', 'GLASS'), 'start', 'Material.lib entry GLASS at offset', true],
])('with %s, only that view is refused', async (_, open, view, message, isFlaw) => {
  const folder = open();
  expect(await folder.view(view)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(await folder.frame({ eye: [200, 80, 9] })).toMatchObject({ warnings: [] });
  const [verified, cameras] = [await folder.command('verify'), await folder.command('cameras', '--size', '8x6')];
  expect([verified.code, cameras.code]).toEqual([0, 0]);
  expect([verified.stdout.includes(message), cameras.stderr.includes(message)]).toEqual([isFlaw, isFlaw]);
});

test('a briefing that swings off every map is refused at that moment', async () => {
  const briefing = [1e-300, 4, 4].map((edgeSeconds, at) => ({
    ...BRIEFING[at % 2],
    edgeSeconds,
    edge: at ? 'spline' : 'linear',
  }));
  expect((await inGame({ ...GAME, briefing }).view('briefing:1')).stderr).toContain('the briefing flies off the map');
});

test("cameras adds the start and four moments of the briefing, and each is that view's frame", async () => {
  const folder = inGame();
  await folder.command('cameras', '--size', '32x24', '-o', 'shots');
  const names = ['briefing-1s', 'briefing-3s', 'briefing-5s', 'briefing-7s', 'map', 'overview', 'start'];
  expect(folder.list('shots/tiny')).toEqual(names.map((name) => `${name}.json`));
  for (const [name, view] of [
    ['start', 'start'],
    ['briefing-1s', 'briefing:1'],
  ]) {
    const [saved, direct] = [
      await folder.frame({ capture: folder.at(`shots/tiny/${name}.json`) }),
      await folder.frame({ view, size: SIZE }),
    ];
    expect([saved.dump.draws, saved.dump.clocks]).toEqual([direct.dump.draws, direct.dump.clocks]);
  }
});

test('verify tells of the hero, the cameras and the briefing', async () => {
  expect((await inGame().command('verify')).stdout).toContain(
    'views: the hero is chassis #1; 2 units with a camera; a briefing of 2 waypoints and 8 s\n',
  );
});

describe('a case of a suite', () => {
  const suiteOf = (...cases) => ({ defaults: { mission: 'tiny', size: SIZE }, cases });
  const VIEWS = [{ view: 'start' }, { view: 'unit:0', aim: [20, 0], name: 'enemy' }, { lookAt: '0' }];

  test('may be a view, which is drawn, named and held to a golden like any other', async () => {
    const folder = inGame(GAME, { 'suite.json': suiteOf(...VIEWS) });
    const check = (...flags) => folder.check('suite.json', '--root', 'game', ...flags);
    expect((await folder.command('suite.json')).stderr).not.toContain('warning');
    expect(partsOf(folder.dump('tiny-start'))).toEqual(COCKPIT);
    await check('--update');
    expect(folder.read('gold/enemy.render.png')).toBe(folder.read('out/enemy.render.png'));
    expect((await check()).statuses).toEqual({ enemy: 'passed', 'tiny-at-0': 'passed', 'tiny-start': 'passed' });

    folder.write('suite.json', suiteOf(VIEWS[0], { ...VIEWS[1], aim: [25, 0] }));
    expect((await check()).statuses).toMatchObject({ enemy: 'changed', 'tiny-start': 'passed' });
    await check('--update', '--prune');
    expect(folder.list('gold').filter((name) => name.endsWith('.png'))).toEqual([
      'enemy.render.png',
      'tiny-start.render.png',
    ]);
  });

  test('is compared with a candidate, and has no screenshot', async () => {
    const folder = inGame(GAME, { 'suite.json': suiteOf(VIEWS[0]) });
    await folder.command('suite.json', '-o', 'engine');
    const compare = (...flags) => folder.batch('compare', 'suite.json', '--root', 'game', ...flags);
    expect((await compare('--candidate', 'engine', '--max-difference', '0')).statuses).toEqual({
      'tiny-start': 'passed',
    });
    expect((await compare()).stdout).toContain('a view has no screenshot');
  });

  test('needs a capture or a view', async () => {
    const { stderr } = await inGame(GAME, { 'suite.json': suiteOf({ seed: 1 }) }).command('suite.json');
    expect(stderr).toContain('suite.json: cases.0 has no "capture", and no view such as "view": "start"');
  });
});
