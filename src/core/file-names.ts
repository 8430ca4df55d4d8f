import { hashOf } from './hash.ts';

/** What follows the name of a frame in each of its files. */
export const ENDINGS = {
  png: '.render.png',
  dump: '.frame.json',
  sample: '.sample.json',
  bundle: '.bundle.zip',
  capture: '.capture.json',
  owner: '.owner.json',
} as const;

export type FileRole = keyof typeof ENDINGS;

/** The name and the role of one of a frame's files, by its ending in any letter case. */
export function splitEnding(path: string): { name: string; role: FileRole } | undefined {
  const role = (Object.keys(ENDINGS) as FileRole[]).find((each) => path.toLowerCase().endsWith(ENDINGS[each]));
  return role && { name: path.slice(0, -ENDINGS[role].length), role };
}

/**
 * Equal for two names that some file system takes for one. Windows and macOS ignore letter case, and macOS also how an
 * accent is encoded and a few invisible characters.
 */
export function foldName(name: string): string {
  return name
    .replace(/[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g, '')
    .toUpperCase()
    .toLowerCase()
    .normalize('NFC');
}

/** Linux counts a file name in bytes, and Windows in characters, of which there are never more. */
const LONGEST_NAME_BYTES = 255;

const FAULTS: readonly (readonly [RegExp, string])[] = [
  [/^$/, 'a part of it is empty'],
  [/[<>:"|?*\\\p{Cc}\p{Cs}]/u, 'Windows allows none of < > : " | ? * \\ and no control character'],
  [/[. ]$/, 'Windows drops a final dot or space'],
  [/^(con|prn|aux|nul|(com|lpt)[1-9¹²³]|conin\$|conout\$) *(\.|$)/i, 'Windows takes it for a device'],
  [/^(\.git|git~1)$/i, 'Git refuses it'],
];

/** Why a frame's name, with `/` between folders, cannot be checked out on every system. Null when it can. */
export function faultOfName(name: string): string | null {
  const fault = FAULTS.find(([pattern]) => name.split('/').some((part) => pattern.test(part)));
  if (fault) return fault[1];
  const isTooLong = (name + ENDINGS.png).split('/').some((part) => Buffer.byteLength(part) > LONGEST_NAME_BYTES);
  return isTooLong ? `with its ending, a part of it is longer than ${LONGEST_NAME_BYTES} bytes` : null;
}

const LONGEST_PLAIN_NAME = 40;

/**
 * A part of a file name, made from any text, that every system holds and no shell or tool reads a meaning into. Where
 * more than letter case is lost, a hash of the text keeps two names apart.
 */
export function plainName(text: string): string {
  const folded = text.toLowerCase();
  const plain = [...foldName(folded).replace(/[^\p{L}\p{N}_.-]+|^[.-]|\.$/gu, '_')]
    .slice(0, LONGEST_PLAIN_NAME)
    .join('');
  const isWhole = plain === folded && faultOfName(plain) === null;
  return isWhole ? plain : `${plain.replaceAll('.', '_')}-${hashOf(folded).slice(0, 6)}`;
}
