import { sumOf } from '../../core/collections.ts';
import type { Vec3 } from '../../core/math.ts';
import { ByteWriter } from './byte-writer.ts';

export const SavedClass = { Terrain: 0x11, Building: 0x13, Unit: 0x14, Round: 0x19, Scenery: 0x1a } as const;

interface SavedPartInput {
  readonly prototype: string;
  readonly id: number;
  /** The id of another part; default 0, the root. */
  readonly parent?: number;
  readonly attach: number;
}

export interface SavedObjectInput {
  readonly class: number;
  readonly prototype?: string;
  readonly parts?: readonly SavedPartInput[];
  readonly position?: Vec3;
  /** w, x, y, z as the game stores them. */
  readonly rotation?: readonly number[];
  readonly scale?: Vec3;
  /** The id of an earlier record. An id is the class in the top byte, plus the record's number from 1. */
  readonly parent?: number;
  /** Replaces the chunks that would be made from the fields above. */
  readonly chunks?: readonly Uint8Array[];
}

export interface SaveInput {
  /** Such as `missions/campaign/campaign.05/mission.01/`. */
  readonly missionFolder: string;
  readonly clockMs?: number;
  readonly objects?: readonly SavedObjectInput[];
}

/** What the game leaves after the end of a name, and in fields that it never sets. */
const junk = (length: number): Uint8Array => new Uint8Array(length).fill(0xcd);

export function writeSav({ missionFolder, clockMs = 0, objects = [] }: SaveInput): Uint8Array {
  const world = new ByteWriter().u32(1, clockMs).bytes(junk(40));
  for (const [index, object] of objects.entries()) {
    const { prototype = '', parent = 0, chunks = chunksOf(object) } = object;
    world.u32((object.class << 24) + index + 1);
    for (const name of [prototype && 'objects.rlb', prototype])
      world.name(name, name.length + 1).bytes(junk(127 - name.length));
    world.u32(parent, -1, 4 + sumOf(chunks, ({ length }) => 4 + length), 0);
    world.list(chunks, ({ length }) => world.u32(length));
    for (const chunk of chunks) world.bytes(chunk);
  }
  const [version, difficulty] = [1, 1];
  const header = new ByteWriter().name('SLOT', 4).u8(version, difficulty).text(missionFolder).u32(world.length);
  // Objectives, clans and designs follow in a real file.
  return header.bytes(world.finish()).bytes(junk(16)).finish();
}

function chunksOf(object: SavedObjectInput): Uint8Array[] {
  const { parts, position = [0, 0, 0], rotation = [1, 0, 0, 0], scale = [1, 1, 1] } = object;
  const list = new ByteWriter();
  for (const { prototype, id, parent = 0, attach } of parts ?? [])
    list.reference({ archive: 'objects.rlb', name: prototype }).u32(parent, attach, id);
  const laterCounts = object.class === SavedClass.Scenery ? [] : [2, 4];
  const laterCount = sumOf(laterCounts, (count) => count) + Number(object.class === SavedClass.Building);
  return [
    Uint8Array.of(parts ? 1 : 0, 1, 1, ...laterCounts),
    ...(parts ? [list.finish()] : []),
    new ByteWriter().f32(...scale).finish(),
    new ByteWriter()
      .u32(0x10000ff0)
      .f32(...rotation, ...position)
      .bytes(junk(111))
      .finish(),
    ...Array.from({ length: laterCount }, () => junk(4)),
  ];
}
