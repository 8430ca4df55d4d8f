import { FormatError } from './byte-reader.ts';
import { decodeGameText } from './names.ts';

const END_OF_TEXT_BYTES = [0x00, 0x1a];

/** A row's position is its index. The id that the file writes before each name means nothing. */
export interface Wear {
  readonly materials: readonly string[];
  readonly lightmaps: readonly string[];
}

interface Line {
  readonly words: readonly string[];
  readonly offset: number;
}

export function parseWear(bytes: Uint8Array, where: string): Wear {
  const end = bytes.findIndex((byte) => END_OF_TEXT_BYTES.includes(byte));
  // Windows-1251 has one byte a character, so an index into the text is an offset into the file.
  const text = decodeGameText(end < 0 ? bytes : bytes.subarray(0, end));
  const lines = text.matchAll(/\S[^\r\n]*/g);

  const nextLine = (expected: string): Line => {
    const match = lines.next().value;
    if (!match) throw new FormatError(where, text.length, `the text ends where ${expected} should be`);
    return { words: match[0].trimEnd().split(/\s+/), offset: match.index };
  };
  const readTable = (): string[] => {
    const { words, offset } = nextLine('a row count');
    if (!/^0*[1-9]\d*$/.test(words[0])) throw new FormatError(where, offset, 'expected a row count of 1 or more');
    const names: string[] = [];
    while (names.length < Number(words[0])) {
      const row = nextLine(`row ${names.length} of ${words[0]}`);
      if (row.words.length < 2 || !/^[-+]?\d+$/.test(row.words[0])) {
        throw new FormatError(where, row.offset, 'expected an id and a name');
      }
      names.push(row.words[1]);
    }
    return names;
  };

  const materials = readTable();
  const section = lines.next().value;
  return { materials, lightmaps: section?.[0].trimEnd() === 'LIGHTMAPS' ? readTable() : [] };
}
