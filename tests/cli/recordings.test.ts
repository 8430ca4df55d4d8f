import { readFileSync } from 'node:fs';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { parseCapture } from '../../src/game/camera/capture.ts';
import { readBundle } from '../../src/game/dump/bundle.ts';
import { measureLevels } from '../../src/image/metrics.ts';
import { readPng } from '../../src/image/png.ts';
import { RECORDING_COVERAGE_REASONS } from '../../src/trace/counters.ts';
import { projectedOnCpu, recordFrame } from '../generators/frame-recording.ts';
import { Recorder } from '../generators/recorder.ts';
import { StreamWriter, snappyFile } from '../generators/trace-stream.ts';
import { INSTALL, readJson } from '../support/cli.ts';
import { project, run, tinyCapture } from '../support/in-process.ts';
import {
  AS_THE_GAME_COPIES,
  drawScene,
  quad,
  sampleBundle,
  sampleBytes,
  samplePath,
  saved,
} from '../trace/recordings.ts';

const PLAIN = samplePath('plain.trace');
const BUNDLE = samplePath('plain.bundle.zip');
const plain = sampleBundle('plain');

/** Each frame is a scene on another shade of blue, which tells the frames apart. */
function tinyRecording(frameCount = 3, draw = drawScene) {
  const recorder = new Recorder();
  for (let frame = 0; frame < frameCount; frame++) {
    recorder.clear(frame);
    draw(recorder);
    recorder.flip();
  }
  return snappyFile(recorder.take());
}

const dumpIn = ({ cwd }, name) => readJson(`${cwd}/out/${name}.frame.json`);

