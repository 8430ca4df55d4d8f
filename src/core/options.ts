import * as z from 'zod';
import { InputError } from './errors.ts';
import { statsOf } from './files.ts';
import { viewportSide } from './json.ts';
import { LIMITS } from './limits.ts';

/** A kind of value that an option takes, in a suite and the library as well as on the command line. */
export interface ValueType<Schema extends z.ZodType = z.ZodType> {
  readonly schema: Schema;
  /** Completes "expected …". Null where the schema's own messages say it better. */
  readonly expected: string | null;
  /** What a flag's text stands for. Text of the wrong form comes back as it is, for the schema to refuse. */
  fromText(text: string): unknown;
  /** Its flag may be repeated, and the lists or records that it gives are joined. */
  readonly isRepeatable?: boolean;
  /** It decides what passes, so it is refused when given twice. Of any other flag the last counts, with a warning. */
  readonly isLimit?: boolean;
  /** Changes the paths in a value. A suite gives its paths from its own folder. */
  mapPaths?(value: unknown, change: (path: string) => string): unknown;
}

/** The one definition of an option. Its flag, its help, its field in suites and the library's check all come from it. */
export interface Option<Schema extends z.ZodType = z.ZodType> extends ValueType<Schema> {
  /** Such as `--seed <n>`. Null for what only a program can give. */
  readonly flag: string | null;
  /** Null hides the flag. */
  readonly help: string | null;
}

/** `--seed` for `--seed <n>`. */
export function flagName({ flag }: Option): string {
  return /--[\w-]+/.exec(flag ?? '')?.[0] ?? '';
}

/** By the option's name in the library and in suites. */
export type OptionTable = Readonly<Record<string, Option>>;
type Unchanged<Value> = Value extends readonly unknown[] ? Readonly<Value> : Value;
/** As a caller gives them. */
export type Given<Table extends OptionTable> = {
  readonly [Name in keyof Table]?: Unchanged<z.input<Table[Name]['schema']>>;
};
/** Once they are checked. */
export type Checked<Table extends OptionTable> = {
  readonly [Name in keyof Table]?: Unchanged<z.output<Table[Name]['schema']>>;
};

export function option<Schema extends z.ZodType>(
  flag: string | null,
  type: ValueType<Schema>,
  help: string | null,
): Option<Schema> {
  return { ...type, flag, help };
}

/** A value that its option does not take. The command line words it again, with the flag in place of the name. */
export class OptionError extends InputError {
  readonly option: string;
  readonly value: unknown;
  readonly advice: string;
  /** The value and the advice, to follow the option's name. */
  readonly complaint: string;

  constructor(name: string, value: unknown, advice: string) {
    const shown = typeof value === 'bigint' ? `${value}n` : (JSON.stringify(value) ?? String(value));
    const complaint = `is ${shown}; ${advice}`;
    super(`the option ${name} ${complaint}`);
    this.option = name;
    this.value = value;
    this.advice = advice;
    this.complaint = complaint;
  }
}

/** An unknown option is refused: a misspelt limit would be no limit, and everything would pass. */
export function checkOptions<Table extends OptionTable>(table: Table, given: unknown): Checked<Table> {
  if (typeof given !== 'object' || given === null || Array.isArray(given)) {
    throw new InputError('the options must be an object');
  }
  const checked = Object.entries(given).flatMap(([name, value]) => {
    if (!Object.hasOwn(table, name)) {
      throw new InputError(`there is no option "${name}" here; there are ${Object.keys(table).sort().join(', ')}`);
    }
    if (value === undefined) return [];
    const { success, data, error } = table[name].schema.safeParse(value);
    if (success) return [[name, data]];
    const { expected } = table[name];
    throw new OptionError(name, value, expected === null ? error.issues[0].message : `expected ${expected}`);
  });
  return Object.fromEntries(checked);
}

/** The files, folders and globs that a program passes. */
export function checkInputs(inputs: unknown): string[] {
  const { success, data } = z.array(text.schema).min(1).safeParse(inputs);
  if (!success) throw new InputError('expected one or more paths, none of them empty');
  return data;
}

