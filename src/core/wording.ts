/** Two decimals, yet never 0 for what is not. */
export function numberText(value: number): string {
  return String(Math.abs(value) < 1 ? Number(value.toPrecision(2)) : Number(value.toFixed(2)));
}

/** Never 0% or 100% for what is not. */
export function percentText(share: number): string {
  if (share > 0.99 && share < 1) return 'over 99%';
  return `${Number((100 * share).toPrecision(2))}%`;
}

export function countText(count: number, noun: string): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${noun}${count === 1 ? '' : 's'}`;
}

export function levelsText(levels: number): string {
  const rounded = levels < 1 ? Number(levels.toPrecision(1)) : Math.round(levels);
  return `${rounded} level${rounded === 1 ? '' : 's'}`;
}

/** `a, b, c and 4 more` */
export function listText(items: readonly string[], shown: number = 3): string {
  return items.slice(0, shown).join(', ') + (items.length > shown ? ` and ${items.length - shown} more` : '');
}
