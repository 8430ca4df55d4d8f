/** Runs that must not end green while something in them was not judged. */
import { unzipSync, zipSync } from 'fflate';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { encodePng } from '../../src/image/png.ts';
import { recordFrame } from '../generators/frame-recording.ts';
import { snappyFile } from '../generators/trace-stream.ts';
import { flat } from '../support/builders.ts';
import { bundleOf } from '../support/bundles.ts';
import { project, tinyCapture } from '../support/in-process.ts';
import { sampleBundle, sampleBytes } from '../trace/recordings.ts';

const { frame, facts } = sampleBundle('plain');
const shrunk = (draws) => ({ ...frame, width: 64, height: 48, draws });
const [whole, half] = [frame.draws, frame.draws.slice(0, 40)].map(shrunk);
const recordingOf = (scene) => snappyFile(recordFrame(scene, { camera: facts.camera }).take());

describe('a folder that gains a file of another kind', () => {
  test('still has its recordings checked', async () => {
    const { check, write } = project({ 'in/a.trace': recordingOf(whole) });
    await check('in', '--update');
    write('in/b.bundle.zip', bundleOf(whole));
    await check('in', '--update');
    write('in/a.trace', recordingOf(half));
    expect((await check('in')).statuses).toEqual({ a: 'changed', b: 'passed' });
  });

  test('judges a recording and not the bundle that was once cut from it, nor a zip of something else', async () => {
    const { check, write } = project({ 'in/a.trace': recordingOf(whole) });
    await check('in', '--update');
    write('in/a.bundle.zip', bundleOf(whole));
    write('in/old.zip', zipSync({ 'notes.txt': new Uint8Array(1) }));
    expect((await check('in')).statuses).toEqual({ a: 'passed' });
    write('in/a.trace', recordingOf(half));
    expect((await check('in')).statuses).toEqual({ a: 'changed' });
  });

  test.each(['logo.png', 'a.png', 'a.render.png'])('still has its bundles diffed beside %s', async (name) => {
    const png = encodePng(flat(2, 2, 0));
    const { batch } = project({
      'x/a.bundle.zip': bundleOf(whole),
      'y/a.bundle.zip': bundleOf(half),
      [`x/${name}`]: png,
      [`y/${name}`]: png,
    });
    const { code, results } = await batch('diff', 'x', 'y');
    expect([code, results.counts.changed, results.counts.passed]).toEqual([1, 1, 1]);
  });
});

describe('a file that a folder must not pass over', () => {
  const LFS_POINTER = 'version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 5\n';

  test('is a bundle that was packed again in another order, or emptied', async () => {
    const { check, write } = project({ 'in/a.zip': bundleOf(whole), 'in/b.zip': bundleOf(whole) });
    await check('in', '--update');
    write(
      'in/a.zip',
      zipSync(
        Object.fromEntries(
          Object.entries(unzipSync(bundleOf(half)))
            .sort()
            .reverse(),
        ),
      ),
    );
    write('in/b.zip', '');
    expect((await check('in')).statuses).toEqual({ a: 'changed', b: 'error' });
  });

  test.each([
    ['check', 'x', '--golden', 'gold', '--update'],
    ['diff', 'x', 'y'],
  ])('is a packed recording that Git did not fetch, in %s', async (...args) => {
    const files = ['x', 'y'].flatMap((side) => [
      [`${side}/a.bundle.zip`, bundleOf(half)],
      [`${side}/b.trace.gz`, LFS_POINTER],
    ]);
    const { code, results } = await project(Object.fromEntries(files)).batch(...args);
    expect([code, results.cases[0].reasons[0]]).toEqual([2, expect.stringContaining('git lfs pull')]);
  });

  test('is one whose namesake in another folder has a dump or a screenshot', async () => {
    const { batch, command, write } = project({ 'f.bundle.zip': bundleOf(half) });
    for (const [side, variant] of [
      ['x', 0],
      ['y', 1],
    ]) {
      await command('f.bundle.zip', '--no-image', '--out', `${side}/day`);
      write(`${side}/night/f.bundle.zip`, bundleOf(variant ? half : whole));
      write(`${side}/day/c.json`, tinyCapture());
      write(`${side}/day/c.png`, encodePng(flat(2, 2, 0)));
      write(`${side}/night/c.json`, tinyCapture(variant));
    }
    const { statuses } = await batch('diff', 'x', 'y');
    expect(statuses).toEqual({ 'day/f': 'passed', 'day/c.png': 'passed', 'night/f': 'changed', 'night/c': 'changed' });
  });
});

