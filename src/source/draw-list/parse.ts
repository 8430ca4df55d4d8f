/** From the bytes of a draw list to checked values, whichever language's JSON writer saved them. */
import * as z from 'zod';
import { InputError, messageOf } from '../../core/errors.ts';
import { decodeJson, validate } from '../../core/json.ts';
import { checkLimit } from '../../core/limits.ts';
import {
  cameraSchema,
  type DrawHead,
  drawHeadSchema,
  type ListHead,
  listHeadSchema,
  STREAMS,
  type StreamName,
  stateSchema,
} from './schema.ts';
import { brokenFieldOf } from './syntax.ts';

export interface ParsedDraw {
  /** `FILE: draw 3 (tree)`, for messages. */
  readonly where: string;
  /** With the list's `defaults`. */
  readonly head: DrawHead;
  readonly vertexCount: number;
  readonly streams: { readonly [Name in StreamName]?: readonly number[] };
  readonly indices: readonly number[] | undefined;
}

export interface ParsedList extends ListHead {
  readonly draws: readonly ParsedDraw[];
}

type Fields = Record<string, unknown>;

const VALUE_SHOWN = 40;
const STREAM_NAMES = Object.keys(STREAMS) as StreamName[];

/** `fogColor`, `FogColor` and `fog_color` are one name, as are `counter-clockwise` and `CounterClockwise`. */
const fold = (name: string): string => name.replace(/[_-]/g, '').toLowerCase();

/** Gives an object's fields under their own names. Null is absent, and lists of lists are flattened. */
function fieldReader({ shape }: z.ZodObject, more: readonly string[] = []): (value: unknown, where: string) => Fields {
  const names = new Map([...Object.keys(shape), ...more].map((name) => [fold(name), name]));
  return (value, where) => {
    if (typeof value !== 'object' || value === null || Array.isArray(value))
      throw new InputError(`${where}: expected an object`);
    const fields: Fields = {};
    for (const [key, given] of Object.entries(value)) {
      const name = names.get(fold(key));
      // A misspelt field would count as left out, and so hide the very difference that is looked for.
      if (!name)
        throw new InputError(`${where}: unknown field ${shown(key)}; there are ${[...names.values()].join(', ')}`);
      if (given === null) continue;
      if (name in fields) throw new InputError(`${where}: ${name} is given twice`);
      fields[name] = respelled(name, given, shape[name]);
    }
    return fields;
  };
}

/** C# writes an array of bytes as base64. */
const BYTE_FIELDS = ['clearColor', 'fogColor', ...STREAM_NAMES.filter((name) => STREAMS[name].isBytes)];
const base64 = z.base64();

function respelled(name: string, value: unknown, schema: z.ZodType | undefined): unknown {
  if (Array.isArray(value)) return name !== 'draws' && Array.isArray(value[0]) ? value.flat() : value;
  if (typeof value !== 'string') return value;
  if (BYTE_FIELDS.includes(name) && base64.safeParse(value).success) return [...Buffer.from(value, 'base64')];
  const inner = schema instanceof z.ZodOptional && (schema.unwrap() as z.ZodNullable).unwrap();
  return (inner instanceof z.ZodEnum && inner.options.find((each) => fold(String(each)) === fold(value))) || value;
}

const listFields = fieldReader(listHeadSchema, ['draws']);
const cameraFields = fieldReader(cameraSchema);
const stateFields = fieldReader(stateSchema);
const drawFields = fieldReader(drawHeadSchema, [...STREAM_NAMES, 'indices']);

/** A string, or what C, C#, Rust and Python print for a number that is not finite. */
const STRING_OR_NON_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"?|(-?(?:nan(?:\(\w{0,8}\))?|inf(?:inity)?|∞|1\.#\w+))/gi;

/** JSON has no NaN. Made a string, it is refused later, with its draw and its field. */
function parseWithNonFinite(text: string): unknown {
  return JSON.parse(text.replace(STRING_OR_NON_FINITE, (whole, number) => (number ? `"${number}"` : whole)));
}

function parseList(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    try {
      return parseWithNonFinite(text);
    } catch {
      const place = brokenFieldOf(text, parseWithNonFinite);
      throw place ? new SyntaxError(`${place}: ${messageOf(error)}`) : error;
    }
  }
}

