/** A flight through views, each reached at its time. */
import { clamp, lerp, mod, type Vec3 } from '../../core/math.ts';
import { type Camera, type CameraPose, cameraAt, poseTowards } from './camera.ts';
import type { Waypoint } from './flight-script.ts';
import { orbitPose } from './framing.ts';
import { firstHit, occludersAlong } from './occluders.ts';
import { lensOf, type ResolvedView, type ViewContext, type ViewRequest, viewOf } from './view.ts';

/** A circle is flown through a key at least every so many degrees. */
const ARC_STEP = 5;
/** Between two keys, the path is searched for occluders in this many straight pieces. */
const PIECES_CHECKED = 8;

interface Key {
  readonly ms: number;
  readonly pose: CameraPose;
  /** What the camera keeps in the middle on its way here; null where it turns from one thing to another. */
  readonly follows: Vec3 | null;
  /** The number of the waypoint that it is, or leads to. */
  readonly waypoint: number;
}

export interface WaypointFlight extends Pick<ResolvedView, 'warnings' | 'notes'> {
  path(ms: number): Camera;
}

export function pathThrough(
  context: ViewContext,
  waypoints: readonly Waypoint[],
  given: Pick<ViewRequest, 'fov' | 'far'>,
  fileName: string,
): WaypointFlight {
  const views = waypoints.map(({ eye, lookAt, orbit, distance }, index) => {
    const place = { eye: eye ?? undefined, orbit: orbit ?? undefined, distance: distance ?? undefined };
    const request = { ...place, lookAt: lookAt ?? undefined, fov: given.fov, far: given.far };
    return viewOf(context, request, `${fileName}: waypoints.${index}`);
  });
  const keys = keysOf(waypoints, views);
  // One lens serves the whole flight, or the fog would come and go.
  const furthest = views.reduce((a, b) => (b.camera.far > a.camera.far ? b : a));
  const near = Math.min(...views.map(({ camera }) => camera.near));
  const lens = { ...lensOf({ fov: given.fov, far: furthest.camera.far }), near };

  const crossings = keys.slice(1).flatMap((key, before) => {
    const points = Array.from(
      { length: PIECES_CHECKED + 1 },
      (_, piece) => poseBetween(keys, before, piece / PIECES_CHECKED).position,
    );
    const reach = Math.max(...[0, 1, 2].map((axis) => Math.abs(points[PIECES_CHECKED][axis] - points[0][axis])));
    const nearby = occludersAlong(context.world.occluders, points[0], points[PIECES_CHECKED], reach);
    const [hit] = points.slice(1).flatMap((point, piece) => firstHit(nearby, points[piece], point) ?? []);
    return hit ? `${fileName}: on its way to waypoints.${key.waypoint} the camera passes through ${hit.name}` : [];
  });
  return {
    warnings: [...new Set([...views.flatMap(({ warnings }) => warnings), ...crossings])],
    notes: [...views.flatMap(({ notes }) => notes), ...furthest.fogNotes],
    path(ms) {
      const before = keys.findLastIndex((key, at) => at === 0 || key.ms <= ms);
      const after = keys.at(before + 1);
      const share = after && clamp((ms - keys[before].ms) / (after.ms - keys[before].ms), 0, 1);
      return cameraAt(share ? poseBetween(keys, before, share) : keys[before].pose, lens);
    },
  };
}

function keysOf(waypoints: readonly Waypoint[], views: readonly ResolvedView[]): Key[] {
  const keys: Key[] = [];
  for (const [waypoint, { camera, target, place }] of views.entries()) {
    const { durationMs, orbit } = waypoints[waypoint];
    const [startMs, earlier] = [keys.at(-1)?.ms ?? 0, waypoint > 0 ? views[waypoint - 1] : null];
    const follows = earlier?.target.center.every((value, i) => value === target.center[i]) ? target.center : null;
    const keyAt = (share: number, pose: CameraPose): Key => ({
      ms: startMs + share * (durationMs ?? 0),
      pose,
      follows,
      waypoint,
    });

    if (follows && earlier?.place && place) {
      const from = earlier.place;
      const turn = typeof orbit === 'number' ? place.orbit - from.orbit : shortestTurn(from.orbit, place.orbit, 360);
      const count = Math.ceil(Math.abs(turn) / ARC_STEP);
      for (let step = 1; step < count; step++) {
        const share = step / count;
        const elevation = lerp(from.elevation, place.elevation, share);
        const distance = lerp(from.distance, place.distance, share);
        keys.push(keyAt(share, orbitPose(follows, { orbit: from.orbit + share * turn, elevation, distance })));
      }
    }
    keys.push(keyAt(1, place ? orbitPose(target.center, place) : poseTowards(camera.eye, target.center)));
  }
  return keys;
}

function shortestTurn(from: number, to: number, fullTurn: number): number {
  return mod(to - from + fullTurn / 2, fullTurn) - fullTurn / 2;
}

/** `share` of the way from the key `before` to the next. */
function poseBetween(keys: readonly Key[], before: number, share: number): CameraPose {
  const [{ pose: from }, { pose: to, follows }] = [keys[before], keys[before + 1]];
  const position = [0, 1, 2].map((axis) => curveAt(keys, before, share, ({ pose }) => pose.position[axis]));
  if (follows) return poseTowards(position, follows);
  const eased = share * share * (3 - 2 * share);
  const yaw = from.yaw + eased * shortestTurn(from.yaw, to.yaw, 2 * Math.PI);
  return { position, yaw, pitch: lerp(from.pitch, to.pitch, eased) };
}

/** A monotone cubic: it passes the keys without a jolt, and never swings beyond two of them, as into the ground. */
function curveAt(keys: readonly Key[], before: number, t: number, read: (key: Key) => number): number {
  const slopeAfter = (at: number): number => {
    const first = clamp(at, 0, keys.length - 2);
    return (read(keys[first + 1]) - read(keys[first])) / (keys[first + 1].ms - keys[first].ms);
  };
  const spanMs = keys[before + 1].ms - keys[before].ms;
  const [start, end] = [before, before + 1].map((at) => {
    const [arriving, leaving] = [slopeAfter(at - 1), slopeAfter(at)];
    return arriving * leaving > 0 ? (2 * spanMs * arriving * leaving) / (arriving + leaving) : 0;
  });
  const straight = lerp(read(keys[before]), read(keys[before + 1]), t * t * (3 - 2 * t));
  return straight + t * (1 - t) * ((1 - t) * start - t * end);
}
