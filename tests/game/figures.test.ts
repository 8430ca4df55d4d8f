import { expect, test } from 'vitest';
import { checkKnownFigures } from '../../src/game/figures/published.ts';
import { panel, square, tinyMission } from '../support/tiny-game.ts';

const factory = { class: 'FORT', nodes: [{ batches: [panel()] }], plan: { inner: square(5), outer: square(10) } };
const tiny = tinyMission({
  models: { fr_b_plant: factory },
  objects: [{ model: 'fr_b_plant', position: [170, 120, 0] }],
});
const foundIn = (path, edition) =>
  Object.fromEntries(checkKnownFigures({ ...tiny, path }, edition).map(({ what, found }) => [what, found]));

test("a shipped mission's foundations are measured, and what it lacks is found as nothing", () => {
  expect(foundIn('missions/campaign/campaign.00/mission.02/data.tma', 'part 1')).toMatchObject({
    'areas of the inner and outer ring of fr_b_plant': [100, 400],
    'corners of the contour of fr_b_plant': 4,
    'faces cut of fr_b_plant': 1,
    'corners of the contour of gener': null,
  });
});

test('an edition is held only to its own figures', () => {
  const tutorial = 'missions/campaign/campaign.00/mission.02/data.tma';
  expect(foundIn(tutorial, 'part 2')).toEqual({ objects: 1 });
  expect(foundIn(tutorial, '2001 disc')).toEqual({});
  expect(foundIn('missions/autodemo.00/data.tma', '2001 disc')).toMatchObject({ objects: 1 });
  expect(foundIn('missions/autodemo.00/data.tma', 'part 2')).toEqual({});
  expect(foundIn(tiny.path, 'part 1')).toEqual({});
});

test.each([
  ['Tut_1', { 'part 1': true, '2001 disc': false, 'part 2': false }],
  ['Tut_2', { 'part 1': true, '2001 disc': true, 'part 2': false }],
])('the figures of the map %s apply to %o', (name, editions) => {
  const mission = { ...tiny, mapStem: `DATA\\MAPS\\${name}\\land` };
  const applies = Object.keys(editions).map((edition) => [edition, checkKnownFigures(mission, edition).length > 0]);
  expect(Object.fromEntries(applies)).toEqual(editions);
});

test('only the faces cut and the corners of contours are notes', () => {
  const figures = checkKnownFigures({ ...tiny, path: 'missions/campaign/campaign.00/mission.02/data.tma' }, 'part 1');
  expect(figures.filter(({ isNote }) => isNote).map(({ expected }) => expected)).toEqual([29, 13, 24, 5, 40]);
});
