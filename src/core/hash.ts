import { hash } from 'node:crypto';

export const HASH_DIGITS: number = 16;

/** The first 64 bits of SHA-256, in hex: short enough to read in a diff. */
export function hashOf(content: NodeJS.ArrayBufferView | string): string {
  return hash('sha256', content, 'hex').slice(0, HASH_DIGITS);
}
