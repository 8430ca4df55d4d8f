/** From what the user asked to see, to a camera. */
import { InputError } from '../../core/errors.ts';
import { clamp, f32, type Vec3, vec3 } from '../../core/math.ts';
import { listText, numberText, percentText } from '../../core/wording.ts';
import { objectsNamed } from '../../frame/object-names.ts';
import type { Size } from '../../image/picture.ts';
import type { Mission } from '../mission/mission.ts';
import { namesOf } from '../mission/objects.ts';
import { valuesAt } from '../sample/atmosphere.ts';
import { environmentClocks, type Timeline } from '../sample/clocks.ts';
import { posesAt } from '../sample/poses.ts';
import type { SampleOptions } from '../sample/sampler.ts';
import { objectsToHide } from '../sample/visibility.ts';
import { type Camera, cameraAt, type Lens, poseTowards, USUAL_LENS } from './camera.ts';
import { frameTarget, nearPlaneAt, type Orbit, orbitPose, radiusOf, sightOf } from './framing.ts';
import { isUnderground, type World, worldOf } from './occluders.ts';
import { baseTarget, mapTarget, objectTarget, pointTarget, type Target, waterTarget } from './targets.ts';

/** Narrow enough to look like a map, and below the 0.5 radians from which the game draws distant ground coarsely. */
const TOP_DOWN_FOV = f32(0.45);
/** From high above, the depth buffer needs a near plane that moves out with the eye. */
const TOP_DOWN_NEAR_SHARE = 0.01;
const LEAST_SHARE_IN_SIGHT = 0.75;
const FAR_STEP = 50;

export interface ViewRequest {
  /** An object's name, or a point. */
  readonly lookAt?: string | readonly number[];
  readonly orbit?: number;
  readonly distance?: number;
  readonly eye?: readonly number[];
  readonly topDown?: boolean;
  /** Horizontal, in radians. */
  readonly fov?: number;
  readonly far?: number;
}

/** What a view is made for. */
export interface ViewContext {
  readonly world: World;
  readonly size: Size;
  /** The phase of the day, which decides how far one sees. */
  readonly atmosphereSeconds: number;
}

/** For a run whose frames are at `timeline`. Views are framed on its first frame. */
export function viewContextOf(mission: Mission, size: Size, timeline: Timeline, options: SampleOptions): ViewContext {
  const [sceneMs] = timeline.frameTimesMs;
  const sources = { capture: null, atmosphereSeconds: options.atmosphereSeconds, warmUpMs: timeline.warmUpMs };
  return {
    world: worldOf(mission, posesAt(mission, sceneMs, options), objectsToHide(mission, options.hideObjects ?? [])),
    size,
    atmosphereSeconds: environmentClocks(sources, mission.sky?.schedule.startSeconds ?? 0, sceneMs).atmosphereSeconds,
  };
}

export interface ResolvedView {
  readonly camera: Camera;
  readonly target: Target;
  /** Null when the eye was given. */
  readonly place: Orbit | null;
  readonly warnings: readonly string[];
  readonly notes: readonly string[];
  /** Says that the fog was moved unasked, if it was. */
  readonly fogNotes: readonly string[];
}

/** With nothing asked for, it shows the base. `where` names what gave `lookAt`, for messages. */
export function viewOf(context: ViewContext, request: ViewRequest, where: string = '--look-at'): ResolvedView {
  const { world } = context;
  const { lookAt, topDown } = request;
  if (lookAt === undefined) return viewOfTarget(context, topDown ? mapTarget(world) : baseTarget(world), request);

  const { target, notes } =
    typeof lookAt === 'string' ? namedTarget(world, lookAt, where) : { target: pointTarget(world, lookAt), notes: [] };
  const view = viewOfTarget(context, target, request);
  const { share, blocker } = sightOf(world, target, view.camera.eye);
  const amount = share === 0 ? 'nothing' : `only ${percentText(share)}`;
  const isHidden = share < LEAST_SHARE_IN_SIGHT && target.name !== 'water';
  const warnings = isHidden ? [`${where}: ${amount} of ${target.name} is in sight; ${blocker} is in the way`] : [];
  return { ...view, warnings: [...view.warnings, ...warnings], notes };
}

