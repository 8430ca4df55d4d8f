/** How a frame that was read from a recording says what the recording left open. The device reads none of this. */

import * as z from 'zod';
import { fits, type Rect, type Size, sameSize } from '../image/picture.ts';
import { rectSchema } from '../image/regions.ts';
import type { DescribedFrame } from './dump.ts';
import type { Draw } from './frame.ts';
import { type Texture, whiteTexture } from './texture.ts';
import { isDrawList } from './unstated.ts';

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

/**
 * Which of two frames is paired with the other by geometry: a recording, else a draw list, and of two alike the second.
 * Neither, if both have our names.
 */
export function unnamedAmong(frames: readonly DescribedFrame[]): number | undefined {
  return [isRecorded, isDrawList].map((test) => frames.findLastIndex(test)).find((at) => at >= 0);
}

const recordedFacts = z.object({
  /** Counted from 0. */
  frame: z.int().min(0),
  /** The part of the frame that the scene fills. */
  viewport: rectSchema,
  whyNoCamera: z.string().nullable(),
  /** Of the target that is shown. Null where the recording does not say. */
  targetBits: z.int().nullable(),
  depthBits: z.int().nullable(),
  /** The places of the draws that lack a state, a texture or its smaller levels. */
  inexactDraws: z.array(z.int().min(0)).optional(),
  /** Whether some triangles could not be read at all. */
  lacksTriangles: z.boolean().optional(),
});

export type RecordedFacts = z.infer<typeof recordedFacts>;

/** What the dump keeps under `environment.recording`. Nothing for a frame that was not recorded. */
export function recordedFactsOf({ facts }: DescribedFrame): RecordedFacts | undefined {
  return recordedFacts.safeParse(facts.environment.recording).data;
}

/** The part of a frame that its scene fills. The game may leave a border around it. */
export function viewportOf(described: DescribedFrame): Rect {
  const { frame } = described;
  const viewport = recordedFactsOf(described)?.viewport;
  return viewport && fits(viewport, frame) ? viewport : [0, 0, frame.width, frame.height];
}

/** What a frame of `size` is held to: the viewport if it is of that size, and else the whole recorded frame. */
export function partToCompare(recorded: DescribedFrame, size: Size): Rect {
  const viewport = viewportOf(recorded);
  const { width, height } = recorded.frame;
  return sameSize(size, { width: viewport[2], height: viewport[3] }) ? viewport : [0, 0, width, height];
}

/** Whether a draw of this pass that has no partner belongs to the game's interface, and not to its world. */
export function isInterfacePass(pass: string): boolean {
  return pass === 'hud' || pass === 'cockpit';
}

/** Stands where a recording does not hold a texture. Nothing is concluded from comparing it with another. */
export const UNKNOWN_TEXTURE: Texture = whiteTexture('not recorded');

export function hasUnknownTexture({ stages }: Draw): boolean {
  return stages.some(({ texture }) => texture !== 'offscreen' && texture.name === UNKNOWN_TEXTURE.name);
}

/** The draws that are not as the program made them. A bundle of release 0.2.0 shows only their textures. */
export function inexactDrawsOf(described: DescribedFrame): Set<Draw> {
  const listed = new Set(recordedFactsOf(described)?.inexactDraws);
  return new Set(described.frame.draws.filter((draw, i) => listed.has(i) || hasUnknownTexture(draw)));
}

/** Whether all but the game's interface is drawn as the program made it. */
export function isWorldExact(described: DescribedFrame): boolean {
  const inexact = [...inexactDrawsOf(described)];
  return !recordedFactsOf(described)?.lacksTriangles && inexact.every(({ pass }) => isInterfacePass(pass));
}
