/** Holds further frames of ours to the colours of the other frame's vertices, without pairing the triangles again. */
import { remember } from '../../../core/collections.ts';
import { f32 } from '../../../core/math.ts';
import type { Draw, Frame } from '../../frame.ts';
import { Link, ORDERS, type TrianglePairs } from './pairs.ts';

/** Of a vertex's eight bytes, the diffuse and the specular colour. */
const CHANNELS = [0, 1, 2, 4, 5, 6];

interface Wanted {
  readonly positions: Float32Array;
  /** By the number of our vertex. */
  readonly colors: Map<number, Uint8Array>;
}

/**
 * The error grows with the logarithm of each vertex's, so it is least where most are just right, however wrong the rest
 * are. A draw counts if it has the very `positions` that were paired, as all do whose geometry outlives a frame.
 */
export function colorErrorFor({ ours, theirs, links, partners, orders }: TrianglePairs): (frame: Frame) => number {
  const wanted = new Map<string, Wanted>();
  for (const [their, link] of links.entries()) {
    if (link !== Link.Same) continue;
    const [our, other] = [ours.sourceOf(partners[their]), theirs.sourceOf(their)];
    const { colors } = remember(wanted, keyOf(our.draw), () => ({ positions: our.draw.positions, colors: new Map() }));
    for (const [theirCorner, ourCorner] of ORDERS[orders[their]].entries()) {
      const at = 8 * (theirs.corners[3 * their + theirCorner] - other.firstVertex);
      const vertex = ours.corners[3 * partners[their] + ourCorner] - our.firstVertex;
      remember(colors, vertex, () => other.draw.colors.subarray(at, at + 8));
    }
  }
  return ({ draws }) => {
    let [sum, count] = [0, 0];
    for (const draw of draws) {
      const known = wanted.get(keyOf(draw));
      if (known?.positions !== draw.positions) continue;
      for (const [vertex, color] of known.colors) {
        let levels = 0;
        for (const i of CHANNELS) levels += Math.abs(color[i] - draw.colors[8 * vertex + i]);
        sum += f32(Math.log2(1 + levels));
      }
      count += known.colors.size;
    }
    return sum / (count || 1);
  };
}

function keyOf({ target, pass, label }: Draw): string {
  return `${target} ${pass} ${label.object} ${label.part}`;
}
