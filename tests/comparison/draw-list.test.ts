import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { fromAxes, mat4 } from '../../src/core/math.ts';
import { pairFrames } from '../../src/frame/diff/by-geometry/pair-frames.ts';
import { applyEdits, parseEdit } from '../../src/frame/edits.ts';
import { encodePng } from '../../src/image/png.ts';
import { writeBundle } from '../../src/index.ts';
import { collectCases } from '../../src/source/cases.ts';
import { openStill } from '../../src/source/input.ts';
import { LAVA, shoot, shots } from '../commands/compare/shots.ts';
import { drawListOf } from '../generators/draw-list.ts';
import { project } from '../support/in-process.ts';
import { samplePath } from '../trace/recordings.ts';

const drawDifferenceText = ({ object, text }) => (object === null ? text : `${object}: ${text}`);

const DETAILS = ['geometry', 'textured', 'full'];
const folder = project({ 'lava.json': LAVA });
const ours = await openStill(folder.at('lava.json'), { demo: true, wholeReflection: true });
const BUILDING = 'generator #0';

const withDraws = (change) => ({ ...ours, frame: { ...ours.frame, draws: ours.frame.draws.map(change) } });
const edited = (text) => ({ ...ours, frame: applyEdits(ours.frame, [parseEdit(text)]) });
const moved = withDraws((draw) =>
  draw.label.object === BUILDING ? { ...draw, world: draw.world.with(14, draw.world[14] + 2) } : draw,
);
const withEach = (list, change) => ({ ...list, draws: list.draws.map((draw) => ({ ...draw, ...change(draw) })) });

/** With no game, so that textures are known only by name. */
async function pair(list) {
  folder.write('mine.draws.json', list);
  return pairFrames(ours, await openStill(folder.at('mine.draws.json'), {}));
}
const differencesOf = async (list) => (await pair(list)).drawDifferences.map(drawDifferenceText);

async function diff(list, ...flags) {
  folder.write('mine.draws.json', list);
  return (await folder.batch('diff', 'lava.json', 'mine.draws.json', ...flags)).results.cases[0];
}

