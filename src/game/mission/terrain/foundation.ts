import { ascending, edgesOf, remember, sumOf } from '../../../core/collections.ts';
import { InputError } from '../../../core/errors.ts';
import { type Box, boxAround } from '../../../core/geometry.ts';
import { f32, lerp, type Mat4, transformPoint, type Vec3, vec3 } from '../../../core/math.ts';
import type { GroundPlan } from '../../formats/bas.ts';
import { facesNear, type Ground, type GroundFace, type GroundVertex, heightsAt, isLiquid, pointsOf } from './ground.ts';
import { crossing, inset, type Ring } from './plan-geometry.ts';
import { trianglesBetween } from './polygons.ts';

// Read from the game: a band has no detail texture, uses material row 0, and repeats it every 15.15 units.
const BAND_FLAGS = 0x300;
const BAND_UV_PER_UNIT = 0.066;
/** Crossings closer than this are one corner: two faces share each edge. */
const SAME_CORNER_DISTANCE = 1e-3;

interface FoundationRequest {
  readonly plan: GroundPlan;
  readonly placement: Mat4;
  readonly keepsHeight: boolean;
}

export interface Foundation {
  /** The outer ring, in the world. The ground inside it goes. */
  readonly outline: Ring;
  /** Around the outline. */
  readonly box: Box;
  /** Of the outline with its crossings of the ground's edges. */
  readonly contourCorners: number;
  /** How far the building moves up to stand on the ground. */
  readonly lift: number;
  /** The slope from the outline to the building's floor. */
  readonly band: readonly GroundFace[];
}

/** Throws when the ground cannot be cut there. */
export function planFoundation({ plan, placement, keepsHeight }: FoundationRequest, ground: Ground): Foundation {
  if (plan.inner.length !== 1 || plan.outer.length !== 1)
    throw new InputError('its plan has not one inner and one outer ring');
  const [inner, outline] = [plan.inner[0], plan.outer[0]].map((ring) =>
    ring.map((point) => transformPoint(placement, point)),
  );
  if (Math.min(inner.length, outline.length) < 3 || ![inner, outline].flat(2).every(Number.isFinite)) {
    throw new InputError('a ring of its plan is not a polygon');
  }

  const contour = contourAlong(outline, ground);
  const mean = sumOf(contour, (point) => point[2]) / contour.length;
  const floor = keepsHeight ? inner : inner.map(([x, y]) => [x, y, mean]);
  return {
    outline,
    box: boxAround(outline.flat()),
    contourCorners: contour.length,
    lift: keepsHeight ? 0 : mean - inner[0][2],
    band: bandOf(contour, floor),
  };
}

function bandOf(contour: readonly Vec3[], floor: readonly Vec3[]): GroundFace[] {
  let triangles: Vec3[][];
  try {
    triangles = trianglesBetween(contour, floor);
  } catch {
    // Where the rings run along each other, rounding makes them cross. With the inner one moved in a little, the band
    // is a wall there.
    triangles = trianglesBetween(contour, inset(floor, 2 * SAME_CORNER_DISTANCE));
  }
  const vertices = new Map<Vec3, GroundVertex>();
  return triangles.map((triangle) => ({
    flags: BAND_FLAGS,
    baseRow: 0,
    overlayRow: null,
    corners: triangle.map((point) => remember(vertices, point, () => bandVertex(point))),
  }));
}

/** The ring's corners and every point at which it crosses an edge of the ground, each at the ground's height. */
function contourAlong(outline: readonly Vec3[], ground: Ground): Vec3[] {
  const isSolid = (face: GroundFace): boolean => !isLiquid(face);
  const groundEdges = facesNear(ground, boxAround(outline.flat()))
    .filter(isSolid)
    .flatMap((face) => edgesOf(pointsOf(face)));
  return edgesOf(outline).flatMap(([from, to]) => {
    const gap = SAME_CORNER_DISTANCE / vec3.distance([from[0], from[1], 0], [to[0], to[1], 0]);
    const shares = [0, ...groundEdges.flatMap(([a, b]) => crossing(from, to, a, b) ?? [])].sort(ascending);
    return shares
      .filter((share, i) => share < 1 - gap && (i === 0 || share - shares[i - 1] > gap))
      .map((share) => {
        const [x, y] = [lerp(from[0], to[0], share), lerp(from[1], to[1], share)];
        const z = heightsAt(ground, x, y, isSolid).at(-1);
        if (z === undefined) throw new InputError('its outer ring leaves the map');
        return [x, y, z];
      });
  });
}

/** The normal is zero, so a band takes no light and shows at the lighting floor. */
function bandVertex(point: Vec3): GroundVertex {
  const uv = [BAND_UV_PER_UNIT * point[0], BAND_UV_PER_UNIT * point[1], 0, 0];
  return { position: point.map(f32), normal: [0, 0, 0], uv: uv.map(f32), overlayAlpha: 1 };
}
