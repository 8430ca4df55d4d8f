import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Prefetcher } from '../../src/core/prefetcher.ts';

/** Executors that double a number and fail on 13. */
async function doubling(count) {
  const started = [];
  const execute = async (number) => {
    started.push(number);
    if (number === 13) throw new Error('unlucky');
    return 2 * number;
  };
  const prefetcher = new Prefetcher(Array(count).fill(Promise.resolve(execute)), String);
  await setImmediate();
  const hint = async (...numbers) => {
    prefetcher.hint(numbers);
    await setImmediate();
  };
  return { started, hint, take: (number) => prefetcher.take(number).finally(setImmediate) };
}

test('it runs ahead in the order of the hint, by no more than two results an executor', async () => {
  const { started, hint, take } = await doubling(2);
  await hint(1, 2, 3, 4, 5, 6);
  expect(started).toEqual([1, 2, 3, 4]);
  expect(await take(1)).toBe(2);
  expect(started).toEqual([1, 2, 3, 4, 5]);
});

test('what was not started is left to the caller, and is not started afterwards', async () => {
  const { started, hint, take } = await doubling(1);
  await hint(1, 2, 3, 4);
  expect([await take(3), await take(1)]).toEqual([undefined, 2]);
  expect(started).toEqual([1, 2, 4]);
});

test('a new hint keeps the results that it names again, and drops the oldest other one for room', async () => {
  const { started, hint, take } = await doubling(1);
  await hint(1, 2);
  await hint(3, 1);
  expect(started).toEqual([1, 2, 3]);
  expect([await take(1), await take(2), await take(3)]).toEqual([2, undefined, 6]);
});

test('an executor that fails, or never starts, leaves all its work to the caller', async () => {
  const { started, hint, take } = await doubling(1);
  await hint(13, 1);
  expect([await take(13), await take(1), started]).toEqual([undefined, undefined, [13]]);
  const stillborn = new Prefetcher([Promise.reject(new Error('no device'))], String);
  stillborn.hint([1]);
  expect(await stillborn.take(1)).toBeUndefined();
});
