/** Decides which golden belongs to which case, and what to say of the goldens that are left. */

import { dirname, relative, resolve, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import picomatch from 'picomatch';
import { byName, groupBy, remember } from '../core/collections.ts';
import { catchInputError, InputError } from '../core/errors.ts';
import { foldName } from '../core/file-names.ts';
import { foldersUpFrom, isWithin, realPath, statsOf } from '../core/files.ts';
import { Disk, isFolder } from '../core/folders.ts';
import { type Batch, type Case, casesOfSuite, nameOf } from '../source/cases.ts';
import { CASE_ENDINGS, isCaseFile } from '../source/kinds.ts';
import { type CaseOptions, mapPaths } from '../source/options.ts';
import { type Golden, placeOf } from './golden-folder.ts';

const FRAME_SUFFIX = /-frame\d+$/i;

export interface PairedCase extends Case {
  /** Undefined for a case that has none yet. */
  readonly golden: Golden | undefined;
  /** Its golden is that of this other capture or suite, which is still there. It may be read and never written. */
  readonly belongsTo?: string;
  /** Nothing records whose its golden is, and it could as well be that of this other capture. */
  readonly rival?: string;
}

/** A golden that no case of the run claims. */
export interface Leftover {
  readonly golden: Golden;
  /**
   * `gone`: its capture is known to be gone. `dropped`: its suite no longer lists it. `unowned`: nothing says whose it
   * is, or its record leads nowhere outside this run's folders. `spoilt`: its capture or suite is there, and is no
   * longer one. `elsewhere`: it is not this run's business.
   */
  readonly state: 'gone' | 'dropped' | 'unowned' | 'spoilt' | 'elsewhere';
  readonly capture: string | undefined;
}

export class GoldenPairing {
  readonly #batch: Batch;
  readonly #goldens: readonly Golden[];
  readonly #byName: ReadonlyMap<string, Golden[]>;
  readonly #byCapture: ReadonlyMap<string | undefined, Golden[]>;
  readonly #suites = new Map<string, ReadonlyMap<string, Case> | undefined>();
  readonly #disk = new Disk();
  #base: string | undefined;

  constructor(batch: Batch, goldens: readonly Golden[]) {
    this.#batch = batch;
    this.#goldens = goldens;
    this.#byName = groupBy(goldens, ({ name }) => foldName(name));
    this.#byCapture = groupBy(goldens, (golden) => this.#recordedCapture(golden));
  }

  /** A case that has a golden takes its name. With `mayWrite`, none is paired with another capture's by chance. */
  cases(mayWrite: boolean): PairedCase[] {
    const { cases } = this.#batch;
    const settled = cases.map((each) => (each.suite ? this.#pairByName(each, each.name) : this.#pairByOwner(each)));
    const taken = new Set(settled.flatMap((each) => (each ? foldName(each.name) : [])));
    const paired = cases.map((each, at) => settled[at] ?? this.#pairLoose(each, taken, mayWrite));

    const unpaired = new Map<string, string>();
    for (const { file } of paired.filter(({ golden }) => !golden)) {
      for (const folder of foldersUpFrom(dirname(file.path))) unpaired.set(foldName(nameOf(file, folder)), file.path);
    }
    return paired
      .map((each) =>
        each.golden && !this.#recordedCapture(each.golden)
          ? { ...each, rival: unpaired.get(foldName(each.name)) }
          : each,
      )
      .sort(byName);
  }

  /** @param inputs the files, folders and globs that the user named */
  leftovers(cases: readonly PairedCase[], inputs: readonly string[]): Leftover[] {
    const { home, suites, passedOver } = this.#batch;
    const claimed = new Set(cases.map(({ golden }) => golden));
    const ownSuites = new Set(suites.map((suite) => this.#locate(suite)));
    const unused = new Map(passedOver.map((file) => [this.#locate(file.path), file]));
    const isInScope = scopeOf(inputs, cases);
    const formerSuites = new Set(cases.flatMap(({ suite, golden }) => (suite && golden?.owner?.suite) ?? []));

    return this.#goldens
      .filter((golden) => !claimed.has(golden))
      .map((golden): Leftover => {
        const { owner, name, isLinked } = golden;
        const present = owner ? this.#disk.find(owner.capture) : this.#captureNamed(name, this.#namingBase());
        const as = (state: Leftover['state']): Leftover => ({ golden, state, capture: present ?? owner?.capture });
        const suite = owner?.suite && this.#disk.find(owner.suite);
        if (suite && (unused.get(suite)?.kind ?? 'suite') !== 'suite') return { ...as('spoilt'), capture: suite };
        const unusedFile = present && unused.get(present);
        if (unusedFile) return as(isCaseFile(unusedFile) ? 'elsewhere' : 'spoilt');
        if (isLinked || (suite && !ownSuites.has(suite))) return as('elsewhere');
        if (suite && !present) return as('gone');
        // `--frame` adds to the name that the suite gives.
        const names = [name, name.replace(FRAME_SUFFIX, '')];
        if (suite && !names.some((each) => this.#lists(suite, each))) return as('dropped');
        // This run's suite has taken over from one that is gone. That may also have been split, so it proves nothing dead.
        if (present && !suite && formerSuites.has(owner?.suite ?? ''))
          return { ...as('unowned'), capture: owner?.suite };
        if (present) return as('elsewhere');
        if (!owner) return as('unowned');
        // A run of suites alone has no word on a capture that none of them ever listed.
        if (!home && !owner.suite) return as('elsewhere');
        // A record that leads nowhere may only mean that the goldens or the captures were moved.
        const bases = [this.#namingBase(), ...(home ? [realPath(home)] : [])];
        if (bases.some((base) => this.#captureNamed(name, base))) return as('elsewhere');
        return as(isInScope(owner.capture) ? 'gone' : 'unowned');
      });
  }

  #pairByOwner(each: Case): PairedCase | undefined {
    const owned = this.#byCapture.get(this.#locate(each.file.path)) ?? [];
    const own = owned.filter((golden) => !this.#otherOwner(golden, each) && isOfSameFrame(golden, each));
    // Only the suite that named a golden can say that it was drawn with no other options.
    const isListed = ({ name, owner }: Golden): boolean => {
      const suite = owner?.suite && this.#disk.find(owner.suite);
      return Boolean(suite && this.#lists(suite, name));
    };
    const golden =
      own.find(({ name }) => name === each.name) ?? own.find(({ owner }) => !owner?.suite) ?? own.find(isListed);
    return golden && { ...each, name: golden.name, golden };
  }

  #pairByName(each: Case, name: string): PairedCase {
    const spellings = this.#byName.get(foldName(name)) ?? [];
    const golden = spellings.find((candidate) => candidate.name === name) ?? spellings.at(0);
    return { ...each, name: golden?.name ?? name, golden, belongsTo: golden && this.#otherOwner(golden, each) };
  }

  /** A capture outside a suite, which no golden names as its own. */
  #pairLoose(each: Case, taken: Set<string>, mayWrite: boolean): PairedCase {
    const base = this.#namingBase();
    const file = { ...each.file, path: placeOf(each.file.path) };
    const nameFrom = (folder: string): string => nameOf(file, folder) + (each.suffix ?? '');
    const usual = base === realPath(this.#batch.home ?? '.') ? each.name : nameFrom(base);
    const isFree = ({ name, golden, belongsTo }: PairedCase): boolean => {
      const guessed = golden && !this.#recordedCapture(golden) ? this.#captureNamed(name, base) : undefined;
      const isOthers = name !== usual && guessed !== undefined && guessed !== this.#locate(file.path);
      return !taken.has(foldName(name)) && !isOthers && !(belongsTo && mayWrite);
    };
    const candidates = [usual, each.name].map((name) => this.#pairByName(each, name)).filter(isFree);
    // Where its name is another's, more of its path tells the two apart.
    const longer = (): PairedCase | undefined =>
      foldersUpFrom(base)
        .map((folder) => this.#pairByName(each, nameFrom(folder)))
        .find((pair) => isFree(pair) && !pair.golden);
    const pair = candidates.find(({ golden, belongsTo }) => golden && !belongsTo) ?? candidates.at(0) ?? longer();
    if (!pair)
      throw new InputError(`the golden "${usual}" is not that of ${each.file.path}; give the case a "name" in a suite`);
    taken.add(foldName(pair.name));
    return pair;
  }

  /** The capture or suite that a golden belongs to, if that is another case and still exists. */
  #otherOwner({ name, owner }: Golden, each: Case): string | undefined {
    const capture = owner && this.#disk.find(owner.capture);
    if (!owner || !capture) return undefined;
    const suite = owner.suite && this.#disk.find(owner.suite);
    // A suite decides for itself what its names stand for.
    if (suite && each.suite && suite === this.#locate(each.suite.path)) return undefined;
    if (capture !== this.#locate(each.file.path)) return capture;
    if (!suite) return undefined;
    const cases = this.#casesOf(suite);
    const listed = cases?.get(foldName(name));
    const absolute = (options: CaseOptions = {}): CaseOptions => mapPaths(options, realPath);
    const differs = listed && !isDeepStrictEqual(absolute(listed.suite?.options), absolute(each.suite?.options));
    return differs || !cases ? suite : undefined;
  }

  #lists(suite: string, name: string): boolean {
    return this.#casesOf(suite)?.has(foldName(name)) ?? false;
  }

  /** Undefined for a suite that cannot be read. */
  #casesOf(suite: string): ReadonlyMap<string, Case> | undefined {
    const read = (): Map<string, Case> => new Map(casesOfSuite(suite).map((each) => [foldName(each.name), each]));
    return remember(this.#suites, suite, () => catchInputError(read));
  }

  /**
   * The folder that the goldens are named from: of this run's folder and those above it, the nearest from which most of
   * their names lead to their captures. So names do not depend on how narrow the arguments are. Records that lead
   * nowhere, as all do after a move, only break a tie.
   */
  #namingBase(): string {
    const { home, suites } = this.#batch;
    const score = (folder: string): number =>
      this.#goldens.reduce((sum, golden) => {
        const named = this.#captureNamed(golden.name, folder);
        if (named === undefined) return sum;
        const recorded = golden.owner ? this.#recordedCapture(golden) : named;
        return sum + (recorded === undefined ? 1 : Number(recorded === named) * (this.#goldens.length + 1));
      }, 0);
    this.#base ??= foldersUpFrom(realPath(home ?? dirname(suites[0] ?? '.')))
      .map((folder) => ({ folder, score: score(folder) }))
      .reduce((best, next) => (next.score > best.score ? next : best)).folder;
    return this.#base;
  }

  /** Undefined also where the record leads to no file. */
  #recordedCapture({ owner }: Golden): string | undefined {
    return owner && this.#disk.find(owner.capture);
  }

  #captureNamed(name: string, folder: string): string | undefined {
    return CASE_ENDINGS.map((ending) => this.#disk.find(resolve(folder, name + ending))).find(Boolean);
  }

  #locate(path: string): string {
    return this.#disk.find(placeOf(path)) ?? placeOf(path);
  }
}

/** Whether the run would have found a capture at this place. A named file stands for its folder, as after a shell's glob. */
function scopeOf(inputs: readonly string[], cases: readonly Case[]): (capture: string) => boolean {
  const folders = inputs.filter(isFolder);
  const beside = new Set(cases.flatMap(({ file, suite }) => (suite ? [] : foldName(realPath(dirname(file.path))))));
  const spelled = (path: string): string => relative('.', path).replaceAll(sep, '/');
  const matches = picomatch(inputs.filter((input) => !statsOf(input)).map(spelled), { nocase: true });
  return (capture) =>
    beside.has(foldName(dirname(capture))) ||
    folders.some((folder) => isWithin(capture, folder)) ||
    matches(spelled(capture));
}

/** A recording has a golden for each frame that was asked for by number, and only their names tell them apart. */
function isOfSameFrame(golden: Golden, { name, file }: Case): boolean {
  const frameOf = (text: string): string | undefined => FRAME_SUFFIX.exec(text)?.[0].toLowerCase();
  return file.kind !== 'recording' || frameOf(golden.name) === frameOf(name);
}
