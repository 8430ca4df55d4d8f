import fc from 'fast-check';
import { expect, test } from 'vitest';
import { selectDraws } from '../../../src/commands/inspect/selection.ts';
import { NO_FACTS } from '../../../src/frame/dump.ts';
import { FragmentOutcome, stretchesOf } from '../../../src/gpu/exact/fragment-log.ts';
import { targetOf } from '../../../src/gpu/target.ts';
import { packColors, packWords, unpackColors, unpackWords } from '../../../src/report/frame-page/packing.ts';
import { changesOf } from '../../../src/report/frame-page/pixel-changes.ts';
import { Playback } from '../../../src/report/frame-page/playback.ts';
import { greyByDistance, pictureOf, TARGET_PICTURE_KINDS } from '../../../src/report/pictures.ts';
import { randomFrames } from '../../gpu/random-scenes.ts';
import { ABOVE_ZERO, frame, reds, solid, state, WRITE } from '../../gpu/scenes.ts';
import { useRenderer } from '../../gpu/use-renderer.ts';

const renderer = useRenderer();

async function playbackOf(scene, name, mostFragments = undefined) {
  const { overdraw, reflection } = await renderer().render(scene, { raster: 'exact', attribution: true, target: name });
  const [target, greyOf] = [targetOf(scene, name, reflection), greyByDistance({ frame: scene, facts: NO_FACTS })];
  const logs = await Promise.all(stretchesOf(overdraw, mostFragments).map((each) => renderer().log(target, each)));
  return new Playback(
    target,
    logs.map((log) => changesOf(log, scene.draws.length, greyOf)),
  );
}

test('after any draw, reached from any other, every picture is that of --until to the byte', async () => {
  await fc.assert(
    fc.asyncProperty(randomFrames, fc.integer({ min: 60, max: 600 }), async (scene, mostFragments) => {
      const main = await playbackOf(scene, 'main', mostFragments);
      const playbacks = { main, offscreen: await playbackOf(scene, 'offscreen', mostFragments) };
      for (const until of [1, scene.draws.length - 1, 0, 2]) {
        const { frame: part, target } = selectDraws(scene, { until });
        const rendered = await renderer().render(part, { raster: 'exact', attribution: true, target });
        for (const kind of TARGET_PICTURE_KINDS) {
          const expected = pictureOf(kind, rendered, { frame: scene, facts: NO_FACTS });
          expect(Buffer.compare(playbacks[target].picture(kind, until).pixels, expected.pixels), kind).toBe(0);
        }
      }
    }),
    { numRuns: Number(process.env.FUZZ_RUNS ?? 30), endOnFailure: true },
  );
});

test('a pixel knows what each draw did to it', async () => {
  const ground = { diffuse: [[100, 100, 100, 255]], pipeline: state({ depth: WRITE }) };
  const cutOut = { combiner: 'modulate', stages: [solid(9, 9, 9, 0)], pipeline: state({ alphaTest: ABOVE_ZERO }) };
  const twice = { indices: [0, 1, 2, 0, 1, 2], diffuse: [[3, 0, 0, 255]], pipeline: state({ blend: 'add' }) };
  const playback = await playbackOf(frame([ground, { ...ground, z: 0.75 }, cutOut, twice]), 'main');
  expect(playback.touchesAt(60)).toEqual([
    { draw: 0, outcome: FragmentOutcome.Owns, fragments: 1, color: [100, 100, 100] },
    { draw: 1, outcome: FragmentOutcome.FailedDepth, fragments: 1 },
    { draw: 2, outcome: FragmentOutcome.FailedAlpha, fragments: 1 },
    { draw: 3, outcome: FragmentOutcome.Written, fragments: 2, color: [106, 100, 100] },
  ]);
});

test('the log goes on through a tile that takes several batches, and plays back either way', async () => {
  const layers = Array(2500).fill({ diffuse: [[1, 0, 0, 255]], pipeline: state({ blend: 'add' }) });
  const playback = await playbackOf(frame(layers, { width: 8, height: 2 }), 'main');
  expect(playback.touchesAt(13).map(({ color }) => color[0])).toEqual(layers.map((_, i) => Math.min(i + 1, 255)));
  const moments = [2499, 200, 199, 150, 100, 240, 180, 3];
  const redsAfter = moments.flatMap((draw) => {
    return reds(playback.picture('color', draw));
  });
  expect(redsAfter).toEqual(moments.map((draw) => Math.min(draw + 1, 255)));
});

test('packed colours and words come back as they were', () => {
  fc.assert(
    fc.property(fc.uint32Array({ maxLength: 60 }), (some) => {
      const words = some.slice(some.length % 3);
      expect(new Uint32Array(unpackColors(packColors(new Uint8Array(words.buffer))).buffer)).toEqual(words);
      expect(unpackWords(packWords(words, 3), 3)).toEqual(words);
    }),
  );
});
