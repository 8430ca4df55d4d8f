import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import fc from 'fast-check';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { safeFileNames } from '../../../src/commands/inspect/textures.ts';
import { compareFrames } from '../../../src/commands/inspect/two-frames.ts';
import { faultOfName, foldName } from '../../../src/core/file-names.ts';
import { LIMITS } from '../../../src/core/limits.ts';
import { writeBundle } from '../../../src/frame/bundle.ts';
import { NO_FACTS } from '../../../src/frame/dump.ts';
import { dumpOf } from '../../../src/game/dump/dump.ts';
import { readPng } from '../../../src/image/png.ts';
import { readRecordedFrame } from '../../../src/trace/recording.ts';
import { frame, rectangle, reds, stage } from '../../gpu/scenes.ts';
import { bundleOf, labelled, mirroredScene } from '../../support/bundles.ts';
import { project } from '../../support/in-process.ts';
import { sampleBytes, samplePath } from '../../trace/recordings.ts';

const folderWith = (frames) =>
  project(Object.fromEntries(Object.entries(frames).map(([name, scene]) => [`${name}.zip`, bundleOf(scene)])));

test("--until inside the reflection shows the reflection's own target, in pictures and histories", async () => {
  const folder = folderWith({ lake: mirroredScene() });
  const { results, stderr } = await folder.batch('inspect', 'lake.zip', '--until', '0');
  const [color, reflection] = ['color', 'reflection'].map((kind) => readPng(folder.at(results.files[kind])));
  expect([color.width, color.height, reds(color)]).toEqual([8, 8, [255]]);
  expect(color).toEqual(reflection);
  expect(stderr).toContain('draw 0 is in the reflection');

  const { pixel } = (await folder.batch('inspect', 'lake.zip', '--until', '1', '--pixel', '1,1')).results;
  expect([pixel.fragments.map(({ draw }) => draw), pixel.color, pixel.owner]).toEqual([[0, 1], [0, 255, 0], 1]);
  const outside = await folder.command('inspect', 'lake.zip', '--until', '1', '--pixel', '9,1');
  expect([outside.code, outside.stderr]).toEqual([2, expect.stringContaining('outside the reflection, which is 8×8')]);
});

test('--list gives the chosen draws with their numbers, and writes nothing', async () => {
  const folder = folderWith({ lake: mirroredScene() });
  const { stdout } = await folder.command('inspect', 'lake.zip', '--list', '--pass', 'water');
  expect(stdout.split('\n').map((line) => line.split(/ {2,}/))).toEqual([
    ['draw', 'pass', 'object', 'part', 'triangles', 'blend', 'material', 'textures'],
    ['3', 'water', 'lake', 'surface', '2', 'opaque', 'WATER', 'reflection'],
    [''],
  ]);
  expect(folder.list('')).toEqual(['lake.zip']);
});

test.each([
  [['--pass', 'reflection'], [0, 1], 8],
  [['--pass', 'reflection', '--object', 'oak'], [1], 8],
  [['--object', 'oak'], [1, 4, 5], mirroredScene().width],
])('%j lists the draws %j, and shows the reflection only if it has them all', async (flags, numbers, width) => {
  const folder = folderWith({ lake: mirroredScene() });
  const { results } = await folder.batch('inspect', 'lake.zip', ...flags, '--list', '--picture', 'color');
  expect(results.draws.map(({ draw }) => draw)).toEqual(numbers);
  expect(readPng(folder.at(results.files.color)).width).toBe(width);
});

test('--list of two frames gives the draws that differ, even of an object that only one has', async () => {
  const before = mirroredScene();
  const after = { ...before, draws: before.draws.toSpliced(4, 1).with(2, { ...before.draws[2], fogColor: [1, 2, 3] }) };
  const folder = folderWith({ before, after });
  const list = async (...flags) =>
    (await folder.batch('inspect', 'before.zip', 'after.zip', '--list', ...flags)).results;
  expect((await list()).differences).toMatchObject([
    { kind: 'altered', draws: [[2], [2]], changes: ['fog colour (0, 0, 0) → (1, 2, 3)'] },
    { kind: 'removed', draws: [[4], []], name: 'oak #1 trunk' },
  ]);
  expect((await list('--material', 'BARK')).differences).toMatchObject([{ kind: 'removed' }]);
  expect((await folder.command('inspect', 'before.zip', 'after.zip')).stderr).toContain('only with --html or --list');
});

