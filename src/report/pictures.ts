/** The pictures of a frame that `inspect` writes and the frame page shows. */
import type { DescribedFrame } from '../frame/dump.ts';
import type { Rendered } from '../gpu/rendered.ts';
import type { Picture, Size } from '../image/picture.ts';

/** Either target has these. */
export const TARGET_PICTURE_KINDS = ['color', 'depth', 'draw-id', 'overdraw'] as const;
export type TargetPictureKind = (typeof TARGET_PICTURE_KINDS)[number];

export const PICTURE_KINDS = [...TARGET_PICTURE_KINDS, 'reflection'] as const;
export type PictureKind = (typeof PICTURE_KINDS)[number];

/** Odd, so that each draw has its own colour, and large, so that neighbours differ. */
const DRAW_ID_STEP = 0x9e3779;
/** By the number of fragments; the last stands for any more. */
export const OVERDRAW_COLORS = [
  0x000000, 0x10104a, 0x1c2f8f, 0x1f62c4, 0x1a9bd0, 0x1fbf9f, 0x4fce4f, 0xa6dc32, 0xf2e026, 0xf8a51b, 0xf0641a,
  0xd8261c, 0xffffff,
];

/** Null for the reflection of a frame that has none. */
export function pictureOf(kind: PictureKind, rendered: Rendered, described: DescribedFrame): Picture | null {
  const { picture, depth, owners, overdraw, reflection } = rendered;
  switch (kind) {
    case 'color':
      return picture;
    case 'depth': {
      const greyOf = greyByDistance(described);
      return paint(picture, depth, (value) => 0x010101 * greyOf(value));
    }
    case 'draw-id':
      return owners && paint(picture, owners, drawIdColor);
    case 'overdraw':
      return overdraw && paint(picture, overdraw, overdrawColor);
    case 'reflection':
      return reflection;
  }
}

export function drawIdColor(owner: number): number {
  return Math.imul(owner + 1, DRAW_ID_STEP);
}

export function overdrawColor(count: number): number {
  return OVERDRAW_COLORS[Math.min(count, OVERDRAW_COLORS.length - 1)];
}

/** 255 at the eye and 0 at the far plane, by the root of the distance: stored depth is nearly all above 0.98. */
export function greyByDistance({ frame, facts }: DescribedFrame): (depth: number) => number {
  const { near, far } = facts.camera ?? { near: 0.5, far: 700 };
  // A recording calls its world `scene`.
  const [nearest, farthest] = frame.draws.find(({ pass }) => pass === 'opaque' || pass === 'scene')?.view
    .depthRange ?? [0, 1];
  return (depth) => {
    if (depth >= farthest) return 0;
    const ndc = (depth - nearest) / (farthest - nearest);
    return Math.round(255 * (1 - Math.sqrt(near / (far - ndc * (far - near)))));
  };
}

/** `rgbOf` gives 0xRRGGBB. */
export function paint({ width, height }: Size, values: ArrayLike<number>, rgbOf: (value: number) => number): Picture {
  const pixels = new Uint8Array(4 * width * height);
  const view = new DataView(pixels.buffer);
  for (let at = 0; at < values.length; at++) view.setUint32(4 * at, (rgbOf(values[at]) << 8) | 255);
  return { width, height, pixels };
}
