import { expect, test } from 'vitest';
import { column } from '../../../src/core/math.ts';
import { SavedClass, writeSav } from '../../../src/demo/writers/sav.ts';
import { resolveRules } from '../../../src/game/rules.ts';
import { expectClose } from '../../support/close.ts';
import { captureAt, gridLand, panel, sampleOf, tinyMission } from '../../support/tiny-game.ts';

// The ground rises by 3 in 4 along +X, so its normal is (−0.6, 0, 0.8).
const NORMAL = [-0.6, 0, 0.8];
const UP = [0, 0, 1];

const gameOf = (modelClass, hullFlags, object = {}) => ({
  land: gridLand({ heightAt: (x) => 0.75 * x }),
  models: { m: { class: modelClass, nodes: [{ batches: [panel()] }], control: { hullFlags } } },
  objects: [{ model: 'm', position: [120, 150, 91], ...object }],
});
const sampleUnder = (rule, mission, options) =>
  sampleOf(mission, captureAt([0, 0, 9]), { rules: resolveRules({ 'ground-tilt': rule }), ...options });

test.each([
  ['off', 'BTLU', 0x30, UP],
  ['units', 'BTLU', 0x30, NORMAL],
  ['units', 'STAT', 0x30, UP],
  ['all', 'STAT', 0x30, NORMAL],
  ['all', 'BTLU', 0x30, NORMAL],
  ['all', 'BTLU', 0xc0, UP],
  ['all', 'BTLU', 0x10, UP],
  ['all', 'BTLU', 0x400030, UP],
  ['all', 'BTLU', undefined, UP],
  ['all', 'FORT', 0x30, UP],
])('under ground-tilt=%s the up of a %s with the hull flags %s is %j', (rule, modelClass, hullFlags, up) => {
  const { poses, coverage } = sampleUnder(rule, tinyMission(gameOf(modelClass, hullFlags)));
  expectClose(column(poses[0][0][0], 2), up, 1e-6);
  expect(coverage.ground_tilt_approx).toBe(up === UP ? undefined : 1);
});

test.each([{}, { animationFps: 10 }])(
  'an object turns by the shortest arc, and keeps its origin and scale, with %j',
  (options) => {
    const mission = tinyMission(gameOf('STAT', 0x30, { angles: [0, 0, Math.PI / 2], scale: [2, 2, 2] }));
    const world = sampleUnder('all', mission, options).poses[0][0][0];
    // Its X axis lies along the slope's contour, which is the axis of the turn.
    expectClose(
      [0, 1, 2, 3].map((axis) => column(world, axis)),
      [
        [0, 2, 0],
        [-1.6, 0, -1.2],
        [-1.2, 0, 1.6],
        [120, 150, 91],
      ],
      1e-5,
    );
  },
);

test('an object off the map, or of a saved game, is not tilted', () => {
  const objects = [{ class: SavedClass.Unit, prototype: 'm', position: [120, 150, 91] }];
  const save = { name: 'a.sav', bytes: writeSav({ missionFolder: 'missions/tiny/', objects }) };
  const missions = [
    tinyMission(gameOf('BTLU', 0x30, { position: [-5, 0, 0] })),
    tinyMission(gameOf('BTLU', 0x30), { save }),
  ];
  expect(missions.map((mission) => column(sampleUnder('all', mission).poses[0][0][0], 2))).toEqual([UP, UP]);
});
