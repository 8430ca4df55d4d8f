import type { Counter } from '../counters.ts';
import { parseGroundPlan } from '../formats/bas.ts';
import { parseBriefing, parseBriefingName } from '../formats/briefing.ts';
import type { OnOddity } from '../formats/byte-reader.ts';
import { parseControlPoints } from '../formats/cpt.ts';
import { parseControl } from '../formats/ctl.ts';
import { parseAssembly, parsePrototype } from '../formats/dat.ts';
import { parseEffect } from '../formats/fxid.ts';
import { parseLand } from '../formats/land.ts';
import { parseMat0 } from '../formats/mat0.ts';
import { parseMesh } from '../formats/msh.ts';
import { type NresEntry, typeName } from '../formats/nres.ts';
import { parseSke } from '../formats/ske.ts';
import { parseTexm } from '../formats/texm.ts';
import { parseTma } from '../formats/tma.ts';
import { parseWaveSeconds } from '../formats/wave.ts';
import { parseWear } from '../formats/wear.ts';

/**
 * How a mission goes on without something: the counter that admits it, and what the warning says was done. With no
 * consequence there is no warning, only the counter.
 */
export type Fallback = readonly [counter: Counter, consequence?: string];

/**
 * What to do about each kind of flaw. A flaw with no fallback refuses the mission, since its picture would be wrong.
 */
export interface ResourcePolicy {
  /** The file is not there, or the archive has no such entry. */
  readonly ifMissing?: Fallback;
  /** The archive itself is not there. */
  readonly ifNoArchive?: Fallback;
  /** It does not parse, or its archive's directory does not. */
  readonly ifDamaged?: Fallback;
  /** Its parser could read past the flaw. */
  readonly ifOdd?: Fallback;
}

export interface FileKind<Value> extends ResourcePolicy {
  parse(bytes: Uint8Array, where: string, onOddity: OnOddity): Value;
}

export interface EntryKind<Value> extends ResourcePolicy {
  parse(bytes: Uint8Array, where: string, onOddity: OnOddity, entry: NresEntry): Value;
}

const SURPLUS: Fallback = ['surplus_bytes_ignored', 'they are ignored'];
const NO_PART: Fallback = ['object_part_skipped', 'it is left out'];

/** For what a frame can do without, whatever is wrong with it. */
function optional(...fallback: Fallback): ResourcePolicy {
  return { ifMissing: fallback, ifNoArchive: fallback, ifDamaged: fallback };
}

const NO_BRIEFING: Fallback = ['briefing_unreadable', 'the briefing cannot be shown'];
const NO_LIGHTMAP: Fallback = ['lightmap_missing', 'its batches are lit like any other'];

/** Every kind of loose file that a mission reads, and the one place that says which of its flaws are tolerated. */
export const Files = {
  mission: { parse: parseTma },
  land: { parse: parseLand },
  landMaterials: { parse: parseWear },
  assembly: { parse: parseAssembly, ifMissing: NO_PART, ifOdd: NO_PART },
  skySchedule: { parse: parseSke, ifMissing: ['sky_missing', 'there is no sky, sunlight or fog'] },
  skyMaterials: { parse: parseWear, ifMissing: ['sky_missing', 'the sky has no textures'] },
  briefingName: { parse: parseBriefingName, ifMissing: ['briefing_unreadable'], ifDamaged: NO_BRIEFING },
  briefing: { parse: parseBriefing, ...optional(...NO_BRIEFING), ifOdd: ['briefing_line_ignored', 'that is ignored'] },
} satisfies Record<string, FileKind<unknown>>;

/** The same for the entries of archives. */
export const Entries = {
  prototype: {
    parse: (bytes, where, _, entry) => ({
      name: entry.name,
      class: typeName(entry),
      slots: parsePrototype(bytes, where),
    }),
    ifMissing: NO_PART,
  },
  mesh: { parse: parseMesh, ifMissing: NO_PART, ifOdd: ['msh_collision_skipped', 'the camera flies through it'] },
  meshMaterials: { parse: parseWear, ifMissing: ['material_missing', 'DEFAULT stands in for its materials'] },
  material: { parse: parseMat0, ifMissing: ['material_missing', 'DEFAULT stands in'], ifOdd: SURPLUS },
  effectMaterial: { parse: parseMat0, ifMissing: ['material_missing', 'its sprites are left out'], ifOdd: SURPLUS },
  texture: { parse: parseTexm, ifMissing: ['texture_missing', 'its material is untextured'], ifOdd: SURPLUS },
  lightDiscMaterials: {
    parse: parseWear,
    ifMissing: ['light_disc_material_missing'],
    ifNoArchive: ['light_disc_material_missing'],
    ifDamaged: ['light_disc_material_missing', 'lights paint no discs on the ground'],
  },
  lightmap: { parse: parseTexm, ifMissing: NO_LIGHTMAP, ifNoArchive: NO_LIGHTMAP, ifOdd: SURPLUS },
  groundPlan: {
    parse: parseGroundPlan,
    ...optional('foundation_cut_skipped', 'the ground is left uncut'),
    ifOdd: SURPLUS,
  },
  control: { parse: parseControl, ...optional('control_unreadable', 'its model stands at frame 0, with no effects') },
  controlPoints: {
    parse: parseControlPoints,
    ...optional('control_fx_unsupported', 'the effects on its points are left out'),
    ifOdd: SURPLUS,
  },
  effect: { parse: parseEffect, ...optional('control_fx_invalid_documents', 'the effect is left out') },
  soundSeconds: { parse: parseWaveSeconds, ...optional('sound_length_unknown', 'it is logged as ending at once') },
} satisfies Record<string, EntryKind<unknown>>;
