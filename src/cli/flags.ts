/** Turns a table of options into flags, and the text of those flags into the options' values. */

import { type Command, Option as Flag } from 'commander';
import { InputError } from '../core/errors.ts';
import { flagName, type Option, type OptionError, type OptionTable } from '../core/options.ts';

type Warn = (warning: string) => void;

/** Flags only gather their text, so that a batch can clear its last verdict before any of it is refused. */
export function addFlags(command: Command, heading: string, rows: readonly Option[]): void {
  for (const { flag, help } of rows) {
    if (flag === null) continue;
    const added = new Flag(flag, help ?? '').hideHelp(help === null).helpGroup(`${heading}:`);
    command.addOption(added.required ? added.argParser((text, earlier: string[] = []) => [...earlier, text]) : added);
  }
}

/** The values of the flags that were given, by the names of their options. */
export function optionsOf(command: Command, table: OptionTable, warn: Warn = () => {}): Record<string, unknown> {
  const entries = Object.entries(table).flatMap(([name, option]) => {
    const key = option.flag && new Flag(option.flag).attributeName();
    if (!key || command.getOptionValueSource(key) !== 'cli') return [];
    const given: boolean | string[] = command.getOptionValue(key);
    return [[name, typeof given === 'boolean' ? given : joinedValue(option, given, warn)]];
  });
  return Object.fromEntries(entries);
}

/** A list or a record is shown as it was typed, and not as the library was given it. */
export function flagError(command: Command, option: Option, { value, advice, complaint }: OptionError): InputError {
  const texts: unknown = command.getOptionValue(new Flag(option.flag ?? '').attributeName());
  const typed = typeof value === 'object' && Array.isArray(texts) && texts.map((text) => `"${text}"`).join(' and ');
  return new InputError(`${flagName(option)} ${typed ? `is ${typed}; ${advice}` : complaint}`);
}

function joinedValue(option: Option, texts: readonly string[], warn: Warn): unknown {
  const values = texts.map(option.fromText);
  if (option.isRepeatable && values.every(Array.isArray)) return values.flat();
  const twice = (what: string): string => `${what} is given twice, with different values`;
  if (!option.isRepeatable) {
    if (new Set(texts).size > 1 && option.isLimit) throw new InputError(twice(flagName(option)));
    if (new Set(texts).size > 1) warn(`${twice(flagName(option))}; the last counts`);
    return values.at(-1);
  }
  const joined = Object.assign({}, ...values);
  const clash = values.flatMap((value) => Object.entries(Object(value))).find(([key, value]) => joined[key] !== value);
  if (clash) throw new InputError(twice(`${flagName(option)} ${clash[0]}`));
  return joined;
}
