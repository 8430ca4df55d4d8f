import type { Vec3 } from '../../core/math.ts';
import { ByteWriter } from './byte-writer.ts';

export const ObjectKind = { Building: 0, Unit: 1, Vegetation: 2, Rock: 3 } as const;

export interface ObjectInput {
  readonly kind: number;
  /** A `.dat` path for buildings and units, a prototype name for the rest. */
  readonly source: string;
  readonly position?: Vec3;
  /** About X, Y and Z. */
  readonly angles?: Vec3;
  readonly scale?: Vec3;
  readonly clan?: number;
  /** Default: the position in the list plus one, with bit 31 set on a building. */
  readonly id?: number;
  readonly name?: string;
  readonly keepHeight?: boolean;
  /** The building that a unit stands in, and one of its waypoints. */
  readonly host?: { readonly id: number; readonly vertex: number };
  readonly properties?: readonly string[];
}

interface ClanInput {
  readonly name: string;
  /** Default 1, a player's. */
  readonly type?: number;
  readonly zoneCount?: number;
  readonly allies?: readonly string[];
}

export interface MissionInput {
  /** Such as `DATA\MAPS\Valley\land`. */
  readonly mapStem: string;
  readonly objects?: readonly ObjectInput[];
  readonly clans?: readonly ClanInput[];
  readonly routes?: readonly (readonly Vec3[])[];
  readonly lodes?: readonly Vec3[];
  readonly description?: string;
  /** Defaults 6 and 10, the shipped ones. */
  readonly clanVersion?: number;
  readonly objectVersion?: number;
}

export function writeTma(mission: MissionInput): Uint8Array {
  const { objects = [], clans = [], routes = [], lodes = [], clanVersion = 6, objectVersion = 10 } = mission;
  const out = new ByteWriter().u32(1);
  out.list([...routes.entries()], ([id, points]) => out.u32(id).list(points, (point) => out.f32(...point)));
  out.u32(clanVersion).list(clans, (clan) => writeClan(out, clan, clanVersion));
  out.u32(objectVersion).list([...objects.entries()], ([i, object]) => writeObject(out, object, i, objectVersion));
  out.text(mission.mapStem);
  if (objectVersion >= 2) out.u32(0).text(mission.description ?? '');
  if (objectVersion >= 5) out.u32(1).list(lodes, (position) => out.f32(...position).zeros(16));
  return out.finish();
}

function writeClan(out: ByteWriter, { name, type = 1, zoneCount = 0, allies = [] }: ClanInput, version: number): void {
  const [robotLimit, friendly] = [10, 1];
  out.text(name).u32(-1).f32(0, 0).u32(type);
  if (version >= 2) out.text('');
  if (version >= 3) out.u32(zoneCount).zeros(24 * zoneCount);
  if (version >= 4) out.text('');
  if (version >= 5) out.u32(robotLimit);
  if (version >= 6) out.list(allies, (ally) => out.text(ally).u32(friendly));
}

function writeObject(out: ByteWriter, object: ObjectInput, index: number, version: number): void {
  const { kind, position = [0, 0, 0], angles = [0, 0, 0], scale = [1, 1, 1], host = { id: -1, vertex: -1 } } = object;
  out.u32(kind, 0x80000002).text(object.source);
  if (version >= 3) out.u32(object.clan ?? 0);
  if (version >= 4) out.u32(object.id ?? (kind === ObjectKind.Building ? 0x80000001 : 1) + index);
  out.f32(...position, ...angles);
  if (version >= 10) out.f32(...scale);
  if (version >= 7) out.text(object.name ?? '');
  if (version >= 8) out.u32(Number(object.keepHeight ?? false));
  if (version >= 9) out.u32(host.id, host.vertex);
  if (version >= 6) out.u32(1).list(object.properties ?? [], (name) => out.zeros(16).text(name));
}
