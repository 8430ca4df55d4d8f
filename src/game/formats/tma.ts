import { LIMITS } from '../../core/limits.ts';
import type { Vec3 } from '../../core/math.ts';
import { ByteReader } from './byte-reader.ts';

const LODE_BYTES = 28;

export const ObjectKind = { Building: 0, Unit: 1, Vegetation: 2, Rock: 3 } as const;
export const ClanType = { Player: 1 } as const;

export interface PlacedObject {
  readonly kind: number;
  /** The path of a `.dat` for buildings and units, else a prototype name. */
  readonly resource: string;
  /** Meaningless on scenery. */
  readonly clan: number;
  readonly id: number;
  readonly position: Vec3;
  /** About X, Y and Z. */
  readonly angles: Vec3;
  readonly scale: Vec3;
  readonly name: string;
  /** A building with this flag is not set down on the ground. */
  readonly keepsHeight: boolean;
  /** The building that a unit starts in, and the path vertex at which it stands. */
  readonly host: { readonly id: number; readonly vertex: number } | null;
}

export interface Tma {
  readonly objects: readonly PlacedObject[];
  /** For example `DATA\MAPS\Tut_1\land`. */
  readonly mapStem: string;
  readonly clanTypes: readonly number[];
  /** Where minerals lie. */
  readonly lodes: readonly Vec3[];
}

export function parseTma(bytes: Uint8Array, where: string): Tma {
  const reader = new ByteReader(bytes, where);
  reader.expectU32(1, 'the file version');
  reader.repeat(reader.count(8, 'routes'), () => {
    reader.skip(4);
    skipRecords(reader, 12, 'route points');
  });

  const clanVersion = reader.version('clan', 6);
  const clanTypes = reader.repeat(reader.count(20, 'clans'), () => readClanType(reader, clanVersion));

  const version = reader.version('object', 10);
  const objects = reader.repeat(reader.count(36, 'objects', LIMITS.missionObjects), () => readObject(reader, version));
  const mapStem = reader.string();
  if (version >= 2) {
    reader.skip(4);
    skipRecords(reader, 1, 'description bytes');
  }
  if (version >= 5) reader.skip(4);
  const lodeCount = version >= 5 ? reader.count(LODE_BYTES, 'lodes', LIMITS.missionLodes) : 0;
  const lodes = reader.repeat(lodeCount, () => reader.part(LODE_BYTES).vec3());
  reader.expectEnd();
  return { objects, mapStem, clanTypes, lodes };
}

function skipRecords(reader: ByteReader, stride: number, what: string): void {
  reader.skip(reader.count(stride, what) * stride);
}

function readClanType(reader: ByteReader, version: number): number {
  reader.string();
  reader.skip(12);
  const type = reader.u32();
  if (version >= 2) reader.string();
  if (version >= 3) skipRecords(reader, 24, 'zones');
  if (version >= 4) reader.string();
  if (version >= 5) reader.skip(4);
  if (version >= 6) reader.repeat(reader.count(8, 'relations'), () => [reader.string(), reader.i32()]);
  return type;
}

function readObject(reader: ByteReader, version: number): PlacedObject {
  const kind = reader.u32();
  reader.skip(4);
  const resource = reader.string();
  const clan = version >= 3 ? reader.i32() : 0;
  const id = version >= 4 ? reader.u32() : 0;
  const position = reader.vec3();
  const angles = reader.vec3();
  const scale = version >= 10 ? reader.vec3() : [1, 1, 1];
  const name = version >= 7 ? reader.string() : '';
  const keepsHeight = version >= 8 && reader.u32() !== 0;
  const host = version >= 9 ? { id: reader.u32(), vertex: reader.i32() } : null;
  if (version >= 6) {
    reader.skip(4);
    reader.repeat(reader.count(20, 'properties'), () => [reader.skip(16), reader.string()]);
  }
  return {
    kind,
    resource,
    clan,
    id,
    position,
    angles,
    scale,
    name,
    keepsHeight,
    host: host?.vertex === -1 ? null : host,
  };
}
