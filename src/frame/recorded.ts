/** How a frame that was read from a recording says what the recording left open. The device reads none of this. */
import type { DescribedFrame } from './dump.ts';
import { createTexture, type Texture } from './texture.ts';

/**
 * A recording names nothing, so its passes are named for what can be seen of them.
 *
 * - `offscreen`: whatever is drawn to another target than the one that is shown.
 * - `background`, `overlay` and `hud`: flat draws before, amid and after the scene.
 * - `sky`: draws at the far end of the depth buffer. `cockpit`: draws at its near end.
 */
export const RECORDED_PASSES = ['offscreen', 'background', 'scene', 'sky', 'overlay', 'cockpit', 'hud'] as const;
export type RecordedPass = (typeof RECORDED_PASSES)[number];

/** Also of a bundle that was cut from a recording. */
export function isRecorded({ facts }: DescribedFrame): boolean {
  return 'recording' in facts.environment;
}

/** Whether a draw of this pass that has no partner belongs to the game's interface, and not to its world. */
export function isInterfacePass(pass: string): boolean {
  return pass === 'hud' || pass === 'cockpit';
}

/** Stands where a recording does not hold a texture. Nothing is concluded from comparing it with another. */
export const UNKNOWN_TEXTURE: Texture = createTexture({
  name: 'not recorded',
  width: 1,
  height: 1,
  levelCount: 1,
  texels: Uint8Array.of(255, 255, 255, 255),
});
