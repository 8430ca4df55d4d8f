import { expect, test } from 'vitest';
import { redrawOf } from '../../src/comparison/redraw.ts';
import { Trials } from '../../src/comparison/trials.ts';
import { searchObjects } from '../../src/explain/object-search.ts';
import { evaluate } from '../../src/explain/search.ts';
import { loadInput } from '../../src/source/input.ts';
import { shoot } from '../commands/compare/shots.ts';
import { demoCapture, readJson } from '../support/cli.ts';
import { project } from '../support/in-process.ts';

/** The claims of the search for objects alone, where the screenshot was drawn with `truth`. */
async function claimsOf(name, truth) {
  const capture = { ...readJson(demoCapture(name)), viewport: [0, 0, 240, 135], geometry_projection: null };
  const scene = await loadInput(project({ 'a.json': capture }).at('a.json'));
  const options = { demo: true };
  const search = {
    target: { picture: await shoot({ capture, ...truth }), adjustments: {} },
    redraw: redrawOf(new Trials(scene), options, await scene.still(options)),
    hasBudget: () => true,
  };
  return (await searchObjects(search, await evaluate(search, []))).claims;
}

test('objects that have all moved alike are a camera', async () => {
  expect(await claimsOf('noon', { moveCamera: [3, 0, 0] })).toMatchObject([
    { kind: 'camera', change: { moveCamera: [expect.closeTo(3, 1), 0, 0] } },
  ]);
});

test('a tree, which writes no depth, is found in another place', async () => {
  const by = [expect.closeTo(-8, -0.3), expect.closeTo(8, -0.3), expect.closeTo(0, 0)];
  expect(await claimsOf('dusk', { moveObjects: [{ object: '206', by: [-8, 8, 0] }] })).toMatchObject([
    { change: { moveObjects: [{ object: '206', by }] } },
  ]);
});
