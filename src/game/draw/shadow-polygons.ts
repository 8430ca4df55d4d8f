import { edgesOf, sumOf } from '../../core/collections.ts';
import { boxAround, clipPolygon, hitTriangle } from '../../core/geometry.ts';
import { clamp, cross, lerp, minus, unit, type Vec3, vec3 } from '../../core/math.ts';
import { FaceFlag } from '../formats/land.ts';
import { facesNear, type Ground, type GroundFace, isLiquid, pointsOf } from '../mission/terrain/ground.ts';
import { SHADOW_REACH } from '../sample/shadows/casters.ts';
import type { Shadow } from '../sample/shadows/shadows.ts';

// All read from the game.
const PAGE_CORNERS = [
  [0, 0],
  [0.99, 0],
  [0.99, 0.99],
  [0, 0.99],
];
const SMALL_CASTER_RADIUS = 10;
/** How far towards the light a shadow begins, in radii of its caster. */
const START_RADII = 4;
const DARKNESS = 0.2;
const MOST_CORNERS = 9;

/** x, y, z in the world, then s and t on the page. */
type ShadowCorner = readonly number[];

export interface ShadowPolygon {
  readonly corners: readonly ShadowCorner[];
  readonly alpha: number;
  readonly isOnLiquid: boolean;
}

/** One edge of the prism that a shadow fills. */
interface Edge {
  readonly top: Vec3;
  readonly bottom: Vec3;
  readonly onPage: readonly number[];
}

/**
 * Lays a page on each face of the ground under it. Nothing tests for occlusion, so one shadow can land on two slopes.
 */
export function shadowPolygons(
  { sphere, silhouette, strength }: Omit<Shadow, 'place' | 'caster'>,
  ground: Ground,
): ShadowPolygon[] {
  const { x, y, z } = silhouette;
  const edges = PAGE_CORNERS.map(([s, t]): Edge => {
    const at = (height: number): Vec3 =>
      sphere.center.map((value, i) => value + (s - 0.5) * x[i] + (t - 0.5) * y[i] + height * z[i]);
    return { top: at(START_RADII * sphere.radius), bottom: at(-SHADOW_REACH), onPage: [s, t] };
  });
  const isSmall = sphere.radius < SMALL_CASTER_RADIUS;
  const leftOut = isSmall ? FaceFlag.NoSmallShadows | FaceFlag.LetsSunThrough : FaceFlag.LiquidBed;
  const [isBesideInX, isBesideInY] = [x, y].map((span) => besideTest(sphere.center, span));
  const receivers = facesNear(ground, boxAround(edges.flatMap(({ top, bottom }) => [...top, ...bottom])))
    .filter((face) => !(face.flags & leftOut) && !isBesideInX(face) && !isBesideInY(face))
    .map((face) => ({ face: pointsOf(face), isOnLiquid: isLiquid(face) }));
  const darkness = Math.min(1, DARKNESS * (isSmall ? fadeOf(edges, receivers) : 1) * strength);

  return receivers.flatMap(({ face, isOnLiquid }) => {
    const normal = unit(cross(minus(face[1], face[0]), minus(face[2], face[0])));
    const facing = normal ? vec3.dot(normal, z) : 0;
    if (!normal || !(facing > 0 && darkness > 0)) return [];
    const corners = clipToFace(crossSection(edges, face[0], normal), face, normal).slice(0, MOST_CORNERS);
    return corners.length < 3 ? [] : [{ corners, alpha: Math.min(1, darkness * Math.sqrt(facing)), isOnLiquid }];
  });
}

/** Tells whether a face lies wholly to one side of the prism, which is as wide as `span` is long. Most nearby faces do. */
function besideTest(center: Vec3, span: Vec3): (face: GroundFace) => boolean {
  const [middle, half] = [vec3.dot(center, span), vec3.lengthSq(span) / 2];
  return ({ corners }) => {
    const ofA = vec3.dot(corners[0].position, span);
    const ofB = vec3.dot(corners[1].position, span);
    const ofC = vec3.dot(corners[2].position, span);
    return Math.min(ofA, ofB, ofC) > middle + half || Math.max(ofA, ofB, ofC) < middle - half;
  };
}

/** A small caster's shadow fades as it rises above the ground. */
function fadeOf(edges: readonly Edge[], receivers: readonly { readonly face: Vec3[] }[]): number {
  const fades = edges.flatMap(({ top, bottom }) => {
    const nearest = receivers.reduce(
      (least, { face: [a, b, c] }) => Math.min(least, hitTriangle(top, bottom, a, b, c)?.share ?? Infinity),
      Infinity,
    );
    const drop = (nearest * vec3.distance(top, bottom)) / SHADOW_REACH;
    return nearest === Infinity ? [] : [clamp(1 - drop * drop, 0, 1)];
  });
  return sumOf(fades, (fade) => fade / fades.length);
}

/** Where a plane cuts the prism; empty unless it cuts all four edges. */
function crossSection(edges: readonly Edge[], onPlane: Vec3, normal: Vec3): ShadowCorner[] {
  const corners: ShadowCorner[] = [];
  for (const { top, bottom, onPage } of edges) {
    const [above, below] = [vec3.dot(normal, minus(top, onPlane)), vec3.dot(normal, minus(bottom, onPlane))];
    if (!(above >= 0 && below < 0)) return [];
    corners.push(top.map((value, i) => lerp(value, bottom[i], above / (above - below))).concat(onPage));
  }
  return corners;
}

function clipToFace(polygon: readonly ShadowCorner[], face: readonly Vec3[], normal: Vec3): readonly ShadowCorner[] {
  return edgesOf(face).reduce((corners, [a, b]) => {
    const inward = cross(normal, minus(b, a));
    return clipPolygon(corners, (corner) => vec3.dot(inward, minus(corner, a)));
  }, polygon);
}
