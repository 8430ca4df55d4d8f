/** Finds a place from which a target fills the picture and nothing hides it. */
import { largestBy, mostOf, sumOf } from '../../core/collections.ts';
import { clamp, cos, sin, tan, type Vec3, vec3 } from '../../core/math.ts';
import type { Size } from '../../image/picture.ts';
import { type Camera, type CameraPose, cameraAt, USUAL_LENS } from './camera.ts';
import { firstHit, isBlocked, isUnderground, type Occluder, occludersAlong, type World } from './occluders.ts';
import type { Probe, Target } from './targets.ts';

/** From the south-east, where the sun stands in the morning. */
const USUAL_ORBIT = 60;
/** Degrees, tried in this order. */
const ORBIT_TURNS = [0, -30, 30, -60, 60, -90, 90, -120, 120, -150, 150, 180];
const ELEVATIONS = [20, 35, 10, 50, 2, 70];
/** Of the picture's width or height. */
const FILLED_SHARE = 0.9;
/** A place this close to perfect, or to the best there is, beats any that is tried after it. */
const GOOD_ENOUGH = 0.96;
/** A view that shows less than this share of the most that the target can show is too nearly edge-on. */
const LEAST_FACING = 0.55;
/** With a nearer plane than this, distant surfaces show through each other. */
const NEAREST_PLANE = 0.01;

/** A camera is kept while it shows this much of what a new one would: a crate in the way may cost less, a wall more. */
const KEPT_SHARE = 0.75;
/** It is also kept only while it is at most this much nearer or further than a new one. */
const KEPT_DISTANCE_RATIO = 1.5;

const radians = (degrees: number): number => (degrees * Math.PI) / 180;

/** Where a camera stands around its target. */
export interface Orbit {
  /** Degrees: at 0 it stands to the south (−Y) and looks north, and at 90 it stands to the east (+X). */
  readonly orbit: number;
  /** Degrees above the horizontal. */
  readonly elevation: number;
  readonly distance: number;
}

/** What is given is kept exactly, and the rest is chosen. */
export interface FramingRequest extends Partial<Orbit> {
  readonly fov: number;
  readonly size: Size;
}

export function orbitPose(center: Vec3, { orbit, elevation, distance }: Orbit): CameraPose {
  const [yaw, pitch] = [radians(orbit + 90), -radians(elevation)];
  const forward = [cos(pitch) * cos(yaw), cos(pitch) * sin(yaw), sin(pitch)];
  return { position: center.map((value, axis) => value - distance * forward[axis]), yaw, pitch };
}

/** The game's own, unless that would cut into a tiny target. */
export function nearPlaneAt(distance: number): number {
  return clamp(distance / 4, NEAREST_PLANE, USUAL_LENS.near);
}

export function radiusOf({ center, outline }: Target): number {
  return mostOf(outline, (point) => vec3.distance(point, center));
}

export function frameTarget(world: World, target: Target, request: FramingRequest): Orbit {
  const orbits = request.orbit === undefined ? ORBIT_TURNS.map((turn) => USUAL_ORBIT + turn) : [request.orbit];
  const elevations = new Set([target.elevation ?? ELEVATIONS[0], ...ELEVATIONS]);
  const sides = (request.elevation === undefined ? [...elevations] : [request.elevation]).flatMap((elevation) =>
    orbits.map((orbit) => {
      const axes = cameraAt(orbitPose(target.center, { orbit, elevation, distance: 0 }));
      const distance = request.distance ?? fittingDistance(target, axes, request);
      return { place: { orbit, elevation, distance }, facing: facingOf(target, axes.forward) };
    }),
  );
  if (target.probes.length === 0) return sides[0].place;
  const mostFacing = Math.max(...sides.map(({ facing }) => facing));
  const reach = Math.max(radiusOf(target), ...sides.map(({ place }) => place.distance)) + 1;
  const nearby = occludersAlong(occludersOf(world, target), target.center, target.center, reach);

  const tried: { place: Orbit; score: number }[] = [];
  // Every side is tried from afar before any is tried from closer up.
  for (const isCloser of request.distance === undefined ? [false, true] : [false]) {
    for (const side of sides) {
      const place = isCloser ? beforeFirstOccluder(nearby, target, side.place) : side.place;
      if (!place || isUnderground(world, orbitPose(target.center, place).position)) continue;
      const facing = mostFacing > 0 ? Math.min(1, side.facing / (LEAST_FACING * mostFacing)) : 1;
      const score =
        facing * shareShown(nearby, target, cameraAt(orbitPose(target.center, place)), request, place.distance);
      if (score >= GOOD_ENOUGH) return place;
      tried.push({ place, score });
    }
  }
  const best = Math.max(...tried.map(({ score }) => score));
  return (tried.find(({ score }) => score >= GOOD_ENOUGH * best) ?? sides[0]).place;
}

