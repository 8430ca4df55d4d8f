import { join } from 'node:path';
import { InputError } from '../core/errors.ts';
import { ENDINGS } from '../core/file-names.ts';
import { isWithin, leadingSchema, linkStatsOf, readHead, readInput, realPath } from '../core/files.ts';
import { filesIn } from '../core/folders.ts';
import { formatRecord } from '../core/json.ts';
import { changeFiles, type FileChange, removeEmptyFolders, removeFiles } from '../core/write.ts';
import { type CaseResult, type Job, RESULTS_SCHEMA, VIEW_PATH } from '../report/results.ts';

export const RESULTS_FILE = 'results.json';
/** The last results, from the start of a run until one has finished. They may be the user's only baseline. */
export const EARLIER_RESULTS_FILE = '.earlier-results.json';
/** What a run has replaced, when that was its baseline too. */
const REPLACED_BASELINE_FILE = '.baseline.json';
export const PAGE_FILE = 'index.html';
export const FRAMES_FOLDER = 'frames';
export const MASKS_FOLDER = 'masks';
const VIEWS_FOLDER = 'views';
/** Names the frames of a report that has no results: its run was refused, or is under way, or died. */
const FRAME_LIST = '.frames.json';

/** A frame's two files, from the report's folder. */
export function framePaths(name: string): [png: string, dump: string] {
  return [`${FRAMES_FOLDER}/${name}${ENDINGS.png}`, `${FRAMES_FOLDER}/${name}${ENDINGS.dump}`];
}

/**
 * The folder of one report. The user may keep files there too, so only what this program wrote is ever removed or
 * replaced, and no link is followed. The results, the page and its pictures are known by their content, and frames by
 * the results that name them. Masks are never removed, since a remedy or a suite may name one.
 */
export class ReportFolder {
  readonly path: string;

  constructor(path: string) {
    this.path = path;
  }

