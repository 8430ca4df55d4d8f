import { expect, test } from 'vitest';
import { environmentClocks, settlingTimesMs, timelineOf } from '../../../src/game/sample/clocks.ts';

test('the replay clock spreads its frames from 0 to T, and a single frame is at T', () => {
  expect(timelineOf({ frames: 4, controlClockMs: 1000 }).frameTimesMs).toEqual([0, 333, 666, 1000]);
  expect(timelineOf({ controlClockMs: 500 }).frameTimesMs).toEqual([500]);
});

test('with no clock flag the first frame comes after lamps and plumes have settled, then 60 a second', () => {
  const [first, second] = timelineOf({ frames: 2 }).frameTimesMs;
  expect(first).toBeGreaterThan(2400);
  expect(second - first).toBe(16);
});

test('settling starts at 0, ends one frame early, and costs no more for a late clock', () => {
  expect([settlingTimesMs(0), settlingTimesMs(217)]).toEqual([[], [0, 97, 194, 200]]);
  expect(settlingTimesMs(0xffffffff).length).toBeLessThan(110);
});

const births = { sun: null, moon: null };
const KNOWING = { clocks: { atmosphereSeconds: 100, skyMs: 11, waterMs: 22, births } };
const BARE = { clocks: { atmosphereSeconds: null, skyMs: null, waterMs: null, births: null } };

test.each([
  ['captured clocks stay frozen', KNOWING, undefined, [100, 11, 22, births]],
  ['the flag, even 0, beats the phase and the births but not the scroll or the water', KNOWING, 0, [0, 11, 22, null]],
  ['what a capture lacks follows the scene clock', BARE, undefined, [56 + 5, 5000, 5000, null]],
  ['with a capture the flag is frozen', BARE, 30, [30, 5000, 5000, null]],
  ['without one the flag is where the day starts, after any warm-up', null, 30, [30 + 3, 5000, 5000, null]],
])('%s', (_, capture, atmosphereSeconds, expected) => {
  expect(Object.values(environmentClocks({ capture, atmosphereSeconds, warmUpMs: 2000 }, 56, 5000))).toEqual(expected);
});
