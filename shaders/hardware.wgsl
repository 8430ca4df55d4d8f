// Direct3D 7's texture stages, specular, fog and alpha test. Depth and blending are the pipeline's.

override combiner: i32;
override alphaTest: bool;
override hasClipPlane: bool;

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
  @location(4) @interpolate(flat, either) fogColor: vec3f,
}

@vertex
fn passOn(
  @location(0) position: vec4f,
  @location(1) planeDistance: f32,
  @location(2) uvs: vec4f,
  @location(3) diffuse: vec4f,
  @location(4) specular: vec4f,
  @location(5) fogColor: vec3f,
) -> Varyings {
  return Varyings(position, planeDistance, uvs, diffuse, specular, fogColor);
}

fn textured(uvs: vec4f) -> vec4f {
  let t0 = textureSample(texture0, sampler0, uvs.xy);
  let bump = select(vec2f(), bumpScale * t0.rg, combiner == BUMP_ENVIRONMENT);
  let t1 = textureSample(texture1, sampler1, uvs.zw + bump);
  switch combiner {
    case DIFFUSE, default: { return vec4f(1); }
    case MODULATE: { return t0; }
    case MODULATE_RGB: { return vec4(t0.rgb, 1); }
    case LIGHTMAP: { return vec4(t0.rgb * t1.rgb, 1); }
    case OVERLAY: { return vec4(mix(t0.rgb, t1.rgb, t1.a), 1); }
    case DETAIL: { return vec4(2 * t0.rgb * t1.rgb, 1); }
    case BUMP_ENVIRONMENT: { return vec4(t1.rgb, 1); }
  }
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
  let color = textured(in.uvs) * in.diffuse;
  // The test is on alpha as a byte.
  if (alphaTest && color.a < 0.5 / 255) || (hasClipPlane && in.planeDistance < 0) {
    discard;
  }
  return vec4(mix(in.fogColor, saturate(color.rgb + in.specular.rgb), in.specular.a), color.a);
}
