import type { Box } from '../../core/geometry.ts';
import { clamp, type Vec3, vec3 } from '../../core/math.ts';
import type { Size } from '../../image/picture.ts';
import { type CameraPose, cameraAt, poseTowards } from './camera.ts';

export const DEFAULT_FLIGHT_SIZE: Size = { width: 1280, height: 720 };

// These follow fparkan's viewer, so that the same inputs fly the same path.
const RADIANS_PER_MOUSE_COUNT = 0.0025;
export const MOST_PITCH = 1.5;
const LONGEST_STEP_SECONDS = 0.1;
// These two are shares of a box's longest side, within bounds.
const CLEARANCE = { share: 0.005, least: 2, most: 8 };
const UNITS_A_SECOND = { share: 0.03, least: 4, most: 40 };
const SHIFT_FACTOR = 4;
const CTRL_FACTOR = 0.25;
const START_REACH_SHARE = 0.18;
const AIM_ABOVE_GROUND = 1.5;
/** Tried in turn, in steps of the reach, until one has ground under it. */
const START_OFFSETS = [
  [0, 0],
  [1, 1],
  [-1, 1],
  [1, -1],
  [-1, -1],
  [0, 1],
  [1, 0],
  [-1, 0],
  [0, -1],
];

export const FLIGHT_KEYS = ['W', 'S', 'A', 'D', 'E', 'Q', 'Shift', 'Ctrl'] as const;

export interface FlightInput {
  readonly keys: readonly (typeof FLIGHT_KEYS)[number][];
  /** Mouse counts, right and down. */
  readonly look: readonly number[];
}

export const NO_INPUT: FlightInput = { keys: [], look: [0, 0] };

/** What the camera can run into. */
export interface Obstacles {
  /** Of all terrain vertices. */
  readonly terrainBox: Box;
  /** Of the ground's triangles. */
  readonly surfaceBox: Box;
  /** Of terrain and objects. */
  readonly sceneBox: Box;
  groundHeight(x: number, y: number): number | null;
  isBlocked(from: Vec3, to: Vec3): boolean;
}

const longestSide = ({ min, max }: Box, axes: readonly number[]): number =>
  Math.max(...axes.map((i) => max[i] - min[i]));
const clampToBox = (point: readonly number[], { min, max }: Box): number[] =>
  [0, 1].map((i) => clamp(point[i], min[i], max[i]));
const scaledTo = (side: number, { share, least, most }: typeof CLEARANCE): number => clamp(share * side, least, most);
const clearanceIn = ({ terrainBox }: Obstacles): number => scaledTo(longestSide(terrainBox, [0, 1]), CLEARANCE);

/** South-west of the map's centre, just above the ground, looking at the centre. */
export function startPose(obstacles: Obstacles): CameraPose {
  const box = obstacles.terrainBox;
  const center = vec3.midpoint(box.min, box.max);
  const reach = START_REACH_SHARE * longestSide(box, [0, 1]);
  const first = clampToBox([center[0] - reach, center[1] - reach], box);
  for (const offset of START_OFFSETS) {
    const [x, y] = clampToBox([first[0] + reach * offset[0], first[1] + reach * offset[1]], box);
    const ground = obstacles.groundHeight(x, y);
    if (ground === null) continue;
    const position = [x, y, ground + clearanceIn(obstacles)];
    const aim = [center[0], center[1], (obstacles.groundHeight(center[0], center[1]) ?? ground) + AIM_ABOVE_GROUND];
    const { yaw, pitch } = poseTowards(position, aim);
    return { position, yaw, pitch: clamp(pitch, -MOST_PITCH, MOST_PITCH) };
  }
  // The map has a hole at every one of those places.
  return { position: [first[0], first[1], box.max[2] + clearanceIn(obstacles)], yaw: Math.PI / 4, pitch: 0 };
}

/** Turns, then moves. A building in the way takes the move back and leaves the turn. */
export function stepFlight(
  pose: CameraPose,
  input: FlightInput,
  deltaSeconds: number,
  obstacles: Obstacles,
): CameraPose {
  const turned = {
    position: pose.position,
    yaw: pose.yaw - RADIANS_PER_MOUSE_COUNT * input.look[0],
    pitch: clamp(pose.pitch - RADIANS_PER_MOUSE_COUNT * input.look[1], -MOST_PITCH, MOST_PITCH),
  };
  const held = (key: FlightInput['keys'][number]): number => Number(input.keys.includes(key));
  const { forward, right } = cameraAt(turned);
  const direction = vec3.addScaled([0, 0, held('E') - held('Q')], forward, held('W') - held('S'));
  vec3.addScaled(direction, right, held('D') - held('A'), direction);
  const boost = (held('Shift') ? SHIFT_FACTOR : 1) * (held('Ctrl') ? CTRL_FACTOR : 1);
  const speed = boost * scaledTo(longestSide(obstacles.sceneBox, [0, 1, 2]), UNITS_A_SECOND);
  const moved = vec3.addScaled(
    pose.position,
    vec3.normalize(direction),
    speed * clamp(deltaSeconds, 0, LONGEST_STEP_SECONDS),
  );

  const [x, y] = clampToBox(moved, obstacles.surfaceBox);
  const ground = obstacles.groundHeight(x, y);
  const position = [x, y, ground === null ? moved[2] : Math.max(moved[2], ground + clearanceIn(obstacles))];
  return vec3.equals(position, pose.position) || obstacles.isBlocked(pose.position, position)
    ? turned
    : { ...turned, position };
}
