import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../../src/core/limits.ts';
import { type SkyKeyInput, writeSke } from '../../../src/demo/writers/ske.ts';
import { parseSke } from '../../../src/game/formats/ske.ts';
import { dword, few, name, real, record } from './arbitraries.ts';
import { expectRefusal, FILE, f32, hex, joined, patched, u32 } from './bytes.ts';

const parse = (bytes: Uint8Array) => parseSke(bytes, FILE);
const write = (...keys: SkyKeyInput[]) => writeSke({ tracks: [{ keys }] });
const SMALLEST = write({ time: '07:30' });
const [TRACK, KEY] = [12, 84];
const SLOTS = KEY + 40;

test('a key without text is 172 bytes, and the smallest file 296', () => {
  expect([SMALLEST.length, write({ time: '00:00' }, { time: '01:00' }).length]).toEqual([296, 296 + 172]);
});

test('ten keys, four of which name the sun or the moon, make 1858 bytes', () => {
  const bodies = ['', 'sun', '', '', '', '', 'sun', 'moon', '', 'moon'];
  expect(write(...bodies.map((body) => ({ time: '00:00', body }))).length).toBe(1858);
});

test('each of the 22 slots feeds its own value, and rings come out north, east, south, west', () => {
  // Slot n holds the colour with blue n, or the number n.
  const numbered = patched(patched(SMALLEST, SLOTS, u32(...Array(22).keys())), SLOTS + 20, f32(5, 6));
  const slot = (n: number) => [0, 0, n, 0];
  expect(parse(patched(numbered, KEY + 128 + 24, f32(100, 101, 102, 103))).tracks[0].keys[0].values).toEqual({
    horizon: [2, 3, 1, 4].map(slot),
    fogStart: 5,
    fogEnd: 6,
    ring3: [7, 10, 8, 9].map(slot),
    ring2: [11, 14, 12, 13].map(slot),
    zenith: slot(15),
    disc: slot(17),
    cloud: slot(18),
    mainLight: slot(19),
    lightingFloor: slot(20),
    counterLight: slot(21),
    discWidth: 100,
    discHeight: 101,
    mainLightGain: 102,
    weatherIntensity: 103,
  });
});

test('a day may last 24 hours, and the trailer says where the clock starts', () => {
  const tracks = [{ keys: [{ time: '00:00' }] }, { length: '24:00', keys: [{ time: '24:00' }] }];
  expect(parse(writeSke({ tracks, startTrack: 1, startTime: '01:30' }))).toMatchObject({
    tracks: [{ realSeconds: 900 }, { realSeconds: 86_400, keys: [{ clockSeconds: 86_400 }] }],
    start: { track: 1, clockSeconds: 5400 },
  });
});

test('keys are sorted by time, equal ones staying in order, and unknown kinds are kept', () => {
  const bytes = write({ time: '09:00', kind: 50 }, { time: '09:00', kind: 2 }, { time: '01:00', kind: 7 });
  expect(parse(bytes).tracks[0].keys.map(({ kind }) => kind)).toEqual([7, 50, 2]);
});

test('seconds and the other words of a date may hold junk', () => {
  expect(parse(patched(SMALLEST, KEY + 4, u32(99, 1998, 12, 7, 30, 77, 5, 6)))).toEqual(parse(SMALLEST));
});

test('empty references are skipped', () => {
  expect(parse(write({ time: '00:00', references: ['', 'atm_rain1.wav', ''] })).tracks[0].keys[0].references).toEqual([
    'atm_rain1.wav',
  ]);
});

test('what is written is read back', () => {
  const compass = few(dword, 4);
  const look = record({ horizon: compass, ring3: compass, ring2: compass, light: dword, fogEnd: real });
  const event = record({ kind: dword, body: name(8), references: few(name(20)) });
  const rgba = (argb: number) => [16, 8, 0, 24].map((shift) => (argb >>> shift) & 255);
  fc.assert(
    fc.property(look, event, fc.nat(23), fc.nat(59), (look, event, hour, minute) => {
      expect(parse(write({ ...look, ...event, time: `${hour}:${minute}` })).tracks[0].keys).toMatchObject([
        {
          ...event,
          clockSeconds: 3600 * hour + 60 * minute,
          values: {
            horizon: look.horizon.map(rgba),
            ring3: look.ring3.map(rgba),
            ring2: look.ring2.map(rgba),
            mainLight: rgba(look.light),
            fogEnd: look.fogEnd,
          },
        },
      ]);
    }),
  );
});

describe('refusals', () => {
  const key = { time: '00:00' };
  test.each<[string, Uint8Array, RegExp]>([
    ['another marker', patched(SMALLEST, 0, u32(0)), /offset 0: the marker/],
    ['another file version', patched(SMALLEST, 4, u32(4)), /offset 4: the file version is 4/],
    ['another track version', patched(SMALLEST, TRACK, u32(2)), /offset 12: the track version is 2/],
    ['another key version', patched(SMALLEST, KEY, u32(4)), /offset 84: the key version is 4/],
    ['no track', writeSke({ tracks: [] }), /offset 8: the schedule has no track/],
    ['an empty track', write(), /offset 16: the track has no key/],
    ['a day of no length', writeSke({ tracks: [{ length: '00:00', keys: [key] }] }), /0 seconds long/],
    ['minute 60', write({ time: '01:60' }), /offset 100: 1 h 60 min is not a time of day/],
    ['a time past 24:00', write({ time: '24:01' }), /not a time of day/],
    ['a fog end that is not finite', write({ ...key, fogEnd: Infinity }), /offset 148: a value is not finite/],
    ['a gain that is not a number', write({ ...key, lightGain: Number.NaN }), /not finite/],
    ['a truncated file', SMALLEST.subarray(0, -1), /only 7 are left/],
    ['trailing bytes', joined(SMALLEST, hex('00')), /offset 296: 1 bytes follow/],
    ['too many tracks', writeSke({ tracks: Array(LIMITS.skyTracks + 1).fill({ keys: [key] }) }), /tracks; the limit/],
    ['2³¹ keys', patched(SMALLEST, TRACK + 4, u32(2 ** 31)), /2147483648 keys cannot fit/],
    [
      'too many references',
      write({ ...key, references: Array(LIMITS.skyReferences + 1).fill('') }),
      /references; the limit/,
    ],
    ['too long a string', write({ ...key, body: 'x'.repeat(LIMITS.stringBytes + 1) }), /string bytes; the limit/],
  ])('%s', (_, bytes, cause) => expectRefusal(() => parse(bytes), cause));
});
