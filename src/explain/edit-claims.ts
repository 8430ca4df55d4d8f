/** An edit as a claim. */

import { type Edit, editClaim, editText } from '../frame/edits.ts';
import type { Claim } from './claims.ts';

export interface EditClaim extends Claim {
  readonly edit: Edit;
}

export function drawClaim(edit: Edit): EditClaim {
  const text = (picture: string): string => `in ${picture}, ${editClaim(edit)}`;
  return { kind: 'draw', edit, change: { edits: [editText(edit)] }, text };
}

export const isEdit = (claim: Claim): claim is EditClaim => 'edit' in claim;
export const isOmission = (claim: Claim): claim is EditClaim => isEdit(claim) && claim.edit.change === 'omit';

/** A gain for each channel. */
export function isTint({ change, value }: Edit): boolean {
  return change === 'gain' && value.includes(',');
}

export function isFilter(claim: Claim): boolean {
  return isEdit(claim) ? claim.edit.change === 'filter' : claim.change?.rules?.['texture-filter'] !== undefined;
}
