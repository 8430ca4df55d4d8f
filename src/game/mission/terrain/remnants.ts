import { ascending, edgesOf } from '../../../core/collections.ts';
import { clipPolygon } from '../../../core/geometry.ts';
import { f32, lerp } from '../../../core/math.ts';
import { type GroundFace, type GroundVertex, isLiquid, pointsOf } from './ground.ts';
import { barycentric, contains, crossing, type PlanPoint, type Ring, signedArea } from './plan-geometry.ts';
import { LEAST_AREA, trianglesOutside } from './polygons.ts';

/** Of a face's three corners. */
type Weights = readonly number[];

const WHOLE_FACE: readonly Weights[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** What is left of a face outside an outline; null when the face is untouched. Liquid surfaces stay whole. */
export function remnantsOf(face: GroundFace, outline: Ring): GroundFace[] | null {
  if (isLiquid(face)) return null;
  const points = pointsOf(face);
  const isWall = !(Math.abs(signedArea(points)) > LEAST_AREA);
  const pieces = isWall ? wallOutside(points, outline) : slopeOutside(points, outline);
  return (
    pieces?.map((triangle) => ({ ...face, corners: triangle.map((weights) => vertexWithin(face, weights)) })) ?? null
  );
}

function slopeOutside(points: Ring, outline: Ring): Weights[][] | null {
  const weighed = (triangle: Ring): Weights[] => {
    const corners = triangle.map((point) => barycentric(points, point) ?? WHOLE_FACE[0]);
    return signedArea(points) > 0 ? corners : corners.reverse();
  };
  return trianglesOutside(points, outline)?.map(weighed) ?? null;
}

/** Seen from above, a vertical face is one segment. It keeps the stretches of it that lie outside. */
function wallOutside(points: Ring, outline: Ring): Weights[][] | null {
  const [from, , to] = points.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
  const axis = Math.abs(to[0] - from[0]) > Math.abs(to[1] - from[1]) ? 0 : 1;
  const shareOf = (weights: Weights): number =>
    (points.reduce((sum, point, i) => sum + weights[i] * point[axis], 0) - from[axis]) / (to[axis] - from[axis]);
  const pointAlong = (share: number): PlanPoint => [lerp(from[0], to[0], share), lerp(from[1], to[1], share)];

  const crossings = edgesOf(outline).flatMap(([a, b]) => crossing(from, to, a, b) ?? []);
  const cuts = [...new Set([0, 1, ...crossings])].sort(ascending);
  const stretches = edgesOf(cuts).slice(0, -1);
  const outside = stretches.filter(([start, end]) => !contains(outline, pointAlong((start + end) / 2)));
  if (outside.length === stretches.length) return null;
  return outside.flatMap(([start, end]) => {
    const polygon = clipPolygon(
      clipPolygon(WHOLE_FACE, (corner) => shareOf(corner) - start),
      (corner) => end - shareOf(corner),
    );
    return polygon.slice(2).map((corner, i) => [polygon[0], polygon[i + 1], corner]);
  });
}

function vertexWithin({ corners }: GroundFace, weights: Weights): GroundVertex {
  const mix = (of: (corner: GroundVertex) => readonly number[]): number[] =>
    of(corners[0]).map((_, i) => f32(corners.reduce((sum, corner, c) => sum + weights[c] * of(corner)[i], 0)));
  return {
    position: mix((corner) => corner.position),
    normal: mix((corner) => corner.normal),
    uv: mix((corner) => corner.uv),
    overlayAlpha: mix((corner) => [corner.overlayAlpha])[0],
  };
}
