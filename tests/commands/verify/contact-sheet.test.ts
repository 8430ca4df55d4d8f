import { expect, test } from 'vitest';
import { contactSheet, labelOf, THUMBNAIL } from '../../../src/commands/verify/contact-sheet.ts';
import { crop } from '../../../src/image/picture.ts';
import { flat } from '../../support/builders.ts';

const picture = flat(THUMBNAIL.width, THUMBNAIL.height, 90);

/** The dots of a part of the sheet, which are two pixels a side. */
function dotsOf(sheet, [left, top, columns]) {
  const isLit = (x, y) => sheet.pixels[4 * ((top + 2 * y) * sheet.width + left + 2 * x)] === 255;
  return Array.from({ length: 7 }, (_, y) =>
    Array.from({ length: columns }, (_, x) => (isLit(x, y) ? '#' : ' ')).join(''),
  );
}

test("each picture is whole, under its mission's number and folder", () => {
  const sheet = contactSheet(
    ['a', 'b', 'c', 'd', 'Tl'].map((name) => ({ mission: `MISSIONS/${name}/data.tma`, picture })),
  );
  expect(dotsOf(sheet, [5, 303, 23])).toEqual([
    '#####       ##### #    ',
    '#             #   #    ',
    '####          #   #    ',
    '    #         #   #    ',
    '    #         #   #    ',
    '#   #         #   #    ',
    ' ###          #   #####',
  ]);
  expect(Buffer.compare(crop(sheet, [0, 322, 480, 270]).pixels, picture.pixels)).toBe(0);
});

test('a mission that was not drawn says so', () => {
  const sheet = contactSheet([{ mission: 'MISSIONS/Миссия/data.tma', picture: null }]);
  expect(dotsOf(sheet, [5, 29, 17])[0]).toBe('#   #  ###  #####');
});

test('a long name keeps its end, and stays within its picture', () => {
  const label = labelOf(`MISSIONS/${'CAMPAIGN/'.repeat(9)}Mission.01/data.tma`, 12);
  expect([label.length * 12 < THUMBNAIL.width, label]).toEqual([
    true,
    expect.stringMatching(/^12 \.\.\..*\/Mission\.01$/),
  ]);
});
