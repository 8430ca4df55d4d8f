import type { Reported } from '../run/batch/report-folder.ts';
import type { BatchOptions } from '../run/batch/run-batch.ts';
import { finish, note, noteWarnings } from './output.ts';

type Progress = BatchOptions['onProgress'];

/** Runs a batch, with a progress bar where a person is watching, and prints its verdict. */
export async function printBatch(job: (onProgress: Progress) => Promise<Reported>, json?: boolean): Promise<void> {
  const { results, page } = await (process.stderr.isTTY ? withProgressBar(job) : job(undefined));
  const { textReport } = await import('../report/text.ts');
  noteWarnings(results.cases.flatMap(({ warnings = [] }) => warnings));
  if (!json && process.stdout.isTTY && process.stdout.hasColors()) {
    // The report makes names harmless itself, and `finish` would take its colours for more of them.
    console.log(textReport(results, true));
    process.exitCode = results.exitCode;
  } else {
    finish({ value: results, text: textReport(results, false), exitCode: results.exitCode }, json);
  }
  if (page) note(`report: ${page}`);
}

async function withProgressBar(job: (onProgress: Progress) => Promise<Reported>): Promise<Reported> {
  const { SingleBar, Presets } = (await import('cli-progress')).default;
  const format = '{bar} {value}/{total}, {eta_formatted} left';
  const bar = new SingleBar({ format, clearOnComplete: true, linewrap: true, etaBuffer: 50 }, Presets.shades_classic);
  try {
    return await job((done, total) => (done === 0 ? bar.start(total, 0) : bar.update(done)));
  } finally {
    bar.stop();
  }
}
