/**
 * How often findings are right. `npm run bench:findings` prints the table of docs/internals/findings.md, and each miss
 * goes to stderr. `--kinds` and `--cases` choose a part; with `--no-explain`, kinds that need another draw should give none.
 */

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { compareFrame } from '../../src/commands/compare/frame.ts';
import { Trials } from '../../src/comparison/trials.ts';
import { remember } from '../../src/core/collections.ts';
import { type Finding, isRemediable } from '../../src/explain/findings.ts';
import { loadInput } from '../../src/source/input.ts';
import { PICTURE_FAULTS, type Random, randomOf } from '../../tests/generators/faults.ts';
import { type Cause, KINDS, spoiltCase } from '../../tests/generators/finding-cases.ts';

const SIZE = { width: 320, height: 180 };
/** How many causes each of twenty cases has. */
const CAUSE_COUNTS = [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 3, 0];
const NOISY_SHARE = 0.3;

const { values: flags } = parseArgs({
  options: {
    seed: { type: 'string', default: '34' },
    cases: { type: 'string', default: '0-299' },
    kinds: { type: 'string', default: KINDS.join() },
    'no-explain': { type: 'boolean', default: false },
  },
});
const explain = !flags['no-explain'];
const kinds = flags.kinds.split(',');
const numbers = flags.cases.split(',').flatMap((range) => {
  const [first, last = first] = range.split('-').map(Number);
  return Array.from({ length: last - first + 1 }, (_, at) => first + at);
});

function kindsOf(number: number, random: Random): string[] {
  const count = CAUSE_COUNTS[number % CAUSE_COUNTS.length];
  if (count === 1) return [kinds[number % kinds.length]];
  const shuffled = kinds.map((kind) => ({ kind, key: random() })).sort((a, b) => a.key - b.key);
  return shuffled.slice(0, count).map(({ kind }) => kind);
}

function names(finding: Finding | undefined, { kind, subject }: Cause): boolean {
  if (finding?.kind !== kind) return false;
  return kind === 'rule'
    ? [finding.remedy?.at(-1), ...(finding.equivalentRules ?? [])].includes(subject ?? '')
    : !subject || finding.object === subject;
}

const rows = new Map<string, { cases: number; right: number; findings: number; wrong: number; removed: number[] }>();
const folder = mkdtempSync(join(tmpdir(), 'fparkan-findings-'));
for (const number of numbers) {
  const random = randomOf(Number(flags.seed) * 1_000_003 + number * 7919);
  const chosen = kindsOf(number, random);
  const isNoisy = random() < NOISY_SHARE || chosen.length === 0;
  const { view, path, screenshot, causes } = await spoiltCase(random, chosen, isNoisy, SIZE, folder);
  const job = { name: 'case', options: { explain }, report: { folder, html: false } };
  const reference = { origin: 'screenshot', picture: screenshot } as const;
  const scene = await loadInput(path);
  const result = await compareFrame(job, { scene, trials: new Trials(scene), reference });

  const findings = (result.findings ?? []).filter(isRemediable);
  const wrong = findings.filter((finding) => !causes.some((cause) => names(finding, cause)));
  const findable = causes.filter(({ kind }) => explain || kind in PICTURE_FAULTS);
  const candidates = causes.length === 1 ? findings.slice(0, 1) : findings;
  const isRight =
    findable.length === 0
      ? wrong.length === 0
      : findable.every((cause) => candidates.some((each) => names(each, cause)));
  const removed = findings.reduce((sum, { share }) => sum + share, 0);
  const groups = [
    ['noise alone'],
    [`${chosen[0]} alone`, '**one cause**'],
    ['two causes', '**mixes**'],
    ['three causes', '**mixes**'],
  ];
  for (const group of [
    ...groups[causes.length],
    ...(isNoisy && causes.length > 0 ? ['those on top of noise'] : []),
    '**all**',
  ]) {
    const row = remember(rows, group, () => ({ cases: 0, right: 0, findings: 0, wrong: 0, removed: [] }));
    row.cases++;
    row.right += Number(isRight);
    row.findings += findings.length;
    row.wrong += wrong.length;
    row.removed.push(removed);
  }
  const truth = [view, ...causes.map(({ about }) => about), ...(isNoisy ? ['noise'] : [])].join('; ');
  const found = findings.map(({ remedy, share }) => `${remedy?.join(' ')} (${Math.round(100 * share)}%)`).join('; ');
  const errors = [result.metrics, findings.at(-1) ?? result.metrics]
    .map((each) => each?.meanError.toFixed(2))
    .join(' → ');
  console.error(
    `${isRight ? 'right' : 'MISSED'}${wrong.length > 0 ? ' FALSE' : ''} ${number}: ${truth} => ${found} [${errors}]`,
  );
}
rmSync(folder, { recursive: true });

const ORDER = [
  ...KINDS.map((kind) => `${kind} alone`),
  '**one cause**',
  'two causes',
  'three causes',
  '**mixes**',
  'those on top of noise',
  'noise alone',
  '**all**',
];
const percent = (part: number, whole: number): string => `${part} (${((100 * part) / (whole || 1)).toFixed(1)}%)`;
console.log('| Cases | Count | Right | Findings | False | Median error removed |\n|---|---|---|---|---|---|');
for (const [name, { cases, right, findings, wrong, removed }] of [...rows].sort(
  ([a], [b]) => ORDER.indexOf(a) - ORDER.indexOf(b),
)) {
  const median = Math.round(100 * removed.sort((a, b) => a - b)[removed.length >> 1]);
  console.log(
    `| ${name} | ${cases} | ${percent(right, cases)} | ${findings} | ${percent(wrong, findings)} | ${median}% |`,
  );
}
process.exit();
