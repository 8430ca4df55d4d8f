import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findReordering, matchSequences } from '../../../src/frame/diff/by-name/sequence-diff.ts';
import type { Dump } from '../../../src/game/dump/schema.ts';
import { drawOf, dumpWith, hash } from '../../support/builders.ts';
import { wordedDifferences } from '../../support/verdicts.ts';

const forest = dumpWith(Array.from({ length: 1000 }, (_, index) => drawOf(`tree ${index}`)));

function after(edit: (dump: Dump) => unknown, before = forest) {
  const edited = structuredClone(before);
  edit(edited);
  return wordedDifferences(before, edited);
}

test.each<[string, (dump: Dump) => unknown, string]>([
  ['an inserted draw', ({ draws }) => draws.splice(3, 0, drawOf('rock')), 'draw 3, rock crown: added to pass opaque'],
  ['a removed draw', ({ draws }) => draws.splice(3, 1), 'draw 3, tree 3 crown: removed from pass opaque'],
  [
    'a draw sent to the end',
    ({ draws }) => draws.push(...draws.splice(3, 1)),
    'draw 999, tree 3 crown: reordered, was draw 3',
  ],
  [
    'a swap of distant draws',
    ({ draws }) => Object.assign(draws, { 5: draws[700], 700: draws[5] }),
    'draw 5, tree 700 crown: swapped with draw 700, tree 5 crown',
  ],
  [
    'a new pipeline key',
    ({ draws }) => Object.assign(draws[212], { pipelineKey: 16 }),
    'draw 212, tree 212 crown: depth write on → off',
  ],
  [
    'a new category, which also moves the draw to another pass',
    ({ draws }) => draws.push({ ...draws.splice(7, 1)[0], pass: 'transparent', pipelineKey: 17 }),
    'draw 999, tree 7 crown: pass opaque → transparent, blend opaque → alpha, depth write on → off',
  ],
  [
    'a new fog distance',
    (dump) => Object.assign(dump, { environment: { fog: { end: 650 } } }),
    'the environment changed: fog.end 700 → 650',
  ],
])('%s is one difference', (_, edit, line) => {
  const { summary, details } = after(edit);
  expect(summary).toEqual([line]);
  expect(details).toHaveLength(1);
});

test.each([
  [
    'another mission',
    ({ mission }) => Object.assign(mission, { path: 'b', files: {} }),
    /^the mission changed: path .* → b$/,
  ],
  ['no mission', (dump) => Object.assign(dump, { mission: null }), /^the mission changed: path/],
  [
    'a file more',
    ({ mission }) => Object.assign(mission.files, { b: hash(1) }),
    /^game files changed: b \(now read\)$/,
  ],
  ['a file less', ({ mission }) => Object.assign(mission, { files: {} }), /: textures.lib\/leaf.0 \(no longer read\)$/],
  ['a counter', ({ coverage }) => Object.assign(coverage, { a: 1 }), /^the coverage changed: a /],
  ['a sound', ({ sounds }) => sounds.push({ name: 'a' }), /^the sounds changed: /],
  [
    'a clear colour',
    ({ camera }) => Object.assign(camera, { clearColor: [1, 0, 0] }),
    /^the views changed: clearColor/,
  ],
  ['a visible object', ({ visibleObjects }) => visibleObjects.push('a'), /^the visible objects changed: a \(new\)$/],
])('%s is named for what it is, in the summary and the details', (_, edit, line) => {
  const { summary, details } = after(edit, dumpWith([drawOf('tree')]));
  expect([summary, details]).toEqual([[expect.stringMatching(line)], [expect.stringMatching(line)]]);
});

test('each removed object has its own line, up to three, and the details have every draw', () => {
  const { summary, details } = after(({ draws }) => draws.splice(0, 5));
  const lines = [0, 1, 2, 3, 4].map((at) => `draw ${at}, tree ${at} crown: removed from pass opaque`);
  expect([summary, details]).toEqual([[...lines.slice(0, 3), 'besides these: 2 draws removed'], lines]);
});

test('one object that goes and another that comes are not one altered draw', () => {
  expect(after(({ draws }) => draws.splice(3, 1, drawOf('rock'))).summary).toEqual([
    'draw 3, tree 3 crown: removed from pass opaque',
    'draw 3, rock crown: added to pass opaque',
  ]);
});

