import type { Dump, DumpDraw } from '../../frame/dump-schema.ts';
import type { Fragment } from '../../gpu/exact/fragment.ts';
import type { Point, Size } from '../../image/picture.ts';
import type { SceneOptions } from '../options.ts';
import { outputFolder } from '../outputs.ts';
import { runInChild } from '../pool.ts';
import type inspectTask from './inspect-task.ts';
import type { PictureKind } from './pictures.ts';
import type { Selection } from './selection.ts';

export interface InspectOptions extends SceneOptions, Selection {
  /** A capture, a saved sample or a bundle. Without one the camera stands where a free flight starts. */
  readonly file?: string;
  /** Of a free flight. */
  readonly size?: Size;
  /** From the top left of the picture. */
  readonly pixel?: Point;
  /** By default none with a pixel, and otherwise all. */
  readonly pictures?: readonly PictureKind[];
  readonly adapter?: string;
  /** `out` by default. */
  readonly out?: string;
}

/** A fragment, with what the dump says of its draw. */
export interface PixelEvent extends Fragment {
  readonly description: DumpDraw;
  readonly pipeline: Dump['pipelines'][number];
}

export interface PixelHistory extends Point {
  readonly clearColor: readonly number[];
  readonly fragments: readonly PixelEvent[];
  /** As the picture has it. */
  readonly color: readonly number[];
  /** The number of a draw, or null for the clear colour. */
  readonly owner: number | null;
}

export interface Inspection {
  readonly pixel: PixelHistory | null;
  readonly files: { readonly [Kind in PictureKind]?: string };
  readonly warnings: readonly string[];
}

/** Draws a frame, or a part of it, with the exact rasteriser, and says what made a pixel or writes pictures of it. */
export async function inspect(options: InspectOptions): Promise<Inspection> {
  // A history alone writes no file, so it may be asked for inside a game folder too.
  const out = options.pixel && !options.pictures ? '' : outputFolder(options.out);
  return runInChild<typeof inspectTask>('run/inspect/inspect-task.js', { ...options, out });
}
