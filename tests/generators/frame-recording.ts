/** Draws one of our frames through Direct3D 7 calls, as a game could. */
import { remember } from '../../src/core/collections.ts';
import { clipPolygon } from '../../src/core/geometry.ts';
import { IDENTITY, mat4 } from '../../src/core/math.ts';
import { CLEAR_OBJECT } from '../../src/frame/clear.ts';
import { type CombinerName, combinerName } from '../../src/frame/combiner.ts';
import type { Draw, Frame, Stage, TargetName } from '../../src/frame/frame.ts';
import { BLEND_FACTORS, blendFactors, COMPARES } from '../../src/frame/pipeline.ts';
import { ADDRESSES, filterModes, levelSide, MIP_FILTERS, type Texture, texelCount } from '../../src/frame/texture.ts';
import { type Camera, projectionMatrix, viewMatrix } from '../../src/game/camera/camera.ts';
import type { Size } from '../../src/image/picture.ts';
import { CAPS, Recorder, type Vertex } from './recorder.ts';
import { float, pointer } from './trace-stream.ts';

/** For each stage, the colour operation and its arguments. Argument 0 is diffuse, 1 the stage before, 2 the texture. */
const SPELLINGS: Readonly<Record<CombinerName, string>> = {
  diffuse: '3 2 0',
  modulate: '4 2 0',
  'modulate-rgb': '4 2 0',
  lightmap: '4 2 0, 4 2 1',
  overlay: '2 2 0, 13 2 1, 4 0 1',
  detail: '4 2 0, 5 2 1',
  'bump-environment': '22 2 0, 4 2 0',
};

const wordOf = ([red, green, blue, alpha = 0]: ArrayLike<number> & Iterable<number>): number =>
  (alpha << 24) | (red << 16) | (green << 8) | blue;

export interface RecordingStyle {
  /** Textures are cut to 565, or to 4444 if they have alpha. */
  readonly has16BitTextures?: boolean;
  /** That of the frame. With it, the world is drawn through a view and a projection matrix, and not through their product. */
  readonly camera?: Camera;
  /** So many pixels lie above and below the viewport. */
  readonly border?: number;
  /** Draws over the finished frame, with the whole screen as its viewport. */
  readonly drawHud?: (recorder: Recorder) => void;
}

export function recordFrame(frame: Frame, style: RecordingStyle = {}): Recorder {
  const { camera, border = 0, drawHud } = style;
  const screen = { width: frame.width, height: frame.height + 2 * border };
  const bits = frame.colorFormat === 'rgb888' ? 32 : 16;
  const r = new Recorder({ ...screen, bits, depth: frame.depthBits === 16 ? 'depth16' : 'depth24' });
  if (frame.colorFormat === 'rgb565-dithered') r.render({ DITHERENABLE: 1 });
  const surfaces = new Map<string, number>();
  const surfaceOf = ({ texture, bumpMatrix }: Stage, copy: number): number =>
    texture === 'offscreen' ? copy : remember(surfaces, texture.hash, () => upload(r, texture, !!bumpMatrix, style));
  const drawAll = (target: TargetName, surface: number, size: Size, copy: number): void => {
    r.onDevice('SetRenderTarget', [pointer(surface), 0]);
    const top = target === 'main' ? border : 0;
    r.viewport([0, 0, size.width, size.height + 2 * top]);
    r.clear(wordOf(frame.clearColor));
    for (const draw of frame.draws.filter((each) => each.target === target)) {
      for (const [i, stage] of draw.stages.entries()) r.setTexture(i, surfaceOf(stage, copy));
      const [x, y, width, height] = draw.view.viewport ?? [0, 0, size.width, size.height];
      r.viewport([x, y + top, width, height], draw.view.depthRange);
      if (draw.label.object === CLEAR_OBJECT && draw.pipeline.blend === 'depth-only') {
        r.clear(0, 2, draw.positions[2]);
        continue;
      }
      const isSplit = camera && draw.view.name === 'world';
      if (camera) r.transform(2, isSplit ? viewMatrix(camera) : IDENTITY);
      r.transform(3, isSplit ? projectionMatrix(camera, size) : draw.view.clipFromWorld);
      setState(r, draw);
      r.draw(verticesOf(draw), draw.indices);
    }
  };
  let copy = 0;
  if (frame.offscreen) {
    const { width, height } = frame.offscreen;
    const target = r.surface({ width, height, caps: CAPS.target });
    const depthBuffer = r.surface({
      width,
      height,
      format: frame.depthBits === 16 ? 'depth16' : 'depth24',
      caps: CAPS.depth,
    });
    r.onSurface('AddAttachedSurface', target, [pointer(depthBuffer)]);
    copy = r.surface({ width, height, format: 565 });
    drawAll('offscreen', target, frame.offscreen, copy);
    r.blt(copy, target);
  }
  drawAll('main', r.backBuffer, frame, copy);
  if (drawHud) {
    r.viewport([0, 0, screen.width, screen.height]);
    r.render({ ZENABLE: 0, ALPHATESTENABLE: 0, ALPHABLENDENABLE: 0, FOGENABLE: 0, CULLMODE: 1 });
    r.stage(0, { COLOROP: 1 });
    drawHud(r);
  }
  r.flip();
  return r;
}

