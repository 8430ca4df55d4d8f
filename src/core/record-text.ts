/** JSON for `git diff`: objects open up, and each element of a list, such as one draw, stays on one line. */
export function formatRecord(record: object): string {
  return `${format(record, '')}\n`;
}

function format(value: unknown, indent: string): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const inner = `${indent}  `;
  if (Array.isArray(value)) {
    if (value.every((element) => typeof element === 'number')) return JSON.stringify(value);
    return `[\n${value.map((element) => inner + JSON.stringify(element)).join(',\n')}\n${indent}]`;
  }
  const lines = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .map(([key, member]) => `${inner}${JSON.stringify(key)}: ${format(member, inner)}`);
  return lines.length === 0 ? '{}' : `{\n${lines.join(',\n')}\n${indent}}`;
}
