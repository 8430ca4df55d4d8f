// The history of one pixel. It shades every fragment, hidden or not, with the functions that draw the picture.

// src/gpu/exact/fragment.ts reads these rows.
struct Step {
  // 1, the draw, the triangle's number in it, the stage count
  identity: vec4i,
  // passed the alpha test, passed the depth test, took ownership
  verdicts: vec3i,
  // the fragment's depth, the stored depth, the mip level of each stage
  depthsAndLevels: vec4f,
  diffuse: vec4i,
  specular: vec4i,
  uvs: vec4f,
  firstTexel: vec4i,
  secondTexel: vec4i,
  source: vec4i,
  before: vec3i,
  after: vec3i,
}

@group(2) @binding(0) var<storage, read_write> steps: array<Step>;

@compute @workgroup_size(1)
fn trace() {
  let position = job.tracedPixel;
  let range = entriesAt(position);
  var pixel = loadPixel(position);
  var count = 0;
  for (var next = range.x; next < range.y; next++) {
    let fragment = fragmentOf(next, position, pixel);
    if !fragment.isCovered { continue; }
    let primitive = primitiveOf(fragment.entry);
    let shaded = shade(primitive, position);
    let before = pixel;
    var tookOwnership = false;
    if fragment.passesDepthTest { tookOwnership = writeFragment(&pixel, fragment, shaded); }

    let origin = vec2(shaded.draw, primitive.varyings.number);
    let levels = vec2f(vec2(shaded.first.level, shaded.second.level)) / 256;
    steps[count] = Step(
      vec4(1, vec2i(origin), shaded.stageCount),
      vec3i(vec3(shaded.passesAlphaTest, fragment.passesDepthTest, tookOwnership)),
      vec4(bitcast<vec2f>(vec2(fragment.depth, before.depth)), levels),
      toBytes(shaded.diffuse),
      toBytes(shaded.specular),
      vec4(shaded.first.uv, shaded.second.uv),
      (shaded.first.texel + 32768) >> vec4(16),
      (shaded.second.texel + 32768) >> vec4(16),
      shaded.source,
      unpackBytes(before.color).rgb,
      unpackBytes(pixel.color).rgb,
    );
    count++;
  }
  storePixel(position, pixel);
}
