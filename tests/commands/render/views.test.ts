import { expect, test } from 'vitest';
import { packagePath } from '../../../src/core/package-root.ts';
import { inspect, renderFrame } from '../../../src/index.ts';
import { readJson } from '../../support/cli.ts';
import { expectClose } from '../../support/close.ts';
import { project, tinyCapture } from '../../support/in-process.ts';
import { blockModel, filesOfGame, gridLand, sunnyDay } from '../../support/tiny-game.ts';

/** The rain grows heavier by the second, so that it shows how a view was settled. */
const GAME = {
  land: gridLand({ side: 1190.6976 }),
  sky: [
    ...sunnyDay({ weatherIntensity: 1 }).slice(0, 1),
    { time: '00:00', kind: 3, weatherIntensity: 0 },
    { time: '00:10', kind: 6, weatherIntensity: 1 },
  ],
  models: { walker_gun: blockModel([4, 4, 4], { class: 'BTLU' }), rock: blockModel([2, 2, 2]) },
  objects: Array.from({ length: 11 }, (_, i) => ({
    model: i === 1 ? 'walker_gun' : 'rock',
    position: [200 + 5 * i, 200, 0],
    name: i === 1 ? 'Hero' : '',
  })),
};

function inGame(files) {
  const folder = project({ ...filesOfGame(GAME, 'game'), ...files });
  const command = (...args) => folder.command(...args, '--root', 'game');
  const view = (...args) => command(...args, '--mission', 'tiny', '--size', '32x24');
  return { ...folder, command, view, dump: (name) => JSON.parse(folder.read(`out/${name}.frame.json`)) };
}

const VIEWS = [
  [[], 'tiny'],
  [['--look-at', 'walker'], 'tiny-at-walker'],
  [['--look-at', 'rock #10', '--orbit', '-37.5', '--distance', '900'], 'tiny-at-rock_10-orbit-37.5-distance900'],
  [['--eye', '-20,-5.5,30', '--look-at', '-1 7 0', '--fov', '1.04rad'], 'tiny-at-1_7_0-eye-20_-5.5_30-fov59.5876'],
  [['--top-down'], 'tiny-top-down'],
  [['--far', '2000.123456', '--atmosphere-seconds', '5'], 'tiny-far2000.1235'],
];

test.each(VIEWS)('%j is written as %s, and its saved capture gives the same bytes', async (flags, name) => {
  const folder = inGame();
  await folder.view(...flags, '--save-capture');
  await folder.command(`out/${name}.capture.json`);
  expect(folder.read(`out/${name}.capture.render.png`)).toBe(folder.read(`out/${name}.render.png`));
  const [first, again] = [name, `${name}.capture`].map(folder.dump);
  expect([again.camera, again.draws, again.environment]).toEqual([first.camera, first.draws, first.environment]);
  expect(first.environment.weather.rainDrops).toBeGreaterThan(0);
});

test.each(['sample.json', 'bundle.zip'])('a %s keeps the fog of its view for --save-capture', async (ending) => {
  const folder = inGame();
  await folder.view('--top-down', '--save-sample', '--bundle', '--save-capture', '--no-image');
  await folder.command(`out/tiny-top-down.${ending}`, '--save-capture', '--no-image', '-o', 'again');
  expect(folder.read('again/tiny-top-down.capture.json')).toBe(folder.read('out/tiny-top-down.capture.json'));
});

test('inspect and the library take a view as render does', async () => {
  const folder = inGame();
  await folder.view('--look-at', '200,200,1', '--eye', '190,200,1', '--fov', '90', '--no-image');
  const options = {
    root: folder.at('game'),
    size: { width: 32, height: 24 },
    lookAt: [200, 200, 1],
    eye: [190, 200, 1],
    fov: 90,
  };
  const { dump } = await renderFrame({ ...options, image: false });
  expect(dump).toEqual(folder.dump('tiny-at200_200_1-eye190_200_1-fov90'));
  expectClose([dump.camera.eye, dump.camera.forward, dump.camera.fov], [190, 200, 1, 1, 0, 0, Math.PI / 2], 1e-6);
  const { pixel } = await inspect({ ...options, pixel: { x: 16, y: 12 }, passes: ['opaque'] });
  expect(dump.draws[pixel.owner].source.object).toBe('rock #0');
});

