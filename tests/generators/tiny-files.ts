import type { Vec3 } from '../../src/core/math.ts';
import { type WaypointInput, writeBriefing, writeMissionConfig } from '../../src/demo/writers/briefing.ts';
import { writeCtl } from '../../src/demo/writers/ctl.ts';
import { AssemblyType, type PartInput, writeDat, writePrototype } from '../../src/demo/writers/dat.ts';
import { type EffectInput, writeFxid } from '../../src/demo/writers/fxid.ts';
import { type FaceInput, type LandInput, writeLand } from '../../src/demo/writers/land.ts';
import { type MaterialInput, mat0Entry } from '../../src/demo/writers/mat0.ts';
import { type BatchInput, type MeshInput, writeMsh } from '../../src/demo/writers/msh.ts';
import { type NresEntryInput, writeNres } from '../../src/demo/writers/nres.ts';
import { type ScheduleInput, type SkyKeyInput, type SkyLook, writeSke } from '../../src/demo/writers/ske.ts';
import { writeBas, writeCpt, writeSwav, writeWear } from '../../src/demo/writers/small-formats.ts';
import { type TexmInput, writeTexm } from '../../src/demo/writers/texm.ts';
import { type ObjectInput, ObjectKind, writeTma } from '../../src/demo/writers/tma.ts';

// A game of one mission, from a description of only what matters. Tests and the benchmark of limits build theirs so.

export const TINY_MISSION = 'missions/tiny/data.tma';

export interface TinyModel extends MeshInput {
  /** `STAT` by default; `FORT` is a building, `BTLU` a unit and `EXTO` a mounted part. */
  readonly class?: string;
  readonly wear?: readonly string[];
  readonly control?: Parameters<typeof writeCtl>[0];
  readonly controlBytes?: Uint8Array;
  readonly points?: Parameters<typeof writeCpt>[0];
  readonly plan?: { readonly inner: readonly Vec3[]; readonly outer: readonly Vec3[] };
}

export interface TinyObject extends Partial<ObjectInput> {
  readonly model: string;
  readonly parts?: readonly PartInput[];
  readonly isHero?: boolean;
}

export interface TinyGame {
  readonly land?: LandInput;
  readonly models?: Readonly<Record<string, TinyModel>>;
  readonly objects?: readonly TinyObject[];
  /** The type of each; 1 is a player's. */
  readonly clans?: readonly number[];
  /** The waypoints, or the bytes of the file. */
  readonly briefing?: readonly WaypointInput[] | Uint8Array;
  readonly lodes?: readonly Vec3[];
  readonly materials?: Readonly<Record<string, MaterialInput>>;
  readonly textures?: Readonly<Record<string, TexmInput>>;
  readonly effects?: Readonly<Record<string, EffectInput>>;
  /** A schedule, or the keys of its one day. */
  readonly sky?: ScheduleInput | readonly SkyKeyInput[];
  readonly skyRows?: readonly string[];
  /** The material that lights paint on the ground. Without it there is no `system.rlb`. */
  readonly lightDisc?: string;
}

interface Grid {
  readonly side?: number;
  readonly cells?: number;
  readonly heightAt?: (x: number, y: number) => number;
  readonly withCoarse?: boolean;
}

/** A square map of `cells`² cells, two faces each, at the height that `heightAt` gives. */
export function gridLand({ side = 400, cells = 4, heightAt = () => 0, withCoarse = false }: Grid = {}): LandInput {
  const steps = Array.from({ length: cells + 1 }, (_, step) => (step * side) / cells);
  const facesOf = (cell: number): FaceInput[] => {
    const corner = cell + Math.floor(cell / cells);
    const [a, b, c, d] = [corner, corner + cells + 1, corner + cells + 2, corner + 1];
    return [{ vertices: [a, b, c] }, { vertices: [a, c, d] }];
  };
  return {
    positions: steps.flatMap((x) => steps.flatMap((y) => [x, y, heightAt(x, y)])),
    cells: Array.from({ length: cells * cells }, (_, cell) => ({
      fine: facesOf(cell),
      coarse: withCoarse ? facesOf(cell) : undefined,
    })),
    cellsAlongX: cells,
  };
}

/** A square in the plane y = `y`, facing −Y. */
export function panel({
  y = 0,
  half = 1,
  ...rest
}: Partial<BatchInput & { y: number; half: number }> = {}): BatchInput {
  const positions = [-half, y, -half, half, y, -half, half, y, half, -half, y, half];
  return { positions, indices: [0, 1, 2, 0, 2, 3], uvs: [0, 1, 1, 1, 1, 0, 0, 0], ...rest };
}

export function square(half: number): Vec3[] {
  return [
    [-half, -half, 0],
    [half, -half, 0],
    [half, half, 0],
    [-half, half, 0],
  ];
}