describe('replay', () => {
  test.each(['plain', 'water', 'same-but-reordered', 'changed'])(
    "draws %s within half a level of Wine's picture, with no game folder",
    async (name) => {
      const { code, cwd, stderr } = await run(['replay', samplePath(`${name}.trace`)]);
      expect(code, stderr).toBe(0);
      const [expected, actual] = [samplePath(`${name}.png`), `${cwd}/out/${name}.render.png`].map(readPng);
      expect(measureLevels({ expected, actual }).meanError).toBeLessThan(0.5);
    },
  );

  test('gives the same frame from every container, and names it without the endings', async () => {
    const names = { gzip: 'a.trace.gz', brotli: 'b.trace.br', zstd: 'c.trace.zst' };
    const files = Object.entries(names).map(([kind, name]) => [`in/${name}`, sampleBytes(`containers/${kind}.trace`)]);
    const { command, read } = project({ ...Object.fromEntries(files), 'in/d.trace': sampleBytes('plain.trace') });
    expect((await command('in', '--no-image')).code).toBe(0);
    expect(new Set([...'abcd'].map((name) => read(`out/${name}.frame.json`))).size).toBe(1);
  });

  test('takes the last scene unless --frame names another, and says which it took', async () => {
    const folder = project({ 'game.trace': tinyRecording() });
    const taken = async (name, ...flags) => {
      const { results, stderr } = await folder.batch('replay', 'game.trace', '--no-image', ...flags);
      return [results.frames[0].index, dumpIn(folder, name).camera.clearColor[2], stderr.includes('is frame 2 of')];
    };
    expect([await taken('game'), await taken('game-frame0', '--frame', '0')]).toEqual([
      [2, 2, true],
      [0, 0, false],
    ]);
  });

  test('warns of a crash, and keeps the last whole frame', async () => {
    const outcome = await run(['replay', samplePath('containers/cut.trace'), '--no-image']);
    expect(outcome.stderr).toMatch(/^warning: .*cut.trace: the recording is cut short after 2 whole frames/);
    expect([outcome.code, dumpIn(outcome, 'cut').environment.recording.frame]).toEqual([0, 1]);
  });

  test('counts and explains what it cannot reproduce', async () => {
    const drawLines = (recorder) => recorder.draw(quad([0, 0, 4, 4]), undefined, 2);
    const recording = tinyRecording(1, (recorder) => [drawScene, drawLines].map((draw) => draw(recorder)));
    const { stderr } = await project({ 'game.trace': recording }).command('replay', 'game.trace', '--no-image');
    const reason = RECORDING_COVERAGE_REASONS.recording_draw_skipped;
    expect(stderr).toContain(`render_coverage recording_draw_skipped=1 (${reason})`);
    expect(stderr).toMatch(/warning: game.trace: .*points or lines/);
  });

  test('--bundle cuts out a frame that replays to the same files', async () => {
    const { command, snapshot } = project({ 'game.trace': tinyRecording() });
    await command('replay', 'game.trace', '--frame', '1', '--bundle');
    await command('replay', 'out/game-frame1.bundle.zip', '--bundle', '--out', 'again');
    expect(Object.keys(snapshot('out'))).toHaveLength(3);
    expect(snapshot('again')).toEqual(snapshot('out'));
  });

  test('a frame that is asked for by number has files of its own, alone, in a batch and in a suite', async () => {
    const cases = [0, 1].map((frame) => ({ capture: 'game.trace', frame }));
    const { command, list } = project({ 'game.trace': tinyRecording(), 'suite.json': { cases } });
    await command('replay', 'game.trace', '--frame', '1', '--bundle', '--no-image', '--no-dump');
    await command('*.trace', '--frame', '2', '--no-image');
    await command('replay', 'game.trace', '--no-image');
    await command('suite.json', '--no-image');
    expect(list('out').sort()).toEqual([
      'game-frame0.frame.json',
      'game-frame1.bundle.zip',
      'game-frame1.frame.json',
      'game-frame2.frame.json',
      'game.frame.json',
    ]);
  });

  test('--save-capture writes the camera, which draws the same objects in the mission', async () => {
    const folder = project();
    await folder.command('replay', PLAIN, '--no-image', '--save-capture');
    await folder.command('out/plain.capture.json', '--no-image', '--atmosphere-seconds', '150', '--out', 'ours');
    const { camera, visibleObjects } = readJson(folder.at('ours/plain.capture.frame.json'));
    expect(camera.eye).toEqual([62, 62, 35].map((value) => expect.closeTo(value, 4)));
    expect(visibleObjects).toEqual(plain.facts.visibleObjects);
  });

  test('--save-capture keeps the border around the viewport', async () => {
    const path = saved(recordFrame(plain.frame, { camera: plain.facts.camera, border: 30 }));
    const { cwd, stdout } = await run(['replay', path, '--no-image', '--no-dump', '--save-capture']);
    const { viewport, screen } = parseCapture(readFileSync(`${cwd}/${stdout.trim().replace('wrote ', '')}`), 'it');
    expect([viewport, screen]).toEqual([
      { left: 0, top: 30, width: 640, height: 480 },
      { width: 640, height: 540 },
    ]);
  });

  test('--list-frames lists the whole frames', async () => {
    const { batch, command } = project({ 'game.trace': tinyRecording(2) });
    expect((await command('game.trace', '--list-frames')).stdout).toMatch(/^frame .*\n0 .*yes\n1 .*the default\n$/);
    const { results } = await batch('replay', 'game.trace', '--list-frames');
    expect([results.frames.length, results.defaultFrame]).toEqual([2, 1]);
  });

  test('--survey prints no path, in either form, and writes nothing', async () => {
    const { command, list } = project({ 'secret/place.trace': sampleBytes('containers/cut.trace') });
    const [text, json] = [
      await command('replay', 'secret/place.trace', '--survey'),
      await command('replay', 'secret/place.trace', '--survey', '--json'),
    ];
    expect(text.stdout).toMatch(/cut short[\s\S]*DrawIndexedPrimitive/);
    expect(JSON.parse(json.stdout)).toMatchObject({ schema: 'fparkan-survey-v1', frameCount: 2 });
    expect([text, json].map(({ stdout, stderr }) => stdout + stderr).join()).not.toMatch(/secret|place|\.exe/);
    expect(list('.')).toEqual(['secret/place.trace']);
  });
});

