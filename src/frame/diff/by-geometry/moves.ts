/** Finds draws that they have too, but moved, turned or scaled. */
import { ascending, remember } from '../../../core/collections.ts';
import { sphereAround } from '../../../core/geometry.ts';
import {
  atan2,
  cross,
  fromAxes,
  type Mat4,
  mat4,
  mod,
  pointAt,
  transformPoint,
  type Vec3,
  vec3,
} from '../../../core/math.ts';
import { BoxGrid, Visit } from './box-grid.ts';
import { statesUvs } from './compare-draws.ts';
import { lookOf } from './looks.ts';
import { Link, ORDERS, type TrianglePairs, UV_TOLERANCE } from './pairs.ts';
import { CornerIndex, readCorners, WORLD_TOLERANCE } from './same-corners.ts';
import { ATTRIBUTE_COUNT, type SourceDraw, type Triangles, transformInto } from './triangles.ts';

export interface DrawMove {
  /** Of ours. */
  readonly source: SourceDraw;
  readonly matrix: Mat4;
  /** Of the draw's centre, in the world's units or, for a flat draw, in pixels. */
  readonly shift: Vec3;
  /** In radians. */
  readonly angle: number;
  readonly scale: number;
  /** How far its points go, roughly. */
  readonly distance: number;
}

/** Wider than for what stands still, since one triangle's rounding is carried across the whole draw. */
const TOLERANCE = 0.05;
/** A share of a triangle's longest side. */
const SHAPE_TOLERANCE = 2e-3;
/** The share of a draw's triangles that must be found. Once it is turned, others of them are culled. */
const MIN_SHARE = 0.3;
/** How many of a draw's largest triangles propose moves. One alone may have been culled or clipped. */
const ANCHOR_COUNT = 2;
/** How many of the nearest triangles of the same shape are tried for each of those. */
const NEAREST_COUNT = 4;
/** Enough for a forest of one model. */
const MAX_TWINS = 5000;
/** In radians, and as a share. A smaller turn or scaling is what the corners' rounding leaves in a fitted move. */
const MIN_TURN_OR_SCALING = 2e-3;

export function isTurned({ angle }: DrawMove): boolean {
  return angle > MIN_TURN_OR_SCALING;
}

export function isScaled({ scale }: DrawMove): boolean {
  return Math.abs(scale - 1) > MIN_TURN_OR_SCALING;
}

/**
 * A draw's largest triangles are looked up by their shape, which a move leaves alone. Each one found proposes a move,
 * which is kept if it takes enough of the draw onto triangles of theirs. The shortest moves are tried first, so that a
 * missing tree does not claim its neighbour.
 */
export class MoveFinder {
  readonly moves: DrawMove[] = [];
  readonly #pairs: TrianglePairs;
  readonly #index: CornerIndex;
  /** Whether triangles can be told apart by their texture coordinates, which a draw list may leave out. */
  readonly #usesUvs: boolean = true;
  readonly #proposals: DrawMove[] = [];
  readonly #moved = new Set<SourceDraw>();
  /** The draws of each object of which nothing is paired yet. */
  readonly #loose = new Map<string, SourceDraw[]>();

