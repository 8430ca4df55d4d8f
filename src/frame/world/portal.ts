import { USUAL_FOV } from '../../camera/camera.ts';
import { f32 } from '../../core/math.ts';
import { BatchFlag } from '../../formats/msh.ts';

// Where a portal starts and ends its fade, times the field of view. Read from the game: 75 and 95 are the defaults of
// its settings PortalNearDist and PortalFarDist, and a sign fades on the root of the distance.
const DOORWAY_FADE = [75, 95].map((distance) => f32(distance * f32(USUAL_FOV)));
const SIGN_FADE = [2.6, 7.7999997].map(f32);

/** A doorway is clear nearby and black from afar. In single precision this equals the game's value to the bit. */
export function portalAlpha(flags: number, distance: number, fov: number): number {
  const isSign = (flags & BatchFlag.Sign) !== 0;
  if (!isSign && flags & BatchFlag.Invisible) return 0;
  const x = isSign ? f32(Math.sqrt(distance)) : distance;
  const [start, end] = isSign ? SIGN_FADE : DOORWAY_FADE;
  const near = f32(start / fov);
  if (x <= near) return 0;
  return x >= f32(end / fov) ? 1 : f32(f32(x - near) * f32(fov / f32(end - start)));
}
