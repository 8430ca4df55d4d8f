/**
 * Finds a convention that the writer of a draw list has mistaken: the axes, the order of a matrix, the direction of y or
 * of depth, or the winding. Each guess is tested on a sample of vertices, and told only if it holds.
 */
import { largestBy } from '../../../core/collections.ts';
import { type Mat4, mat4, pointAt, transformPoint, type Vec3 } from '../../../core/math.ts';
import { numberText } from '../../../core/wording.ts';
import type { View } from '../../frame.ts';
import { omits } from '../../unstated.ts';
import { Link, ORDERS, type TrianglePairs } from './pairs.ts';
import { WORLD_TOLERANCE } from './same-corners.ts';
import type { SourceDraw, Triangles } from './triangles.ts';

const MAX_SAMPLES = 300;
/** The share of the samples for which a guess must hold. */
const MIN_SHARE = 0.5;
/** Less for a place in the world, since an engine may list a whole map of which our frame holds what is in view. */
const MIN_HIT_SHARE = 0.05;
/** In clip space, which is 2 across: about a pixel. */
const CLIP_TOLERANCE = 2e-3;
/** Coarse enough that few vertices lie so near the edge of a cell that rounding takes them out of it. */
const CELL = 10 * WORLD_TOLERANCE;

export function mistakenConventionOf(pairs: TrianglePairs, isProjected: boolean): string | undefined {
  const { theirs, links } = pairs;
  const solid = sampleOf(theirs.count, (their) => !theirs.sourceOf(their).isFlat || links[their] === Link.None);
  const paired = solid.filter((their) => links[their] === Link.Same);
  // Another world with its own camera draws the same picture, and is no mistake.
  if (isProjected) return windingMistake(pairs);
  const placement = paired.length > MIN_SHARE * solid.length ? undefined : placementMistake(pairs, solid);
  return placement ?? cameraMistake(pairs) ?? windingMistake(pairs);
}

function sampleOf(count: number, isWanted: (triangle: number) => boolean): number[] {
  const wanted = [...Array(count).keys()].filter(isWanted);
  return wanted.filter((_, at) => at % Math.ceil(wanted.length / MAX_SAMPLES) === 0);
}

function holdsForMost<Sample>(samples: readonly Sample[], test: (sample: Sample) => boolean): boolean {
  return samples.filter(test).length > MIN_SHARE * samples.length;
}

interface DrawVertex {
  readonly source: SourceDraw;
  /** Before the draw's `world`. */
  readonly position: Vec3;
}

function firstCornerOf(triangles: Triangles, triangle: number): DrawVertex {
  const source = triangles.sourceOf(triangle);
  return { source, position: pointAt(source.draw.positions, triangles.corners[3 * triangle] - source.firstVertex) };
}

const placeOf = ({ source, position }: DrawVertex): Vec3 => transformPoint(source.draw.world, position);

type Guess = readonly [text: string, place: (corner: DrawVertex) => Vec3];

/** The 47 other ways to name and turn the three axes. */
const AXIS_GUESSES = ORDERS.flatMap((order) =>
  [0, 1, 2, 3, 4, 5, 6, 7].map((negated): Guess => {
    const signs = [1, 2, 4].map((bit) => (negated & bit ? -1 : 1));
    const formula = order.map((axis, i) => (signs[i] < 0 ? '-' : '') + 'xyz'[axis]).join(', ');
    return [
      `its axes are not the game's, which are right-handed with z up: write each (x, y, z) of its world as (${formula})`,
      (corner) => order.map((axis, i) => signs[i] * placeOf(corner)[axis]),
    ];
  }),
).slice(1);

const PLACEMENT_GUESSES: readonly Guess[] = [
  [
    'most of its positions are in the world already, and its world matrices take them out of place',
    ({ position }) => position,
  ],
  ...AXIS_GUESSES,
];

