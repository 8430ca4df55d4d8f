import { expect, test } from 'vitest';
import { packagePath } from '../../src/core/package-root.ts';
import { findFrame, fitAt } from '../../src/image/find-frame.ts';
import { crop } from '../../src/image/picture.ts';
import { readPng } from '../../src/image/png.ts';
import { resize } from '../../src/image/resample.ts';
import { flipped, shifted, toned } from '../generators/faults.ts';
import { BLACK, laidOut, windowColor } from '../generators/screenshots.ts';
import { flat, pictureOf } from '../support/builders.ts';

const [WIDTH, HEIGHT] = [160, 120];
const SCREEN = { width: WIDTH, height: HEIGHT, viewport: [0, 0, WIDTH, HEIGHT] };
const small = (name) => resize(readPng(packagePath('tests', 'fixtures', 'recordings', name)), [0, 0, 640, 480], SCREEN);
const render = small('plain.png');

const LAYOUTS = [
  ['scaled', [240, 180], [0, 0, 240, 180]],
  ['scaled', [180, 135], [0, 0, 180, 135]],
  ['scaled', [120, 90], [0, 0, 120, 90]],
  ['stretched', [213, 120], [0, 0, 213, 120]],
  ['bars', [320, 180], [40, 0, 240, 180]],
  ['bars', [320, 256], [0, 8, 320, 240]],
  ['bars', [300, 200], [70, 40, 160, 120]],
  ['bars', [300, 200], [42, 19, 216, 162]],
  ['border', [168, 147], [4, 23, 160, 120], windowColor],
  ['border', [208, 177], [4, 23, 200, 150], windowColor],
  ['border', [400, 300], [190, 61, 160, 120], windowColor],
  ['cropped', [170, 140], [0, 0, 160, 120]],
];

const withPanel = (picture) =>
  pictureOf(WIDTH, HEIGHT, (x, y) =>
    y > 85 && x < 50 ? [20, 200, 20] : [0, 1, 2].map((channel) => picture.pixels[4 * (y * WIDTH + x) + channel]),
  );

test.each([
  ['as we draw it', render],
  ['by night', toned(render, (level) => level / 8)],
  ['under a HUD', withPanel(render)],
  ['from a camera that is a little off', shifted(render, 1, -1, 'repeated')],
])('a frame %s is found to the pixel in every layout', (_, frame) => {
  const found = LAYOUTS.map(([, size, rect, colorAround]) => {
    const screenshot = laidOut(frame, size, rect, colorAround);
    const place = findFrame(screenshot, render, SCREEN);
    return place && [fitAt(place, screenshot, SCREEN).kind, size, place];
  });
  expect(found).toEqual(LAYOUTS.map((layout) => layout.slice(0, 3)));
});

test.each([
  ['another view', flipped(render)],
  ['a black screen', flat(WIDTH, HEIGHT, 0)],
])('%s is found in no layout', (_, frame) => {
  for (const [, size, rect, colorAround] of LAYOUTS)
    expect(findFrame(laidOut(frame, size, rect, colorAround), render, SCREEN)).toBeUndefined();
});

test.each([[[0, 0, 160, 114]], [[3, 1, 154, 116]], [[6, 0, 154, 120]]])(
  'the part %j of a frame is not taken for a smaller frame, and a frame of that size is found',
  (part) => {
    const size = part.slice(2);
    expect(findFrame(crop(render, part), render, SCREEN)).toBeUndefined();
    expect(findFrame(laidOut(render, size, [0, 0, ...size]), render, SCREEN)).toEqual([0, 0, ...size]);
  },
);

test('a bare horizon does not tell a stretched frame from a cropped one, and is refused', () => {
  const horizon = pictureOf(WIDTH, HEIGHT, (_, y) => (y < 50 ? [90, 120, 200 - y] : [60, 80 + y, 40]));
  expect(findFrame(laidOut(horizon, [213, 120], [0, 0, 213, 120]), horizon, SCREEN)).toBeUndefined();
});

test('a viewport is found within its scaled screen, and where it was cut out already', () => {
  const screen = { width: 200, height: 160, viewport: [20, 20, WIDTH, HEIGHT] };
  const whole = laidOut(render, [200, 160], screen.viewport, () => BLACK);
  expect(findFrame(laidOut(whole, [400, 240], [50, 0, 300, 240]), render, screen)).toEqual([80, 30, 240, 180]);
  expect(findFrame(render, render, screen)).toEqual([0, 0, WIDTH, HEIGHT]);
});

test.each([
  [1, 1],
  [1, 300],
  [3, 2],
])('a screenshot of %i×%i holds no frame', (width, height) => {
  expect(findFrame(flat(width, height, 9), render, SCREEN)).toBeUndefined();
});

test('bars say where the frame is, so a camera that is well off is not fitted away', () => {
  const whole = readPng(packagePath('tests', 'fixtures', 'recordings', 'plain.png'));
  const screen = { width: 640, height: 480, viewport: [0, 0, 640, 480] };
  const placeOf = (right, down) =>
    findFrame(laidOut(shifted(whole, right, down, 'repeated'), [640, 360], [80, 0, 480, 360]), whole, screen);
  expect(placeOf(5, 2)).toEqual([80, 0, 480, 360]);
  expect([undefined, [80, 0, 480, 360]]).toContainEqual(placeOf(9, 4));
});
