import { bytesOf } from '../../core/collections.ts';
import { reduceColors } from '../../gpu/color-format.ts';
import { FragmentOutcome } from '../../gpu/exact/fragment-log.ts';
import { packRgba } from '../../gpu/packing.ts';
import type { RenderTarget } from '../../gpu/target.ts';
import type { Picture, Point } from '../../image/picture.ts';
import { drawIdColor, overdrawColor, paint, type TargetPictureKind } from '../pictures.ts';
import { type PixelChanges, RUN_STRIDE } from './pixel-changes.ts';

const STEPS_BACK = 64;

/** `colorAt` is the run's first word of `colors`, if it was written. */
type RunVisitor = (pixel: number, length: number, state: number, colors: Int32Array, colorAt: number) => void;

/** What one draw did to one pixel. */
export interface Touch {
  readonly draw: number;
  readonly outcome: number;
  readonly fragments: number;
  /** R, G, B after the draw, if it wrote. */
  readonly color?: readonly number[];
}

/** Plays back what the rasteriser logged of one target, up to any draw. It computes no colour itself. */
export class Playback {
  readonly target: Omit<RenderTarget, 'draws'>;
  /** For each pixel the number of its draw, or -1. */
  readonly #owners: Int32Array;
  readonly #stretches: readonly PixelChanges[];
  readonly #colors: Int32Array;
  #lastDraw = Infinity;
  #copy: { draw: number; colors: Int32Array; owners: Int32Array } | undefined;

  constructor(target: Omit<RenderTarget, 'draws'>, stretches: readonly PixelChanges[]) {
    this.target = target;
    this.#stretches = stretches;
    this.#colors = new Int32Array(target.width * target.height);
    this.#owners = new Int32Array(this.#colors.length);
    this.#seek(-1);
  }

  get drawCount(): number {
    return this.#stretches[0].starts.length / 2 - 1;
  }

  #seek(draw: number): void {
    if (draw < this.#lastDraw) this.#rewind(draw);
    this.#advance(draw);
  }

  /** The number of a draw, or -1. */
  ownerAfter(draw: number, pixel: number): number {
    this.#seek(draw);
    return this.#owners[pixel];
  }

  /** R, G and B, as the picture has them. */
  colorAfter(draw: number, { x, y }: Point): number[] {
    this.#seek(draw);
    const { width, colorFormat } = this.target;
    // Dithering needs the pixel in its place.
    const bytes = colorFormat === 'rgb888' ? bytesOf(this.#colors) : this.picture('color', draw).pixels;
    return [...bytes.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)];
  }

  /** As `inspect --until` writes it. Without a draw, the finished picture. */
  picture(kind: TargetPictureKind, draw: number = this.drawCount - 1): Picture {
    this.#seek(draw);
    const { width, height, colorFormat, name } = this.target;
    if (kind === 'draw-id') return paint(this.target, this.#owners, drawIdColor);
    if (kind === 'overdraw') return paint(this.target, this.overdraw(draw), overdrawColor);
    if (kind === 'depth') return paint(this.target, this.#colors, (word) => 0x010101 * (word >>> 24));
    const words = this.#colors.slice();
    for (let pixel = 0; pixel < words.length; pixel++) words[pixel] |= 0xff << 24;
    const picture = { width, height, pixels: new Uint8Array(words.buffer) };
    reduceColors(picture, colorFormat, name);
    return picture;
  }

  /** For each pixel the fragments that have covered it up to a draw. */
  overdraw(lastDraw: number): Int32Array {
    const counts = new Int32Array(this.#owners.length + 1);
    const addSteps: RunVisitor = (pixel, length, state) => {
      counts[pixel] += state >>> 2;
      counts[pixel + length] -= state >>> 2;
    };
    for (let draw = 0; draw <= lastDraw; draw++) this.eachRun(draw, addSteps);
    for (let pixel = 1; pixel < counts.length; pixel++) counts[pixel] += counts[pixel - 1];
    return counts.subarray(0, -1);
  }

  /** Of all the draws, wherever the playback stands. */
  touchesAt(wanted: number): Touch[] {
    const touches: Touch[] = [];
    let draw = 0;
    const find: RunVisitor = (pixel, length, state, colors, colorAt) => {
      if (wanted < pixel || wanted >= pixel + length) return;
      const word = colors[colorAt + wanted - pixel];
      const color =
        (state & 3) >= FragmentOutcome.Written ? [word & 255, (word >> 8) & 255, (word >> 16) & 255] : undefined;
      touches.push({ draw, outcome: state & 3, fragments: state >>> 2, color });
    };
    for (; draw < this.drawCount; draw++) this.eachRun(draw, find);
    return touches;
  }

  eachRun(draw: number, visit: RunVisitor): void {
    for (const { starts, runs, colors } of this.#stretches) {
      let colorAt = starts[2 * draw + 1];
      for (let at = starts[2 * draw], pixel = 0; at < starts[2 * draw + 2]; at += RUN_STRIDE) {
        pixel += runs[at];
        visit(pixel, runs[at + 1], runs[at + 2], colors, colorAt);
        pixel += runs[at + 1];
        if ((runs[at + 2] & 3) >= FragmentOutcome.Written) colorAt += runs[at + 1];
      }
    }
  }

  /** To this draw or one before it. It keeps a copy from a little earlier, since one step back is followed by more. */
  #rewind(draw: number): void {
    if (this.#copy && this.#copy.draw <= draw && draw < this.#copy.draw + 2 * STEPS_BACK) {
      this.#colors.set(this.#copy.colors);
      this.#owners.set(this.#copy.owners);
      this.#lastDraw = this.#copy.draw;
      return;
    }
    // The farthest depth is black.
    this.#colors.fill(packRgba([...this.target.clearColor, 0]));
    this.#owners.fill(-1);
    this.#lastDraw = -1;
    if (draw < STEPS_BACK) return;
    this.#advance(draw - STEPS_BACK);
    this.#copy = { draw: this.#lastDraw, colors: this.#colors.slice(), owners: this.#owners.slice() };
  }

  #advance(draw: number): void {
    const [picture, owners] = [this.#colors, this.#owners];
    const write: RunVisitor = (pixel, length, state, colors, colorAt) => {
      if ((state & 3) < FragmentOutcome.Written) return;
      for (let step = 0; step < length; step++) picture[pixel + step] = colors[colorAt + step];
      if ((state & 3) === FragmentOutcome.Owns) owners.fill(this.#lastDraw, pixel, pixel + length);
    };
    while (this.#lastDraw < draw) this.eachRun(++this.#lastDraw, write);
  }
}
