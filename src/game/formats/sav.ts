import { groupBy, sumOf } from '../../core/collections.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Vec3 } from '../../core/math.ts';
import { ByteReader } from './byte-reader.ts';
import type { AssemblyPart } from './dat.ts';
import { foldCase } from './names.ts';
import { ObjectKind } from './tma.ts';

const SECTION_HEADER_BYTES = 48;
const RECORD_HEADER_BYTES = 276;
const NAME_BYTES = 128;
const PART_BYTES = 76;
const SCALE_BYTES = 12;
const POSE_MARKER = 0x10000ff0;
/** How far the squared length of a rotation may stray from 1 before it is taken for damage. */
const UNIT_WITHIN = 0.05;

/** By the top byte of an id. A save does not tell vegetation from rocks, and the two are drawn alike. */
const KINDS: Readonly<Record<number, number>> = {
  19: ObjectKind.Building,
  20: ObjectKind.Unit,
  26: ObjectKind.Vegetation,
};
const ROUND_IN_FLIGHT = 0x19;

export interface SavedObject {
  readonly kind: number;
  /** The root comes first, and a parent before its children. */
  readonly parts: readonly AssemblyPart[];
  readonly scale: Vec3;
  /** w, x, y, z as stored, like the rotation of a mesh's node. */
  readonly rotation: readonly number[];
  readonly position: Vec3;
}

export interface SavedGame {
  /** For example `missions/campaign/campaign.05/mission.01/`. */
  readonly missionFolder: string;
  readonly clockMs: number;
  readonly objects: readonly SavedObject[];
  readonly roundCount: number;
}

/** Reads the world section of a `.sav`. No real file has been tried, so whatever does not add up exactly is refused. */
export function parseSave(bytes: Uint8Array, where: string): SavedGame {
  const file = new ByteReader(bytes, where);
  file.expectMagic('SLOT');
  const version = file.u8();
  if (version !== 1) throw file.error(`the version is ${version}, expected 1`, file.offset - 1);
  // The difficulty.
  file.skip(1);
  const folderOffset = file.offset;
  const missionFolder = file.string();
  if (missionFolder.trim() === '' || missionFolder.includes('..'))
    throw file.error("the mission's folder is empty or leaves the game", folderOffset);

  const world = file.part(file.count(1, 'bytes of the world section'));
  world.expectU32(1, "the world section's version");
  const clockMs = world.u32();
  world.skip(SECTION_HEADER_BYTES - world.offset);

  const ids = new Set([0]);
  const objects: SavedObject[] = [];
  let roundCount = 0;
  while (world.remaining > 0) {
    const start = world.offset;
    const record = readRecord(world, ids);
    ids.add(record.id);
    const objectClass = record.id >>> 24;
    if (objectClass === ROUND_IN_FLIGHT) roundCount++;
    if (!(objectClass in KINDS)) continue;
    if (objects.length === LIMITS.missionObjects)
      throw world.error(`more than ${LIMITS.missionObjects} objects`, start);
    if (record.member === '' || !['', 'objects.rlb'].includes(foldCase(record.archive)))
      throw world.error('the object names no prototype of objects.rlb', start + 4);
    objects.push(readObject(KINDS[objectClass], record));
  }
  return { missionFolder, clockMs, objects, roundCount };
}

interface ObjectRecord {
  readonly id: number;
  readonly archive: string;
  readonly member: string;
  readonly chunkSizes: readonly number[];
  /** At the first chunk. */
  readonly body: ByteReader;
}

function readRecord(world: ByteReader, earlierIds: ReadonlySet<number>): ObjectRecord {
  if (world.remaining < RECORD_HEADER_BYTES)
    throw world.error(`the world section's last ${world.remaining} bytes are too few for a record`);
  const id = world.u32();
  const [archive, member] = [world.name(NAME_BYTES), world.name(NAME_BYTES)];
  if (!earlierIds.has(world.u32())) throw world.error("the record's parent does not come before it", world.offset - 4);
  // Its place on the parent.
  world.skip(4);
  const sizeOffset = world.offset;
  const size = world.u32();
  world.skip(4);
  if (size > world.remaining)
    throw world.error(`the record claims ${size} bytes, but the world section has ${world.remaining} left`, sizeOffset);
  const body = world.part(size);
  const chunkSizes = body.repeat(body.count(4, 'chunks'), () => body.u32());
  const needed = body.offset + sumOf(chunkSizes, (bytes) => bytes);
  if (needed !== size) throw world.error(`the record claims ${size} bytes, but its chunks need ${needed}`, sizeOffset);
  return { id, archive, member, chunkSizes, body };
}