  constructor(pairs: TrianglePairs) {
    const { ours, theirs, isFound } = pairs;
    const rest = pairs.theirRest();
    this.#pairs = pairs;
    this.#index = new CornerIndex(theirs, theirs.places, rest, TOLERANCE);
    if (rest.length === 0) return;
    const hasPairs = (source: SourceDraw): boolean =>
      isFound.subarray(source.firstTriangle, source.endTriangle).includes(1);
    const standing = new Set(ours.draws.filter(hasPairs).map(({ draw }) => draw.label.object));
    this.#usesUvs = [ours, theirs].every(({ draws }) => draws.every(({ draw }) => statesUvs(draw, { uvOffset: 0 })));
    const shapes = shapeIndexOf(theirs, rest, this.#usesUvs);
    for (const source of ours.draws) {
      const { object } = source.draw.label;
      if (!standing.has(object)) remember(this.#loose, object, () => []).push(source);
      // A part of what stands still moves only a little. Farther off lies another part that looks the same.
      this.#proposals.push(...this.#propose(source, shapes, standing.has(object)));
    }
    this.#proposals.sort((a, b) => a.distance - b.distance);
  }

  apply(isWanted: (move: DrawMove) => boolean): void {
    for (const move of this.#proposals.filter(isWanted)) {
      // Once all that is in view has been paired otherwise, what lies beyond could only match by chance.
      const isWanting = this.#restOf(move.source).some((our) => this.#pairs.ours.isDrawn(our));
      if (!isWanting || !this.#tryMove(move.source, move.matrix)) continue;
      this.moves.push(move);
      const { object } = move.source.draw.label;
      for (const source of this.#loose.get(object) ?? []) this.#tryMove(source, move.matrix);
      this.#loose.delete(object);
    }
  }

  #restOf({ firstTriangle, endTriangle }: SourceDraw): number[] {
    const rest: number[] = [];
    for (let our = firstTriangle; our < endTriangle; our++) if (!this.#pairs.isFound[our]) rest.push(our);
    return rest;
  }

  #propose(source: SourceDraw, shapes: BoxGrid, staysNear: boolean): DrawMove[] {
    const pairs = this.#pairs;
    const { ours, theirs } = pairs;
    const drawn = this.#restOf(source).filter((our) => ours.isDrawn(our));
    if (drawn.length === 0) return [];
    const { center, radius } = sphereAround(ours.places.subarray(3 * source.firstVertex, 3 * source.endVertex));
    const anchors = drawn.sort((a, b) => ours.areas[b] - ours.areas[a]).slice(0, ANCHOR_COUNT);
    return anchors.flatMap((our) => {
      const corners = cornersOf(ours, our);
      const [first, second] = keyOf(ours, our, this.#usesUvs);
      const nearest: { their: number; distance: number }[] = [];
      shapes.search(first, second, MAX_TWINS, (their) => {
        const distance = distanceBetween(ours, our, theirs, their);
        const isNearer = nearest.length < NEAREST_COUNT || distance < nearest[NEAREST_COUNT - 1].distance;
        if (isNearer && theirs.sourceOf(their).isFlat === source.isFlat && this.#ordersOf(our, their).length > 0) {
          nearest.push({ their, distance });
          nearest.sort((a, b) => a.distance - b.distance).splice(NEAREST_COUNT);
        }
        return Visit.Next;
      });
      return nearest
        .flatMap(({ their }) =>
          this.#ordersOf(our, their).map((order) => {
            const matrix = mat4.multiply(
              frameOf(cornersOf(theirs, their)),
              mat4.inverse(frameOf(ORDERS[order].map((k) => corners[k]))),
            );
            return moveOf(source, matrix, center, radius);
          }),
        )
        .filter(
          ({ distance, shift }) =>
            distance > WORLD_TOLERANCE && distance < Infinity && (!staysNear || vec3.length(shift) <= radius),
        );
    });
  }

  /** Those in which two triangles have the same shape and show the same part of the same textures. */
  #ordersOf(our: number, their: number): number[] {
    const pairs = this.#pairs;
    const [ourSides, theirSides] = [sidesOf(cornersOf(pairs.ours, our)), sidesOf(cornersOf(pairs.theirs, their))];
    return [...ORDERS.keys()].filter(
      (order) =>
        ORDERS[order].every((ourCorner, k) => Math.abs(ourSides[ourCorner] - theirSides[k]) <= SHAPE_TOLERANCE) &&
        this.#isSameKind(our, their) &&
        pairs.differenceAtCorners(our, their, order).uv <= UV_TOLERANCE,
    );
  }

  /** Without a texture to tell them by, they must have the same state. */
  #isSameKind(our: number, their: number): boolean {
    const { hasSameTextures, layers, causes } = this.#pairs.comparisonOf(our, their);
    return hasSameTextures && (layers.length > 0 || causes.length === 0);
  }

