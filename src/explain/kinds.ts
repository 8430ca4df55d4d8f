/** Every kind of finding. One that is found by drawing again needs only its own file and a row here. */
import { searchCamera } from './camera-search.ts';
import { searchEdits } from './edit-search.ts';
import { searchObjects } from './object-search.ts';
import { searchPhase } from './phase-search.ts';
import { searchRules } from './rule-search.ts';
import type { SceneSearch } from './search.ts';

export interface FindingTraits {
  /** For `--explain`. The searches run in the order of the table. */
  readonly search?: SceneSearch;
  /** The search runs again after all the others, since what a later one finds may have misled it. */
  readonly runsTwice?: boolean;
  /** It runs once, on what all other searches have left. It alone needs no more than a stored frame. */
  readonly lastSearch?: SceneSearch;
  /** It runs even while the pictures do not line up, since it may be why. An object that fills the view may. */
  readonly mayLineUp?: boolean;
  /** The claim holds of either picture, with the opposite numbers. */
  readonly isRelative?: boolean;
}

const KINDS = {
  tone: { isRelative: true },
  channels: { isRelative: true },
  'colour-depth': {},
  blur: {},
  shift: { isRelative: true },
  camera: { search: searchCamera, runsTwice: true, mayLineUp: true },
  phase: { search: searchPhase, runsTwice: true },
  overlay: {},
  object: { search: searchObjects, runsTwice: true, mayLineUp: true },
  rule: { search: searchRules },
  draw: { lastSearch: searchEdits },
  noise: {},
  unexplained: {},
} satisfies Record<string, FindingTraits>;

export type FindingKind = keyof typeof KINDS;

export const FINDING_TRAITS: Readonly<Record<FindingKind, FindingTraits>> = KINDS;
export const FINDING_KINDS = Object.keys(KINDS) as FindingKind[];
