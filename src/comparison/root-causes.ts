/** The edits that explain why cases differ from their goldens, and their words. The browser runs this too. */

export const ROOT_CAUSE_KINDS = [
  'object',
  'removed',
  'model',
  'effect',
  'sound',
  'material',
  'texture',
  'rule',
  'sky',
  'terrain',
  'mission',
  'case',
  'other',
] as const;
export type RootCauseKind = (typeof ROOT_CAUSE_KINDS)[number];

export interface RootCause {
  readonly kind: RootCauseKind;
  readonly name: string;
  /** Of an object, since each mission numbers its own. */
  readonly mission?: string;
  readonly detail?: string;
  /** What `--accept` takes for this cause and no other. */
  readonly accept?: string;
  readonly acceptedBy?: readonly string[];
}

/** `texture bark.0`, `oak #7 in demo.01` */
export function rootCauseTitle({ kind, name, mission }: RootCause): string {
  if (mission !== undefined) return `${name} in ${mission}`;
  if (kind === 'sky' || kind === 'terrain') return `the ${kind} of ${name}`;
  if (kind === 'case') return `the ${name}`;
  return kind === 'other' ? name : `${kind} ${name}`;
}

/** `oak #7 in demo.01: moved by (2, 0, 0)` */
export function rootCauseText(cause: RootCause): string {
  return rootCauseTitle(cause) + (cause.detail ? `: ${cause.detail}` : '');
}