  #tryMove(source: SourceDraw, matrix: Mat4): boolean {
    const pairs = this.#pairs;
    const rest = this.#moved.has(source) ? [] : this.#restOf(source);
    const found = new Map<number, readonly [our: number, order: number]>();
    const nine = new Float64Array(9);
    for (const our of rest) {
      readCorners(pairs.ours.corners, pairs.ours.places, our, nine);
      for (let at = 0; at < 9; at += 3) transformInto(nine, at, matrix, nine[at], nine[at + 1], nine[at + 2]);
      this.#index.search(
        nine,
        (their) => pairs.links[their] !== Link.None,
        (their, order) => {
          if (found.has(their) || !this.#isSameKind(our, their)) return false;
          // Here the index holds their triangles, so the order is the other way round.
          found.set(their, [our, ORDERS.findIndex((inverse) => inverse.every((k, i) => ORDERS[order][k] === i))]);
          return true;
        },
      );
    }
    const drawnCount = rest.filter((our) => pairs.ours.isDrawn(our)).length;
    // Any triangle fits the move that it proposed itself.
    const isOnlyTriangle = source.endTriangle - source.firstTriangle === 1;
    if (found.size < Math.max(isOnlyTriangle ? 1 : 2, MIN_SHARE * drawnCount)) return false;
    for (const [their, [our, order]] of found) pairs.link(our, their, Link.Moved, order);
    // The move may have taken the rest out of view, or turned it away.
    for (const our of rest) pairs.isFound[our] = 1;
    this.#moved.add(source);
    return true;
  }
}

function cornersOf({ corners, places }: Triangles, triangle: number): Vec3[] {
  return [0, 1, 2].map((k) => pointAt(places, corners[3 * triangle + k]));
}

/** The square of the distance between the sums of two triangles' corners, which orders them as their centres do. */
function distanceBetween(ours: Triangles, our: number, theirs: Triangles, their: number): number {
  let square = 0;
  for (let axis = 0; axis < 3; axis++) {
    let shift = 0;
    for (let k = 0; k < 3; k++) {
      shift +=
        theirs.places[3 * theirs.corners[3 * their + k] + axis] - ours.places[3 * ours.corners[3 * our + k] + axis];
    }
    square += shift * shift;
  }
  return square;
}

/** The side opposite each corner, as a share of the longest. */
function sidesOf(corners: readonly Vec3[]): number[] {
  const sides = [0, 1, 2].map((k) => vec3.distance(corners[(k + 1) % 3], corners[(k + 2) % 3]));
  const longest = Math.max(...sides);
  return sides.map((side) => side / longest);
}

const CENTER = [1, 1, 1];
const attributes = new Float64Array(ATTRIBUTE_COUNT);

/** Two numbers that a move leaves alone: the triangle's shape, mixed with the part of its first texture that it shows. */
function keyOf(triangles: Triangles, triangle: number, usesUvs: boolean): number[] {
  const sides = sidesOf(cornersOf(triangles, triangle)).sort(ascending);
  const layer = lookOf(triangles.sourceOf(triangle).draw).layers.find(({ isPlain }) => !isPlain);
  triangles.attributesAt(triangle, CENTER, attributes);
  // The odd offset keeps common coordinates away from where the remainder jumps.
  return [0, 1].map((i) => sides[i] + (usesUvs && layer ? mod(attributes[8 + layer.uvOffset + i] + 0.0137, 1) : 0));
}

function shapeIndexOf(triangles: Triangles, wanted: readonly number[], usesUvs: boolean): BoxGrid {
  const reach = SHAPE_TOLERANCE + UV_TOLERANCE;
  const grid = new BoxGrid(wanted.length, 2.5 * reach);
  for (const triangle of wanted.toReversed()) {
    const [first, second] = keyOf(triangles, triangle, usesUvs);
    grid.add(triangle, first - reach, second - reach, first + reach, second + reach);
  }
  return grid;
}

/** Two edges, a normal that grows as they do, and the first corner. */
function frameOf([a, b, c]: readonly Vec3[]): Mat4 {
  const [first, second] = [b, c].map((corner) => corner.map((value, i) => value - a[i]));
  const normal = cross(first, second);
  const size = Math.sqrt(vec3.length(normal));
  return fromAxes(
    first,
    second,
    normal.map((value) => value / size),
    a,
  );
}

function moveOf(source: SourceDraw, matrix: Mat4, center: Vec3, radius: number): DrawMove {
  const scale = Math.cbrt(mat4.determinant(matrix));
  // The sine is exact for small angles, where the cosine is not.
  const sine = Math.hypot(matrix[6] - matrix[9], matrix[8] - matrix[2], matrix[1] - matrix[4]) / scale;
  const angle = atan2(sine, (matrix[0] + matrix[5] + matrix[10]) / scale - 1);
  const shift = transformPoint(matrix, center).map((value, i) => value - center[i]);
  return { source, matrix, shift, angle, scale, distance: vec3.length(shift) + radius * (angle + Math.abs(scale - 1)) };
}