function readObject(kind: number, { member, chunkSizes, body }: ObjectRecord): SavedObject {
  let chunk = 0;
  const nextChunk = (what: string): ByteReader => {
    if (chunk === chunkSizes.length) throw body.error(`the record has no chunk for ${what}`);
    return body.part(chunkSizes[chunk++]);
  };

  const table = nextChunk('its counts');
  const counts = table.bytes(Math.max(3, table.remaining));
  if (counts[0] > 1) throw table.error(`the object has ${counts[0]} lists of parts, expected 0 or 1`, 0);
  const counted = counts.reduce((sum, count) => sum + count, kind === ObjectKind.Building ? 2 : 1);
  if (counted !== chunkSizes.length)
    throw table.error(`the counts call for ${counted} chunks, but the record has ${chunkSizes.length}`, 0);

  const root = { prototype: member, parent: null, socket: -1 };
  const parts = counts[0] === 1 ? readParts(nextChunk('its parts'), root) : [root];

  const sizing = nextChunk('its scale');
  if (sizing.remaining !== SCALE_BYTES)
    throw sizing.error(`the scale has ${sizing.remaining} bytes, expected ${SCALE_BYTES}`);
  const scale = readFinite(sizing, 3, 'scale');

  const pose = nextChunk('its pose');
  const marker = pose.u32();
  if (marker !== POSE_MARKER)
    throw pose.error(`the pose's marker is 0x${marker.toString(16)}, expected 0x${POSE_MARKER.toString(16)}`, 0);
  const rotation = readFinite(pose, 4, 'rotation');
  if (Math.abs(sumOf(rotation, (value) => value * value) - 1) > UNIT_WITHIN)
    throw pose.error(`the rotation (${rotation.join(', ')}) is not of unit length`, 4);
  return { kind, parts, scale, rotation, position: readFinite(pose, 3, 'position') };
}

function readFinite(reader: ByteReader, count: number, what: string): number[] {
  const values = reader.repeat(count, () => reader.f32());
  if (!values.every(Number.isFinite)) throw reader.error(`the ${what} is not finite`, reader.offset - 4 * count);
  return values;
}

/** Parts name their parents by id and may come in any order. They are returned as a `.dat` lists them: depth first. */
function readParts(reader: ByteReader, root: AssemblyPart): AssemblyPart[] {
  const count = reader.recordCount(PART_BYTES) + 1;
  if (count > LIMITS.assemblyParts) throw reader.error(`${count} parts; the limit is ${LIMITS.assemblyParts}`);
  const ids = new Set([0]);
  const listed = reader.records(PART_BYTES, () => {
    const { offset } = reader;
    const prototype = reader.reference().entry;
    const [parentId, socket, id] = [reader.i32(), reader.i32(), reader.i32()];
    if (ids.has(id)) throw reader.error(`the part id ${id} is taken`, reader.offset - 4);
    ids.add(id);
    return { offset, prototype, parentId, socket, id };
  });
  const children = groupBy(listed, ({ parentId }) => parentId);

  const parts = [root];
  const addChildren = (parentId: number, parent: number): void => {
    for (const { prototype, socket, id } of children.get(parentId) ?? []) {
      addChildren(id, parts.push({ prototype, parent, socket }) - 1);
    }
    children.delete(parentId);
  };
  addChildren(0, 0);
  const loose = listed.find(({ parentId }) => children.has(parentId));
  if (loose)
    throw reader.error(`part ${loose.id} does not hang on the root: its parent is ${loose.parentId}`, loose.offset);
  return parts;
}
