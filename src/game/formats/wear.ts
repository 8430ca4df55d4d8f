import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { FormatError } from './byte-reader.ts';
import { decodeGameText } from './names.ts';

const END_OF_TEXT = ['\x00', '\x1a'];

/** A row's position is its index. The id that the file writes before each name means nothing. */
export interface Wear {
  readonly materials: readonly string[];
  readonly lightmaps: readonly string[];
}

interface Line {
  readonly words: readonly string[];
  /** Into the text. */
  readonly index: number;
}

/** The game writes Windows-1251. A table that was edited in Notepad may have a byte order mark, which names another. */
function decode(bytes: Uint8Array): { text: string; offsetOf(index: number): number } {
  const encoding = getBOMEncoding(bytes);
  const whole = encoding ? new TextDecoder(encoding).decode(bytes) : decodeGameText(bytes);
  const text = END_OF_TEXT.reduce((rest, end) => rest.split(end, 1)[0], whole);
  const offsetOf = (index: number): number =>
    encoding ? Buffer.byteLength(`\uFEFF${text.slice(0, index)}`, encoding === 'utf-8' ? 'utf8' : 'utf16le') : index;
  return { text, offsetOf };
}

export function parseWear(bytes: Uint8Array, where: string): Wear {
  const { text, offsetOf } = decode(bytes);
  const error = (index: number, cause: string): FormatError => new FormatError(where, offsetOf(index), cause);
  const lines = text.matchAll(/\S[^\r\n]*/g);

  const nextLine = (expected: string): Line => {
    const match = lines.next().value;
    if (!match) throw error(text.length, `the text ends where ${expected} should be`);
    return { words: match[0].trimEnd().split(/\s+/), index: match.index };
  };
  const readTable = (): string[] => {
    const { words, index } = nextLine('a row count');
    if (!/^0*[1-9]\d*$/.test(words[0])) throw error(index, 'expected a row count of 1 or more');
    const names: string[] = [];
    while (names.length < Number(words[0])) {
      const row = nextLine(`row ${names.length} of ${words[0]}`);
      if (row.words.length < 2 || !/^[-+]?\d+$/.test(row.words[0])) {
        throw error(row.index, 'expected an id and a name');
      }
      names.push(row.words[1]);
    }
    return names;
  };

  const materials = readTable();
  const section = lines.next().value;
  return { materials, lightmaps: section?.[0].trimEnd() === 'LIGHTMAPS' ? readTable() : [] };
}
