/** The text of `mission.cfg` and of briefings: blocks from `object NAME` to `end`, which hold `key = value` lines. */
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { remember } from '../../core/collections.ts';
import { InputError } from '../../core/errors.ts';
import { checkLimit } from '../../core/limits.ts';
import { foldCase } from './names.ts';

const TEXT_SHOWN = 40;

export interface ConfigLine {
  /** From 1. */
  readonly number: number;
  /** Of a `key = value` line in a block, the value without its quotes. */
  readonly text: string;
}

export interface ConfigBlock {
  readonly name: string;
  /** Of its header. */
  readonly line: number;
  /** By lower-case key, in file order. */
  readonly values: Map<string, ConfigLine[]>;
  hasEnd: boolean;
}

export interface Config {
  readonly blocks: readonly ConfigBlock[];
  /** What is neither a comment, a header, an `end` nor a `key = value` line in a block. */
  readonly strays: readonly ConfigLine[];
}

export function lineError(where: string, line: number, cause: string): InputError {
  return new InputError(`${where} line ${line}: ${cause}`);
}

export function quoted(text: string): string {
  return JSON.stringify(text.slice(0, TEXT_SHOWN));
}

export function parseConfig(bytes: Uint8Array, where: string): Config {
  checkLimit('settingsBytes', bytes.length, `${where}: the size in bytes`);
  const blocks: ConfigBlock[] = [];
  const strays: ConfigLine[] = [];
  for (const [index, whole] of legacyHookDecode(bytes, 'windows-1251')
    .split(/\r\n?|\n/)
    .entries()) {
    // A comment starts at a # outside quotes. Old editors end a file with Ctrl-Z, and a crash can leave NULs there.
    const text = whole.replace(/("[^"]*")|#.*|(?<![\0\cZ])[\0\cZ]+$/gs, '$1').trim();
    if (text === '') continue;
    const number = index + 1;
    const open = blocks.at(-1)?.hasEnd === false ? blocks.at(-1) : undefined;
    const [, key, value] = /^(\w+)\s*=(.*)/s.exec(text) ?? [];
    if (open && key) {
      remember(open.values, foldCase(key), () => []).push({ number, text: unquoted(value) });
    } else if (!text.includes('=') && /^object(\s|$)/i.test(text)) {
      blocks.push({ name: unquoted(text.slice('object'.length)), line: number, values: new Map(), hasEnd: false });
    } else if (open && foldCase(text) === 'end') {
      open.hasEnd = true;
    } else {
      strays.push({ number, text });
    }
  }
  if (blocks.length === 0 && strays.length > 0) {
    const cause = strays[0].text.includes('\0') ? '; if it is UTF-16, save it with a byte order mark, or as ANSI' : '';
    throw lineError(where, strays[0].number, `the file has no line "object NAME"${cause}`);
  }
  return { blocks, strays };
}

function unquoted(text: string): string {
  return text
    .trim()
    .replace(/^"(.*)"$/s, '$1')
    .trim();
}

/** Nobody knows which of two different values the game takes, so they are refused. */
export function lineOf(blocks: readonly ConfigBlock[], key: string, where: string): ConfigLine | undefined {
  const [first, ...others] = blocks.flatMap(({ values }) => values.get(foldCase(key)) ?? []);
  const rival = others.find(({ text }) => foldCase(text) !== foldCase(first.text));
  if (rival) throw lineError(where, rival.number, `${key} has another value in line ${first.number}; keep one`);
  return first;
}
