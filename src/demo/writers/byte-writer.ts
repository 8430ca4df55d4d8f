/** Appends little-endian, packed fields. Text is written one byte a character. */
export class ByteWriter {
  #buffer = Buffer.alloc(256);
  #length = 0;

  u8(...values: readonly number[]): this {
    return this.bytes(Uint8Array.from(values));
  }

  /** Negative values are stored in two's complement, here and in `u8` and `u32`. */
  u16(...values: readonly number[]): this {
    let at = this.#reserve(2 * values.length);
    for (const value of values) at = this.#buffer.writeUInt16LE(value & 0xffff, at);
    return this;
  }

  u32(...values: readonly number[]): this {
    let at = this.#reserve(4 * values.length);
    for (const value of values) at = this.#buffer.writeUInt32LE(value >>> 0, at);
    return this;
  }

  f32(...values: readonly number[]): this {
    let at = this.#reserve(4 * values.length);
    for (const value of values) at = this.#buffer.writeFloatLE(value, at);
    return this;
  }

  zeros(count: number): this {
    this.#reserve(count);
    return this;
  }

  bytes(content: Uint8Array): this {
    const at = this.#reserve(content.length);
    this.#buffer.set(content, at);
    return this;
  }

  /** Text in a field of `size` bytes, filled up with NULs. */
  name(text: string, size: number): this {
    if (text.length > size) throw new RangeError(`"${text}" does not fit a field of ${size} bytes`);
    return this.bytes(Buffer.from(text, 'latin1')).zeros(size - text.length);
  }

  /** A u32 length, then the text with no terminator. */
  text(text: string): this {
    return this.u32(text.length).name(text, text.length);
  }

  /** A u32 length and, unless it is 0, the text and a NUL. */
  label(text: string): this {
    return this.text(text).zeros(text ? 1 : 0);
  }

  /** An archive in the game's root and one of its entries. */
  reference({ archive, name }: ReferenceInput): this {
    return this.name(archive, 32).name(name, 32);
  }

  /** A u32 count, then the records. */
  list<Item>(items: readonly Item[], writeItem: (item: Item) => void): this {
    this.u32(items.length);
    for (const item of items) writeItem(item);
    return this;
  }

  get length(): number {
    return this.#length;
  }

  finish(): Uint8Array {
    return new Uint8Array(this.#buffer.buffer, this.#buffer.byteOffset, this.#length);
  }

  #reserve(size: number): number {
    const at = this.#length;
    this.#length += size;
    if (this.#length > this.#buffer.length) {
      const grown = Buffer.alloc(2 * this.#length);
      grown.set(this.#buffer);
      this.#buffer = grown;
    }
    return at;
  }
}

export interface ReferenceInput {
  readonly archive: string;
  readonly name: string;
}

/** "No slot", "no parent", "no neighbour": the formats' u16 for nothing. */
export const NONE = 0xffff;
