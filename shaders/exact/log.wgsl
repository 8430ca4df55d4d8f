// What every fragment does to a stretch of pixels, with the functions that draw the picture. The stretch starts at
// `job.tracedPixel` and runs row by row. src/gpu/exact/fragment-log.ts describes the words.

const FAILED_DEPTH = 0u;
const FAILED_ALPHA = 1u;
const WRITTEN = 2u;
const OWNS = 3u;

// For each pixel of the stretch, where its next fragment goes in `logWords`.
@group(2) @binding(0) var<storage, read_write> logCursors: array<u32>;
@group(2) @binding(1) var<storage, read_write> logWords: array<u32>;

@compute @workgroup_size(TILE, TILE)
fn logFragments(invocation: Invocation) {
  let position = positionOf(invocation);
  let width = i32(textureDimensions(colors).x);
  let offset = position - job.tracedPixel;
  let index = offset.y * width + offset.x;
  if (position.x >= width) | (index < 0) | (index >= i32(arrayLength(&logCursors))) { return; }

  let range = entriesAt(position);
  var pixel = loadPixel(position);
  var cursor = logCursors[index];
  var next = range.x;
  // Each pixel logs its hidden fragments up to the next one that shows, and then all of them shade at once.
  loop {
    var fragment = Fragment();
    var shows = false;
    while (next < range.y) & !shows {
      fragment = fragmentOf(next, position);
      next++;
      shows = isVisible(fragment, pixel.depth);
      if fragment.isCovered & !shows {
        let drawRow = row(records, fragment.triangle + DIFFUSE_BYTES).w;
        let outcome = select(FAILED_DEPTH, FAILED_ALPHA, passesDepthTest(fragment, pixel.depth));
        logWords[cursor] = (row(records, drawRow + STATE).w << 2) | outcome;
        cursor += 3;
      }
    }
    if !shows { break; }
    let shaded = shade(fragment);
    pixel.owner = NO_OWNER;
    paint(&pixel, fragment, shaded);
    let outcome = select(FAILED_ALPHA, select(OWNS, WRITTEN, pixel.owner == NO_OWNER), shaded.passesAlphaTest);
    logWords[cursor] = (shaded.draw << 2) | outcome;
    logWords[cursor + 1] = packBytes(vec4(pixel.color, 0));
    logWords[cursor + 2] = u32(pixel.depth);
    cursor += 3;
  }
  logCursors[index] = cursor;
  storePixel(position, pixel);
}
