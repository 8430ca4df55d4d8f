import { expect, test } from 'vitest';
import { writeCtl } from '../../../src/demo/writers/ctl.ts';
import { parseControl } from '../../../src/game/formats/ctl.ts';
import { aimShares, motorShares, motorsOf, nodeFrames, turretOf } from '../../../src/game/mission/channels.ts';
import { resolveRules } from '../../../src/game/rules.ts';
import { posesAt } from '../../../src/game/sample/poses.ts';
import { expectClose } from '../../support/close.ts';
import { block, captureAt, drawsOf, frameOf, sampleOf, sunnyDay, tinyMission } from '../../support/tiny-game.ts';
import { PITCH, turnKeys, UPRIGHT } from '../../support/tiny-units.ts';

const controlOf = (control) => parseControl(writeCtl(control), 'a.ctl');
/** As shipped on `r_t_02`. It starts at frame 4. */
const ROTOR = { node: 0, frames: [2, 6], value: 0.5, ratePerSecond: 7.3 };

function framesAfter(seconds, device, channels = [ROTOR], layout = 'late') {
  const devices = [{ type: 3, state: -1, gain: 1, channels: [...channels.keys()], ...device }];
  const control = controlOf({ channels, devices, layout });
  return nodeFrames(control.channels, channels.length, { shares: motorShares(motorsOf(control), seconds) });
}

test.each([
  [{}, 3.2],
  [{ type: 8, state: 5 }, 3.2],
  [{ type: 26, flags: 0x10000 }, 3.2],
  [{ gain: 0.1 }, 4.92],
  [{ gain: -1 }, 4.8],
  [{ flags: 0x80000000 }, 2],
  [{ flags: 1 }, 4],
  [{ state: 0 }, 4],
  [{ type: 12 }, 4],
  [{ type: 29 }, 4],
  [{ gain: Number.NaN }, 4],
  [{ channels: [7] }, 4],
])('after one second, a device with %j holds a rotor of 7.3 turns a second at frame %f', (device, frame) => {
  expectClose(framesAfter(1, device), [frame], 1e-4);
});

test('all channels of a device take its least positive rate, and without one or in the early layout nothing moves', () => {
  const channels = [0, 2, 0.5, -1].map((ratePerSecond, node) => ({ ...ROTOR, node, ratePerSecond, flags: node & 2 }));
  expectClose(framesAfter(0.5, {}, channels), [3, 3, 5, 5], 1e-6);
  expect([framesAfter(1, {}, channels.slice(0, 1)), framesAfter(1, {}, [ROTOR], 'early')]).toEqual([[4], [4]]);
});

test('a mast rises in five seconds, and stays up', () => {
  const at = (seconds) => framesAfter(seconds, { type: 29, state: 9 }, [{ ...ROTOR, ratePerSecond: 0.2 }]);
  expectClose([0, 2.5, 5, 60].map(at), [2, 4, 6, 6], 1e-6);
});

test("aimed 20° up, the hero's pitch is at frame 55.90909, and gun mounts take its share", () => {
  const channels = [{ node: 0, frames: [0, 4] }, PITCH, { node: 1, frames: [10, 21], flags: 8 }];
  const control = controlOf({ channels, devices: [{ flags: UPRIGHT, channels: [0, 1] }] });
  const shares = aimShares(turretOf(control), [0, Math.PI / 9], control.channels);
  expectClose(nodeFrames(control.channels, 3, { shares }), [0, 15, 55.90909], 1e-4);
});

/** An arm that turns a quarter a second, with a lamp and a mounted block 5 from its axis. */
const RADAR = tinyMission({
  sky: sunnyDay(),
  effects: { lamp: { commands: [{ kind: 'light', lightKind: 6, colour: { from: [1, 1, 1, 1] }, range: [9, 9] }] } },
  models: {
    radar: {
      class: 'BTLU',
      nodes: [
        { batches: [block([1, 1, 1])] },
        { parent: 0, keys: turnKeys([0, 0, 1], [0, 90, 180, 270, 360]) },
        { parent: 1, keys: [{ translation: [5, 0, 2] }] },
      ],
      control: {
        channels: [{ node: 1, frames: [0, 4], ratePerSecond: 0.25 }],
        devices: [{ type: 8, state: 5, gain: 1, channels: [0] }],
        onLoad: [{ action: 3, args: [2], effect: 'lamp' }],
      },
    },
    load: { class: 'EXTO', nodes: [{}, { parent: 0, batches: [block([2, 2, 2])] }] },
  },
  objects: [{ model: 'radar', position: [200, 200, 0], parts: [{ prototype: 'load', attach: 2 }] }],
});

test('sockets, effects and shadows follow what turns', () => {
  const capture = captureAt([200, 180, 9], { pitch: -0.4, clocks: { atmosphereSeconds: 225 } });
  const [first, second] = [1000, 2000].map((controlClockMs) => frameOf(RADAR, capture, { controlClockMs }));
  const loadAt = (frame) => drawsOf(frame, 'radar').at(-1).world.slice(12, 15);
  expectClose([loadAt(first), loadAt(second)], [200, 205, 2, 195, 200, 2], 1e-3);
  expectClose(sampleOf(RADAR, capture, { controlClockMs: 2000 }).lights[0].position, [195, 200, 2], 1e-3);
  const [before, after] = [first, second].map((frame) => drawsOf(frame, 'shadows')[0].stages[0].texture.hash);
  expect([before === after, first.facts.coverage.self_motion_approx]).toEqual([false, 1]);
});

test('under self-motion=off everything keeps its initial pose', () => {
  expect(posesAt(RADAR, 1000, { rules: resolveRules({ 'self-motion': 'off' }) })).toEqual(RADAR.initialPoses);
});
