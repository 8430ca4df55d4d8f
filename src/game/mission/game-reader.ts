import { remember } from '../../core/collections.ts';
import type { Coverage } from '../../core/coverage.ts';
import { InputError } from '../../core/errors.ts';
import { hashOf } from '../../core/hash.ts';
import { checkLimit } from '../../core/limits.ts';
import { type Counter, raise } from '../counters.ts';
import { FormatError, type OnOddity, refuseOddity } from '../formats/byte-reader.ts';
import { foldCase, type Reference } from '../formats/names.ts';
import { type NresEntry, parseNres } from '../formats/nres.ts';
import { AmbiguousFileError, exists, type GameFile, type GameFolder, openFile, splitPath } from './game-folder.ts';
import type { EntryKind, Fallback, FileKind, ResourcePolicy } from './resources.ts';

const TOTALS = {
  missionFoundations: 'buildings with a foundation',
  missionNodes: 'model nodes',
  missionBatches: 'model batches',
  missionTriangles: 'triangles',
  missionLights: 'lights that reach everything',
  missionParticles: 'particles and effect commands',
  missionFloorTests: "tests of a unit's foot against its building",
} as const;

/** A loose file, or an entry of an archive. */
export interface Place {
  /** From the game's root, with `/`. */
  readonly file: string;
  readonly entry: string | null;
}

/** A warning or a refusal. */
export interface Problem extends Place {
  readonly message: string;
  /** Within the entry, or else the file. Null where no one byte is at fault, as for something that is missing. */
  readonly offset: number | null;
  /** The counter that a warning raises. A refusal has none. */
  readonly counter: Counter | null;
}

export const placeOfFile = (path: string): Place => ({ file: splitPath(path).join('/'), entry: null });
export const placeOfEntry = ({ archive, entry }: Reference): Place => ({ ...placeOfFile(archive), entry });

/** Why there is no value, and which fallback of a policy applies. None does where `kind` is null. */
class Flaw {
  readonly kind: keyof ResourcePolicy | null;
  readonly place: Place;
  readonly error: InputError;

  constructor(kind: keyof ResourcePolicy | null, place: Place, error: InputError) {
    this.kind = kind;
    this.place = place;
    this.error = error;
  }
}

/** What reading something gave. It is kept, so that each thing is parsed once however often it is asked for. */
interface Reading<Value> {
  readonly value: Value | null;
  readonly flaws: readonly Flaw[];
}

interface Archive extends GameFile {
  readonly entries: readonly NresEntry[];
  readonly byName: ReadonlyMap<string, NresEntry>;
}

/**
 * Reads what one mission needs, and applies the policies of `resources.ts`. Whenever it gives null for something, it has
 * recorded a counter or a refusal, so nothing can go missing in silence.
 */
export class GameReader {
  /** Content hashes, by lower-case path. */
  readonly hashes: Map<string, string> = new Map();
  /** What was asked for and is not there, named as in `hashes`. */
  readonly missing: Set<string> = new Set();
  readonly coverage: Coverage = {};
  readonly #folder: GameFolder;
  readonly #problems = new Map<string, Problem>();
  readonly #archives: Map<string, Archive | Flaw>;
  readonly #readings = new Map<ResourcePolicy, Map<string, Reading<unknown>>>();
  readonly #totals: Record<string, number> = {};

  constructor(folder: GameFolder, archives: Map<string, Archive | Flaw> = new Map()) {
    this.#folder = folder;
    this.#archives = archives;
  }

