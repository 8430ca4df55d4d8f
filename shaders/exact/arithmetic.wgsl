// Arithmetic that gives the same bits on every adapter.
//
// Floats are only added, subtracted and multiplied, which all adapters round alike. But a compiler may fuse or reorder
// those, so `pin` passes each result through an XOR with a zero that the compiler cannot know.

fn pin(x: vec4f) -> vec4f { return bitcast<vec4f>(bitcast<vec4u>(x) ^ vec4(job.zero)); }
fn add(a: vec4f, b: vec4f) -> vec4f { return pin(a + b); }
fn sub(a: vec4f, b: vec4f) -> vec4f { return pin(a - b); }
fn mul(a: vec4f, b: vec4f) -> vec4f { return pin(a * b); }

// base + s·perS + t·perT
fn plane(base: vec4f, s: vec4f, perS: vec4f, t: vec4f, perT: vec4f) -> vec4f {
  return add(base, add(mul(s, perS), mul(t, perT)));
}

// x + y + z, in every component.
fn total(v: vec4f) -> vec4f { return add(add(v.xxxx, v.yyyy), v.zzzz); }

// Division is not rounded alike, so 1/x is a guess from the bit pattern and three Newton steps.
fn reciprocal(x: vec4f) -> vec4f {
  let guess = bitcast<vec4f>(0x7EF311C7 - bitcast<vec4i>(x));
  return newtonStep(x, newtonStep(x, newtonStep(x, guess)));
}

fn newtonStep(x: vec4f, guess: vec4f) -> vec4f { return mul(guess, sub(vec4(2), mul(x, guess))); }

// Colours are integers, in which ONE stands for 1.
const ONE = 1 << 15;

fn times(a: vec4i, b: vec4i) -> vec4i { return (a * b + ONE / 2) >> vec4(15); }
fn between(a: vec4i, b: vec4i, share: i32) -> vec4i { return a + times(b - a, vec4(share)); }

// From bytes with 16 bits of fraction. 257/65536 is 1/255 closely enough that 255 gives ONE.
fn fromBytes(bytes: vec4i) -> vec4i { return (bytes + (bytes >> vec4(8)) + 256) >> vec4(9); }
fn toBytes(color: vec4i) -> vec4i { return times(color, vec4(255)); }

const BYTE_SHIFTS = vec4u(0, 8, 16, 24);

fn unpackBytes(word: u32) -> vec4i { return vec4i((vec4(word) >> BYTE_SHIFTS) & vec4(255)); }

fn packBytes(bytes: vec4i) -> u32 {
  let shifted = vec4u(bytes) << BYTE_SHIFTS;
  return shifted.r | shifted.g | shifted.b | shifted.a;
}

fn fromWord(word: u32) -> vec4i { return fromBytes(unpackBytes(word) << vec4(16)); }
