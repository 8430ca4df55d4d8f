/** What a finding is, and how it is put in words. The browser runs this too, so it imports nothing of Node. */
import { percentText } from '../core/wording.ts';
import type { FindingKind } from './kinds.ts';

/**
 * A tested claim about why two pictures differ. A case lists them in the order in which they were taken out: first the
 * one that removes most by itself, then the one that removes most of the rest. `noise` or `unexplained` comes last.
 */
export interface Finding {
  readonly kind: FindingKind;
  readonly text: string;
  /** Of an overlay: the text without the places that it lists. */
  readonly summary?: string;
  /** The part of the case's mean error that it removes, once the findings before it are applied. From 0 to 1. */
  readonly share: number;
  /** The mean error that a run gives with its remedy and those before it. */
  readonly meanError: number;
  /** The arguments that apply it, one an element. */
  readonly remedy?: readonly string[];
  /** The same as fields of a suite, or options of the library. */
  readonly fields?: Readonly<Record<string, unknown>>;
  /** As the dump names it. For `unexplained`, the one object that most of the error lies on. */
  readonly object?: string;
  /** Of a rule: other values of rules that fit as well, each as `name=value`. */
  readonly equivalentRules?: readonly string[];
  /** The mask that its remedy names, relative to the report's folder. */
  readonly mask?: string;
}

/** A finding that most of a batch's differing frames have. */
export interface SharedFinding extends Pick<Finding, 'kind' | 'text' | 'remedy' | 'object'> {
  /** Of the error of the whole batch. */
  readonly share: number;
  /** The names of the cases that have it. */
  readonly cases: readonly string[];
}

/** Whether it names a cause that a remedy takes out, and not what is left after all of those. */
export function isRemediable({ kind }: Pick<Finding, 'kind'>): boolean {
  return kind !== 'noise' && kind !== 'unexplained';
}

/** `the screenshot has gamma 1.18: 94% of the error` */
export function findingText({ kind, text, share }: Pick<Finding, 'kind' | 'text' | 'share'>): string {
  if (kind === 'unexplained') return `${percentText(share)} of the error is unexplained: ${text}`;
  if (kind === 'noise')
    return `${share === 1 ? 'the pictures match, but for' : `the other ${percentText(share)} of the error is`} noise: ${text}`;
  return `${text}: ${share > 0 ? `${percentText(share)} of the error` : 'that alone does not lower the error'}`;
}

/**
 * One line that bash, cmd and PowerShell all read alike. No quoting hides `$`, `%` or the like from all three, so such a
 * character, which only the path of a mask can hold, is shown as `?`.
 */
export function remedyText(remedy: readonly string[]): string {
  const isPlain = /^(--[a-z-]+|\w[\w./=-]*)$/;
  const quoted = (argument: string): string => `"${argument.replace(/["“”„$`%!\\\p{Cc}]/gu, '?')}"`;
  return remedy.map((argument) => (isPlain.test(argument) ? argument : quoted(argument))).join(' ');
}
