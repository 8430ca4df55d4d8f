/** Writes apitrace's stream and its own container. It shares no code with the reader. */
import { snappyCompressor } from 'hysnappy';

/** A plain number is written as an integer, and `[x]` is also a pointer to x. */
export type Written =
  | null
  | number
  | Uint8Array
  | readonly Written[]
  | { readonly float: number }
  | { readonly pointer: number }
  | { readonly enum: string; readonly value: number }
  | { readonly struct: string; readonly members: Readonly<Record<string, Written>> }
  | { readonly raw: readonly number[] };

export const float = (value: number): Written => ({ float: value });
export const pointer = (address: number): Written => (address === 0 ? null : { pointer: address });
export const struct = (name: string, members: Record<string, Written>): Written => ({ struct: name, members });

export interface Leaving {
  /** Arguments that are known only on return, by their index. */
  readonly outputs?: Readonly<Record<number, Written>>;
  readonly result?: Written;
}

export class StreamWriter {
  #bytes = Buffer.alloc(1 << 16);
  #length = 0;
  #callCount = 0;
  readonly #ids = new Map<string, number>();

  constructor(version: number = 6, properties: Record<string, string> = {}) {
    this.#number(version);
    this.#number(version);
    for (const text of [...Object.entries(properties).flat(), '']) this.#text(text);
  }

  get length(): number {
    return this.#length;
  }

  /** What has been written since the last time. */
  take(): Buffer {
    const taken = Buffer.from(this.#bytes.subarray(0, this.#length));
    this.#length = 0;
    return taken;
  }

  call(name: string, args: readonly Written[], leaving?: Leaving): void {
    this.leave(this.enter(name, args), leaving);
  }

  /** Gives the call's number. `details` are further bytes, such as a backtrace. */
  enter(name: string, args: readonly Written[], thread: number = 0, details: readonly number[] = []): number {
    this.#number(0);
    this.#number(thread);
    if (this.#isNew(`call ${name}`)) {
      this.#text(name);
      this.#texts(args.map((_, i) => `arg${i}`));
    }
    this.#arguments(args.entries());
    this.raw([...details, 0]);
    return this.#callCount++;
  }

  leave(number: number, { outputs = {}, result = { enum: 'HRESULT', value: 0 } }: Leaving = {}): void {
    this.#number(1);
    this.#number(number);
    this.#arguments(Object.entries(outputs).map(([index, value]) => [Number(index), value]));
    this.#number(2);
    this.#value(result);
    this.#number(0);
  }

  raw(bytes: ArrayLike<number>): void {
    this.#reserve(bytes.length);
    this.#bytes.set(bytes, this.#length);
    this.#length += bytes.length;
  }

  #arguments(args: Iterable<[number, Written]>): void {
    for (const [index, value] of args) {
      this.#number(1);
      this.#number(index);
      this.#value(value);
    }
  }

  #value(value: Written): void {
    if (value === null) this.#number(0);
    else if (typeof value === 'number') this.#tagged(value < 0 ? 3 : 4, Math.abs(value));
    else if (value instanceof Uint8Array) {
      this.#tagged(8, value.length);
      this.raw(value);
    } else if ('length' in value) {
      this.#tagged(11, value.length);
      for (const item of value) this.#value(item);
    } else if ('float' in value) {
      this.#number(5);
      this.#reserve(4);
      this.#length = this.#bytes.writeFloatLE(value.float, this.#length);
    } else if ('pointer' in value) this.#tagged(13, value.pointer);
    else if ('raw' in value) this.raw(value.raw);
    else if ('enum' in value) {
      this.#number(9);
      if (this.#isNew(`enum ${value.enum}`)) {
        this.#number(1);
        this.#text(`${value.enum}_ZERO`);
        this.#value(0);
      }
      this.#value(value.value);
    } else {
      this.#number(12);
      if (this.#isNew(`struct ${value.struct}`)) {
        this.#text(value.struct);
        this.#texts(Object.keys(value.members));
      }
      for (const member of Object.values(value.members)) this.#value(member);
    }
  }

  /** Writes a signature's id, and says whether its body must follow. */
  #isNew(key: string): boolean {
    const isNew = !this.#ids.has(key);
    if (isNew) this.#ids.set(key, this.#ids.size);
    this.#number(this.#ids.get(key) as number);
    return isNew;
  }

  #texts(texts: readonly string[]): void {
    this.#number(texts.length);
    for (const text of texts) this.#text(text);
  }

  #text(text: string): void {
    this.#number(Buffer.byteLength(text));
    this.raw(Buffer.from(text));
  }

  #tagged(tag: number, value: number): void {
    this.#number(tag);
    this.#number(value);
  }

  #number(value: number): void {
    this.#reserve(10);
    let rest = value;
    for (; rest >= 128; rest = Math.floor(rest / 128)) this.#bytes[this.#length++] = 128 + (rest % 128);
    this.#bytes[this.#length++] = rest;
  }

  #reserve(length: number): void {
    const needed = this.#length + length;
    if (needed > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], 2 * needed);
  }
}

export const SNAPPY_SIGNATURE = Buffer.from('at');
const compress = snappyCompressor();

/** Without the file's signature. */
export function snappyBlocks(stream: Uint8Array, blockBytes: number = 2 ** 20): Buffer {
  const parts: Uint8Array[] = [];
  for (let at = 0; at < stream.length; at += blockBytes) {
    const block = compress(stream.subarray(at, at + blockBytes));
    parts.push(new Uint8Array(Uint32Array.of(block.length).buffer), block);
  }
  return Buffer.concat(parts);
}

export function snappyFile(stream: Uint8Array, blockBytes?: number): Buffer {
  return Buffer.concat([SNAPPY_SIGNATURE, snappyBlocks(stream, blockBytes)]);
}
