// Texture filtering. Positions within a texel and between levels count in 256ths.

// Indices of ADDRESSES and MIP_FILTERS in src/frame/texture.ts.
const REPEAT = 0;
const MIRROR = 1;
const CLAMP = 2;
const NEAREST_LEVEL = 1;

struct Stage {
  firstTexel: u32,
  size: vec2i,
  lastLevel: i32,
  // For u and v.
  address: vec2i,
  mipFilter: i32,
  minIsLinear: bool,
  magIsLinear: bool,
  // Flipping these makes signed bytes unsigned, by adding 128 to each.
  signBits: u32,
}

struct Sample {
  uv: vec2f,
  level: i32,
  // Bytes with 16 bits of fraction.
  texel: vec4i,
}

fn stageFrom(words: vec2u) -> Stage {
  return Stage(
    (words.x >> 9) * TABLE_WIDTH,
    vec2(bitsOf(words.y, 0, 12), bitsOf(words.y, 12, 12)),
    bitsOf(words.y, 24, 4),
    vec2(bitsOf(words.x, 0, 2), bitsOf(words.x, 2, 2)),
    bitsOf(words.x, 4, 2),
    bitsOf(words.x, 6, 1) == 1,
    bitsOf(words.x, 7, 1) == 1,
    select(0, 0x80808080u, bitsOf(words.x, 8, 1) == 1),
  );
}

// log2 of the longer of the steps, in texels, to the next pixel in x and in y. Up to 0 the texture is magnified.
fn levelOfDetail(stage: Stage, uvSteps: vec4f) -> i32 {
  let steps = min(abs(mul(uvSteps, vec2f(stage.size).xyxy)), vec4(65536));
  let squares = mul(steps, steps);
  let lengths = bitcast<vec4i>(add(squares.xzxz, squares.ywyw));
  // A float's bits are its logarithm, straight between the powers of two. The root halves it.
  return (max(lengths.x, lengths.y) - bitcast<i32>(1f)) >> 16;
}

// Where a stage is read, in any of its levels.
struct Place {
  // Within 0..1.
  uv: vec2f,
  // In a mirrored copy of the texture.
  isFlipped: vec2<bool>,
  isLinear: bool,
}

// The column and row of a texel that lies at most one outside its level.
fn addressed(stage: Stage, place: Place, size: vec2i, texel: vec2i) -> vec2i {
  let repeats = stage.address == vec2(REPEAT);
  let last = size - 1;
  let fromLow = select(texel, select(vec2(0), last, repeats), texel < vec2(0));
  let inside = select(fromLow, select(last, vec2(0), repeats), texel > last);
  return select(inside, last - inside, place.isFlipped);
}

// Two texels mixed by 256ths: red and blue in the halves of one word, and green and alpha in those of another.
fn mixedPair(stage: Stage, indices: vec2i, share: i32) -> vec2u {
  let at = stage.firstTexel + vec2u(indices);
  let words = vec2(row(texels, at.x).x, row(texels, at.y).x) ^ vec2(stage.signBits);
  let left = vec2(words.x, words.x >> 8) & vec2(0xFF00FF);
  let right = vec2(words.y, words.y >> 8) & vec2(0xFF00FF);
  return (left << vec2(8)) + (right - left) * u32(share);
}

fn channelsOf(pair: vec2u) -> vec4i { return vec4i(vec4(pair & vec2(0xFFFF), pair >> vec2(16))); }

// Bytes with 8 bits of fraction.
fn sampleLevel(stage: Stage, place: Place, levelStart: i32, size: vec2i) -> vec4i {
  // A point filter rounds down, with just enough margin that a sprite sampled on its texels' edges stays even.
  let rounding = select(1.0 / 16, 0.5, place.isLinear);
  let position = vec2i(add(mul(place.uv.xyxy, vec2f(256 * size).xyxy), vec4(rounding)).xy);
  // From the centre of the first texel. A point filter takes the centre of the texel that it falls in.
  let offset = select(position & vec2(~255), position - 128, place.isLinear);
  let share = offset & vec2(255);
  let low = addressed(stage, place, size, offset >> vec2(8));
  let high = addressed(stage, place, size, (offset >> vec2(8)) + 1);
  let columns = levelStart + vec2(low.x, high.x);
  let upper = channelsOf(mixedPair(stage, columns + low.y * size.x, share.x));
  let lower = channelsOf(mixedPair(stage, columns + high.y * size.x, share.x));
  return upper + (((lower - upper) * share.y) >> vec4(8));
}

// `uvSteps` holds what u and v gain with a pixel in x, then in y.
fn sample(stage: Stage, uv: vec2f, uvSteps: vec4f) -> Sample {
  let detail = levelOfDetail(stage, uvSteps);
  let whole = floor(uv);
  let place = Place(
    select(sub(uv.xyxy, whole.xyxy).xy, saturate(uv), stage.address == vec2(CLAMP)),
    (stage.address == vec2(MIRROR)) & ((vec2i(whole) & vec2(1)) == vec2(1)),
    select(stage.magIsLinear, stage.minIsLinear, detail > 0),
  );
  let level = clamp(select(detail, (detail + 128) & ~255, stage.mipFilter == NEAREST_LEVEL), 0, 256 * stage.lastLevel);
  var size = stage.size;
  var levelStart = 0;
  var toSkip = level >> 8;
  if toSkip > 0 {
    loop {
      levelStart += size.x * size.y;
      size = max(size >> vec2(1), vec2(1));
      toSkip--;
      continuing { break if toSkip == 0; }
    }
  }
  var sum = vec4(0);
  var share = 256 - (level & 255);
  var left = 256;
  loop {
    sum += sampleLevel(stage, place, levelStart, size) * share;
    levelStart += size.x * size.y;
    size = max(size >> vec2(1), vec2(1));
    left -= share;
    share = left;
    continuing { break if left == 0; }
  }
  return Sample(uv, level, sum - i32((stage.signBits & 128) << 16));
}
