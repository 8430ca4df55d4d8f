/** A case's status and its reasons, as data. Text is made from them last, and is never read back. The browser runs this too. */
import { countText, levelsText, numberText, percentText } from '../core/wording.ts';
import { type Cause, causeText } from '../explain/causes.ts';
import { rectText } from '../image/picture.ts';

/**
 * Worst first. `new` has no golden and `missing` is a golden with no capture. `measured` is a comparison that was
 * given no limit to pass.
 */
export const STATUSES = ['error', 'changed', 'missing', 'new', 'measured', 'passed'] as const;
export type Status = (typeof STATUSES)[number];

type Figures = Readonly<Record<string, number>>;

export interface Reason {
  readonly code: ReasonCode;
  /** What it is about, such as an object or a limit. Cases whose first reasons share code and subject fail alike. */
  readonly subject?: string;
  readonly figures?: Figures;
  /** Words that another part of the program made, such as a list of changed values or an error's message. */
  readonly detail?: string;
  /** It did not decide the status. */
  readonly isNote?: boolean;
}

type Parts = Required<Pick<Reason, 'subject' | 'figures' | 'detail'>>;

/** `title` holds for all reasons of a code and subject. A reason's own text is the title and the detail, or `text`. */
interface Wording {
  title(subject: string): string;
  text?(parts: Parts): string;
}

const fixed = (title: string, text?: Wording['text']): Wording => ({ title: () => title, text });
const inOwnWords = (title: string): Wording => fixed(title, ({ detail }) => detail);

const LIMITED: Readonly<Record<string, readonly [what: string, unit: '' | '%' | ' dB']>> = {
  maxMeanError: ['the mean error', ''],
  maxDifference: ['the largest difference', ''],
  maxDiffering: ['the share of differing pixels', '%'],
  maxChanged: ['the share of changed pixels', '%'],
  minPsnr: ['PSNR', ' dB'],
};

function limitText({ subject, figures: { value, limit } }: Parts): string {
  const [what, unit] = LIMITED[subject];
  const text = (figure: number): string => numberText(unit === '%' ? 100 * figure : figure) + unit;
  return `${what} is ${text(value)}, ${value > limit ? 'above' : 'below'} the limit of ${text(limit)}`;
}

function pixelText({ figures: { differing, pixels, largest, x, y, width, height } }: Parts): string {
  const count = `${countText(differing, 'pixel')} (${percentText(differing / pixels)})`;
  const verb = differing === 1 ? 'differs' : 'differ';
  return `${count} ${verb} by up to ${levelsText(largest)}, within ${rectText([x, y, width, height])}`;
}

function pairingWith(other: string): Wording {
  return {
    title: (subject) => (subject ? `draws differ in ${subject}` : 'no draw differs'),
    text({ figures: { differences, paired, triangles } }) {
      const count = differences > 0 ? countText(differences, 'draw difference') : 'no draw difference';
      const some = paired === triangles ? 'all' : paired.toLocaleString('en');
      return `${count}; ${some} of ${other}'s ${countText(triangles, 'triangle')} in view are paired with ours`;
    },
  };
}

const errorShareText = ({ subject, figures }: Parts): string => causeText({ name: subject, ...figures } as Cause);

