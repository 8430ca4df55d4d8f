import { atan2, lerp, mod, roundHalfEven, type Vec3 } from '../../core/math.ts';
import type { SkyColor } from '../../formats/ske.ts';
import { GAME_PI } from '../../sample/atmosphere.ts';

/** The colour of the horizon straight ahead, in whole degrees of heading. It is the fog colour of the whole frame. */
export function horizonColor(compass: readonly SkyColor[], forward: Vec3): number[] {
  const heading = atan2(forward[0], forward[1]);
  const degrees = roundHalfEven(((heading + GAME_PI) * 180) / GAME_PI);
  // `degrees` counts from −Y, and the compass from +Y.
  const quarter = mod(Math.floor(degrees / 90) - 2, 4);
  const [from, to] = [compass[quarter], compass[(quarter + 1) % 4]];
  return [0, 1, 2].map((channel) => roundHalfEven(lerp(from[channel], to[channel], mod(degrees, 90) / 90)));
}
