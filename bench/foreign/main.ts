/**
 * How often findings are right on screenshots that other programs drew and saved. `npm run bench:foreign` prints the
 * second table of docs/internals/findings.md, and each case goes to stderr. Making a screenshot needs ImageMagick, ffmpeg
 * and, unless `--no-wine` is given, what tests/d3d7/player.ts does. They are kept in `out/foreign/SEED/`, and `--make`
 * only makes them, so that a machine without those programs can judge them.
 */
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { compareTask } from '../../src/commands/compare/task.ts';
import { InputError } from '../../src/core/errors.ts';
import { packagePath } from '../../src/core/package-root.ts';
import { joinChanges } from '../../src/explain/claims.ts';
import { type Finding, isRemediable } from '../../src/explain/findings.ts';
import { meanErrorOf } from '../../src/image/metrics.ts';
import type { Picture } from '../../src/image/picture.ts';
import { openStill } from '../../src/source/input.ts';
import type { CaseOptions } from '../../src/source/options.ts';
import { Player } from '../../tests/d3d7/player.ts';
import { type Cause, caseOf, exactPicture, type ForeignCase } from './cases.ts';

/** Of what a finding changes in the clean frame, this share must bring it nearer to the frame with the bug. */
const MIN_PURITY = 0.8;
/** The findings of a bug must remove this share of its error; and one that calls it by another name, this share. */
const MIN_REMOVED = 2 / 3;
const MIN_REMOVED_BY_ANOTHER_NAME = 0.9;

const ROWS = {
  known: 'a known cause is named under JPEG, video or antialiasing',
  bug: 'one engine bug is named',
  bugs: 'two or three engine bugs are all named',
  none: 'a picture with no cause has only `noise`',
  far: 'a camera that is far off is found',
  false: 'findings that are false',
  swallowed: 'of those, `noise` alone where there is a cause',
};

const { values: flags } = parseArgs({
  options: {
    seed: { type: 'string', default: '63' },
    cases: { type: 'string', default: '0-335' },
    make: { type: 'boolean', default: false },
    'no-wine': { type: 'boolean', default: false },
  },
});
const numbers = flags.cases.split(',').flatMap((range) => {
  const [first, last = first] = range.split('-').map(Number);
  return Array.from({ length: last - first + 1 }, (_, at) => first + at);
});
const folderOf = (number: number): string => packagePath('out', 'foreign', flags.seed, String(number));

/** The findings that are true of a cause, and whether they name it. */
async function judge(
  { kind, subject, alone: expected }: Cause,
  findings: readonly Finding[],
  draw: (findings: readonly Finding[]) => Promise<Picture>,
): Promise<{ own: Finding[]; isNamed: boolean }> {
  if (!expected) {
    const subjectsOf = (each: Finding): unknown[] => [
      each.object,
      each.remedy?.at(-1),
      ...(each.equivalentRules ?? []),
    ];
    const own = findings.filter((each) => each.kind === kind && (!subject || subjectsOf(each).includes(subject)));
    return { own, isNamed: own.length > 0 };
  }
  const clean = await draw([]);
  const error = meanErrorOf({ expected, actual: clean });
  const own: Finding[] = [];
  for (const finding of findings.filter((each) => ['draw', 'rule', 'object'].includes(each.kind))) {
    const actual = await draw([finding]);
    const removed = error - meanErrorOf({ expected, actual });
    const isPure = removed >= MIN_PURITY * meanErrorOf({ expected: clean, actual });
    const hasName = finding.remedy?.at(-1)?.includes(`:${subject}`);
    if (hasName ? isPure : removed >= MIN_REMOVED_BY_ANOTHER_NAME * error) own.push(finding);
  }
  return { own, isNamed: meanErrorOf({ expected, actual: await draw(own) }) <= (1 - MIN_REMOVED) * error };
}

let player: Player | undefined;
process.on('exit', () => player?.close());

/** How the screenshot was made. One that was kept is used again. */
async function screenshotOf({ key, shoot }: ForeignCase, folder: string): Promise<string> {
  const path = join(folder, `${key}.txt`);
  if (!existsSync(path)) {
    for (const name of readdirSync(folder)) if (name !== 'shot.json') rmSync(join(folder, name));
    if (!flags['no-wine']) player ??= new Player();
    writeFileSync(path, await shoot(player));
  }
  return readFileSync(path, 'utf8');
}

const tallies = Object.fromEntries(Object.keys(ROWS).map((row) => [row, { count: 0, of: 0 }]));
for (const number of numbers) {
  const folder = folderOf(number);
  const made = await caseOf(flags.seed, number, folder);
  const about = await screenshotOf(made, folder);
  if (flags.make) continue;
  const { group, options, causes } = made;
  const path = join(folder, 'shot.json');
  const job = { name: 'case', path, options: { ...options, explain: true }, report: { folder, html: false } };
  // A screenshot that is refused, as when its frame is not found in it, is a miss.
  const outcome = await compareTask(job).catch((error) => {
    if (!(error instanceof InputError)) throw error;
    console.error(error.message);
  });
  const { findings = [], metrics } = outcome || {};
  const claims = findings.filter(isRemediable);
  const pictures = new Map<string, Picture>();
  const draw = async (some: readonly Finding[]): Promise<Picture> => {
    const changed = some.map(({ fields }) => fields as CaseOptions).reduce(joinChanges, options);
    const key = JSON.stringify(changed);
    if (!pictures.has(key)) pictures.set(key, await exactPicture((await openStill(path, changed)).frame));
    return pictures.get(key) as Picture;
  };
  const verdicts: Awaited<ReturnType<typeof judge>>[] = [];
  for (const cause of causes) verdicts.push(await judge(cause, claims, draw));
  const wrong = claims.filter((finding) => !verdicts.some(({ own }) => own.includes(finding)));
  // To call it all noise, where there is a cause, is a false finding too.
  const isAllNoise = findings[0]?.kind === 'noise';
  const falseCount = wrong.length + Number(isAllNoise && causes.length > 0);
  const isRight = group === 'none' ? isAllNoise : verdicts.every(({ isNamed }) => isNamed);
  tallies[group].count += Number(isRight);
  tallies[group].of++;
  tallies.false.count += falseCount;
  tallies.false.of += claims.length + Number(isAllNoise);
  tallies.swallowed.count += falseCount - wrong.length;
  tallies.swallowed.of += falseCount;
  const found = findings.map((finding) => {
    const { text, remedy, share } = finding;
    return `${remedy?.join(' ') ?? text} (${Math.round(100 * share)}%${wrong.includes(finding) ? ', false' : ''})`;
  });
  const truth = [about, ...causes.map((cause) => cause.about)].join('; ');
  const status = `${isRight ? 'right' : 'MISSED'}${falseCount > 0 ? ' FALSE' : ''}`;
  console.error(`${status} ${number}: ${truth} => ${found.join('; ')} [${metrics?.meanError.toFixed(2)}]`);
}

if (flags.make) process.exit();
console.log('| What is counted | Count | Share |\n|---|---|---|');
for (const [row, text] of Object.entries(ROWS)) {
  const { count, of } = tallies[row];
  console.log(`| ${text} | ${count} of ${of} | ${((100 * count) / (of || 1)).toFixed(1)}% |`);
}
process.exit();
