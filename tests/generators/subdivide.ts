import { remember, sumOf } from '../../src/core/collections.ts';
import type { ModelPlan, Polygon } from '../../src/demo/plan.ts';

/** The same shape with about this many faces, counting all that it carries. */
export function withFaces(model: ModelPlan, count: number): ModelPlan {
  const share = count / facesOf(model);
  // What the polygons so far fall short by, which the next ones make up for.
  let owed = 0;
  const refine = (polygon: Polygon): Polygon => {
    const faces = polygon.points.length - 2;
    owed += share * faces;
    const steps = Math.max(1, Math.floor(Math.sqrt(Math.max(0, owed) / faces)));
    owed -= steps * steps * faces;
    return subdivided(polygon, steps);
  };
  const refined = (part: ModelPlan): ModelPlan => ({
    ...part,
    nodes: part.nodes.map((node) => ({
      ...node,
      shape: node.shape?.map(refine),
      carries: node.carries && refined(node.carries),
    })),
  });
  return refined(model);
}

function facesOf({ nodes }: ModelPlan): number {
  return sumOf(
    nodes,
    ({ shape = [], carries }) => sumOf(shape, ({ points }) => points.length - 2) + (carries ? facesOf(carries) : 0),
  );
}

/** Each triangle of the fan becomes `steps`² triangles, which share their vertices as those of a real mesh do. */
function subdivided(polygon: Polygon, steps: number): Polygon {
  /** For each new vertex, its share of each corner. */
  const mixes: number[][] = [];
  const known = new Map<string, number>();
  const indices: number[] = [];
  for (let last = 2; last < polygon.points.length; last++) {
    const vertex = (i: number, j: number): number => {
      const mix = polygon.points.map((_, corner) => ({ 0: steps - i - j, [last - 1]: i, [last]: j })[corner] ?? 0);
      return remember(known, mix.join(), () => mixes.push(mix.map((part) => part / steps)) - 1);
    };
    for (let i = 0; i < steps; i++) {
      for (let j = 0; i + j < steps; j++) {
        indices.push(vertex(i, j), vertex(i + 1, j), vertex(i, j + 1));
        if (i + j + 1 < steps) indices.push(vertex(i + 1, j), vertex(i + 1, j + 1), vertex(i, j + 1));
      }
    }
  }
  const mixed = (corners: readonly (readonly number[])[]): number[][] =>
    mixes.map((mix) => corners[0].map((_, axis) => mix.reduce((sum, part, i) => sum + part * corners[i][axis], 0)));
  const { points, normals, uvs, lightmapUvs } = polygon;
  const attributes = { points: mixed(points), normals: mixed(normals), uvs: mixed(uvs) };
  return { ...polygon, ...attributes, lightmapUvs: lightmapUvs && mixed(lightmapUvs), indices };
}
