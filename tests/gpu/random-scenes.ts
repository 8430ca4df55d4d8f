import fc from 'fast-check';
import { stagesNeeded } from '../../src/frame/combiner.ts';
import { COLOR_FORMATS } from '../../src/frame/frame.ts';
import { createTexture, mostLevels, texelCount } from '../../src/frame/texture.ts';
import { combiners, pipelines, samplings } from '../frame/arbitraries.ts';
import { cameraView, frame, state, WRITE } from './scenes.ts';

const VIEW = cameraView([0, -4, 1], [0, 0, 0]);
const [WIDTH, HEIGHT] = [21, 13];

// Without a bias, most values would lie at the ends of their ranges.
const between = (low, high) =>
  fc.noBias(fc.integer({ min: 0, max: 9973 })).map((step) => low + ((high - low) * step) / 9973);
const several = (arbitrary, length) => fc.array(arbitrary, { minLength: length, maxLength: length });
const byte = fc.oneof(fc.noBias(fc.nat(255)), fc.constantFrom(0, 255));

const textures = fc
  .tuple(fc.constantFrom(1, 2, 5, 16), fc.constantFrom(1, 4, 7, 16), fc.integer({ min: 1, max: 5 }), fc.nat())
  .map(([width, height, levels, seed]) => {
    const levelCount = Math.min(levels, mostLevels(width, height));
    const length = 4 * texelCount(width, height, levelCount);
    const texels = Uint8Array.from({ length }, (_, at) => Math.imul((at + seed) ** 2 % 65521, 0x9e3779b1) >>> 24);
    return createTexture({ name: `noise ${seed}`, width, height, levelCount, texels });
  });

const shapes = fc
  .record({
    points: several(fc.tuple(between(-9, 9), between(-5, 4), between(-7, 7)), 5),
    diffuse: several(several(byte, 4), 5),
    specular: several(several(byte, 4), 5),
    uvs: fc.constantFrom(0.2, 2, 30).chain((reach) => several(several(between(-reach, reach), 4), 5)),
    pipeline: fc.oneof(pipelines, fc.constant(state({ depth: WRITE }))),
    combiner: combiners,
    textureFactor: several(byte, 4),
    fogColor: several(byte, 3),
    stages: several(fc.tuple(textures, samplings), 2),
    bumpMatrix: fc.option(several(between(-1, 1), 4), { freq: 2 }),
    target: fc.constantFrom('main', 'main', 'offscreen'),
    readsOffscreen: fc.boolean(),
  })
  .map(({ stages, bumpMatrix, readsOffscreen, ...shape }) => {
    const [first, second] = stages.map(([texture, sampling]) => ({ texture, ...sampling }));
    if (readsOffscreen && shape.target === 'main') second.texture = 'offscreen';
    if (bumpMatrix)
      return { ...shape, view: VIEW, combiner: 'bump-environment', stages: [{ ...first, bumpMatrix }, second] };
    return { ...shape, view: VIEW, stages: [first, second].slice(0, stagesNeeded(shape.combiner)) };
  });

/** Small frames in perspective, with every kind of state, triangles that overlap and clip, and both targets in any order. */
export const randomFrames = fc
  .record({
    drawn: fc.array(shapes, { minLength: 3, maxLength: 6 }),
    clearColor: several(byte, 3),
    colorFormat: fc.constantFrom(...COLOR_FORMATS),
    depthBits: fc.constantFrom(16, 32),
  })
  .map(({ drawn, ...device }) =>
    frame(drawn, {
      width: WIDTH,
      height: HEIGHT,
      offscreen: { width: 9, height: 10, colorFormat: 'rgb565' },
      ...device,
    }),
  );
