import { formulaOf } from '../../frame/combiner.ts';
import { BLEND_FACTORS, blendFactors, COMPARES, type Pipeline } from '../../frame/pipeline.ts';
import { ADDRESSES, filterModes, MIP_FILTERS } from '../../frame/texture.ts';
import { bumpMatrixOf, packAlphaTest, packCombiner, packRgba, packTextureFactor } from '../packing.ts';
import type { BoundDraw, BoundStage } from '../target.ts';
import { colorsOf, stageUvsOf, Z_BIAS_STEP } from '../vertex-stage.ts';
import type { TexelStore } from './texel-store.ts';

/** As in `shaders/exact/visibility.wgsl`. The three lowest bits are the depth comparison. */
const Visibility = { WritesDepth: 8, Hides: 16, IsClear: 32 } as const;

/** What all triangles of a draw have in common. */
export interface DrawRecord {
  readonly indices: Uint16Array;
  readonly uvs: Float32Array;
  readonly colors: DataView;
  readonly slopeBias: number;
  /** The visibility flags of a triangle whose vertices have the alpha 0, the alpha 255, or anything else. */
  readonly visibility: { readonly clear: number; readonly solid: number; readonly other: number };
  /** The rows STATE, STAGES and STEPS of `shaders/exact/tables.wgsl`. */
  readonly words: readonly number[];
  readonly bumpMatrix: readonly number[];
}

type TexelPlaces = Pick<TexelStore, 'firstRow'>;

export function drawRecord(draw: BoundDraw, texels: TexelPlaces): DrawRecord {
  const { pipeline, stages } = draw;
  const colors = colorsOf(draw);
  const [source, destination] = blendFactors(pipeline.blend).map((factor) => BLEND_FACTORS.indexOf(factor));
  const state = packAlphaTest(pipeline) | (source << 11) | (destination << 15) | (stages.length << 19);
  return {
    indices: draw.indices,
    uvs: stageUvsOf(draw),
    colors: new DataView(colors.buffer, colors.byteOffset, colors.length),
    slopeBias: pipeline.zBias * Z_BIAS_STEP.slope,
    visibility: visibilityOf(draw),
    words: [
      ...[state, packRgba(draw.fogColor), packTextureFactor(draw), draw.index],
      ...stageWords(stages[0], texels),
      ...stageWords(stages[1], texels),
      ...packCombiner(draw.combiner),
    ],
    bumpMatrix: bumpMatrixOf(draw),
  };
}

/** `stageFrom` in `shaders/exact/sample.wgsl` reads these. */
function stageWords(stage: BoundStage | undefined, texels: TexelPlaces): number[] {
  if (!stage) return [0, 1 | (1 << 12)];
  const { texture, address, addressV = address, bumpMatrix } = stage;
  const { min, mag, mip } = filterModes(stage.filter);
  const sampling =
    ADDRESSES.indexOf(address) |
    (ADDRESSES.indexOf(addressV) << 2) |
    (MIP_FILTERS.indexOf(mip) << 4) |
    (Number(min === 'linear') << 6) |
    (Number(mag === 'linear') << 7) |
    (Number(bumpMatrix !== undefined) << 8);
  const lastLevel = mip === 'none' ? 0 : texture.levelCount - 1;
  return [sampling | (texels.firstRow(texture) << 9), texture.width | (texture.height << 12) | (lastLevel << 24)];
}

function visibilityOf({ pipeline, combiner }: BoundDraw): DrawRecord['visibility'] {
  const { depth, blend } = pipeline;
  const { alpha } = formulaOf(combiner);
  const [source, destination] = blendFactors(blend);
  /** `known` is the alpha of all the triangle's fragments, or null if that cannot be told from its vertices. */
  const flagsAt = (known: 0 | 255 | null): number => {
    const passes = alphaTestOutcome(pipeline, known);
    const dropsStored = destination === 'zero' || (destination === 'one-minus-src-alpha' && known === 255);
    const hides = passes && dropsStored && !source.includes('dst');
    return (
      COMPARES.indexOf(depth?.compare ?? 'always') |
      (depth?.write ? Visibility.WritesDepth : 0) |
      (hides ? Visibility.Hides : 0) |
      (passes === false ? Visibility.IsClear : 0)
    );
  };
  return {
    clear: flagsAt(alpha.includes('diffuse.a') ? 0 : null),
    solid: flagsAt(alpha.every((factor) => factor === 'diffuse.a') ? 255 : null),
    other: flagsAt(null),
  };
}

/** Null when only the fragment can tell. */
function alphaTestOutcome({ alphaTest }: Pipeline, alpha: number | null): boolean | null {
  if (!alphaTest) return true;
  if (alpha === null) return null;
  return (COMPARES.indexOf(alphaTest.compare) & (1 << (1 + Math.sign(alpha - alphaTest.reference)))) !== 0;
}
