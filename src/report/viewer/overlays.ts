import { levelsText } from '../../core/wording.ts';
import type { Point } from '../../image/picture.ts';
import { element } from './dom.ts';
import { type Layer, layerOf } from './pictures.ts';

/** From a difference of 1 to the largest. Even the first stands out against the dimmed picture. */
const HEAT_RAMP = [
  [20, 50, 130],
  [190, 48, 160],
  [255, 120, 50],
  [255, 245, 150],
] as const;

export interface Heat {
  readonly layer: Layer;
  readonly largest: number;
  readonly worst: Point;
}

/** Each pixel's largest difference in any channel, where the two pictures overlap. */
export function heatOf(expected: ImageData, actual: ImageData, mask: ImageData | undefined): Heat {
  const [width, height] = [Math.min(expected.width, actual.width), Math.min(expected.height, actual.height)];
  const [before, after, masked] = [expected.data, actual.data, mask?.data];
  const levels = new Uint8Array(width * height);
  const heat = new ImageData(width, height);
  const { data } = heat;
  let worst = 0;
  for (let y = 0, pixel = 0; y < height; y++) {
    for (let x = 0; x < width; x++, pixel++) {
      const a = 4 * (y * expected.width + x);
      const b = 4 * (y * actual.width + x);
      data[4 * pixel] = data[4 * pixel + 1] = data[4 * pixel + 2] = (after[b] + after[b + 1] + after[b + 2]) / 10;
      data[4 * pixel + 3] = 255;
      if (masked?.[b]) continue;
      for (let channel = 0; channel < 3; channel++) {
        levels[pixel] = Math.max(levels[pixel], Math.abs(after[b + channel] - before[a + channel]));
      }
      if (levels[pixel] > levels[worst]) worst = pixel;
    }
  }
  const largest = levels[worst];
  const palette = Array.from({ length: largest + 1 }, (_, level) => rampColor(level / largest));
  for (const [pixel, level] of levels.entries()) if (level > 0) data.set(palette[level], 4 * pixel);
  return { layer: layerOf(heat), largest, worst: { x: worst % width, y: Math.floor(worst / width) } };
}

export function heatLegend(largest: number = 0): (Node | string)[] {
  const stops = Array.from({ length: 17 }, (_, stop) => `rgb(${rampColor(stop / 16).join(' ')})`);
  const ramp = element('span', { class: 'ramp', style: `background: linear-gradient(90deg, ${stops})` });
  return largest > 0 ? ['0', ramp, levelsText(largest)] : ['no difference'];
}

/** Stripes over what the mask leaves out. */
export function hatchOf({ width, height, data }: ImageData): Layer {
  const hatch = new ImageData(width, height);
  const stripe = Math.max(2, Math.round(width / 160));
  for (let pixel = 0; pixel < width * height; pixel++) {
    const isDark = Math.floor(((pixel % width) + Math.floor(pixel / width)) / stripe) % 2 === 0;
    if (data[4 * pixel]) hatch.data[4 * pixel + 3] = isDark ? 190 : 110;
  }
  return layerOf(hatch);
}

/** The square root spreads the small differences, which most are. */
function rampColor(share: number): number[] {
  const position = Math.sqrt(share || 0) * (HEAT_RAMP.length - 1);
  const [low, high] = [HEAT_RAMP[Math.floor(position)], HEAT_RAMP[Math.ceil(position)]];
  return low.map((value, channel) => value + (high[channel] - value) * (position % 1));
}
