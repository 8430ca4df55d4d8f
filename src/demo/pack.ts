import { cos, sin } from '../core/math.ts';
import { assemblyOf, modelEntries, prototypeEntries } from './pack-model.ts';
import type { MaterialPlan, MissionPlan, ModelPlan, PicturePlan, Placement } from './plan.ts';
import { writeBriefing, writeMissionConfig } from './writers/briefing.ts';
import { AssemblyType, writeDat } from './writers/dat.ts';
import { writeFxid } from './writers/fxid.ts';
import { writeLand } from './writers/land.ts';
import { mat0Entry } from './writers/mat0.ts';
import { type NresEntryInput, writeNres } from './writers/nres.ts';
import { SavedClass, type SavedObjectInput, writeSav } from './writers/sav.ts';
import { writeSke } from './writers/ske.ts';
import { writeSwav, writeWear } from './writers/small-formats.ts';
import { writeTexm } from './writers/texm.ts';
import { type ObjectInput, ObjectKind, writeTma } from './writers/tma.ts';

type PlannedFile = readonly [path: string, produce: () => Uint8Array];

const ARCHIVES: Record<ModelPlan['role'], string> = {
  vegetation: 'static.rlb',
  rock: 'static.rlb',
  building: 'fortif.rlb',
  chassis: 'bases.rlb',
  turret: 'turrets.rlb',
  gun: 'guns.rlb',
};

/** A complete game folder: each file's path from its root, and a function that makes the bytes. */
export function packGame(missions: readonly MissionPlan[]): ReadonlyMap<string, () => Uint8Array> {
  const placed = distinct(missions.flatMap(({ placements }) => placements.map(({ model }) => model)));
  const models = distinct(placed.flatMap(withParts));
  const skies = missions.map(({ sky }) => sky);
  const effects = distinct([
    ...skies.flatMap((sky) => sky.effects),
    ...models.flatMap((model) => model.effects ?? []).map(({ effect }) => effect),
    ...missions.flatMap(({ lodes }) => lodes?.marker ?? []),
  ]);
  const sounds = distinct([...skies, ...effects].flatMap((user) => user.sounds ?? []));
  const lightDiscs = missions.flatMap(({ lightDisc }) => lightDisc ?? []).slice(0, 1);
  const materials = distinct([
    ...models.flatMap(materialsOf),
    ...missions.flatMap((mission) => mission.groundMaterials),
    ...[...skies, ...effects].flatMap((user) => user.materials),
    ...lightDiscs,
  ]);
  const pictures = distinct(materials.flatMap(({ phases }) => phases.map(({ picture }) => picture)));

  return new Map([
    archive('Textures.lib', pictures, textureEntry),
    archive('lightmap.lib', models, ({ lightmap }) => (lightmap ? textureEntry(lightmap) : [])),
    archive('Material.lib', materials, materialEntry),
    archive('effects.rlb', effects, (effect) => ({ name: effect.name, type: 'FXID', data: writeFxid(effect) })),
    archive('sounds.lib', sounds, ({ name, samples }) => ({ name, type: 'SWAV', data: writeSwav(samples()) })),
    archive('system.rlb', lightDiscs, ({ name }) => ({ name: 'shade.wea', type: 'WEAR', data: writeWear([name]) })),
    archive('objects.rlb', models, (model) => prototypeEntries(model, ARCHIVES[model.role])),
    ...[...new Set(models.map(({ role }) => ARCHIVES[role]))].map((path) =>
      archive(path, models, (model) => (ARCHIVES[model.role] === path ? modelEntries(model, materialsOf(model)) : [])),
    ),
    ...placed.flatMap(assemblyFile),
    ...missions.flatMap(missionFiles),
    ...missions.flatMap(briefingFiles),
    ...missions.filter(({ saved }) => saved).map(saveFile),
  ]);
}

function distinct<Piece extends { readonly name: string }>(pieces: readonly Piece[]): Piece[] {
  return [...new Map(pieces.map((piece) => [piece.name, piece])).values()];
}

function withParts(model: ModelPlan): ModelPlan[] {
  return [model, ...model.nodes.flatMap(({ carries }) => (carries ? withParts(carries) : []))];
}

function materialsOf({ nodes }: ModelPlan): MaterialPlan[] {
  return distinct(
    nodes.flatMap(({ shape = [], coarseShapes = [], firstPersonShape = [] }) =>
      [shape, ...coarseShapes, firstPersonShape].flat().map(({ material }) => material),
    ),
  );
}

