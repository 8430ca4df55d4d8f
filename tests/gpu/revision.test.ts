import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hashOf } from '../../src/core/hash.ts';
import { EXACT_REVISION, targetHashes } from '../../src/gpu/rendered.ts';
import { sampleBundle } from '../trace/recordings.ts';
import { randomFrames } from './random-scenes.ts';
import { useRenderer } from './use-renderer.ts';

const renderer = useRenderer();

/** `check` trusts goldens by their revision, so a row never changes: other bytes are a new revision, with a new row. */
const PINNED = { 1: 'abdd323f11a646ee' };

test('the exact rasteriser gives the bytes of its revision, for frames that never change', async () => {
  const frames = [...fc.sample(randomFrames, { numRuns: 60, seed: 1 }), sampleBundle('water').frame];
  const hashes = [];
  for (const frame of frames) {
    const { color, depth, reflection } = targetHashes(await renderer().render(frame, { raster: 'exact' }), 'exact');
    hashes.push(color, depth, reflection);
  }
  expect(hashOf(hashes.join())).toBe(PINNED[EXACT_REVISION]);
});
