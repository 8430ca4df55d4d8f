import { type Box, boxAround } from '../../../core/geometry.ts';
import { vec3 } from '../../../core/math.ts';
import { isInterfacePass } from '../../recorded.ts';
import { BoxGrid, Visit } from './box-grid.ts';
import { Link, type TrianglePairs } from './pairs.ts';
import { readCorners } from './same-corners.ts';

/** A coarser model may bulge this share of its size out of the finer one. */
const MARGIN = 0.1;
/** Bounds one search where many draws share a place, so that pairing stays linear. */
const MAX_CANDIDATES = 512;

/**
 * Links each triangle of theirs that is left to a draw of ours that is left too, has the same textures and stands in
 * the same place. That is how another level of detail looks.
 */
export function pairNearby(pairs: TrianglePairs): void {
  const { ours, theirs } = pairs;
  const theirRest = pairs.theirRest((their) => {
    const { isFlat, draw } = theirs.sourceOf(their);
    return !isFlat && !isInterfacePass(draw.pass);
  });
  const ourRest = pairs.ourRest((our) => ours.isDrawn(our) && !ours.sourceOf(our).isFlat);
  // One triangle stands for each of our draws.
  const boxes = new Map<number, Box>();
  const seen = new Set<number>();
  for (const our of theirRest.length > 0 ? ourRest : []) {
    if (seen.has(ours.drawOf[our])) continue;
    seen.add(ours.drawOf[our]);
    const { firstVertex, endVertex } = ours.sourceOf(our);
    const { min, max } = boxAround(ours.places.subarray(3 * firstVertex, 3 * endVertex));
    const margin = MARGIN * vec3.distance(min, max);
    boxes.set(our, { min: min.map((value) => value - margin), max: max.map((value) => value + margin) });
  }
  const grid = new BoxGrid(boxes.size, 1);
  for (const [our, { min, max }] of boxes) grid.add(our, min[0], min[1], max[0], max[1]);

  const nine = new Float64Array(9);
  for (const their of theirRest) {
    readCorners(theirs.corners, theirs.places, their, nine);
    const center = [0, 1, 2].map((i) => (nine[i] + nine[3 + i] + nine[6 + i]) / 3);
    let leastCost = Infinity;
    grid.search(center[0], center[1], MAX_CANDIDATES, (our) => {
      const { min, max } = boxes.get(our) as Box;
      // 0 in the middle of the box, and 1 on its faces.
      const offCenter = Math.max(
        ...center.map((value, i) => Math.abs(2 * value - min[i] - max[i]) / (max[i] - min[i])),
      );
      const comparison = offCenter <= 1 ? pairs.comparisonOf(our, their) : null;
      const cost = comparison?.hasSameTextures ? comparison.causes.length + offCenter : Infinity;
      if (cost < leastCost) pairs.link(our, their, Link.Near);
      leastCost = Math.min(leastCost, cost);
      return Visit.Next;
    });
  }
}
