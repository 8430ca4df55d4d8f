import { describe, expect, test } from 'vitest';
import { column, fromAxes, IDENTITY } from '../../../src/core/math.ts';
import { writeFxid } from '../../../src/demo/writers/fxid.ts';
import { parseEffect } from '../../../src/game/formats/fxid.ts';
import { frameOfPoints } from '../../../src/game/mission/placed-effects.ts';
import { basisOf } from '../../../src/game/sample/effects/billboard.ts';
import { burstPlayer } from '../../../src/game/sample/effects/burst.ts';
import { lightPlayer } from '../../../src/game/sample/effects/light.ts';
import { effectPhase, IDLE_OWNER } from '../../../src/game/sample/effects/phase.ts';
import { hemisphereFacets, spritePlayer } from '../../../src/game/sample/effects/sprite.ts';
import { streamPlayer } from '../../../src/game/sample/effects/stream.ts';
import { EffectRandom } from '../../../src/game/sample/random.ts';
import { expectClose } from '../../support/close.ts';
import { captureAt, panel, sampleOf, sunnyDay, tinyMission } from '../../support/tiny-game.ts';

const commandOf = (input) =>
  parseEffect(writeFxid({ commands: [{ material: 'PLAIN', ...input }] }), 'test').commands[0];
const tick = (rest) => ({ phase: 0, seconds: 0, deltaSeconds: 0, matrix: IDENTITY, ...rest });

describe('phase', () => {
  const phase = (timeMode, elapsedMs, flags = 0, rest = {}) =>
    effectPhase(
      { timeMode, flags, durationSeconds: 4 },
      { elapsedMs, isDay: true, owner: IDLE_OWNER, previous: 0, ...rest },
    );

  test.each([
    [0, [0, 0, 0, 0, 0]],
    [1, [0, 0.25, 0.5, 1, 1.25]],
    [2, [0, 0.25, 0.5, 0, 0.25]],
    [3, [1, 0.75, 0.5, 0, -0.25]],
  ])('mode %i follows the clock', (mode, phases) => {
    expect([0, 1000, 2000, 4000, 5000].map((ms) => phase(mode, ms))).toEqual(phases);
  });

  test('flags multiply by the progress, then fold', () => {
    expect([0x200, 0x20, 0x220].map((flags) => phase(1, 6000, flags))).toEqual([2.25, -1, -2.5]);
  });

  test('flag 0x80 is 0 at night, and flag 0x100 by day', () => {
    expect([0x80, 0x100].flatMap((flags) => [false, true].map((isDay) => phase(1, 2000, flags, { isDay })))).toEqual([
      0, 0.5, 0.5, 0,
    ]);
  });

  test('modes 4 to 17 follow the owner, and an idle one gives 0', () => {
    const owner = {
      nodeValue: 0.375,
      velocity: [3, -4, 12],
      velocityLimits: [6, 8, 24],
      spin: [2, -3, 6],
      spinLimits: [4, 6, 12],
      pointValue: 0.25,
      health: 0.4,
    };
    const modes = Array.from({ length: 14 }, (_, i) => i + 4);
    expectClose(
      modes.map((mode) => phase(mode, 0, 0, { owner })),
      [0.375, 0.5, 0.5, -0.5, 0.5, 0.5, 0.5, -0.5, 0.5, 0.75, 0.6, 0.5, 0.375, 0],
      1e-6,
    );
    expect(modes.map((mode) => phase(mode, 0))).toEqual(Array(14).fill(0));
  });

  test.each([
    [16, [0.6, 0.6, 0, 0.3, 0.9, 1, 1]],
    [17, [0, 0, 0, 0, 0, 1, 0.4]],
  ])('mode %i ignores one direction, except to the very end', (mode, expected) => {
    const phases = [0];
    for (const nodeValue of [0.6, 0.2, 0, 0.3, 0.9, 1, 0.4])
      phases.push(phase(mode, 0, 0, { owner: { ...IDLE_OWNER, nodeValue }, previous: phases.at(-1) }));
    expectClose(phases.slice(1), expected, 1e-6);
  });
});