describe('a refusal names its cause', () => {
  const openGl = new StreamWriter();
  openGl.call('glClear', [0x4000]);
  const { command } = project({
    'game.trace': tinyRecording(),
    'gl.trace': snappyFile(openGl.take()),
    'notes.trace': 'these are some notes of mine',
    'shot.json': tinyCapture(),
    'game.trace.xz': Buffer.from('fd377a585a000004', 'hex'),
    'game.7z': Buffer.from('377abcaf271c0004', 'hex'),
    'game.zip': zipSync({ 'game.trace': tinyRecording() }),
    'a.png': sampleBytes('plain.png'),
  });
  test.each([
    ['replay gl.trace', 'OpenGL'],
    ['replay notes.trace', 'not a recording of apitrace'],
    ['replay game.trace.xz', 'unpack it with xz -d'],
    ['replay game.zip', 'unpack it first'],
    ['replay game.zip --list-frames', 'unpack it first'],
    ['replay game.7z', 'an archive, which must be unpacked first'],
    ['replay gone.trace', 'gone.trace: no such file'],
    ['replay gone.trace --survey', 'gone.trace: no such file'],
    ['replay game.trace --frame 3', 'the whole frames are 0 to 2'],
    ['replay game.trace --frames 2', '--frames would change the scene'],
    ['replay game.trace --rule stars=off', '--rule would change the scene'],
    ['replay game.trace --size 8x8', 'is drawn at 16×16 only'],
    ['replay game.trace --save-sample', 'has no sample'],
    ['replay game.trace --save-capture', 'camera stood (no draw has the depth range'],
    ['replay game.trace --survey --frame 1', 'does not use --frame'],
    ['replay game.trace --list-frames --bundle', 'does not use --bundle'],
    ['replay shot.json --survey', 'shot.json is a capture; expected a recording'],
    ['--survey', '--survey takes one recording'],
    ['shot.json --frame 1', '--frame chooses a frame of a recording, and shot.json is a capture'],
    ['--demo --frame 1', '--frame chooses a frame of a recording, and none is given'],
    ['compare notes.trace --mission 9 --json', 'the game has no mission "9"'],
    ['diff a.png a.png --frame 1', '--frame chooses a frame of a recording'],
  ])('%s', async (line, cause) => {
    const { code, stderr } = await command(...line.split(' '));
    expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
  });
});

test("inspect lists a recording's draws, gives a pixel's history, and writes its page", async () => {
  const { batch, list } = project({ 'game.trace': tinyRecording() });
  const { results } = await batch('inspect', 'game.trace', '--frame', '1', '--list', '--pixel', '8,8', '--html');
  expect(results.draws.map(({ pass }) => pass)).toEqual(['scene']);
  expect(results.pixel).toMatchObject({ clearColor: [0, 0, 1], color: [255, 255, 255], owner: 0 });
  expect(list('out')).toEqual(['game-frame1.frame.html']);
});

test("check holds a recording's frames to goldens, and a suite chooses them", async () => {
  const cases = [0, 1].map((frame) => ({ capture: 'game.trace', name: `at-${frame}`, frame }));
  const { check, write } = project({ 'game.trace': tinyRecording(), 'suite.json': { cases } });
  await check('suite.json', '--update');
  expect((await check('suite.json')).statuses).toEqual({ 'at-0': 'passed', 'at-1': 'passed' });
  write('suite.json', { cases: cases.with(1, { ...cases[1], frame: 2 }) });
  expect((await check('suite.json')).statuses).toEqual({ 'at-0': 'passed', 'at-1': 'changed' });
});

