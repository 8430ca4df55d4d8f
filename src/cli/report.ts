import type { Command } from 'commander';
import type { ReportOptions } from '../run/batch/report-folder.ts';
import { addReportFlags } from './batch-flags.ts';
import { printBatch } from './batch-output.ts';
import { addExample, repeatable } from './flags.ts';

export function registerReport(program: Command): void {
  const command = program
    .command('report')
    .description('join the shards of a check, compare or diff into one verdict and report')
    .argument('<results...>', 'results.json files, or folders that hold them', repeatable);
  addExample(addReportFlags(command), 'report shards --markdown summary.md --junit junit.xml');
  command.action(async (inputs: string[], { json, ...options }: ReportOptions & { readonly json?: boolean }) => {
    const { report } = await import('../run/batch/merge.ts');
    await printBatch(() => report(inputs, options), json);
  });
}
