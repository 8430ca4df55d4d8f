import { readInput } from '../../core/files.ts';
import { decodeJson } from '../../core/json.ts';
import { isBundle } from '../file-names.ts';
import { leadingSchema } from './find-files.ts';
import { SUITE_SCHEMA } from './suite.ts';

/** `other` is known to be no capture: a picture, a log, regions or an output. Of `unknown` nothing is known. */
type FileKind = 'capture' | 'bundle' | 'suite' | 'other' | 'unknown' | 'broken';

export function kindOfFile(path: string): FileKind {
  if (isBundle(path)) return 'bundle';
  if (/\.(png|log)$/i.test(path)) return 'other';
  try {
    return kindOfSchema(leadingSchema(path)) ?? kindOfValue(decodeJson(readInput(path, 'jsonBytes'), path));
  } catch {
    return 'broken';
  }
}

/** A file that cannot be read or parsed counts, so that it fails and is not passed over. */
export function mayBeCapture(path: string): boolean {
  return /\.json$/i.test(path) && ['capture', 'broken'].includes(kindOfFile(path));
}

function kindOfSchema(schema: unknown): FileKind | undefined {
  if (typeof schema !== 'string' || !schema.startsWith('fparkan-')) return undefined;
  if (schema.startsWith('fparkan-legacy-camera')) return 'capture';
  return schema === SUITE_SCHEMA ? 'suite' : 'other';
}

function kindOfValue(value: unknown): FileKind {
  if (typeof value !== 'object' || value === null) return 'unknown';
  const named = kindOfSchema('schema' in value ? value.schema : undefined);
  if (named) return named;
  if ('selector0_words' in value) return 'capture';
  if ('cases' in value) return 'suite';
  return Array.isArray(value) || 'rect' in value ? 'other' : 'unknown';
}
