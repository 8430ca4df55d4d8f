/** What the search needs of whoever draws: it knows no file, no game folder and no device. */
import type { CameraFacts } from '../frame/dump.ts';
import type { Draw, Frame, Stage } from '../frame/frame.ts';
import type { Sampling } from '../frame/sampling.ts';
import type { Texture } from '../frame/texture.ts';
import type { Picture } from '../image/picture.ts';
import type { SceneChange } from './claims.ts';
import type { FitSource } from './picture-fit.ts';

/** The frame as it is drawn with some change. */
export interface Trial extends FitSource {
  readonly camera: CameraFacts;
  /** For each pixel, 1 over its distance along the view. The sky has 0. */
  inverseDepth(): Float32Array;
  /** For each pixel an index of `objects`, or −1. */
  owners(): Promise<{ readonly pixels: Int32Array; readonly objects: readonly string[] }>;
}

/** A frame, and for each pixel an index of its draws, or −1. */
export interface OwnedFrame {
  readonly frame: Frame;
  /** Those that an edit can name, which include what other edits have taken out of the frame. */
  readonly textures: readonly Texture[];
  readonly surfaces: Int32Array;
  /** The same, but where water reflects a model: that model's draw in the reflection. */
  readonly owners: Int32Array;
}

export type RedrawMethod = 'draw' | 'picture' | 'thumbnail';

export interface Redraw {
  /** What the case itself sets. */
  readonly given: SceneChange;
  /** The frame cannot be built again, so edits are the only change that it takes. */
  readonly isStored: boolean;
  /** The length of the day's schedule, or 0 if there is none, and the phase that the case is drawn at. */
  readonly day: { readonly seconds: number; readonly phase: number };
  /** Each other value of each rule. */
  readonly otherRules: readonly NonNullable<SceneChange['rules']>[];
  /** How the options name an object of the dump; nothing for what cannot be hidden or moved, such as the ground. */
  handleOf(object: string): string | undefined;
  /** The same scene, whose pictures are drawn with this antialiasing, or with none. */
  antialiased(sampling: Sampling | undefined): Redraw;
  /** A change that alters no draw gives the same picture, and costs little. */
  draw(change: SceneChange): Promise<Trial>;
  /** It costs no draw. */
  frame(change: SceneChange): Promise<Frame>;
  /** It always costs a draw. */
  attribute(change: SceneChange): Promise<OwnedFrame>;
  /** Where these stages of a frame's draws read their textures, as `texelPlaces` in gpu/texture-reads.ts gives it. */
  texelPlaces(frame: Frame, readers: readonly (readonly [Draw, Stage])[]): Promise<Int32Array>;
  /** The picture of `draw` alone, which costs less. */
  picture(change: SceneChange): Promise<Picture>;
  /** A small, quick picture. */
  thumbnail(change: SceneChange): Promise<Picture>;
  /**
   * Names the changes that will probably be asked for next, in order, so that other processes can draw them meanwhile. It
   * is only a hint: a search is written as if it drew one thing after another, and gives the same result without it.
   */
  prefetch(method: RedrawMethod, changes: readonly SceneChange[]): void;
}
