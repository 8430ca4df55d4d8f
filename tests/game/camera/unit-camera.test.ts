import { expect, test } from 'vitest';
import { SavedClass, writeSav } from '../../../src/demo/writers/sav.ts';
import { gameViewOf } from '../../../src/game/camera/game-views.ts';
import { outsideCamera, unitCamera } from '../../../src/game/camera/unit-camera.ts';
import { parseGameViewName } from '../../../src/game/camera/view-schemas.ts';
import { placementMatrix } from '../../../src/game/mission/pose.ts';
import { DEFAULT_RULES } from '../../../src/game/rules.ts';
import { posesAt } from '../../../src/game/sample/poses.ts';
import { expectClose } from '../../support/close.ts';
import { tinyMission } from '../../support/tiny-game.ts';
import { CHASSIS, heroGame, turnKeys, turretModel, unitAt } from '../../support/tiny-units.ts';

function viewOf(mission, name, more) {
  const view = gameViewOf(mission, { name: parseGameViewName(name), ...more }, DEFAULT_RULES);
  const poses = posesAt(mission, 0, { viewer: view.viewer });
  return { ...view, ...view.path(0, poses), poses };
}

const degrees = (radians) => (180 * radians) / Math.PI;
/** To the right of +Y, and upwards. */
const anglesOf = ({ forward: [x, y, z] }) => [degrees(Math.atan2(x, y)), degrees(Math.asin(z))];
const MISSION = tinyMission(heroGame());
/** Frame 55.545454 of keys at −30.5° and 24.4°. */
const LEVEL = -0.5545;

test('the eye is a control point, and the axes are the directions of two', () => {
  const center = { node: 0, position: [0, 0.16, 0.8], direction: [0, 0, 1] };
  const rig = { component: 0, center, target: { node: 0, direction: [0, 2, 0] }, fov: 1.2 };
  const { eye, forward, right, up, ...lens } = unitCamera(rig, [
    [placementMatrix([10, 20, 30], [0, 0, Math.PI / 2], [1, 1, 1])],
  ]);
  expectClose([eye, forward, right, up], [9.84, 20, 30.8, -1, 0, 0, 0, 1, 0, 0, 0, 1], 1e-5);
  expect(lens).toEqual({ near: 0.5, far: 700, fov: 1.2 });
});

test('place 0 behind a unit of radius 2 at (10, 20, 5), which faces +X', () => {
  const own = { eye: [10, 20, 5], forward: [1, 0, 0], fov: 0.2 };
  expectClose(outsideCamera(own, 0, 2, false).eye, [5.3947, 18.05291, 4.7], 1e-4);
  expectClose(outsideCamera(own, 2, 2, true).eye, [10 - 9 * Math.cos(0.2), 20 + 9 * Math.sin(0.2), 5.9], 1e-4);
  expectClose(outsideCamera(own, 0, 2, false).fov, 1.3, 1e-6);
});

test("the outside camera's radius is half the diagonal of the root's box", () => {
  const eye = [200 - 3.75 * Math.sin(0.4), 100.16 - 3.75 * Math.cos(0.4), 2.876 - 0.225];
  expectClose(viewOf(MISSION, 'outside:hero:3').eye, eye, 1e-3);
});

test("the start is the view of the first hero of a player's clan", () => {
  const heroes = [0, 7, 1, 1].map((clan) => unitAt([200, 100, 0], { clan, isHero: true }));
  const { viewer, eye, notes } = viewOf(
    tinyMission(heroGame({ objects: [unitAt([0, 0, 0], { clan: 1 }), ...heroes] })),
    'start',
  );
  expect([viewer.object, notes]).toEqual([3, ['this is the view of chassis #3; chassis #4 may be the hero too']]);
  expectClose(eye, [200, 100.16, 2.876], 1e-4);
});

