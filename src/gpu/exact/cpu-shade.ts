/** `interpolate.wgsl`, `sample.wgsl` and `shade.wgsl` for `cpu-trace.ts`, with the shaders' names. They give the reasons. */
import { clamp } from '../../core/math.ts';
import { combinerSteps, type Operand, type Operation } from '../../frame/combiner.ts';
import type { Draw, Stage } from '../../frame/frame.ts';
import { filterModes, levelSide, type Texture, texelCount } from '../../frame/texture.ts';
import type { Point } from '../../image/picture.ts';
import { bumpMatrixOf } from '../packing.ts';
import type { Fragment } from './fragment.ts';
import { RecordRow } from './triangle-records.ts';

interface BoundStage extends Stage {
  readonly texture: Texture;
}

/** A draw whose stages all hold their textures, that of the offscreen target too. */
interface BoundDraw extends Draw {
  readonly stages: readonly BoundStage[];
}

const { fround } = Math;
const ONE = 1 << 15;
const LARGEST_UV = 2 ** 20;
const CHANNELS = [0, 1, 2, 3];
const VERTICES = [0, 1, 2];

/** Values at a pixel, and their gain per pixel in x and in y. */
type Slopes = Readonly<Record<'here' | 'perX' | 'perY', readonly number[]>>;

interface Sample {
  readonly uv: readonly number[];
  readonly level: number;
  /** Bytes with 16 bits of fraction. */
  readonly texel: readonly number[];
}

const bitsOf = (float: number): number => new Int32Array(Float32Array.of(float).buffer)[0];
const floatOf = (bits: number): number => new Float32Array(Int32Array.of(bits).buffer)[0];
const total = ([x, y, z]: readonly number[]): number => fround(fround(x + y) + z);
const times = (a: number, b: number): number => (a * b + ONE / 2) >> 15;
const fromBytes = (bytes: number): number => (bytes + (bytes >> 8) + 256) >> 9;
const fromByte = (byte: number): number => fromBytes(byte << 16);
const toByte = (value: number): number => times(value, 255);

export function plane(base: number, s: number, perS: number, t: number, perT: number): number {
  return fround(base + fround(fround(s * perS) + fround(t * perT)));
}

/** `record` is the triangle's, `offset` counts from its origin, and `position` is the pixel in the target. */
export function shade(
  draw: BoundDraw,
  record: Int32Array,
  offset: Point,
  position: Point,
): Pick<Fragment, 'diffuse' | 'specular' | 'fogKeeps' | 'stages' | 'source'> {
  const floats = new Float32Array(record.buffer, record.byteOffset, RecordRow.End);
  const weights = weightsOf(floats, offset, position);
  const [diffuse, specular] = [RecordRow.Diffuse, RecordRow.Specular].map((row) =>
    colorOf(record.subarray(row), weights),
  );
  const samples = sampleStages(draw, uvsOf(floats, weights), weights.toDifferences);
  const [texture0 = diffuse, texture1 = texture0] = samples.map(({ texel }) => texel.map(fromBytes));
  const factor = (draw.textureFactor ?? [255, 255, 255, 255]).map(fromByte);
  const combined = combinerSteps(draw.combiner).reduce((current, { color, alpha }) => {
    const operands = { current, diffuse, texture0, texture1, factor };
    return CHANNELS.map((channel) => Math.min(operate(channel < 3 ? color : alpha, operands, channel), ONE));
  }, diffuse);
  const fogged = draw.fogColor
    .map(fromByte)
    .map((fog, channel) => fog + times(Math.min(combined[channel] + specular[channel], ONE) - fog, specular[3]));
  return {
    diffuse: diffuse.map(toByte),
    specular: specular.slice(0, 3).map(toByte),
    fogKeeps: toByte(specular[3]),
    stages: samples.map(({ uv, level, texel }) => ({
      uv,
      mipLevel: level / 256,
      texel: texel.map((value) => (value + 32768) >> 16),
    })),
    source: [...fogged, combined[3]].map(toByte),
  };
}

function weightsOf(floats: Float32Array, { x, y }: Point, position: Point): Slopes & { toDifferences: number[] } {
  const [atOrigin, perX, perY] = [0, 4, 8].map((row) =>
    VERTICES.map((vertex) => floats[RecordRow.Weights + row + vertex]),
  );
  const overW = VERTICES.map((vertex) => Math.max(plane(atOrigin[vertex], x, perX[vertex], y, perY[vertex]), 2 ** -40));
  const sum = total(overW);
  const w = reciprocal(sum);
  const here = overW.map((value) => fround(value * w));
  const slope = (gains: number[]): number[] =>
    gains.map((gain, vertex) => fround(fround(gain - fround(here[vertex] * total(gains))) * w));
  const toDifference = (gains: number[], pixel: number): number =>
    fround(sum * reciprocal(Math.max(fround(sum + (1 - 2 * (pixel & 1)) * total(gains)), sum / 16)));
  const toDifferences = [toDifference(perX, position.x), toDifference(perY, position.y)];
  return { here, perX: slope(perX), perY: slope(perY), toDifferences };
}

