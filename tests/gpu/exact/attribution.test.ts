import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BLEND_FACTORS, BLEND_NAMES, COMPARES } from '../../../src/frame/pipeline.ts';
import { ABOVE_ZERO, frame, offscreen, rectangle, rgbAt, type Shape, solid, state, WRITE } from '../scenes.ts';
import { useRenderer } from '../use-renderer.ts';

const renderer = useRenderer();
const GROUND: Shape = { diffuse: [[100, 100, 100, 255]], pipeline: state({ depth: WRITE }) };

test.each([
  ['alpha', [255, 255, 255, 63], 0],
  ['alpha', [100, 100, 100, 64], 1],
  ['add', [0, 62, 0, 128], 0],
  ['add', [0, 64, 0, 128], 1],
  ['multiply', [180, 255, 255, 255], 0],
  ['multiply', [170, 255, 255, 255], 1],
  ['multiply2x', [128, 128, 128, 255], 0],
  ['opaque', [100, 100, 100, 0], 1],
  ['depth-only', [255, 255, 255, 255], 0],
] as const)('a layer of %s %j leaves the pixel to draw %i', async (name, diffuse, owner) => {
  const scene = frame([GROUND, { diffuse: [[...diffuse]], pipeline: state({ blend: name }) }]);
  expect((await renderer().render(scene, { raster: 'exact', attribution: true })).owners?.[0]).toBe(owner);
});

test('owners count the offscreen draws too, and are -1 where nothing is drawn', async () => {
  const left = { ...GROUND, points: rectangle(-2, 2, 0, -2) };
  const behind = { ...left, points: rectangle(-2, 2, 0, -2, 0.9) };
  const scene = frame([{ target: 'offscreen' }, left, left, behind], { ...offscreen(4) });
  const { owners, overdraw } = await renderer().render(scene, { raster: 'exact', attribution: true });
  expect([owners?.[0], overdraw?.[0], owners?.[63], overdraw?.[63]]).toEqual([2, 3, -1, 0]);
});

test('a trace tells what each fragment was made of, and what became of it', async () => {
  const leaf = (alpha: number): Shape => ({
    z: 0.25,
    combiner: 'modulate',
    stages: [solid(200, 100, 50, alpha)],
    uvs: [[0.25, 0.75]],
    specular: [[5, 5, 5, 204]],
    fogColor: [0, 0, 100],
    pipeline: state({ blend: 'alpha', depth: WRITE, alphaTest: ABOVE_ZERO }),
  });
  const scene = frame([GROUND, { ...GROUND, z: 0.75 }, leaf(0), leaf(102)]);
  const [ground, hidden, clear, drawn, ...others] = await renderer().trace(scene, 10, 50);
  expect(others).toEqual([]);
  expect(ground).toMatchObject({ draw: 0, before: [0, 0, 0], after: [100, 100, 100], depthBefore: 1, stages: [] });
  expect(hidden).toMatchObject({ passedDepthTest: false, depth: 0.75, after: [100, 100, 100], tookOwnership: false });
  expect(clear).toMatchObject({ passedDepthTest: true, passedAlphaTest: false, after: [100, 100, 100] });
  expect(drawn).toEqual({
    draw: 3,
    triangle: 1,
    diffuse: [255, 255, 255, 255],
    specular: [5, 5, 5],
    fogKeeps: 204,
    stages: [{ uv: [0.25, 0.75], mipLevel: 0, texel: [200, 100, 50, 102] }],
    source: [164, 84, 64, 102],
    depth: 0.25,
    depthBefore: 0.5,
    passedAlphaTest: true,
    passedDepthTest: true,
    before: [100, 100, 100],
    after: [126, 94, 86],
    tookOwnership: true,
  });
  expect(rgbAt((await renderer().render(scene, { raster: 'exact' })).picture, 10, 50)).toEqual(drawn.after);
});

test('a trace goes on through a tile that takes several dispatches', async () => {
  const scene = frame(Array(2500).fill({ diffuse: [[1, 0, 0, 255]], pipeline: state({ blend: 'add' }) }), {
    width: 8,
    height: 8,
  });
  const fragments = await renderer().trace(scene, 5, 2);
  expect(fragments.map(({ draw, after }) => [draw, after[0]])).toEqual(
    scene.draws.map((_, i) => [i, Math.min(i + 1, 255)]),
  );
});

test('skipping what is hidden changes nothing: any stack of layers ends as its trace does', async () => {
  const factor = fc.constantFrom(...BLEND_FACTORS);
  const compare = fc.constantFrom('less-equal', ...COMPARES);
  const layer = fc
    .record({
      blend: fc.oneof(fc.constantFrom('opaque', ...BLEND_NAMES), fc.tuple(factor, factor)),
      depth: fc.option(fc.record({ compare, write: fc.boolean() })),
      alphaTest: fc.option(fc.record({ compare, reference: fc.constantFrom(0, 1, 128, 255) }), { freq: 2 }),
      z: fc.constantFrom(0.2, 0.4, 0.6),
      alpha: fc.constantFrom(0, 128, 255, 255),
      texelAlpha: fc.constantFrom(null, 0, 255),
      red: fc.integer({ min: 40, max: 255 }),
    })
    .map(
      ({ z, alpha, texelAlpha, red, ...changes }): Shape => ({
        z,
        diffuse: [[red, 255 - red, 99, alpha]],
        pipeline: state(changes),
        ...(texelAlpha !== null && { combiner: 'modulate', stages: [solid(255, 255, 255, texelAlpha)] }),
      }),
    );
  await fc.assert(
    fc.asyncProperty(fc.array(layer, { minLength: 2, maxLength: 7 }), async (layers) => {
      const scene = frame([...layers, { pipeline: state({ blend: 'multiply' }) }], { width: 1, height: 1 });
      const { picture, depth, owners } = await renderer().render(scene, { raster: 'exact', attribution: true });
      const fragments = await renderer().trace(scene, 0, 0);
      expect([rgbAt(picture, 0, 0), depth[0], owners?.[0]]).toEqual([
        fragments.at(-1)?.after,
        fragments.at(-1)?.depthBefore,
        fragments.findLastIndex((fragment) => fragment.tookOwnership),
      ]);
    }),
    { numRuns: 1000 },
  );
});
