/**
 * What a call was given or gave back. Booleans, enums, bitmasks and pointers are numbers. Text is null: no call of
 * Direct3D 7 needs it, and what is never read cannot end up in a survey.
 */
export type CallValue = number | null | undefined | Uint8Array | Struct | readonly CallValue[];

export interface StructLayout {
  readonly places: ReadonlyMap<string, number>;
  /** Those of the members without a name. */
  readonly unionPlaces: readonly number[];
  readonly memberCount: number;
}

/**
 * apitrace lists every member of a union among the others. Its Direct3D 7 fork writes a union as one member without a
 * name, which is a struct of the member that is in use, or of none.
 */
export class Struct {
  readonly #layout: StructLayout;
  readonly values: readonly CallValue[];

  constructor(layout: StructLayout, values: readonly CallValue[]) {
    this.#layout = layout;
    this.values = values;
  }

  member(name: string): CallValue {
    const place = this.#layout.places.get(name);
    if (place !== undefined) return this.values[place];
    for (const unionPlace of this.#layout.unionPlaces) {
      const value = structOf(this.values[unionPlace]).member(name);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  /** The word in the struct's `index`th union, whichever member holds it. `name` is any one of its members. */
  unionWord(index: number, name: string): number {
    const place = this.#layout.unionPlaces[index];
    return place === undefined ? this.word(name) : wordOf(structOf(this.values[place]).values[0]);
  }

  number(name: string): number {
    return numberOf(this.member(name));
  }

  /** A member that is a 32-bit count, size or set of flags. */
  word(name: string): number {
    return wordOf(this.member(name));
  }
}

/** A call that has returned. */
export interface Call {
  /** Counted from 0 in the order in which calls began, as `apitrace dump` does. */
  readonly number: number;
  /** The number that the next call to begin will get. A call below it began before this one returned. */
  readonly nextNumber: number;
  /** Such as `IDirect3DDevice7::Clear`. */
  readonly name: string;
  /** In the order of the C declaration. Argument 0 of a method is its object. A blob is a view of the stream. */
  readonly args: readonly CallValue[];
  readonly result: CallValue;
}

// A recording can hold any value in any place, so these readers take what does not fit as nothing.

/** A pointer to one thing is recorded as an array of one. */
function pointee(value: CallValue): CallValue {
  return Array.isArray(value) ? value[0] : value;
}

export function numberOf(value: CallValue): number {
  const inner = typeof value === 'number' ? value : pointee(value);
  return typeof inner === 'number' ? inner : 0;
}

export function wordOf(value: CallValue): number {
  return numberOf(value) >>> 0;
}

export const EMPTY_STRUCT = new Struct({ places: new Map(), unionPlaces: [], memberCount: 0 }, []);

export function structOf(value: CallValue): Struct {
  const inner = pointee(value);
  return inner instanceof Struct ? inner : EMPTY_STRUCT;
}

export function listOf(value: CallValue): readonly CallValue[] {
  return Array.isArray(value) ? value : [];
}

export function blobOf(value: CallValue): Uint8Array | null {
  return value instanceof Uint8Array ? value : null;
}
