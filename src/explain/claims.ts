/** A claim is a finding before it is measured. The kinds that need only the pictures are put into words here. */
import { listText } from '../core/wording.ts';
import type { Adjustments, ByChannel, Tone } from '../image/adjust.ts';
import { rectText } from '../image/picture.ts';
import type { BlurKind } from '../image/resample.ts';
import { CASE_OPTIONS, type CaseOptions } from '../source/options.ts';
import type { Overlay } from './fit/overlay.ts';
import { TONE_NAMES } from './fit/tone.ts';

/** Options that draw another scene. Those that can be repeated add to the case's own, and the others replace them. */
export type SceneChange = CaseOptions;

export interface Claim {
  /** A row of the table in `kinds.ts`. */
  readonly kind: string;
  /** Takes the name of the picture that it speaks of, such as `the screenshot`. */
  text(picture: string): string;
  /** The text without the places that it lists, for a batch whose frames have it in different places. */
  summary?(picture: string): string;
  readonly object?: string;
  /** Other values of rules that fit as well, each as `name=value`. */
  readonly equivalentRules?: readonly string[];
  readonly change?: SceneChange;
  readonly adjustments?: Adjustments;
  readonly overlay?: Overlay;
}

const BLURS: Record<BlurKind, (size: string) => string> = {
  gauss: (size) => `is blurred, with a sigma of ${size} px`,
  box: (size) => `is blurred by a box of ${size} px`,
  scale: (size) => `was scaled up by ${size} from a smaller picture`,
  pixelate: (size) => `was scaled up by ${size} from a smaller picture, without filtering`,
};

const DEPTHS = { truncated: 'with the low bits cut off', rounded: 'rounded and not dithered', dithered: 'dithered' };

export function joinChanges(first: SceneChange, second: SceneChange): SceneChange {
  const joined: Record<string, unknown> = { ...first };
  for (const [name, value] of Object.entries(second)) {
    const before = joined[name];
    if (!before || !CASE_OPTIONS[name as keyof CaseOptions].isRepeatable) joined[name] = value;
    else joined[name] = Array.isArray(before) ? before.concat(value ?? []) : { ...before, ...(value as object) };
  }
  return joined;
}

/** One for each thing in `found` that is not in `given`. */
export function adjustmentClaims(found: Adjustments, given: Adjustments): Claim[] {
  const claim = (kind: string, names: readonly (keyof Adjustments)[], predicate: () => string): Claim[] => {
    const own = names.filter((name) => name in found && !(name in given));
    const adjustments = Object.fromEntries(own.map((name) => [name, found[name]]));
    return own.length > 0 ? [{ kind, adjustments, text: (picture) => `${picture} ${predicate()}` }] : [];
  };
  const { shift = [0, 0], blur = '', colourDepth = 'dithered' } = found;
  const [blurKind, blurSize] = blur.split(':');
  return [
    claim('channels', ['flip'], () => 'is upside down'),
    claim('channels', ['swapRedBlue'], () => 'has red and blue swapped'),
    claim('shift', ['shift'], () => `lies ${directionsText(shift, ['right', 'left', 'down', 'up'], ' px')}`),
    claim('blur', ['blur'], () => BLURS[blurKind as BlurKind](blurSize)),
    claim('tone', TONE_NAMES, () => `has ${toneText(found)}`),
    claim('colour-depth', ['colourDepth'], () => `is 16-bit, ${DEPTHS[colourDepth]}`),
  ].flat();
}

export function overlayClaim(overlay: Overlay): Claim {
  const places = listText(overlay.bounds.map(rectText));
  const summary = (picture: string): string => `something is painted over ${picture}`;
  return { kind: 'overlay', overlay, summary, text: (picture) => `${summary(picture)}: ${places}` };
}

/** `3 px right and 2 px up`. `directions` names each axis twice: forwards, then backwards. */
export function directionsText(amounts: readonly number[], directions: readonly string[], unit: string): string {
  return amounts
    .flatMap((amount, axis) =>
      amount ? `${Math.abs(amount)}${unit} ${directions[2 * axis + Number(amount < 0)]}` : [],
    )
    .join(' and ');
}

function toneText({ gamma, gain, offset }: Tone): string {
  const text = (name: string, value: ByChannel | undefined, single: (value: number) => string): string[] => {
    if (value === undefined) return [];
    return [typeof value === 'number' ? single(value) : `${name} ${value.join(', ')} in red, green and blue`];
  };
  return [
    text('gamma', gamma, (value) => `gamma ${value} (${value > 1 ? 'brighter' : 'darker'})`),
    text('gain', gain, (value) => `gain ${value}`),
    text('offset', offset, (value) => `offset ${value > 0 ? '+' : ''}${value}`),
  ]
    .flat()
    .join(' and ');
}
