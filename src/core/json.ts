import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import * as z from 'zod';
import { InputError, messageOf } from './errors.ts';
import { LIMITS } from './limits.ts';

const ISSUES_SHOWN = 5;
const SCHEMA_SHOWN = 60;

/**
 * Decodes a JSON file as editors and PowerShell save it: UTF-8 or UTF-16, with or without a BOM.
 *
 * @param parse for a format that takes more than JSON does
 */
export function decodeJson(
  bytes: Uint8Array,
  fileName: string,
  parse: (text: string) => unknown = JSON.parse,
): unknown {
  const text = legacyHookDecode(bytes, 'utf-8');
  if (text.includes('\uFFFD'))
    throw new InputError(`${fileName}: not valid UTF-8 or UTF-16. If it is meant to be JSON, save it as UTF-8`);
  try {
    return parse(text);
  } catch (error) {
    throw new InputError(`${fileName}: not valid JSON: ${messageOf(error)}`);
  }
}

/** Refuses with the file, the field and the cause. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown, fileName: string): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  // With another kind or version of file, every other complaint follows from that.
  const wrongKind = result.error.issues.find(({ path }) => path.join() === 'schema');
  if (wrongKind) {
    const found = JSON.stringify((value as { schema?: unknown }).schema) ?? 'missing';
    throw new InputError(`${fileName}: schema is ${found.slice(0, SCHEMA_SHOWN)}; ${wrongKind.message}`);
  }
  const issues = result.error.issues
    .slice(0, ISSUES_SHOWN)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message));
  throw new InputError(`${fileName}: ${issues.join('; ')}`);
}

/** JSON for `git diff`: objects open up, and each element of a list, such as one draw, stays on one line. */
export function formatRecord(record: object): string {
  return `${format(record, '')}\n`;
}

function format(value: unknown, indent: string): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const inner = `${indent}  `;
  if (Array.isArray(value)) {
    if (value.every((element) => typeof element === 'number')) return JSON.stringify(value);
    return `[\n${value.map((element) => inner + JSON.stringify(element)).join(',\n')}\n${indent}]`;
  }
  const lines = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .map(([key, member]) => `${inner}${JSON.stringify(key)}: ${format(member, inner)}`);
  return lines.length === 0 ? '{}' : `{\n${lines.join(',\n')}\n${indent}}`;
}

/** The value as a file would give it back, since JSON has neither -0 nor `undefined`. */
export function asWritten<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value));
}

const F32_MAX = 3.4028234663852886e38;

/** A number that single precision can hold. */
export const real = z.number().min(-F32_MAX).max(F32_MAX);
export const count = z.int().nonnegative();
export const byte = z.int().min(0).max(255);
export const viewportSide = z.int().min(1).max(LIMITS.viewportSide);
