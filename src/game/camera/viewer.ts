/** Whose view a given camera is. The game does not put that into a capture. */
import { largestBy } from '../../core/collections.ts';
import { catchInputError } from '../../core/errors.ts';
import { acos, atan2, clamp, column, f32, type Mat4, mod, type Vec3, vec3 } from '../../core/math.ts';
import { numberText } from '../../core/wording.ts';
import { placementOf } from '../mission/ground-tilt.ts';
import type { Mission } from '../mission/mission.ts';
import { sphereOfObject } from '../mission/objects.ts';
import type { Rules } from '../rules.ts';
import { RADIANS_PER_DEGREE } from '../sample/corrections.ts';
import { posesAt } from '../sample/poses.ts';
import type { Viewer } from '../sample/sample-schema.ts';
import type { SampleOptions } from '../sample/sampler.ts';
import { objectsToHide } from '../sample/visibility.ts';
import type { Camera } from './camera.ts';
import type { Capture } from './capture.ts';
import { unitNamed } from './game-views.ts';
import { cameraRigOf, hasCamera, unitCamera } from './unit-camera.ts';

/** An eye this near to a camera point is taken to be at it. In the game, one was measured 0.13 from the hero's. */
const AT_CAMERA_POINT = 0.3;
/** How far outside a unit's sphere its camera may be. This only spares the reading of distant units' points. */
const BEYOND_SPHERE = 2;
/** Only a mod puts more in one place, and trying each costs a pass over the mission. */
const MAX_UNITS_TRIED = 16;
/** Less than these is the rounding of a capture, and moves nothing. */
const LEAST = { degrees: 0.01, shift: 0.002 };
/** Degrees between a capture's axes and those of the aimed unit, beyond which aiming does not explain the capture. */
const FREE_LOOK_DEGREES = 1;

interface ViewerSettings extends SampleOptions {
  readonly rules: Rules;
  readonly cockpit?: string;
  /** The scene clock at which the units are posed. */
  readonly sceneMs: number;
}

export interface FoundViewer {
  readonly viewer?: Viewer;
  readonly warnings: readonly string[];
  readonly notes: readonly string[];
}

const NOBODY: FoundViewer = { warnings: [], notes: [] };

/** `--cockpit` beats what the capture says, and only where neither says is the eye's place looked at. */
export function viewerOfCapture(mission: Mission, capture: Capture, options: ViewerSettings): FoundViewer {
  const { camera, viewer: said } = capture;
  if (options.cockpit !== undefined) return viewerByOption(mission, camera, options);
  if (said === 'none') return NOBODY;
  const object = said ? mission.objects.findIndex(({ name }) => name === said.name) : -1;
  const misfitOf = (viewer: Viewer): { distance: number; degrees: number } => {
    const own = cameraOfViewer(mission, viewer, options);
    const cosine = Math.min(vec3.dot(own.forward, camera.forward), vec3.dot(own.right, camera.right));
    return { distance: vec3.distance(own.eye, camera.eye), degrees: acos(clamp(cosine, -1, 1)) / RADIANS_PER_DEGREE };
  };
  if (said && object >= 0) {
    const viewer = { ...said, object };
    const distance = (said.isInside && catchInputError(() => misfitOf(viewer).distance)) || 0;
    const moved = `the capture is a view of ${said.name}, whose camera is now ${numberText(distance)} from the eye`;
    return { ...NOBODY, viewer, warnings: distance > AT_CAMERA_POINT ? [`${moved}; --cockpit brings it there`] : [] };
  }

  const viewer = options.rules['first-person'] === 'on' ? viewerAt(mission, camera, options) : undefined;
  if (!viewer) {
    const warning = `the capture is a view of ${said?.name}, which the mission lacks; --cockpit names another unit`;
    return { ...NOBODY, warnings: said ? [warning] : [] };
  }
  const { degrees } = misfitOf(viewer);
  const note = `the eye is at the camera of ${viewer.name}, so its cockpit is drawn, as if Shift was not held`;
  const turned = `the view is turned ${Math.round(degrees)}° from where ${viewer.name} can aim, as in free look`;
  return {
    viewer,
    warnings: degrees > FREE_LOOK_DEGREES ? [`${turned}; expect its cockpit elsewhere in a screenshot`] : [],
    notes: [`${note}; --cockpit none draws its body`],
  };
}

