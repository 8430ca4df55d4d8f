import { expect, test } from 'vitest';
import { transformPoint } from '../../../src/core/math.ts';
import { nodeFrames } from '../../../src/game/mission/channels.ts';
import { localMatrix, placementMatrix } from '../../../src/game/mission/pose.ts';
import { expectClose } from '../../support/close.ts';

const key = (time, x, words = [32767, 0, 0, 0]) => ({
  time,
  translation: [x, 0, 0],
  rotation: words.map((word) => word / 32767),
});
const still = (words) => localMatrix({ keys: [key(0, 0, words)] }, { mapStart: null, lastKey: 0 }, 0);
const animated = (keys, frameMap, time) =>
  localMatrix({ keys, frameMap, frameCount: frameMap.length }, { mapStart: 0, lastKey: keys.length - 1 }, time);

test('a quaternion is w, x, y, z and transposed; all zeros is the identity', () => {
  expectClose(transformPoint(still([23170, 0, 0, 23170]), [1, 0, 0]), [0, -1, 0], 1e-4);
  expectClose(transformPoint(still([0, 0, 0, 0]), [1, 2, 3]), [1, 2, 3], 0);
});

test('translation is linear between keys, and holds the last key after them', () => {
  expect([0, 1, 2, 9].map((time) => animated([key(0, 0), key(2, 4)], [0, 0, 1], time)[12])).toEqual([0, 2, 4, 4]);
});

test('the frame is t − 0.5 rounded with ties to even', () => {
  const frameAt = (time) =>
    [0, 1, 2, 3].find(
      (frame) =>
        animated(
          [key(0, 1), key(8, 1), key(9, 5)],
          [0, 1, 2, 3].map((f) => (f === frame ? 0 : 2)),
          time,
        )[12] === 1,
    );
  expect([0, 0.25, 1, 1.5, 2, 3].map(frameAt)).toEqual([0, 0, 0, 1, 2, 2]);
});

test.each([[[23170, 0, 0, 23170]], [[-23170, 0, 0, -23170]]])(
  'rotation blends spherically, the short way round (%j)',
  (words) => {
    const turned = transformPoint(animated([key(0, 0), key(4, 0, words)], [0, 0, 0, 0, 1], 1), [1, 0, 0]);
    expectClose(turned, [Math.cos(Math.PI / 8), -Math.sin(Math.PI / 8), 0], 1e-4);
  },
);

test('placement is T · Rz · Ry · Rx · S', () => {
  expectClose(
    transformPoint(placementMatrix([10, 20, 30], [0, 0, Math.PI / 2], [2, 1, 0.5]), [2, 3, 4]),
    [7, 24, 32],
    1e-5,
  );
  expectClose(
    transformPoint(placementMatrix([0, 0, 0], [Math.PI / 2, Math.PI / 2, 0], [1, 1, 1]), [0, 1, 0]),
    [1, 0, 0],
    1e-5,
  );
});

test.each([
  [{ initialValue: 0.25, flags: 3 }, 52],
  [{ initialValue: 1.25, flags: 1 }, 50],
  [{ initialValue: -0.25, flags: 1 }, 52],
  [{ initialValue: 1.25, flags: 0 }, 53],
  [{ initialValue: 0.5, flags: 4 }, 0],
])('a channel from 49 to 53 with %j starts at frame %i', (channel, frame) => {
  expect(nodeFrames([{ node: 1, firstFrame: 49, lastFrame: 53, ...channel }], 2, {})).toEqual([0, frame]);
});

test('a channel with a bad node or a negative frame is counted and skipped', () => {
  const coverage = {};
  const channels = [
    { node: 7, firstFrame: 1 },
    { node: 0, firstFrame: -1 },
  ].map((channel) => ({ ...channel, lastFrame: 0, initialValue: 0, flags: 0 }));
  expect([nodeFrames(channels, 1, { coverage }), coverage]).toEqual([[0], { control_channel_skipped: 2 }]);
});
