// How both rasterisers read the words of src/gpu/packing.ts.

fn bitsOf(word: u32, first: u32, count: u32) -> i32 { return i32((word >> first) & ((1u << count) - 1)); }

// A comparison is the set of outcomes that pass.
const LESS = 1;
const EQUAL = 2;
const GREATER = 4;

fn compares(comparison: i32, value: i32, reference: i32) -> bool {
  return (comparison & select(select(GREATER, EQUAL, value == reference), LESS, value < reference)) != 0;
}

fn passesAlphaTest(test: u32, alphaByte: i32) -> bool {
  return compares(bitsOf(test, 0, 3), alphaByte, bitsOf(test, 3, 8));
}

// The operations and operands of src/frame/combiner.ts.
const SELECT = 1;
const MODULATE = 2;
const MODULATE_2X = 3;
const ADD = 4;
const MIX = 5;

const CURRENT = 0;
const DIFFUSE = 1;
const TEXTURE_0 = 2;
const TEXTURE_1 = 3;
const FACTOR = 4;

// For R, G, B and A: field 0 is the operation, and fields 1 to 3 are its operands.
fn fieldOfStep(step: u32, field: u32) -> vec4i {
  return vec4(vec3(bitsOf(step, 3 * field, 3)), bitsOf(step, 12 + 3 * field, 3));
}
