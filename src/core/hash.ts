import { hash } from 'node:crypto';

/** The first 64 bits of SHA-256, in hex: short enough to read in a diff. */
export function hashOf(content: NodeJS.ArrayBufferView | string): string {
  return hash('sha256', content, 'hex').slice(0, 16);
}
