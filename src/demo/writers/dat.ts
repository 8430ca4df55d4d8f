import { ByteWriter, type ReferenceInput } from './byte-writer.ts';

export const AssemblyType = { Building: 0x80000000, Robot: 0x01000000, Hero: 0x01020000 } as const;

export interface PartInput {
  readonly prototype: string;
  /** The node of the parent's mesh that carries this part. Default −1, as on the root. */
  readonly attach?: number;
  readonly label?: string;
  readonly category?: number;
  readonly children?: readonly PartInput[];
}

export function writeDat(root: PartInput, type: number = AssemblyType.Robot): Uint8Array {
  const out = new ByteWriter().u32(0xf0f1, type);
  writePart(out, root);
  return out.finish();
}

function writePart(
  out: ByteWriter,
  { prototype, attach = -1, label = '', category = 0, children = [] }: PartInput,
): void {
  out.reference({ archive: 'objects.rlb', name: prototype }).u32(1, attach).name(label, 32).u32(category);
  out.list(children, (child) => writePart(out, child));
}

/** The payload of an entry of `objects.rlb`, whose type is the object's class. `undefined` is an empty slot. */
export function writePrototype(slots: readonly (ReferenceInput | undefined)[]): Uint8Array {
  const out = new ByteWriter();
  for (const slot of slots) out.reference(slot ?? { archive: '', name: '' });
  return out.finish();
}
