// Drawing one pixel at a time, for the histories of trace.wgsl and log.wgsl.

// `colors` and `depths` of draw.wgsl, by the pixel: invocations must not write to parts of one vector.
@group(1) @binding(0) var<storage, read_write> pixelColors: array<u32>;
@group(1) @binding(1) var<storage, read_write> pixelDepths: array<i32>;

struct Pixel {
  color: u32,
  depth: i32,
}

fn loadPixel(position: vec2i) -> Pixel {
  if job.clears == 1 { return Pixel(job.clearColor, FARTHEST); }
  return Pixel(pixelColors[pixelIndex(position)], pixelDepths[pixelIndex(position)]);
}

fn storePixel(position: vec2i, pixel: Pixel) {
  pixelColors[pixelIndex(position)] = pixel.color;
  pixelDepths[pixelIndex(position)] = pixel.depth;
}

struct Fragment {
  entry: Entry,
  depth: i32,
  isCovered: bool,
  mayShow: bool,
  passesDepthTest: bool,
}

fn fragmentOf(index: u32, position: vec2i, pixel: Pixel) -> Fragment {
  let entry = entryAt(index);
  let four = fragmentsOf(entry, position);
  let passes = passDepthTest(entry, four, vec4(pixel.depth));
  return Fragment(entry, four.depths.x, four.areCovered.x, mayShow(entry, four).x, passes.x);
}

// Writes a fragment that has passed the depth test, and returns whether it took ownership.
fn writeFragment(pixel: ptr<function, Pixel>, fragment: Fragment, shaded: Shaded) -> bool {
  let painted = paint(pixel.color, shaded);
  pixel.color = painted.color;
  if shaded.passesAlphaTest & has(fragment.entry, WRITES_DEPTH) { pixel.depth = fragment.depth; }
  return painted.tookOwnership;
}
