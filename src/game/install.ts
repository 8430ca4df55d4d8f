import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { remember } from '../core/collections.ts';
import { checkLimit } from '../core/limits.ts';
import { type Build, buildOf, type Edition, editionOf } from './editions.ts';
import { foldCase } from './formats/names.ts';
import { type GameFolder, openFile } from './mission/game-folder.ts';
import { DEFAULT_RULES, type RuleName, type Rules } from './rules.ts';

const SETTINGS_FILE = 'Iron_3D.ini';
const VALUE_SHOWN = 40;

export interface Install {
  readonly edition: Edition;
  readonly build: Build;
  /** Only what its files state. A value may equal the default. */
  readonly rules: Partial<Rules>;
  /** Its settings are those in VirtualStore. */
  readonly hasVirtualSettings: boolean;
  readonly warnings: string[];
}

/** What `Terrain.dll` and `Iron_3D.ini` say about how this install draws. */
export function readInstall(folder: GameFolder): Install {
  const build = buildOf(folder);
  const warnings: string[] = [];
  if (build.release !== null && !build.isStudied)
    warnings.push(
      `Terrain.dll is that of ${build.release}, which nobody has studied; it is drawn as the ${build.name} build`,
    );

  const store = folder.virtualStore?.();
  const virtual = store && openFile(store, SETTINGS_FILE);
  const file = virtual ? { ...virtual, name: `${virtual.name} in VirtualStore` } : openFile(folder, SETTINGS_FILE);
  if (file) checkLimit('settingsBytes', file.size, `${file.name}: the size in bytes`);
  const settings = file && settingsRules(file.read(0, file.size), (text) => warnings.push(`${file.name}: ${text}`));
  const rules = { ...(build.release !== null && { build: build.name }), ...settings };
  return { edition: editionOf(folder), build, rules, hasVirtualSettings: Boolean(virtual), warnings };
}

/** Says which rules the install changes from their defaults, of those that the user has not chosen. */
export function installNotes({ rules, hasVirtualSettings }: Install, chosen: Partial<Rules> = {}): string[] {
  const taken = (Object.keys(rules) as RuleName[]).filter(
    (name) => rules[name] !== DEFAULT_RULES[name] && !(name in chosen),
  );
  return [
    ...(hasVirtualSettings ? [`${SETTINGS_FILE} is read from VirtualStore, as the game reads it`] : []),
    ...(taken.length > 0
      ? [`taken from the install: ${taken.map((name) => `${name}=${rules[name]}`).join(', ')}`]
      : []),
  ];
}

function settingsRules(bytes: Uint8Array, warn: (text: string) => void): Partial<Rules> {
  // Only ASCII counts, so the code page of a file without a byte order mark does not matter.
  const section = sectionOf(legacyHookDecode(bytes, 'utf-8'), 'cs');
  if (!section) warn('there is no [CS] section, so the default settings are assumed');

  const integer = (key: string, allowed?: readonly number[]): number | undefined => {
    const [text, ...repeats] = section?.get(foldCase(key)) ?? [];
    if (text === undefined) return undefined;
    if (repeats.some((other) => other !== text)) warn(`${key} is set more than once; the first value counts`);
    const value = Number(/^("?)([+-]?\d+)\1$/.exec(text)?.[2]);
    if (allowed ? allowed.includes(value) : !Number.isNaN(value)) return value;
    const expected = allowed ? `${allowed.slice(0, -1).join(', ')} or ${allowed.at(-1)}` : 'a whole number';
    warn(`${key} is ${JSON.stringify(text.slice(0, VALUE_SHOWN))}, not ${expected}, so its default is assumed`);
    return undefined;
  };

  const [reflections, waves] = [integer('REFLECTIONS'), integer('EMBM')];
  const bitDepth = integer('BITDEPTH', [16, 32]);
  const quality = integer('RENDER_QUALITY', [0, 1, 2]);
  if (integer('EMBOSS_BUMP')) warn('EMBOSS_BUMP is on, but emboss bump mapping is not drawn; sunlit walls will differ');
  const reflectingWater = waves === 0 ? 'mirror' : 'bump';
  return {
    ...((reflections ?? waves) !== undefined && { water: reflections === 0 ? 'plain' : reflectingWater }),
    ...(bitDepth !== undefined && { 'bit-depth': `${bitDepth}` as Rules['bit-depth'] }),
    ...(quality !== undefined && { quality: `${quality}` as Rules['quality'] }),
  };
}

/** The values of each key of one section, by lower-case name and in file order. Null when there is no such section. */
function sectionOf(text: string, wanted: string): Map<string, string[]> | null {
  let values: Map<string, string[]> | null = null;
  let isInside = false;
  // Old editors end a file with Ctrl-Z, and a crash can leave NULs after its text.
  for (const whole of text.split(/[\r\n\0\cZ]/)) {
    const line = whole.split(/;|#|\/\//, 1)[0].trim();
    const equals = line.indexOf('=');
    if (line.startsWith('[')) {
      isInside = foldCase(line.slice(1).split(']', 1)[0].trim()) === wanted;
      if (isInside) values ??= new Map();
    } else if (values && isInside && equals > 0) {
      remember(values, foldCase(line.slice(0, equals).trim()), () => []).push(line.slice(equals + 1).trim());
    }
  }
  return values;
}