export function parseDrawList(bytes: Uint8Array, fileName: string): ParsedList {
  const json = decodeJson(bytes, fileName, parseList);
  // Another version may have fields that this one would call unknown.
  if (Object(json).schema) validate(listHeadSchema.pick({ schema: true }).loose(), json, fileName);
  const { draws, ...fields } = listFields(json, fileName);
  if (fields.camera !== undefined) fields.camera = cameraFields(fields.camera, `${fileName}: camera`);
  if (fields.defaults !== undefined) fields.defaults = stateFields(fields.defaults, `${fileName}: defaults`);
  const { eye } = Object(fields.camera);
  if (Array.isArray(eye) && eye.length > 3 && eye.every(Number.isInteger))
    throw new InputError(`${fileName}: camera.eye has ${eye.length} numbers; expected 3. ${DECIMAL_COMMA}`);
  const head = validate(listHeadSchema, fields, fileName);
  if (!Array.isArray(draws)) throw new InputError(`${fileName}: draws: expected a list`);
  checkLimit('drawListDraws', draws.length, `${fileName}: the number of draws`);
  let elementCount = 0;
  const parsed = draws.map((given, index) => {
    const draw = parseDraw(given, `${fileName}: draw ${index}`, head);
    elementCount += draw.vertexCount + (draw.indices?.length ?? draw.vertexCount);
    checkLimit('frameElements', elementCount, `${fileName}: the number of vertices and indices up to draw ${index}`);
    return draw;
  });
  return { ...head, draws: parsed };
}

const DECIMAL_COMMA = 'Does the writer print a decimal comma, as a Russian or German locale does?';

function parseDraw(given: unknown, place: string, { defaults }: ListHead): ParsedDraw {
  const name = Object(given).name ?? Object(given).Name;
  const where = typeof name === 'string' && name !== '' ? `${place} (${name.slice(0, VALUE_SHOWN)})` : place;
  const { indices: givenIndices, ...fields } = drawFields(given, where);
  if (fields.positions === undefined) throw new InputError(`${where}: positions is missing`);
  const streams: { [Name in StreamName]?: number[] } = {};
  let vertexCount = 0;
  for (const stream of STREAM_NAMES.filter((each) => each in fields)) {
    const { stride, isBytes, about } = STREAMS[stream];
    const values = numbersOf(fields[stream], `${where}: ${stream}`, isBytes ? 255 : undefined);
    delete fields[stream];
    if (stream === 'positions') vertexCount = Math.floor(values.length / stride);
    if (values.length === 0) continue;
    if (values.length !== stride * vertexCount) {
      const vertices = stream === 'positions' ? 'each vertex' : `each of the ${vertexCount} vertices`;
      const isSplit = !isBytes && values.length > stride * vertexCount && values.every(Number.isInteger);
      const hint = isSplit ? `. ${DECIMAL_COMMA}` : '';
      throw new InputError(
        `${where}: ${stream} has ${values.length} numbers; expected ${about} for ${vertices}${hint}`,
      );
    }
    streams[stream] = values;
  }
  const indices =
    givenIndices === undefined ? undefined : numbersOf(givenIndices, `${where}: indices`, vertexCount - 1);
  if ((indices?.length ?? vertexCount) % 3 !== 0) {
    const count = indices
      ? `indices has ${indices.length} numbers`
      : `positions has ${vertexCount} vertices and no indices`;
    throw new InputError(`${where}: ${count}; expected three for each triangle, and no strip or fan`);
  }
  return { where, head: { ...defaults, ...validate(drawHeadSchema, fields, where) }, vertexCount, streams, indices };
}

/** Finite in single precision or, with `most`, whole and from 0 to that. */
function numbersOf(values: unknown, where: string, most?: number): number[] {
  if (!Array.isArray(values)) throw new InputError(`${where}: expected a list of numbers`);
  const isGood = (value: number): boolean =>
    most === undefined ? Number.isFinite(Math.fround(value)) : Number.isInteger(value) && value >= 0 && value <= most;
  const at = values.findIndex((value) => typeof value !== 'number' || !isGood(value));
  if (at < 0) return values;
  const found = values[at] === null ? 'null, which some writers put for NaN' : shown(values[at]);
  const expected = most === undefined ? 'a finite number' : `a whole number from 0 to ${most}`;
  throw new InputError(`${where}[${at}] is ${found}; expected ${expected}`);
}

function shown(value: unknown): string {
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'an object';
  return typeof value === 'string' ? JSON.stringify(value.slice(0, VALUE_SHOWN)) : String(value);
}
