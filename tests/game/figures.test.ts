import { expect, test } from 'vitest';
import { checkKnownFigures } from '../../src/game/figures/published.ts';
import { briefingTotals } from '../../src/game/figures/views.ts';
import { memoryFolder } from '../../src/game/mission/game-folder.ts';
import { loadMission } from '../../src/game/mission/mission.ts';
import { panel, square, tinyFiles, tinyMission } from '../support/tiny-game.ts';
import { CHASSIS, heroGame, PITCH, turretModel } from '../support/tiny-units.ts';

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

const resultsOf = (mission, path = mission.path) =>
  Object.fromEntries(checkKnownFigures({ ...mission, path }, 'part 1').map(({ what, matches }) => [what, matches]));

/** A turret with the figures that were measured on the hero's, its camera points on nodes 35 and 34. */
function shippedTurret(pitch = PITCH) {
  const { nodes, control, ...rest } = turretModel();
  const filler = { parent: 2, batches: [panel()], otherSlots: { 1: [panel()] } };
  const eye = { parent: 2, otherSlots: { 4: [panel({ material: 1 })] } };
  return {
    ...rest,
    wear: ['PLAIN', 'R_NP11'],
    nodes: [...nodes.slice(0, 4), ...Array(28).fill(filler), ...Array(3).fill({ parent: 2 }), eye],
    points: [
      { node: 35, direction: [0, 0, 1] },
      { node: 34, direction: [0, 1, 0] },
    ],
    control: { ...control, channels: control.channels.with(1, pitch) },
  };
}

test("the hero's turret and a flyer's rotors are held to their figures wherever they are placed", () => {
  const missionWith = (pitch, gain) => {
    const channels = [{ node: 0, frames: [2, 6], ratePerSecond: 7.3 }];
    const flyer = { ...CHASSIS, control: { channels, devices: [{ type: 3, state: -1, gain, channels: [0] }] } };
    const objects = [{ model: 'r_t_02', parts: [{ prototype: 'o_tur_ha_02', attach: 1 }], angles: [0, 0, 1] }];
    return tinyMission({ models: { r_t_02: flyer, o_tur_ha_02: shippedTurret(pitch) }, objects });
  };
  expect(Object.values(resultsOf(missionWith(PITCH, 1)))).toEqual(Array(8).fill(true));
  const modded = Object.entries(resultsOf(missionWith({ ...PITCH, frames: [55, 56] }, 2)));
  expect(modded.flatMap(([what, matches]) => (matches ? [] : what))).toEqual([
    'frames, initial value and span of the pitch of o_tur_ha_02.msh',
    'degrees of pitch at those three frames of o_tur_ha_02.msh',
    'frames and turns a second of the rotors of r_t_02',
  ]);
});

test.each([
  [[0.5], true],
  [[2, 0.5], true],
  [[2], false],
  [[], undefined],
])('turrets whose dishes make %j turns a second match the published one: %s', (rates, matches) => {
  const dishAt = (ratePerSecond) => ({
    ...CHASSIS,
    control: {
      channels: [{ node: 0, frames: [0, 4], ratePerSecond }],
      devices: [{ type: 8, state: 5, gain: 1, channels: [0] }],
    },
  });
  const models = { mine: dishAt(0.5), ...Object.fromEntries(rates.map((rate, at) => [`o_tur_${at}`, dishAt(rate)])) };
  const mission = tinyMission({ models, objects: Object.keys(models).map((model) => ({ model })) });
  expect(checkKnownFigures(mission, 'part 1')).toMatchObject(matches === undefined ? [] : [{ matches, isNote: true }]);
});

test('the first missions are held to their briefing and their start', () => {
  const folder = 'MISSIONS/CAMPAIGN/CAMPAIGN.00';
  const resultsIn = (name, count) => {
    const briefing = Array(count).fill({ eye: [1, 1, 1], target: [0, 0, 0], edgeSeconds: 68.1 / 22 });
    const files = [...tinyFiles(heroGame({ briefing }))].map(([path, bytes]) => [
      path.replace('MISSIONS/Tiny', `${folder}/${name}`),
      bytes,
    ]);
    return resultsOf(loadMission(memoryFolder(new Map(files)), `${folder}/${name}/data.tma`.toLowerCase()));
  };
  const length = 'waypoints and seconds of the briefing';
  expect(resultsIn('Mission.04', 22)).toEqual({ [length]: true, 'a briefing': true });
  expect(resultsIn('Mission.04', 0)).toEqual({ [length]: false, 'a briefing': false });
  expect(resultsIn('Mission.01', 25)).toMatchObject({ [length]: false });
  expect(resultsIn('Mission.02', 1)).toMatchObject({ 'field of view at the start': true });
});

test('the briefings are summed only over a whole campaign', () => {
  const missions = Array.from({ length: 20 }, (_, at) => ({
    path: `MISSIONS/CAMPAIGN/CAMPAIGN.0${at >> 2}/Mission.0${1 + (at % 4)}/data.tma`,
    views: { briefing: at === 0 ? { waypoints: 378, linear: 243, spline: 89, jump: 46, orbits: 11 } : null },
  }));
  const other = { ...missions[0], path: 'MISSIONS/Single.01/data.tma' };
  expect(briefingTotals([...missions, other])).toMatchObject([{ matches: true, isNote: true }]);
  expect(briefingTotals(missions.with(1, missions[0]))).toMatchObject([{ matches: false }]);
  expect(briefingTotals(missions.slice(1))).toEqual([]);
});
