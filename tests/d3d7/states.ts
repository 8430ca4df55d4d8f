// A draw's state in the numbers of d3dtypes.h.
import type { CombinerName, CombinerStep, Operation } from '../../src/frame/combiner.ts';
import type { Draw, Stage } from '../../src/frame/frame.ts';
import { BLEND_FACTORS, blendFactors, COMPARES } from '../../src/frame/pipeline.ts';
import { filterModes } from '../../src/frame/texture.ts';

const Render = {
  ZEnable: 7,
  ZWriteEnable: 14,
  AlphaTestEnable: 15,
  SrcBlend: 19,
  DestBlend: 20,
  CullMode: 22,
  ZFunc: 23,
  AlphaRef: 24,
  AlphaFunc: 25,
  AlphaBlendEnable: 27,
  FogEnable: 28,
  SpecularEnable: 29,
  FogColor: 34,
  ZBias: 47,
  TextureFactor: 60,
  Lighting: 137,
  ClipPlaneEnable: 152,
} as const;

/** An operation's two arguments, and the rest of the bump matrix, have the numbers that follow. */
const StageState = {
  ColorOp: 1,
  AlphaOp: 4,
  BumpEnvMat00: 7,
  TexCoordIndex: 11,
  AddressU: 13,
  AddressV: 14,
  MagFilter: 16,
  MinFilter: 17,
  MipFilter: 18,
} as const;

const CULL_MODES = { none: 1, clockwise: 2, 'counter-clockwise': 3 };
const ADDRESS_MODES = { repeat: 1, mirror: 2, clamp: 3 };
const TEXEL_FILTERS = { point: 1, linear: 2 };
const MIP_FILTERS = { none: 1, point: 2, linear: 3 };
const ARGUMENTS = { diffuse: 0, current: 1, texture0: 2, texture1: 2, factor: 3 };
const OPS = { disable: 1, select: 2, modulate: 4, modulate2x: 5, add: 7, bump: 22 };
/** By the operand whose alpha is the share. */
const MIX_OPS = { diffuse: 12, texture0: 13, texture1: 13, factor: 14, current: 16 };

const LIT = ['modulate', 'texture0', 'diffuse'] as const;
const steps = (...colors: Operation[]): CombinerStep[] =>
  colors.map((color) => ({ color, alpha: ['select', 'diffuse'] }));

/** The named combiners, spelled so that each Direct3D stage reads its own texture only. */
const STAGE_PROGRAMS: Record<CombinerName, readonly CombinerStep[]> = {
  diffuse: steps(['select', 'diffuse']),
  modulate: [{ color: LIT, alpha: LIT }],
  'modulate-rgb': steps(LIT),
  lightmap: steps(LIT, ['modulate', 'texture1', 'current']),
  overlay: steps(
    ['select', 'texture0'],
    ['mix', 'current', 'texture1', 'texture1'],
    ['modulate', 'diffuse', 'current'],
  ),
  detail: steps(LIT, ['modulate2x', 'texture1', 'current']),
  'bump-environment': steps(['select', 'texture0'], ['modulate', 'texture1', 'diffuse']),
};

export function floatWords(values: readonly number[]): number[] {
  return [...new Uint32Array(Float32Array.from(values).buffer)];
}

/** A D3DCOLOR. */
export function colorWord([red, green, blue, alpha = 255]: readonly number[]): number {
  return ((alpha << 24) | (red << 16) | (green << 8) | blue) >>> 0;
}

export function renderStates({ pipeline, fogColor, textureFactor, view }: Draw): [state: number, value: number][] {
  const { depth, alphaTest } = pipeline;
  const [source, destination] = typeof pipeline.blend === 'string' ? blendFactors(pipeline.blend) : pipeline.blend;
  return [
    [Render.Lighting, 0],
    [Render.ZEnable, Number(depth !== null)],
    [Render.ZWriteEnable, Number(depth?.write ?? true)],
    [Render.ZFunc, 1 + COMPARES.indexOf(depth?.compare ?? 'never')],
    [Render.ZBias, pipeline.zBias],
    [Render.AlphaTestEnable, Number(alphaTest !== null)],
    [Render.AlphaFunc, 1 + COMPARES.indexOf(alphaTest?.compare ?? 'never')],
    [Render.AlphaRef, alphaTest?.reference ?? 0],
    [Render.AlphaBlendEnable, Number(pipeline.blend !== 'opaque')],
    [Render.SrcBlend, 1 + BLEND_FACTORS.indexOf(source)],
    [Render.DestBlend, 1 + BLEND_FACTORS.indexOf(destination)],
    [Render.CullMode, CULL_MODES[pipeline.cull]],
    [Render.FogEnable, Number(pipeline.fog)],
    [Render.FogColor, colorWord(fogColor)],
    [Render.SpecularEnable, Number(pipeline.specular)],
    [Render.TextureFactor, colorWord(textureFactor ?? [255, 255, 255])],
    [Render.ClipPlaneEnable, Number(view.clipPlane !== null)],
  ];
}

/** Each is the stage, the state and its value. */
export function stageStates({ combiner, stages }: Draw): number[][] {
  const program = typeof combiner === 'string' ? STAGE_PROGRAMS[combiner] : combiner;
  const operations = program.flatMap(({ color, alpha }, index) =>
    [
      ...operationWords(color, index).map((value, i) => [StageState.ColorOp + i, value]),
      ...operationWords(alpha, index).map((value, i) => [StageState.AlphaOp + i, value]),
    ].map((words) => [index, ...words]),
  );
  return [
    ...operations,
    [program.length, StageState.ColorOp, OPS.disable],
    ...stages.flatMap((stage, index) => samplingStates(stage, index).map((words) => [index, ...words])),
  ];
}

/** The operation and its two arguments. */
function operationWords(operation: Operation, stage: number): number[] {
  const [, ...operands] = operation;
  if (operands.some((operand) => operand.startsWith('texture') && operand !== `texture${stage}`)) {
    throw new Error(`stage ${stage} of Direct3D cannot read another stage's texture: ${operation}`);
  }
  const [first, second = first] = operands.map((operand) => ARGUMENTS[operand]);
  return operation[0] === 'mix' ? [MIX_OPS[operation[3]], second, first] : [OPS[operation[0]], first, second];
}

function samplingStates({ filter, address, addressV = address, uvSet, bumpMatrix }: Stage, index: number): number[][] {
  const { min, mag, mip } = filterModes(filter);
  return [
    [StageState.TexCoordIndex, uvSet ?? index],
    [StageState.AddressU, ADDRESS_MODES[address]],
    [StageState.AddressV, ADDRESS_MODES[addressV]],
    [StageState.MagFilter, TEXEL_FILTERS[mag]],
    [StageState.MinFilter, TEXEL_FILTERS[min]],
    [StageState.MipFilter, MIP_FILTERS[mip]],
    ...(bumpMatrix ? [[StageState.ColorOp, OPS.bump]] : []),
    ...floatWords(bumpMatrix ?? []).map((value, i) => [StageState.BumpEnvMat00 + i, value]),
  ];
}
