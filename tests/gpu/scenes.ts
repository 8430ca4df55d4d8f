import { expect } from 'vitest';
import { type Mat4, mat4 } from '../../src/core/math.ts';
import type { Draw, Frame, Stage, View } from '../../src/frame/frame.ts';
import { type Pipeline, PLAIN_PIPELINE } from '../../src/frame/pipeline.ts';
import { createTexture, levelSide } from '../../src/frame/texture.ts';
import type { Picture } from '../../src/image/picture.ts';

export const RASTERS = ['exact', 'hardware'] as const;

/** Positions are NDC. */
export const FLAT: View = { name: 'flat', clipFromWorld: mat4.identity(), depthRange: [0, 1], clipPlane: null };

/** Positions are Direct3D 7's pixel coordinates. */
export function pixelView(width: number, height: number): View {
  return {
    ...FLAT,
    name: 'pixels',
    clipFromWorld: [2 / width, 0, 0, 0, 0, -2 / height, 0, 0, 0, 0, 1, 0, -1, 1, 0, 1],
  };
}

/** A square view of 90 degrees with the game's planes and depth range. Z is up. */
export function cameraView(eye: number[], target: number[]): View {
  const clipFromWorld: Mat4 = mat4.multiply(
    mat4.perspective(Math.PI / 2, 1, 0.5, 700),
    mat4.lookAt(eye, target, [0, 0, 1]),
  );
  // The game's clip space is the usual one times the sine of half its field of view.
  return { ...FLAT, name: 'camera', clipFromWorld: clipFromWorld.map((x) => 0.6 * x), depthRange: [0.1, 0.99] };
}

export const WRITE = { compare: 'less-equal', write: true } as const;
export const TEST = { compare: 'less-equal', write: false } as const;
export const ABOVE_ZERO = { compare: 'greater-equal', reference: 1 } as const;

export function state(changes: Partial<Pipeline>): Pipeline {
  return { ...PLAIN_PIPELINE, ...changes };
}

export function offscreen(side: number): Partial<Frame> {
  return { offscreen: { width: side, height: side, colorFormat: 'rgb565' } };
}

export interface Shape extends Partial<Omit<Draw, 'positions' | 'uvs' | 'indices' | 'colors'>> {
  /** A clockwise square over all of NDC, from the top left, unless given. */
  points?: number[][];
  /** Of the default square. */
  z?: number;
  /** A fan, unless given. */
  indices?: number[];
  /** These three hold one value for all vertices, or one for each. */
  diffuse?: number[][];
  specular?: number[][];
  uvs?: number[][];
}

export function rectangle(left: number, top: number, right: number, bottom: number, z = 0.5): number[][] {
  return [
    [left, top, z],
    [right, top, z],
    [right, bottom, z],
    [left, bottom, z],
  ];
}

export function draw({ points, z, indices, diffuse, specular, uvs, ...rest }: Shape): Draw {
  const corners = points ?? rectangle(-2, 2, 2, -2, z);
  const at = (values: number[][], vertex: number) => values[vertex % values.length];
  return {
    target: 'main',
    pass: 'shapes',
    label: { object: 'shape', part: '', material: null, materialPhase: null, sortKey: null, firstIndex: 0 },
    pipeline: state({}),
    combiner: 'diffuse',
    view: FLAT,
    world: mat4.identity(),
    fogColor: [0, 0, 0],
    stages: [],
    positions: Float32Array.from(corners.flat()),
    indices: Uint16Array.from(indices ?? corners.slice(2).flatMap((_, i) => [0, i + 1, i + 2])),
    uvs: Float32Array.from(
      corners.flatMap((_, i) => [...at(uvs ?? [[0, 0]], i), ...at(uvs ?? [[0, 0]], i)].slice(0, 4)),
    ),
    colors: Uint8Array.from(
      corners.flatMap((_, i) => [...at(diffuse ?? [[255, 255, 255, 255]], i), ...at(specular ?? [[0, 0, 0, 255]], i)]),
    ),
    ...rest,
  };
}

export function frame(shapes: Shape[], rest: Partial<Frame> = {}): Frame {
  return {
    width: 64,
    height: 64,
    clearColor: [0, 0, 0],
    colorFormat: 'rgb888',
    depthBits: 32,
    offscreen: null,
    draws: shapes.map(draw),
    ...rest,
  };
}

export function stage(
  side: number,
  texel: (x: number, y: number, level: number) => number[],
  { levelCount = 1, ...sampling }: Partial<Stage> & { levelCount?: number } = {},
): Stage {
  const bytes: number[] = [];
  for (let level = 0; level < levelCount; level++) {
    const count = levelSide(side, level);
    for (let i = 0; i < count * count; i++) bytes.push(...texel(i % count, Math.floor(i / count), level));
  }
  const texels = Uint8Array.from(bytes);
  const texture = createTexture({ name: 'test', width: side, height: side, levelCount, texels });
  return { texture, filter: 'trilinear', address: 'repeat', ...sampling };
}

export function solid(...rgba: number[]): Stage {
  return stage(1, () => rgba);
}

export function rgbAt({ width, pixels }: Picture, x: number, y: number): number[] {
  return [...pixels.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)];
}

/** The red bytes that occur in a picture, in rising order. */
export function reds({ pixels }: Picture): number[] {
  const seen = new Set<number>();
  for (let at = 0; at < pixels.length; at += 4) seen.add(pixels[at]);
  return [...seen].sort((a, b) => a - b);
}

/** Drivers round in their own ways; the exact rasteriser must give the nearest byte. */
export function nearColor(raster: string) {
  return (...rgb: number[]) =>
    rgb.map((value) => expect.closeTo(value, -Math.log10(2 * (raster === 'exact' ? 0.51 : 1.51))));
}