function namedTarget(world: World, text: string, where: string): { target: Target; notes: string[] } {
  const { objects, terrain } = world.mission;
  const named = [...objects.map(namesOf), ...(terrain.waterBox ? [{ name: 'water' }] : [])];
  const [first, ...others] = objectsNamed(named, text, where);
  const { name } = named[first];
  const target = first < objects.length ? objectTarget(world, first) : waterTarget(world);
  if (!target) throw new InputError(`${where}: all of this map's water lies under the ground`);
  const rest = listText(others.map((index) => named[index].name));
  return { target, notes: others.length > 0 ? [`${where}: looking at ${name}; "${text}" also names ${rest}`] : [] };
}

export function viewOfTarget(
  context: ViewContext,
  target: Target,
  request: ViewRequest & Partial<Orbit>,
): ResolvedView {
  const { world, size } = context;
  const { eye, topDown, lookAt } = request;
  const fov = f32(request.fov ?? (topDown ? TOP_DOWN_FOV : USUAL_LENS.fov));
  const fromAbove = topDown && { elevation: 90, orbit: request.orbit ?? 0 };
  const place = eye ? null : frameTarget(world, target, { ...request, ...fromAbove, fov, size });
  const pose = place ? orbitPose(target.center, place) : poseTowards([...(eye as Vec3)], target.center);
  const distance = place?.distance ?? vec3.distance(pose.position, target.center);
  if (distance === 0) throw new InputError('the eye stands on the very point that it is to look at');

  // An eye alone asks for what the game shows from there, and no target has to be within reach.
  const needsReach = place !== null || lookAt !== undefined;
  if (needsReach && request.far !== undefined && request.far <= distance) {
    throw new InputError(`--far ${request.far} ends before ${target.name}, which is ${Math.ceil(distance)} away`);
  }
  const far = request.far ?? (needsReach ? farToShow(context, target, distance, topDown) : USUAL_LENS.far);
  const near = Math.max(nearPlaneAt(distance), topDown ? TOP_DOWN_NEAR_SHARE * distance : 0);
  const lens = { ...lensOf({ fov, far }), near: f32(near), ...(topDown && { fogScale: 0 }) };
  const isMoved = request.far === undefined && far > USUAL_LENS.far && !topDown;
  const fogNotes = isMoved
    ? [`the fog is moved back, as by --far ${far}, so that it does not hide ${target.name}`]
    : [];
  const fault = faultOfPlace(world, pose.position, far);
  const warnings = fault ? [`the camera at ${pose.position.map(numberText).join(',')} ${fault}`] : [];
  return { camera: cameraAt(pose, lens), target, place, warnings, notes: [], fogNotes };
}

/** Why a camera at `eye` may show an empty picture. */
function faultOfPlace(world: World, eye: Vec3, far: number): string | null {
  if (isUnderground(world, eye)) return 'is under the ground';
  const { min, max } = world.mission.terrain.box;
  const nearest = eye.map((value, axis) => clamp(value, min[axis], max[axis]));
  if (vec3.distance(eye, nearest) <= far) return null;
  const [from, to] = [min, max].map(([x, y]) => `${Math.round(x)},${Math.round(y)}`);
  return `is too far from the map to see it; the map reaches from ${from} to ${to}`;
}

/** The game's fog is complete by its far plane, so a longer view takes the fog along. */
export function lensOf({ fov = USUAL_LENS.fov, far = USUAL_LENS.far }: ViewRequest): Lens {
  const fogScale = f32(far / USUAL_LENS.far);
  return { near: USUAL_LENS.near, far: f32(far), fov: f32(fov), ...(fogScale > 1 && { fogScale }) };
}

/** The game's far plane, unless that cuts the target or its fog takes more than half of the target's colour. */
function farToShow(
  { world, atmosphereSeconds }: ViewContext,
  target: Target,
  distance: number,
  topDown?: boolean,
): number {
  const { sky, terrain } = world.mission;
  const { fogStart = 0, fogEnd = 0 } = sky && !topDown ? valuesAt(sky.schedule, atmosphereSeconds) : {};
  // Fog grows with the square of the distance, and its range is given in shares of the far plane.
  const clearOfFog =
    fogEnd > Math.abs(fogStart) ? distance / Math.sqrt((fogStart * fogStart + fogEnd * fogEnd) / 2) : 0;
  const depth = topDown ? target.center[2] - terrain.box.min[2] + 1 : 0;
  const needed = Math.max(distance + Math.max(radiusOf(target), depth), Math.min(clearOfFog, 100 * distance));
  return Math.max(USUAL_LENS.far, FAR_STEP * Math.ceil(needed / FAR_STEP));
}
