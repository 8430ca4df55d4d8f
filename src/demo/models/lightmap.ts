import type { Box } from '../../core/geometry.ts';
import { type Rgb, type Vec3, vec3 } from '../../core/math.ts';
import { type Canvas, picture } from '../art/canvas.ts';
import { ramp } from '../art/noise.ts';
import type { PicturePlan, Polygon, Shape } from '../plan.ts';
import type { PageInput } from '../writers/texm.ts';

export interface BakedLighting {
  readonly ambient: Rgb;
  readonly lamps: readonly { readonly position: Vec3; readonly colour: Rgb; readonly range: number }[];
  /** What casts shadows. */
  readonly obstacles: readonly Box[];
}

const SIDE = 128;
const TEXELS_PER_UNIT = 1.3;

/** Gives each of the rectangles in `quads` a patch of one lightmap, and paints the light that reaches it. */
export function bake(name: string, quads: Shape, lighting: BakedLighting): { shape: Shape; lightmap: PicturePlan } {
  const patches = packPatches(quads);
  const shape = quads.map((quad, i): Polygon => {
    // A quad's corners lie on the centres of its patch's corner texels, so no neighbour bleeds in.
    const { x, y, width, height } = patches[i];
    const [left, top, right, bottom] = [x + 0.5, y + 0.5, x + width - 0.5, y + height - 0.5].map((at) => at / SIDE);
    return {
      ...quad,
      lightmapUvs: [
        [left, top],
        [right, top],
        [right, bottom],
        [left, bottom],
      ],
    };
  });
  const lightmap = picture(name, SIDE, { format: 565, levelCount: 1 }, (canvas) =>
    quads.map((quad, i) => paintPatch(canvas, patches[i], quad, lighting)),
  );
  return { shape, lightmap };
}

/** In rows, tallest first. */
function packPatches(quads: Shape): PageInput[] {
  const texels = (from: Vec3, to: Vec3): number => Math.ceil(vec3.distance(from, to) * TEXELS_PER_UNIT) + 1;
  const patches = quads.map(({ points }) => ({
    x: 0,
    y: 0,
    width: texels(points[0], points[1]),
    height: texels(points[0], points[3]),
  }));
  let [x, rowTop, rowBottom] = [0, 0, 0];
  for (const patch of patches.toSorted((a, b) => b.height - a.height)) {
    if (x + patch.width > SIDE) [x, rowTop] = [0, rowBottom];
    Object.assign(patch, { x, y: rowTop });
    x += patch.width;
    rowBottom = Math.max(rowBottom, rowTop + patch.height);
  }
  if (rowBottom > SIDE) throw new RangeError(`the lightmap needs ${rowBottom} rows and has ${SIDE}`);
  return patches;
}

function paintPatch(
  canvas: Canvas,
  patch: PageInput,
  { points, normals: [normal] }: Polygon,
  lighting: BakedLighting,
): void {
  const origin = vec3.addScaled(points[0], normal, 0.05);
  const across = vec3.scale(vec3.subtract(points[1], points[0]), 1 / (patch.width - 1));
  const down = vec3.scale(vec3.subtract(points[3], points[0]), 1 / (patch.height - 1));
  const [point, toLamp, sum] = [
    [0.5, 0, 0],
    [0.5, 0, 0],
    [0.5, 0, 0],
  ];
  canvas.fill((ink, _u, _v, x, y) => {
    vec3.addScaled(vec3.addScaled(origin, across, x, point), down, y, point);
    vec3.copy(lighting.ambient, sum);
    for (const { position, colour, range } of lighting.lamps) {
      const distance = vec3.length(vec3.subtract(position, point, toLamp));
      const strength = (vec3.dot(toLamp, normal) / distance) * ramp(distance, range, -range / 3);
      if (strength <= 0 || lighting.obstacles.some((box) => crosses(box, point, toLamp))) continue;
      vec3.addScaled(sum, colour, strength, sum);
    }
    ink.set(0);
    ink.red = 255 * sum[0];
    ink.green = 255 * sum[1];
    ink.blue = 255 * sum[2];
  }, patch);
}

function crosses({ min, max }: Box, from: Vec3, along: Vec3): boolean {
  let enters = 0;
  let leaves = 1;
  for (let axis = 0; axis < 3 && enters < leaves; axis++) {
    const a = (min[axis] - from[axis]) / along[axis];
    const b = (max[axis] - from[axis]) / along[axis];
    enters = Math.max(enters, Math.min(a, b));
    leaves = Math.min(leaves, Math.max(a, b));
  }
  return enters < leaves;
}