/** A sun that is up from the first second to the 450th, and highest at the 225th. */
export function sunnyDay(look: Partial<SkyLook> = {}): SkyKeyInput[] {
  return [
    { time: '00:00', kind: 0, body: 'sun', ...look },
    { time: '12:00', kind: 1, body: 'sun', ...look },
  ];
}

function archiveOf<Value>(
  pieces: Readonly<Record<string, Value>>,
  entriesOf: (name: string, value: Value) => NresEntryInput | NresEntryInput[],
): Uint8Array {
  return writeNres(Object.entries(pieces).flatMap(([name, value]) => entriesOf(name, value)));
}

function modelEntries(name: string, model: TinyModel): NresEntryInput[] {
  const { plan } = model;
  return [
    { name: `${name}.msh`, type: 'MESH', data: writeMsh(model) },
    { name: `${name}.wea`, type: 'WEAR', data: writeWear(model.wear ?? ['PLAIN']) },
    { name: `${name}.ctl`, type: 'CTLD', data: model.controlBytes ?? writeCtl(model.control) },
    { name: `${name}.cpt`, type: 'CTPT', data: writeCpt(model.points ?? []) },
    ...(plan ? [{ name: `${name}.bas`, type: 'BASE', data: writeBas([plan.inner], [plan.outer]) }] : []),
  ];
}

function prototypeEntry(name: string, model: TinyModel): NresEntryInput {
  const extensions = ['msh', 'wea', 'ctl', 'cpt', ...(model.plan ? ['bas'] : [])];
  const slots = extensions.map((extension) => ({ archive: 'static.rlb', name: `${name}.${extension}` }));
  return { name, type: model.class ?? 'STAT', data: writePrototype(slots) };
}

/** Each file's path, and a function that gives its bytes. */
export function tinyFiles(game: TinyGame = {}): Map<string, () => Uint8Array> {
  const { land = gridLand(), models = {}, objects = [], lodes, textures = {}, effects = {}, sky, lightDisc } = game;
  const materials = { DEFAULT: { category: 1 }, BAND: {}, PLAIN: {}, WATER: {}, ...game.materials };
  const assemblies = new Map<string, Uint8Array>();
  const placed = objects.map(({ model, parts, isHero, ...object }, index): ObjectInput => {
    const isBuilding = models[model]?.class === 'FORT';
    if (!isBuilding && models[model]?.class !== 'BTLU') return { kind: ObjectKind.Rock, source: model, ...object };
    const source = `UNITS/${index}/${model}.dat`;
    assemblies.set(
      source,
      writeDat(
        { prototype: model, children: parts },
        isBuilding ? AssemblyType.Building : AssemblyType[isHero ? 'Hero' : 'Robot'],
      ),
    );
    return { kind: isBuilding ? ObjectKind.Building : ObjectKind.Unit, source, ...object };
  });
  const { briefing } = game;
  const clans = game.clans?.map((type) => ({ name: 'Clan', type }));
  const others = {
    'MISSIONS/Tiny/data.tma': writeTma({ mapStem: 'DATA\\MAPS\\Tiny\\land', objects: placed, lodes, clans }),
    ...(briefing && {
      'MISSIONS/Tiny/mission.cfg': writeMissionConfig('briefing.cfg'),
      'MISSIONS/Tiny/briefing.cfg': briefing instanceof Uint8Array ? briefing : writeBriefing(briefing),
    }),
    'DATA/MAPS/Tiny/Land.msh': writeLand(land),
    'DATA/MAPS/Tiny/Land1.wea': writeWear(['BAND', 'PLAIN', 'WATER']),
    'DATA/MAPS/Tiny/Land2.wea': writeWear(['PLAIN', 'PLAIN', 'PLAIN']),
    'objects.rlb': archiveOf(models, prototypeEntry),
    'static.rlb': archiveOf(models, modelEntries),
    'Material.lib': archiveOf<MaterialInput>(materials, mat0Entry),
    'Textures.lib': archiveOf(textures, (name, texture) => ({ name, type: 'Texm', data: writeTexm(texture) })),
    'effects.rlb': archiveOf(effects, (name, effect) => ({ name, type: 'FXID', data: writeFxid(effect) })),
    'sounds.lib': writeNres([{ name: 'beep.wav', type: 'SWAV', data: writeSwav(Array(4000).fill(0), 8000) }]),
    ...(lightDisc && { 'system.rlb': writeNres([{ name: 'shade.wea', type: 'WEAR', data: writeWear([lightDisc]) }]) }),
    ...(sky && {
      'MISSIONS/Tiny/sky.ske': writeSke('tracks' in sky ? sky : { tracks: [{ keys: sky }] }),
      'MISSIONS/Tiny/sky.wea': writeWear(game.skyRows ?? Array(9).fill('PLAIN')),
    }),
  };
  return new Map([...assemblies, ...Object.entries(others)].map(([path, bytes]) => [path, () => bytes]));
}
