import type { PointLight } from './sample-schema.ts';

/** How much of a light arrives: a polynomial in the range that is left, not Direct3D's reciprocal. */
export function lightWeight(
  { range, attenuation }: Pick<PointLight, 'range' | 'attenuation'>,
  distance: number,
): number {
  const left = (range - distance) / range;
  return Math.max(0, attenuation[0] + attenuation[1] * left + attenuation[2] * left * left);
}
