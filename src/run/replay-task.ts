import { deliver } from './deliver.ts';
import { stemOf } from './file-names.ts';
import { openRecording } from './recording.ts';
import type { RenderResult, ReplayOptions } from './render.ts';
import type { Studio } from './studio.ts';

interface ReplayJob extends ReplayOptions {
  readonly file: string;
  readonly out: string;
}

export default async function replayTask(job: ReplayJob, studio: Studio): Promise<RenderResult> {
  const recording = await openRecording(job.file, job, studio);
  const name = stemOf(job.file);
  const { written } = await deliver(
    recording,
    { ...job, raster: job.raster ?? recording.raster, name, inputs: recording.inputs },
    studio,
  );
  return { name, mission: recording.facts.mission?.path ?? '', frames: [await written], warnings: recording.warnings };
}
