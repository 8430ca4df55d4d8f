import { InputError } from '../../core/errors.ts';
import { changeFiles } from '../../core/write.ts';
import { type DescribedFrame, dumpOf } from '../../frame/dump.ts';
import type { Dump, DumpDraw } from '../../frame/dump-schema.ts';
import type { Fragment } from '../../gpu/exact/fragment.ts';
import type { Rendered } from '../../gpu/rendered.ts';
import { type Point, sizeText } from '../../image/picture.ts';
import { encodePng } from '../../image/png.ts';
import { openStill } from '../../source/kinds.ts';
import type { CaseOptions } from '../../source/options.ts';
import { withRenderer } from '../draw.ts';
import { type PictureKind, pictureOf } from './pictures.ts';
import { type Selection, selectDraws } from './selection.ts';

type PictureFiles = { readonly [Kind in PictureKind]?: string };

export interface InspectJob {
  readonly path: string | undefined;
  readonly options: CaseOptions;
  readonly pixel: Point | undefined;
  readonly selection: Selection;
  /** Where to write each picture, if the frame has it. */
  readonly files: PictureFiles;
  readonly needsReflection: boolean | undefined;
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
  readonly files: PictureFiles;
  readonly warnings: readonly string[];
  readonly notes: readonly string[];
}

export async function inspectTask({
  path,
  options,
  pixel,
  selection,
  files,
  needsReflection,
}: InspectJob): Promise<Inspection> {
  const still = await openStill(path, options);
  if (pixel && (pixel.x >= still.frame.width || pixel.y >= still.frame.height)) {
    throw new InputError(`--pixel ${pixel.x},${pixel.y} is outside the picture, which is ${sizeText(still.frame)}`);
  }
  const frame = selectDraws(still.frame, selection);
  const { rendered, fragments } = await withRenderer(options.adapter, async (renderer) => ({
    rendered: await renderer.render(frame, { raster: 'exact', attribution: true }),
    fragments: pixel ? await renderer.trace(frame, pixel.x, pixel.y) : [],
  }));
  if (needsReflection && !rendered.reflection)
    throw new InputError('--picture reflection: the frame shows no reflecting water');

  const outputs = Object.entries(files).flatMap(([kind, file]) => {
    const picture = pictureOf(kind as PictureKind, rendered, still);
    return picture ? [{ kind, path: file, content: encodePng(picture) }] : [];
  });
  changeFiles(outputs);
  return {
    pixel: pixel ? historyOf(pixel, fragments, rendered, still) : null,
    files: Object.fromEntries(outputs.map((output) => [output.kind, output.path])),
    warnings: still.warnings,
    notes: still.notes,
  };
}

function historyOf(
  { x, y }: Point,
  fragments: Fragment[],
  { picture, owners }: Rendered,
  described: DescribedFrame,
): PixelHistory {
  const { draws, pipelines } = dumpOf(described, null);
  const at = y * picture.width + x;
  return {
    x,
    y,
    clearColor: described.frame.clearColor,
    fragments: fragments.flatMap((fragment) => {
      const description = draws[fragment.draw];
      return pipelines
        .filter(({ key }) => key === description.pipelineKey)
        .map((pipeline) => ({ ...fragment, description, pipeline }));
    }),
    color: [...picture.pixels.subarray(4 * at, 4 * at + 3)],
    owner: owners && owners[at] >= 0 ? owners[at] : null,
  };
}
