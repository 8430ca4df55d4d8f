// Direct3D 7's texture stages, specular, fog and alpha test.

struct Shaded {
  // The index in the frame's draws.
  draw: u32,
  diffuse: vec4i,
  specular: vec4i,
  stageCount: i32,
  first: Sample,
  second: Sample,
  // The result, as bytes.
  source: vec4i,
  passesAlphaTest: bool,
  blend: vec2i,
}

// A triangle with the rows of its draw.
struct Primitive {
  varyings: Varyings,
  state: vec4u,
  stages: vec4u,
  steps: vec4u,
  bumpMatrix: vec4f,
}

fn primitiveOf(entry: Entry) -> Primitive {
  let varyings = varyingsOf(entry);
  let first = varyings.drawRow;
  return Primitive(
    varyings,
    row(records, first + STATE),
    row(records, first + STAGES),
    row(records, first + STEPS),
    floatRow(first + BUMP_MATRIX),
  );
}

fn shade(primitive: Primitive, position: vec2i) -> Shaded {
  let weights = weightsOf(primitive.varyings, position);
  let state = primitive.state;
  var out = Shaded();
  out.draw = state.w;
  out.diffuse = colorOf(primitive.varyings.diffuse, weights);
  out.specular = colorOf(primitive.varyings.specular, weights);
  out.blend = vec2(bitsOf(state.x, 11, 4), bitsOf(state.x, 15, 4));
  out.stageCount = bitsOf(state.x, 19, 2);
  sampleStages(&out, primitive, uvsOf(primitive.varyings, weights), weights.toDifferences);

  let texture0 = fromBytes(out.first.texel);
  let texture1 = fromBytes(out.second.texel);
  let operands = Operands(out.diffuse, out.diffuse, texture0, texture1, fromWord(state.z));
  let combined = combine(primitive.steps, operands);
  let fogged = between(fromWord(state.y), min(combined + out.specular, vec4(ONE)), out.specular.a);
  out.source = toBytes(vec4(fogged.rgb, combined.a));
  out.passesAlphaTest = passesAlphaTest(state.x, out.source.a);
  return out;
}

// A loop, because llvmpipe runs both sides of every branch but leaves a loop as soon as it can.
fn sampleStages(out: ptr<function, Shaded>, primitive: Primitive, uvs: Uvs, toDifferences: vec2f) {
  let words = primitive.stages;
  var stageWords = words.xy;
  var next = uvs;
  var index = 0;
  loop {
    let stage = stageFrom(stageWords);
    // The line between two levels shows only when they are not mixed, and a GPU draws it by differences.
    let scale = select(vec2(1), toDifferences, stage.mipFilter == NEAREST_LEVEL);
    out.second = sample(stage, next.here.xy, mul(vec4(next.perX.xy, next.perY.xy), scale.xxyy));
    if index == 0 { out.first = out.second; }
    let terms = mul(vec4f(out.first.texel.rrgg), primitive.bumpMatrix);
    let offset = mul(add(terms.xyxy, terms.zwzw), vec4(1.0 / (127 << 16)));
    next = Uvs(add(uvs.here.zwzw, offset), uvs.perX.zwzw, uvs.perY.zwzw);
    stageWords = words.zw;
    index++;
    continuing { break if index >= out.stageCount; }
  }
}

struct Operands {
  current: vec4i,
  diffuse: vec4i,
  texture0: vec4i,
  texture1: vec4i,
  factor: vec4i,
}

// Each channel from the operand that `which` names for it.
fn pick(operands: Operands, which: vec4i) -> vec4i {
  var value = select(operands.current, operands.diffuse, which == vec4(DIFFUSE));
  value = select(value, operands.texture0, which == vec4(TEXTURE_0));
  value = select(value, operands.texture1, which == vec4(TEXTURE_1));
  return select(value, operands.factor, which == vec4(FACTOR));
}

fn combine(allSteps: vec4u, initial: Operands) -> vec4i {
  var operands = initial;
  var steps = allSteps;
  loop {
    let operation = fieldOfStep(steps.x, 0);
    let a = pick(operands, fieldOfStep(steps.x, 1));
    let b = pick(operands, fieldOfStep(steps.x, 2));
    let third = fieldOfStep(steps.x, 3);
    let share = vec4(pick(operands, third.rrrr).aaa, pick(operands, third).a);
    let mixes = operation == vec4(MIX);
    let product = times(select(a, b - a, mixes), select(b, share, mixes));
    var result = select(a, a + product, mixes);
    result = select(result, product, operation == vec4(MODULATE));
    result = select(result, 2 * product, operation == vec4(MODULATE_2X));
    result = select(result, a + b, operation == vec4(ADD));
    operands.current = min(result, vec4(ONE));
    steps = vec4(steps.yzw, 0);
    continuing { break if steps.x == 0; }
  }
  return operands.current;
}
