import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFile } from '../../../../src/core/write.ts';
import { packGame } from '../../../../src/demo/pack.ts';
import { buildCatalogue } from '../../../../src/demo/world/catalogue.ts';
import { craterMission } from '../../../../src/demo/world/crater.ts';
import { dumpOf } from '../../../../src/game/dump/dump.ts';
import { openStill } from '../../../../src/source/input.ts';
import { drawOf, dumpWith, hash } from '../../../support/builders.ts';
import { demoCapture, scratch } from '../../../support/cli.ts';
import { wordedDifferences } from '../../../support/verdicts.ts';

const at = (x) => ({ matrices: { world: [1, 0, 0, 0, 1, 0, 0, 0, 1, x, 0, 0], view: 'world' } });

/** Firs at these places, numbered in order, and their shadows. The last one smokes, with particles that its name seeds. */
function wood(...places) {
  const last = `fir #${places.length - 1}`;
  const sum = places.reduce((total, x) => total + x);
  const atlas = { name: 'shadow atlas', hash: hash(sum % 10), address: 'clamp', filter: 'trilinear' };
  return {
    ...dumpWith([
      drawOf('shadows', { pass: 'shadow', textures: [atlas] }),
      ...places.map((x, number) => drawOf(`fir #${number}`, at(x))),
      drawOf(last, { source: { object: last, part: 'smoke (effect 0.0)' }, ...at(places.length / 10) }),
    ]),
    environment: { pointLights: places.map((x) => ({ position: [x, 0, 0] })) },
  };
}

const summaryOf = (before, after) => wordedDifferences(before, after).summary;

test('deleting one object is one removal, although the later ones are renumbered', () => {
  expect(summaryOf(wood(1, 2, 4, 8), wood(1, 4, 8))).toEqual([
    'draw 2, fir #1 crown: removed from pass opaque',
    'besides these: 2 draws altered',
  ]);
});

test('inserting one is one addition', () => {
  expect(summaryOf(wood(1, 4, 8), wood(1, 2, 4, 8))[0]).toBe('draw 2, fir #1 crown: added to pass opaque');
});

test('an object that was renumbered and moved as well is still the same object', () => {
  expect(summaryOf(wood(1, 2, 4, 8, 16), wood(2, 5, 8, 16)).slice(0, 2)).toEqual([
    'draw 2, fir #1 crown: moved by (1, 0, 0)',
    'draw 1, fir #0 crown: removed from pass opaque',
  ]);
});

test('a changed shadow atlas is an effect of a move, and is named only when nothing else changed', () => {
  const before = { ...wood(1, 2), environment: {} };
  const after = { ...wood(1, 3), environment: {} };
  expect(summaryOf(before, after)).toEqual([
    'draw 2, fir #1 crown: moved by (1, 0, 0)',
    'besides these: 1 draw altered',
  ]);
  expect(summaryOf(before, { ...before, draws: before.draws.with(0, after.draws[0]) })).toEqual([
    'draw 0, shadows crown: the texels of shadow atlas changed',
  ]);
});

test('a building that is deleted from a real mission is one removal, with its light, its sparks and its ground', async () => {
  const crater = craterMission(buildCatalogue());
  const dumpOfGame = async (placements) => {
    const root = scratch();
    for (const [path, produce] of packGame([{ ...crater, placements }])) writeFile(join(root, path), produce());
    return dumpOf(await openStill(demoCapture('lava'), { root }), null);
  };
  expect(summaryOf(await dumpOfGame(crater.placements), await dumpOfGame(crater.placements.slice(1)))).toEqual([
    expect.stringMatching(/^game files changed/),
    expect.stringMatching(/^draw \d+, generator #0 .*: removed/),
    expect.stringMatching(/^besides these/),
  ]);
});

test('the ground around a building that was only renumbered is neither added nor removed', () => {
  const ground = (number) =>
    dumpWith([drawOf('terrain', { source: { object: 'terrain', part: `foundation of habitat #${number} run 0` } })]);
  expect(wordedDifferences(ground(4), ground(3)).changesFrame).toBe(false);
});

test('the ground around one building is not taken for that of another, which had its number', () => {
  const ground = (first) =>
    dumpWith(
      ['a', 'b'].map((digit, at) => {
        const source = { object: 'terrain', part: `foundation of habitat #${first + at} run 0` };
        const draw = drawOf('terrain', { source });
        return { ...draw, hashes: { ...draw.hashes, positions: digit.repeat(16) } };
      }),
    );
  expect(wordedDifferences(ground(4), ground(3)).changesFrame).toBe(false);
});
