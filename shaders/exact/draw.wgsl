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
  if !shaded.passesAlphaTest { return; }
  let color = blended(shaded.blend, shaded.source, pixel.color);
  if takesOwnership(shaded.blend, shaded.source, pixel.color, color) { pixel.owner = shaded.draw; }
  if has(fragment, WRITES_DEPTH) { pixel.depth = fragment.depth; }
  pixel.color = color;
}

// Shading costs far more than testing. So this narrows the entries to those that can show, from the last one that is
// sure to hide all before it, and gives the pixel a depth from which the rest comes out the same.
fn entriesThatShow(pixel: ptr<function, Pixel>, position: vec2i) -> vec2u {
  let range = entriesAt(position);
  var shown = range.xx;
  // Alpha tests are not made here, so the stored depth is only known to lie between these.
  var nearest = pixel.depth;
  var farthest = pixel.depth;
  for (var next = range.x; next < range.y; next++) {
    let fragment = fragmentOf(next, position);
    pixel.overdraw += u32(fragment.isCovered);
    let depth = fragment.depth;
    let outcomes = select(0, LESS, depth < farthest) | select(0, GREATER, depth > nearest)
      | select(0, EQUAL, (depth >= nearest) & (depth <= farthest));
    let passing = outcomes & fragment.flags;
    if !fragment.isCovered | has(fragment, IS_CLEAR) | (passing == 0) { continue; }
    shown.y = next + 1;
    let writes = has(fragment, WRITES_DEPTH);
    let hides = has(fragment, HIDES) & (passing == outcomes) & (writes | (nearest == farthest));
    if hides {
      shown.x = next;
      pixel.depth = farthest;
    }
    if writes {
      nearest = select(min(nearest, depth), depth, hides);
      farthest = select(max(farthest, depth), depth, hides);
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

struct Invocation {
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(local_invocation_id) inTile: vec3u,
}

fn positionOf(invocation: Invocation) -> vec2i {
  let tile = job.firstTile + i32(invocation.workgroup.x);
  return TILE * vec2(tile % job.tilesAcross, tile / job.tilesAcross) + vec2i(invocation.inTile.xy);
}

@compute @workgroup_size(TILE, TILE)
fn draw(invocation: Invocation) {
  let position = positionOf(invocation);
  if any(vec2u(position) >= textureDimensions(colors)) { return; }
  storePixel(position, walk(position));
}

@compute @workgroup_size(TILE, TILE)
fn drawWithAttribution(invocation: Invocation) {
  let position = positionOf(invocation);
  if any(vec2u(position) >= textureDimensions(colors)) { return; }
  let pixel = walk(position);
  storePixel(position, pixel);
  let stored = vec2(textureLoad(owners, position).x, textureLoad(overdraws, position).x);
  let earlier = select(stored, vec2(NO_OWNER, 0), job.isFirstBatch == 1);
  textureStore(owners, position, vec4(select(pixel.owner, earlier.x, pixel.owner == NO_OWNER)));
  textureStore(overdraws, position, vec4(earlier.y + pixel.overdraw));
}
