import { remember } from '../../core/collections.ts';
import type { Coverage } from '../../core/coverage.ts';
import { clipPolygon, sphereAround } from '../../core/geometry.ts';
import { cross, IDENTITY, minus, pointAt, unit, type Vec3, vec3 } from '../../core/math.ts';
import type { Draw } from '../../frame/frame.ts';
import { isOutside } from '../camera/camera.ts';
import { raise } from '../counters.ts';
import type { Mission } from '../mission/mission.ts';
import type { Surface } from '../mission/surface.ts';
import { isLiquid } from '../mission/terrain/ground.ts';
import { samplePhase } from '../sample/materials.ts';
import type { MaterialSample, PendingSample, PointLight } from '../sample/sample-schema.ts';
import { BLACK, fixedDraw, polygonMesh } from './geometry.ts';
import { lightFinder } from './light-grid.ts';
import { fogColorOf, type Lighting } from './lighting.ts';
import { decalPipeline } from './pipelines.ts';
import { stageOf } from './textures.ts';
import { lightVertices } from './vertex-lighting.ts';
import type { ViewPoint } from './views.ts';
import type { WorldRange } from './world/world-range.ts';

// Some point lights paint a textured square on the terrain, on top of the light that they give to its vertices.
// All of this was read from the English build.

/** The two steps from the square's middle to each corner, and the corner's u and v. */
const CORNERS = [
  [1, 1, 0, 0],
  [-1, 1, 0.99, 0],
  [-1, -1, 0.99, 0.99],
  [1, -1, 0, 0.99],
];
const OPACITY_PER_STRENGTH = 0.25;
const MOST_STRENGTH = 2;
/** Keeps a draw within 16-bit indices, at seven corners a polygon. */
const MOST_POLYGONS_PER_DRAW = 9000;

/** x, y, z in the world, then u and v. */
type DiscCorner = readonly number[];

export interface LightDisc extends Pick<Draw, 'stages'> {
  readonly part: string;
  readonly color: Vec3;
  readonly material: MaterialSample;
  readonly surface: Surface;
}

/** The part of a light's square that lies on one triangle. Each triangle has a square of its own, in its own plane. */
export function discOnTriangle(
  { position, range }: Pick<PointLight, 'position' | 'range'>,
  points: readonly Vec3[],
): readonly DiscCorner[] {
  const normal = unit(cross(minus(points[1], points[0]), minus(points[2], points[0])));
  if (!normal) return [];
  const height = vec3.dot(normal, minus(position, points[0]));
  const outwards = points.map((point, k) => unit(cross(minus(points[(k + 1) % 3], point), normal)) ?? [0, 0, 0]);
  const beyond = (point: DiscCorner, k: number): number => vec3.dot(outwards[k], minus(point, points[k]));
  if (Math.abs(height) > range || points.some((_, k) => beyond(position, k) > range)) return [];

  const half = Math.sqrt(range * range - height * height);
  const [first, second] = [outwards[0], cross(outwards[0], normal)];
  const square = CORNERS.map(
    ([a, b, u, v]): DiscCorner => [
      ...position.map((value, i) => value - height * normal[i] + half * (a * first[i] + b * second[i])),
      u,
      v,
    ],
  );
  const corners = points.reduce((polygon, _, k) => clipPolygon(polygon, (corner) => -beyond(corner, k)), square);
  return corners.length < 3 ? [] : corners;
}

/** `terrain` is what this frame draws of it. Whether the game paints liquids is unknown; here it does not. */
export function lightDiscsOf(
  mission: Mission,
  { lights, rules }: PendingSample,
  terrain: readonly WorldRange[],
  coverage: Coverage,
): LightDisc[] {
  if (rules['light-discs'] === 'off' || !mission.lightDiscMaterial) return [];
  // A corner of the square lies up to √2 ranges from its light.
  const painting = lights.flatMap(({ position, color, range, paintsDisc }, index) =>
    paintsDisc && color.some(Boolean) ? [{ position, color, range: Math.SQRT2 * range, owner: null, index }] : [],
  );
  const lightsNear = lightFinder(painting);
  const polygonsByLight = new Map<number, (readonly DiscCorner[])[]>();
  for (const { surface, bounds } of terrain.filter((range) => !isLiquid(range))) {
    const near = lightsNear(bounds, null);
    for (let first = 0; near.length > 0 && first < surface.indices.length; first += 3) {
      const points = [0, 1, 2].map((corner) => pointAt(surface.positions, surface.indices[first + corner]));
      const { center, radius } = sphereAround(points.flat());
      for (const { position, range, index } of near) {
        const polygon = vec3.distance(position, center) <= range + radius ? discOnTriangle(lights[index], points) : [];
        if (polygon.length > 0) remember(polygonsByLight, index, () => []).push(polygon);
      }
    }
  }
  raise(coverage, 'light_disc_approx', polygonsByLight.size);

  const material = samplePhase(mission.lightDiscMaterial, 0);
  const stages = [stageOf(mission, material, rules)];
  return painting.flatMap(({ index, color }) => {
    const polygons = polygonsByLight.get(index) ?? [];
    return Array.from({ length: Math.ceil(polygons.length / MOST_POLYGONS_PER_DRAW) }, (_, run) => ({
      part: `light ${index} run ${run}`,
      color,
      material,
      stages,
      surface: surfaceOf(polygons.splice(0, MOST_POLYGONS_PER_DRAW), material),
    }));
  });
}

function surfaceOf(polygons: readonly (readonly DiscCorner[])[], { uvTransform }: MaterialSample): Surface {
  const { positions, uvs, indices } = polygonMesh(polygons, uvTransform);
  return { positions, normals: new Float32Array(positions.length), uvs, indices, bounds: sphereAround(positions) };
}

export function lightDiscDraws(
  discs: readonly LightDisc[],
  lighting: Lighting,
  { eye, frustum, world }: ViewPoint,
): Draw[] {
  const illumination = { eye, floor: lighting.unlitFloor, directional: [], points: [], fog: lighting.fog };
  return discs
    .filter(({ surface }) => !isOutside(frustum, surface.bounds))
    .map(({ part, color, material, stages, surface }) => {
      const strength = vec3.length(color);
      const reflectance = {
        ambient: lighting.vision.unlit(color.map((value) => value / strength)),
        diffuse: BLACK,
        specular: BLACK,
        power: 0,
        opacity: OPACITY_PER_STRENGTH * Math.min(strength, MOST_STRENGTH),
      };
      return fixedDraw({
        pass: 'light-disc',
        object: 'light discs',
        part,
        material,
        pipeline: decalPipeline(material.category),
        combiner: 'modulate',
        view: world,
        positions: surface.positions,
        uvs: surface.uvs,
        colors: lightVertices(surface, IDENTITY, reflectance, illumination),
        indices: surface.indices,
        fogColor: lighting.fogRule === 'all' ? fogColorOf(lighting, material.category, true) : BLACK,
        stages,
      });
    });
}
