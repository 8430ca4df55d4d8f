// The alpha test and the five blends, on bytes, and which draw owns the result.

// As Blend in src/frame/pipeline-key.ts.
const OPAQUE = 0;
const ALPHA = 1;
const ADD = 2;
const MULTIPLY = 3;
const MULTIPLY_2X = 4;

const OWNING_ALPHA = 64;
const OWNING_LEVELS = 32;

fn passesAlphaTest(fragment: Fragment, source: vec4i) -> bool {
  return !has(fragment, TESTS_ALPHA) | (source.a >= 1);
}

fn blended(blend: i32, source: vec4i, stored: vec3i) -> vec3i {
  var sourceFactor = vec3(source.a);
  var storedFactor = source.rgb;
  if blend == OPAQUE { sourceFactor = vec3(255); storedFactor = vec3(0); }
  if blend == ALPHA { storedFactor = vec3(255 - source.a); }
  if blend == ADD { storedFactor = vec3(255); }
  if blend == MULTIPLY { sourceFactor = vec3(0); }
  if blend == MULTIPLY_2X { sourceFactor = stored; }
  let sum = min(source.rgb * sourceFactor + stored * storedFactor, vec3(255 * 255)) + 128;
  // Divides by 255, to the nearest.
  return (sum + (sum >> vec3(8))) >> vec3(8);
}

// A faint layer does not take the blame for what shows through it.
fn takesOwnership(blend: i32, source: vec4i, before: vec3i, after: vec3i) -> bool {
  switch blend {
    case OPAQUE: { return true; }
    case ALPHA: { return source.a >= OWNING_ALPHA; }
    case ADD: { return any(source.rgb * source.a >= vec3(255 * OWNING_LEVELS)); }
    default: { return any(abs(after - before) >= vec3(OWNING_LEVELS)); }
  }
}