const WORDINGS = {
  'bad-input': inOwnWords('bad input'),
  'device-failed': inOwnWords('the device failed'),
  bug: inOwnWords('a bug in fparkan-render'),

  // Two dumps
  changed: { title: (subject) => `${subject} changed` },
  /** The golden is older than these rules. The detail has the flags that draw as it did. */
  'new-rules': { title: (subject) => `${subject} changed` },
  renumbered: fixed('objects were renumbered'),
  draw: {
    title: (subject) => subject,
    text: ({ subject, detail, figures: { draw, more } }) =>
      `draw ${draw}, ${subject}: ${detail}${more > 0 ? ` (and ${countText(more, 'more draw')})` : ''}`,
  },
  'draws-follow': fixed('as a result'),
  'other-draws': fixed('besides these'),
  hashes: fixed('the hashes of the pictures differ'),
  targets: {
    title: (subject) => `the draws are equal but not the targets, so ${subject} changed`,
    text: ({ subject, detail }) => `the draws are equal but not the targets (${detail}), so ${subject} changed`,
  },
  'edited-png': fixed('the draws are equal, so a PNG was edited or replaced after it was drawn'),

  // A frame and a recording
  pairing: pairingWith('the recording'),
  'few-paired': fixed('so few are paired that the recording may show another mission, or another place in it'),
  'beyond-rounding': fixed(
    'neither rounding nor 16-bit textures account for the pixels',
    ({ figures }) =>
      `neither rounding nor 16-bit textures account for ${countText(figures.pixels, 'pixel')}, so the order of the draws may differ`,
  ),

  // A frame and a draw list
  'list-pairing': pairingWith('the draw list'),
  'list-mistake': fixed('the draw list mistakes a convention'),
  'few-listed-paired': fixed(
    "so few are paired that the draw list may show another mission or place, or a world that is scaled or shifted from the game's",
  ),

  // Two pictures
  limit: { title: (subject) => `${LIMITED[subject][0]} is past its limit`, text: limitText },
  pixels: fixed('pixels differ', pixelText),
  alpha: fixed('alpha differs', (parts) => `in alpha, ${pixelText(parts)}`),
  'within-tolerance': fixed('within tolerance', (parts) => `within tolerance: ${pixelText(parts)}`),
  'equal-pixels': fixed('no pixel differs'),
  'error-place': {
    title: (subject) => `most of the error lies on ${subject}`,
    text: ({ subject, figures }) => `${percentText(figures.share)} of the error lies on ${subject}`,
  },
  'error-object': { title: (subject) => `the error gathers on ${subject}`, text: errorShareText },
  'error-material': {
    title: (subject) => `the error gathers on the material ${subject}`,
    text: (parts) => `${errorShareText(parts)} (by material)`,
  },
  'error-pass': {
    title: (subject) => `the error lies in the pass ${subject}`,
    text: (parts) => `${errorShareText(parts)} (by pass)`,
  },
  finding: { title: (subject) => `the finding "${subject}"`, text: ({ detail }) => detail },
  'phase-fit': inOwnWords('the day phase was fitted'),
  worse: fixed(
    'the mean error rose since the baseline',
    ({ figures }) => `the mean error rose by ${numberText(figures.change)} since the baseline`,
  ),

  // Files
  'only-in': { title: (subject) => `only in ${subject}` },
  'no-golden': fixed('there is no golden; --update writes it'),
  'not-accepted': fixed('there is no golden; --update writes it, but not with --accept'),
  'golden-written': fixed('the golden was written'),
  'half-golden': fixed('half of the golden is gone'),
  'damaged-golden': inOwnWords('the golden is damaged'),
  'others-golden': fixed("the golden is another capture's", ({ detail }) => `this golden was written for ${detail}`),
  'no-case': inOwnWords('the golden has no case'),

  /** Releases before 0.3.0 stored only the text. */
  text: { title: (subject) => subject },
} satisfies Record<string, Wording>;

export type ReasonCode = keyof typeof WORDINGS;
export const REASON_CODES = Object.keys(WORDINGS) as ReasonCode[];

export function reasonText({ code, subject = '', figures = {}, detail = '', isNote }: Reason): string {
  const { title, text }: Wording = WORDINGS[code];
  return (isNote ? 'note: ' : '') + (text?.({ subject, figures, detail }) ?? joined(title(subject), detail));
}

/** Says as much as all these reasons have in common. They have one code and subject. */
export function commonText(reasons: readonly Reason[]): string {
  const [first] = reasons;
  if (reasons.every((each) => reasonText(each) === reasonText(first))) return reasonText(first);
  const detail = reasons.every((each) => each.detail === first.detail) ? first.detail : undefined;
  return joined((WORDINGS[first.code] as Wording).title(first.subject ?? ''), detail);
}

function joined(title: string, detail: string | undefined): string {
  return detail ? `${title}: ${detail}` : title;
}