test('a draw of the reflection says so, and the main view leads when both changed alike', () => {
  const both = dumpWith([drawOf('tree', { target: 'offscreen', pass: 'reflection' }), drawOf('tree')]);
  const { summary, details } = after(
    ({ draws }) => draws.map((draw) => Object.assign(draw, { pipelineKey: 16 })),
    both,
  );
  expect(summary).toEqual(['draw 1, tree crown: depth write on → off (and 1 more draw)']);
  expect(details[1]).toMatch(/^draw 0, tree crown in the reflection: depth write on → off/);
});

test('another format of the target changes the frame, though no draw does', () => {
  expect(after(({ device }) => Object.assign(device, { depthBits: 16 }))).toMatchObject({
    summary: ["the targets' formats changed: depthBits 32 → 16"],
    changesFrame: true,
  });
});

test('a changed texture names the file, then one draw for all that use it', () => {
  const { summary } = after(({ mission, draws }) => {
    mission.files['textures.lib/leaf.0'] = hash(9);
    for (const draw of draws) draw.textures[0].hash = hash(9);
  });
  expect(summary).toEqual([
    'game files changed: textures.lib/leaf.0',
    'draw 0, tree 0 crown: the texels of LEAF.0 changed (and 999 more draws)',
  ]);
});

test('another saved game is named first, and not the files that only its objects need', () => {
  const { summary } = after(({ mission, environment }) => {
    environment.savedGame = { hash: hash(7), clockMs: 5 };
    mission.files['bases.rlb/hull.msh'] = hash(8);
    mission.files['textures.lib/leaf.0'] = hash(9);
  });
  expect(summary).toEqual([`the saved game changed: none → ${hash(7)}`, 'game files changed: textures.lib/leaf.0']);
});

test('a moved object leads with the move, ahead of earlier draws that were only relit', () => {
  const { summary } = after(({ draws }) => {
    for (const index of [1, 2, 40]) draws[index].hashes.colors = hash(9);
    draws[40].matrices.world = [1, 0, 0, 0, 1, 0, 0, 0, 1, 3, 0, -0.5];
    draws[40].sortKey = 13;
  });
  expect(summary[0]).toBe('draw 40, tree 40 crown: moved by (3, 0, -0.5)');
});

test('another phase leads with the clock, and its consequences take one line', () => {
  const { summary } = after((dump) => {
    dump.clocks.atmosphereSeconds = 396;
    dump.environment = { fog: { end: 699 } };
    for (const draw of dump.draws) draw.hashes.colors = hash(9);
  });
  expect(summary).toEqual(['the clocks changed: atmosphereSeconds 395 → 396', 'as a result: 1,000 draws altered']);
});

test('two values one float apart are printed apart', () => {
  const { summary } = after(({ camera }) => Object.assign(camera, { near: 0.5 + 2 ** -24 }));
  expect(summary).toEqual(['the camera changed: near 0.5 → 0.50000006']);
});

test('a change to any one value outside the targets is reported', () => {
  const leaves = (value: object): string[][] =>
    Object.entries(value).flatMap(([key, member]) =>
      typeof member === 'object' && member ? leaves(member).map((path) => [key, ...path]) : [[key]],
    );
  const small = dumpWith([drawOf('tree')]);
  for (const path of leaves(small).filter((keys) => !keys.includes('world'))) {
    const { summary, changesFrame } = after((dump) => {
      const owner = path.slice(0, -1).reduce<object>((value, key) => Reflect.get(value, key), dump);
      Reflect.set(owner, path.at(-1), typeof Reflect.get(owner, path.at(-1)) === 'string' ? 'other' : 12_345);
    }, small);
    expect(summary.length > 0, path.join('.')).toBe(path[0] !== 'targets');
    if (path[0] === 'draws' && path[2] !== 'index') expect(changesFrame, path.join('.')).toBe(true);
  }
});

test('whatever is not reported as added, removed or reordered keeps its order', () => {
  const keys = fc.array(fc.constantFrom(...'abcdefgh'), { maxLength: 12 });
  fc.assert(
    fc.property(keys, keys, (old, now) => {
      const { removed, added, matches } = matchSequences(old, now);
      const { swaps, moves } = findReordering(matches);
      const reordered = [...swaps.flat(), ...moves];
      const kept = (side: string[], gone: number[]) => side.filter((_, index) => !gone.includes(index));
      expect(kept(old, [...removed, ...reordered.map((match) => match.before)])).toEqual(
        kept(now, [...added, ...reordered.map((match) => match.after)]),
      );
      expect(removed.filter((index) => added.some((other) => now[other] === old[index]))).toEqual([]);
    }),
  );
});
