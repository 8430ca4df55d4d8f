/**
 * What a call was given or gave back. Booleans, enums, bitmasks and pointers are numbers. Text is null: no call of
 * Direct3D 7 needs it, and what is never read cannot end up in a survey.
 */
export type CallValue = number | null | undefined | Uint8Array | Struct | readonly CallValue[];

export class Struct {
  readonly #places: ReadonlyMap<string, number>;
  readonly values: readonly CallValue[];

  constructor(places: ReadonlyMap<string, number>, values: readonly CallValue[]) {
    this.#places = places;
    this.values = values;
  }

  member(name: string): CallValue {
    return this.values[this.#places.get(name) ?? -1];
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

export const EMPTY_STRUCT = new Struct(new Map(), []);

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
