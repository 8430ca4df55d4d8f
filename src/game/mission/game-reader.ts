import { remember } from '../../core/collections.ts';
import type { Coverage } from '../../core/coverage.ts';
import { InputError } from '../../core/errors.ts';
import { hashOf } from '../../core/hash.ts';
import { checkLimit } from '../../core/limits.ts';
import { type Counter, raise } from '../counters.ts';
import { foldCase, type Reference } from '../formats/names.ts';
import { type ByteSource, type NresEntry, parseNres } from '../formats/nres.ts';
import { type GameFolder, locate, splitPath } from './game-folder.ts';

const TOTALS = {
  missionFoundations: 'buildings with a foundation',
  missionNodes: 'model nodes',
  missionBatches: 'model batches',
  missionTriangles: 'triangles',
  missionParticles: 'particles and effect commands',
} as const;

/** A file or entry that is there and could not be read. */
export interface Unreadable {
  readonly message: string;
  /** False for the few kinds that a frame can do without. */
  readonly fatal: boolean;
}

interface Archive {
  readonly name: string;
  readonly source: ByteSource;
  readonly entries: readonly NresEntry[];
  readonly byName: ReadonlyMap<string, NresEntry>;
}

type Parse<Value> = (bytes: Uint8Array, where: string) => Value;
type ParseEntry<Value> = (bytes: Uint8Array, where: string, entry: NresEntry) => Value;

/** Reads what one mission needs, and keeps the account: what was read, what was not, and what stands in for it. */
export class GameReader {
  /** Content hashes, by lower-case path. */
  readonly hashes: Map<string, string> = new Map();
  readonly unreadable: Unreadable[] = [];
  readonly warnings: Set<string> = new Set();
  readonly coverage: Coverage = {};
  readonly #folder: GameFolder;
  readonly #archives = new Map<string, Archive | null>();
  readonly #parsed = new Map<unknown, Map<string, unknown>>();
  readonly #totals: Record<string, number> = {};

  constructor(folder: GameFolder) {
    this.#folder = folder;
  }

  /** Each distinct warning counts once. */
  warn(counter: Counter, message: string): void {
    if (!this.warnings.has(message)) raise(this.coverage, counter);
    this.warnings.add(message);
  }

  /** A few small files can place one model very many times, so the totals are checked as they grow. */
  count(total: keyof typeof TOTALS, more: number): void {
    this.#totals[total] = (this.#totals[total] ?? 0) + more;
    checkLimit(total, this.#totals[total], `the mission's number of ${TOTALS[total]}`);
  }

  /** Null when the file is missing or unreadable. */
  file<Value>(path: string, parse: Parse<Value>): Value | null {
    const key = foldCase(splitPath(path).join('/'));
    return this.#once(parse, key, () => {
      const opened = this.#open(path);
      if (!opened) return null;
      const bytes = readPart(opened.source, 0, opened.source.size, opened.name);
      this.hashes.set(key, hashOf(bytes));
      return parse(bytes, opened.name);
    });
  }

  requiredFile<Value>(path: string, parse: Parse<Value>): Value | null {
    if (!locate(this.#folder, path)) this.unreadable.push({ message: missing(path).message, fatal: true });
    return this.file(path, parse);
  }

  /** Null when the entry is missing or unreadable. With `tolerated`, damage raises that counter and is not fatal. */
  entry<Value>(reference: Reference, parse: ParseEntry<Value>, tolerated?: Counter): Value | null {
    const key = foldCase(`${reference.archive}/${reference.entry}`);
    const read = (): Value | null => {
      const archive = this.#archive(reference.archive, tolerated);
      const entry = archive?.byName.get(foldCase(reference.entry));
      if (!archive || !entry) return null;
      const where = `${archive.name} entry ${entry.name}`;
      const bytes = readPart(archive.source, entry.offset, entry.size, where);
      // The directory's attributes are content too: a material's category stands there.
      this.hashes.set(key, hashOf(`${entry.type} ${entry.attr1} ${entry.attr2} ${hashOf(bytes)}`));
      return parse(bytes, where, entry);
    };
    return this.#once(parse, key, read, tolerated);
  }

  directory(archive: string): readonly NresEntry[] {
    return (locate(this.#folder, archive) && this.#archive(archive)?.entries) ?? [];
  }

  #once<Value>(parse: unknown, key: string, read: () => Value | null, tolerated?: Counter): Value | null {
    const cache = remember(this.#parsed, parse, () => new Map<string, unknown>());
    return remember(cache, key, () => this.#attempt(read, tolerated)) as Value | null;
  }

  #attempt<Value>(read: () => Value | null, tolerated?: Counter): Value | null {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.unreadable.push({ message: error.message, fatal: !tolerated });
      if (tolerated) this.warn(tolerated, error.message);
      return null;
    }
  }

  #open(path: string): { name: string; source: ByteSource } | null {
    const found = locate(this.#folder, path);
    const source = found && this.#folder.open(found);
    return found && source && { name: found.join('/'), source };
  }

  #archive(path: string, tolerated?: Counter): Archive | null {
    return remember(this.#archives, foldCase(path), () => this.#attempt(() => this.#openArchive(path), tolerated));
  }

  #openArchive(path: string): Archive {
    const opened = this.#open(path);
    if (!opened) throw missing(path);
    const entries = parseNres(opened.source, opened.name);
    // Of equal names the first wins.
    const byName = new Map(entries.toReversed().map((entry) => [foldCase(entry.name), entry]));
    return { ...opened, entries, byName };
  }
}

function readPart(source: ByteSource, offset: number, size: number, where: string): Uint8Array {
  checkLimit('gameEntryBytes', size, `${where}: the size in bytes`);
  return source.read(offset, size);
}

function missing(path: string): InputError {
  return new InputError(`${splitPath(path).join('/')}: no such file in the game folder`);
}
