import { expect, test } from 'vitest';
import { checkKnownFigures, editionOf } from '../../src/game/figures/published.ts';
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

test('the sequel is told by its folder and has figures of its own, and an unknown mission has none', () => {
  expect(
    ['CAMPAIGN', 'Campaign'].map((folder) => editionOf([`MISSIONS/${folder}/CAMPAIGN.00/Mission.02/data.tma`])),
  ).toEqual(['part 1', 'part 2']);
  expect(foundIn('missions/campaign/campaign.00/mission.02/data.tma', 'part 2')).toEqual({ objects: 1 });
  expect(foundIn(tiny.path, 'part 1')).toEqual({});
});
