import { decodeJson, validate } from '../core/json.ts';
import { formatRecord } from '../core/record-text.ts';
import { type Dump, dumpSchema } from './dump-schema.ts';

export function formatDump(dump: Dump): string {
  return formatRecord(dump);
}

export function parseDump(bytes: Uint8Array, fileName: string): Dump {
  return validate(dumpSchema, decodeJson(bytes, fileName), fileName);
}
