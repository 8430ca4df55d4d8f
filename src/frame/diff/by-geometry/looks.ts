/** What a draw's state does, apart from how it is spelled. */

import { remember } from '../../../core/collections.ts';
import { lerp } from '../../../core/math.ts';
import { combinerSteps, formulaOf, type Operand, type Operation } from '../../combiner.ts';
import type { Draw, Stage } from '../../frame.ts';
import { blendFactors, type Pipeline, passesAlphaTest } from '../../pipeline.ts';
import { hasUnknownTexture } from '../../recorded.ts';
import { isAll255, type TextureTraits, traitsOf } from './textures.ts';

/** A stage whose texture can change the result. */
export interface Layer extends TextureTraits {
  readonly stage: Stage;
  readonly operand: Operand;
  /** Where its u lies among a vertex's four coordinates. */
  readonly uvOffset: number;
  readonly isAlphaSeen: boolean;
}

export interface DrawAppearance {
  readonly draw: Draw;
  readonly layers: readonly Layer[];
  readonly hasUnknownTexture: boolean;
  /** Whether the blend or the alpha test reads the fragment's alpha. */
  readonly usesAlpha: boolean;
  readonly isDiffuseSeen: boolean;
  readonly isDiffuseAlphaSeen: boolean;
  readonly isDiffuseWhite: boolean;
  readonly isDiffuseOpaque: boolean;
}

const OFFSCREEN_TRAITS: TextureTraits = { isOpaque: true, isPlain: false, isWhite: false };
const looks = new WeakMap<Draw, DrawAppearance>();

export function lookOf(draw: Draw): DrawAppearance {
  return remember(looks, draw, () => {
    const { stages, pipeline, colors } = draw;
    const usesAlpha =
      blendFactors(pipeline.blend).some((factor) => factor.endsWith('src-alpha')) || keptAlphas(pipeline) !== ALL_KEPT;
    const seen = operandsOf(draw.combiner, usesAlpha);
    const layers = stages.flatMap((stage, i): Layer[] => {
      const operand = i === 0 ? 'texture0' : 'texture1';
      const traits = stage.texture === 'offscreen' ? OFFSCREEN_TRAITS : traitsOf(stage.texture);
      const isAlphaSeen = seen.has(`${operand}.a`);
      const isSeen = stage.bumpMatrix || ((seen.has(operand) || isAlphaSeen) && !traits.isWhite);
      return isSeen ? [{ ...traits, stage, operand, uvOffset: 2 * (stage.uvSet ?? i), isAlphaSeen }] : [];
    });
    return {
      draw,
      layers,
      hasUnknownTexture: hasUnknownTexture(draw),
      usesAlpha,
      isDiffuseSeen: seen.has('diffuse'),
      isDiffuseAlphaSeen: seen.has('diffuse.a'),
      isDiffuseWhite: [0, 1, 2].every((channel) => isAll255(colors, channel, 8)),
      isDiffuseOpaque: isAll255(colors, 3, 8),
    };
  });
}

const knownOperands = new Map<string, ReadonlySet<string>>();

/** The inputs that can change the result, such as `diffuse` and `texture0.a`. */
function operandsOf(combiner: Draw['combiner'], usesAlpha: boolean): ReadonlySet<string> {
  return remember(knownOperands, JSON.stringify([combiner, usesAlpha]), () => {
    const { color, alpha } = formulaOf(combiner);
    return new Set([...color, ...(usesAlpha ? alpha : [])].join().match(/[a-z]\w*(\.a)?/g));
  });
}

export const ALL_KEPT = 'off';

const keptTexts = new Map<string, string>();

/** Which alphas pass the test, in words. Tests that keep the same bytes get the same words. */
export function keptAlphas(pipeline: Pipeline): string {
  const { alphaTest } = pipeline;
  if (!alphaTest) return ALL_KEPT;
  return remember(keptTexts, alphaTest.compare + alphaTest.reference, () => {
    const kept = Array.from({ length: 256 }, (_, alpha) => alpha).filter((alpha) => passesAlphaTest(pipeline, alpha));
    if (kept.length === 256) return ALL_KEPT;
    if (kept.length === 0) return 'keeps nothing';
    const [least, most] = [kept[0], kept[kept.length - 1]];
    return most - least < kept.length ? `keeps ${least} to ${most}` : `keeps all but ${alphaTest.reference}`;
  });
}

type Color = readonly [color: number, alpha: number];

/** The diffuse colour and two layers. Dark, bright and mixed values, so that a saturation shows. */
const PROBES: readonly (readonly Color[])[] = [
  [
    [0.31, 0.83],
    [0.43, 0.29],
    [0.59, 0.67],
  ],
  [
    [0.53, 0.37],
    [0.97, 0.71],
    [0.89, 0.19],
  ],
  [
    [0.91, 0.61],
    [0.79, 0.47],
    [0.23, 0.93],
  ],
];

/**
 * What a draw's combiner makes of a few made-up inputs. `layers` are its own, in the order in which they are paired
 * with `others`. An input that is 1 throughout both draws is 1 here too.
 */
export function probe(
  look: DrawAppearance,
  layers: readonly Layer[],
  other: DrawAppearance,
  others: readonly Layer[],
): Color[] {
  const factor = look.draw.textureFactor ?? [255, 255, 255, 255];
  return PROBES.map(([diffuse, ...texels], channel) => {
    const inputs: Record<Operand, Color> = {
      current: [1, 1],
      texture0: [1, 1],
      texture1: [1, 1],
      factor: [factor[channel] / 255, factor[3] / 255],
      diffuse: [
        look.isDiffuseWhite && other.isDiffuseWhite ? 1 : diffuse[0],
        look.isDiffuseOpaque && other.isDiffuseOpaque ? 1 : diffuse[1],
      ],
    };
    for (const [i, { operand, isOpaque }] of layers.entries()) {
      inputs[operand] = [texels[i][0], isOpaque && others[i]?.isOpaque !== false ? 1 : texels[i][1]];
    }
    inputs.current = inputs.diffuse;
    for (const { color, alpha } of combinerSteps(look.draw.combiner)) {
      inputs.current = [evaluate(color, inputs, 0), evaluate(alpha, inputs, 1)];
    }
    return inputs.current;
  });
}

function evaluate([name, ...operands]: Operation, inputs: Record<Operand, Color>, channel: 0 | 1): number {
  const [first, second = 1] = operands.map((operand) => inputs[operand][channel]);
  if (name === 'mix') return lerp(first, second, inputs[operands[2] as Operand][1]);
  return Math.min(1, name === 'add' ? first + second : first * second * (name === 'modulate2x' ? 2 : 1));
}
