import { expect, test } from 'vitest';
import { roomsHolding } from '../../../src/game/mission/rooms.ts';
import { RULE_NAMES, resolveRules, ruleOf } from '../../../src/game/rules.ts';
import { captureAt, drawsOf, frameUnder, panel, sampleOf, sunnyDay, tinyMission } from '../../support/tiny-game.ts';

const [CELL, ROOM] = [0x4, 0x5];
const [DOORWAY, OPEN] = [0x108, 0x148];

const SIDES = {
  floor: [0, 1, 3, 2],
  ceiling: [4, 6, 7, 5],
  south: [0, 4, 5, 1],
  north: [2, 3, 7, 6],
  west: [0, 2, 6, 4],
  east: [1, 5, 7, 3],
};

/** The box from (0, 0, 0) to (4, 4, 3), facing inwards. */
function box(...without) {
  const positions = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((i) => [4 * (i & 1), 2 * (i & 2), i & 4 ? 3 : 0]);
  const quads = Object.entries(SIDES).flatMap(([name, quad]) => (without.includes(name) ? [] : [quad]));
  return { positions, indices: quads.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]), flags: 0x2 };
}

const AT = [200, 200, 0];
const at = ([x, y, z]) => [200 + x, 200 + y, z];
const gameOf = (nodes, { model, object, ...rest } = {}) => ({
  models: {
    fort: { class: 'FORT', nodes, ...model },
    gun: { class: 'EXTO', nodes: [{}, { parent: 0, batches: [panel()] }] },
  },
  objects: [{ model: 'fort', position: AT, ...object }],
  ...rest,
});
const oneRoom = (shell, flags = ROOM) => [{ flags: CELL }, { parent: 0, flags, batches: [shell] }];

function roomsAt(game, eye) {
  const { objects, initialPoses } = tinyMission(game);
  return roomsHolding(objects[0], initialPoses[0], eye);
}

test.each([
  [[], [1]],
  [['ceiling'], [1]],
  [['floor'], [1]],
  [['floor', 'ceiling'], []],
])('a box without %j holds (1, 2, 1) in the rooms %j', (without, rooms) => {
  expect(roomsAt(gameOf(oneRoom(box(...without))), at([1, 2, 1]))).toEqual(rooms);
});

test('a room holds no point above or beside it, and turns with its building', () => {
  expect(
    [
      [1, 2, 3.5],
      [4.5, 2, 1],
    ].map((eye) => roomsAt(gameOf(oneRoom(box())), at(eye))),
  ).toEqual([[], []]);
  const turned = gameOf(oneRoom(box()), { object: { angles: [0, 0, Math.PI / 2] } });
  expect(
    [
      [-2, 1, 1],
      [1, 2, 1],
    ].map((eye) => roomsAt(turned, at(eye))),
  ).toEqual([[1], []]);
});

test('a room is a node other than 0, of a building, with both flags', () => {
  const others = [
    gameOf(oneRoom(box(), 0x4)),
    gameOf(oneRoom(box(), 0x1)),
    gameOf([{ flags: ROOM, batches: [box()] }]),
    gameOf(oneRoom(box()), { model: { class: 'STAT' } }),
  ];
  expect(others.map((game) => roomsAt(game, at([1, 2, 1])))).toEqual([[], [], [], []]);
});

/** A portal whose first vertex is the origin, and which is seen from both sides. */
const portal = (flags, link) => ({ positions: [0, 0, 0, 1, 0, 0, 0, 0, 1], flags: flags | 0x2, link });
const wall = panel({ y: 3, flags: 0x2 });

