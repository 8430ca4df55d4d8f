/** A material table. A mesh names its rows by position. */
export function writeWear(materials: readonly string[], lightmaps: readonly string[] = []): Uint8Array {
  const lines = [...section(materials), ...(lightmaps.length > 0 ? ['', 'LIGHTMAPS', ...section(lightmaps)] : [])];
  return Buffer.from(`${lines.join('\r\n')}\r\n`, 'latin1');
}

function section(names: readonly string[]): string[] {
  return [`${names.length}`, ...names.map((name, row) => `${row} ${name}`)];
}
