/**
 * `shaders/exact/trace.wgsl` without a device, for the frame page: no file could hold the texels and coordinates of
 * every fragment of a frame. Triangles are set up by the code that feeds the shader. This file and `cpu-shade.ts` repeat
 * the shader's own steps, and a property test holds them to its every bit.
 */

import { clamp } from '../../core/math.ts';
import { type BlendFactor, blendFactors, compares, passesAlphaTest } from '../../frame/pipeline.ts';
import type { Point } from '../../image/picture.ts';
import type { RenderTarget } from '../target.ts';
import { PrimitiveAssembly } from './assembly.ts';
import { plane, shade } from './cpu-shade.ts';
import { drawRecorder } from './draw-record.ts';
import type { Fragment } from './fragment.ts';
import type { ScreenTriangle } from './screen-triangle.ts';
import { RecordRow, TriangleRecords } from './triangle-records.ts';

const { fround } = Math;
const OWNING_ALPHA = 64;
const OWNING_LEVELS = 32;
/** Texels are read from the textures themselves, so they need no place in a table. */
const NO_TEXEL_TABLE = { firstRow: () => 0 };

/** As `Renderer.trace`. */
export function traceOnCpu(target: RenderTarget, { x, y }: Point): Fragment[] {
  const [assembly, records] = [new PrimitiveAssembly(), new TriangleRecords()];
  const fragments: Fragment[] = [];
  let [color, storedDepth] = [target.clearColor, 1];
  const recordAt = drawRecorder(target, NO_TEXEL_TABLE);
  for (const [at, draw] of target.draws.entries()) {
    const { depth: depthState, blend } = draw.pipeline;
    assembly.assemble(draw, target, (triangle) => {
      if (!covers(triangle, x, y)) return;
      records.add(triangle, recordAt(at));
      const record = records.take();
      const offset = { x: x - triangle.left, y: y - triangle.top };
      const stages = draw.stages.map((stage) => ({ ...stage, texture: target.textureOf(stage) }));
      const shaded = shade({ ...draw, stages }, record, offset, { x, y });
      const depth = depthOf(record, offset, target.depthBits);
      const passedDepthTest = compares(depthState?.compare ?? 'always', depth, storedDepth);
      const passedAlphaTest = passesAlphaTest(draw.pipeline, shaded.source[3]);
      const isWritten = passedDepthTest && passedAlphaTest;
      const after = isWritten ? blended(blendFactors(blend), shaded.source, color) : color;
      fragments.push({
        draw: target.drawNumbers[at],
        triangle: triangle.firstIndex / 3,
        ...shaded,
        depth,
        depthBefore: storedDepth,
        passedAlphaTest,
        passedDepthTest,
        before: color,
        after,
        tookOwnership: isWritten && takesOwnership(blendFactors(blend), shaded.source, color, after),
      });
      color = after;
      if (isWritten && depthState?.write) storedDepth = depth;
    });
  }
  return fragments;
}

function covers(triangle: ScreenTriangle, x: number, y: number): boolean {
  const { edgePerX, edgePerY, left, top } = triangle;
  return [0, 1, 2].every((k) => triangle.coverage[k] + edgePerX[k] * (x - left) + edgePerY[k] * (y - top) >= 0);
}

function depthOf(record: Int32Array, { x, y }: Point, depthBits: number): number {
  const [atOrigin, perX, perY] = new Float32Array(record.buffer, record.byteOffset + 4 * RecordRow.Depth, 3);
  const depth = clamp(plane(atOrigin, x, perX, y, perY), 0, 1) + 0;
  return depthBits === 16 ? fround(Math.floor(fround(fround(depth * 65535) + 0.5)) * fround(1 / 65535)) : depth;
}

type Bytes = readonly number[];

function factorOf(factor: BlendFactor, source: Bytes, stored: Bytes, channel: number): number {
  const values: Record<string, number> = {
    zero: 0,
    one: 255,
    src: source[channel],
    'src-alpha': source[3],
    dst: stored[channel],
  };
  return values[factor] ?? 255 - values[factor.replace('one-minus-', '')];
}

function blended([ofSource, ofStored]: readonly BlendFactor[], source: Bytes, stored: Bytes): number[] {
  return stored.map((value, channel) => {
    const weighted = (byte: number, factor: BlendFactor): number => byte * factorOf(factor, source, stored, channel);
    return Math.min(255, Math.round((weighted(source[channel], ofSource) + weighted(value, ofStored)) / 255));
  });
}

function takesOwnership(
  [ofSource, ofStored]: readonly BlendFactor[],
  source: Bytes,
  before: Bytes,
  after: Bytes,
): boolean {
  if (ofStored === 'zero' && !ofSource.endsWith('dst')) return true;
  if (ofStored === 'one-minus-src-alpha') return source[3] >= OWNING_ALPHA;
  return before.some((value, channel) =>
    ofStored === 'one'
      ? source[channel] * factorOf(ofSource, source, before, channel) >= 255 * OWNING_LEVELS
      : Math.abs(after[channel] - value) >= OWNING_LEVELS,
  );
}