test.each([
  [['--eye', '1,2,3', '--orbit', '0'], '--eye says where the camera stands, so --orbit does not apply'],
  [['--eye', '1,2,3', '--distance', '9'], '--distance does not apply'],
  [['--eye', '1,2,3', '--top-down'], '--top-down does not apply'],
  [['--eye', '1,2,3', '--look-at', '1,2,3'], 'the very point'],
  [['--eye', '1,5,2,5,3'], '--eye is'],
  [['--look-at', '1,2,3,4'], '--look-at is'],
  [['--look-at', 'dragon'], 'There are: rock #0, walker_gun #1'],
  [['--fov', '1.3'], 'radians written as 1.3rad'],
  [['--distance', '0'], '--distance is 0'],
  [['--orbit', '1,5'], '--orbit is "1,5"'],
  [['a.json', '--fov', '60'], 'a.json has its own camera, so --fov does not apply'],
  [['a.json', '--orbit', '0'], '--orbit does not apply'],
  [['inspect', 'a.json', '--top-down'], '--top-down does not apply'],
  [['fly.json', '--look-at', 'walker'], 'fly.json says where the camera flies'],
  [['a.sample.json', '--far', '900'], 'is a finished moment'],
])('%j is refused', async (args, message) => {
  const folder = inGame({
    'a.json': tinyCapture(),
    'fly.json': { steps: [] },
    'a.sample.json': readJson(packagePath('tests', 'fixtures', 'stored', 'v1.sample.json')),
  });
  const { code, stderr } = await folder.command(...args);
  expect([code, stderr, folder.list('out')]).toEqual([2, expect.stringContaining(message), []]);
});

test.each(['#1', '1', 'walker', 'WALKER_GUN #1', 'hero'])(
  '"%s" is the same one object for every option',
  async (name) => {
    const folder = inGame();
    const [root, size] = [folder.at('game'), { width: 32, height: 24 }];
    const dumpOf = async (options) => (await renderFrame({ root, size, image: false, ...options })).dump;
    const [all, hidden] = [await dumpOf({}), await dumpOf({ hideObjects: [name] })];
    expect(all.visibleObjects.filter((each) => !hidden.visibleObjects.includes(each))).toEqual(['walker_gun #1']);

    const { camera } = await dumpOf({ lookAt: name, orbit: 0 });
    expectClose(camera.eye[0], 205, 1e-3);

    // From here every object lies behind the middle pixel.
    const along = { eye: [150, 200, 1], lookAt: [300, 200, 1], pixel: { x: 16, y: 12 } };
    const { pixel } = await inspect({ root, size, ...along, objects: [name] });
    expect(new Set(pixel.fragments.map(({ description }) => description.source.object))).toEqual(
      new Set(['walker_gun #1']),
    );
  },
);

test('a name of several objects looks at the first, and says so', async () => {
  const { stderr } = await inGame().view('--look-at', 'rock', '--no-image');
  expect(stderr).toContain(
    'note: --look-at: looking at rock #0; "rock" also names rock #2, rock #3, rock #4 and 6 more',
  );
});

test('--list-objects gives each name with its kind, position, size and alias', async () => {
  const lines = (await inGame().command('--list-objects')).stdout.split('\n').map((line) => line.split(/ {2,}/));
  expect([lines[0], lines[2]]).toEqual([
    ['name', 'kind', 'position', 'size', 'also called'],
    ['walker_gun #1', 'unit', '205,200,0', '4×4×4', 'Hero'],
  ]);
});

test("a flight by keys with no start begins where fparkan's viewer does, and takes a lens", async () => {
  const folder = inGame({ 'hop.json': { steps: [] } });
  await folder.view('hop.json', '--no-image', '--fov', '90', '--far', '100');
  const { eye, fov, far } = folder.dump('hop').camera;
  expectClose([eye, fov, far], [381.0232, 381.0232, 5.95349, Math.PI / 2, 100], 1e-4);
});

test('a flight by waypoints is a sequence that starts and ends on them', async () => {
  const waypoints = [{ eye: [1, 2, 30] }, { eye: [4, 5, 60], durationMs: 200 }];
  const folder = inGame({ 'glide.json': { waypoints } });
  await folder.view('glide.json', '--no-image');
  expect(folder.list('out')).toHaveLength(3);
  expect(['glide.000000', 'glide.000002'].map((name) => folder.dump(name).camera.eye)).toEqual(
    waypoints.map(({ eye }) => eye),
  );
});
