import { LIMITS } from '../../core/limits.ts';
import { ByteReader, type OnOddity, refuseOddity } from './byte-reader.ts';
import type { Reference } from './names.ts';

const MARKER = 0xf0f1;
const PART_BYTES = 112;
const BUILDING_BIT = 0x80000000;
const HERO_TYPE = 0x01020000;

export interface AssemblyPart {
  readonly prototype: string;
  readonly parent: number | null;
  /** On a turret or gun, the node of the parent's mesh that carries it. */
  readonly socket: number;
}

/** A unit or building as a tree of parts. A parent comes before its children. */
export interface Assembly {
  readonly isBuilding: boolean;
  /** Only a `.dat` file says so. */
  readonly isHero?: boolean;
  readonly parts: readonly AssemblyPart[];
}

export function parseAssembly(bytes: Uint8Array, where: string, onOddity: OnOddity = refuseOddity): Assembly {
  const reader = new ByteReader(bytes, where);
  if (bytes.length > 0) reader.expectU32(MARKER, 'the marker');
  const type = bytes.length > 0 ? reader.u32() : 0;
  const count = reader.recordCount(PART_BYTES);
  if (count === 0) onOddity(reader.error('the file has no part'));
  if (count > LIMITS.assemblyParts) throw reader.error(`${count} parts; the limit is ${LIMITS.assemblyParts}`);

  const open: { index: number; childrenLeft: number }[] = [];
  const parts = reader.records(PART_BYTES, (index) => {
    while (open.at(-1)?.childrenLeft === 0) open.pop();
    const parent = open.at(-1);
    if (parent) parent.childrenLeft--;
    else if (index > 0) throw reader.error(`part ${index} has no parent: the child counts before it are too small`);

    const prototype = reader.reference().entry;
    reader.skip(4);
    const socket = reader.i32();
    reader.skip(36);
    open.push({ index, childrenLeft: reader.u32() });
    return { prototype, parent: parent?.index ?? null, socket };
  });
  const unfinished = open.findLast(({ childrenLeft }) => childrenLeft > 0);
  if (unfinished) throw reader.error(`the file ends before the last child of part ${unfinished.index}`);
  return { isBuilding: (type & BUILDING_BIT) !== 0, isHero: type === HERO_TYPE, parts };
}

/** An entry of `objects.rlb`: the resources that make up one kind of object. Empty slots are dropped. */
export function parsePrototype(bytes: Uint8Array, where: string): Reference[] {
  const reader = new ByteReader(bytes, where);
  return reader.records(64, () => reader.reference()).filter(({ archive, entry }) => archive !== '' && entry !== '');
}
