import { expect, test } from 'vitest';
import { writeSke } from '../../../src/demo/writers/ske.ts';
import { parseSke } from '../../../src/game/formats/ske.ts';
import { scheduleOf } from '../../../src/game/mission/sky.ts';
import { lightTravel, sampleAtmosphere } from '../../../src/game/sample/atmosphere.ts';
import { expectClose } from '../../support/close.ts';

const scheduleFrom = (input) => scheduleOf(parseSke(writeSke(input), 'sky.ske'));
const rgba = (argb) => [(argb >> 16) & 255, (argb >> 8) & 255, argb & 255, argb >>> 24];

const DAY = scheduleFrom({
  startTime: '01:30',
  tracks: [
    {
      keys: [
        { time: '00:00', disc: 0xff000000 },
        { time: '00:30', kind: 0, body: 'sun' },
        { time: '01:30', horizon: 0xffa07890, zenith: 0x2d404880, disc: 0x80ff7830, fogEnd: 0.7, lightGain: 0.7 },
        { time: '03:40', horizon: 0xffa8a5ce, zenith: 0xff6080d8, disc: 0xfffff5e6, fogEnd: 0.8, lightGain: 1.5 },
        { time: '07:00' },
        { time: '13:15' },
        { time: '14:30', kind: 1, body: 'sun' },
        { time: '15:30', kind: 0, body: 'moon' },
        { time: '19:30' },
        { time: '23:30', kind: 1, body: 'moon', disc: 0x008273a2 },
      ],
    },
  ],
});
const namesAt = (schedule, seconds, births = null) =>
  sampleAtmosphere(schedule, seconds, births).bodies.map(({ name }) => name);

test.each([
  [282184, [-0.4950135, -0.1408745, -0.8573891]],
  [378466, [-0.33643198, -0.7397671, -0.5827162]],
])('the sun at an age of %i ms shines along the measured direction', (ageMs, travel) => {
  expectClose(lightTravel('sun', { ageMs, lifeMs: 525000 }), travel, 3e-6);
});

test('key times and the start are whole seconds of the real day', () => {
  expect([DAY.keys.map(({ time }) => time), DAY.startSeconds]).toEqual([
    [0, 18, 56, 137, 262, 496, 543, 581, 731, 881],
    56,
  ]);
});

test('values blend between the keys around the phase', () => {
  const { values, bodies } = sampleAtmosphere(DAY, 100, null);
  expect([values.horizon[0], values.zenith, values.disc]).toEqual([0xffa490b2, 0x9f5166b0, 0xc5ffbc93].map(rgba));
  expectClose(
    [values.mainLightGain, 700 * values.fogEnd, bodies[0].travel],
    [1.1346, 528.025, -0.1356, 0.9625, -0.2349],
    1e-3,
  );
});

test('the moon has an orbit of its own, and values blend through the wrap', () => {
  expect([namesAt(DAY, 731), namesAt(DAY, 890), namesAt(DAY, 900 + 100)]).toEqual([['moon'], [], ['sun']]);
  expectClose(sampleAtmosphere(DAY, 731, null).bodies[0].travel, [0, 0.766, -0.6428], 1e-3);
  expect(sampleAtmosphere(DAY, 890, null).values.disc).toEqual(rgba(0x79443d55));
});

test('captured births beat the schedule, and a null body is off', () => {
  expect(namesAt(DAY, 100, { sun: null, moon: { ageMs: 1, lifeMs: 2 } })).toEqual(['moon']);
});

test('a body lives across tracks and through the wrap, an unnamed stop ends it, and with no stop it never rises', () => {
  const twoDays = scheduleFrom({
    tracks: [
      { keys: [{ time: '12:00', kind: 1 }] },
      { length: '00:10', keys: [{ time: '12:00', kind: 0, body: 'sun' }] },
    ],
  });
  expect([twoDays.cycleSeconds, ...[449, 450, 1199, 1200].map((seconds) => namesAt(twoDays, seconds).length)]).toEqual([
    1500, 1, 0, 0, 1,
  ]);
  expectClose(sampleAtmosphere(twoDays, 75, null).bodies[0].travel, lightTravel('sun', { ageMs: 1, lifeMs: 2 }), 1e-6);
  expect(namesAt(scheduleFrom({ tracks: [{ keys: [{ time: '00:00', kind: 0, body: 'sun' }] }] }), 5)).toEqual([]);
});

test('of keys at one time, the last is blended towards', () => {
  const keys = [
    { time: '00:00', lightGain: 0 },
    { time: '12:00', lightGain: 9 },
    { time: '12:00', lightGain: 2 },
  ];
  expect(sampleAtmosphere(scheduleFrom({ tracks: [{ keys }] }), 225, null).values.mainLightGain).toBe(1);
});
