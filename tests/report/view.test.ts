import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { viewOf } from '../../src/report/view.ts';

test.each([0, 1, 2])('a view holds a PNG of many slices whole, with %i bytes over', (over) => {
  const png = Buffer.alloc(300_000 + over, 'seven b');
  const { script } = viewOf({ expectedPng: png, actualPng: png.subarray(1) });
  expect(runInNewContext(script.toString(), { receiveView: (view) => view })).toEqual({
    expected: png.toString('base64'),
    actual: png.subarray(1).toString('base64'),
    drawNames: [],
  });
});
