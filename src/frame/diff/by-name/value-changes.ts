import { isDeepStrictEqual } from 'node:util';

/** In characters, so that a changed list stays on about one line. */
const LONGEST_VALUE = 80;

/** `fog.end 700 → 650` for each leaf in which two JSON values differ. A list of numbers is one leaf. */
export function valueChanges(path: string, before: unknown, after: unknown): string[] {
  if (isDeepStrictEqual(before, after)) return [];
  if (!isBranch(before) || !isBranch(after)) return [`${path} ${changeText(before, after)}`];
  const [old, now] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  const changes = [...new Set([...old.keys(), ...now.keys()])].flatMap((key) =>
    valueChanges(path ? `${path}.${key}` : key, old.get(key), now.get(key)),
  );
  return changes.length > 0 ? changes : [`${path} ${changeText(before, after)}`];
}

/** Rounds as far as leaves the two values apart. */
export function changeText(before: unknown, after: unknown): string {
  const digits = [6, 9].find((count) => valueText(before, count) !== valueText(after, count)) ?? 17;
  return [before, after].map((value) => shorten(valueText(value, digits))).join(' → ');
}

function valueText(value: unknown, digits: number): string {
  if (value === null || value === undefined) return 'none';
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  if (typeof value === 'number') return String(Number.isInteger(value) ? value : Number(value.toPrecision(digits)));
  if (Array.isArray(value)) return `(${value.map((element) => valueText(element, digits)).join(', ')})`;
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function shorten(text: string): string {
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

function isBranch(value: unknown): value is object {
  if (typeof value !== 'object' || value === null) return false;
  return !Array.isArray(value) || value.some((element) => typeof element !== 'number');
}
