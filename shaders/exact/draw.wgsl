// One invocation draws one row of a tile, so that it reads each triangle once for eight pixels.

// The rows of tiles that this dispatch touches, four pixels to an element.
@group(1) @binding(0) var<storage, read_write> colors: array<vec4u>;
@group(1) @binding(1) var<storage, read_write> depths: array<vec4i>;
@group(1) @binding(2) var<storage, read_write> owners: array<vec4u>;
@group(1) @binding(3) var<storage, read_write> overdraws: array<vec4u>;

const NO_OWNER = 0xFFFFFFFFu;
const TO_RIGHT_HALF = vec2(4, 0);

// Where a pixel lies in the part of a surface that is bound.
fn pixelIndex(position: vec2i) -> i32 {
  return (position.y - job.firstTile / job.tilesAcross * TILE) * job.tilesAcross * TILE + position.x;
}

// Half a row.
struct Pixels {
  // Of the leftmost.
  position: vec2i,
  colors: vec4u,
  depths: vec4i,
  // Of this dispatch alone.
  owners: vec4u,
  overdraws: vec4u,
  // Entries before these are hidden.
  firstShown: vec4u,
}

fn loadPixels(position: vec2i) -> Pixels {
  let at = pixelIndex(position) / 4;
  return Pixels(
    position,
    select(colors[at], vec4(job.clearColor), job.clears == 1),
    select(depths[at], vec4(FARTHEST), job.clears == 1),
    vec4(NO_OWNER),
    vec4(0),
    vec4(0),
  );
}

fn storePixels(pixels: Pixels) {
  let at = pixelIndex(pixels.position) / 4;
  colors[at] = pixels.colors;
  depths[at] = pixels.depths;
}

fn storeAttribution(pixels: Pixels) {
  let at = pixelIndex(pixels.position) / 4;
  let earlierOwners = select(owners[at], vec4(NO_OWNER), job.clears == 1);
  owners[at] = select(pixels.owners, earlierOwners, pixels.owners == vec4(NO_OWNER));
  overdraws[at] = select(overdraws[at], vec4(0), job.clears == 1) + pixels.overdraws;
}

// The depth pre-pass makes no alpha tests, so it only knows that the stored depths lie between these.
struct DepthBounds {
  nearest: vec4i,
  farthest: vec4i,
}

// Takes one entry into the depth pre-pass, and returns whether it can show. Where it is sure to hide all before it, a
// pixel will start from this entry, with a depth from which the rest comes out the same.
fn pretest(pixels: ptr<function, Pixels>, bounds: ptr<function, DepthBounds>, entry: Entry, index: u32) -> bool {
  let fragments = fragmentsOf(entry, pixels.position);
  let nearest = bounds.nearest;
  let farthest = bounds.farthest;
  let outcomes = depthOutcomes(fragments.depths, nearest, farthest);
  let passing = outcomes & vec4(entry.flags);
  let shows = mayShow(entry, fragments) & (passing != vec4(0));
  let writes = shows & vec4(has(entry, WRITES_DEPTH));
  let hides = shows & vec4(has(entry, HIDES)) & (passing == outcomes) & (writes | (nearest == farthest));
  pixels.overdraws += vec4u(fragments.areCovered);
  pixels.firstShown = select(pixels.firstShown, vec4(index), hides);
  pixels.depths = select(pixels.depths, farthest, hides);
  bounds.nearest = select(nearest, select(min(nearest, fragments.depths), fragments.depths, hides), writes);
  bounds.farthest = select(farthest, select(max(farthest, fragments.depths), fragments.depths, hides), writes);
  return any(shows);
}

struct PixelRow {
  left: Pixels,
  right: Pixels,
}

// Shading costs far more than testing, so this narrows the entries to those from the first to the last that can show.
fn depthPrepass(pixels: ptr<function, PixelRow>) -> vec2u {
  let range = entriesAt(pixels.left.position);
  var left = DepthBounds(pixels.left.depths, pixels.left.depths);
  var right = DepthBounds(pixels.right.depths, pixels.right.depths);
  var end = range.x;
  var index = range.x;
  if index < range.y {
    loop {
      let entry = entryAt(index);
      let shows = pretest(&pixels.left, &left, entry, index) | pretest(&pixels.right, &right, entry, index);
      index++;
      end = select(end, index, shows);
      continuing { break if index == range.y; }
    }
  }
  let first = min(pixels.left.firstShown, pixels.right.firstShown);
  return vec2(max(range.x, min(min(first.x, first.y), min(first.z, first.w))), end);
}

