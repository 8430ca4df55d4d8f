import { InputError } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Vec3 } from '../../core/math.ts';
import { decodeGameText, type Reference } from './names.ts';

/** Bytes that are not what their format says. `where` names the file and, inside an archive, the entry. */
export class FormatError extends InputError {
  readonly offset: number;

  constructor(where: string, offset: number, cause: string) {
    super(`${where} at offset ${offset}: ${cause}`);
    this.offset = offset;
  }
}

/** A parser calls this for a flaw that it can read past. The caller decides whether it may, and throws if not. */
export type OnOddity = (flaw: InputError) => void;

export const refuseOddity: OnOddity = (flaw) => {
  throw flaw;
};

/** A little-endian cursor that refuses to leave its bytes. */
export class ByteReader {
  offset: number = 0;
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  readonly #where: string;
  readonly #base: number;

  /** `base` is the offset of `bytes` within `where`, for messages. */
  constructor(bytes: Uint8Array, where: string, base: number = 0) {
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#where = where;
    this.#base = base;
  }

  get remaining(): number {
    return this.#bytes.length - this.offset;
  }

  error(cause: string, offset: number = this.offset): FormatError {
    return new FormatError(this.#where, this.#base + offset, cause);
  }

  /** Returns the offset of the bytes passed over. */
  skip(length: number): number {
    if (length > this.remaining) throw this.error(`expected ${length} more bytes, but only ${this.remaining} are left`);
    this.offset += length;
    return this.offset - length;
  }

  u8(): number {
    return this.#view.getUint8(this.skip(1));
  }

  i8(): number {
    return this.#view.getInt8(this.skip(1));
  }

  u16(): number {
    return this.#view.getUint16(this.skip(2), true);
  }

  i16(): number {
    return this.#view.getInt16(this.skip(2), true);
  }

  u32(): number {
    return this.#view.getUint32(this.skip(4), true);
  }

  i32(): number {
    return this.#view.getInt32(this.skip(4), true);
  }

  f32(): number {
    return this.#view.getFloat32(this.skip(4), true) + 0;
  }

  vec3(): Vec3 {
    return [this.f32(), this.f32(), this.f32()];
  }

  bytes(length: number): Uint8Array {
    return this.#bytes.subarray(this.skip(length), this.offset);
  }

  /** A reader for the next `length` bytes alone. Its messages still count offsets from the start of the file. */
  part(length: number): ByteReader {
    const base = this.#base + this.offset;
    return new ByteReader(this.bytes(length), this.#where, base);
  }

  /** An aligned copy of all that is left, to lay a typed array over. */
  rest(): ArrayBuffer {
    return new Uint8Array(this.bytes(this.remaining)).buffer;
  }

  /** A field of fixed length that ends at its first NUL, if it has one. Garbage often follows the NUL. */
  name(length: number): string {
    const field = this.bytes(length);
    const end = field.indexOf(0);
    return decodeGameText(end < 0 ? field : field.subarray(0, end));
  }

  /** A u32 length, then that many bytes. */
  string(): string {
    const length = this.count(1, 'string bytes', LIMITS.stringBytes);
    return this.name(length);
  }

  reference(): Reference {
    return { archive: this.name(32), entry: this.name(32) };
  }

  /** Reads a u32 count and refuses one whose records, of at least `leastBytes` each, cannot fit. */
  count(leastBytes: number, what: string, limit: number = Infinity): number {
    const start = this.offset;
    const count = this.u32();
    if (count * leastBytes > this.remaining) {
      throw this.error(`${count} ${what} cannot fit in the ${this.remaining} bytes that are left`, start);
    }
    if (count > limit) throw this.error(`${count} ${what}; the limit is ${limit}`, start);
    return count;
  }

  repeat<Item>(count: number, readItem: (index: number) => Item): Item[] {
    const items: Item[] = [];
    for (let index = 0; index < count; index++) items.push(readItem(index));
    return items;
  }

  /** Splits the rest into records of `stride` bytes. `readRecord` may stop short of a record's end. */
  records<Item>(stride: number, readRecord: (index: number) => Item): Item[] {
    const start = this.offset;
    return this.repeat(this.recordCount(stride), (index) => {
      this.offset = start + index * stride;
      return readRecord(index);
    });
  }

  recordCount(stride: number): number {
    if (this.remaining % stride !== 0) {
      throw this.error(`${this.remaining} bytes are not a whole number of ${stride}-byte records`);
    }
    return this.remaining / stride;
  }

  /** A u32 from 1 to `latest`. */
  version(record: string, latest: number): number {
    const version = this.u32();
    if (version >= 1 && version <= latest) return version;
    throw this.error(`the ${record} version is ${version}; expected 1 to ${latest}`, this.offset - 4);
  }

  expectU32(expected: number, what: string): void {
    const found = this.u32();
    if (found !== expected) throw this.error(`${what} is ${found}, expected ${expected}`, this.offset - 4);
  }

  continuesWith(magic: string): boolean {
    return decodeGameText(this.#bytes.subarray(this.offset, this.offset + magic.length)) === magic;
  }

  expectMagic(magic: string): void {
    const isThere = this.continuesWith(magic);
    const start = this.skip(magic.length);
    if (!isThere) throw this.error(`expected the bytes "${magic}"`, start);
  }

  expectEnd(onOddity: OnOddity = refuseOddity): void {
    if (this.remaining > 0) onOddity(this.error(`${this.remaining} bytes follow the last record`));
  }

  /** Refuses a reference to the items `first` to `first + count` of a table that holds `available`. */
  expectRange(what: string, first: number, count: number, available: number): void {
    if (first + count <= available) return;
    const range = count > 1 ? `${first} to ${first + count - 1}` : first;
    throw this.error(`${what} ${range} is out of range: there are ${available}`);
  }
}