  /** Removes what says whether the last run passed. With `setsAside`, its results are kept as a possible baseline. */
  forgetVerdict(setsAside: boolean): void {
    const verdicts = [RESULTS_FILE, PAGE_FILE].filter((file) => this.#isOwn(file));
    if (verdicts.length === 0) return;
    const earlier = join(this.path, EARLIER_RESULTS_FILE);
    const keeps = setsAside && this.#mayReplace(EARLIER_RESULTS_FILE) && verdicts.includes(RESULTS_FILE);
    const copy = keeps
      ? [{ path: earlier, content: readInput(join(this.path, RESULTS_FILE), 'recordBytes'), isStored: true }]
      : [];
    changeFiles([...copy, this.#frameList(this.#ownFrames()), ...verdicts.map((file) => this.#removal(file))]);
  }

  /** Refuses a run that reads from this folder, or that would write over something in it that is not the report's. */
  checkPlan(inputs: readonly string[], frames: readonly string[], withPage: boolean): void {
    const masks = join(this.path, MASKS_FOLDER);
    const inside = inputs.find((input) => isWithin(input, this.path) && !isWithin(input, masks));
    if (inside) throw new InputError(`${inside} lies in ${this.path}, where the report goes; choose another --out`);
    const ownFrames = new Set(this.#ownFrames().flatMap(framePaths));
    for (const file of [
      RESULTS_FILE,
      FRAME_LIST,
      `${MASKS_FOLDER}/`,
      ...(withPage ? [PAGE_FILE, `${VIEWS_FOLDER}/`] : []),
      ...frames.flatMap(framePaths),
    ]) {
      const link = this.#linkOnTheWayTo(file);
      if (link)
        throw new InputError(`${link} is a link, and a report is never written through one; choose another --out`);
      const path = join(this.path, file);
      if (file.endsWith('/') || file === FRAME_LIST || !linkStatsOf(path) || ownFrames.has(file) || this.#isOwn(file))
        continue;
      throw new InputError(
        `${path} is not from an earlier report, and would be overwritten; move it, or choose another --out`,
      );
    }
  }

  /** Removes the rest of the last report, and notes which frames this run may write. */
  start(frames: readonly string[]): void {
    const views = filesIn(join(this.path, VIEWS_FOLDER), { depth: 1 }).map((name) => `${VIEWS_FOLDER}/${name}`);
    const old = [...views.filter((file) => this.#isOwn(file)), ...this.#ownFrames().flatMap(framePaths)];
    const paths = old.filter((file) => this.#isPlainFile(file)).map((file) => join(this.path, file));
    removeFiles(paths);
    for (const path of paths) removeEmptyFolders(path, this.path);
    changeFiles([this.#frameList(frames)]);
  }

  /** The changes that go with writing the results, which from then on name the frames. */
  finish(baseline: string | undefined): FileChange[] {
    if (!this.#isOwn(EARLIER_RESULTS_FILE)) return [this.#frameList([])];
    const earlier = join(this.path, EARLIER_RESULTS_FILE);
    const keeps =
      baseline !== undefined && realPath(baseline) === realPath(earlier) && this.#mayReplace(REPLACED_BASELINE_FILE);
    const path = join(this.path, REPLACED_BASELINE_FILE);
    const copy = keeps ? [{ path, content: readInput(earlier, 'recordBytes'), isStored: true }] : [];
    return [...copy, this.#removal(EARLIER_RESULTS_FILE), this.#frameList([])];
  }

  #mayReplace(file: string): boolean {
    return !linkStatsOf(join(this.path, file)) || this.#isOwn(file);
  }

  #frameList(names: readonly string[]): FileChange {
    return { path: join(this.path, FRAME_LIST), content: names.length > 0 ? formatRecord(names) : null };
  }

  #removal(file: string): FileChange {
    return { path: join(this.path, file), content: null };
  }

  #ownFrames(): string[] {
    const read = (file: string): unknown => JSON.parse(readInput(join(this.path, file), 'recordBytes').toString());
    try {
      const listed = this.#isPlainFile(FRAME_LIST) ? (read(FRAME_LIST) as string[]) : [];
      const results = this.#isOwn(RESULTS_FILE) ? (read(RESULTS_FILE) as { job: Job; cases: CaseResult[] }) : undefined;
      const kept = results?.cases.filter((result) => hasFrame(results.job, result)).map(({ name }) => name) ?? [];
      return [...listed, ...kept].filter((name) => !name.split(/[\\/]/).includes('..'));
    } catch {
      // A list that was cut off or edited proves nothing.
      return [];
    }
  }

  #isOwn(file: string): boolean {
    const path = join(this.path, file);
    if (!this.#isPlainFile(file)) return false;
    if ([RESULTS_FILE, EARLIER_RESULTS_FILE, REPLACED_BASELINE_FILE].includes(file))
      return leadingSchema(path) === RESULTS_SCHEMA;
    if (file === PAGE_FILE) return readHead(path, 2 ** 17).includes(`id="results">{"schema":"${RESULTS_SCHEMA}"`);
    return VIEW_PATH.test(file) && readHead(path).toString().startsWith('receiveView(');
  }

  #isPlainFile(file: string): boolean {
    return !this.#linkOnTheWayTo(file) && (linkStatsOf(join(this.path, file))?.isFile() ?? false);
  }

  #linkOnTheWayTo(file: string): string | undefined {
    const parts = file.split('/').filter(Boolean);
    return parts
      .map((_, at) => join(this.path, ...parts.slice(0, at + 1)))
      .find((path) => linkStatsOf(path)?.isSymbolicLink());
  }
}

/** `compare` keeps every frame that it drew, and `check` those that failed. */
function hasFrame(job: Job, { status, updated }: CaseResult): boolean {
  if (job === 'compare') return status !== 'error';
  return job === 'check' && !updated && (status === 'changed' || status === 'new');
}
