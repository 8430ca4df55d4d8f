const windows1251 = new TextDecoder('windows-1251');

export function decodeGameText(bytes: Uint8Array): string {
  return windows1251.decode(bytes);
}

/** The game compares names with A–Z folded, and nothing else. */
export function foldCase(name: string): string {
  return name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

/** An entry of an archive in the game's root folder. */
export interface Reference {
  readonly archive: string;
  readonly entry: string;
}
