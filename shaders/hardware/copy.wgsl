// Copies the finished reflection into the texture that the water reads.

@group(0) @binding(0) var reflection: texture_2d<f32>;

@vertex
fn coverTarget(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4(select(-1.0, 3.0, corner == 1), select(-1.0, 3.0, corner == 2), 0, 1);
}

@fragment
fn copy(@builtin(position) position: vec4f) -> @location(0) vec4f {
  let bytes = vec3i(round(255 * textureLoad(reflection, vec2i(position.xy), 0).rgb));
  return vec4(vec3f(throughRgb565(bytes)) / 255, 1);
}
