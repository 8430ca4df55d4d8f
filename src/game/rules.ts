import { InputError } from '../core/errors.ts';

/** Something about the game's picture that differs between builds or settings, or that nobody has measured. */
export interface Rule {
  /** The first is the default. */
  readonly values: readonly string[];
  /** One sentence for users: what it decides, and where that shows. */
  readonly about: string;
  /** Why there is a choice: builds differ, the game has a setting, or nobody knows. */
  readonly standing: 'build' | 'setting' | 'unknown';
  /** It changes what `loadMission` gives, so a mission is loaded once for each of its values. */
  readonly atLoad?: boolean;
  /** The value that a dump or sample which does not record this rule was drawn with, where that is not the default. */
  readonly unrecorded?: string;
}

/** A rule is a row here, and its use. Flags, suites, schemas, the dump and the docs all come from this table. */
export const RULES = {
  'texture-filter': {
    values: ['trilinear', 'bilinear', 'no-mip', 'point'],
    about: 'How textures are filtered, which shows on distant ground.',
    standing: 'unknown',
  },
  'water-filter': {
    values: ['linear', 'point'],
    about: 'How the waves and the reflection are filtered, which shows on near water.',
    standing: 'unknown',
  },
} as const satisfies Record<string, Rule>;

export type RuleName = keyof typeof RULES;
export type Rules = { readonly [Name in RuleName]: (typeof RULES)[Name]['values'][number] };

export const RULE_NAMES = Object.keys(RULES) as RuleName[];

export function ruleOf(name: RuleName): Rule {
  return RULES[name];
}

function rulesFrom(pick: (rule: Rule, name: RuleName) => string): Rules {
  return Object.fromEntries(RULE_NAMES.map((name) => [name, pick(ruleOf(name), name)])) as Rules;
}

export const DEFAULT_RULES: Rules = rulesFrom(({ values }) => values[0]);

/** `layers` rise in rank, such as the install's, the suite's and the command line's. */
export function resolveRules(...layers: readonly (Partial<Rules> | undefined)[]): Rules {
  return rulesFrom(({ values }, name) => layers.findLast((layer) => layer?.[name] !== undefined)?.[name] ?? values[0]);
}

/** The rules that a stored dump or sample was drawn with. */
export function recordedRules(recorded: Readonly<Record<string, string>> = {}): Rules {
  return rulesFrom(({ values, unrecorded = values[0] }, name) => {
    const value = recorded[name] ?? unrecorded;
    if (values.includes(value)) return value;
    throw new InputError(`the rule ${name} has no value "${value}"; a later release may have written this file`);
  });
}
