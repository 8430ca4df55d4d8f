import { IDENTITY } from '../core/math.ts';
import type { Rect } from '../image/picture.ts';
import { type Draw, plainLabel } from './frame.ts';
import { PLAIN_PIPELINE } from './pipeline.ts';

export interface Clear extends Pick<Draw, 'target' | 'pass'> {
  /** The pixels to clear. Direct3D keeps a clear within the viewport of the moment. */
  readonly rect: Rect;
  /** R, G, B bytes. The colour stays if this is absent. */
  readonly color?: readonly number[];
  /** From 0 to 1. The depth stays if this is absent. */
  readonly depth?: number;
}

/** The `label.object` of every clear. */
export const CLEAR_OBJECT = 'clear';

/** A clear in mid-frame. It is a draw like any other, so it has a place in the dump and in a pixel's history. */
export function clearDraw({ target, pass, rect: [x, y, width, height], color, depth }: Clear): Draw {
  // Pixels are sampled at whole coordinates, so these edges pass between them.
  const corners = [y, y + height].flatMap((top) => [x, x + width].map((left) => [left - 0.5, top - 0.5, depth ?? 0]));
  const part = [...(color ? ['colour'] : []), ...(depth === undefined ? [] : ['depth'])].join(' and ');
  return {
    target,
    pass,
    label: plainLabel(CLEAR_OBJECT, part),
    view: { name: CLEAR_OBJECT, clipFromWorld: IDENTITY, depthRange: [0, 1], clipPlane: null },
    world: IDENTITY,
    positions: Float32Array.from(corners.flat()),
    inverseW: new Float32Array(corners.length).fill(1),
    uvs: new Float32Array(4 * corners.length),
    colors: Uint8Array.from(corners.flatMap(() => [...(color ?? [0, 0, 0]), 255, 0, 0, 0, 255])),
    indices: Uint16Array.of(0, 1, 2, 2, 1, 3),
    stages: [],
    combiner: 'diffuse',
    fogColor: [0, 0, 0],
    pipeline: {
      ...PLAIN_PIPELINE,
      blend: color ? 'opaque' : 'depth-only',
      depth: depth === undefined ? null : { compare: 'always', write: true },
    },
  };
}