/** Whether an `earlier` camera still shows a target nearly as well as the `best` one, and about as large. */
export function stillShows(world: World, target: Target, earlier: Camera, best: Camera, size: Size): boolean {
  const [distance, bestDistance] = [earlier, best].map(({ eye }) => vec3.distance(eye, target.center));
  const ratio = distance / bestDistance;
  if (ratio > KEPT_DISTANCE_RATIO || ratio < 1 / KEPT_DISTANCE_RATIO || isUnderground(world, earlier.eye)) return false;
  const nearby = occludersOf(world, target);
  const [share, bestShare] = [earlier, best].map((camera) =>
    shareShown(nearby, target, camera, { fov: camera.fov, size }),
  );
  return share > 0 && share >= KEPT_SHARE * bestShare && earlier.far >= KEPT_SHARE * best.far;
}

/** The share of a target that nothing hides from `eye`, and what hides the most of the rest. */
export function sightOf(world: World, target: Target, eye: Vec3): { share: number; blocker: string | undefined } {
  const between = occludersAlong(occludersOf(world, target), eye, target.center, radiusOf(target));
  const blockers = target.probes.flatMap(({ point }) => firstHit(between, eye, point)?.name ?? []);
  return {
    share: 1 - blockers.length / Math.max(1, target.probes.length),
    blocker: largestBy(blockers, (name) => blockers.filter((other) => other === name).length),
  };
}

function occludersOf({ occluders }: World, { objects }: Target): Occluder[] {
  return occluders.filter(({ object }) => object === null || !objects.has(object));
}

/** How far ahead a point must lie to be in the picture, less how far ahead it lies. */
function depthLacking(point: Vec3, camera: Camera, { fov, size }: FramingRequest, filledShare: number): number {
  const offset = vec3.subtract(point, camera.eye);
  const across = Math.abs(vec3.dot(offset, camera.right));
  const upwards = (Math.abs(vec3.dot(offset, camera.up)) * size.width) / size.height;
  return Math.max(across, upwards) / (filledShare * tan(fov / 2)) - vec3.dot(offset, camera.forward);
}

/** `atCenter` stands in the target's centre, and is moved back from there. */
function fittingDistance(target: Target, atCenter: Camera, request: FramingRequest): number {
  const fitting = mostOf(target.outline, (point) => depthLacking(point, atCenter, request, FILLED_SHARE));
  // A wide lens would otherwise stand within the target, or cut it with the near plane.
  const inFront = mostOf(target.outline, (point) => vec3.dot(vec3.subtract(atCenter.eye, point), atCenter.forward));
  return Math.max(fitting, 1.5 * inFront, 4 * NEAREST_PLANE);
}

/** How much of the target's surface is turned towards a camera that looks along `forward`. */
function facingOf({ probes }: Target, forward: Vec3): number {
  return sumOf(probes, ({ normal, isTwoSided }: Probe) => {
    const cosine = normal ? -vec3.dot(normal, forward) : 1;
    return isTwoSided ? Math.abs(cosine) : Math.max(0, cosine);
  });
}

/** The same side, but in front of the first thing in the way, such as the wall of a room. Null where nothing is. */
function beforeFirstOccluder(occluders: readonly Occluder[], target: Target, place: Orbit): Orbit | null {
  const { position } = orbitPose(target.center, place);
  // A bare point may lie on a surface, and its one probe lies just above that.
  const hit = firstHit(occluders, target.probes.length === 1 ? target.probes[0].point : target.center, position);
  const distance = hit && Math.min(0.8 * hit.share * place.distance, hit.share * place.distance - USUAL_LENS.near);
  return distance && distance > 0 ? { ...place, distance } : null;
}

/** The share of the probes that are in sight and, unless the user chose the distance, in the picture. */
function shareShown(
  occluders: readonly Occluder[],
  target: Target,
  camera: Camera,
  request: FramingRequest,
  distance: number = vec3.distance(camera.eye, target.center),
): number {
  const clearance = 2 * nearPlaneAt(distance);
  const between = occludersAlong(occluders, camera.eye, target.center, radiusOf(target) + clearance);
  // The near plane would cut open whatever lies this close to the eye.
  const isCramped = [camera.right, camera.up].some((axis) =>
    isBlocked(between, vec3.addScaled(camera.eye, axis, -clearance), vec3.addScaled(camera.eye, axis, clearance)),
  );
  const isFramed = (point: Vec3): boolean =>
    request.distance !== undefined || depthLacking(point, camera, request, 1) <= 0;
  const shown = target.probes.filter(({ point }) => isFramed(point) && !isBlocked(between, camera.eye, point));
  // Among views that lose as much, the one that crops the least of the outline is the best.
  const framed = target.outline.filter(isFramed).length / target.outline.length;
  const inSight = target.probes.length > 0 ? shown.length / target.probes.length : framed;
  return (isCramped ? 0.5 : 1) * (0.8 + 0.2 * framed) * inSight;
}