  /** Makes readers that keep records of their own, and share only this one's open archives. */
  opener(): () => GameReader {
    const [folder, archives] = [this.#folder, this.#archives];
    return () => new GameReader(folder, archives);
  }

  get problems(): Problem[] {
    return [...this.#problems.values()];
  }

  /** For a flaw that no parser can see, such as a row that another table lacks. Each distinct message counts once. */
  warn(counter: Counter, place: Place, message: string): void {
    this.#record({ ...place, message, offset: null, counter });
  }

  /** A few small files can place one model very many times, so the totals are checked as they grow. */
  count(total: keyof typeof TOTALS, more: number): void {
    this.#totals[total] = (this.#totals[total] ?? 0) + more;
    checkLimit(total, this.#totals[total], `the mission's number of ${TOTALS[total]}`);
  }

  /** `user` names what needs the file, for the warning. */
  file<Value>(kind: FileKind<Value>, path: string, user?: string): Value | null {
    const place = placeOfFile(path);
    const key = foldCase(place.file);
    return this.#read(kind, key, place, user, (onOddity) => {
      const file = openFile(this.#folder, path);
      if (!file) return new Flaw('ifMissing', place, noSuchFile(this.#folder, place));
      const bytes = readPart(file, 0, file.size, file.name);
      this.hashes.set(key, hashOf(bytes));
      return kind.parse(bytes, file.name, onOddity);
    });
  }

  entry<Value>(kind: EntryKind<Value>, reference: Reference, user?: string): Value | null {
    const place = placeOfEntry(reference);
    const key = foldCase(`${reference.archive}/${reference.entry}`);
    return this.#read(kind, key, place, user, (onOddity) => {
      const archive = this.#archive(reference.archive);
      if (archive instanceof Flaw) return archive;
      const entry = archive.byName.get(foldCase(reference.entry));
      if (!entry) return new Flaw('ifMissing', place, new InputError(`${archive.name} has no entry "${place.entry}"`));
      const where = `${archive.name} entry ${entry.name}`;
      const bytes = readPart(archive, entry.offset, entry.size, where);
      // The directory's attributes are content too: a material's category stands there.
      this.hashes.set(key, hashOf(`${entry.type} ${entry.attr1} ${entry.attr2} ${hashOf(bytes)}`));
      return kind.parse(bytes, where, onOddity, entry);
    });
  }

  /** Only looks, and records nothing. Empty for an archive that cannot be read. */
  directory(path: string): readonly NresEntry[] {
    const archive = this.#archive(path);
    return archive instanceof Flaw ? [] : archive.entries;
  }

  /** The hash of an entry's bytes or, where there is no such entry, of the whole file. Null without the file. */
  hashAt({ file, entry }: Place): string | null {
    try {
      const opened = openFile(this.#folder, file);
      const inner =
        entry === null ? undefined : this.directory(file).find(({ name }) => foldCase(name) === foldCase(entry));
      return opened && hashOf(opened.read(inner?.offset ?? 0, inner?.size ?? opened.size));
    } catch {
      // That it cannot be opened is the very problem that is being reported.
      return null;
    }
  }

  #read<Value>(
    policy: ResourcePolicy,
    key: string,
    place: Place,
    user: string | undefined,
    read: (onOddity: OnOddity) => Value | Flaw,
  ): Value | null {
    const readings = remember(this.#readings, policy, () => new Map());
    const { value, flaws }: Reading<Value> = remember(readings, key, () => attempt(policy, place, read));
    if (!this.hashes.has(key)) this.missing.add(key);
    for (const flaw of flaws) {
      const fallback = flaw.kind ? policy[flaw.kind] : undefined;
      if (fallback && fallback[1] === undefined) raise(this.coverage, fallback[0]);
      else this.#record(problemOf(flaw, fallback, user));
    }
    return value;
  }

  #record(problem: Problem): void {
    if (this.#problems.has(problem.message)) return;
    this.#problems.set(problem.message, problem);
    if (problem.counter) raise(this.coverage, problem.counter);
  }

  #archive(path: string): Archive | Flaw {
    const place = placeOfFile(path);
    return remember(this.#archives, foldCase(path), () => {
      const { value, flaws } = attempt({}, place, () => {
        const file = openFile(this.#folder, path);
        if (!file) return new Flaw('ifNoArchive', place, noSuchFile(this.#folder, place));
        const entries = parseNres(file, file.name);
        // Of equal names the first wins.
        const byName = new Map(entries.toReversed().map((entry) => [foldCase(entry.name), entry]));
        return { ...file, entries, byName };
      });
      return value ?? flaws[0];
    });
  }
}

function attempt<Value>(
  policy: ResourcePolicy,
  place: Place,
  read: (onOddity: OnOddity) => Value | Flaw,
): Reading<Value> {
  const oddities: Flaw[] = [];
  try {
    const value = read(policy.ifOdd ? (error) => oddities.push(new Flaw('ifOdd', place, error)) : refuseOddity);
    return value instanceof Flaw ? { value: null, flaws: [value] } : { value, flaws: oddities };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { value: null, flaws: [new Flaw(error instanceof AmbiguousFileError ? null : 'ifDamaged', place, error)] };
  }
}

function problemOf({ place, error }: Flaw, fallback: Fallback | undefined, user: string | undefined): Problem {
  const offset = error instanceof FormatError ? error.offset : null;
  if (!fallback) return { ...place, offset, counter: null, message: error.message };
  const [counter, consequence] = fallback;
  return { ...place, offset, counter, message: `${user ? `${user}: ` : ''}${error.message}; ${consequence}` };
}

function readPart(file: GameFile, offset: number, size: number, where: string): Uint8Array {
  checkLimit('gameEntryBytes', size, `${where}: the size in bytes`);
  return file.read(offset, size);
}

function noSuchFile(folder: GameFolder, { file }: Place): InputError {
  const isListed = file !== '' && exists(folder, file);
  const cause = isListed ? 'it is a folder, or a link to a file that is not there' : 'no such file in the game folder';
  return new InputError(`${file}: ${cause}`);
}
