/** The options that concern a whole run. Those of one case are in `source/options.ts`. */
import * as z from 'zod';
import { LIMITS } from '../core/limits.ts';
import { decimal, limit, listOf, option, path, text, toggle, valueType, wholeNumber } from '../core/options.ts';
import type { OnProgress } from '../core/progress.ts';

const shardNumber = z.int().min(1).max(LIMITS.batchCases);

const shard = valueType(
  z.strictObject({ index: shardNumber, count: shardNumber }).refine(({ index, count }) => index <= count),
  'I/N with I from 1 to N, such as 2/4',
  (given) => {
    const match = /^(\d+)\/(\d+)$/.exec(given);
    return match ? { index: Number(match[1]), count: Number(match[2]) } : given;
  },
);

const callback = valueType(
  z.custom<OnProgress>((value) => typeof value === 'function'),
  'a function',
);

export const OUT_OPTIONS = { out: option('-o, --out <dir>', path, 'where to write (default: out)') };

export const PROGRESS_OPTIONS = { onProgress: option(null, callback, 'is told how many items are done, of how many') };

export const JOB_OPTIONS = {
  jobs: option(
    '--jobs <n>',
    wholeNumber(1, LIMITS.jobs),
    'how many processes draw (default: as many as make the run faster)',
  ),
  ...PROGRESS_OPTIONS,
};

export const REPORT_OPTIONS = {
  ...OUT_OPTIONS,
  junit: option('--junit <file>', path, 'also write a JUnit file'),
  markdown: option('--markdown <file>', path, 'also add a summary to a Markdown file, such as that of a CI job'),
  html: option('--no-html', toggle, 'leave out the HTML report and its pictures'),
};

export const BASELINE_OPTIONS = {
  baseline: option('--baseline <results>', path, 'say what got better and worse since these results of an earlier run'),
  failOnWorse: option('--fail-on-worse', toggle, 'fail each frame whose mean error is higher than in the baseline'),
  baselineMargin: option(
    '--baseline-margin <levels>',
    limit(decimal),
    'count a change of up to this much as none (default: 0)',
  ),
};

export const BATCH_OPTIONS = {
  ...JOB_OPTIONS,
  only: option('--only <text>', listOf(text), 'run only the cases with this in their name; may be repeated'),
  shard: option('--shard <i/n>', shard, 'run every nth case, from the ith; report joins the shards'),
  ...REPORT_OPTIONS,
};
