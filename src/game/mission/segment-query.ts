import { InputError } from '../../core/errors.ts';
import { type Mat4, mat4, pointAt, type Vec3, vec3 } from '../../core/math.ts';
import { BatchFlag, type Mesh, type MeshBatch, NodeFlag, TriangleFlag } from '../formats/msh.ts';

/** The game gives up at this many hits in one query. */
const MOST_HITS = 200;
const PASSABLE_TRIANGLES = TriangleFlag.SeeThrough | TriangleFlag.Glass;

export interface PosedMesh {
  readonly mesh: Mesh;
  /** By node. */
  readonly matrices: readonly Mat4[];
}

interface SegmentHit {
  readonly point: Vec3;
  readonly batch: MeshBatch;
}

/** The wall that stops a camera moving through a building. A portal leads on into the cell that it links to. */
export function buildingHit(building: PosedMesh, start: Vec3, end: Vec3): SegmentHit | null {
  const { nodes } = building.mesh;
  let searched = nodes.map((_, index) => index);
  let from = start;
  for (let hits = 1; ; hits++) {
    const candidates = searched.flatMap((node) => nodeHit(building, node, from, end) ?? []);
    const hit = nearest(candidates, start);
    if (!hit) return null;
    if (hits === MOST_HITS) throw new InputError(`the way leads through ${MOST_HITS - 1} portals or more`);
    if (!(hit.batch.flags & BatchFlag.Portal)) return hit;
    const { link } = hit.batch;
    if (link === null || !nodes[link]) throw new InputError('a portal links to no node');
    from = hit.point;
    searched = cellOf(building.mesh, link);
  }
}

/** Children before their parent, without the cells that start below it. */
function cellOf(mesh: Mesh, root: number): number[] {
  const children = mesh.nodes[root].flags & NodeFlag.HidesChildren ? [] : mesh.nodes;
  const below = children.flatMap(({ parent, flags }, index) =>
    parent === root && !(flags & NodeFlag.StartsCell) ? cellOf(mesh, index) : [],
  );
  return [...below, root];
}

/** On a tie the later hit wins. */
function nearest(hits: readonly SegmentHit[], origin: Vec3): SegmentHit | null {
  const isCloser = (hit: SegmentHit, best: SegmentHit): boolean =>
    vec3.distanceSq(hit.point, origin) <= vec3.distanceSq(best.point, origin);
  return hits.reduce<SegmentHit | null>((best, hit) => (best === null || isCloser(hit, best) ? hit : best), null);
}

function nodeHit({ mesh, matrices }: PosedMesh, node: number, start: Vec3, end: Vec3): SegmentHit | null {
  const { slot } = mesh.nodes[node];
  if (slot === null || mesh.triangles.length === 0) return null;
  const toNode = mat4.inverse(matrices[node]);
  const [from, to] = [start, end].map((point) => vec3.transformMat4(point, toNode));
  const { firstTriangle, firstBatch, batchCount } = mesh.slots[slot];

  const hits: SegmentHit[] = [];
  let descriptor = firstTriangle;
  for (const batch of mesh.batches.slice(firstBatch, firstBatch + batchCount)) {
    // The descriptors of a batch that is passed over still count.
    for (let first = batch.firstIndex; first < batch.firstIndex + batch.indexCount; first += 3) {
      const triangle = mesh.triangles[descriptor++];
      if (!triangle || batch.flags & BatchFlag.NoCameraHit || triangle.flags & PASSABLE_TRIANGLES) continue;
      const corners = [0, 1, 2].map((corner) =>
        pointAt(mesh.positions, batch.baseVertex + mesh.indices[first + corner]),
      );
      const point =
        planeCrossing(from, to, corners[0], triangle.normal) ??
        (batch.flags & BatchFlag.TwoSided ? planeCrossing(to, from, corners[0], triangle.normal) : null);
      if (point && isInside(point, corners, triangle.normal)) hits.push({ point, batch });
    }
  }
  const hit = nearest(hits, from);
  return hit && { ...hit, point: vec3.transformMat4(hit.point, matrices[node]) };
}

/** From the front only. Ending on the plane crosses it; starting on it does not. */
function planeCrossing(from: Vec3, to: Vec3, onPlane: Vec3, normal: Vec3): Vec3 | null {
  const height = vec3.dot(normal, from) - vec3.dot(normal, onPlane);
  const descent = vec3.dot(normal, to) - vec3.dot(normal, from);
  return descent < 0 && height > 0 && height + descent <= 0 ? vec3.lerp(from, to, -height / descent) : null;
}

/** Edges and corners count. */
function isInside(point: Vec3, corners: readonly Vec3[], normal: Vec3): boolean {
  const sizes = normal.map(Math.abs);
  const axis = sizes.indexOf(Math.max(...sizes));
  return corners.every((a, i) => {
    const edge = vec3.subtract(corners[(i + 1) % 3], a);
    return vec3.cross(edge, vec3.subtract(point, a))[axis] * normal[axis] >= 0;
  });
}
