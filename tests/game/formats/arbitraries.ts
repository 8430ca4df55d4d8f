import fc from 'fast-check';

export const byte = fc.integer({ min: 0, max: 255 });
export const word = fc.integer({ min: 0, max: 0xffff });
export const dword = fc.integer({ min: 0, max: 0xffffffff });
/** Exact in single precision, and never −0. */
export const real = fc.integer({ min: -80_000, max: 80_000 }).map((eighths) => eighths / 8);
export const vector = fc.tuple(real, real, real);

export function name(maxLength: number) {
  return fc.string({ unit: fc.constantFrom(...'abcXYZ019_.'), minLength: 1, maxLength });
}

export function few<Item>(item: fc.Arbitrary<Item>, minLength = 0) {
  return fc.array(item, { minLength, maxLength: 4 });
}

/** Plain objects, so that they compare equal to what a reader returns. */
export function record<Model>(model: { [Key in keyof Model]: fc.Arbitrary<Model[Key]> }) {
  return fc.record<Model>(model, { noNullPrototype: true });
}