const HOUSE = gameOf(
  [
    { name: 'outside', flags: CELL, batches: [wall, portal(DOORWAY, 1), portal(OPEN, 99)] },
    { name: 'hall', parent: 0, flags: ROOM, batches: [box(), portal(OPEN, 2)] },
    { name: 'cellar', parent: 0, flags: ROOM, batches: [wall] },
    { name: 'door', parent: 2, batches: [wall] },
    { name: 'sealed', parent: 1, flags: ROOM, batches: [wall] },
    { name: 'mast', parent: 4, flags: CELL, batches: [wall] },
  ],
  {
    object: { parts: [{ prototype: 'gun', attach: 3 }] },
    model: { control: { onLoad: [{ action: 3, args: [2], effect: 'lamp' }] } },
    effects: {
      lamp: {
        commands: [
          { kind: 'sprite', material: 'PLAIN', position: { from: [0, 3, 0] } },
          { kind: 'light' },
          { kind: 'sound', sound: 'beep.wav', mode: 2 },
        ],
      },
    },
  },
);

const namesOf = (described) =>
  [...new Set(drawsOf(described, 'fort').map(({ label }) => label.part.split(' ')[0]))].sort().join(' ');

test.each([
  ['portals', 90, 'cellar door gun hall lamp mast outside'],
  ['portals', 96, 'mast outside'],
  ['all', 96, 'cellar door gun hall lamp mast outside sealed'],
])('under rooms=%s, %i from the doorway, these are drawn: %s', (rooms, distance, names) => {
  const described = frameUnder({ rooms }, HOUSE, captureAt(at([0, -distance, 0])));
  expect(namesOf(described)).toBe(names);
  // The lamp in the cellar goes on shining and humming.
  expect([described.facts.environment.pointLights.length, described.facts.sounds.length > 0]).toEqual([1, true]);
  expect(described.facts.coverage.room_walk_approx).toBe(rooms === 'portals' ? 1 : undefined);
});

test('from inside a room the walk starts there, and reaches the exterior only through a portal', () => {
  expect(namesOf(frameUnder({ rooms: 'portals' }, HOUSE, captureAt(at([0.5, 0.2, 0.7]))))).toBe(
    'cellar door gun hall lamp',
  );
});

test.each([
  ['rain', 3],
  ['snow', 5],
])('no %s is drawn while the eye is in a room, and the weather goes on unseen', (pass, kind) => {
  const wet = { weatherIntensity: 1 };
  const game = gameOf(oneRoom(box()), {
    sky: [...sunnyDay(wet), { time: '00:00', kind, references: ['beep.wav'], ...wet }],
  });
  const [indoors, forced, outdoors] = [
    frameUnder({}, game, captureAt(at([1, 2, 1]))),
    frameUnder({ 'indoor-weather': 'drawn' }, game, captureAt(at([1, 2, 1]))),
    frameUnder({}, game, captureAt(at([1, -0.1, 1]))),
  ];
  expect([indoors, forced, outdoors].map(({ frame }) => frame.draws.some((draw) => draw.pass === pass))).toEqual([
    false,
    true,
    true,
  ]);
  expect([indoors.facts.sounds, indoors.facts.environment.random]).toEqual([
    forced.facts.sounds,
    forced.facts.environment.random,
  ]);
});

test('every rule that changes the sample of a building in the rain is marked so', () => {
  const wet = { weatherIntensity: 1 };
  const game = { ...HOUSE, sky: [...sunnyDay(wet), { time: '00:00', kind: 3, references: ['beep.wav'], ...wet }] };
  const mission = tinyMission(game);
  // Far from the doorway, and in the hall.
  const captures = [at([0, -96, 0]), at([0.5, 0.2, 0.7])].map((eye) => captureAt(eye));
  const samplesUnder = (given) => {
    const options = { rules: resolveRules(given), controlClockMs: 200 };
    return JSON.stringify(captures.map((capture) => ({ ...sampleOf(mission, capture, options), rules: null })));
  };
  const usual = samplesUnder({});
  const changing = RULE_NAMES.filter((name) => !ruleOf(name).atLoad).filter(
    (name) => samplesUnder({ [name]: ruleOf(name).values.at(-1) }) !== usual,
  );
  expect(changing).toEqual(expect.arrayContaining(['indoor-weather', 'rooms']));
  expect(changing.filter((name) => !ruleOf(name).atSample)).toEqual([]);
});
