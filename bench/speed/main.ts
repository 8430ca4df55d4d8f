// `npm run bench -- cold diff` runs those parts alone. docs/performance.md describes them and the flags.
import { rmSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { listAdapters } from '../../src/commands/doctor/command.ts';
import { packagePath } from '../../src/core/package-root.ts';
import { diff } from './diff.ts';
import { type Copies, type Figure, node } from './measure.ts';
import { page } from './page.ts';
import { batch, cold, objects } from './processes.ts';
import { FOLDER } from './workload.ts';

const RELEASED = { version: '0.1.0', commit: 'b3aa016' };

type Part = (copies: Copies, adapter: string, frames: number) => Promise<Figure[]>;
const PARTS: Record<string, Part> = { cold, batch, objects, diff, page };

function installRelease(): string {
  const url = `git+${pathToFileURL(packagePath())}#${RELEASED.commit}`;
  node([process.env.npm_execpath ?? 'npm', 'install', '--allow-git=all', '--prefix', join(FOLDER, 'released'), url]);
  return join(FOLDER, 'released', 'node_modules', 'fparkan-render');
}

function row({ name, unit, value, released, goal }: Figure): string {
  const amount = (number?: number): string => (number === undefined ? '' : `${Number(number.toPrecision(3))} ${unit}`);
  const isMet = goal !== undefined && (unit === 'frames a second' ? value >= goal : value <= goal);
  const verdict = goal === undefined ? '' : `${amount(goal)}, ${isMet ? 'met' : 'missed'}`;
  return `| ${name} | ${amount(value)} | ${amount(released)} | ${verdict} |`;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { released: { type: 'string' }, frames: { type: 'string', default: '1000' } },
});
try {
  const copies = { current: packagePath(), released: values.released ?? installRelease() };
  const [adapter] = await listAdapters();
  console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}, ${adapter}\n`);
  console.log(`| Figure | Now | ${RELEASED.version} | Goal |\n|---|---|---|---|`);
  for (const [name, measure] of Object.entries(PARTS)) {
    if (positionals.length > 0 && !positionals.includes(name)) continue;
    console.log((await measure(copies, adapter, Number(values.frames))).map(row).join('\n'));
  }
} finally {
  rmSync(FOLDER, { recursive: true, force: true });
}
process.exit();