test('each frame that check is given by number has a golden of its own', async () => {
  const { check } = project({ 'game.trace': tinyRecording() });
  await check('game.trace', '--frame', '0', '--update');
  expect((await check('game.trace', '--frame', '1', '--update')).statuses).toEqual({ 'game-frame1': 'new' });
  expect((await check('game.trace', '--update')).statuses).toEqual({ game: 'new' });
  expect((await check('game.trace', '--frame', '0')).statuses).toEqual({ 'game-frame0': 'passed' });
});

describe('diff', () => {
  const diff = async (...args) => {
    const folder = project();
    const { results, code, stderr } = await folder.batch('diff', ...args, '--no-html');
    return { ...results.cases[0], code, stderr };
  };

  test.each(['plain', 'water'])('finds no draw difference between %s and its bundle', async (name) => {
    const result = await diff(samplePath(`${name}.bundle.zip`), samplePath(`${name}.trace`));
    expect(result).toMatchObject({ code: 0, status: 'passed', drawDifferences: [], hud: [] });
  });

  test.each(AS_THE_GAME_COPIES)('finds none between %s and the bundle of water', async (name) => {
    const result = await diff(samplePath('water.bundle.zip'), samplePath(`${name}.trace`));
    expect(result).toMatchObject({ code: 0, status: 'passed', drawDifferences: [], hud: [] });
  });

  test('finds only the HUD in same-but-reordered, and leaves its pixels out', async () => {
    const { code, drawDifferences, hud, metrics } = await diff(BUNDLE, samplePath('same-but-reordered.trace'));
    expect([code, drawDifferences, hud.length]).toEqual([0, [], 4]);
    expect([metrics.largest, 640 * 480 - metrics.pixels]).toEqual([1, 160 * 32 + 64 * 64 + 6 * 6]);
  });

  test('takes the HUD for no difference when it is the first of two recordings that has it', async () => {
    const { code, drawDifferences, hud, metrics } = await diff(samplePath('same-but-reordered.trace'), PLAIN);
    expect([code, drawDifferences, hud.length]).toEqual([0, [], 4]);
    expect([metrics.largest, 640 * 480 - metrics.pixels]).toEqual([1, 160 * 32 + 64 * 64 + 6 * 6]);
  });

  const truth = JSON.parse(sampleBytes('changed.truth.json')).changed.map(({ object }) => object);
  const kinds = ['state', 'placement', 'missing', 'vertex-colour', 'state'];
  const planted = truth.map((object, at) => `${object} ${kinds[at]}`).sort();
  const foundIn = ({ drawDifferences }) => drawDifferences.map(({ object, kind }) => `${object} ${kind}`).sort();

  test('gives the five differences of changed in every report, and report keeps them', async () => {
    const { command, read, batch } = project();
    const changed = samplePath('changed.trace');
    const { code, stdout } = await command('diff', BUNDLE, changed, '--junit', 'j.xml', '--markdown', 's.md');
    expect([code, foundIn(JSON.parse(read('out/diff/results.json')).cases[0])]).toEqual([1, planted]);
    for (const text of [stdout, read('j.xml'), read('s.md').replaceAll('\\', '')])
      for (const object of truth) expect(text).toContain(`${object}: `);
    expect(foundIn((await batch('report', 'out/diff', '--out', 'joined')).results.cases[0])).toEqual(planted);
  });

  test('takes the recording first, or a bundle that was cut from it', async () => {
    const { command, at } = project();
    await command('replay', samplePath('changed.trace'), '--bundle', '--no-image');
    expect(foundIn(await diff(at('out/changed.bundle.zip'), BUNDLE))).toEqual(planted);
  });

  test('gives each option to the side that takes it, and objects with the same words one line', async () => {
    const capture = samplePath('plain.capture.json');
    const flags = ['--root', INSTALL, '--frame', '0', '--rule', 'texture-filter=bilinear', '--no-html'];
    const { stdout } = await run(['diff', capture, PLAIN, ...flags]);
    expect(stdout.match(/mip filter.*/g)).toEqual(['mip filter: linear in the recording, point in ours']);
    expect(stdout).toMatch(/ and \d+ more: mip filter/);
  });

  test('takes a sample as our side', async () => {
    const { command, at } = project();
    await command(samplePath('plain.capture.json'), '--no-image', '--save-sample');
    const result = await diff(
      at('out/plain.capture.sample.json'),
      PLAIN,
      '--root',
      INSTALL,
      '--rule',
      'fog-by-blend=fx',
    );
    expect(result).toMatchObject({ code: 0, drawDifferences: [] });
  });

  test('passes 16-bit textures in a projected world, unless an option asks for equal pixels', async () => {
    const path = saved(recordFrame(projectedOnCpu(plain.frame), { has16BitTextures: true }));
    const result = await diff(BUNDLE, path);
    expect([result.code, result.drawDifferences, result.metrics.differing > 0]).toEqual([0, [], true]);
    expect([
      (await diff(BUNDLE, path, '--strict')).code,
      (await diff(BUNDLE, path, '--max-difference', '1')).code,
    ]).toEqual([1, 1]);
  });

  test('with --pixels-only and a limit, lists the draws and lets the pixels decide', async () => {
    const result = await diff(BUNDLE, samplePath('changed.trace'), '--pixels-only', '--max-mean-error', '10');
    expect([result.code, foundIn(result)]).toEqual([0, planted]);
  });

  test('holds our frame to the viewport of a recording with a border', async () => {
    const drawHud = (recorder) => recorder.draw(quad([0, 20, 10, 20]), undefined, 5);
    const { code, hud, metrics } = await diff(BUNDLE, saved(recordFrame(plain.frame, { border: 30, drawHud })));
    expect([code, hud.map(({ rect }) => rect)]).toEqual([0, [[0, 20, 10, 20]]]);
    // Half of the HUD lies in the border.
    expect([metrics.pixels, metrics.largest <= 1]).toEqual([640 * 480 - 100, true]);
  });

  test('draws the recording without a HUD that covers it', async () => {
    const drawHud = (recorder) => recorder.draw(quad([0, 0, 640, 480], 0xff010203), undefined, 5);
    const { metrics, notes } = await diff(BUNDLE, saved(recordFrame(plain.frame, { drawHud })));
    expect([metrics.pixels, metrics.differing]).toEqual([640 * 480, 0]);
    expect(notes).toContainEqual(expect.stringContaining('the HUD changes 100% of the picture'));
  });

  test('reports frames of two sizes, with their pictures', async () => {
    const { results } = await project().batch('diff', BUNDLE, samplePath('water.trace'));
    expect(results.cases[0]).toMatchObject({ status: 'changed', view: expect.any(String) });
    expect(results.cases[0].reasons).toContain('the size changed: 640×480 → 400×300');
  });

  test('warns that a dump of ours cannot be paired', async () => {
    const { command, at } = project();
    await command('replay', BUNDLE, '--no-image');
    expect((await diff(at('out/plain.frame.json'), PLAIN)).stderr).toContain('warning: a dump holds no geometry');
  });

  test('suspects another mission when few triangles pair', async () => {
    const bent = (draw) => ({
      ...draw,
      stages: [],
      combiner: 'diffuse',
      positions: draw.positions.map((value, i) => value + (i % 7)),
    });
    const { reasons } = await diff(BUNDLE, saved(recordFrame({ ...plain.frame, draws: plain.frame.draws.map(bent) })));
    expect(reasons).toContainEqual(expect.stringContaining('another mission'));
  });

  test('finds nothing between a recording and the bundle that was cut from it', async () => {
    const { command, at } = project();
    const path = samplePath('same-but-reordered.trace');
    await command('replay', path, '--bundle', '--no-image');
    const cut = at('out/same-but-reordered.bundle.zip');
    expect(readBundle(readFileSync(cut), cut).frame.draws).toHaveLength(173);
    expect(await diff(cut, path)).toMatchObject({ code: 0, drawDifferences: [], metrics: { differing: 0 } });
  });
});
