// Direct3D 7's texture stages, specular, fog and alpha test. Depth and blending are the pipeline's.

override step0: u32;
override step1: u32;
override step2: u32;
override step3: u32;
override alphaTest: u32;
override isBumped: bool;
override hasClipPlane: bool;

const ALWAYS = u32(LESS | EQUAL | GREATER);

@group(0) @binding(0) var texture0: texture_2d<f32>;
@group(0) @binding(1) var sampler0: sampler;
@group(0) @binding(2) var texture1: texture_2d<f32>;
@group(0) @binding(3) var sampler1: sampler;

struct Varyings {
  @builtin(position) @invariant position: vec4f,
  @location(0) planeDistance: f32,
  @location(1) uvs: vec4f,
  @location(2) diffuse: vec4f,
  @location(3) specular: vec4f,
  @location(4) @interpolate(flat, either) fogColor: vec4f,
  @location(5) @interpolate(flat, either) factor: vec4f,
  @location(6) @interpolate(flat, either) bumpMatrix: vec4f,
}

@vertex
fn passOn(
  @location(0) position: vec4f,
  @location(1) planeDistance: f32,
  @location(2) uvs: vec4f,
  @location(3) diffuse: vec4f,
  @location(4) specular: vec4f,
  @location(5) fogColor: vec4f,
  @location(6) factor: vec4f,
  @location(7) bumpMatrix: vec4f,
) -> Varyings {
  return Varyings(position, planeDistance, uvs, diffuse, specular, fogColor, factor, bumpMatrix);
}

// In the order of their numbers.
alias Operands = array<vec4f, 5>;

// The step is a constant of the pipeline, so the compiler keeps only the operation that it names.
fn afterStep(step: u32, operands: Operands) -> vec4f {
  if step == 0 { return operands[CURRENT]; }
  let operation = fieldOfStep(step, 0);
  let first = fieldOfStep(step, 1);
  let second = fieldOfStep(step, 2);
  let third = fieldOfStep(step, 3);
  let a = vec4(operands[first.r].rgb, operands[first.a].a);
  let b = vec4(operands[second.r].rgb, operands[second.a].a);
  let share = vec4(operands[third.r].aaa, operands[third.a].a);
  var result = a;
  result = select(result, a * b, operation == vec4(MODULATE));
  result = select(result, saturate(2 * a * b), operation == vec4(MODULATE_2X));
  result = select(result, saturate(a + b), operation == vec4(ADD));
  return select(result, mix(a, b, share), operation == vec4(MIX));
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
  let t0 = textureSample(texture0, sampler0, in.uvs.xy);
  let bump = select(vec2f(), t0.r * in.bumpMatrix.xy + t0.g * in.bumpMatrix.zw, isBumped);
  let t1 = textureSample(texture1, sampler1, in.uvs.zw + bump);
  var color = in.diffuse;
  color = afterStep(step0, Operands(color, in.diffuse, t0, t1, in.factor));
  color = afterStep(step1, Operands(color, in.diffuse, t0, t1, in.factor));
  color = afterStep(step2, Operands(color, in.diffuse, t0, t1, in.factor));
  color = afterStep(step3, Operands(color, in.diffuse, t0, t1, in.factor));
  let failsAlphaTest = alphaTest != ALWAYS && !passesAlphaTest(alphaTest, i32(255 * color.a + 0.5));
  if failsAlphaTest || (hasClipPlane && in.planeDistance < 0) { discard; }
  return vec4(mix(in.fogColor.rgb, saturate(color.rgb + in.specular.rgb), in.specular.a), color.a);
}
