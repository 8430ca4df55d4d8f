import { writeNres } from '../../src/demo/writers/nres.ts';
import { parseNres, sourceOf } from '../../src/game/formats/nres.ts';

/** An archive with one entry changed, or dropped if `change` returns nothing. An entry is named, or a stream numbered. */
export function withEntry(archive, wanted, change) {
  return writeNres(
    parseNres(sourceOf(archive), 'the archive').flatMap((entry) => {
      const whole = archive.subarray(entry.offset, entry.offset + entry.size);
      const isWanted = entry.type === wanted || entry.name.toLowerCase() === String(wanted).toLowerCase();
      const data = isWanted ? change(whole, entry) : whole;
      return data ? [{ ...entry, data }] : [];
    }),
  );
}

/** The files of a game with one changed or dropped. `place` is a path, or an archive and what `withEntry` takes. */
export function withDamage(files, place, change) {
  const [wanted, ...inner] = [place].flat();
  const path = [...files.keys()].find((name) => name.toLowerCase() === wanted.toLowerCase());
  const within = (bytes, [next, ...deeper], entry) =>
    next === undefined ? change(bytes, entry) : withEntry(bytes, next, (data, found) => within(data, deeper, found));
  const bytes = within(files.get(path)(), inner);
  const damaged = new Map(files).set(path, () => bytes);
  if (!bytes) damaged.delete(path);
  return damaged;
}

export const removed = () => undefined;
export const cutBy = (count) => (bytes) => bytes.subarray(0, bytes.length - count);
export const cutTo = (length) => (bytes) => bytes.subarray(0, length);
export const longerBy = (count) => (bytes) => Buffer.concat([bytes, Buffer.alloc(count, 0xab)]);