export function valueType<Schema extends z.ZodType>(
  schema: Schema,
  expected: string,
  fromText: (text: string) => unknown = (text) => text,
): ValueType<Schema> {
  return { schema, expected, fromText };
}

export function limit<Schema extends z.ZodType>(type: ValueType<Schema>): ValueType<Schema> {
  return { ...type, isLimit: true };
}

/** For a flag with no value. */
export const toggle = valueType(z.boolean(), 'true or false');

/** An empty value is usually a shell variable that was never set. */
export const text = valueType(z.string().regex(/\S/), 'text that is not empty');

export const path: typeof text = {
  ...valueType(text.schema, 'a path that is not empty', withoutStrayQuote),
  mapPaths: (value, change) => change(String(value)),
};

/** Windows reads `"D:\Game\"` as `D:\Game"`, and takes all that follows for more of the same argument. */
export function withoutStrayQuote(argument: string): string {
  if (!/"($| )/.test(argument) || statsOf(argument)) return argument;
  if (argument.indexOf('"') === argument.length - 1) return argument.slice(0, -1);
  throw new InputError(
    `the path ${argument} holds a stray quote: a backslash before a closing quote hides it from Windows. Leave that backslash out`,
  );
}

/** Digits and a point only: `395,5`, `-1` and an empty value are refused, never read as something near them. */
function numberOf(text: string): unknown {
  return /^((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|0x[\da-f]+)$/i.test(text) ? Number(text) : text;
}

/** The numbers of a list such as `480,300`. PowerShell turns the commas of an unquoted list into spaces. */
export function numbersOf(text: string): unknown[] {
  return text.split(/[, ]+/).map((part) => (/^-?(\d+\.?\d*|\.\d+)$/.test(part) ? Number(part) : part));
}

const LARGEST_F32 = 3.4e38;

export const decimal = valueType(
  z.number().min(0).max(LARGEST_F32),
  'a number, 0 or more, with a point for decimals',
  numberOf,
);

export function wholeNumber(least: number, most: number): ValueType<z.ZodNumber> {
  return valueType(z.number().int().min(least).max(most), `a whole number from ${least} to ${most}`, numberOf);
}

const percentage = z
  .string()
  .regex(/^(\d+\.?\d*|\.\d+)%$/)
  .transform((text) => Number.parseFloat(text) / 100)
  .pipe(z.number().max(1));

export const fraction = valueType(z.union([z.number().min(0).max(1), percentage]), 'a number from 0 to 1', numberOf);

/** As a limit, 1 would let everything pass, and whoever writes it usually means one pixel or one per cent. */
export const share = valueType(
  z.union([z.number().min(0).lt(1), percentage]),
  'a share below 1, or a percentage such as 0.5%. A bare 1 is ambiguous: write 1% or 100%',
  numberOf,
);

export const size = valueType(
  z.strictObject({ width: viewportSide, height: viewportSide }),
  `a width and a height, as in 1280x720, each from 1 to ${LIMITS.viewportSide}`,
  (text) => {
    const match = /^(\d+)[x×](\d+)$/i.exec(text);
    return match ? { width: Number(match[1]), height: Number(match[2]) } : text;
  },
);

export function choice<const Values extends readonly string[]>(
  values: Values,
): ValueType<z.ZodEnum<{ [Value in Values[number]]: Value }>> {
  return valueType(z.enum(values), `one of ${values.join(', ')}`);
}

/** Its flag may be repeated. With `separator`, one flag may also give several. */
export function listOf<Schema extends z.ZodType>(
  item: ValueType<Schema>,
  separator?: RegExp,
): ValueType<z.ZodArray<Schema>> {
  return {
    schema: z.array(item.schema),
    expected: `a list, each of them ${item.expected}`,
    fromText: (text) => (separator ? text.split(separator) : [text]).map(item.fromText),
    isRepeatable: true,
    mapPaths: (values, change) => (values as unknown[]).map((value) => item.mapPaths?.(value, change) ?? value),
  };
}
