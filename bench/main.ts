import { rmSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { listAdapters } from '../src/commands/doctor/command.ts';
import { diff } from './diff.ts';
import type { Figure } from './measure.ts';
import { page } from './page.ts';
import { batch, cold, objects } from './processes.ts';
import { warm } from './warm.ts';
import { FOLDER } from './workload.ts';

// `npm run bench -- cold warm` runs those parts alone.
const PARTS: Record<string, (adapter: string) => Promise<Figure[]>> = { cold, batch, objects, diff, warm, page };

function row({ name, value, baselineName, baseline, unit, mostRatio }: Figure): string {
  const amount = (number: number): string => `${number.toFixed(number < 100 ? 1 : 0)} ${unit}`;
  const goal = `${Number(mostRatio.toFixed(2))}, ${value <= baseline * mostRatio ? 'met' : 'missed'}`;
  return `| ${name} | ${amount(value)} | ${baselineName}: ${amount(baseline)} | ${(value / baseline).toFixed(2)} | ${goal} |`;
}

const wanted = process.argv.slice(2);
try {
  const [adapter] = await listAdapters();
  console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}, ${adapter}\n`);
  console.log('| Figure | Measured | Baseline | Ratio | Goal |\n|---|---|---|---|---|');
  for (const [name, measure] of Object.entries(PARTS)) {
    if (wanted.length === 0 || wanted.includes(name)) console.log((await measure(adapter)).map(row).join('\n'));
  }
} finally {
  rmSync(FOLDER, { recursive: true, force: true });
}
process.exit();
