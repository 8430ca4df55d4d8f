import { mostOf, remember, sumOf } from '../../core/collections.ts';
import type { Sphere } from '../../core/geometry.ts';
import { column, type Mat4, transformPoint, type Vec3, vec3 } from '../../core/math.ts';
import type { NamedObject } from '../../frame/object-names.ts';
import type { GroundPlan } from '../formats/bas.ts';
import type { Assembly } from '../formats/dat.ts';
import { ObjectKind, type PlacedObject } from '../formats/tma.ts';
import type { Rules } from '../rules.ts';
import { type Component, loadComponents } from './components.ts';
import { liftOntoFloor } from './floor-contact.ts';
import { fileNameOf } from './game-folder.ts';
import { type GameReader, type Place, placeOfEntry, placeOfFile } from './game-reader.ts';
import type { ModelLoader } from './model-ranges.ts';
import { isCollapsed, type ObjectPose, placementMatrix, poseObject } from './pose.ts';
import { slotOf } from './prototypes.ts';
import { Entries, Files } from './resources.ts';
import type { Surface } from './surface.ts';

const UNSCALED = [1, 1, 1];

/** An object as a mission or a saved game places it. */
export interface ObjectSource extends Pick<PlacedObject, 'kind' | 'id' | 'clan' | 'name' | 'keepsHeight' | 'host'> {
  /** Without folders or extension. */
  readonly resource: string;
  /** Its record in `data.tma`; null for an object of a saved game. */
  readonly record: PlacedObject | null;
  /** Where its list of parts was read. */
  readonly place: Place;
  /** Null when that list is missing. */
  readonly assembly: Assembly | null;
  readonly placement: Mat4;
}

export interface WorldObject {
  /** The resource and the object's number in the mission, such as `s_tree_04 #7`. */
  readonly name: string;
  readonly source: ObjectSource;
  /** The class of the root's prototype; empty when it could not be resolved. */
  readonly class: string;
  /** The source's, unless the object was set down on the ground or moved into a building. */
  readonly placement: Mat4;
  /** The placement that leans with the ground, for an object that the game would turn so. */
  readonly tiltedPlacement: Mat4 | null;
  /** Drawn or not. */
  readonly partCount: number;
  readonly components: readonly Component[];
  readonly groundPlan: (GroundPlan & { readonly place: Place }) | null;
}

const isAssembled = (kind: number): boolean => kind === ObjectKind.Building || kind === ObjectKind.Unit;
const nameOf = (resource: string, index: number): string => `${resource} #${index}`;

export function namesOf({ name, source }: WorldObject): NamedObject {
  return { name, alias: source.name };
}

/** Buildings and units store a scale too, and the game ignores it. */
export function scaleOf({ kind, scale }: Pick<PlacedObject, 'kind' | 'scale'>): Vec3 {
  return isAssembled(kind) ? UNSCALED : scale;
}

export function sourceOfPlaced(placed: PlacedObject, index: number, reader: GameReader): ObjectSource {
  const resource = fileNameOf(placed.resource).replace(/\.dat$/i, '');
  return {
    ...placed,
    record: placed,
    resource,
    clan: isAssembled(placed.kind) ? placed.clan : 0,
    place: placeOfFile(placed.resource),
    assembly: isAssembled(placed.kind)
      ? reader.file(Files.assembly, placed.resource, nameOf(resource, index))
      : { isBuilding: false, parts: [{ prototype: placed.resource, parent: null, socket: -1 }] },
    placement: placementMatrix(placed.position, placed.angles, scaleOf(placed)),
  };
}

export function loadObject(source: ObjectSource, index: number, loader: ModelLoader): WorldObject {
  const { reader } = loader;
  const { resource, place, assembly, clan, placement } = source;
  const name = nameOf(resource, index);
  const parts = assembly?.parts ?? [];
  const components = loadComponents({ name, place, parts, clan }, loader);
  const root = components.at(0)?.prototype;
  const planSlot = root && assembly?.isBuilding ? slotOf(root, '.bas') : null;
  const groundPlan = planSlot && reader.entry(Entries.groundPlan, planSlot);
  if (groundPlan) reader.count('missionFoundations', 1);
  return {
    name,
    source,
    class: root?.class ?? '',
    placement,
    tiltedPlacement: null,
    partCount: parts.length,
    components,
    groundPlan: planSlot && groundPlan && { ...groundPlan, place: placeOfEntry(planSlot) },
  };
}