describe('an engine that draws as we do', () => {
  test.each(DETAILS)('passes with a %s list, whose picture is ours', async (detail) => {
    const result = await diff(drawListOf(ours, detail));
    expect(result).toMatchObject({ status: 'passed', drawDifferences: [], metrics: { differing: 0 }, warnings: [] });
    expect(result.reasons[0]).toMatch(/^no draw difference; all of the draw list's/);
    expect(result.notes.some((note) => /leaves out.*: colors/.test(note))).toBe(detail !== 'full');
  });

  test('passes when it winds and cuts its triangles otherwise, and says nothing of culling', async () => {
    const list = withEach(drawListOf(ours, 'geometry'), ({ positions, indices, view }) => {
      if (view !== 'world') return { indices: indices.flatMap((_, at) => indices[at + 2 - 2 * (at % 3)]) };
      const points = indices.map((vertex) => positions.slice(3 * vertex, 3 * vertex + 3));
      const halves = points.flatMap((a, at) => {
        const [b, c] = points.slice(at + 1, at + 3);
        const middle = at % 3 ? null : a.map((value, i) => (value + b[i]) / 2);
        return middle ? [c, middle, a, c, b, middle] : [];
      });
      return { positions: halves, indices: null };
    });
    const result = await diff(list);
    expect(result).toMatchObject({ status: 'passed', drawDifferences: [] });
    expect(result.metrics.meanError).toBeLessThan(0.5);
  });

  test('passes with its textures as picture files, which have no mip levels', async () => {
    const hull = ours.frame.draws.find(({ label }) => label.material === 'HULL').stages[0].texture;
    const pixels = hull.texels.subarray(0, 4 * hull.width * hull.height);
    const list = withEach(drawListOf(ours, 'full'), ({ texture }) => texture === 'HULL.0' && { texture: 'hull.png' });
    folder.write('hull.png', encodePng({ ...hull, pixels }));
    expect(await diff(list)).toMatchObject({ status: 'passed', metrics: { differing: 0 } });
    folder.write('hull.png', encodePng({ ...hull, pixels: pixels.map((level) => 255 - level) }));
    expect(await differencesOf(list)).toEqual([`${BUILDING}: the texels of HULL.0 differ`]);
  });
});

describe('a bug is named, and nothing else', () => {
  test.each([
    ['no fog', edited('pass=opaque:fog=off'), ['textured', 'full'], /: fog: off in the draw list, on in ours$/],
    [
      'a wrong texture',
      edited('material=HULL:texture=CONCRETE.0'),
      ['textured', 'full'],
      /^generator #0: texture: CONCRETE.0 in the draw list, HULL.0 in ours$/,
    ],
    ['a flipped v', edited('material=HULL:flip=v'), ['textured', 'full'], /^generator #0: .* are flipped in v/],
    ['both flipped', edited('material=HULL:flip=uv'), ['textured', 'full'], /^generator #0: .* flipped in u and v/],
    [
      'coordinates that no one flip gives for all corners',
      withDraws((draw) =>
        draw.label.material === 'HULL' ? { ...draw, uvs: draw.uvs.map((value, at) => (at >> 2) - value) } : draw,
      ),
      ['textured', 'full'],
      /texture coordinates differ by up to/,
    ],
    ['a moved object', moved, DETAILS, /^generator #0: .*moved 2 units, by \(0, 0, 2\), in the draw list/],
    ['a missing object', edited('generator:omit'), DETAILS, /^generator #0: missing from the draw list$/],
    ['dark models', edited('models:gain=0.72'), ['full'], /#\d+: vertex colours are 28% darker in the draw list/],
    ['no blend', edited('pass=clouds:blend=opaque'), ['full'], /^sky: blend: opaque in the draw list, alpha in ours$/],
  ])('%s', async (_, theirs, showing, text) => {
    for (const detail of DETAILS) {
      const { drawDifferences, list } = await pair(drawListOf(theirs, detail));
      const texts = drawDifferences.map(drawDifferenceText);
      expect(
        texts.filter((each) => !text.test(each)),
        detail,
      ).toEqual([]);
      expect([texts.length > 0, list.mistake], detail).toEqual([showing.includes(detail), undefined]);
    }
  });
});

describe('a mistaken convention is named', () => {
  const list = drawListOf(ours, 'full');
  const { clipFromWorld } = ours.frame.draws.find(({ view }) => view.name === 'world').view;
  const seenBy = (matrix) => withEach(list, ({ view }) => view === 'world' && { clipFromWorld: [...matrix] });
  const scaled = (x, y, z, shift = 0) =>
    mat4.multiply(fromAxes([x, 0, 0], [0, y, 0], [0, 0, z], [0, 0, shift]), clipFromWorld);
  const placedBy = (matrix) =>
    withEach(list, ({ world, view }) => view !== 'screen' && { world: [...mat4.multiply(matrix, world)] });
  const OTHER_CULL = { clockwise: 'counter-clockwise', 'counter-clockwise': 'clockwise', none: 'none' };

  test.each([
    ['as (x, -z, y)', placedBy(fromAxes([1, 0, 0], [0, 0, -1], [0, 1, 0], [0, 0, 0]))],
    ['as (x, z, y)', placedBy(fromAxes([1, 0, 0], [0, 0, 1], [0, 1, 0], [0, 0, 0]))],
    ['in the world already', placedBy(mat4.translation([3, 500, 1]))],
    ['clipFromWorld is transposed', seenBy(mat4.transpose(clipFromWorld))],
    ['upside down', seenBy(scaled(1, -1, 1))],
    ['mirrored', seenBy(scaled(-1, 1, 1))],
    ['depth is reversed', seenBy(scaled(1, 1, -1, 1))],
    [
      'field of view is the vertical one',
      { ...list, camera: { ...list.camera, fov: 2 * Math.atan((Math.tan(list.camera.fov / 2) * 72) / 128) } },
    ],
    ['culls the front faces', withEach(list, ({ cull }) => ({ cull: OTHER_CULL[cull] }))],
  ])('%s', async (text, mistaken) => {
    expect((await pair(mistaken)).list.mistake).toContain(text);
  });

  test("OpenGL's range of depth is none", async () => {
    expect(await diff(seenBy(scaled(1, 1, 2, -1)))).toMatchObject({ status: 'passed' });
  });

  test('and fails the case, as does a list that pairs with nothing for no known cause', async () => {
    const [known, unknown] = [
      await diff(seenBy(scaled(1, -1, 1))),
      await diff(
        withEach(list, ({ positions }) => ({ positions: positions.map((value, at) => (7 + (at % 3)) * value) })),
      ),
    ];
    expect(known).toMatchObject({ status: 'changed', reasons: { 1: expect.stringContaining('upside down') } });
    expect(unknown.reasons[1]).toContain('the draw list may show another mission or place');
  });
});

test('the order of draws fails a list only if it leaves nothing out', async () => {
  const reversed = edited('all:order=reversed');
  const [whole, partial] = [await diff(drawListOf(reversed, 'full')), await diff(drawListOf(reversed, 'textured'))];
  expect(whole.reasons.join()).toContain('the order of the draws may differ');
  expect([whole.status, partial.status]).toEqual(['changed', 'passed']);
});

test('a list is paired as either side of diff and of inspect, with another list, and from its bundle', async () => {
  const good = drawListOf(ours, 'geometry');
  const names = ours.frame.draws.filter(({ target }) => target === 'main').map(({ label }) => label.object);
  folder.write('good.draws.json', { ...good, draws: good.draws.map((draw, at) => ({ ...draw, name: names[at] })) });
  folder.write('bad.draws.json', drawListOf(moved, 'textured'));
  await folder.command('replay', 'bad.draws.json', '--bundle', '--no-image', '--out', 'out');
  for (const files of [
    ['bad.draws.json', 'lava.json'],
    ['lava.json', 'out/bad.bundle.zip'],
    ['good.draws.json', 'bad.draws.json'],
  ]) {
    const { drawDifferences } = (await folder.batch('diff', ...files)).results.cases[0];
    expect(
      drawDifferences.map(({ kind }) => kind),
      files.join(),
    ).toEqual(['placement']);
  }
  const { stdout } = await folder.command('inspect', 'bad.draws.json', 'lava.json', '--list');
  expect(stdout).toMatch(/generator #0.*moved 2 units.*in the draw list/s);
});

test('beside our frame, inspect gives a list the textures that only that frame has', async () => {
  folder.write('named.draws.json', drawListOf(ours, 'textured'));
  const warningsOf = async (...files) => (await folder.command('inspect', ...files, '--list', '--demo')).stderr;
  expect(await warningsOf('named.draws.json')).toMatch(/chequer.*WAVES/);
  expect(await warningsOf('named.draws.json', 'lava.json')).not.toMatch(/chequer.*WAVES/);
});

test("a candidate's list is paired alone or beside its picture, and findings come only from a whole picture", async () => {
  const list = drawListOf(edited('generator:omit'), 'geometry');
  const picture = encodePng(await shoot({ edits: ['generator:omit'] }));
  const { compare } = shots(
    { alone: null, both: null, small: null },
    {
      'mine/alone.draws.json': list,
      'mine/both.draws.json': list,
      'mine/both.png': picture,
      'mine/small.draws.json': { ...list, width: 64 },
    },
  );
  const [small, ...good] = (await compare('--candidate', 'mine')).results.cases;
  const [alone, both] = good.toSorted((a, b) => a.name.localeCompare(b.name));
  for (const { drawDifferences, causes, reasons } of [alone, both]) {
    expect(drawDifferences, reasons[0]).toEqual([
      { object: BUILDING, kind: 'missing', text: 'missing from the draw list' },
    ]);
    expect(causes.object[0].name).toBe(BUILDING);
  }
  expect([alone.findings, both.findings.length > 0]).toEqual([undefined, true]);
  expect(small.reasons[0]).toContain('the frame is 64×72; expected 128×72');
  expect((await compare('--candidate', 'mine', '--try', 'texture-filter')).results.cases[0].reasons[0]).toContain(
    'need a screenshot',
  );
});

test("a bundle of a program's own frame is paired by geometry, unless it has our names", async () => {
  const { frame } = edited('material=HULL:flip=v');
  const nameless = frame.draws.map((draw, at) => ({
    ...draw,
    label: { ...draw.label, object: 'mesh', part: `${at}` },
  }));
  folder.write('own.bundle.zip', writeBundle({ ...frame, draws: nameless }));
  folder.write('named.bundle.zip', writeBundle(frame, { hasOurNames: true }));
  const [own] = (await folder.batch('diff', 'lava.json', 'own.bundle.zip')).results.cases;
  const [named] = (await folder.batch('diff', 'lava.json', 'named.bundle.zip')).results.cases;
  expect(own.drawDifferences).toMatchObject([{ object: BUILDING, kind: 'texture' }]);
  expect([named.drawDifferences, named.differences.join()]).toEqual([undefined, expect.stringContaining(BUILDING)]);
  expect(() => writeBundle({ ...frame, draws: [{ ...frame.draws[0], indices: Uint16Array.of(0) }] })).toThrow(
    'the frame: draw 0',
  );
});

test('diff finds a list in a folder, and its HUD is no difference', async () => {
  const list = drawListOf(ours, 'geometry');
  const hud = { pass: 'hud', view: 'screen', positions: [0, 0, 0, 20, 0, 0, 0, 20, 0] };
  const { batch } = project({ 'a/x.json': LAVA, 'b/x.draws.json': { ...list, draws: [...list.draws, hud] } });
  expect((await batch('diff', 'a', 'b')).results.cases).toMatchObject([
    { name: 'x', status: 'passed', hud: [{ pass: 'hud' }], metrics: { differing: 0 } },
  ]);
});

test('folders give their lists, but not as cases where they are those of the candidate', async () => {
  const { batch, command } = project({ 'a/x.json': LAVA, 'a/mine/x.draws.json': drawListOf(moved, 'geometry') });
  const { results } = await batch('compare', 'a', '--candidate', 'a/mine');
  expect(results.cases).toMatchObject([{ name: 'x', drawDifferences: [{ kind: 'placement' }] }]);
  expect((await command('inspect', 'a/x.json', 'a/mine', '--list')).stdout).toMatch(/moved 2 units/);
  expect((await command('inspect', 'a/mine/x.draws.json', 'a/none', '--list')).code).toBe(2);
  expect(collectCases([project({ 'b/y.draws.json': {} }).at('b')]).cases).toMatchObject([{ name: 'y' }]);
});

test('no output replaces a picture that a list names', async () => {
  const png = encodePng(await shoot());
  const list = { ...drawListOf(ours, 'geometry'), defaults: { texture: 'out\\x.render.png' } };
  const { command, at } = project({ 'x.draws.json': list, 'out/x.render.png': png });
  const { code, stderr } = await command('replay', 'x.draws.json', '--out', 'out');
  expect([code, stderr]).toEqual([2, expect.stringContaining('x.render.png')]);
  expect(Buffer.compare(readFileSync(at('out/x.render.png')), png)).toBe(0);
});

test('diff --explain gives the edit that a whole list differs by, and says that it cannot for a partial one', async () => {
  const theirs = edited('models:fog=off');
  const [whole, partial] = [drawListOf(theirs, 'full'), drawListOf(theirs, 'textured')];
  expect((await diff(whole)).findings).toBeUndefined();
  expect((await diff(whole, '--explain')).findings).toMatchObject([
    { remedy: ['--edit', 'models:fog=off'], meanError: expect.closeTo(0, 1) },
  ]);
  expect((await diff(whole, '--edit', 'models:fog=off')).status).toBe('passed');
  expect((await diff(partial, '--explain')).warnings).toEqual([expect.stringContaining('--explain does nothing')]);
});

test('draws that a list has, and then paints over, are not simply called missing', async () => {
  const isGlow = ({ pass }) => Number(pass === 'transparent');
  const draws = ours.frame.draws.toSorted((a, b) => isGlow(b) - isGlow(a));
  const { findings } = await diff(drawListOf({ ...ours, frame: { ...ours.frame, draws } }, 'full'), '--explain');
  expect(findings[0].text).toMatch(/is missing .*among the draws/);
});

test('against a recording, a list is the side that is called ours', async () => {
  const recorded = await openStill(samplePath('plain.trace'), {});
  const solid = recorded.frame.draws.filter(({ inverseW }) => !inverseW);
  folder.write('r.draws.json', drawListOf({ ...recorded, frame: { ...recorded.frame, draws: solid } }, 'geometry'));
  const [result] = (await folder.batch('diff', samplePath('plain.trace'), 'r.draws.json')).results.cases;
  expect(result.notes).toContain('B is called ours, and the other frame the recording');
  expect(result.drawDifferences.filter(({ kind }) => kind !== 'extra')).toEqual([]);
  expect(result.reasonCodes[0].figures.paired).toBeGreaterThan(100);
});