describe('sprites', () => {
  const tree = fromAxes(
    [0.999924123, -0.01231966, 0],
    [0.01231966, 0.999924123, 0],
    [0, 0, 1],
    [386.673401, 603.692322, 180.414703],
  );
  const [front, side] = [
    [390.273132, 638.647949, 202.414703],
    [410.273132, 573.647949, 195.414703],
  ];

  test.each([
    [
      front,
      [8, 2, 2],
      [
        386.28, 604.2294, 179.568, 386.2669, 603.165, 181.2614, 394.2663, 603.0665, 181.2614, 394.2794, 604.1309,
        179.568,
      ],
    ],
    [
      side,
      [8, 2, 2],
      [
        386.279, 604.1474, 181.3077, 386.2679, 603.2471, 179.5217, 394.2673, 603.1485, 179.5217, 394.2784, 604.0488,
        181.3077,
      ],
    ],
    [
      front,
      [8, 1, 1],
      [
        386.2767, 603.9633, 179.9914, 386.2702, 603.4312, 180.838, 394.2696, 603.3326, 180.838, 394.2761, 603.8647,
        179.9914,
      ],
    ],
  ])("a beam's corners are those of the game's DLL (%#)", (eye, size, corners) => {
    const beam = commandOf({
      kind: 'sprite',
      orientation: 1,
      axis: { from: [1, 0, 0] },
      position: { from: [3.6, 0, 0] },
      size: { from: size },
    });
    expectClose(spritePlayer(beam).facets(tick({ matrix: tree }), eye)[0].corners, corners, 1e-3);
  });

  test.each([
    [
      [3, 4, 505],
      [2, 0, 0, 0, 2.99978, 0, 0, 0, 3.99971],
    ],
    [
      [503, 4, 5],
      [0, 3, 0, 0, 0, 3.99971, 1.99986, 0, 0],
    ],
    [
      [3, 504, 5],
      [2, 0, 0, 0, 0, -3.99971, 0, 2.99978, 0],
    ],
    [
      [5, 5, 5],
      [-0.89429, 2.68286, 0, 0, 0, 3.99875, 1.78857, 1.34143, 0],
    ],
    [
      [5, 5, 8],
      [-0.8944, 2.68321, 0, -1.43397, -1.07548, 2.38995, 1.06885, 0.80164, 3.20654],
    ],
  ])("a facing sprite's axes from %j are those of the game's DLL", (eye, axes) => {
    const basis = basisOf(
      0,
      [0, 0, 0],
      eye.map((value, i) => value - [3, 4, 5][i]),
    );
    expectClose(
      basis.map((axis) => axis.map((value, i) => value * [2, 3, 4][i])),
      axes,
      0.002,
    );
  });

  test('a glow grows with the distance, and a negative start plays its material by the clock', () => {
    const glow = commandOf({
      kind: 'glow',
      window: [0.75, 1],
      size: { from: [0.2, 0.2, 0.2], to: [9, 9, 9] },
      opacity: [0.5, 1],
      materialPhase: [-1, 9],
      reach: 500,
    });
    const matrix = fromAxes([0.75, 0, 0], [0, 0.75, 0], [0, 0, 0.75], [0, 0, 0]);
    const facetsAt = (phase) => spritePlayer(glow).facets(tick({ matrix, phase, seconds: 0.3 }), [0, 0, 500 / 0.75]);
    const [{ opacity, materialPhase, corners }] = facetsAt(0.875);
    expectClose([opacity, materialPhase, corners[0]], [17 / 18, 0.7, -3.008333, 3.008333, 0], 1e-5);
    expect([0.74, 0.75, 1].map((phase) => facetsAt(phase).length)).toEqual([0, 1, 1]);
  });

  test('the coarsest hemisphere has 88 vertices and 120 indices', () => {
    const facets = hemisphereFacets({ shape: 0, texturePerFacet: false });
    expect([
      facets.flatMap(({ corners }) => corners).length,
      facets.reduce((sum, { corners }) => sum + 3 * (corners.length - 2), 0),
    ]).toEqual([88, 120]);
  });
});

describe('particles', () => {
  const streams = () => [new EffectRandom(1), new EffectRandom(2)];

  test('a stream emits strictly after its interval, in single precision', () => {
    const player = streamPlayer(commandOf({ kind: 'stream', interval: [0.08, 0.08] }), streams());
    const live = [0, 0.08, 0.16, 0.160001, 0.320001].map((seconds) => {
      player.update(tick({ seconds: Math.fround(seconds) }));
      return player.facets(tick({ seconds: Math.fround(seconds) }), [0, -50, 0]).length;
    });
    expect(live).toEqual([0, 0, 0, 1, 3]);
  });

  test("smoke rises along its owner's third axis, unscaled", () => {
    const player = streamPlayer(
      commandOf({ kind: 'stream', interval: [0.08, 0.08], position: { from: [0, 0, 0], to: [0, 0, 50] } }),
      streams(),
    );
    const at = (step) =>
      tick({ seconds: Math.fround(step * 0.097), matrix: fromAxes([3, 0, 0], [0, 3, 0], [0, 0, 3], [0, 0, 0]) });
    for (let step = 0; step <= 35; step++) player.update(at(step));
    const heights = player.facets(at(35), [0, -500, 0]).map(({ corners }) => (corners[0][2] + corners[2][2]) / 2);
    expect(heights).toHaveLength(30);
    expectClose([Math.min(...heights), Math.max(...heights)], [50 / 60, 50 - 50 / 60], 50 / 60);
  });

  test.each([0, 2e-5])('a stream with an interval of %f s gives up instead of hanging', (interval) => {
    let gaveUp = 0;
    const player = streamPlayer(
      commandOf({ kind: 'stream', interval: [interval, interval] }),
      streams(),
      () => gaveUp++,
    );
    for (const seconds of [1, 2, 3]) player.update(tick({ seconds }));
    expect(gaveUp).toBe(1);
  });

  test('the groups of a burst start one after another, and fall only once they have lived', () => {
    const player = burstPlayer(
      commandOf({ kind: 'burst', life: 0.5, groups: 2, copies: 3, gravity: 1, materialRate: 1 }),
      new EffectRandom(1),
    );
    const facetsAt = (phase) => {
      player.update(tick({ phase, deltaSeconds: 1 }));
      return player
        .facets(tick({ phase }), [0, -500, 0])
        .map(({ corners }) => Math.round((corners[0][2] + corners[2][2]) / 2) + 0);
    };
    expect([0.1, 0.3, 0.6, 0.8].map(facetsAt)).toEqual([[0, 0, 0], [-5, -5, -5, 0, 0, 0], [-5, -5, -5], []]);
  });
});