/** The unit that `--cockpit` names is brought to the camera, wherever it stood. */
export function viewerByOption(mission: Mission, camera: Camera, options: ViewerSettings): FoundViewer {
  const { cockpit = 'none' } = options;
  if (cockpit.trim().toLowerCase() === 'none') return NOBODY;
  const { object, notes } = unitNamed(mission, cockpit, '--cockpit');
  const [viewer] = seatings(mission, object, camera, options);
  const distance = vec3.length(viewer.shift);
  const moved = `--cockpit: ${viewer.name} is moved by ${numberText(distance)}, to the camera`;
  return { viewer, warnings: [], notes: [...notes, ...(distance > AT_CAMERA_POINT ? [moved] : [])] };
}

function viewerAt(mission: Mission, camera: Camera, options: ViewerSettings): Viewer | undefined {
  const units = [...mission.objects.keys()].filter((object) => hasCamera(mission.objects[object]));
  if (units.length === 0) return undefined;
  const hidden = new Set(objectsToHide(mission, options.hideObjects ?? []));
  const poses = posesAt(mission, options.sceneMs, options, new Set());
  const nearby = units.flatMap((object) => {
    const root = poses[object][0].at(0);
    if (!root || hidden.has(object)) return [];
    const { center, radius } = sphereOfObject(mission.objects[object], root, poses[object]);
    const distance = vec3.distance(center, camera.eye);
    return distance <= radius + BEYOND_SPHERE ? { object, distance } : [];
  });
  const nearest = nearby.sort((a, b) => a.distance - b.distance).slice(0, MAX_UNITS_TRIED);
  const viewers = nearest.flatMap(({ object }) => {
    // A camera that cannot be read is nobody's view, and must not cost this frame. `verify` reports it.
    const all = catchInputError(() => seatings(mission, object, camera, options));
    return all?.find(({ shift }) => vec3.length(shift) <= AT_CAMERA_POINT) ?? [];
  });
  return largestBy(viewers, ({ shift }) => -vec3.length(shift));
}

/** Two ways for a unit to have this view: aimed along it, or at rest while the player looks around. */
function seatings(mission: Mission, object: number, camera: Camera, options: ViewerSettings): Viewer[] {
  const unit = mission.objects[object];
  const seated = { object, name: unit.name, isInside: true, shift: [0, 0, 0] };
  const cameraWith = (aim: number[]): Camera => cameraOfViewer(mission, { ...seated, aim }, options);
  const placement = placementOf(unit, options.rules);
  const [from, to] = [cameraWith([0, 0]), camera].map(({ forward }) => anglesOf(forward, placement));
  const aimed = [mod(from[0] - to[0] + 180, 360) - 180, to[1] - from[1]];
  return [aimed.map((degrees) => (Math.abs(degrees) < LEAST.degrees ? 0 : f32(degrees))), [0, 0]].map((aim) => {
    const { eye } = cameraWith(aim);
    const shift = camera.eye.map((value, axis) => f32(value - eye[axis]));
    return { ...seated, aim, ...(vec3.length(shift) >= LEAST.shift && { shift }) };
  });
}

function cameraOfViewer(mission: Mission, viewer: Viewer, options: ViewerSettings): Camera {
  const { object } = viewer;
  const rig = cameraRigOf(mission, mission.objects[object]);
  return unitCamera(rig, posesAt(mission, options.sceneMs, { ...options, viewer }, new Set([object]))[object]);
}

/** The heading and the elevation of a direction in degrees, as a hull that may lean has them. */
function anglesOf(direction: Vec3, placement: Mat4): number[] {
  const [x, y, z] = [0, 1, 2].map((axis) => vec3.dot(direction, column(placement, axis)));
  return [atan2(y, x), atan2(z, Math.sqrt(x * x + y * y))].map((angle) => angle / RADIANS_PER_DEGREE);
}