function upload(r: Recorder, texture: Texture, isBumpMap: boolean, { has16BitTextures }: RecordingStyle): number {
  const { width, height, levelCount, texels } = texture;
  const short = texels.every((byte, i) => i % 4 < 3 || byte === 255) ? 565 : 4444;
  const format = isBumpMap ? 'bump' : has16BitTextures ? short : 8888;
  const words = Array.from({ length: texels.length / 4 }, (_, i) => {
    const [red, green, blue, alpha] = texels.subarray(4 * i);
    if (format === 565) return ((red >> 3) << 11) | ((green >> 2) << 5) | (blue >> 3);
    if (format === 4444) return ((alpha >> 4) << 12) | ((red >> 4) << 8) | ((green >> 4) << 4) | (blue >> 4);
    return format === 'bump' ? red | (green << 8) : wordOf([red, green, blue, alpha]);
  });
  const packed = format === 8888 ? Uint32Array.from(words) : Uint16Array.from(words);
  const top = r.surface({ width, height, format, levelCount, caps: CAPS.texture | CAPS.mipChain });
  for (let level = 0, surface = top; level < levelCount; level++) {
    if (level > 0) surface = r.attached(surface);
    const rows = packed.slice(texelCount(width, height, level), texelCount(width, height, level + 1));
    r.upload(surface, new Uint8Array(rows.buffer), rows.BYTES_PER_ELEMENT * levelSide(width, level));
  }
  return top;
}

function setState(r: Recorder, { pipeline, view, world, stages, combiner, fogColor }: Draw): void {
  const { cull, depth, alphaTest, fog, specular, zBias, blend } = pipeline;
  const [SRCBLEND, DESTBLEND] = blendFactors(blend).map((factor) => BLEND_FACTORS.indexOf(factor) + 1);
  r.transform(1, world);
  if (view.clipPlane) r.onDevice('SetClipPlane', [0, view.clipPlane.map(float)]);
  r.render({
    ...{ CULLMODE: { none: 1, clockwise: 2, 'counter-clockwise': 3 }[cull], CLIPPLANEENABLE: view.clipPlane ? 1 : 0 },
    ...{ ZENABLE: depth ? 1 : 0, ZWRITEENABLE: depth?.write ? 1 : 0, ZBIAS: zBias },
    ...{ ALPHATESTENABLE: alphaTest ? 1 : 0, ALPHABLENDENABLE: 1, SRCBLEND, DESTBLEND },
    ...{ FOGENABLE: Number(fog), FOGCOLOR: wordOf(fogColor), SPECULARENABLE: Number(specular) },
    ...(depth && { ZFUNC: COMPARES.indexOf(depth.compare) + 1 }),
    ...(alphaTest && { ALPHAFUNC: COMPARES.indexOf(alphaTest.compare) + 1, ALPHAREF: alphaTest.reference }),
  });
  const name = combinerName(combiner) as CombinerName;
  for (const [i, spelling] of [...SPELLINGS[name].split(', '), '1 2 1'].entries()) {
    const [COLOROP, COLORARG1, COLORARG2] = spelling.split(' ').map(Number);
    r.stage(i, { COLOROP, COLORARG1, COLORARG2, ALPHAOP: name === 'modulate' ? 4 : 3, ALPHAARG2: 0 });
  }
  for (const [i, { filter, address, bumpMatrix = [0] }] of stages.entries()) {
    const { min, mag, mip } = filterModes(filter);
    const scale = new Uint32Array(Float32Array.of(bumpMatrix[0]).buffer)[0];
    r.stage(i, {
      ...{
        MINFILTER: min === 'point' ? 1 : 2,
        MAGFILTER: mag === 'point' ? 1 : 2,
        MIPFILTER: MIP_FILTERS.indexOf(mip) + 1,
      },
      ...{ ADDRESS: ADDRESSES.indexOf(address) + 1, BUMPENVMAT00: scale, BUMPENVMAT11: scale },
    });
  }
}

