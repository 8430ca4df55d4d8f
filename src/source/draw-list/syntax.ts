/** Where a draw list stops being JSON. A list is often one line of megabytes, so a position tells its writer little. */

/** A string, with the colon that makes it a key, or a brace. */
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*"?)(\s*:)?|[{}]/g;
const KEY_SHOWN = 40;

/** `draw 3: uvs`, for the first field of a draw that `parse` refuses or in which the text ends. */
export function brokenFieldOf(text: string, parse: (text: string) => unknown): string | undefined {
  let [depth, draw, end, isInDraws] = [0, -1, 0, false];
  let field: { key: string; start: number } | undefined;
  const place = (): string | undefined => field && `draw ${draw}: ${field.key.slice(1, -1).slice(0, KEY_SHOWN)}`;
  for (const { 0: token, 1: key, 2: colon, index } of text.matchAll(TOKEN)) {
    if (depth === 1 && colon) isInDraws = key.toLowerCase() === '"draws"';
    if (isInDraws && depth === 1 && token === '{' && draw++ >= 0 && text.slice(end, index).trim() !== ',')
      return `before draw ${draw}`;
    end = index + 1;
    if (isInDraws && depth === 2 && (colon || token === '}')) {
      try {
        // A field that is followed by another ends in a comma.
        if (field) parse(`{${text.slice(field.start, index)}${colon ? '"":0' : ''}}`);
      } catch {
        return place();
      }
      field = colon ? { key, start: index } : undefined;
    }
    depth += Number(token === '{') - Number(token === '}');
  }
  return place();
}
