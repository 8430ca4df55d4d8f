import { byCodeUnits, sumOf } from '../../core/collections.ts';
import type { Coverage } from '../../core/coverage.ts';
import { InputError } from '../../core/errors.ts';
import { raise } from '../counters.ts';
import { type Land, parseLand } from '../formats/land.ts';
import { ObjectKind, parseTma } from '../formats/tma.ts';
import { parseWear, type Wear } from '../formats/wear.ts';
import type { GameFolder } from './game-folder.ts';
import { GameReader, type Unreadable } from './game-reader.ts';
import { type Material, MaterialCatalog, type MaterialUse } from './materials.ts';
import { initialPose, loadObject, placeGuests, type WorldObject } from './objects.ts';
import { type PlacedEffect, placeEffects } from './placed-effects.ts';
import type { ObjectPose } from './pose.ts';
import { loadSky, type Sky } from './sky.ts';
import { buildTerrain, type Terrain } from './terrain/terrain.ts';

/** What the files say, resolved. It never changes, and serves any number of frames. */
export interface Mission {
  readonly path: string;
  /** A content hash for every file and archive entry that was read, in name order. */
  readonly files: Readonly<Record<string, string>>;
  readonly options: LoadOptions;
  readonly mapStem: string;
  readonly terrain: Terrain;
  readonly objects: readonly WorldObject[];
  /** By object. */
  readonly initialPoses: readonly ObjectPose[];
  readonly effects: readonly PlacedEffect[];
  readonly sky: Sky | null;
  /** By lower-case name. */
  readonly materials: ReadonlyMap<string, Material>;
  readonly materialUses: readonly MaterialUse[];
  readonly counts: MissionCounts;
  readonly coverage: Coverage;
  readonly warnings: readonly string[];
}

export interface MissionCounts {
  readonly objects: number;
  /** Buildings, units, vegetation, rocks. */
  readonly objectsByKind: readonly number[];
  readonly clans: number;
  readonly components: number;
  readonly drawnComponents: number;
  readonly objectFaces: number;
  /** As stored, before any cut. */
  readonly terrainVertices: number;
  readonly terrainFacesByLevel: readonly number[];
}

export interface LoadOptions {
  /** Only the first so many objects. */
  readonly previewRoots?: number;
}

/** Refuses a mission of which any needed file is damaged: the picture would be wrong. */
export function loadMission(folder: GameFolder, path: string, options: LoadOptions = {}): Mission {
  const { mission, unreadable } = salvageMission(folder, path, options);
  const fatal = unreadable.filter((file) => file.fatal).map((file) => file.message);
  if (mission && fatal.length === 0) return mission;
  throw new InputError(
    fatal[0] + (fatal.length > 1 ? ` (and ${fatal.length - 1} more; the verify command lists them)` : ''),
  );
}

/** Goes on past damaged files, to find them all. The mission is null when its own file or its map is one of them. */
export function salvageMission(
  folder: GameFolder,
  path: string,
  options: LoadOptions = {},
): { mission: Mission | null; unreadable: readonly Unreadable[] } {
  const reader = new GameReader(folder);
  return { mission: readMission(reader, path, options), unreadable: reader.unreadable };
}

function readMission(reader: GameReader, path: string, { previewRoots }: LoadOptions): Mission | null {
  const catalog = new MaterialCatalog(reader);
  const tma = reader.requiredFile(path, parseTma);
  const sky = loadSky(path.slice(0, path.lastIndexOf('/')), reader, catalog);
  if (!tma) return null;
  const placed = tma.objects.slice(0, previewRoots).map((object, index) => loadObject(object, index, reader, catalog));

  const land = reader.requiredFile(`${tma.mapStem}.msh`, parseLand);
  const readWear = (file: string): Wear => reader.requiredFile(file, parseWear) ?? { materials: [], lightmaps: [] };
  const surfaces = readWear(`${tma.mapStem}1.wea`);
  const details = readWear(`${tma.mapStem}2.wea`);
  if (!land) return null;
  const { terrain, objects: setDown } = buildTerrain(land, placed, { surfaces, details, catalog, reader });
  const objects = placeGuests(setDown, reader);
  const effects = placeEffects(objects, reader, catalog);
  raise(reader.coverage, 'render_object_lifecycle_stub', objects.length);
  raise(reader.coverage, 'lode_marker_unsupported', tma.lodeCount);

  return {
    path,
    files: Object.fromEntries([...reader.hashes].sort(([a], [b]) => byCodeUnits(a, b))),
    options: { previewRoots },
    mapStem: tma.mapStem,
    terrain,
    objects,
    initialPoses: objects.map(initialPose),
    effects,
    sky,
    materials: catalog.materials,
    materialUses: [...catalog.uses.values()],
    counts: countsOf(objects, land, tma.clanCount),
    coverage: reader.coverage,
    warnings: [...reader.warnings],
  };
}

function countsOf(objects: readonly WorldObject[], land: Land, clans: number): MissionCounts {
  const components = objects.flatMap((object) => object.components);
  const ranges = components.flatMap((component) => component.ranges);
  return {
    objects: objects.length,
    objectsByKind: Object.values(ObjectKind).map((kind) => objects.filter(({ placed }) => placed.kind === kind).length),
    clans,
    components: sumOf(objects, (object) => object.partCount),
    drawnComponents: components.length,
    objectFaces: sumOf(ranges, ({ surface }) => surface.indices.length / 3),
    terrainVertices: land.positions.length / 3,
    terrainFacesByLevel: [
      sumOf(land.cells, ({ fine }) => fine.length),
      sumOf(land.cells, ({ coarse }) => coarse.length),
    ],
  };
}
