import { expect, test } from 'vitest';
import { resolveRules } from '../../../src/game/rules.ts';
import { expectClose } from '../../support/close.ts';
import { block, tinyMission } from '../../support/tiny-game.ts';

/** One foot is 1 below the unit's origin, and the other 0.5 below and 3 to the east. Its third point is no foot. */
const POINTS = [{ position: [0, 0, -1] }, { position: [3, 0, -0.5] }, { position: [0, 0, -9] }];

/** The floor is at z = 2, and reaches 4 from the hall's middle. */
function missionWith({ vertex, control, rules, count = 1, floor = block([8, 8, 2]) }) {
  const models = {
    hall: { class: 'FORT', nodes: [{ batches: [floor] }], waypoints: [{ position: vertex, node: 0 }] },
    hero: { class: 'BTLU', nodes: [{}], points: POINTS, control: { hullFlags: 4, feet: [0, 1], ...control } },
  };
  const heroes = Array(count).fill({ model: 'hero', host: { id: 7, vertex: 0 } });
  const objects = [...heroes, { model: 'hall', id: 7, position: [100, 100, 0] }];
  return tinyMission({ models, objects }, { rules: resolveRules(rules) });
}

test.each([
  ['up, until its lowest foot is on the floor', { vertex: [0, 0, 2.25] }, 3],
  ['down as well', { vertex: [0, 0, 8] }, 3],
  ['not down while one foot is over nothing', { vertex: [2, 0, 8] }, 8],
  ['not to a floor more than 10 below', { vertex: [0, 0, 12.5] }, 12.5],
  ['not to a floor more than 1 above', { vertex: [0, 0, 0.5] }, 0.5],
  ['not if its first state does not stand', { vertex: [0, 0, 8], control: { hullFlags: 0xc0 } }, 8],
  ['not by points that it lacks', { vertex: [0, 0, 8], control: { feet: [5] } }, 8],
  ['not under floor-contact=off', { vertex: [0, 0, 8], rules: { 'floor-contact': 'off' } }, 8],
])('a unit in a building is moved %s', (_, given, height) => {
  expectClose(missionWith(given).objects[0].placement[14], height, 1e-5);
});

test('under floor-contact=off no further file is read, so that older samples still fit', () => {
  const [on, off] = ['on', 'off'].map((rule) => missionWith({ vertex: [0, 0, 8], rules: { 'floor-contact': rule } }));
  expect(Object.keys(on.files).filter((name) => !(name in off.files))).toEqual(['static.rlb/hero.cpt']);
  expect([on, off].map(({ coverage }) => coverage.floor_contact_approx)).toEqual([1, undefined]);
});

test('the search for floors has a limit', () => {
  const floor = { ...block([8, 8, 2]), indices: Array(60_000).fill(0) };
  expect(() => missionWith({ vertex: [0, 0, 8], floor, control: { feet: Array(500).fill(0) } })).toThrow(
    '(missionFloorTests)',
  );
});
