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

// A triangle in a tile.
struct Entry {
  // Its first row in `records`.
  triangle: u32,
  flags: i32,
  // The edge functions at the tile's first pixel, and their gains.
  edges: vec3i,
  edgesPerX: vec3i,
  edgesPerY: vec3i,
  // The pixel from which the triangle's planes count.
  origin: vec2i,
  depthPlane: vec3f,
}

fn entryAt(index: u32) -> Entry {
  let entry = row(entries, index);
  let gains = vec4i(row(records, entry.w + EDGES));
  let words = row(records, entry.w + DEPTH);
  return Entry(
    entry.w,
    bitsOf(words.w, 26, 6),
    vec3i(entry.xyz),
    // The three edge functions have a constant sum.
    vec3(gains.xy, -gains.x - gains.y),
    vec3(gains.zw, -gains.z - gains.w),
    vec2(bitsOf(words.w, 0, 13), bitsOf(words.w, 13, 13)),
    bitcast<vec3f>(words.xyz),
  );
}

fn has(entry: Entry, flag: i32) -> bool { return (entry.flags & flag) != 0; }

// What a triangle gives at four pixels side by side.
struct Fragments {
  areCovered: vec4<bool>,
  depths: vec4i,
}

// From `position` to the right.
fn fragmentsOf(entry: Entry, position: vec2i) -> Fragments {
  let inTile = position & vec2(TILE - 1);
  let edges = entry.edges + entry.edgesPerY * inTile.y;
  let x = inTile.x + vec4(0, 1, 2, 3);
  let signs = (edges.x + entry.edgesPerX.x * x) | (edges.y + entry.edgesPerX.y * x) | (edges.z + entry.edgesPerX.z * x);

  let offset = position - entry.origin;
  let z = entry.depthPlane;
  let depths = plane(z.xxxx, vec4f(offset.x + vec4(0, 1, 2, 3)), z.yyyy, vec4f(offset.yyyy), z.zzzz);
  return Fragments(signs >= vec4(0), storedDepths(clamp(bitcast<vec4i>(depths), vec4(0), vec4(FARTHEST))));
}

fn storedDepths(depths: vec4i) -> vec4i {
  if !hasShortDepth { return depths; }
  let steps = floor(add(mul(bitcast<vec4f>(depths), vec4(65535)), vec4(0.5)));
  return bitcast<vec4i>(mul(steps, vec4(1.0 / 65535)));
}

// The outcomes that comparing depths can have, when those stored lie between `nearest` and `farthest`.
fn depthOutcomes(depths: vec4i, nearest: vec4i, farthest: vec4i) -> vec4i {
  return select(vec4(0), vec4(LESS), depths < farthest) | select(vec4(0), vec4(GREATER), depths > nearest)
    | select(vec4(0), vec4(EQUAL), (depths >= nearest) & (depths <= farthest));
}

fn passDepthTest(entry: Entry, fragments: Fragments, stored: vec4i) -> vec4<bool> {
  return (depthOutcomes(fragments.depths, stored, stored) & vec4(entry.flags)) != vec4(0);
}

// Those that may leave a mark, if they pass the depth test.
fn mayShow(entry: Entry, fragments: Fragments) -> vec4<bool> { return fragments.areCovered & vec4(!has(entry, IS_CLEAR)); }