function placementMistake({ ours, theirs }: TrianglePairs, samples: readonly number[]): string | undefined {
  // The odd offset keeps round coordinates away from the edges of cells.
  const cellOf = (point: Vec3): string => point.map((value) => Math.floor(value / CELL + 0.37)).join();
  const cells = new Set<string>();
  for (let vertex = 0; vertex < ours.places.length / 3; vertex++) cells.add(cellOf(pointAt(ours.places, vertex)));
  const corners = samples.map((their) => firstCornerOf(theirs, their));
  const hitsOf = (place: Guess[1]): number => corners.filter((corner) => cells.has(cellOf(place(corner)))).length;
  const hits = PLACEMENT_GUESSES.map(([, place]) => hitsOf(place));
  const most = Math.max(...hits);
  return most > 2 * hitsOf(placeOf) + MIN_HIT_SHARE * corners.length
    ? PLACEMENT_GUESSES[hits.indexOf(most)][0]
    : undefined;
}

/** x, y and depth, divided by w. */
function projected(m: Mat4, [x, y, z]: Vec3): Vec3 {
  const [w, ...rest] = [3, 0, 1, 2].map((row) => m[row] * x + m[4 + row] * y + m[8 + row] * z + m[12 + row]);
  return rest.map((value) => value / w);
}

/**
 * Where the worlds agree: how their projection differs from ours. The samples are our own vertices, since under a wrong
 * matrix none of theirs may be in view. The main view of each side is the one with the most triangles.
 */
function cameraMistake({ ours, theirs }: TrianglePairs): string | undefined {
  const [ourView, theirView] = [ours, theirs].map(mainViewOf);
  if (!ourView || !theirView) return undefined;
  const isSeen = (our: number): boolean =>
    ours.areas[our] > 0 && !ours.isCut[our] && ours.sourceOf(our).draw.view === ourView;
  const points = sampleOf(ours.count, isSeen).map((our) => placeOf(firstCornerOf(ours, our)));
  const fits = (matrix: Mat4, scales: readonly number[]): boolean =>
    holdsForMost(points, (point) => {
      const [our, their] = [projected(ourView.clipFromWorld, point), projected(matrix, point)];
      return scales.every((scale, i) => Math.abs(scale * our[i] - their[i]) <= CLIP_TOLERANCE);
    });
  const matrix = theirView.clipFromWorld;
  if (fits(matrix, [1, 1])) {
    const isReversed = holdsForMost(
      points,
      (point) => projected(matrix, point)[2] < 0.5 && projected(ourView.clipFromWorld, point)[2] > 0.9,
    );
    return isReversed
      ? 'its depth is reversed: clipFromWorld must give 0 at the near plane and 1 at the far one'
      : undefined;
  }
  if (fits([...mat4.transpose(matrix)], [1, 1]))
    return 'its clipFromWorld is transposed: numbers 12 to 15, counted from 0, must be those that are added';
  if (fits(matrix, [1, -1])) return "its picture is upside down: y points up in clip space, unlike Vulkan's";
  if (fits(matrix, [-1, 1])) return 'its picture is mirrored: the right of the camera is forward × up';
  const [, , right, bottom] = ours.draws[0].window;
  const zoom = right / bottom;
  return fits(matrix, [zoom, zoom])
    ? `its field of view is the vertical one: fov is the horizontal angle, whose half has a tangent ${numberText(zoom)} times as large`
    : undefined;
}

function mainViewOf({ draws }: Triangles): View | undefined {
  const counts = new Map<View, number>();
  for (const { draw } of draws) counts.set(draw.view, (counts.get(draw.view) ?? 0) + draw.indices.length);
  return largestBy([...counts], ([, count]) => count)?.[0];
}

function windingMistake({ ours, theirs, links, partners }: TrianglePairs): string | undefined {
  const culls = ({ draw }: SourceDraw): boolean => draw.pipeline.cull !== 'none' && !omits(draw, 'cull');
  const culled = sampleOf(
    theirs.count,
    (their) =>
      links[their] === Link.Same &&
      Math.min(theirs.areas[their], ours.areas[partners[their]]) > 0 &&
      culls(theirs.sourceOf(their)) &&
      culls(ours.sourceOf(partners[their])),
  );
  return holdsForMost(culled, (their) => theirs.isDrawn(their) !== ours.isDrawn(partners[their]))
    ? 'it culls the front faces: cull names the winding that is dropped, as it is seen in the picture'
    : undefined;
}
