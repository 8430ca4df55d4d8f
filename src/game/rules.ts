import { InputError } from '../core/errors.ts';
import { checkLimit } from '../core/limits.ts';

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
  /** It changes what is sampled, or other rules' defaults, so a saved sample has settled it. */
  readonly atSample?: boolean;
  /** The value that a dump or sample which does not record this rule was drawn with, where that is not the default. */
  readonly unrecorded?: string;
  /** Another default, which holds while the rule named in `when` has the value in `is`. */
  readonly defaultIf?: { readonly when: string; readonly is: string; readonly value: string };
}

const inEnglishBuild = (value: string): NonNullable<Rule['defaultIf']> => ({ when: 'build', is: 'en', value });

/** A rule is a row here, and its use. Flags, suites, schemas, the dump and the docs all come from this table. */
export const RULES = {
  build: {
    values: ['ru', 'en'],
    about: 'Whose Terrain.dll draws: the Russian or the English one. It only sets the defaults of other rules.',
    standing: 'build',
    atSample: true,
  },
  'reflection-limit': {
    values: ['1024', '256'],
    about: "The longest side of the water's reflection, in texels, which shows in its sharpness.",
    standing: 'build',
    defaultIf: inEnglishBuild('256'),
  },
  'wave-size': {
    values: ['128', '32'],
    about: 'The side of the map of waves, in texels, which shows on near water.',
    standing: 'build',
    defaultIf: inEnglishBuild('32'),
  },
  stars: {
    values: ['on', 'off'],
    about: 'Whether stars lie over the nebula in the night sky.',
    standing: 'build',
    defaultIf: inEnglishBuild('off'),
  },
  'flare-gate': {
    values: ['off-axis', 'on-axis'],
    about: 'Whether lens flares show while the sun is more than about 12° off the view axis, or less.',
    standing: 'build',
    defaultIf: inEnglishBuild('on-axis'),
  },
  'briefing-tangent': {
    values: ['edge', 'through'],
    about:
      "Whether a briefing's curves reach a waypoint along the edge that leads to it, or bend towards the next one.",
    standing: 'build',
    defaultIf: inEnglishBuild('through'),
    atSample: true,
  },

  water: {
    values: ['bump', 'plain', 'mirror'],
    about: 'Whether water and lava show a rippled reflection, their own texture, or a still mirror image.',
    standing: 'setting',
  },
  'bit-depth': {
    values: ['32', '16'],
    about: 'The bits of colour in a pixel. At 16 the sky shows bands.',
    standing: 'setting',
  },
  quality: {
    values: ['2', '1', '0'],
    about: "The game's render quality. At 0, dust, smoke and some lights do not run.",
    standing: 'setting',
    atSample: true,
  },
  'light-discs': {
    values: ['on', 'off'],
    about: 'Whether fires, explosions and some lamps paint a bright disc on the ground.',
    standing: 'setting',
    defaultIf: { when: 'quality', is: '0', value: 'off' },
    unrecorded: 'off',
  },
  'night-vision': {
    values: ['off', 'on'],
    about: 'Whether the player has turned on night vision (key N), which makes the picture bright green.',
    standing: 'setting',
  },

  'first-person': {
    values: ['on', 'off'],
    about: "Whether a unit's own view shows its cockpit, or its outer body as any other view does.",
    standing: 'unknown',
    atSample: true,
    unrecorded: 'off',
  },
  'self-motion': {
    values: ['on', 'off'],
    about: 'Whether rotors, dishes and masts move with the scene clock, or keep their initial pose.',
    standing: 'unknown',
    atSample: true,
    unrecorded: 'off',
  },
  'floor-contact': {
    values: ['on', 'off'],
    about: 'Whether a unit that starts inside a building is moved up or down until it stands on the floor.',
    standing: 'unknown',
    atLoad: true,
    unrecorded: 'off',
  },
  'fog-by-blend': {
    values: ['all', 'fx'],
    about: 'Whether everything that adds or multiplies fades out in fog, models included, or only additive effects.',
    standing: 'unknown',
    unrecorded: 'fx',
  },
  'indoor-weather': {
    values: ['hidden', 'drawn'],
    about: 'Whether rain and snow show while the eye is in a room of a building.',
    standing: 'unknown',
    atSample: true,
    unrecorded: 'drawn',
  },
  'lode-markers': {
    values: ['on', 'off'],
    about: 'Whether a plume rises from each mineral lode that has no building near it.',
    standing: 'unknown',
    atSample: true,
    unrecorded: 'off',
  },
  rooms: {
    values: ['all', 'portals'],
    about: 'Whether all of a building is drawn, or only the rooms that portals lead to from the eye.',
    standing: 'unknown',
    atSample: true,
  },
  'model-lod': {
    values: ['finest', 'size', 'size-fallback'],
    about:
      'Whether a model that is small on screen takes a coarser level. A node that lacks the level draws nothing, or with the fallback a finer one.',
    standing: 'unknown',
    atLoad: true,
  },
  'ground-tilt': {
    values: ['off', 'units', 'all'],
    about: 'Whether wheeled and tracked units, or some scenery as well, lean with the slope under them.',
    standing: 'unknown',
    atSample: true,
  },
  'save-tilt': {
    values: ['transposed', 'mirrored'],
    about: 'Which way a leaning object of a saved game leans.',
    standing: 'unknown',
    atLoad: true,
  },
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
  'mip-skip': {
    values: ['none', 'large', 'one', 'small'],
    about: 'Which textures lose their largest mip levels, which shows in their sharpness close up.',
    standing: 'unknown',
  },
  dither: {
    values: ['off', 'ordered'],
    about: 'Whether a 16-bit frame is dithered, which shows in the sky.',
    standing: 'unknown',
  },
  'water-shadows': {
    values: ['both', 'surface', 'reflection', 'none'],
    about: 'Whether a shadow that falls on water is drawn on its surface, in its reflection, or in both.',
    standing: 'unknown',
  },
  'mirror-water-alpha': {
    values: ['0.1', '0', '0.5', '1'],
    about: "How strongly the liquid's own texture lies over the image in mirror water.",
    standing: 'unknown',
  },
  'reflection-clip': {
    values: ['0.5', '0'],
    about: 'How far below the water the reflection is cut off, which shows along shores.',
    standing: 'unknown',
  },
  'sun-order': {
    values: ['after', 'before'],
    about:
      'Whether sun and moon are drawn after or before transparent surfaces, which shows on foliage before the sun.',
    standing: 'unknown',
  },
  'depth-bits': {
    values: ['24', '16'],
    about:
      'The precision of the depth buffer, which shows where distant surfaces nearly touch. A 32-bit float stands in for 24.',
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

/**
 * `layers` rise in rank, such as the install's, the suite's and the command line's. A rule that no layer sets takes its
 * default, which may follow from another rule: `build=en` gives `wave-size=32` unless some layer names a wave size.
 */
export function resolveRules(...layers: readonly (Partial<Rules> | undefined)[]): Rules {
  const resolve = (name: RuleName): string => {
    const given = layers.findLast((layer) => layer?.[name] !== undefined)?.[name];
    const { values, defaultIf } = ruleOf(name);
    return given ?? (defaultIf && resolve(defaultIf.when as RuleName) === defaultIf.is ? defaultIf.value : values[0]);
  };
  return rulesFrom((_, name) => resolve(name));
}

/** What the user should know about a frame drawn with these values. */
export function ruleWarnings({ quality }: Rules): string[] {
  const rest = 'the game also changes ground detail, models, shadows, clouds and stars, which is not reproduced';
  return quality === '2' ? [] : [`at quality ${quality} ${rest}`];
}

/** The rules that a stored dump or sample was drawn with. */
export function recordedRules(recorded: Readonly<Record<string, string>> = {}): Rules {
  return rulesFrom(({ values, unrecorded = values[0] }, name) => {
    const value = recorded[name] ?? unrecorded;
    if (values.includes(value)) return value;
    throw new InputError(`the rule ${name} has no value "${value}"; a later release may have written this file`);
  });
}

/** The defaults come first, so that they win a tie. */
export function ruleCombinations(names: readonly RuleName[]): Record<string, string>[] {
  const count = names.reduce((product, name) => product * ruleOf(name).values.length, 1);
  checkLimit('ruleCombinations', count, 'the number of combinations that --try would draw');
  return names.reduce<Record<string, string>[]>(
    (sofar, name) => sofar.flatMap((rules) => ruleOf(name).values.map((value) => ({ ...rules, [name]: value }))),
    [{}],
  );
}
