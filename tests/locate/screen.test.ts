import { expect, test } from 'vitest';
import { decodePicture } from '../../src/image/decode.ts';
import { hasBriefingBars, screensIn } from '../../src/locate/screen.ts';
import { jpegOf, withGameHud } from '../generators/played.ts';
import { laidOut, windowColor } from '../generators/screenshots.ts';
import { pictureOf } from '../support/builders.ts';

const textured = (x, y) =>
  Array(3).fill(90 + 35 * Math.sin(x * 0.9 + y * y * 0.1) + 25 * Math.sin(y * 1.3 + x * x * 0.05));
const SCENE = pictureOf(320, 240, textured);

test.each([
  ['fills the screenshot', [320, 240], [0, 0, 320, 240], undefined],
  ['lies between bars at its sides', [426, 240], [53, 0, 320, 240], undefined],
  ['lies between bars above and below', [320, 300], [0, 30, 320, 240], undefined],
  ['lies in a window on a desktop', [500, 400], [70, 90, 320, 240], windowColor],
])('a screen that %s is found', (_, size, rect, colorAround) => {
  expect(screensIn(laidOut(SCENE, size, rect, colorAround))[0]).toEqual(rect);
});

test("a briefing's bars give it away, and are part of its screen", () => {
  const briefing = withGameHud(SCENE, 'briefing');
  expect([briefing, SCENE].map(hasBriefingBars)).toEqual([true, false]);
  expect(screensIn(laidOut(briefing, [426, 240], [53, 0, 320, 240]))).toEqual([[53, 0, 320, 240]]);
});

test('a black sky is no bar', () => {
  const night = pictureOf(320, 240, (x, y) => (y < 90 ? [0, 0, 0] : textured(x, y)));
  expect(screensIn(night)).toEqual([[0, 0, 320, 240]]);
});

test('a window is found though its title bar is as bright as the sky', () => {
  const day = pictureOf(320, 240, (x, y) => (y < 90 ? [186, 188, 228] : textured(x, y)));
  const rect = [4, 24, 320, 240];
  const saved = jpegOf(laidOut(day, [328, 268], rect, () => [192, 192, 192]));
  expect(screensIn(decodePicture(saved, 'a.jpg'))[0]).toEqual(rect);
});
