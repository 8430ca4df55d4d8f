import { join } from 'node:path';
import { once } from '../../core/collections.ts';
import type { Coverage } from '../../core/coverage.ts';
import { InputError } from '../../core/errors.ts';
import { ENDINGS, type FileRole, foldName } from '../../core/file-names.ts';
import { linkStatsOf } from '../../core/files.ts';
import { formatRecord } from '../../core/json.ts';
import { reportProgress } from '../../core/progress.ts';
import { changeFiles, type FileChange, removeFiles } from '../../core/write.ts';
import { recordedFactsOf, viewportOf } from '../../frame/recorded.ts';
import { captureFileOf } from '../../game/camera/capture-writer.ts';
import { dumpOf } from '../../game/dump/dump.ts';
import type { Dump } from '../../game/dump/schema.ts';
import { formatSample } from '../../game/sample/saved-sample.ts';
import { type Drawing, drawPixels, prepareToDraw } from '../../gpu/drawing.ts';
import { targetHashes } from '../../gpu/rendered.ts';
import type { Size } from '../../image/picture.ts';
import { encodePng } from '../../image/png.ts';
import { openSource } from '../../source/input.ts';
import type { CaseOptions } from '../../source/options.ts';
import { noCameraError, type SourceFrame } from '../../source/source.ts';

export interface RenderJob {
  /** Of the outputs. */
  readonly name: string;
  readonly path: string | undefined;
  readonly options: CaseOptions;
  readonly out: string;
  /** The pictures and dumps that stand under that name. A still makes only a still stale, and a sequence a sequence. */
  readonly earlier: { readonly still: readonly string[]; readonly sequence: readonly string[] };
}

export interface FrameReport extends Size {
  readonly index: number;
  readonly sceneMs: number;
  readonly drawCount: number;
  /** Null when nothing was drawn. */
  readonly adapter: string | null;
  readonly files: { readonly [Role in FileRole]?: string };
  readonly coverage: Coverage;
}

export interface RenderResult {
  readonly name: string;
  readonly mission: string;
  readonly frames: readonly FrameReport[];
  readonly warnings: readonly string[];
  readonly notes: readonly string[];
}

interface DrawnFrame extends SourceFrame {
  /** Counted within this run. */
  readonly position: number;
  readonly count: number;
  readonly drawing: Drawing | null;
  /** Made when it is first asked for. */
  targets(): Dump['targets'];
}

/** Draws every frame of one source, and writes its files. */
export async function renderTask(job: RenderJob): Promise<RenderResult> {
  const { name, options } = job;
  if (options.image !== false) await prepareToDraw(options);
  const source = await openSource(job.path, options);
  const count = source.frameCount;
  const frames: FrameReport[] = [];
  let mission = source.mission?.path ?? '';
  let position = 0;
  for (const frame of source.frames) {
    await reportProgress({ done: position, total: count });
    const raster = options.raster ?? source.raster;
    const drawing = options.image === false ? null : await drawPixels(frame.frame, { ...options, raster });
    const targets = once(() => drawing && targetHashes(drawing.rendered, drawing.raster));
    mission = frame.facts.mission?.path ?? '';
    frames.push(await writeFrame(job, { ...frame, position: position++, count, drawing, targets }));
  }
  return { name, mission, frames, warnings: source.warnings, notes: source.notes };
}

async function writeFrame(job: RenderJob, drawn: DrawnFrame): Promise<FrameReport> {
  const { frame, facts, position, count, drawing } = drawn;
  const stem = join(job.out, count > 1 ? `${job.name}.${frameNumberText(position)}` : job.name);
  const contents = await contentsOf(job, drawn);
  const outputs = (Object.keys(ENDINGS) as FileRole[]).flatMap((role) => {
    const content = contents[role];
    return content ? [{ role, path: stem + ENDINGS[role], content, isStored: role !== 'png' && role !== 'dump' }] : [];
  });

  changeFiles([...outputs, ...readbacksOf(job, drawn)]);
  if (position === 0) {
    const written = new Set(outputs.map(({ path }) => foldName(path)));
    removeFiles(job.earlier[count > 1 ? 'sequence' : 'still'].filter((path) => !written.has(foldName(path))));
  }
  return {
    index: facts.clocks?.frame ?? recordedFactsOf(drawn)?.frame ?? 0,
    sceneMs: facts.clocks?.sceneMs ?? 0,
    width: frame.width,
    height: frame.height,
    drawCount: frame.draws.length,
    adapter: drawing?.adapter ?? null,
    files: Object.fromEntries(outputs.map(({ role, path }) => [role, path])),
    coverage: facts.coverage,
  };
}

async function contentsOf(
  { path, options: { dump: wantsDump = true, saveSample, saveCapture, bundle } }: RenderJob,
  { frame, facts, sample, drawing, targets }: DrawnFrame,
): Promise<{ [Role in FileRole]?: Uint8Array | string }> {
  if (saveSample && !sample) throw new InputError(`${path} is a finished frame, and has no sample for --save-sample`);
  const { camera, clocks = null, mission } = facts;
  if (saveCapture && !camera) throw noCameraError(path, { frame, facts }, '--save-capture has nothing to save');
  // Only a frame that was built from a mission knows that it is no unit's view.
  const view = { ...(mission && { viewer: 'none' }), ...facts.environment };
  const plan = { size: frame, viewport: viewportOf({ frame, facts }), clocks, missionPath: mission?.path ?? null };
  return {
    dump: wantsDump ? formatRecord(dumpOf({ frame, facts }, targets())) : undefined,
    sample: saveSample && sample ? formatSample(sample) : undefined,
    capture: saveCapture && camera ? formatRecord(captureFileOf({ ...plan, camera, view })) : undefined,
    bundle: bundle
      ? (await import('../../frame/bundle.ts')).writeBundle(frame, dumpOf({ frame, facts }, targets()))
      : undefined,
    png: drawing ? encodePng(drawing.rendered.picture) : undefined,
  };
}

/** Raw frames, named as upstream names them. */
function readbacksOf({ options }: RenderJob, { frame, facts, position, count, drawing }: DrawnFrame): FileChange[] {
  const { readbackOut, readbackSequenceOut } = options;
  const paths = position === count - 1 && readbackOut !== undefined ? [readbackOut] : [];
  if (readbackSequenceOut !== undefined) {
    const clock = String(facts.clocks?.sceneMs ?? 0).padStart(10, '0');
    const name = `frame-${frameNumberText(position)}-clock-${clock}ms-${frame.width}x${frame.height}.rgba`;
    const path = join(readbackSequenceOut, name);
    if (linkStatsOf(path)) throw new InputError(`${path} exists, and --readback-sequence-out never overwrites`);
    paths.push(path);
  }
  return drawing ? paths.map((path) => ({ path, content: drawing.rendered.picture.pixels })) : [];
}

function frameNumberText(index: number): string {
  return String(index).padStart(6, '0');
}
