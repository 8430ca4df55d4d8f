import { expect, onTestFinished, test, vi } from 'vitest';
import { LIMITS } from '../../src/core/limits.ts';
import { inspect, listFrames, renderFrame, survey } from '../../src/index.ts';
import { samplePath } from '../trace/recordings.ts';

const PLAIN = samplePath('plain.trace');

test.each([
  ['a worker', (onProgress) => inspect({ file: PLAIN, list: true, onProgress })],
  ['listFrames', (onProgress) => listFrames(PLAIN, { onProgress })],
  ['survey', (onProgress) => survey(PLAIN, { onProgress })],
])('%s tells how much of a recording it has read', async (_, read) => {
  const told = [];
  await read((...progress) => told.push(progress));
  expect(told.at(-1)).toEqual([1, 1, 'MB']);
});

test('the library gives a recorded frame as data', async () => {
  const { frame, dump } = await renderFrame({ capture: PLAIN, frame: 1, image: false });
  expect([frame.draws.length, dump.environment.recording.frame]).toEqual([113, 1]);
});

test('a list of more frames than the limit is refused, and the frames can still be read', async () => {
  const limit = vi.spyOn(LIMITS, 'recordingListedFrames', 'get').mockReturnValue(3);
  onTestFinished(() => limit.mockRestore());
  expect((await listFrames(PLAIN)).frames).toHaveLength(3);
  limit.mockReturnValue(2);
  await expect(listFrames(PLAIN)).rejects.toThrow('the number of frames to list');
  expect((await survey(PLAIN)).frameCount).toBe(3);
});
