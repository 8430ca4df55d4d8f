// One invocation a pixel walks its tile's triangles in drawing order.

@group(1) @binding(0) var colors: texture_storage_2d<r32uint, read_write>;
@group(1) @binding(1) var depths: texture_storage_2d<r32uint, read_write>;
@group(1) @binding(2) var owners: texture_storage_2d<r32uint, read_write>;
@group(1) @binding(3) var overdraws: texture_storage_2d<r32uint, read_write>;

const NO_OWNER = 0xFFFFFFFFu;

struct Pixel {
  color: vec3i,
  depth: i32,
  // Of this batch alone.
  owner: u32,
  overdraw: u32,
}

fn loadPixel(position: vec2i) -> Pixel {
  let stored = vec2(textureLoad(colors, position).x, textureLoad(depths, position).x);
  let words = select(stored, vec2(job.clearColor, u32(FARTHEST)), job.isFirstBatch == 1);
  return Pixel(unpackBytes(words.x).rgb, i32(words.y), NO_OWNER, 0);
}

fn storePixel(position: vec2i, pixel: Pixel) {
  textureStore(colors, position, vec4(packBytes(vec4(pixel.color, 255))));
  textureStore(depths, position, vec4(u32(pixel.depth)));
}

// Writes a fragment that has passed the depth test.
fn paint(pixel: ptr<function, Pixel>, fragment: Fragment, shaded: Shaded) {
  if !passesAlphaTest(fragment, shaded.source) { return; }
  let color = blended(shaded.blend, shaded.source, pixel.color);
  if takesOwnership(shaded.blend, shaded.source, pixel.color, color) {
    pixel.owner = row(triangles, fragment.triangle + WEIGHTS).w;
  }
  if has(fragment, WRITES_DEPTH) { pixel.depth = fragment.depth; }
  pixel.color = color;
}

// Shading costs far more than testing. So this narrows the entries to those that can show, from the last one that is
// sure to hide all before it, and sets the depth that the pixel has by then.
fn entriesThatShow(pixel: ptr<function, Pixel>, position: vec2i) -> vec2u {
  let range = entriesAt(position);
  var shown = range.xx;
  // The depth if every alpha test passes. The true one lies between this and the pixel's.
  var nearest = pixel.depth;
  for (var next = range.x; next < range.y; next++) {
    let fragment = fragmentOf(next, position);
    pixel.overdraw += u32(fragment.isCovered);
    if !isVisible(fragment, pixel.depth) { continue; }
    shown.y = next + 1;
    if !passesDepthTest(fragment, nearest) { continue; }
    if has(fragment, WRITES_DEPTH) { nearest = fragment.depth; }
    if has(fragment, HIDES) & (has(fragment, WRITES_DEPTH) | (nearest == pixel.depth)) {
      shown.x = next;
      pixel.depth = nearest;
    }
  }
  return shown;
}

fn walk(position: vec2i) -> Pixel {
  var pixel = loadPixel(position);
  let shown = entriesThatShow(&pixel, position);
  var next = shown.x;
  // Each pixel finds its own next fragment, and then all of them shade at once.
  loop {
    var fragment = Fragment();
    loop {
      fragment = fragmentOf(next, position);
      next++;
      continuing { break if (next >= shown.y) | isVisible(fragment, pixel.depth); }
    }
    if (next <= shown.y) & isVisible(fragment, pixel.depth) { paint(&pixel, fragment, shade(fragment)); }
    continuing { break if next >= shown.y; }
  }
  return pixel;
}

@compute @workgroup_size(TILE, TILE)
fn draw(@builtin(global_invocation_id) id: vec3u) {
  let position = vec2i(id.xy);
  if any(id.xy >= textureDimensions(colors)) { return; }
  storePixel(position, walk(position));
}

@compute @workgroup_size(TILE, TILE)
fn drawWithAttribution(@builtin(global_invocation_id) id: vec3u) {
  let position = vec2i(id.xy);
  if any(id.xy >= textureDimensions(colors)) { return; }
  let pixel = walk(position);
  storePixel(position, pixel);
  let stored = vec2(textureLoad(owners, position).x, textureLoad(overdraws, position).x);
  let earlier = select(stored, vec2(NO_OWNER, 0), job.isFirstBatch == 1);
  textureStore(owners, position, vec4(select(pixel.owner, earlier.x, pixel.owner == NO_OWNER)));
  textureStore(overdraws, position, vec4(earlier.y + pixel.overdraw));
}
