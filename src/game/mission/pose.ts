import { sumOf } from '../../core/collections.ts';
import { acos, cos, f32, fromAxes, lerp, type Mat4, mat4, roundHalfEven, sin, type Vec3 } from '../../core/math.ts';
import type { Animation, Mesh, MeshNode, PoseKey } from '../formats/msh.ts';

type Pose = Pick<PoseKey, 'translation' | 'rotation'>;

const REST: Pose = { translation: [0, 0, 0], rotation: [1, 0, 0, 0] };
/** Rotations this close blend linearly, as in the game. */
const NEARLY_PARALLEL = 1e-5;

/** A node's pose in its parent's space at `time`, counted in frames. */
export function localMatrix(mesh: Animation, node: MeshNode, time: number): Mat4 {
  const { translation, rotation } = poseAt(mesh, node, time);
  return poseMatrix(rotation, translation);
}

/** From a rotation w, x, y, z as the game stores it. */
export function poseMatrix([w, x, y, z]: readonly number[], translation: Vec3): Mat4 {
  // The transpose of the textbook matrix, and not normalised: an all-zero quaternion gives the identity.
  return fromAxes(
    [1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)],
    [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)],
    [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)],
    translation,
  );
}

function poseAt({ keys, frameMap, frameCount }: Animation, node: MeshNode, time: number): Pose {
  if (keys.length === 0) return REST;
  const frame = roundHalfEven(time - 0.5);
  const isMapped = node.mapStart !== null && frame >= 0 && frame < frameCount;
  const key = isMapped ? frameMap[node.mapStart + frame] : node.lastKey;
  // The key after a node's last belongs to the next node.
  if (key >= node.lastKey) return keys[node.lastKey];
  const [from, to] = [keys[key], keys[key + 1]];
  if (time === from.time || from.time === to.time) return from;
  if (time === to.time) return to;
  return blend(from, to, (time - from.time) / (to.time - from.time));
}

function blend(from: Pose, to: Pose, share: number): Pose {
  const dot = sumOf(from.rotation, (value, i) => value * to.rotation[i]);
  const cosine = Math.abs(dot);
  let [fromWeight, toWeight] = [1 - share, share];
  if (1 - cosine > NEARLY_PARALLEL) {
    const angle = acos(cosine);
    toWeight = sin(share * angle) / sin(angle);
    fromWeight = cos(share * angle) - cosine * toWeight;
  }
  return {
    translation: from.translation.map((value, i) => lerp(value, to.translation[i], share)),
    rotation: from.rotation.map((value, i) => fromWeight * value + (dot < 0 ? -toWeight : toWeight) * to.rotation[i]),
  };
}

/** T · Rz · Ry · Rx · S */
export function placementMatrix(position: Vec3, angles: Vec3, scale: Vec3): Mat4 {
  const [cx, cy, cz] = angles.map(cos);
  const [sx, sy, sz] = angles.map(sin);
  const [x, y, z] = [
    [cz * cy, sz * cy, -sy],
    [cz * sy * sx - sz * cx, sz * sy * sx + cz * cx, cy * sx],
    [cz * sy * cx + sz * sx, sz * sy * cx - cz * sx, cy * cx],
  ].map((axis, i) => axis.map((value) => value * scale[i]));
  return fromAxes(x, y, z, position);
}

/** Node 0 turns and never moves: a walk cycle stores its stride there, and the game moves the whole object instead. */
function jointMatrix(mesh: Mesh, node: number, time: number): Mat4 {
  const local = localMatrix(mesh, mesh.nodes[node], time);
  return node === 0 ? local.fill(0, 12, 15) : local;
}

export interface MountedMesh {
  readonly mesh: Mesh;
  /** The component and node that carry this one; null for the root. */
  readonly mount: { readonly component: number; readonly node: number } | null;
}

/** World matrices, by component and node. */
export type ObjectPose = Mat4[][];
type NodeFrames = readonly (readonly number[])[];

/** `frames` are by component and node. Nodes that stand as in `known`, which has the same placement, keep its matrices. */
export function poseObject(
  placement: Mat4,
  components: readonly MountedMesh[],
  frames: NodeFrames,
  known?: { readonly frames: NodeFrames; readonly pose: ObjectPose },
): ObjectPose {
  const pose: ObjectPose = [];
  for (const [component, { mesh, mount }] of components.entries()) {
    const knownBase = mount ? known?.pose[mount.component][mount.node] : placement;
    const base = mount ? pose[mount.component][mount.node] : placement;
    const matrices: Mat4[] = [];
    mesh.nodes.forEach((node, index) => {
      const parent = node.parent === null ? base : matrices[node.parent];
      const frame = frames[component][index];
      const knownParent = node.parent === null ? knownBase : known?.pose[component][node.parent];
      if (parent === knownParent && frame === known?.frames[component][index]) {
        matrices.push(known.pose[component][index]);
        return;
      }
      // A mounted part's node 0 is the socket itself. Applying its own pose as well would turn the part twice.
      const world = mount && index === 0 ? base : mat4.multiply(parent, jointMatrix(mesh, index, frame));
      // A pose that is not finite becomes zeros, which JSON can hold and which is not drawn.
      matrices.push(world.every((value) => Number.isFinite(f32(value))) ? Array.from(world, f32) : COLLAPSED);
    });
    pose.push(matrices);
  }
  return pose;
}

/** What a pose becomes when a file gives it a number that is not finite. */
const COLLAPSED: Mat4 = Array(16).fill(0);

export function isCollapsed(world: Mat4): boolean {
  return world[15] === 0;
}
