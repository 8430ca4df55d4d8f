import type { Command } from 'commander';
import { ExitCode } from '../core/errors.ts';
import { addExample, addJsonFlag } from './flags.ts';
import { finish } from './output.ts';

export function registerDoctor(program: Command): void {
  const command = program
    .command('doctor')
    .description('list the adapters, draw a test frame on each, and say what to install');
  addExample(addJsonFlag(command), 'doctor').action(run);
}

async function run({ json }: { readonly json?: boolean }): Promise<void> {
  const adapters = await (await import('../run/doctor/doctor.ts')).doctor();
  const working = adapters.find(({ problem }) => problem === null);
  const lines = [
    `Node ${process.versions.node} on ${process.platform} ${process.arch}`,
    ...adapters.map(({ name, problem }, i) => {
      const title = i === 0 ? `${name} (the default)` : name;
      return problem === null ? `ok      ${title}` : `failed  ${title}: ${problem}`;
    }),
  ];
  if (working && working !== adapters[0]) lines.push(`The default does not work: pass --adapter "${working.name}"`);
  finish(
    { value: { adapters }, text: lines.join('\n'), exitCode: working ? ExitCode.Done : ExitCode.DeviceFailed },
    json,
  );
}
