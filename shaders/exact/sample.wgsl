// Trilinear filtering. Positions within a texel and between levels count in 256ths.

struct Stage {
  firstTexel: u32,
  size: vec2i,
  lastLevel: i32,
  clamps: bool,
  isSigned: bool,
}

struct Sample {
  uv: vec2f,
  level: i32,
  // Bytes with 16 bits of fraction.
  texel: vec4i,
}

fn stageFrom(words: vec2u, isSigned: bool) -> Stage {
  let size = vec2(bitsOf(words.y, 0, 13), bitsOf(words.y, 13, 13));
  return Stage(words.x, size, bitsOf(words.y, 26, 4), bitsOf(words.y, 30, 1) == 1, isSigned);
}

// log2 of the longer of the steps, in texels, to the next pixel in x and in y.
fn mipLevel(stage: Stage, perX: vec2f, perY: vec2f) -> i32 {
  let steps = min(abs(mul(vec4(perX, perY), vec2f(stage.size).xyxy)), vec4(65536));
  let squares = mul(steps, steps);
  let lengths = bitcast<vec4i>(add(squares.xzxz, squares.ywyw));
  // A float's bits are its logarithm, straight between the powers of two. The root halves it.
  return clamp((max(lengths.x, lengths.y) - bitcast<i32>(1f)) >> 16, 0, 256 * stage.lastLevel);
}

fn texelAt(stage: Stage, index: i32) -> vec4i {
  let bytes = vec4i(row(texels, stage.firstTexel + u32(index)));
  return select(bytes, (bytes ^ vec4(128)) - 128, stage.isSigned);
}

// `uv` is within 0..1.
fn bilinear(stage: Stage, levelStart: i32, size: vec2i, uv: vec2f) -> vec4i {
  let position = vec2i(add(mul(uv.xyxy, vec2f(256 * size).xyxy), vec4(0.5)).xy) - 128;
  let share = position & vec2(255);
  let before = position >> vec2(8);
  let low = select(before, select(size - 1, vec2(0), stage.clamps), before < vec2(0));
  let high = select(before + 1, select(vec2(0), size - 1, stage.clamps), before + 1 >= size);
  let upper = levelStart + low.y * size.x;
  let lower = levelStart + high.y * size.x;
  return (texelAt(stage, upper + low.x) * (256 - share.x) + texelAt(stage, upper + high.x) * share.x) * (256 - share.y)
    + (texelAt(stage, lower + low.x) * (256 - share.x) + texelAt(stage, lower + high.x) * share.x) * share.y;
}

fn trilinear(stage: Stage, uv: vec2f, perX: vec2f, perY: vec2f) -> Sample {
  let inside = select(sub(uv.xyxy, floor(uv).xyxy).xy, saturate(uv), stage.clamps);
  let level = mipLevel(stage, perX, perY);
  var size = stage.size;
  var levelStart = 0;
  for (var skipped = 0; skipped < (level >> 8); skipped++) {
    levelStart += size.x * size.y;
    size = max(size >> vec2(1), vec2(1));
  }
  var sum = vec4(0);
  var share = 256 - (level & 255);
  var left = 256;
  loop {
    sum += (bilinear(stage, levelStart, size, inside) >> vec4(8)) * share;
    levelStart += size.x * size.y;
    size = max(size >> vec2(1), vec2(1));
    left -= share;
    share = left;
    continuing { break if left == 0; }
  }
  return Sample(uv, level, sum);
}