test("in a saved game the hero is the first unit with his root's prototype", () => {
  const parts = [{ prototype: 'turret', id: 1, parent: 0, attach: 1 }];
  const saved = (prototype, position) => ({
    class: SavedClass.Unit,
    prototype,
    parts,
    position,
    rotation: [0, 0, 0, 1],
  });
  const objects = [saved('other', [1, 1, 0]), saved('CHASSIS', [50, 60, 7])];
  const save = { name: 'a.sav', bytes: writeSav({ missionFolder: 'missions/tiny/', objects }) };
  const view = viewOf(tinyMission(heroGame({ models: { other: CHASSIS } }), { save }), 'start', { aim: [-90, 0] });
  // He faces −Y, and turns left about his origin.
  expectClose([view.eye, anglesOf(view)], [50.16, 60, 9.876, 90, LEVEL], 0.01);
});

test.each([
  [-90, -30.5, ['--aim: chassis #1 aims up only from -30° to 80°']],
  [-30, -30.5, []],
  [25, 24.4, []],
  [80, 79.4, []],
])("aimed up by %i°, the hero's turret looks up by %f°", (up, pitch, warnings) => {
  const view = viewOf(MISSION, 'start', { aim: [0, up] });
  expectClose(anglesOf(view), [0, pitch], 0.02);
  expect(view.warnings).toEqual(warnings);
});

test('aiming sideways turns the turret of a unit, and all of the hero', () => {
  const [unit, hero] = ['unit:0', 'start'].map((name) => viewOf(MISSION, name, { aim: [90, 0] }));
  expectClose([anglesOf(unit), anglesOf(hero)], [90, LEVEL, 90, LEVEL], 0.02);
  const hullHeading = ({ poses, viewer }) => poses[viewer.object][0][0].slice(4, 6);
  expectClose([hullHeading(unit), hullHeading(hero)], [0, 1, 1, 0], 1e-6);
});

test('a turret that hangs under a flyer aims the same way as an upright one', () => {
  const nodes = CHASSIS.nodes.with(1, { parent: 0, keys: turnKeys([0, 1, 0], [180]) });
  const game = heroGame({ models: { chassis: { ...CHASSIS, nodes } } }, { flags: 0, upward: [0, 0, -1] });
  const view = viewOf(tinyMission(game), 'unit:0', { aim: [40, -50] });
  expectClose(anglesOf(view), [40, -50 - LEVEL], 0.1);
  expect(view.up[2]).toBeGreaterThan(0);
});

test('free look turns the camera to the right and then up, and moves nothing', () => {
  const [ahead, aside] = [undefined, [90, 30]].map((look) => viewOf(MISSION, 'start', { look }));
  const mixed = (a, b) => ahead.right.map((value, i) => a * value + b * ahead.up[i]);
  expectClose([aside.forward, aside.right], [mixed(Math.sqrt(0.75), 0.5), ahead.forward.map((x) => -x)], 1e-6);
  expect([aside.eye, aside.poses]).toEqual([ahead.eye, ahead.poses]);
});

test('a control file of the early layout gives the usual field of view and an upright turret', () => {
  const turret = turretModel({ fov: 0.4, flags: 0 });
  const early = { ...turret, control: { ...turret.control, layout: 'early' } };
  const view = viewOf(tinyMission(heroGame({ models: { turret: early } })), 'start', { aim: [0, 25] });
  expectClose([view.fov, anglesOf(view)], [1.3, 0, 24.4], 0.02);
});

test.each([
  [{ cameraPoints: [0, 2] }, 'on its part "turret", names control point 2, which the part lacks: it has 2'],
  [{ cameraPoints: [-1, 1] }, 'names control point -1'],
  [{ upward: [0, -3, 0] }, 'the camera of chassis #1 has no axes: its two points are parallel'],
  [{ fov: 0 }, 'has the field of view 0'],
])('a camera with %j is refused', (turret, message) => {
  expect(() => viewOf(tinyMission(heroGame({}, turret)), 'start')).toThrow(message);
});
