import { expect, test } from 'vitest';
import { transformPoint } from '../../../src/core/math.ts';
import { SavedClass, writeSav } from '../../../src/demo/writers/sav.ts';
import { missionOfSave } from '../../../src/game/mission/saved-game.ts';
import { heightsAt } from '../../../src/game/mission/terrain/ground.ts';
import { resolveRules } from '../../../src/game/rules.ts';
import { checkSampleFits } from '../../../src/game/sample/saved-sample.ts';
import { expectClose } from '../../support/close.ts';
import { captureAt, drawsOf, frameOf, panel, sampleOf, square, tinyMission } from '../../support/tiny-game.ts';

const body = [{ batches: [panel()] }];
const GAME = {
  models: {
    rock: { nodes: body },
    hut: { class: 'FORT', nodes: body, plan: { inner: square(10), outer: square(14) } },
    tank: { class: 'BTLU', nodes: [...body, { parent: 0, keys: [{ translation: [0, 0, 3] }] }] },
    turret: { class: 'EXTO', nodes: [{}, { parent: 0, batches: [panel()] }] },
    engine: { class: 'INTO', nodes: body },
  },
  objects: [{ model: 'rock', position: [50, 50, 0] }],
};
const CAMERA = captureAt([200, 150, 5]);
const HALF = Math.SQRT1_2;

const saveOf = (objects, missionFolder = 'missions/tiny/') => ({
  name: 'slot7.sav',
  bytes: writeSav({ missionFolder, clockMs: 61_000, objects }),
});
const missionWith = (objects, rules) => tinyMission(GAME, { save: saveOf(objects), rules: resolveRules(rules) });
const rock = (fields) => ({ class: SavedClass.Scenery, prototype: 'rock', ...fields });

test("a save's objects replace all of the mission's, in file order, and the same parts are drawn", () => {
  const parts = ['engine', 'turret'].map((prototype, i) => ({ prototype, id: 5 - i, attach: 1 }));
  const tank = { class: SavedClass.Unit, prototype: 'TANK', position: [200, 200, 1], parts };
  const mission = missionWith([{ class: SavedClass.Round }, tank, rock({ position: [205, 200, 0] })]);
  const described = frameOf(mission, CAMERA);
  expect(described.facts.visibleObjects).toEqual(['TANK #0', 'rock #1']);
  expect(drawsOf(described, 'TANK').map(({ world }) => world.slice(12, 15))).toEqual([
    [200, 200, 1],
    [200, 200, 4],
  ]);
  expect(described.facts.coverage).toMatchObject({ saved_object_state_approx: 2, saved_round_skipped: 1 });
  expect(described.facts.coverage).not.toHaveProperty('render_object_lifecycle_stub');
  expect(described.facts.environment.savedGame).toMatchObject({ clockMs: 61_000 });
});

test.each(['transposed', 'mirrored'])('the quaternion (0.70711, 0, 0, −0.70711) takes +X to +Y when %s', (tilt) => {
  const [{ placement }] = missionWith([rock({ rotation: [HALF, 0, 0, -HALF] })], { 'save-tilt': tilt }).objects;
  expectClose(transformPoint(placement, [1, 0, 0]), [0, 1, 0], 1e-6);
});

test.each([
  ['transposed', [0, 1, 0]],
  ['mirrored', [0, -1, 0]],
])('under save-tilt=%s a quarter turn about X takes +Z to %j', (tilt, up) => {
  const [{ placement }] = missionWith([rock({ rotation: [HALF, HALF, 0, 0] })], { 'save-tilt': tilt }).objects;
  expectClose(transformPoint(placement, [0, 0, 1]), up, 1e-6);
});

test('scenery takes its saved scale and position, and a unit no scale', () => {
  const placed = { position: [10, 20, 30], scale: [2, 3, 4] };
  const { objects } = missionWith([rock(placed), { class: SavedClass.Unit, prototype: 'tank', ...placed }]);
  expect(objects.map(({ placement }) => transformPoint(placement, [1, 1, 1]))).toEqual([
    [12, 23, 34],
    [11, 21, 31],
  ]);
});

test('a saved building cuts the ground and keeps its height', () => {
  const { objects, terrain } = missionWith([{ class: SavedClass.Building, prototype: 'hut', position: [150, 150, 7] }]);
  expect([objects[0].placement[14], heightsAt(terrain.ground, 150, 150)]).toEqual([7, []]);
});

test('a save names its mission, and is refused in another', () => {
  const save = saveOf([], 'MISSIONS\\Campaign\\Mission.01\\');
  expect(missionOfSave(save.bytes, save.name)).toBe('missions/campaign/mission.01/data.tma');
  expect(() => tinyMission(GAME, { save })).toThrow(/slot7.sav was saved in missions\/campaign.*tiny/);
});

test('a sample fits only the save that it was taken with', () => {
  const [plain, saved, other] = [
    tinyMission(GAME),
    missionWith([rock()]),
    missionWith([rock({ position: [1, 0, 0] })]),
  ];
  const check = (taken, given) => () => checkSampleFits(sampleOf(taken, CAMERA), given, 'a.json');
  expect(check(saved, saved)).not.toThrow();
  expect(check(saved, plain)).toThrow(/with a saved game .* --save/);
  expect(check(saved, other)).toThrow(/with another saved game/);
  expect(check(plain, saved)).toThrow(/leave out --save/);
});
