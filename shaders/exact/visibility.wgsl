// Whether a triangle covers a pixel, and whether it passes the depth test.

const TESTS_DEPTH = 1;
const WRITES_DEPTH = 2;
const TESTS_ALPHA = 4;
// Nothing shows through any part of the triangle.
const HIDES = 8;
// All of it fails the alpha test.
const IS_CLEAR = 16;

// Depths are the bits of floats from 0 to 1, which sort as the floats do.
const FARTHEST = bitcast<i32>(1f);

struct Fragment {
  triangle: u32,
  isCovered: bool,
  // Pixels from the triangle's origin.
  offset: vec2f,
  depth: i32,
  flags: i32,
}

fn has(fragment: Fragment, flag: i32) -> bool { return (fragment.flags & flag) != 0; }

fn fragmentOf(entryIndex: u32, position: vec2i) -> Fragment {
  let entry = row(entries, entryIndex);
  let gains = vec4i(row(triangles, entry.w + EDGES));
  let inTile = position & vec2(TILE - 1);
  let gained = gains.xy * inTile.x + gains.zw * inTile.y;
  // The three edge functions have a constant sum.
  let edges = vec3i(entry.xyz) + vec3(gained, -gained.x - gained.y);

  let words = row(triangles, entry.w + DEPTH);
  let offset = vec2f(position - vec2(bitsOf(words.w, 0, 13), bitsOf(words.w, 13, 13)));
  let z = bitcast<vec3f>(words.xyz);
  let depth = bitcast<i32>(plane(z.xxxx, offset.x, z.yyyy, offset.y, z.zzzz).x);
  return Fragment(entry.w, all(edges >= vec3(0)), offset, clamp(depth, 0, FARTHEST), bitsOf(words.w, 26, 5));
}

fn passesDepthTest(fragment: Fragment, stored: i32) -> bool {
  return !has(fragment, TESTS_DEPTH) | (fragment.depth <= stored);
}

fn isVisible(fragment: Fragment, stored: i32) -> bool {
  return fragment.isCovered & passesDepthTest(fragment, stored) & !has(fragment, IS_CLEAR);
}
