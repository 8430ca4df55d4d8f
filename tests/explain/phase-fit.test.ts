import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fitPhase as fitObjective } from '../../src/explain/phase-fit.ts';

const DAY = 900;
const fitPhase = (day, errorAt, ...rest) => fitObjective(day, { errorAt }, ...rest);
const apart = (a: number, b: number) => Math.min(Math.abs(a - b), DAY - Math.abs(a - b));

test('a single valley is found anywhere in the day, across midnight too, in 100 frames or fewer', async () => {
  await fc.assert(
    fc.asyncProperty(fc.double({ min: 0, max: DAY, noNaN: true }), async (phase) => {
      let frames = 0;
      const fit = await fitPhase(DAY, async (seconds) => {
        frames++;
        return 3 + apart(seconds, phase) / 5;
      });
      expect(apart(fit.seconds, phase)).toBeLessThanOrEqual(0.25);
      expect(fit.clarity).toBe('clear');
      expect(frames).toBeLessThanOrEqual(100);
    }),
  );
});

test('a steep valley between two samples beats a shallow one that the sweep hits', async () => {
  const fit = await fitPhase(DAY, async (seconds) => Math.min(apart(seconds, 309), 4 + apart(seconds, 600) / 10));
  expect(apart(fit.seconds, 309)).toBeLessThanOrEqual(0.25);
});

test('the narrow valley of a moving moon is found in a long night that all fits fairly well', async () => {
  const night = (seconds: number) => (apart(seconds, 700) < 160 ? 3.6 + Math.sin(seconds / 30) ** 2 : 30);
  for (const phase of [580, 617, 650, 801]) {
    const fit = await fitPhase(DAY, async (seconds) => Math.min(night(seconds), 1 + apart(seconds, phase) / 2));
    expect(apart(fit.seconds, phase)).toBeLessThanOrEqual(0.25);
  }
});

test('a sky that stands still gives a broad fit that covers the stretch', async () => {
  const fit = await fitPhase(DAY, async (seconds) => Math.max(0, apart(seconds, 450) - 50));
  expect(fit.clarity).toBe('broad');
  expect(fit.withinSeconds).toBeGreaterThanOrEqual(50 + apart(fit.seconds, 450));
});

test('dawn and dusk that look alike give an ambiguous fit that names both', async () => {
  const fit = await fitPhase(DAY, async (seconds) => 2 + Math.min(apart(seconds, 200), apart(seconds, 700)) / 10);
  expect(fit.clarity).toBe('ambiguous');
  expect([fit.seconds, fit.runnerUp?.seconds ?? 0].map(Math.round).sort()).toEqual([200, 700]);
});
