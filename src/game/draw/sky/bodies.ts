import { sumOf } from '../../../core/collections.ts';
import { clamp, cos, type Rgb, type Vec3, vec3 } from '../../../core/math.ts';
import type { Size } from '../../../image/picture.ts';
import { pixelOfDirection } from '../../camera/camera.ts';
import type { Rules } from '../../rules.ts';
import { DAYLIGHT_STRENGTH, mainLightColor } from '../../sample/atmosphere.ts';
import type { Atmosphere, PendingSample } from '../../sample/sample-schema.ts';
import { compressSpecular } from '../vertex-lighting.ts';

// Glare begins 15° off the view axis, and grows with the body's height from 30° to 60°. Read from the game.
const GLARE_EDGE = cos(Math.PI / 12);
const GLARE_HEIGHTS = [0.5, cos(Math.PI / 6)];
const MOST_EXTRA_GAIN = 4;
/** Two studies found this bound on the closeness, and read the comparison with it in opposite ways. */
const FLARE_GATE = 0.1;

/** The sun or the moon as one camera sees it. */
export interface Body {
  readonly name: Atmosphere['bodies'][number]['name'];
  readonly travel: Vec3;
  /** It may lie outside the viewport; null behind the camera. */
  readonly pixel: readonly number[] | null;
  /** Of its main light, with glare. That lights the whole frame. */
  readonly color: Rgb;
  /** The part of `color` that is glare. */
  readonly glare: Rgb;
  /** Multiplies the alpha of its lens flares; null when they are not drawn. */
  readonly flareStrength: number | null;
}

export function bodiesOf(
  { values, bodies }: Atmosphere,
  { camera, rules }: Pick<PendingSample, 'camera' | 'rules'>,
  size: Size,
  isOccluded: (towards: Vec3) => boolean,
): Body[] {
  const base = mainLightColor(values);
  return bodies.map(({ name, travel }) => {
    const towards = travel.map((value) => -value);
    const pixel = pixelOfDirection(camera, size, towards);
    const isOnScreen =
      pixel !== null && pixel[0] >= 0 && pixel[0] <= size.width && pixel[1] >= 0 && pixel[1] <= size.height;
    const isSeen = isOnScreen && vec3.length(base) > DAYLIGHT_STRENGTH && !isOccluded(towards);
    const closeness = closenessToAxis(camera.forward, towards);
    const boost = isSeen ? glareBoost(closeness, towards[2], values.disc[3] / 255) : 1;
    return {
      name,
      travel,
      pixel,
      color: base.map((value) => value * boost),
      glare: base.map((value) => value * (boost - 1)),
      flareStrength: isSeen ? flareStrength(rules['flare-gate'], closeness, towards[2]) : null,
    };
  });
}

/** 1 on the view axis, 0 from 15° off. */
export function closenessToAxis(forward: Vec3, towards: Vec3): number {
  const share = Math.max(0, (vec3.dot(forward, towards) - GLARE_EDGE) / (1 - GLARE_EDGE));
  return share * share;
}

function heightShare(sineOfHeight: number): number {
  const [low, high] = GLARE_HEIGHTS;
  return clamp((sineOfHeight - low) / (high - low), 0, 1);
}

export function glareBoost(closeness: number, sineOfHeight: number, discAlpha: number): number {
  return 1 + MOST_EXTRA_GAIN * discAlpha * heightShare(sineOfHeight) * closeness;
}

function flareStrength(gate: Rules['flare-gate'], closeness: number, sineOfHeight: number): number | null {
  if (gate === 'off-axis') return closeness <= FLARE_GATE ? 1 : null;
  return closeness >= FLARE_GATE ? closeness * heightShare(sineOfHeight) : null;
}

export function glareFloorOf(bodies: readonly Body[]): Rgb {
  return [0, 1, 2].map((channel) => compressSpecular(sumOf(bodies, ({ glare }) => glare[channel])));
}
