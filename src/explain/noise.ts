/** The finding `noise`: whether what no claim removes is only noise, which noise, and how that was tested. */
import { listText, numberText } from '../core/wording.ts';
import type { Mask } from '../image/mask.ts';
import type { PicturePair } from '../image/metrics.ts';
import { type Picture, sizeText } from '../image/picture.ts';
import { maxBiasOf, meanColourStepOf, type Noise } from './fit/noise.ts';
import { floorOf } from './fit/noise-floor.ts';

/**
 * What may be left once our picture has been through the same losses. The mean error is at most `base` levels and a share
 * of the picture's contrast. `leeways` are as in `floorOf`.
 */
const FLOORS = {
  rasteriser: { base: 0.3, perContrast: 0.04, leeways: [1, 1] },
  jpeg: { base: 0.7, perContrast: 0.25, leeways: [1.15, 1.15] },
  compression: { base: 0.8, perContrast: 0.6, leeways: [1, 1] },
  // These show what is thinner than a pixel, and so is not in our picture at all.
  filtering: { base: 0.8, perContrast: 0.6, leeways: [1.7, 1.3] },
};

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
  /** The pixels that show a reflection, where that is known. */
  water?(): Mask | undefined;
}

export function remainderOf({ expected, noisy, mask, noise, water }: NoisyPair): Remainder {
  const { base, perContrast, leeways } = FLOORS[floorNameOf(noise)];
  const { level, bias, contrast, outliers } = floorOf(
    { expected, actual: noisy, mask },
    { leeways, water: water?.(), maxBias: maxBiasOf(noise), rounding: meanColourStepOf(noise) },
  );
  if (level > bias + base + perContrast * contrast) return {};
  const noiseName = noise ? listText(namesOf(noise)) : "another rasteriser's rounding";
  if (outliers) return { outliers, noiseName };
  const test = noise ? `our picture ${treatmentOf(noise)} is off` : 'it is off';
  return { noiseName, noiseText: `${noiseName}; ${test} by ${numberText(level)} levels, and no area stands out` };
}

function floorNameOf(noise: Noise | undefined): keyof typeof FLOORS {
  if (!noise) return 'rasteriser';
  if (noise.softness > 0 || noise.scaledFrom) return 'filtering';
  return noise.components && !noise.isResaved ? 'jpeg' : 'compression';
}

function namesOf({ format, scaledFrom, softness, hasHalvedChroma }: Noise): string[] {
  const compression = format ?? (hasHalvedChroma && 'video or other lossy');
  const filtering = scaledFrom ? `scaling from ${sizeText(scaledFrom)}` : softness > 0 && 'antialiasing or scaling';
  return [compression && `${compression} compression`, filtering].filter((name) => name !== false);
}

function treatmentOf({ components, softness, hasHalvedChroma }: Noise): string {
  const coding = components ? "put through the file's own JPEG tables" : hasHalvedChroma && 'with its chroma halved';
  const steps = [softness > 0 && 'softened as much', coding].filter(Boolean);
  return steps.length > 0 ? steps.join(' and ') : 'at that size';
}