function reciprocal(x: number): number {
  const newtonStep = (guess: number): number => fround(guess * fround(2 - fround(x * guess)));
  return newtonStep(newtonStep(newtonStep(floatOf(0x7ef311c7 - bitsOf(x)))));
}

function colorOf(vertexBytes: Int32Array, { here }: Slopes): number[] {
  const [second, third] = [here[1], here[2]].map((weight) => Math.trunc(weight * 65536));
  return CHANNELS.map((channel) => {
    const [a, b, c] = VERTICES.map((vertex) => (vertexBytes[vertex] >>> (8 * channel)) & 255);
    return fromBytes(a * (65536 - second - third) + b * second + c * third);
  });
}

function uvsOf(floats: Float32Array, weights: Slopes): Slopes {
  const [first, second, third] = VERTICES.map((vertex) =>
    CHANNELS.map((k) => clamp(floats[RecordRow.Uvs + 4 * vertex + k], -LARGEST_UV, LARGEST_UV)),
  );
  const mix = (base: readonly number[], [, s, t]: readonly number[]): number[] =>
    first.map((value, k) => plane(base[k], s, fround(second[k] - value), t, fround(third[k] - value)));
  const zero = [0, 0, 0, 0];
  return { here: mix(first, weights.here), perX: mix(zero, weights.perX), perY: mix(zero, weights.perY) };
}

function sampleStages(draw: BoundDraw, { here, perX, perY }: Slopes, toDifferences: readonly number[]): Sample[] {
  if (draw.stages.length === 0) return [];
  const first = sample(draw.stages[0], { here: here.slice(0, 2), perX, perY }, toDifferences);
  if (draw.stages.length === 1) return [first];
  const matrix = bumpMatrixOf(draw).map(fround);
  const bumped = [0, 1].map((axis) => {
    const terms = plane(0, first.texel[0], matrix[axis], first.texel[1], matrix[2 + axis]);
    return fround(here[2 + axis] + fround(terms * fround(1 / (127 << 16))));
  });
  return [first, sample(draw.stages[1], { here: bumped, perX: perX.slice(2), perY: perY.slice(2) }, toDifferences)];
}

function sample(stage: BoundStage, { here: uv, perX, perY }: Slopes, toDifferences: readonly number[]): Sample {
  const { width, height, levelCount } = stage.texture;
  const { min, mag, mip } = filterModes(stage.filter);
  const squared = (gain: number, side: number): number => fround(Math.min(Math.abs(fround(gain * side)), 65536) ** 2);
  const lengths = [perX, perY].map(([u, v], axis) => {
    const scale = mip === 'point' ? toDifferences[axis] : 1;
    return bitsOf(squared(fround(u * scale), width) + squared(fround(v * scale), height));
  });
  const detail = (Math.max(...lengths) - bitsOf(1)) >> 16;
  const level = clamp(mip === 'point' ? (detail + 128) & ~255 : detail, 0, mip === 'none' ? 0 : 256 * (levelCount - 1));
  const isLinear = (detail > 0 ? min : mag) === 'linear';
  const share = level & 255;
  const larger = sampleLevel(stage, uv, level >> 8, isLinear);
  const smaller = share > 0 ? sampleLevel(stage, uv, (level >> 8) + 1, isLinear) : larger;
  return { uv, level, texel: CHANNELS.map((k) => (larger[k] >> 8) * (256 - share) + (smaller[k] >> 8) * share) };
}

function sampleLevel(stage: BoundStage, uv: readonly number[], level: number, isLinear: boolean): number[] {
  const { texture, address, addressV = address, bumpMatrix } = stage;
  const size = [texture.width, texture.height].map((side) => levelSide(side, level));
  const [columns, rows] = [address, addressV].map((mode, axis) => {
    const [whole, side] = [Math.floor(uv[axis]), size[axis]];
    const within = mode === 'clamp' ? clamp(uv[axis], 0, 1) : fround(uv[axis] - whole);
    const position = Math.trunc(fround(fround(within * 256 * side) + (isLinear ? 0.5 : 1 / 16)));
    const offset = isLinear ? position - 128 : position & ~255;
    return [256 - (offset & 255), offset & 255].map((share, step) => {
      const texel = (offset >> 8) + step;
      const inside = mode === 'repeat' ? (texel + side) % side : clamp(texel, 0, side - 1);
      return { share, index: mode === 'mirror' && whole & 1 ? side - 1 - inside : inside };
    });
  });
  const start = texelCount(texture.width, texture.height, level);
  return CHANNELS.map((channel) => {
    let sum = 0;
    for (const row of rows) {
      for (const column of columns) {
        const byte = texture.texels[4 * (start + row.index * size[0] + column.index) + channel];
        sum += (bumpMatrix ? (byte ^ 128) - 128 : byte) * column.share * row.share;
      }
    }
    return sum;
  });
}

function operate(operation: Operation, operands: Record<Operand, readonly number[]>, channel: number): number {
  const a = operands[operation[1]][channel];
  if (operation[0] === 'select') return a;
  const b = operands[operation[2]][channel];
  if (operation[0] === 'mix') return a + times(b - a, operands[operation[3]][3]);
  return { modulate: times(a, b), modulate2x: 2 * times(a, b), add: a + b }[operation[0]];
}