// A set of a row's pixels is a mask, whose lowest bit is the leftmost.
const PIXEL_BITS = vec4u(1, 2, 4, 8);

fn areIn(mask: u32) -> vec4<bool> { return (vec4(mask) & PIXEL_BITS) != vec4(0); }

fn visibleMask(pixels: Pixels, entry: Entry, index: u32) -> u32 {
  let fragments = fragmentsOf(entry, pixels.position);
  let passes = passDepthTest(entry, fragments, pixels.depths) & (vec4(index) >= pixels.firstShown);
  let bits = select(vec4u(0), PIXEL_BITS, mayShow(entry, fragments) & passes);
  return bits.x | bits.y | bits.z | bits.w;
}

fn writeDepthAndOwner(pixels: ptr<function, Pixels>, entry: Entry, written: u32, owner: u32, owned: u32) {
  let writes = areIn(written) & vec4(has(entry, WRITES_DEPTH));
  pixels.depths = select(pixels.depths, fragmentsOf(entry, pixels.position).depths, writes);
  pixels.owners = select(pixels.owners, vec4(owner), areIn(owned));
}

fn drawEntry(pixels: ptr<function, PixelRow>, entry: Entry, visible: u32) {
  let primitive = primitiveOf(entry);
  var pending = visible;
  var written = 0u;
  var owned = 0u;
  loop {
    let x = firstTrailingBit(pending);
    let bit = 1u << x;
    let shaded = shade(primitive, pixels.left.position + vec2(i32(x), 0));
    let painted = paint(select(pixels.left.colors, pixels.right.colors, x >= 4)[x & 3], shaded);
    pixels.left.colors = select(pixels.left.colors, vec4(painted.color), areIn(bit));
    pixels.right.colors = select(pixels.right.colors, vec4(painted.color), areIn(bit >> 4));
    written |= select(0, bit, shaded.passesAlphaTest);
    owned |= select(0, bit, painted.tookOwnership);
    pending ^= bit;
    continuing { break if pending == 0; }
  }
  writeDepthAndOwner(&pixels.left, entry, written, primitive.state.w, owned);
  writeDepthAndOwner(&pixels.right, entry, written >> 4, primitive.state.w, owned >> 4);
}

// Loops end in `break if`, because llvmpipe runs the whole body once more when the test comes first.
fn drawRow(position: vec2i) -> PixelRow {
  var pixels = PixelRow(loadPixels(position), loadPixels(position + TO_RIGHT_HALF));
  let shown = depthPrepass(&pixels);
  var next = shown.x;
  // Each row finds its own next visible entry, and then all rows shade at once.
  if next < shown.y {
    loop {
      var entry = Entry();
      var visible = 0u;
      loop {
        entry = entryAt(next);
        visible = visibleMask(pixels.left, entry, next) | (visibleMask(pixels.right, entry, next) << 4);
        next++;
        continuing { break if (next == shown.y) | (visible != 0); }
      }
      if visible != 0 { drawEntry(&pixels, entry, visible); }
      continuing { break if next == shown.y; }
    }
  }
  storePixels(pixels.left);
  storePixels(pixels.right);
  return pixels;
}

// `TILES_PER_WORKGROUP` in src/gpu/exact/rasteriser.ts.
const TILES_PER_WORKGROUP = 8;

fn tileOrigin(tile: i32) -> vec2i { return TILE * vec2(tile % job.tilesAcross, tile / job.tilesAcross); }

@compute @workgroup_size(TILE * TILES_PER_WORKGROUP)
fn draw(@builtin(global_invocation_id) id: vec3u) {
  let tile = job.firstTile + i32(id.x / TILE);
  if tile < job.endTile { drawRow(tileOrigin(tile) + vec2(0, i32(id.x % TILE))); }
}

@compute @workgroup_size(TILE * TILES_PER_WORKGROUP)
fn drawWithAttribution(@builtin(global_invocation_id) id: vec3u) {
  let tile = job.firstTile + i32(id.x / TILE);
  if tile >= job.endTile { return; }
  let pixels = drawRow(tileOrigin(tile) + vec2(0, i32(id.x % TILE)));
  storeAttribution(pixels.left);
  storeAttribution(pixels.right);
}
