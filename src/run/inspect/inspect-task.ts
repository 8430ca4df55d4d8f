import { dirname, join } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { writeOutput } from '../../core/files.ts';
import { dumpOf } from '../../frame/dump.ts';
import { SAMPLE_SCHEMA } from '../../game/sample/sample-schema.ts';
import type { Fragment } from '../../gpu/exact/fragment.ts';
import type { Rendered } from '../../gpu/rendered.ts';
import { type Point, sizeText } from '../../image/picture.ts';
import { encodePng } from '../../image/png.ts';
import { kindOfPath, leadingSchema } from '../batch/find-files.ts';
import { isBundle, stemOf } from '../file-names.ts';
import { refuseToOverwrite } from '../outputs.ts';
import { openRecording } from '../recording.ts';
import type { Still, Studio } from '../studio.ts';
import type { Inspection, InspectOptions, PixelHistory } from './inspect.ts';
import { PICTURE_KINDS, pictureOf } from './pictures.ts';
import { selectDraws } from './selection.ts';

interface InspectJob extends InspectOptions {
  readonly out: string;
}

export default async function inspectTask(job: InspectJob, studio: Studio): Promise<Inspection> {
  const still = await openInput(job, studio);
  const { pixel, adapter } = job;
  if (pixel && (pixel.x >= still.frame.width || pixel.y >= still.frame.height))
    throw new InputError(`--pixel ${pixel.x},${pixel.y} is outside the picture, which is ${sizeText(still.frame)}`);
  if (job.pictures?.includes('reflection') && still.frame.offscreen === null)
    throw new InputError('--picture reflection: the frame shows no reflecting water');

  const frame = selectDraws(still.frame, job);
  const { rendered, fragments } = await studio.withRenderer(adapter, async (renderer) => ({
    rendered: await renderer.render(frame, { raster: 'exact', attribution: true }),
    fragments: pixel ? await renderer.trace(frame, pixel.x, pixel.y) : [],
  }));
  return {
    pixel: pixel ? historyOf(pixel, fragments, rendered, still) : null,
    files: writePictures(job, rendered, still),
    warnings: still.warnings,
  };
}

function openInput(job: InspectJob, studio: Studio): Promise<Still> {
  const { file } = job;
  const isRecording =
    file !== undefined && (isBundle(file) || (kindOfPath(file) === 'file' && leadingSchema(file) === SAMPLE_SCHEMA));
  return isRecording ? openRecording(file, job, studio) : studio.still(file, job);
}

function historyOf({ x, y }: Point, fragments: Fragment[], { picture, owners }: Rendered, still: Still): PixelHistory {
  const { draws, pipelines } = dumpOf(still, null);
  const at = y * picture.width + x;
  return {
    x,
    y,
    clearColor: still.frame.clearColor,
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

function writePictures(job: InspectJob, rendered: Rendered, still: Still): Inspection['files'] {
  const { file, pixel, pictures = pixel ? [] : PICTURE_KINDS, out } = job;
  const name = stemOf(file ?? dirname(still.facts.mission?.path ?? ''));
  const outputs = [...new Set(pictures)].flatMap((kind) => {
    const picture = pictureOf(kind, rendered, still);
    return picture ? { kind, picture, path: join(out, `${name}.${kind}.png`) } : [];
  });
  refuseToOverwrite(
    still.inputs,
    outputs.map(({ path }) => path),
  );
  for (const { path, picture } of outputs) writeOutput(path, encodePng(picture));
  return Object.fromEntries(outputs.map(({ kind, path }) => [kind, path]));
}