test('a light draws five times an update even outside its window, and its range scales with its direction', () => {
  const [streams, reference] = [[new EffectRandom(1), new EffectRandom(1)], new EffectRandom(1)];
  const player = lightPlayer(
    commandOf({ kind: 'light', window: [0.5, 1], range: [10, 20], direction: { from: [0, 0, 2] } }),
    streams,
  );
  player.update(tick({ phase: 0.25 }));
  const states = [0, 1, 2, 3].map(() => [reference.unit(), reference.state][1]);
  expect([player.light(), streams[0].state, streams[1].state]).toEqual([null, states[3], states[0]]);
  player.update(tick({ phase: 0.75 }));
  expect(player.light().range).toBe(30);
});

describe('placement', () => {
  const frame = (...directions) =>
    frameOfPoints(directions.map((direction, i) => ({ direction, position: [3 * i, 0, 0] })));

  test("three control points give an effect's axes and their mean its origin", () => {
    expectClose(frame([0, 0, 2], [0, 0, 2], [0, 0, 2]), fromAxes([0, 0, 2], [2, 0, 0], [0, 2, 0], [3, 0, 0]), 0);
    expectClose(frame([150, 0, 0], [0, 2, 0], [0, 0, 3]), fromAxes([150, 0, 0], [0, 2, 0], [0, 0, 3], [3, 0, 0]), 0);
    expectClose(column(frame([2, 0, 0], [2, 0, 0], [0, 0, 5]), 1), [0, 1, 0], 0);
    expect(frame([0, 0, 0], [0, 0, 0], [0, 0, 0])).toBeNull();
  });

  const withEffect = (effect, command = {}, rest = {}) =>
    tinyMission({
      models: {
        m: {
          nodes: [{ batches: [panel()] }],
          control: { onLoad: [{ action: 3, args: [0], effect: 'fx', ...command }] },
        },
      },
      objects: [{ model: 'm', position: [100, 100, 5] }],
      effects: { fx: { commands: [{ kind: 'sprite', material: 'PLAIN' }], ...effect } },
      ...rest,
    });
  const shown = (mission, options) => sampleOf(mission, captureAt([100, 80, 5]), options).effects.length;

  test.each([
    ['control_fx_requires_game_state', {}, { action: 5 }],
    ['control_fx_requires_game_state', {}, { flags: 0x40000000 }],
    ['control_fx_requires_game_state', { flags: 0x40 }, {}],
    ['control_damage_fx_activation_approx', { timeMode: 14 }, {}],
    ['control_fx_unsupported', { timeMode: 18 }, {}],
    ['control_fx_clock_unsupported', { timeMode: 1, duration: 0 }, {}],
    ['control_fx_unsupported', {}, { args: [9] }],
    ['control_fx_unsupported', { commands: [{ kind: 'debris', material: 'PLAIN' }] }, {}],
    ['control_op2_unsupported', { commands: [{ kind: 'sound', sound: 'beep.wav', mode: 1 }] }, {}],
  ])('what is not shown raises %s (%#)', (counter, effect, command) => {
    const mission = withEffect(effect, command);
    expect([mission.coverage[counter], shown(mission)]).toEqual([1, 0]);
  });

  test('with no clock flag a lamp is lit at night and dark by day', () => {
    const lamp = { timeMode: 1, flags: 0xd00, commands: [{ kind: 'sprite', material: 'PLAIN', window: [0.9, 1] }] };
    const mission = withEffect(lamp, {}, { sky: sunnyDay({ light: 0xffffffff, lightGain: 1 }) });
    expect(
      [{ atmosphereSeconds: 600 }, { atmosphereSeconds: 200 }, { atmosphereSeconds: 600, controlClockMs: 0 }].map(
        (options) => shown(mission, options),
      ),
    ).toEqual([1, 0, 0]);
  });

  test('flag 0x2 deletes an effect at its end; without it a finished one keeps drawing', () => {
    expect([0x2, 0].map((flags) => shown(withEffect({ timeMode: 1, flags })))).toEqual([0, 1]);
  });
});
