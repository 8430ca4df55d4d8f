/**
 * Ways to spoil a picture, as other programs do them. They share no code with the adjustments that findings apply, and
 * most differ from those in their rounding, their edges or their filter.
 */
import type { Picture } from '../../src/image/picture.ts';

/** Gives numbers from 0 to 1. */
export type Random = () => number;

export interface Fault {
  readonly about: string;
  apply(picture: Picture): Picture;
}

/** Mulberry32. */
export function randomOf(seed: number): Random {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

export const between = (random: Random, least: number, most: number): number => least + (most - least) * random();
export const oneOf = <Item>(random: Random, items: readonly Item[]): Item => items[Math.floor(random() * items.length)];
/** Of either sign, and as often small as large. */
export const sized = (random: Random, least: number, most: number): number =>
  oneOf(random, [-1, 1]) * least * (most / least) ** random();

function mapped({ width, height }: Picture, levelAt: (x: number, y: number, channel: number) => number): Picture {
  const pixels = new Uint8ClampedArray(4 * width * height).fill(255);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++)
      for (const channel of [0, 1, 2]) pixels[4 * (y * width + x) + channel] = levelAt(x, y, channel);
  }
  return { width, height, pixels: new Uint8Array(pixels.buffer) };
}

function at({ width, height, pixels }: Picture, x: number, y: number, channel: number): number {
  return pixels[4 * (Math.min(Math.max(y, 0), height - 1) * width + Math.min(Math.max(x, 0), width - 1)) + channel];
}

export function toned(picture: Picture, curve: (level: number, channel: number) => number): Picture {
  return mapped(picture, (x, y, channel) => curve(at(picture, x, y, channel), channel));
}

export const flipped = (picture: Picture): Picture =>
  mapped(picture, (x, y, c) => at(picture, x, picture.height - 1 - y, c));
export const swapped = (picture: Picture): Picture => mapped(picture, (x, y, c) => at(picture, x, y, 2 - c));

export function shifted(picture: Picture, right: number, down: number, edge: 'black' | 'repeated'): Picture {
  const isInside = (x: number, y: number): boolean => x >= 0 && y >= 0 && x < picture.width && y < picture.height;
  return mapped(picture, (x, y, c) =>
    edge === 'black' && !isInside(x - right, y - down) ? 0 : at(picture, x - right, y - down, c),
  );
}

/** Across and then down, rounding in between. */
export function convolved(picture: Picture, kernel: readonly number[]): Picture {
  const [total, reach] = [kernel.reduce((sum, weight) => sum + weight), kernel.length >> 1];
  const pass = (from: Picture, dx: number, dy: number): Picture =>
    mapped(
      from,
      (x, y, c) =>
        kernel.reduce((sum, weight, k) => sum + weight * at(from, x + dx * (k - reach), y + dy * (k - reach), c), 0) /
        total,
    );
  return pass(pass(picture, 1, 0), 0, 1);
}

export function gaussian(sigma: number): number[] {
  const reach = Math.ceil(2.5 * sigma);
  return Array.from({ length: 2 * reach + 1 }, (_, k) => Math.exp(-((k - reach) ** 2) / (2 * sigma * sigma)));
}

type Filter = 'bilinear' | 'box' | 'nearest';

function scaled(picture: Picture, width: number, height: number, filter: Filter): Picture {
  const [stepX, stepY] = [picture.width / width, picture.height / height];
  return mapped({ ...picture, width, height }, (x, y, c) => {
    const [u, v] = [(x + 0.5) * stepX - 0.5, (y + 0.5) * stepY - 0.5];
    if (filter === 'nearest') return at(picture, Math.round(u), Math.round(v), c);
    if (filter === 'bilinear') {
      const [left, top] = [Math.floor(u), Math.floor(v)];
      const row = (line: number): number =>
        at(picture, left, line, c) * (left + 1 - u) + at(picture, left + 1, line, c) * (u - left);
      return row(top) * (top + 1 - v) + row(top + 1) * (v - top);
    }
    let [sum, count] = [0, 0];
    for (let row = Math.round(y * stepY); row < Math.round((y + 1) * stepY); row++) {
      for (let column = Math.round(x * stepX); column < Math.round((x + 1) * stepX); column++, count++)
        sum += at(picture, column, row, c);
    }
    return sum / count;
  });
}

