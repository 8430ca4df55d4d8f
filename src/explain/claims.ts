/** A claim is a finding before it is measured. This file puts each kind into words and into options. */
import { listText, numberText } from '../core/wording.ts';
import type { CameraCorrection } from '../game/sample/corrections.ts';
import type { Adjustments, ByChannel, Tone } from '../image/adjust.ts';
import { rectText } from '../image/picture.ts';
import type { BlurKind } from '../image/resample.ts';
import type { CaseOptions } from '../source/options.ts';
import type { FindingKind } from './findings.ts';
import type { Overlay } from './fit/overlay.ts';
import { TONE_NAMES } from './fit/tone.ts';

/** Options that draw another scene. Lists and rules add to those of the case, and the others replace its own. */
export type SceneChange = Pick<
  CaseOptions,
  'turnCamera' | 'moveCamera' | 'widenCamera' | 'atmosphereSeconds' | 'hideObjects' | 'moveObjects' | 'rules'
>;

export interface Claim {
  readonly kind: FindingKind;
  /** Takes the name of the picture that it speaks of, such as `the screenshot`. */
  text(picture: string): string;
  readonly object?: string;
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

export function joinChanges<First extends SceneChange>(first: First, second: SceneChange): First {
  const { hideObjects, moveObjects, rules } = second;
  return {
    ...first,
    ...second,
    ...(hideObjects && { hideObjects: [...(first.hideObjects ?? []), ...hideObjects] }),
    ...(moveObjects && { moveObjects: [...(first.moveObjects ?? []), ...moveObjects] }),
    ...(rules && { rules: { ...first.rules, ...rules } }),
  };
}

/** One for each thing in `found` that is not in `given`. */
export function adjustmentClaims(found: Adjustments, given: Adjustments): Claim[] {
  const claim = (kind: FindingKind, names: readonly (keyof Adjustments)[], predicate: () => string): Claim[] => {
    const own = names.filter((name) => name in found && !(name in given));
    const adjustments = Object.fromEntries(own.map((name) => [name, found[name]]));
    return own.length > 0 ? [{ kind, adjustments, text: (picture) => `${picture} ${predicate()}` }] : [];
  };
  const { shift = [0, 0], blur = '', colourDepth = 'dithered' } = found;
  const [blurKind, blurSize] = blur.split(':');
  return [
    claim('channels', ['flip'], () => 'is upside down'),
    claim('channels', ['swapRedBlue'], () => 'has red and blue swapped'),
    claim('shift', ['shift'], () => `lies ${waysText(shift, ['right', 'left', 'down', 'up'], ' px')}`),
    claim('blur', ['blur'], () => BLURS[blurKind as BlurKind](blurSize)),
    claim('tone', TONE_NAMES, () => `has ${toneText(found)}`),
    claim('colour-depth', ['colourDepth'], () => `is 16-bit, ${DEPTHS[colourDepth]}`),
  ].flat();
}

export function overlayClaim(overlay: Overlay): Claim {
  const places = listText(overlay.bounds.map(rectText));
  return { kind: 'overlay', overlay, text: (picture) => `something is painted over ${picture}: ${places}` };
}

export function cameraClaim(change: CameraCorrection): Claim {
  const { turnCamera = [], moveCamera = [], widenCamera = 0 } = change;
  const parts = [
    ['was turned', waysText(turnCamera, ['right', 'left', 'up', 'down', 'clockwise', 'anticlockwise'], '°')],
    ['stood', waysText(moveCamera, ['to the right', 'to the left', 'higher', 'lower', 'ahead', 'behind'], ' units')],
    ['had a field of view', waysText([widenCamera], ['wider', 'narrower'], '°')],
  ].flatMap(([verb, ways]) => (ways ? `${verb} ${ways}` : []));
  return {
    kind: 'camera',
    change,
    text: (picture) => `${picture}'s camera ${parts.join('; it ') || 'needs no correction'}`,
  };
}

export function phaseClaim(atmosphereSeconds: number, drawnAt: number): Claim {
  return {
    kind: 'phase',
    change: { atmosphereSeconds },
    text: (picture) => `${picture} shows the day phase ${atmosphereSeconds} s, not ${numberText(drawnAt)} s`,
  };
}

export function absentClaim(object: string, handle: string): Claim {
  const text = (picture: string): string => `${object} is absent from its place in ${picture}`;
  return { kind: 'object', object, change: { hideObjects: [handle] }, text };
}

export function movedClaim(object: string, handle: string, by: [number, number, number]): Claim {
  const text = (picture: string): string => `${object} stands elsewhere in ${picture}, moved by (${by.join(', ')})`;
  return { kind: 'object', object, change: { moveObjects: [{ object: handle, by }] }, text };
}

/** @param twins values of other rules that give the very same picture */
export function ruleClaim(rules: NonNullable<SceneChange['rules']>, twins: readonly object[] = []): Claim {
  const [[name, value]] = Object.entries(rules);
  if (name === 'bit-depth' && value === '16')
    return { kind: 'colour-depth', change: { rules }, text: (picture) => `${picture} was drawn in 16 bits` };
  const others = twins.map((twin) => Object.entries(twin)[0].join('='));
  const doubt = others.length > 0 ? ` (or ${listText(others)}, which gives the same picture here)` : '';
  return {
    kind: 'rule',
    change: { rules },
    text: (picture) => `${picture} fits the rule ${name}=${value} better${doubt}`,
  };
}

/** `3 px right and 2 px up`. `ways` names each axis twice: forwards, then backwards. */
function waysText(amounts: readonly number[], ways: readonly string[], unit: string): string {
  return amounts
    .flatMap((amount, axis) => (amount ? `${Math.abs(amount)}${unit} ${ways[2 * axis + Number(amount < 0)]}` : []))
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
