// A depth texture can only be read back whole, which a large one is too large for. Its copy can be read in strips.

@group(0) @binding(0) var depths: texture_2d<f32>;
@group(0) @binding(1) var copy: texture_storage_2d<r32float, write>;

@compute @workgroup_size(64)
fn copyDepth(@builtin(global_invocation_id) id: vec3u) {
  if id.x < textureDimensions(copy).x { textureStore(copy, id.xy, textureLoad(depths, id.xy, 0)); }
}
