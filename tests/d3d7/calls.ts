// A frame as the Direct3D 7 calls that a game would make for it, in the words that player.c reads.
// It shares nothing with src/gpu/, so that a fault there is not repeated here.
import { remember } from '../../src/core/collections.ts';
import { CLEAR_OBJECT } from '../../src/frame/clear.ts';
import type { Draw, Frame, Stage, TargetName } from '../../src/frame/frame.ts';
import type { Rect, Size } from '../../src/image/picture.ts';
import { colorWord, floatWords, renderStates, stageStates } from './states.ts';

const Call = {
  /** width, height, depth bits */
  Target: 0,
  /** number, width, height, levels, format, word count, texels */
  Texture: 1,
  /** number of the texture to make of it, format */
  CopyTarget: 2,
  /** stage, number */
  SetTexture: 3,
  /** state, value */
  RenderState: 4,
  /** stage, state, value */
  StageState: 5,
  /** which, a D3DMATRIX */
  Transform: 6,
  /** a D3DVIEWPORT7 */
  Viewport: 7,
  /** a, b, c, d */
  ClipPlane: 8,
  /** flags, colour, depth */
  Clear: 9,
  /** vertex format, words a vertex, vertex count, index count, vertices, indices padded to a word */
  Draw: 10,
  End: 11,
} as const;

const Format = { Rgba8888: 0, Rgb888: 1, Rgb565: 2, Bump88: 3 } as const;
const Transform = { World: 1, Projection: 3 } as const;
const ClearFlag = { Color: 1, Depth: 2 } as const;
/** Both with diffuse, specular and two sets of coordinates. */
const VertexFormat = { Untransformed: 0x2c2, Transformed: 0x2c4 } as const;
const [NO_TEXTURE, OFFSCREEN_TEXTURE] = [0, 1];

/** The picture is that of a 32-bit frame, whatever `frame.colorFormat` says. */
export function callsOf(frame: Frame): Uint8Array {
  const chunks: Uint8Array[] = [];
  const bytes = ({ buffer, byteOffset, byteLength }: ArrayBufferView): void => {
    chunks.push(new Uint8Array(buffer, byteOffset, byteLength), new Uint8Array(-byteLength & 3));
  };
  const call = (...words: number[]): void => bytes(Uint32Array.from(words));

  const numbers = new Map<string, number>();
  const textureNumber = (stage: Stage | undefined): number => {
    if (!stage) return NO_TEXTURE;
    if (stage.texture === 'offscreen') return OFFSCREEN_TEXTURE;
    const { width, height, levelCount, texels, hash } = stage.texture;
    const format = stage.bumpMatrix ? Format.Bump88 : Format.Rgba8888;
    return remember(numbers, `${hash} ${format}`, () => {
      const number = OFFSCREEN_TEXTURE + 1 + numbers.size;
      call(Call.Texture, number, width, height, levelCount, format, texels.length / 4);
      bytes(texels);
      return number;
    });
  };

  const clear = (rect: Rect, flags: number, color: readonly number[], depth: number): void => {
    call(Call.Viewport, ...rect, ...floatWords([0, 1]));
    call(Call.Clear, flags, colorWord(color), ...floatWords([depth]));
  };

  const draw = (each: Draw, whole: Rect): void => {
    const { view, positions, inverseW, indices, stages } = each;
    for (const [state, value] of renderStates(each)) call(Call.RenderState, state, value);
    for (const words of stageStates(each)) call(Call.StageState, ...words);
    for (const stage of [0, 1]) call(Call.SetTexture, stage, textureNumber(stages[stage]));
    call(Call.Viewport, ...(view.viewport ?? whole), ...floatWords(view.depthRange));
    call(Call.Transform, Transform.World, ...floatWords(each.world));
    call(Call.Transform, Transform.Projection, ...floatWords(view.clipFromWorld));
    if (view.clipPlane) call(Call.ClipPlane, ...floatWords(view.clipPlane));
    const [vertices, count] = [vertexWords(each), positions.length / 3];
    const format = inverseW ? VertexFormat.Transformed : VertexFormat.Untransformed;
    call(Call.Draw, format, vertices.length / count, count, indices.length);
    bytes(vertices);
    bytes(indices);
  };

  const drawTarget = (name: TargetName, { width, height }: Size): void => {
    const whole: Rect = [0, 0, width, height];
    call(Call.Target, width, height, frame.depthBits === 16 ? 16 : 24);
    clear(whole, ClearFlag.Color | ClearFlag.Depth, frame.clearColor, 1);
    for (const each of frame.draws.filter(({ target, indices }) => target === name && indices.length > 0)) {
      if (each.label.object === CLEAR_OBJECT) clear(...clearOf(each));
      else draw(each, whole);
    }
  };

  if (frame.offscreen) {
    drawTarget('offscreen', frame.offscreen);
    call(Call.CopyTarget, OFFSCREEN_TEXTURE, frame.offscreen.colorFormat === 'rgb565' ? Format.Rgb565 : Format.Rgb888);
  }
  drawTarget('main', frame);
  call(Call.End);
  return Buffer.concat(chunks);
}

/** What `clearDraw` was given, so that Direct3D makes a real clear of it. */
function clearOf({ positions, colors, pipeline }: Draw): [rect: Rect, flags: number, color: number[], depth: number] {
  const [left, top, depth] = positions;
  const [right, bottom] = positions.subarray(-3);
  const flags = (pipeline.blend === 'opaque' ? ClearFlag.Color : 0) | (pipeline.depth ? ClearFlag.Depth : 0);
  return [[left + 0.5, top + 0.5, right - left, bottom - top], flags, [...colors.subarray(0, 3)], depth];
}

function vertexWords({ positions, inverseW, colors, uvs }: Draw): Uint32Array {
  const vertices = Array.from({ length: positions.length / 3 }, (_, i) => [
    ...floatWords([...positions.subarray(3 * i, 3 * i + 3), ...(inverseW ? [inverseW[i]] : [])]),
    colorWord([...colors.subarray(8 * i, 8 * i + 4)]),
    colorWord([...colors.subarray(8 * i + 4, 8 * i + 8)]),
    ...floatWords([...uvs.subarray(4 * i, 4 * i + 4)]),
  ]);
  return Uint32Array.from(vertices.flat());
}
