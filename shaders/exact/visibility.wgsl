// Whether a triangle covers a pixel, and whether it passes the depth test.

// Whether depth is rounded to 16 bits.
override hasShortDepth: bool;

// A triangle's flags. The three lowest bits are its depth comparison.
const WRITES_DEPTH = 8;
// Nothing shows through any part of it.
const HIDES = 16;
// All of it fails the alpha test.
const IS_CLEAR = 32;

// Depths are the bits of floats from 0 to 1, which sort as the floats do.
const FARTHEST = bitcast<i32>(1f);

struct Fragment {
  triangle: u32,
  isCovered: bool,
  // Pixels from the triangle's origin.
  offset: vec2f,
  // In the target.
  position: vec2i,
  depth: i32,
  flags: i32,
}

fn has(fragment: Fragment, flag: i32) -> bool { return (fragment.flags & flag) != 0; }

fn fragmentOf(entryIndex: u32, position: vec2i) -> Fragment {
  let entry = row(entries, entryIndex);
  let gains = vec4i(row(records, entry.w + EDGES));
  let inTile = position & vec2(TILE - 1);
  let gained = gains.xy * inTile.x + gains.zw * inTile.y;
  // The three edge functions have a constant sum.
  let edges = vec3i(entry.xyz) + vec3(gained, -gained.x - gained.y);

  let words = row(records, entry.w + DEPTH);
  let offset = vec2f(position - vec2(bitsOf(words.w, 0, 13), bitsOf(words.w, 13, 13)));
  let z = bitcast<vec3f>(words.xyz);
  let depth = clamp(bitcast<i32>(plane(z.xxxx, offset.x, z.yyyy, offset.y, z.zzzz).x), 0, FARTHEST);
  return Fragment(entry.w, all(edges >= vec3(0)), offset, position, storedDepth(depth), bitsOf(words.w, 26, 6));
}

fn storedDepth(depth: i32) -> i32 {
  if !hasShortDepth { return depth; }
  let steps = floor(add(mul(vec4(bitcast<f32>(depth)), vec4(65535)), vec4(0.5)));
  return bitcast<i32>(mul(steps, vec4(1.0 / 65535)).x);
}

fn passesDepthTest(fragment: Fragment, stored: i32) -> bool { return compares(fragment.flags, fragment.depth, stored); }

fn isVisible(fragment: Fragment, stored: i32) -> bool {
  return fragment.isCovered & passesDepthTest(fragment, stored) & !has(fragment, IS_CLEAR);
}