export function rescaled(picture: Picture, factor: number, down: Filter, up: Filter): Picture {
  const { width, height } = picture;
  return scaled(scaled(picture, Math.round(width / factor), Math.round(height / factor), down), width, height, up);
}

const BAYER = [0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5];
export const NARROWINGS = ['truncation', 'rounding', 'ordered dither', 'error diffusion'] as const;
export const WIDENINGS = ['repeated bits', 'zeros', 'scaling'] as const;

export function sixteenBit(
  picture: Picture,
  narrowing: (typeof NARROWINGS)[number],
  widening: (typeof WIDENINGS)[number],
): Picture {
  const { width } = picture;
  const carried = new Float32Array(3 * (width + 2) * (picture.height + 1));
  return mapped(picture, (x, y, c) => {
    const bits = c === 1 ? 6 : 5;
    const [most, step] = [2 ** bits - 1, 2 ** (8 - bits)];
    const here = 3 * (y * (width + 2) + x + 1) + c;
    const level = Math.min(Math.max(at(picture, x, y, c) + carried[here], 0), 255);
    const exact = widening === 'zeros' ? level / step : (level * most) / 255;
    const threshold = narrowing === 'ordered dither' ? BAYER[4 * (x & 3) + (y & 3)] / 16 : 0.5;
    const value = Math.min(most, Math.floor(narrowing === 'truncation' ? level / step : exact + threshold));
    const wide = {
      'repeated bits': value * step + ((value * step) >> bits),
      zeros: value * step,
      scaling: Math.round((255 * value) / most),
    }[widening];
    // Floyd and Steinberg's weights.
    for (const [offset, share] of narrowing === 'error diffusion'
      ? [
          [1, 7],
          [width + 1, 3],
          [width + 2, 5],
          [width + 3, 1],
        ]
      : [])
      carried[here + 3 * offset] += ((level - wide) * share) / 16;
    return wide;
  });
}

/** A bar, a round radar, a panel of text and a crosshair, or some of them. */
export function withHud(picture: Picture, random: Random, opacity: number): Picture {
  const { width, height } = picture;
  const tint = oneOf(random, [
    [10, 20, 10],
    [30, 60, 120],
    [0, 190, 60],
    [200, 200, 200],
  ]);
  const barTop = height * between(random, 0.78, 0.92);
  const [radarX, radarY, radius] = [
    width * between(random, 0.12, 0.88),
    height * between(random, 0.2, 0.6),
    height * between(random, 0.08, 0.17),
  ];
  const [left, top] = [width * between(random, 0, 0.7), height * between(random, 0, 0.3)];
  const isLetter = (x: number, y: number): boolean =>
    y % 9 < 6 && x % 5 < 4 && (Math.imul(x * 73 + y * 151, x + 31 * y) >> 3) % 2 === 0;
  const parts: ((x: number, y: number) => 'fill' | 'line' | false)[] = [
    (_, y) => y > barTop && 'fill',
    (x, y) =>
      Math.hypot(x - radarX, y - radarY) < radius &&
      (Math.hypot(x - radarX, y - radarY) > radius - 1.5 ? 'line' : 'fill'),
    (x, y) => x > left && x < left + width / 4 && y > top && y < top + height / 5 && (isLetter(x, y) ? 'line' : 'fill'),
  ];
  const first = oneOf(random, parts);
  const shown = parts.filter((part) => part === first || random() < 0.4);
  const hasCrosshair = random() < 0.5;
  return mapped(picture, (x, y, c) => {
    const [offX, offY] = [Math.abs(x - (width >> 1)), Math.abs(y - (height >> 1))];
    const isCrosshair = hasCrosshair && Math.min(offX, offY) === 0 && Math.max(offX, offY) < height / 20;
    const paint = isCrosshair ? 'line' : shown.map((part) => part(x, y)).find(Boolean);
    if (paint === 'line') return [255, 240, 90][c];
    return at(picture, x, y, c) + (paint ? opacity * (tint[c] - at(picture, x, y, c)) : 0);
  });
}

