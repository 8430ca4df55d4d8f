import { byCodeUnits, sumOf } from '../../core/collections.ts';
import type { Coverage } from '../../core/coverage.ts';
import { InputError } from '../../core/errors.ts';
import { raise } from '../counters.ts';
import type { Land } from '../formats/land.ts';
import { ObjectKind } from '../formats/tma.ts';
import { DEFAULT_RULES, RULE_NAMES, type Rules } from '../rules.ts';
import { paintsDiscs } from './effect-program.ts';
import type { GameFolder } from './game-folder.ts';
import { GameReader, type Problem, placeOfFile } from './game-reader.ts';
import { withGroundTilt } from './ground-tilt.ts';
import { type Material, MaterialCatalog, type MaterialUse } from './materials.ts';
import type { ModelRange } from './model-ranges.ts';
import { initialPose, loadObject, moveUnitsIntoBuildings, sourceOfPlaced, type WorldObject } from './objects.ts';
import { type LodeMarker, type PlacedEffect, placeEffects, placeLodeMarkers } from './placed-effects.ts';
import type { ObjectPose } from './pose.ts';
import { Files } from './resources.ts';
import { type OpenedSave, openSave, type SaveFile } from './saved-game.ts';
import { loadSky, type Sky } from './sky.ts';
import { buildTerrain, type Terrain } from './terrain/terrain.ts';

/** What the files say, resolved. It never changes, and serves any number of frames. */
export interface Mission {
  readonly path: string;
  /** A content hash for every file and archive entry that was read, in name order. */
  readonly files: Readonly<Record<string, string>>;
  /** What it names and the game lacks, spelt as in `files`. */
  readonly missing: readonly string[];
  /** Those of them that were read only for lode markers or light discs. */
  readonly markerAndDiscFiles: readonly string[];
  /** How it was loaded. Of the rules it knows only those that it depends on. */
  readonly options: Pick<LoadOptions, 'previewRoots'> & { readonly rules: Partial<Rules> };
  /** The saved game whose objects replace those of the mission. */
  readonly save: Pick<OpenedSave, 'hash' | 'clockMs'> | null;
  readonly mapStem: string;
  readonly terrain: Terrain;
  readonly objects: readonly WorldObject[];
  /** By object. */
  readonly initialPoses: readonly ObjectPose[];
  readonly effects: readonly PlacedEffect[];
  readonly lodeMarkers: readonly LodeMarker[];
  /** Null where the game lacks it, or no light of the mission paints a disc. */
  readonly lightDiscMaterial: Material | null;
  readonly sky: Sky | null;
  /** By lower-case name. */
  readonly materials: ReadonlyMap<string, Material>;
  readonly materialUses: readonly MaterialUse[];
  readonly counts: MissionCounts;
  readonly coverage: Coverage;
  readonly warnings: readonly string[];
  /** Only in a mission that `withCockpit` gave. */
  readonly cockpit: Cockpit | null;
  /** For what only some views need, such as the briefing. */
  openReader(): GameReader;
}

/** The first-person geometry of the unit whose view it is. */
export interface Cockpit {
  readonly object: number;
  /** In drawing order. */
  readonly ranges: readonly { readonly component: number; readonly range: ModelRange }[];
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
  /** Only those marked `atLoad` count. */
  readonly rules?: Rules;
  readonly save?: SaveFile;
}

/** Refuses a mission of which any needed file is damaged: the picture would be wrong. */
export function loadMission(folder: GameFolder, path: string, options: LoadOptions = {}): Mission {
  const { mission, problems } = loadMissionWithProblems(folder, path, options);
  const refusals = problems.filter(({ counter }) => counter === null);
  if (mission && refusals.length === 0) return mission;
  const others = refusals.length > 1 ? ` (and ${refusals.length - 1} more; the verify command lists them)` : '';
  throw new InputError(refusals[0].message + others);
}

/** Goes on past damaged files, to find them all. The mission is null when its own file or its map is one of them. */
export function loadMissionWithProblems(
  folder: GameFolder,
  path: string,
  options: LoadOptions = {},
): { mission: Mission | null; problems: readonly Problem[] } {
  const reader = new GameReader(folder);
  return { mission: readMission(reader, path, options), problems: reader.problems };
}

