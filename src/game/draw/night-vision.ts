/** Night vision moves the sum of a colour's channels, much amplified, into its green. Lights and textures stay. */
import { type Rgb, roundHalfEven } from '../../core/math.ts';
import type { Rules } from '../rules.ts';
import type { EffectRange, MaterialSample, PendingSample } from '../sample/sample-schema.ts';

/** Read from the game. */
const GAIN = 7 * 0.33;

/** What the player's eyes make of a colour. */
export interface Vision {
  /** Of a material's colour or the lighting floor. It may exceed 1. */
  color(rgb: Rgb): Rgb;
  /** Of a vertex or the fog. An alpha is kept. */
  bytes(rgba: readonly number[]): readonly number[];
  /** Of a colour from 0 to 1 that no light changes, and that the game therefore holds in bytes. */
  unlit(rgb: Rgb): Rgb;
}

const same = <Color>(color: Color): Color => color;
const DAY_VISION: Vision = { color: same, bytes: same, unlit: same };

export const NIGHT_VISION: Vision = {
  color: ([red, green, blue]) => [0, GAIN * (red + green + blue), 0],
  bytes([red, green, blue, ...alpha]) {
    const [r, g, b] = Uint8ClampedArray.of(red, green, blue);
    return [0, Math.min(255, roundHalfEven(GAIN * (r + g + b))), 0, ...alpha];
  },
  unlit: (rgb) => NIGHT_VISION.bytes(rgb.map((value) => 255 * value)).map((byte) => byte / 255),
};

export function visionOf(rules: Rules): Vision {
  return rules['night-vision'] === 'on' ? NIGHT_VISION : DAY_VISION;
}

/** The sample with the materials of its world and its effects as the player sees them. */
export function asSeen(sample: PendingSample): PendingSample {
  if (visionOf(sample.rules) === DAY_VISION) return sample;
  const { color, unlit } = NIGHT_VISION;
  const lit = (material: MaterialSample): MaterialSample => ({
    ...material,
    ambient: color(material.ambient),
    diffuse: color(material.diffuse),
    specular: color(material.specular),
  });
  const effect = (range: EffectRange): EffectRange => ({
    ...range,
    material: { ...range.material, ambient: unlit(range.material.ambient) },
  });
  return {
    ...sample,
    worldMaterials: Object.fromEntries(Object.entries(sample.worldMaterials).map(([key, each]) => [key, lit(each)])),
    effects: sample.effects.map(effect),
    lightning: sample.lightning.map(effect),
  };
}
