/** The finding `noise`: whether what no claim removes is only noise, which noise, and how that was tested. */
import { remember } from '../core/collections.ts';
import { numberText } from '../core/wording.ts';
import { SAMPLINGS } from '../frame/sampling.ts';
import type { Mask } from '../image/mask.ts';
import type { PicturePair } from '../image/metrics.ts';
import { type Picture, type Point, type Rect, sizeText, wordsOf } from '../image/picture.ts';
import { isRepeated, maxBiasOf, meanColourStepOf, type Noise, withNoise } from './fit/noise.ts';
import { type DriverPixels, floorOf } from './fit/noise-floor.ts';

/**
 * What may be left once our picture has been through the same losses. The mean error is at most `base` levels and a share
 * of the picture's contrast. `leeways` are as in `floorOf`.
 */
const FLOORS = {
  rasteriser: { base: 0.3, perContrast: 0.04, leeways: [1, 1], minScatter: 0.08 },
  // A pixel that another rasteriser gives to the next triangle rings through its whole block.
  jpeg: { base: 0.3, perContrast: 0.05, leeways: [1.15, 1.15], minScatter: 0.12 },
  antialiasing: { base: 0.4, perContrast: 0.2, leeways: [1.4, 1.2], minScatter: 0.12 },
  compression: { base: 0.8, perContrast: 0.6, leeways: [1, 1] },
  // These show what is thinner than a pixel, and so is not in our picture at all.
  filtering: { base: 0.8, perContrast: 0.6, leeways: [1.7, 1.3] },
};

/** The game gives a larger frame a larger reflection, and our samples share that of our own frame. */
const SCATTER_OF_A_LARGER_REFLECTION = 4;
const MACROBLOCK = 16;

export interface Remainder {
  /** The text of the finding, if it is all noise. */
  readonly noiseText?: string;
  /** Where it is noise but for some places: those. */
  readonly outliers?: Mask;
  /** If all or the rest is noise. */
  readonly noiseName?: string;
}

export interface NoisyPair extends PicturePair {
  /** What compression, scaling or antialiasing did to the expected picture, and `actual` after the same. */
  readonly noise?: Noise;
  readonly noisy: Picture;
  driverPixels?(): DriverPixels | undefined;
}

const remainders = new WeakMap<NoisyPair, Remainder>();

export function remainderOf(pair: NoisyPair): Remainder {
  return remember(remainders, pair, () => testedRemainderOf(pair));
}

function testedRemainderOf(pair: NoisyPair): Remainder {
  const { expected, mask, noise, driverPixels } = pair;
  const noisy = mask && noise?.components ? withNoise(withTheirPaint(pair, mask), noise) : pair.noisy;
  const { base, perContrast, ...windows } = FLOORS[floorNameOf(noise)];
  const { level, bias, contrast, outliers } = floorOf(
    { expected, actual: noisy, mask },
    {
      ...windows,
      ...driverPixels?.(),
      ...(noise?.sampling && SAMPLINGS[noise.sampling].scale > 1 && { waterScatter: SCATTER_OF_A_LARGER_REFLECTION }),
      wholeBlocks: wholeBlocksOf(expected, noise?.origin),
      maxBias: maxBiasOf(noise),
      rounding: meanColourStepOf(noise),
    },
  );
  if (level > bias + base + perContrast * contrast) return {};
  const noiseName = noise ? namesOf(noise).join(' and ') : "another rasteriser's rounding";
  if (outliers) return { outliers, noiseName };
  const test = noise ? `our picture ${treatmentOf(noise)} is off` : 'it is off';
  return { noiseName, noiseText: `${noiseName}; ${test} by ${numberText(level)} levels, and no area stands out` };
}

/** Of a frame that was cut out of its file. A pixel more is left out, since chroma is spread that far. */
function wholeBlocksOf({ width, height }: Picture, origin: Point | undefined): Rect | undefined {
  if (!origin?.x && !origin?.y) return undefined;
  const [[left, right], [top, bottom]] = [
    [origin.x, width],
    [origin.y, height],
  ].map(([start, length]) => [
    MACROBLOCK * Math.ceil(start / MACROBLOCK) - start + 1,
    MACROBLOCK * Math.floor((start + length) / MACROBLOCK) - start - 1,
  ]);
  return [left, top, right - left, bottom - top];
}

/** What is masked has rung through the rest of its JPEG blocks, and must do the same in our picture. */
function withTheirPaint({ expected, actual }: PicturePair, mask: Mask): Picture {
  const theirs = wordsOf(expected);
  const words = wordsOf(actual).map((word, pixel) => (mask[pixel] ? theirs[pixel] : word));
  return { ...actual, pixels: new Uint8Array(words.buffer) };
}

function floorNameOf(noise: Noise | undefined): keyof typeof FLOORS {
  if (!noise) return 'rasteriser';
  if (noise.softness > 0 || noise.scaledFrom) return 'filtering';
  if (noise.sampling && isRepeated(noise)) return 'antialiasing';
  return noise.components && !noise.isResaved ? 'jpeg' : 'compression';
}

function namesOf({ format, scaledFrom, softness, hasHalvedChroma, sampling }: Noise): string[] {
  const compression = format ?? (hasHalvedChroma && 'video or other lossy');
  const scaling = scaledFrom ? `scaling from ${sizeText(scaledFrom)}` : softness > 0 && 'antialiasing or scaling';
  const filters = sampling ? ['antialiasing', scaledFrom && scaling] : [scaling];
  return [compression && `${compression} compression`, ...filters].filter((name) => typeof name === 'string');
}

function treatmentOf({ components, beforeScaling, softness, hasHalvedChroma, sampling }: Noise): string {
  const coding =
    (components ?? beforeScaling?.components)
      ? "put through the file's own JPEG tables"
      : hasHalvedChroma && 'with its chroma halved';
  const steps = [sampling && SAMPLINGS[sampling].about, softness > 0 && 'softened as much', coding].filter(Boolean);
  return steps.length > 0 ? steps.join(' and ') : 'at that size';
}