test('--export-textures writes every level with its alpha, inside its folder, whatever the names', async () => {
  const shapes = ['../../escape', 'NUL.0', 'leaf.0', 'LEAF.0', 'leaf.0'].map((name, index) => {
    const { texture, ...sampling } = stage(2, (x, _, level) => [index, x, level, 7], { levelCount: 2 });
    return { combiner: 'modulate', stages: [{ ...sampling, texture: { ...texture, name } }] };
  });
  const folder = folderWith({ a: frame(shapes) });
  const { results, stderr } = await folder.batch('inspect', 'a.zip', '--export-textures');
  const names = ['_._.._escape.png', '_NUL.0.png', 'leaf.0.png', 'LEAF.0-2.png', 'leaf.0-3.png'];
  expect(results.textures.map(({ files }) => basename(files[0]))).toEqual(names);
  expect(folder.list('out').sort()).toEqual(
    names.flatMap((name) => [`a.textures/${name}`, `a.textures/mip1/${name}`]).sort(),
  );
  const texels = (path) => [...PNG.sync.read(readFileSync(folder.at(path))).data];
  expect(results.textures[3].files.map(texels)).toEqual([
    [3, 0, 0, 7, 3, 1, 0, 7, 3, 0, 0, 7, 3, 1, 0, 7],
    [3, 0, 1, 7],
  ]);
  expect(stderr).toContain('do not publish');
});

test('no texture is written over a screenshot', async () => {
  const folder = folderWith({ lake: mirroredScene() });
  for (const ending of ['png', 'json']) folder.write(`out/lake.textures/test.${ending}`, 'mine');
  const before = folder.snapshot('out');
  expect((await folder.command('inspect', 'lake.zip', '--export-textures', '--html')).code).toBe(2);
  expect(folder.snapshot('out')).toEqual(before);
});

test('texture files have names that every system holds and tells apart', () => {
  const awkward = fc.constantFrom(
    '',
    '.',
    '..',
    'con',
    'COM¹.0',
    'a',
    'A',
    'a-2',
    'a/b',
    'a\\b',
    'é',
    'e\u0301',
    '𝔸'.repeat(99),
  );
  fc.assert(
    fc.property(fc.array(fc.oneof(awkward, fc.string({ unit: 'binary' })), { size: 'medium' }), (names) => {
      const files = safeFileNames(names);
      expect(files.filter((file) => faultOfName(file) || /^[.-]|\//.test(file))).toEqual([]);
      expect(new Set(files.map(foldName)).size).toBe(names.length);
    }),
  );
});

test.each([
  ['pageFragments', 100],
  ['pageTextureBytes', 10],
])('a page past %s is refused', async (limit, lowered) => {
  const scene = frame([
    { ...labelled('a', 'b'), points: rectangle(-2, 2, 2, -2), stages: [stage(2, () => [0, 0, 0, 0])] },
  ]);
  const [folder, usual] = [folderWith({ scene }), LIMITS[limit]];
  LIMITS[limit] = lowered;
  const { code, stderr } = await folder
    .command('inspect', 'scene.zip', '--html')
    .finally(() => (LIMITS[limit] = usual));
  expect([code, stderr, folder.list('out')]).toEqual([2, expect.stringContaining(`(${limit})`), []]);
});

test('a recorded frame is paired with ours, either way round, and takes our names under its own numbers', async () => {
  const recorded = await readRecordedFrame(samplePath('changed.trace'));
  const bundle = writeBundle(recorded.frame, dumpOf(recorded, null));
  const folder = project({ 'ours.zip': sampleBytes('plain.bundle.zip'), 'game.zip': bundle });
  const list = async (...args) => (await folder.batch('inspect', ...args, '--list')).results.differences;
  const [forth, back] = [await list('ours.zip', 'game.zip'), await list('game.zip', 'ours.zip')];
  const { changed } = JSON.parse(sampleBytes('changed.truth.json'));
  expect(forth.map(({ name }) => name).sort()).toEqual(changed.map(({ object }) => object).sort());
  expect(back).toEqual(forth.map((each) => ({ ...each, draws: each.draws.toReversed() })));
  expect(forth.filter(({ draws }) => draws[1].length === 0)).toMatchObject([{ kind: 'missing' }]);
  expect(await list('ours.zip', 'game.zip', '--object', 'terrain')).toMatchObject([{ name: 'terrain', kind: 'state' }]);
});

test('a recorded draw that holds two objects stays one draw, and is the partner of both', () => {
  const corners = [rectangle(-1, 1, -0.5, 0), rectangle(0.5, 1, 1, 0)];
  const ours = frame(corners.map((points, index) => ({ ...labelled('opaque', `oak #${index}`, 'crown'), points })));
  const merged = { points: corners.flat(), indices: [0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7] };
  const theirs = frame([{ ...labelled('scene', 'scene', 'call 9'), ...merged }]);
  const { frames, comparison } = compareFrames(
    { frame: ours, facts: NO_FACTS },
    { frame: theirs, facts: { ...NO_FACTS, environment: { recording: {} } } },
  );
  expect(frames[1].draws).toMatchObject([
    {
      pass: 'opaque',
      label: { object: 'oak #0', part: 'and 1 more object (call 9)' },
      indices: theirs.draws[0].indices,
    },
  ]);
  expect(comparison).toMatchObject({ differences: [], partners: [[0, 0], [1]] });
});
