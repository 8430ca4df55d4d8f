// What is left of a colour in a 16-bit surface: the low bits are cut off, and n reads back as n/31 or n/63.
fn throughRgb565(bytes: vec3i) -> vec3i {
  let largest = vec3(31, 63, 31);
  let kept = bytes >> vec3(3, 2, 3);
  return (255 * kept + largest / 2) / largest;
}
