// Blending, on bytes, and which draw owns the result.

// Indices of BLEND_FACTORS in src/frame/pipeline.ts. Each odd one is one minus the one before it.
const ZERO_FACTOR = 0;
const ONE_FACTOR = 1;
const SOURCE = 2;
const SOURCE_ALPHA = 4;
const STORED = 8;

const OWNING_ALPHA = 64;
const OWNING_LEVELS = 32;

fn factorOf(factor: i32, source: vec4i, stored: vec3i) -> vec3i {
  let kind = factor & ~1;
  var value = vec3(0);
  if kind == SOURCE { value = source.rgb; }
  if kind == SOURCE_ALPHA { value = source.aaa; }
  if kind == STORED { value = stored; }
  return select(255 - value, value, factor == kind);
}

// `blend` holds the factors of the source and of the stored colour.
fn blended(blend: vec2i, source: vec4i, stored: vec3i) -> vec3i {
  let sum = source.rgb * factorOf(blend.x, source, stored) + stored * factorOf(blend.y, source, stored);
  // Divides by 255, to the nearest.
  let rounded = min(sum, vec3(255 * 255)) + 128;
  return (rounded + (rounded >> vec3(8))) >> vec3(8);
}

// A pixel's error is put down to its owner, so a faint layer leaves the pixel to what shows through it.
fn takesOwnership(blend: vec2i, source: vec4i, before: vec3i, after: vec3i) -> bool {
  if (blend.y == ZERO_FACTOR) & (blend.x < STORED) { return true; }
  if blend.y == SOURCE_ALPHA + 1 { return source.a >= OWNING_ALPHA; }
  if blend.y == ONE_FACTOR { return any(source.rgb * factorOf(blend.x, source, before) >= vec3(255 * OWNING_LEVELS)); }
  return any(abs(after - before) >= vec3(OWNING_LEVELS));
}

// A pixel after a fragment that has passed the depth test.
struct Painted {
  color: u32,
  tookOwnership: bool,
}

fn paint(color: u32, shaded: Shaded) -> Painted {
  let before = unpackBytes(color).rgb;
  let after = blended(shaded.blend, shaded.source, before);
  return Painted(
    select(color, packBytes(vec4(after, 255)), shaded.passesAlphaTest),
    shaded.passesAlphaTest & takesOwnership(shaded.blend, shaded.source, before, after),
  );
}
