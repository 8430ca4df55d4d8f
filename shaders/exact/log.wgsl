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
fn logFragments(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_id) inTile: vec3u) {
  let position = tileOrigin(job.firstTile + i32(workgroup.x)) + vec2i(inTile.xy);
  let width = job.width;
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
      fragment = fragmentOf(next, position, pixel);
      next++;
      shows = fragment.mayShow & fragment.passesDepthTest;
      if fragment.isCovered & !shows {
        let drawRow = varyingsOf(fragment.entry).drawRow;
        let outcome = select(FAILED_DEPTH, FAILED_ALPHA, fragment.passesDepthTest);
        logWords[cursor] = (row(records, drawRow + STATE).w << 2) | outcome;
        cursor += 3;
      }
    }
    if !shows { break; }
    let shaded = shade(primitiveOf(fragment.entry), position);
    let tookOwnership = writeFragment(&pixel, fragment, shaded);
    let outcome = select(FAILED_ALPHA, select(WRITTEN, OWNS, tookOwnership), shaded.passesAlphaTest);
    logWords[cursor] = (shaded.draw << 2) | outcome;
    logWords[cursor + 1] = pixel.color & 0xFFFFFF;
    logWords[cursor + 2] = u32(pixel.depth);
    cursor += 3;
  }
  logCursors[index] = cursor;
  storePixel(position, pixel);
}