function archive<Piece>(
  path: string,
  pieces: readonly Piece[],
  entriesOf: (piece: Piece) => NresEntryInput | NresEntryInput[],
): PlannedFile {
  return [path, () => writeNres(pieces.flatMap(entriesOf))];
}

function textureEntry({ name, texm }: PicturePlan): NresEntryInput {
  return { name, type: 'Texm', data: writeTexm(texm()) };
}

function materialEntry(material: MaterialPlan): NresEntryInput {
  const phases = material.phases.map((phase) => ({ ...phase, texture: phase.picture.name }));
  return mat0Entry(material.name, { ...material, phases });
}

/** Scenery has none: a mission names its prototype. */
function assemblyPath({ name, role }: ModelPlan): string | undefined {
  if (role === 'building') return `UNITS/BUILDS/${name}.dat`;
  return role === 'chassis' ? `UNITS/UNITS/${name}.dat` : undefined;
}

function assemblyFile(model: ModelPlan): PlannedFile[] {
  const path = assemblyPath(model);
  const unitType = model.isHero ? AssemblyType.Hero : AssemblyType.Robot;
  const type = model.role === 'building' ? AssemblyType.Building : unitType;
  return path ? [[path, () => writeDat(assemblyOf(model), type)]] : [];
}

function missionFiles({ path, mapName, land, groundMaterials, sky, placements, lodes }: MissionPlan): PlannedFile[] {
  const table = (materials: readonly MaterialPlan[]) => (): Uint8Array => writeWear(materials.map(({ name }) => name));
  const mapStem = `DATA\\MAPS\\${mapName}\\land`;
  return [
    [
      path,
      () =>
        writeTma({ mapStem, clans: [{ name: 'Player' }], objects: placements.map(objectOf), lodes: lodes?.positions }),
    ],
    [path.replace('data.tma', 'sky.ske'), () => writeSke(sky.schedule)],
    [path.replace('data.tma', 'sky.wea'), table(sky.materials)],
    [`DATA/MAPS/${mapName}/Land.msh`, () => writeLand(land())],
    [`DATA/MAPS/${mapName}/Land1.wea`, table(groundMaterials)],
    [`DATA/MAPS/${mapName}/Land2.wea`, table(groundMaterials)],
  ];
}

function briefingFiles({ path, briefing }: MissionPlan): PlannedFile[] {
  if (!briefing) return [];
  return [
    [path.replace('data.tma', 'mission.cfg'), () => writeMissionConfig('briefing.cfg')],
    [path.replace('data.tma', 'briefing.cfg'), () => writeBriefing(briefing)],
  ];
}

function objectOf({ model, position, yaw = 0, scale = 1 }: Placement): ObjectInput {
  const { Building, Unit, Vegetation, Rock } = ObjectKind;
  const kinds: Partial<Record<ModelPlan['role'], number>> = { building: Building, vegetation: Vegetation, rock: Rock };
  return {
    kind: kinds[model.role] ?? Unit,
    source: assemblyPath(model)?.replaceAll('/', '\\') ?? model.name,
    position,
    angles: [0, 0, yaw],
    scale: [scale, scale, scale],
  };
}

function saveFile({ path, saved = [] }: MissionPlan, index: number): PlannedFile {
  const missionFolder = path.replace('data.tma', '').toLowerCase();
  return [`SAVE/slot${index + 1}.sav`, () => writeSav({ missionFolder, objects: saved.map(savedObjectOf) })];
}

function savedObjectOf({ model, position, yaw = 0, scale = 1 }: Placement): SavedObjectInput {
  const classes: Partial<Record<ModelPlan['role'], number>> = {
    building: SavedClass.Building,
    chassis: SavedClass.Unit,
  };
  const parts: NonNullable<SavedObjectInput['parts']>[number][] = [];
  const addParts = ({ nodes }: ModelPlan, parent: number): void => {
    for (const [attach, { carries }] of nodes.entries()) {
      if (carries) addParts(carries, parts.push({ prototype: carries.name, id: parts.length + 1, parent, attach }));
    }
  };
  addParts(model, 0);
  return {
    class: classes[model.role] ?? SavedClass.Scenery,
    prototype: model.name,
    parts: parts.length > 0 ? parts : undefined,
    position,
    rotation: [cos(yaw / 2), 0, 0, -sin(yaw / 2)],
    scale: [scale, scale, scale],
  };
}