export function initialPose({ placement, components }: Pick<WorldObject, 'placement' | 'components'>): ObjectPose {
  const frames = components.map(({ initialFrames }) => initialFrames);
  return poseObject(placement, components, frames);
}

/** Moves each unit that starts inside a building to its place there. The buildings must already be set down. */
export function moveUnitsIntoBuildings(
  objects: readonly WorldObject[],
  reader: GameReader,
  missionPath: string,
  rules: Pick<Rules, 'floor-contact'>,
): WorldObject[] {
  const buildings = new Map(
    objects.filter(({ source }) => source.kind === ObjectKind.Building).map((object) => [object.source.id, object]),
  );
  const poses = new Map<WorldObject, ObjectPose>();
  return objects.map((object) => {
    const { host, kind } = object.source;
    if (!host || kind !== ObjectKind.Unit) return object;
    const building = buildings.get(host.id);
    const spot = building?.components[0]?.mesh.pathVertices[host.vertex];
    const pose = building && spot && remember(poses, building, () => initialPose(building));
    const node = spot && pose?.[0][spot.node];
    if (!building || !spot || !pose || !node) {
      const message = `${object.name}: no building has its place (vertex ${host.vertex})`;
      reader.warn('unit_host_unresolved', placeOfFile(missionPath), message);
      return object;
    }
    const [x, y, z] = transformPoint(node, spot.position);
    const at = (height: number): WorldObject => ({
      ...object,
      placement: placementMatrix([x, y, height], [0, 0, 0], UNSCALED),
    });
    if (rules['floor-contact'] === 'off') return at(z);
    return at(z + liftOntoFloor({ ...object, pose: initialPose(at(z)) }, z, { ...building, pose }, reader));
  });
}

/** The sphere that the game gives an object: one that holds the stored spheres of its components. */
export function sphereOfObject({ components }: WorldObject, placement: Mat4, pose: ObjectPose): Sphere {
  const scale = Math.max(...[0, 1, 2].map((axis) => vec3.length(column(placement, axis))));
  const spheres = components.map(({ mesh: { sphere }, mount }, component) => {
    const [socket, body = socket] = pose[component];
    // A mounted part's sphere sits on its socket and turns with its node 1.
    const matrix = mount && socket ? [...body.slice(0, 12), ...socket.slice(12)] : placement;
    return { center: transformPoint(matrix, sphere.center), radius: sphere.radius * scale };
  });
  const weight = sumOf(spheres, ({ radius }) => radius);
  const center = [0, 1, 2].map((i) => sumOf(spheres, (sphere) => sphere.radius * sphere.center[i]) / weight);
  const reach = mostOf(spheres, (sphere) => vec3.distance(sphere.center, center) + sphere.radius);
  return { center, radius: Math.max(0, reach) };
}

/** Some of an object's drawn triangles, and the matrix that takes them into the world. */
export interface PosedSurface {
  readonly surface: Pick<Surface, 'positions' | 'indices'>;
  readonly world: Mat4;
}

/** Nodes with one of `skippedFlags` are left out. */
export function posedSurfaces({ components }: WorldObject, pose: ObjectPose, skippedFlags: number = 0): PosedSurface[] {
  return components.flatMap(({ mesh, ranges }, component) =>
    ranges
      .filter(({ node }) => !(mesh.nodes[node].flags & skippedFlags || isCollapsed(pose[component][node])))
      .map(({ node, surface }) => ({ surface, world: pose[component][node] })),
  );
}

/** x, y, z in the world for the vertices of all the surfaces, one surface after the other. */
export function worldPositions(surfaces: readonly PosedSurface[]): Float64Array {
  const out = new Float64Array(sumOf(surfaces, ({ surface }) => surface.positions.length));
  let to = 0;
  for (const { surface, world: m } of surfaces) {
    const { positions } = surface;
    for (let i = 0; i < positions.length; i += 3) {
      const x = positions[i];
      const y = positions[i + 1];
      const z = positions[i + 2];
      out[to++] = m[0] * x + m[4] * y + m[8] * z + m[12];
      out[to++] = m[1] * x + m[5] * y + m[9] * z + m[13];
      out[to++] = m[2] * x + m[6] * y + m[10] * z + m[14];
    }
  }
  return out;
}
