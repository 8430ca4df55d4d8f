import { utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../core/errors.ts';
import { ENDINGS } from '../core/file-names.ts';
import { isWithin, linkStatsOf, readInput, realPath } from '../core/files.ts';
import { filesIn } from '../core/folders.ts';
import { hashOf } from '../core/hash.ts';
import {
  ABANDONED_AFTER_MS,
  changeFiles,
  type FileChange,
  removeAbandoned,
  removeEmptyFolders,
  removeFiles,
  temporaryIn,
  writeFile,
} from '../core/write.ts';
import { VIEW_PATH } from '../report/terms.ts';
import { isOfKind, type Output, type OutputKind } from './outputs.ts';

export const RESULTS_FILE = 'results.json';
/** The last results, from the start of a run until one has finished. They may be the user's only baseline. */
export const EARLIER_RESULTS_FILE = '.earlier-results.json';
/** What a run has replaced, when that was its baseline too. */
const REPLACED_BASELINE_FILE = '.baseline.json';
const FRAMES_FOLDER = 'frames';
const MASKS_FOLDER = 'masks';
const VIEWS_FOLDER = 'views';

export function frameOutputs(folder: string, name: string): Required<Output>[] {
  return (['png', 'dump'] as const).map((kind) => ({ path: join(folder, FRAMES_FOLDER, name + ENDINGS[kind]), kind }));
}

/** Where reports below a folder keep their copies of frames, each with a final `/`. */
export function reportFrameFolders(folder: string, paths: readonly string[]): string[] {
  return paths
    .filter((path) => path.endsWith(`/${RESULTS_FILE}`) && isOfKind(join(folder, path), 'results'))
    .flatMap((path) => [FRAMES_FOLDER, MASKS_FOLDER].map((name) => `${path.slice(0, -RESULTS_FILE.length)}${name}/`));
}

/** A mask is named by its content. A file of that name with other content is one that the user has touched up, and stays. */
export function keepMask(folder: string, png: Uint8Array): string {
  for (let name = hashOf(png); ; name = hashOf(name)) {
    const mask = `${MASKS_FOLDER}/${name}.png`;
    const stats = linkStatsOf(join(folder, mask));
    if (!stats) writeFile(join(folder, mask), png);
    if (!stats || (stats.isFile() && readInput(join(folder, mask), 'pngBytes').equals(png))) return mask;
  }
}

/**
 * The folder of one report. The user may keep files there too, so a file is the report's only if both its name and its
 * kind are, and no link is followed. Masks are never removed, since a remedy or a suite may name one.
 */
export class ReportFolder {
  readonly path: string;
  readonly results: string;
  readonly page: string;
  readonly #earlier: string;

  constructor(path: string) {
    this.path = path;
    this.results = join(path, RESULTS_FILE);
    this.page = join(path, 'index.html');
    this.#earlier = join(path, EARLIER_RESULTS_FILE);
  }

  /** Removes what says whether the last run passed. */
  forgetVerdict(): void {
    const page = this.#isOwn(this.page, 'report') ? [{ path: this.page, content: null }] : [];
    changeFiles([...this.#moveResults(this.results, this.#earlier), ...page]);
  }

  /** What a run may write here. It is refused if it also reads from here, or would write through a link or over a golden. */
  outputs(inputs: readonly string[], frames: readonly string[], withPage: boolean): Output[] {
    const [masks, views] = [MASKS_FOLDER, VIEWS_FOLDER].map((name) => join(this.path, name));
    const inside = inputs.find((input) => isWithin(input, this.path) && !isWithin(input, masks));
    if (inside) throw new InputError(`${inside} lies in ${this.path}, where the report goes; choose another --out`);
    const outputs: Output[] = [
      { path: this.results, kind: 'results' },
      ...(withPage ? [{ path: this.page, kind: 'report' } as const] : []),
      ...frames.flatMap((name) => frameOutputs(this.path, name)),
    ];
    const paths = [masks, ...(withPage ? [views] : []), ...outputs.map(({ path }) => path)];
    const link = paths.map((path) => this.#linkOnTheWayTo(path)).find(Boolean);
    if (link)
      throw new InputError(`${link} is a link, and a report is never written through one; choose another --out`);
    const golden = frames.find((name) => this.#isGolden(name));
    if (golden) throw new InputError(`${join(this.path, FRAMES_FOLDER, golden)} is a golden; choose another --out`);
    return outputs;
  }

  /** Refuses `work` while another run has the folder. Each puts its own lock there before it looks for others. */
  async whileLocked<Result>(work: () => Promise<Result>): Promise<Result> {
    const lock = temporaryIn(this.path, 'lock');
    writeFile(lock, '');
    const heartbeat = setInterval(() => utimes(lock, new Date(), new Date()).catch(() => {}), ABANDONED_AFTER_MS / 6);
    try {
      const inUse = removeAbandoned(this.path, filesIn(this.path, { depth: 1, withHidden: true }));
      if (inUse.some((path) => path.endsWith('.lock') && path !== lock))
        throw new InputError(`another run is writing to ${this.path}; wait for it, or choose another --out`);
      return await work();
    } finally {
      clearInterval(heartbeat);
      removeFiles([lock]);
    }
  }

  /** Removes the last report's pictures, and the frames of its cases and of these. Undefined for a command that keeps none. */
  clear(frames: readonly string[] | undefined): void {
    const views = filesIn(join(this.path, VIEWS_FOLDER), { depth: 1 })
      .filter((name) => VIEW_PATH.test(`${VIEWS_FOLDER}/${name}`))
      .map((name) => ({ path: join(this.path, VIEWS_FOLDER, name), kind: 'view' }) as const);
    const names = frames ? [...new Set([...this.#earlierCases(), ...frames])] : [];
    const old = [...views, ...names.flatMap((name) => (this.#isGolden(name) ? [] : frameOutputs(this.path, name)))];
    const paths = old.filter(({ path, kind }) => this.#isOwn(path, kind)).map(({ path }) => path);
    removeFiles(paths);
    for (const path of paths) removeEmptyFolders(path, this.path);
  }

  /** The changes that go with writing the results. */
  finish(baseline: string | undefined): FileChange[] {
    const wasBaseline = baseline !== undefined && realPath(baseline) === realPath(this.#earlier);
    return this.#moveResults(this.#earlier, wasBaseline ? join(this.path, REPLACED_BASELINE_FILE) : undefined);
  }

  #moveResults(from: string, to: string | undefined): FileChange[] {
    if (!this.#isOwn(from, 'results')) return [];
    const isFree = to !== undefined && (!linkStatsOf(to) || this.#isOwn(to, 'results'));
    const copy = isFree ? [{ path: to, content: readInput(from, 'recordBytes'), isStored: true }] : [];
    return [...copy, { path: from, content: null }];
  }

  #earlierCases(): string[] {
    try {
      const { cases }: { cases: { name: string }[] } = JSON.parse(readInput(this.#earlier, 'recordBytes').toString());
      return cases.map(({ name }) => name).filter((name) => !name.split(/[\\/]/).includes('..'));
    } catch {
      // Results that were moved away, cut off or edited prove nothing.
      return [];
    }
  }

  #isGolden(name: string): boolean {
    return linkStatsOf(join(this.path, FRAMES_FOLDER, name + ENDINGS.owner)) !== undefined;
  }

  #isOwn(path: string, kind: OutputKind): boolean {
    return isOfKind(path, kind) && !this.#linkOnTheWayTo(path);
  }

  #linkOnTheWayTo(path: string): string | undefined {
    if (path.length <= this.path.length) return undefined;
    return linkStatsOf(path)?.isSymbolicLink() ? path : this.#linkOnTheWayTo(join(path, '..'));
  }
}
