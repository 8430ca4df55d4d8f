/**
 * How often the frame is found in a screenshot. `npm run bench:screenshots` prints the figures of docs/internals/locate.md, and each
 * miss goes to stderr. It needs ImageMagick, ffmpeg and the font DejaVu Sans. The search was tuned on `--seed 1`.
 */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { mostOf, remember } from '../../src/core/collections.ts';
import { readPicture } from '../../src/image/decode.ts';
import { findFrame } from '../../src/image/find-frame.ts';
import { type Rect, wholeOf } from '../../src/image/picture.ts';
import { randomOf } from '../../tests/generators/faults.ts';
import { trialsOf } from './cases.ts';

const OUTCOMES = ['Exact', 'A pixel off', 'Up to 5 off', 'Further off', 'Refused'] as const;
type Outcome = (typeof OUTCOMES)[number];

const { values: flags } = parseArgs({
  options: { seed: { type: 'string', default: '2' }, views: { type: 'string', default: '24' } },
});

/** By the side that is furthest from its place. */
function outcomeOf(found: Rect | undefined, truth: Rect | undefined): Outcome {
  if (!found) return 'Refused';
  if (!truth) return 'Further off';
  const [x, y, width, height] = found.map((value, at) => value - truth[at]);
  const off = mostOf([x, y, x + width, y + height], Math.abs);
  return OUTCOMES[[0, 1, 5, Infinity].findIndex((most) => off <= most)];
}

const rows = new Map<string, Outcome[]>();
const milliseconds: number[] = [];
const folder = mkdtempSync(join(tmpdir(), 'fparkan-screenshots-'));
for (let number = 0; number < Number(flags.views); number++) {
  for (const trial of await trialsOf(randomOf(Number(flags.seed) * 1_000_003 + number * 7919), number, folder)) {
    const [screenshot, render] = [trial.screenshot, trial.render].map(readPicture);
    const before = process.cpuUsage();
    const found = findFrame(screenshot, render, { ...render, viewport: wholeOf(render) });
    const { user, system } = process.cpuUsage(before);
    milliseconds.push((user + system) / 1000);
    const outcome = outcomeOf(found, trial.rect);
    for (const group of trial.groups) remember(rows, group, () => []).push(outcome);
    if (outcome !== (trial.rect ? 'Exact' : 'Refused'))
      console.error(`${basename(trial.screenshot)} (${trial.groups.join(', ')}): ${found} for ${trial.rect}`);
  }
}
rmSync(folder, { recursive: true });

console.log(`| Screenshots | Count | ${OUTCOMES.join(' | ')} |\n|---|---|${'---|'.repeat(OUTCOMES.length)}`);
for (const [group, outcomes] of rows) {
  const counts = OUTCOMES.map((kind) => outcomes.filter((each) => each === kind).length);
  console.log(`| ${[group, outcomes.length, ...counts].join(' | ')} |`);
}
const median = milliseconds.sort((a, b) => a - b)[milliseconds.length >> 1];
console.log(`\nThe median search took ${Math.round(median)} ms of CPU time.`);
process.exit();
