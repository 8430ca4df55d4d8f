import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cameraView, frame, RASTERS, reds, type Shape, state, TEST, WRITE } from './scenes.ts';
import { useRenderer } from './use-renderer.ts';

const renderer = useRenderer();
const between = (min: number, max: number) =>
  fc.noBias(fc.integer({ min: 0, max: 1e6 })).map((n) => min + ((max - min) * n) / 1e6);

/** A sloping ground far from the origin, seen from 0.6 to 600 units away, from above or almost edge on. */
const sights = fc
  .record({
    slopeX: between(-0.5, 0.5),
    slopeY: between(-0.5, 0.5),
    distance: between(0, 3).map((power) => 0.6 * 10 ** power),
    elevation: between(-2.5, 0).map((power) => 1.5 * 10 ** power),
    heading: between(0, 2 * Math.PI),
  })
  .map(({ slopeX, slopeY, distance, elevation, heading }) => {
    const ground = (x: number, y: number) => [1100 + x, 1100 + y, 150 + slopeX * x + slopeY * y];
    const reach = distance * Math.cos(elevation);
    const [x, y, z] = ground(reach * Math.cos(heading), reach * Math.sin(heading));
    const view = cameraView([x, y, z + distance * Math.sin(elevation)], ground(0, 0));
    const ring = (radius: number, count: number) =>
      Array.from({ length: count }, (_, i) => (2 * Math.PI * i) / count).map((angle) =>
        ground(radius * distance * Math.cos(angle), radius * distance * Math.sin(angle)),
      );
    return { view, ring };
  });

describe.each(RASTERS)('%s', (raster) => {
  /** Red is 100 where the layer covers a pixel, and 200 where it also passes the depth test. */
  async function layerReds(ground: Shape, layer: Shape, zBias: number): Promise<number[]> {
    const red = [[100, 0, 0, 255]];
    const shapes = [
      { ...ground, diffuse: [[0, 0, 0, 255]], pipeline: state({ depth: WRITE }) },
      { ...layer, diffuse: red, pipeline: state({ blend: 'add', zBias }) },
      { ...layer, diffuse: red, pipeline: state({ blend: 'add', depth: TEST, zBias }) },
    ];
    return reds((await renderer().render(frame(shapes, { width: 256, height: 256 }), { raster })).picture);
  }

  test('a decal that shares no vertex with the ground is never hidden by it', async () => {
    await fc.assert(
      fc.asyncProperty(sights, async ({ view, ring }) => {
        expect(await layerReds({ view, points: ring(2, 7) }, { view, points: ring(0.4, 9) }, 1)).not.toContain(100);
      }),
    );
  });

  test('a second draw of some of the same triangles has the same depth', async () => {
    await fc.assert(
      fc.asyncProperty(sights, async ({ view, ring }) => {
        const points = ring(2, 7);
        const subset = { view, points: [points[0], points[3], points[4], points[5]] };
        expect(await layerReds({ view, points }, subset, 0)).not.toContain(100);
      }),
      { numRuns: 30 },
    );
  });

  test('a decal 100 units away stays behind what stands a tenth of a unit before it', async () => {
    const view = cameraView([0, 0, 0], [0, 1, 0]);
    const wall = (y: number) => [
      [-9, y, -9],
      [9, y, -9],
      [0, y, 9],
    ];
    expect(await layerReds({ view, points: wall(99.9) }, { view, points: wall(100) }, 1)).toEqual([0, 100]);
  });
});
