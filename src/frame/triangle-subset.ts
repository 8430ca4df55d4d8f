import { remember } from '../core/collections.ts';
import type { Draw } from './frame.ts';

/** So many corners of triangles always fit one draw, whose indices have 16 bits. */
export const MAX_CORNERS = 65_535;

/** A draw of just these triangles, with only the vertices that they use, of which there may be 65,536. */
export function withTriangles(draw: Draw, corners: ArrayLike<number>): Draw {
  const places = new Map<number, number>();
  const indices = Uint16Array.from(corners, (vertex) => remember(places, vertex, () => places.size));
  const pick = <Values extends Float32Array | Uint8Array>(values: Values, stride: number): Values => {
    const picked = values.subarray(0, stride * places.size).map(() => 0) as Values;
    for (const [vertex, place] of places)
      picked.set(values.subarray(stride * vertex, stride * (vertex + 1)), stride * place);
    return picked;
  };
  return {
    ...draw,
    positions: pick(draw.positions, 3),
    ...(draw.inverseW && { inverseW: pick(draw.inverseW, 1) }),
    uvs: pick(draw.uvs, 4),
    colors: pick(draw.colors, 8),
    indices,
  };
}
