import { remember } from '../../core/collections.ts';
import { type Combiner, formulaOf } from '../../frame/combiner.ts';
import type { Draw, Stage } from '../../frame/frame.ts';
import { BLEND_FACTORS, blendFactors, COMPARES, type Pipeline, passesAlphaTest } from '../../frame/pipeline.ts';
import { ADDRESSES, filterModes, MIP_FILTERS, type Texture } from '../../frame/texture.ts';
import { bumpMatrixOf, packAlphaTest, packCombiner, packRgba, packTextureFactor } from '../packing.ts';
import type { RenderTarget } from '../target.ts';
import { colorsOf, stageUvsOf, Z_BIAS_STEP } from '../vertex-stage.ts';
import type { TexelStore } from './texel-store.ts';

/** As in `shaders/exact/visibility.wgsl`. The three lowest bits are the depth comparison. */
const Visibility = { WritesDepth: 8, Hides: 16, IsClear: 32 } as const;
const NO_STAGE = [0, 1 | (1 << 12)];

/** What all triangles of a draw have in common. */
export interface DrawRecord {
  readonly indices: Uint16Array;
  readonly uvs: Float32Array;
  readonly colors: Uint8Array;
  readonly slopeBias: number;
  /** The visibility flags of a triangle whose vertices have the alpha 0, the alpha 255, or anything else. */
  readonly visibility: { readonly clear: number; readonly solid: number; readonly other: number };
  /** The rows STATE, STAGES, STEPS and BUMP_MATRIX of `shaders/exact/tables.wgsl`. The last holds floats. */
  readonly rows: readonly (readonly number[])[];
}

type TexelPlaces = Pick<TexelStore, 'firstRow'>;

/** What follows from a pipeline and a combiner alone. */
interface PackedState extends Pick<DrawRecord, 'visibility'> {
  readonly word: number;
  readonly steps: readonly number[];
}

/** Returns a function from a draw's place in the target to its record. It holds until `texels` loads other textures. */
export function drawRecorder(
  { draws, drawNumbers, textureOf }: RenderTarget,
  texels: TexelPlaces,
): (at: number) => DrawRecord {
  // Thousands of draws share a few dozen states, and a few hundred stages.
  const states = new Map<Pipeline, Map<Combiner, PackedState>>();
  const packedStages = new Map<Stage, number[]>();
  const wordsOf = (stage: Stage | undefined): number[] =>
    stage ? remember(packedStages, stage, () => stageWords(stage, textureOf(stage), texels)) : NO_STAGE;
  return (at) => {
    const draw = draws[at];
    const { pipeline, combiner, stages } = draw;
    const byCombiner = remember(states, pipeline, () => new Map<Combiner, PackedState>());
    const { word, steps, visibility } = remember(byCombiner, combiner, () => packState(draw));
    const first = wordsOf(stages[0]);
    const second = wordsOf(stages[1]);
    return {
      indices: draw.indices,
      uvs: stageUvsOf(draw),
      colors: colorsOf(draw),
      slopeBias: pipeline.zBias * Z_BIAS_STEP.slope,
      visibility,
      rows: [
        [word | (stages.length << 19), packRgba(draw.fogColor), packTextureFactor(draw), drawNumbers[at]],
        [first[0], first[1], second[0], second[1]],
        steps,
        bumpMatrixOf(draw),
      ],
    };
  };
}

function packState(draw: Draw): PackedState {
  const [source, destination] = blendFactors(draw.pipeline.blend).map((factor) => BLEND_FACTORS.indexOf(factor));
  return {
    word: packAlphaTest(draw.pipeline) | (source << 11) | (destination << 15),
    steps: packCombiner(draw.combiner),
    visibility: visibilityOf(draw),
  };
}

/** `stageFrom` in `shaders/exact/sample.wgsl` reads these. */
function stageWords(stage: Stage, texture: Texture, texels: TexelPlaces): number[] {
  const { address, addressV = address, bumpMatrix } = stage;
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

function visibilityOf({ pipeline, combiner }: Draw): DrawRecord['visibility'] {
  const { depth, blend } = pipeline;
  const { alpha } = formulaOf(combiner);
  const [source, destination] = blendFactors(blend);
  /** `known` is the alpha of all the triangle's fragments, or null if that cannot be told from its vertices. */
  const flagsAt = (known: 0 | 255 | null): number => {
    const passes = !pipeline.alphaTest || (known === null ? null : passesAlphaTest(pipeline, known));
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
