/** One of two things that are compared, and what follows from where it came from. */
import type { Coverage } from '../core/coverage.ts';
import type { Redraw } from '../explain/redraw.ts';
import type { DumpDraw } from '../frame/dump-schema.ts';
import type { Dump } from '../game/dump/schema.ts';
import type { DrawOptions } from '../gpu/drawing.ts';
import type { Rendered } from '../gpu/rendered.ts';
import type { Loss } from '../image/loss.ts';
import type { Mask } from '../image/mask.ts';
import type { Picture } from '../image/picture.ts';
import { draw } from '../source/draw.ts';
import type { Still } from '../source/input.ts';
import type { FrameDiff } from './draws.ts';

interface Traits {
  /** What findings call it. */
  readonly name: string;
  /** This program drew it just now, so no blur or tone was applied to it. */
  readonly isOurs?: boolean;
  /** Another program made it. A claim between two such pictures could be turned round, and so names both. */
  readonly isForeign?: boolean;
  /** Nothing is painted over it, or only under its mask. */
  readonly isUnpainted?: boolean;
  /** It is measured as it is, and adjustments go to the other picture. */
  readonly isOnTrial?: boolean;
  /** A mean error below this, against our frame, is only the rounding of its camera. */
  readonly roundingLevels?: number;
}

const ORIGINS = {
  render: { name: 'the render', isOurs: true, isUnpainted: true },
  golden: { name: 'the golden', isUnpainted: true },
  screenshot: { name: 'the screenshot', isForeign: true },
  recording: { name: 'the recording', isForeign: true, isUnpainted: true, roundingLevels: 0.01 },
  drawList: { name: 'the draw list', isForeign: true, isUnpainted: true },
  candidate: { name: 'the candidate', isForeign: true, isOnTrial: true },
  /** Of the two files of `diff`, nothing is known. */
  a: { name: 'A' },
  b: { name: 'B' },
} satisfies Record<string, Traits>;

export type SideOrigin = keyof typeof ORIGINS;

/** For each pixel an index of `draws`, or −1. */
export interface Attribution {
  readonly owners: Int32Array;
  readonly draws: readonly DumpDraw[];
}

/** What a side adds to its case's result, whatever the verdict. */
export interface Remarks {
  readonly warnings?: readonly string[];
  readonly notes?: readonly string[];
  readonly coverage?: Coverage;
}

export interface Side extends Remarks {
  readonly origin: SideOrigin;
  readonly picture?: Picture;
  /** The picture as an opaque PNG, where that is at hand. Two files with equal bytes have only this. */
  readonly png?: Uint8Array;
  /** What its file says that the picture has lost. */
  readonly loss?: Loss;
  /** The alpha of a file that is not opaque, as a grey picture. */
  readonly alpha?: Picture;
  /** The pixels that it leaves out of any measure, such as a HUD's. */
  readonly mask?: Mask;
  readonly dump?: Dump;
  readonly attribution?: Attribution;
  /** Draws its picture again with other options. */
  readonly redraw?: Redraw;
  /** Of a frame that has no names: its triangles were paired with ours, and this is how the two differ. */
  readonly paired?: FrameDiff;
  /** Its picture holds values that a draw list left out, so no cause is sought in its pixels. */
  readonly isPartial?: boolean;
  /** Its picture with our textures in place of those that it only cut to 16 bits. */
  readonly withOurTexels?: () => Promise<Picture>;
}

export type Role = 'expected' | 'actual';

export function traitsOf({ origin }: Pick<Side, 'origin'>): Traits {
  return ORIGINS[origin];
}

export interface DrawnSide extends Side {
  readonly picture: Picture;
  readonly dump: Dump;
  readonly rendered: Rendered;
}

/** Draws a frame. Unless `options` turn it off, each pixel's draw is found too. */
export async function drawnSide(origin: SideOrigin, still: Still, options: DrawOptions): Promise<DrawnSide> {
  const { rendered, dump } = await draw(still, { attribution: true, ...options });
  const { picture, owners } = rendered;
  const attribution = owners ? { owners, draws: dump.draws } : undefined;
  const { warnings, notes } = still;
  return { origin, picture, dump, attribution, rendered, warnings, notes };
}
