// What the CPU hands over for one dispatch.

const TILE = 8;
const TABLE_WIDTH = 4096u;

// `MAX_SLICE_ENTRIES` in src/gpu/exact/tile-runs.ts.
const MAX_SLICE_ENTRIES = 224u;

struct Job {
  tracedPixel: vec2i,
  width: i32,
  tilesAcross: i32,
  // The tiles of this dispatch.
  firstTile: i32,
  endTile: i32,
  // So many entries of each tile were drawn by earlier dispatches.
  skippedEntries: u32,
  clearColor: u32,
  // Otherwise it goes on from what earlier dispatches left.
  clears: u32,
  zero: u32,
}

@group(0) @binding(0) var<uniform> job: Job;
// For each tile its first entry and the end of its entries.
@group(0) @binding(1) var tiles: texture_2d<u32>;
// A triangle in a tile: its three edge functions at the tile's first pixel, and its first row in `records`.
@group(0) @binding(2) var entries: texture_2d<u32>;
// The rows of draws and of their triangles.
@group(0) @binding(3) var records: texture_2d<u32>;
// All levels of all textures.
@group(0) @binding(4) var texels: texture_2d<u32>;

// The rows of a triangle. A plane is a value at the triangle's origin, and its gain per pixel in x and in y.
const EDGES = 0;    // gain of edges 0 and 1 per pixel in x, then in y
const DEPTH = 1;    // the depth plane; origin and visibility flags
const WEIGHTS = 2;  // three rows: the plane of each vertex's weight over w
const UVS = 5;      // a row for each vertex
const DIFFUSE_BYTES = 8;   // of each vertex; the first row of its draw
const SPECULAR_BYTES = 9;  // of each vertex; the triangle's number in its draw

// The rows of a draw.
const STATE = 0;   // alpha test, blend and stage count; fog colour; texture factor; its index in the frame
const STAGES = 1;  // two words for each stage
const STEPS = 2;   // the combiner
const BUMP_MATRIX = 3;

fn row(table: texture_2d<u32>, index: u32) -> vec4u {
  return textureLoad(table, vec2(index % TABLE_WIDTH, index / TABLE_WIDTH), 0);
}

fn floatRow(index: u32) -> vec4f { return bitcast<vec4f>(row(records, index)); }

// The first and the end of the entries that this dispatch draws at a pixel.
fn entriesAt(position: vec2i) -> vec2u {
  let tile = vec2u(position) / TILE;
  let list = row(tiles, tile.y * u32(job.tilesAcross) + tile.x);
  return min(list.xx + job.skippedEntries + vec2(0, MAX_SLICE_ENTRIES), list.yy);
}
