import { dirname, isAbsolute, join } from 'node:path';
import * as z from 'zod';
import { InputError } from '../core/errors.ts';
import { faultOfName } from '../core/file-names.ts';
import { readInput } from '../core/files.ts';
import { decodeJson, validate } from '../core/json.ts';
import { checkOptions, OptionError, text } from '../core/options.ts';
import { normalizeMissionPath } from '../game/mission/mission-paths.ts';
import { CASE_OPTIONS, type CaseOptions, mapPaths } from './options.ts';
import { viewNameIn, viewSuffix } from './view-options.ts';

export const SUITE_SCHEMA = 'fparkan-suite-v1';

const phase = CASE_OPTIONS.atmosphereSeconds.schema;
const phases = z
  .union([phase, z.array(phase).min(1)], 'expected seconds, 0 or more, or a list of them, without quotes')
  .nullish()
  .describe('the day phase; a list makes one case of each, named NAME@SECONDSs');

const identity = {
  capture: text.schema
    .trim()
    .nullish()
    .describe('a capture, sample, bundle, recording, folder or glob, relative to this file; a view has none'),
  name: text.schema.trim().nullish().describe("the name of the case and its golden; by default the capture's path"),
  note: z.string().nullish().describe('for readers; JSON has no comments'),
};

function suiteOf<Defaults extends z.ZodType, Entry extends z.ZodType>(
  defaults: Defaults,
  entry: Entry,
): z.ZodObject<{
  $schema: z.ZodOptional<z.ZodString>;
  schema: z.ZodType;
  defaults: z.ZodOptional<z.ZodNullable<Defaults>>;
  cases: z.ZodArray<Entry>;
}> {
  return z.strictObject({
    $schema: z.string().optional(),
    schema: z.literal(SUITE_SCHEMA).nullish(),
    defaults: defaults.nullish(),
    cases: z.array(entry).min(1),
  });
}

/** What editors are given. Reading goes field by field instead, for better messages. */
export function suiteJsonSchema(): z.ZodType {
  const described = Object.entries(CASE_OPTIONS).map(([name, { schema, flag, help }]) => {
    const meaning = flag?.startsWith('--no-') ? `false is ${flag}` : `as ${flag?.split(' ')[0]}`;
    return [name, schema.nullish().describe(`${meaning}: ${help}`)];
  });
  const fields = { ...Object.fromEntries(described), atmosphereSeconds: phases };
  const entry = z.union([z.strictObject({ ...identity, ...fields }), text.schema.describe('short for {"capture": …}')]);
  return suiteOf(z.strictObject(fields), entry);
}

const outline = suiteOf(
  z.looseObject({ atmosphereSeconds: phases }),
  z.preprocess(
    (value) => (typeof value === 'string' ? { capture: value } : value),
    z.looseObject({ ...identity, atmosphereSeconds: phases }),
  ),
);

export interface SuiteEntry {
  /** A file, folder or glob. A view has none, and always has a name. */
  readonly input: string | undefined;
  /** With `/` between folders. */
  readonly name: string | undefined;
  readonly options: CaseOptions;
  /** Where there is a list of day phases, each is a case. */
  readonly phases: readonly number[] | undefined;
}

/** Its paths come back from the working folder, and each entry with the defaults in it. */
export function readSuite(file: string): SuiteEntry[] {
  const json = decodeJson(readInput(file, 'jsonBytes'), file);
  const suite = validate(outline, Array.isArray(json) ? { cases: json } : json, file);
  const located = (path: string): string => (isAbsolute(path) ? path : join(dirname(file), path.replaceAll('\\', '/')));
  const { atmosphereSeconds: defaultSeconds, ...defaultFields } = suite.defaults ?? {};
  const defaults = optionsIn(defaultFields, `${file}: defaults`);
  return suite.cases.map(({ capture, name: givenName, note, atmosphereSeconds, ...fields }, index) => {
    const where = `${file}: cases.${index}`;
    const name = givenName?.replaceAll('\\', '/');
    const fault = name && (/(^|\/)\./.test(name) ? 'no part of it may start with "."' : faultOfName(name));
    if (fault) throw new InputError(`${where}.name: "${name}" cannot name a file on every system: ${fault}`);
    const own = optionsIn(fields, where);
    const seconds = atmosphereSeconds ?? defaultSeconds;
    const options = {
      ...defaults,
      ...own,
      ...(defaults.rules && own.rules && { rules: { ...defaults.rules, ...own.rules } }),
      ...(typeof seconds === 'number' && { atmosphereSeconds: seconds }),
    };
    if (!capture && viewSuffix(options) === '')
      throw new InputError(`${where} has no "capture", and no view such as "view": "start" or "lookAt": "walker"`);
    return {
      input: capture ? located(capture) : undefined,
      name: name ?? (capture ? undefined : viewNameIn(normalizeMissionPath(options.mission ?? ''), options)),
      options: mapPaths(options, located),
      phases: Array.isArray(seconds) ? seconds : undefined,
    };
  });
}

/** An unknown field is refused: a misspelt option would quietly test another frame. */
function optionsIn(fields: Readonly<Record<string, unknown>>, where: string): CaseOptions {
  const unknown = Object.keys(fields).find((name) => !Object.hasOwn(CASE_OPTIONS, name));
  if (unknown !== undefined) {
    const known = Object.keys(CASE_OPTIONS).sort().join(', ');
    throw new InputError(
      `${where}: Unrecognized key: "${unknown}". A case can set ${known}; the rest are flags of a whole run`,
    );
  }
  try {
    return checkOptions(CASE_OPTIONS, Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null)));
  } catch (error) {
    if (!(error instanceof OptionError)) throw error;
    throw new InputError(`${where}.${error.option} ${error.complaint}`);
  }
}
