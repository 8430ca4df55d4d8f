import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { COMMAND_CASES } from './command-cases.ts';
import { GAME_CASES, type LimitCase } from './game-cases.ts';

// Runs an input at the edge of each limit. `npm run bench:limits -- missionNodes` runs the cases of those limits alone.

const CASES: readonly LimitCase[] = [...GAME_CASES, ...COMMAND_CASES];

const MOST_SECONDS = 120;
const MOST_MEGABYTES = 2000;
/** Writing an input is not what is measured, so it gets more room. */
const PREPARING = { seconds: 600, megabytes: 8000 };

interface Usage {
  readonly ms: number;
  readonly cpuMs: number;
  readonly megabytes: number;
}

type Step = 'prepare' | 'run';

/** Each step has a process of its own, so that its peak of memory is its own and a runaway can be stopped. */
function inChild(step: Step, index: number, folder: string): Usage | string {
  const running = { seconds: MOST_SECONDS, megabytes: CASES[index].megabytes ?? MOST_MEGABYTES };
  const { seconds, megabytes } = step === 'run' ? running : PREPARING;
  const script = [fileURLToPath(import.meta.url), '--child', step, `${index}`, folder];
  const args = [...process.execArgv, `--max-old-space-size=${megabytes}`, ...script];
  const { status, stdout, stderr, error } = spawnSync(process.execPath, args, {
    timeout: 1000 * seconds,
    encoding: 'utf8',
  });
  if (error) return `${step}: over ${seconds} s`;
  if (status !== 0) return `${step}: ${/heap out of memory|\w*Error: .*/.exec(stderr)?.[0] ?? stderr.slice(-200)}`;
  const usage = JSON.parse(stdout);
  return usage.megabytes > megabytes ? `${step}: over ${megabytes} MB` : usage;
}

async function runStep(step: Step, index: number, folder: string): Promise<void> {
  const [start, startUsage] = [performance.now(), process.cpuUsage()];
  await CASES[index][step](folder);
  const { user, system } = process.cpuUsage(startUsage);
  const megabytes = (1024 * process.resourceUsage().maxRSS) / 1e6;
  console.log(JSON.stringify({ ms: performance.now() - start, cpuMs: (user + system) / 1000, megabytes }));
  // An open device would keep the process alive.
  process.exit();
}

function printTable(wanted: readonly string[]): void {
  console.log(`${cpus()[0].model}, Node ${process.version}\n`);
  console.log('| At the limit | Input | Seconds | Of the CPU | Peak, MB |\n|---|---|---|---|---|');
  for (const [index, { limits, input }] of CASES.entries()) {
    if (wanted.length > 0 && !limits.some((limit) => wanted.includes(limit))) continue;
    const folder = mkdtempSync(join(tmpdir(), 'fparkan-limits-'));
    try {
      const prepared = inChild('prepare', index, folder);
      const usage = typeof prepared === 'string' ? prepared : inChild('run', index, folder);
      if (typeof usage === 'string') process.exitCode = 1;
      const figures =
        typeof usage === 'string'
          ? `FAILED | ${usage} |`
          : `${(usage.ms / 1000).toFixed(1)} | ${(usage.cpuMs / 1000).toFixed(1)} | ${usage.megabytes.toFixed(0)}`;
      console.log(`| ${limits.join(', ') || 'none'} | ${input} | ${figures} |`);
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }
}

const args = process.argv.slice(2);
if (args[0] === '--child') await runStep(args[1] as Step, Number(args[2]), args[3]);
else printTable(args);