/** By the kind of finding that each should give. */
export const PICTURE_FAULTS: Readonly<Record<string, (random: Random) => Fault>> = {
  tone(random) {
    const [power, gain, offset] = [
      Math.exp(sized(random, 0.04, 0.55)),
      Math.exp(sized(random, 0.03, 0.3)),
      Math.round(sized(random, 2, 20)),
    ];
    const gains = [0, 1, 2].map(() => Math.exp(sized(random, 0.02, 0.2)));
    const round = oneOf(random, [Math.round, Math.round, Math.floor]);
    const gamma = (level: number): number => 255 * (level / 255) ** power;
    const [about, curve] = oneOf<[string, (level: number, channel: number) => number]>(random, [
      [`power ${power.toFixed(3)}`, gamma],
      [`power ${power.toFixed(3)}`, gamma],
      [`gain ${gain.toFixed(3)}`, (level) => gain * level],
      [`offset ${offset}`, (level) => level + offset],
      [`contrast ${gain.toFixed(3)}`, (level) => 128 + gain * (level - 128)],
      [`gains ${gains.map((each) => each.toFixed(3))}`, (level, channel) => gains[channel] * level],
    ]);
    return {
      about: `${about} by ${round.name}`,
      apply: (picture) => toned(picture, (level, channel) => round(curve(level, channel))),
    };
  },
  channels: (random) =>
    oneOf(random, [
      { about: 'flipped', apply: flipped },
      { about: 'swapped', apply: swapped },
    ]),
  'colour-depth'(random) {
    const [narrowing, widening] = [oneOf(random, NARROWINGS), oneOf(random, WIDENINGS)];
    return {
      about: `16 bits by ${narrowing} and ${widening}`,
      apply: (picture) => sixteenBit(picture, narrowing, widening),
    };
  },
  blur(random) {
    const sigma = Math.abs(sized(random, 0.5, 2.2));
    const factor = oneOf(random, [1.5, 2, 2, 3, Number(between(random, 1.2, 2.8).toFixed(2))]);
    const [down, up] = oneOf<[Filter, Filter]>(random, [
      ['box', 'bilinear'],
      ['bilinear', 'bilinear'],
      ['box', 'nearest'],
    ]);
    return oneOf<Fault>(random, [
      { about: `sigma ${sigma.toFixed(2)}`, apply: (picture) => convolved(picture, gaussian(sigma)) },
      { about: `sigma ${sigma.toFixed(2)}`, apply: (picture) => convolved(picture, gaussian(sigma)) },
      { about: 'a box of 3', apply: (picture) => convolved(picture, [1, 1, 1]) },
      { about: `scaled by ${factor}, ${down} and ${up}`, apply: (picture) => rescaled(picture, factor, down, up) },
      { about: `scaled by ${factor}, ${down} and ${up}`, apply: (picture) => rescaled(picture, factor, down, up) },
    ]);
  },
  shift(random) {
    const [a, b] = [Math.round(sized(random, 1, 16)), Math.round(sized(random, 1, 16))];
    const [right, down] = oneOf(random, [
      [a, 0],
      [0, b],
      [a, b],
    ]);
    const edge = oneOf(random, ['black', 'repeated'] as const);
    return {
      about: `shifted by ${right},${down} with ${edge} edges`,
      apply: (picture) => shifted(picture, right, down, edge),
    };
  },
  overlay(random) {
    const [seed, opacity] = [random() * 2 ** 31, oneOf(random, [1, between(random, 0.3, 0.8)])];
    return {
      about: `a HUD of opacity ${opacity.toFixed(2)}`,
      apply: (picture) => withHud(picture, randomOf(seed), opacity),
    };
  },
};
