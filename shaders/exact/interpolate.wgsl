// Perspective-correct values between a triangle's vertices.

// Keeps all that follows finite. A float this large has no room left for a position within a texture.
const LARGEST_UV = 0x1p20f;

// The weights of vertices 1 and 2 are in y and z. Vertex 0 has the rest.
struct Weights {
  here: vec4f,
  perX: vec4f,
  perY: vec4f,
  // Turns the slopes in x and y into the differences to the neighbours in this pixel's 2×2 block.
  toDifferences: vec2f,
}

// u and v of stage 0, then of stage 1.
struct Uvs {
  here: vec4f,
  perX: vec4f,
  perY: vec4f,
}

// What is interpolated, read once for all pixels that are shaded together.
struct Varyings {
  origin: vec2i,
  // The plane of each vertex's weight over w.
  atOrigin: vec4f,
  perX: vec4f,
  perY: vec4f,
  firstUvs: vec4f,
  toSecondUvs: vec4f,
  toThirdUvs: vec4f,
  // The bytes of each vertex.
  diffuse: vec3u,
  specular: vec3u,
  // The first row of its draw, and its number in that draw.
  drawRow: u32,
  number: u32,
}

fn varyingsOf(entry: Entry) -> Varyings {
  let triangle = entry.triangle;
  let first = vertexUvs(triangle, 0);
  let diffuse = row(records, triangle + DIFFUSE_BYTES);
  let specular = row(records, triangle + SPECULAR_BYTES);
  return Varyings(
    entry.origin,
    floatRow(triangle + WEIGHTS).xyzz,
    floatRow(triangle + WEIGHTS + 1).xyzz,
    floatRow(triangle + WEIGHTS + 2).xyzz,
    first,
    sub(vertexUvs(triangle, 1), first),
    sub(vertexUvs(triangle, 2), first),
    diffuse.xyz,
    specular.xyz,
    diffuse.w,
    specular.w,
  );
}

fn weightsOf(varyings: Varyings, position: vec2i) -> Weights {
  let perX = varyings.perX;
  let perY = varyings.perY;
  let offset = vec2f(position - varyings.origin);
  // Rounding can take a weight below 0 on an edge.
  let overW = max(plane(varyings.atOrigin, offset.xxxx, perX, offset.yyyy, perY), vec4(0x1p-40f));
  let sum = total(overW);
  let gains = vec4(total(perX).x, total(perY).x, 0, 0);
  let toNeighbours = vec4f(1 - 2 * (position.xyxy & vec4(1)));
  // w at the neighbour in x, at the one in y, and here. A neighbour may lie beyond the triangle's horizon.
  let w = reciprocal(max(add(sum, mul(toNeighbours, gains)), mul(sum, vec4(1.0 / 16))));
  let here = mul(overW, w.zzzz);
  // The quotient rule.
  return Weights(
    here,
    mul(sub(perX, mul(here, gains.xxxx)), w.zzzz),
    mul(sub(perY, mul(here, gains.yyyy)), w.zzzz),
    mul(sum, w).xy,
  );
}

fn uvsOf(varyings: Varyings, weights: Weights) -> Uvs {
  let toSecond = varyings.toSecondUvs;
  let toThird = varyings.toThirdUvs;
  return Uvs(
    plane(varyings.firstUvs, weights.here.yyyy, toSecond, weights.here.zzzz, toThird),
    add(mul(weights.perX.yyyy, toSecond), mul(weights.perX.zzzz, toThird)),
    add(mul(weights.perY.yyyy, toSecond), mul(weights.perY.zzzz, toThird)),
  );
}

fn vertexUvs(triangle: u32, vertex: u32) -> vec4f {
  return clamp(floatRow(triangle + UVS + vertex), vec4(-LARGEST_UV), vec4(LARGEST_UV));
}

fn colorOf(vertexBytes: vec3u, weights: Weights) -> vec4i {
  let shares = vec2i(weights.here.yz * 65536);
  let rest = 65536 - shares.x - shares.y;
  return fromBytes(
    unpackBytes(vertexBytes.x) * rest + unpackBytes(vertexBytes.y) * shares.x + unpackBytes(vertexBytes.z) * shares.y
  );
}