describe('a recording with the same draws', () => {
  const diffOf = async (ours, theirs) =>
    (await project({ 'a.zip': bundleOf(ours), 'b.trace': theirs }).batch('diff', 'a.zip', 'b.trace')).results.cases[0];

  test('fails where their order changes the picture', async () => {
    const painted = frame.draws.map((draw) => ({ ...draw, pipeline: { ...draw.pipeline, depth: null } }));
    const { status, drawDifferences, reasons } = await diffOf(
      shrunk(painted),
      recordingOf(shrunk(painted.toReversed())),
    );
    expect([status, drawDifferences]).toEqual(['changed', []]);
    expect(reasons[1]).toContain('the order of the draws may differ');
  });

  test('passes where only textures of 16 bits do', async () => {
    const cut = new Map();
    const to4444 = (texture) => ({
      ...texture,
      hash: `${texture.hash}16`,
      texels: texture.texels.map((byte) => 17 * (byte >> 4)),
    });
    const draws = frame.draws.map((draw) => ({
      ...draw,
      stages: draw.stages.map((stage) => {
        if (!cut.has(stage.texture)) cut.set(stage.texture, to4444(stage.texture));
        return { ...stage, texture: cut.get(stage.texture) };
      }),
    }));
    const { status, metrics } = await diffOf(whole, recordingOf(shrunk(draws)));
    expect([status, metrics.largest > 8]).toEqual(['passed', true]);
  });

  test('passes where they were only regrouped', async () => {
    expect((await diffOf(frame, sampleBytes('same-but-reordered.trace'))).status).toBe('passed');
  });
});

describe('two pictures that differ only in alpha', () => {
  const pngOf = (alphas) => {
    const png = new PNG({ width: alphas.length, height: 1 });
    png.data.set(alphas.flatMap((alpha) => [9, 9, 9, alpha]));
    return PNG.sync.write(png);
  };
  const { batch } = project({
    'a.png': encodePng(flat(2, 1, 9)),
    'b.png': pngOf([255, 250]),
    'c.png': pngOf([255, 255]),
  });
  const diffOf = async (...args) => (await batch('diff', ...args)).results.cases[0];

  test('are changed', async () =>
    expect(await diffOf('a.png', 'b.png')).toMatchObject({
      status: 'changed',
      reasons: ['in alpha, 1 pixel (50%) differs by up to 5 levels, within 1×1 at 1,0'],
    }));

  test.each([
    [['a.png', 'c.png'], 'passed'],
    [['a.png', 'b.png', '--mask', '1,0,1,1'], 'passed'],
    [['a.png', 'b.png', '--max-difference', '5'], 'passed'],
    [['a.png', 'b.png', '--max-difference', '4'], 'changed'],
  ])('under %j are %s', async (args, status) => expect((await diffOf(...args)).status).toBe(status));
});

test('a capture that is cut off in both folders of diff is an error, and other broken JSON is not', async () => {
  const cut = Buffer.from(JSON.stringify(tinyCapture()).slice(0, 200));
  const files = { 'same.png': encodePng(flat(2, 1, 9)), 'cut.json': cut, 'settings.json': '{ // mine\n}' };
  const { batch, write } = project();
  for (const [name, content] of Object.entries(files)) for (const side of 'ab') write(`${side}/${name}`, content);
  expect((await batch('diff', 'a', 'b')).statuses).toEqual({ cut: 'error', 'same.png': 'passed' });
});

test('a suite that is a bare list is read, beside another argument too', async () => {
  const { check } = project({
    'a.json': tinyCapture(0),
    'b.json': tinyCapture(1),
    'list.json': ['b.json', { capture: 'b.json', name: 'c' }],
  });
  expect((await check('a.json', 'list.json')).statuses).toEqual({ a: 'new', b: 'new', c: 'new' });
});

test('a list with goldens that is no longer a suite fails, beside another argument too', async () => {
  const { check, write } = project({ 'a.json': tinyCapture(0), 'b.json': tinyCapture(1), 'list.json': ['b.json'] });
  await check('a.json', 'list.json', '--update');
  write('list.json', [{ captur: 'b.json' }]);
  expect((await check('a.json', 'list.json')).statuses).toEqual({ a: 'passed', b: 'error' });
});

test.each([
  [['--list-missions', '--orbit', '5', '--bundle'], '--list-missions does not use --orbit'],
  [['--list-rules', '--list-missions'], '--list-rules does not use --list-missions'],
  [['--list-objects', '--save-sample'], '--list-objects does not use --save-sample'],
  [['--list-rules', 'a.json'], '--list-rules takes no file'],
  [['--list-objects', 'a.json', 'b.json'], '--list-objects takes one file at most'],
  [['replay', 'a.trace', '--survey', '--rule', 'stars=on'], '--survey does not use --rule'],
])('%j is refused', async (args, message) => {
  expect(await project().command(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