function verticesOf({ positions, inverseW, colors, uvs }: Draw): Vertex[] {
  return Array.from({ length: positions.length / 3 }, (_, i) => ({
    at: [...positions.subarray(3 * i, 3 * i + 3), ...(inverseW ? [inverseW[i]] : [])],
    diffuse: wordOf(colors.subarray(8 * i)),
    specular: wordOf(colors.subarray(8 * i + 4)),
    uvs: [...uvs.subarray(4 * i, 4 * i + 4)],
  }));
}

export interface ProjectionStyle {
  /** Triangles are cut at this many half-viewports from the centre. */
  readonly guardBand?: number;
  /** Added to x and y, in pixels. */
  readonly shift?: number;
  /** A program may use any multiple of the depth as w. */
  readonly wScale?: number;
}

/** The frame as a program would draw it that transforms, clips and culls on the CPU. */
export function projectedOnCpu(frame: Frame, { guardBand = 1, shift = 0, wScale = 1 }: ProjectionStyle = {}): Frame {
  // A corner is x, y, z and w in clip space, the distance from the clip plane, eight colours and four coordinates.
  const planes: ((corner: readonly number[]) => number)[] = [
    ...[0, 1].flatMap((axis) => [1, -1].map((sign) => (c: readonly number[]) => guardBand * c[3] + sign * c[axis])),
    (c) => c[2],
    (c) => c[3] - c[2],
    (c) => c[4],
  ];
  const draws = frame.draws.flatMap((draw): Draw[] => {
    const { positions, colors, uvs, indices, view, world, pipeline } = draw;
    const { width, height } = (draw.target === 'main' ? frame : frame.offscreen) as Size;
    const toClip = mat4.multiply(view.clipFromWorld, world);
    const isFlat = [3, 7, 11].every((i) => toClip[i] === 0);
    const cornerOf = (vertex: number): number[] => {
      const point = [...positions.subarray(3 * vertex, 3 * vertex + 3), 1];
      const times = (m: readonly number[]): number[] =>
        [0, 1, 2, 3].map((row) => point.reduce((sum, value, i) => sum + value * m[4 * i + row], 0));
      const distance = times(world).reduce((sum, value, i) => sum + value * (view.clipPlane?.[i] ?? 0), 0);
      return [
        ...times(toClip),
        distance,
        ...colors.subarray(8 * vertex, 8 * vertex + 8),
        ...uvs.subarray(4 * vertex, 4 * vertex + 4),
      ];
    };
    const corners: number[][] = [];
    for (let first = 0; first < indices.length; first += 3) {
      const whole: (readonly number[])[] = Array.from(indices.subarray(first, first + 3), cornerOf);
      const polygon = planes
        .reduce(clipPolygon, whole)
        .map(([x, y, z, w, , ...rest]) => [
          ((1 + x / w) * width) / 2 + (isFlat ? 0 : shift),
          ((1 - y / w) * height) / 2 + (isFlat ? 0 : shift),
          z / w,
          isFlat ? 1 : 1 / (wScale * w),
          ...rest,
        ]);
      for (let i = 2; i < polygon.length; i++) {
        const [a, b, c] = [polygon[0], polygon[i - 1], polygon[i]];
        const isClockwise = (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0]);
        if (pipeline.cull !== (isClockwise ? 'clockwise' : 'counter-clockwise')) corners.push(b, c, a);
      }
    }
    if (corners.length === 0) return [];
    const column = (start: number, end: number): number[] => corners.flatMap((corner) => corner.slice(start, end));
    return [
      {
        ...draw,
        view: { ...view, clipFromWorld: IDENTITY, clipPlane: null },
        world: IDENTITY,
        positions: Float32Array.from(column(0, 3)),
        inverseW: Float32Array.from(column(3, 4)),
        colors: Uint8Array.from(column(4, 12), Math.round),
        uvs: Float32Array.from(column(12, 16)),
        indices: Uint16Array.from(corners.keys()),
        pipeline: { ...pipeline, cull: 'none' },
      },
    ];
  });
  return { ...frame, draws };
}
