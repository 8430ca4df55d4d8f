/** Where a briefing's camera is at each moment. Read from the game, odd velocities included. */
import { cos, lerp, minus, sin, unit, type Vec3, vec3 } from '../../core/math.ts';
import type { Briefing, BriefingWaypoint } from '../formats/briefing.ts';
import type { Rules } from '../rules.ts';

type Tangent = Rules['briefing-tangent'];

export interface BriefingPose {
  readonly eye: Vec3;
  readonly target: Vec3;
  /** The frame is multiplied by 1 − fade. */
  readonly fade: number;
}

/** A waypoint's dwell, and the edge that leads out of it. */
interface Leg {
  readonly waypoint: BriefingWaypoint;
  readonly arrivalSeconds: number;
  /** The eye as the dwell ends. */
  readonly from: Vec3;
  readonly to: BriefingPose;
  readonly startVelocity: Vec3;
  readonly endVelocity: Vec3;
}

const STILL: Vec3 = [0, 0, 0];

const scaled = (vector: Vec3, factor: number): Vec3 => vector.map((value) => value * factor);
const between = (a: Vec3, b: Vec3, share: number): Vec3 => a.map((value, axis) => lerp(value, b[axis], share));

/** The pose by the seconds since the briefing began. After its end, the last pose stays. */
export function briefingPath({ waypoints }: Briefing, tangent: Tangent): (seconds: number) => BriefingPose {
  const legs: Leg[] = [];
  let [arrivalSeconds, velocity] = [0, STILL];
  for (const [index, waypoint] of waypoints.entries()) {
    const { wait, dwellSeconds, edge, edgeSeconds } = waypoint;
    const from = dwellingEye(waypoint, dwellSeconds);
    const [next, afterNext] = [waypoints.at(index + 1), waypoints.at(index + 2)];
    const to = next ?? { ...waypoint, eye: from };
    const startVelocity = wait === 'flyaround' ? orbitVelocity(waypoint, from) : velocity;
    const endVelocity = next ? arrivalVelocity(from, edgeSeconds, next, afterNext, tangent) : STILL;
    legs.push({ waypoint, arrivalSeconds, from, to, startVelocity, endVelocity });

    // The game leaves a straight edge with its speed on all three axes, and a spline with its velocity times its length.
    const speed = vec3.distance(to.eye, from) / edgeSeconds;
    velocity = { linear: [speed, speed, speed], jump: STILL, spline: scaled(endVelocity, edgeSeconds) }[edge];
    arrivalSeconds += dwellSeconds + edgeSeconds;
  }
  return (seconds) => {
    const leg = legs.findLast((each) => each.arrivalSeconds <= seconds) ?? legs[0];
    return poseOn(leg, seconds - leg.arrivalSeconds);
  };
}

function dwellingEye({ eye, target, wait, angularSpeed }: BriefingWaypoint, seconds: number): Vec3 {
  if (wait !== 'flyaround') return eye;
  const [[x, y], angle] = [minus(eye, target), angularSpeed * seconds];
  return [target[0] + x * cos(angle) - y * sin(angle), target[1] + x * sin(angle) + y * cos(angle), eye[2]];
}

function orbitVelocity({ target, angularSpeed }: BriefingWaypoint, eye: Vec3): Vec3 {
  const [x, y] = minus(eye, target);
  return [-angularSpeed * y, angularSpeed * x, 0];
}

/** With which a spline of so many seconds arrives at `next`. */
function arrivalVelocity(
  from: Vec3,
  edgeSeconds: number,
  next: BriefingWaypoint,
  afterNext: BriefingWaypoint | undefined,
  tangent: Tangent,
): Vec3 {
  if (next.wait === 'flyaround') return orbitVelocity(next, next.eye);
  if (next.wait !== 'continuous' || next.edge === 'jump') return STILL;
  const [arriving, bothSeconds] = [minus(next.eye, from), edgeSeconds + next.edgeSeconds];
  if (tangent === 'edge') return next.edge === 'spline' ? scaled(arriving, 1 / bothSeconds) : STILL;
  if (!afterNext) return STILL;
  const leaving = minus(afterNext.eye, next.eye);
  if (next.edge === 'linear') return scaled(leaving, 1 / next.edgeSeconds);
  const bisector = unit(between(unit(arriving) ?? STILL, unit(leaving) ?? STILL, 0.5)) ?? STILL;
  return scaled(bisector, (vec3.length(arriving) + vec3.length(leaving)) / bothSeconds);
}

function poseOn({ waypoint, from, to, startVelocity, endVelocity }: Leg, seconds: number): BriefingPose {
  const { target, dwellSeconds, edge, edgeSeconds, fadeSeconds } = waypoint;
  const fadeShare = fadeSeconds > 0 ? Math.min(1, seconds / fadeSeconds) : 1;
  const fade = edge === 'jump' ? waypoint.fade : lerp(waypoint.fade, to.fade, fadeShare);
  if (seconds < dwellSeconds) return { eye: dwellingEye(waypoint, seconds), target, fade };

  const u = Math.min(1, (seconds - dwellSeconds) / edgeSeconds);
  if (edge === 'linear') return { eye: between(from, to.eye, u), target: between(target, to.target, u), fade };
  if (edge === 'jump') {
    if (u < 0.5) return { eye: from, target, fade: lerp(fade, 1, 2 * u) };
    return { eye: to.eye, target: to.target, fade: lerp(1, to.fade, 2 * u - 1) };
  }
  // A cubic Hermite spline.
  const eased = u * u * (3 - 2 * u);
  const eye = between(from, to.eye, eased).map(
    (value, axis) => value + edgeSeconds * u * (1 - u) * ((1 - u) * startVelocity[axis] - u * endVelocity[axis]),
  );
  return { eye, target: between(target, to.target, eased), fade };
}
