import { type Command, InvalidArgumentError } from 'commander';
import { LIMITS } from '../core/limits.ts';
import type { Rect } from '../image/picture.ts';
import type { Shard } from '../report/results.ts';
import { addJobsFlag, addJsonFlag, addOutFlag, decimal, nonEmpty, repeatable } from './flags.ts';

export type MaskFlag = Rect | string;

export function addReportFlags(command: Command): Command {
  return addJsonFlag(
    addOutFlag(command)
      .option('--junit <file>', 'also write a JUnit file', nonEmpty)
      .option('--markdown <file>', 'also write a summary for a CI job page', nonEmpty)
      .option('--no-html', 'leave out the HTML report and its pictures'),
  );
}

/** Includes the report flags. */
export function addBatchFlags(command: Command): Command {
  return addReportFlags(
    addJobsFlag(command)
      .option('--only <text>', 'only the cases with this in their name; may be repeated', repeatable)
      .option('--shard <i/n>', 'every nth case, from the ith; report joins the shards', shard),
  );
}

export function addToleranceFlags(command: Command): Command {
  return command
    .option('--max-mean-error <levels>', 'limit the mean absolute error', decimal)
    .option('--max-difference <levels>', 'limit the largest difference in one channel', decimal)
    .option('--max-differing <share>', 'limit the pixels that differ at all, as 0.5% or 0.005', share)
    .option('--min-psnr <dB>', 'limit the PSNR', decimal);
}

/** Includes the tolerance flags. */
export function addMeasureFlags(command: Command): Command {
  return addToleranceFlags(command)
    .option('--max-changed <share>', 'limit the pixels that pixelmatch finds changed', share)
    .option('--threshold <0..1>', "pixelmatch's threshold (default: 0.1)", share)
    .option('--mask <x,y,w,h|png>', 'leave out a rectangle, or what is white in a PNG; may be repeated', mask)
    .option('--regions <file>', 'report the mean colour of named rectangles', nonEmpty);
}

function shard(text: string): Shard {
  const [index, count] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).slice(1).map(Number);
  if (index >= 1 && index <= count && count <= LIMITS.batchCases) return { index, count };
  throw new InvalidArgumentError('Expected I/N with I from 1 to N, such as 2/4.');
}

function share(text: string): number {
  const value = text.endsWith('%') ? decimal(text.slice(0, -1)) / 100 : decimal(text);
  if (value <= 1) return value;
  throw new InvalidArgumentError('Expected a share from 0 to 1, or a percentage such as 0.5%.');
}

function mask(text: string, earlier: readonly MaskFlag[] = []): MaskFlag[] {
  if (/\.png$/i.test(text)) return [...earlier, text];
  // PowerShell turns the commas of an unquoted list into spaces.
  const [x, y, width, height] = (/^(\d+)[, ]+(\d+)[, ]+(\d+)[, ]+(\d+)$/.exec(text) ?? []).slice(1).map(Number);
  if (width > 0 && height > 0) return [...earlier, [x, y, width, height]];
  throw new InvalidArgumentError('Expected X,Y,WIDTH,HEIGHT in whole pixels, or a .png file.');
}
