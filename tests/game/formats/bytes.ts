import { expect } from 'vitest';
import { InputError } from '../../../src/core/errors.ts';
import { type NresEntryInput, writeNres } from '../../../src/demo/writers/nres.ts';

export const FILE = 'some.file';

export function hex(text: string): Uint8Array {
  return new Uint8Array(Buffer.from(text.replaceAll(' ', ''), 'hex'));
}

export function joined(...parts: Uint8Array[]): Uint8Array {
  return new Uint8Array(Buffer.concat(parts));
}

/** A copy with other bytes at `offset`. */
export function patched(bytes: Uint8Array, offset: number, patch: ArrayLike<number>): Uint8Array {
  const copy = new Uint8Array(bytes);
  copy.set(patch, offset);
  return copy;
}

export const u16 = (...values: number[]) => new Uint8Array(Uint16Array.from(values).buffer);
export const u32 = (...values: number[]) => new Uint8Array(Uint32Array.from(values).buffer);
export const f32 = (...values: number[]) => new Uint8Array(Float32Array.from(values).buffer);
export const ascii = (text: string) => new Uint8Array(Buffer.from(text, 'latin1'));

export function u32At(bytes: Uint8Array, offset: number): number {
  return Buffer.from(bytes).readUInt32LE(offset);
}

/** A mesh file with one of its streams changed, or dropped if `change` returns nothing. */
export function withStream(
  streams: readonly NresEntryInput[],
  type: number,
  change: (stream: NresEntryInput) => Partial<NresEntryInput> | undefined,
): Uint8Array {
  return writeNres(
    streams.flatMap((stream) => {
      const changes = stream.type === type ? change(stream) : {};
      return changes ? [{ ...stream, ...changes }] : [];
    }),
  );
}

export function withPatch(streams: readonly NresEntryInput[], type: number, offset: number, patch: ArrayLike<number>) {
  return withStream(streams, type, ({ data }) => ({ data: patched(data, offset, patch) }));
}

/** Every refusal is the user's to put right, and names the file and an offset. */
export const REFUSAL = /^some\.file( stream \d+)? at offset \d+: /;

export function expectRefusal(read: () => unknown, cause: RegExp) {
  expect(read).toThrow(InputError);
  expect(read).toThrow(REFUSAL);
  expect(read).toThrow(cause);
}
