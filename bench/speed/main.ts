// Measures this build beside another, in one run. docs/internals/performance.md describes the parts and the flags.
import { existsSync, rmSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { packagePath } from '../../src/core/package-root.ts';
import { batch, check, cold, objects } from './drawing.ts';
import { command, type Figure, type Setup } from './measure.ts';
import { explain, recording } from './searches.ts';
import { session } from './session.ts';
import { FOLDER } from './workload.ts';

type Part = (setup: Setup) => Promise<Figure[]>;

const USUAL_PARTS: Record<string, Part> = { batch, check, cold, session, explain, recording };
/** These run only when named. `diff` installs odiff, and `page` needs Chromium. */
const PARTS: Record<string, Part> = {
  ...USUAL_PARTS,
  objects,
  diff: async (setup) => (await import('./diff.ts')).diff(setup),
  page: async (setup) => (await import('./page.ts')).page(setup),
};

function row({ name, unit, value, baseline }: Figure): string {
  const amount = (number: number): string => `${Number(number.toPrecision(3))} ${unit}`.trim();
  const beside = baseline === undefined ? ['', ''] : [amount(baseline), (baseline / value).toFixed(2)];
  return `| ${[name, amount(value), ...beside].join(' | ')} |`;
}

try {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { baseline: { type: 'string' }, scale: { type: 'string', default: '1' } },
  });
  const names = positionals.length > 0 ? positionals : Object.keys(USUAL_PARTS);
  const scale = Number(values.scale);
  if (!values.baseline || !(scale > 0) || names.some((name) => !Object.hasOwn(PARTS, name))) {
    throw new Error(`usage: --baseline FOLDER [--scale NUMBER] [${Object.keys(PARTS).join(' ')}]`);
  }
  const setup = { current: packagePath(), baseline: resolve(values.baseline), scale };
  for (const copy of [setup.current, setup.baseline]) {
    if (!existsSync(join(copy, 'dist', 'js', 'cli.js'))) throw new Error(`${copy} is not a built copy of this package`);
  }
  const [adapter] = JSON.parse(command(setup.current, ['doctor', '--json'])).adapters;
  console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}, ${adapter.name}\n`);
  console.log('| Figure | Now | Baseline | Baseline ÷ now |\n|---|---|---|---|');
  for (const name of names) console.log((await PARTS[name](setup)).map(row).join('\n'));
} finally {
  rmSync(FOLDER, { recursive: true, force: true });
}
process.exit();