/** Drawing with other rules than the mission was loaded with would ignore them in silence. That is the caller's bug. */
export function assertLoadedWith({ options }: Mission, rules: Rules): void {
  const name = RULE_NAMES.find((name) => (options.rules[name] ?? rules[name]) !== rules[name]);
  if (name) throw new Error(`the mission was loaded with ${name}=${options.rules[name]}, not ${rules[name]}`);
}

function readMission(reader: GameReader, path: string, options: LoadOptions): Mission | null {
  const { previewRoots, rules = DEFAULT_RULES } = options;
  const save = options.save ? openSave(options.save, path, rules['save-tilt']) : null;
  const catalog = new MaterialCatalog(reader);
  const loader = { reader, catalog, lodRule: rules['model-lod'] };
  const tma = reader.file(Files.mission, path);
  const sky = loadSky(path.slice(0, path.lastIndexOf('/')), loader);
  if (!tma) return null;
  const placed = save
    ? save.sources.slice(0, previewRoots).map((source, index) => loadObject(source, index, loader))
    : tma.objects
        .slice(0, previewRoots)
        .map((object, index) => loadObject(sourceOfPlaced(object, index, reader), index, loader));

  const land = reader.file(Files.land, `${tma.mapStem}.msh`);
  const [surfaces, details] = [`${tma.mapStem}1.wea`, `${tma.mapStem}2.wea`].map((file) => ({
    place: placeOfFile(file),
    wear: reader.file(Files.landMaterials, file),
  }));
  if (!land) return null;
  const { terrain, objects: setDown } = buildTerrain(land, placed, { surfaces, details, catalog, reader });
  const { ground } = terrain;
  // The objects of a saved game already lean as they did in play.
  const objects = save
    ? setDown
    : moveUnitsIntoBuildings(setDown, reader, path, rules).map((object) => withGroundTilt(object, ground));
  const effects = placeEffects(objects, loader);
  raise(reader.coverage, save ? 'saved_object_state_approx' : 'render_object_lifecycle_stub', objects.length);
  raise(reader.coverage, 'saved_round_skipped', save?.roundCount ?? 0);

  const fileCount = reader.hashes.size;
  const lodeMarkers = placeLodeMarkers(tma.lodes, { objects, ground }, loader);
  const programs = [...effects, ...lodeMarkers]
    .map(({ program }) => program)
    .concat([...(sky?.lightning.values() ?? [])]);
  const lightDiscMaterial = programs.some(paintsDiscs) ? catalog.lightDiscMaterial() : null;

  return {
    path,
    files: Object.fromEntries([...reader.hashes].sort(([a], [b]) => byCodeUnits(a, b))),
    missing: [...reader.missing].sort(),
    markerAndDiscFiles: [...reader.hashes.keys()].slice(fileCount),
    options: {
      previewRoots,
      rules: {
        'model-lod': rules['model-lod'],
        ...(save ? { 'save-tilt': rules['save-tilt'] } : { 'floor-contact': rules['floor-contact'] }),
      },
    },
    save: save && { hash: save.hash, clockMs: save.clockMs },
    mapStem: tma.mapStem,
    terrain,
    objects,
    initialPoses: objects.map(initialPose),
    effects,
    lodeMarkers,
    lightDiscMaterial,
    sky,
    materials: catalog.materials,
    materialUses: [...catalog.uses.values()],
    counts: countsOf(objects, land, tma.clanTypes.length),
    coverage: reader.coverage,
    warnings: reader.problems.map(({ message }) => message),
    cockpit: null,
    openReader: reader.opener(),
  };
}

function countsOf(objects: readonly WorldObject[], land: Land, clans: number): MissionCounts {
  const components = objects.flatMap((object) => object.components);
  const ranges = components.flatMap((component) => component.ranges);
  return {
    objects: objects.length,
    objectsByKind: Object.values(ObjectKind).map((kind) => objects.filter(({ source }) => source.kind === kind).length),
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
