// Direct3D 7's texture stages, specular and fog.

struct Shaded {
  diffuse: vec4i,
  specular: vec4i,
  stageCount: i32,
  first: Sample,
  second: Sample,
  blend: i32,
  // The result, as bytes.
  source: vec4i,
}

fn shade(fragment: Fragment) -> Shaded {
  let weights = weightsOf(fragment);
  let diffuse = row(triangles, fragment.triangle + DIFFUSE_BYTES);
  let specular = row(triangles, fragment.triangle + SPECULAR_BYTES);
  let combiner = bitsOf(diffuse.w, 0, 8);
  var out = Shaded();
  out.diffuse = colorOf(diffuse.xyz, weights);
  out.specular = colorOf(specular.xyz, weights);
  out.blend = bitsOf(diffuse.w, 8, 8);
  out.stageCount = bitsOf(diffuse.w, 16, 8);
  sampleStages(&out, fragment.triangle, uvsOf(fragment.triangle, weights), combiner == BUMP_ENVIRONMENT);

  let combined = combine(combiner, fromBytes(out.first.texel), fromBytes(out.second.texel), out.diffuse);
  let fogColor = fromBytes(unpackBytes(specular.w) << vec4(16));
  let fogged = between(fogColor, min(combined + out.specular, vec4(ONE)), out.specular.a);
  out.source = toBytes(vec4(fogged.rgb, combined.a));
  return out;
}

// A loop, because llvmpipe runs both sides of every branch but leaves a loop as soon as it can.
fn sampleStages(out: ptr<function, Shaded>, triangle: u32, uvs: Uvs, isBumped: bool) {
  let words = row(triangles, triangle + STAGES);
  var stage = stageFrom(words.xy, isBumped);
  var next = uvs;
  var index = 0;
  loop {
    out.second = trilinear(stage, next.here.xy, next.perX.xy, next.perY.xy);
    if index == 0 { out.first = out.second; }
    let bump = mul(vec4f(out.second.texel), vec4(bumpScale));
    let offset = select(vec4f(), mul(bump, vec4(1.0 / (127 << 16))), isBumped);
    next = Uvs(add(uvs.here.zwzw, offset), uvs.perX.zwzw, uvs.perY.zwzw);
    stage = stageFrom(words.zw, false);
    index++;
    continuing { break if index >= out.stageCount; }
  }
}

fn combine(combiner: i32, t0: vec4i, t1: vec4i, diffuse: vec4i) -> vec4i {
  var texture = t0;
  if combiner == DIFFUSE { texture = vec4(ONE); }
  if (combiner == LIGHTMAP) | (combiner == DETAIL) { texture = times(t0, t1); }
  if combiner == OVERLAY { texture = between(t0, t1, t1.a); }
  if combiner == BUMP_ENVIRONMENT { texture = t1; }
  let color = times(texture, diffuse);
  return vec4(color.rgb * select(1, 2, combiner == DETAIL), select(diffuse.a, color.a, combiner == MODULATE));
}
