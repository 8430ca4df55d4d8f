import { resolve } from 'node:path';
import { checkFindingOptions } from '../../comparison/policy.ts';
import { InputError } from '../../core/errors.ts';
import { checkInputs, checkOptions, choice, type Given, listOf, option, path } from '../../core/options.ts';
import { RULE_NAMES, ruleCombinations } from '../../game/rules.ts';
import { hasLimit } from '../../image/tolerance.ts';
import { readCandidateFolder } from '../../source/candidate.ts';
import { filesOf, isView, optionsOf, unusedFieldWarnings } from '../../source/cases.ts';
import { FRAME_KINDS, identify, pathsOfInput } from '../../source/kinds.ts';
import { FINDING_OPTIONS, FRAME_OPTIONS, MEASURE_OPTIONS, SCREENSHOT_OPTIONS } from '../../source/options.ts';
import { type Reported, Reports } from '../batch/reports.ts';
import { runBatch } from '../batch/run-batch.ts';
import { ROUGH_CAMERA_OPTIONS } from '../locate/command.ts';
import { BASELINE_OPTIONS, BATCH_OPTIONS } from '../run-options.ts';
import { casesToCompare } from './cases.ts';

const CASES_OPTIONS = {
  candidate: option(
    '--candidate <dir>',
    path,
    "measure another renderer's pictures or draw lists, which are named like the cases",
  ),
  try: option(
    '--try <rule[,rule]>',
    // PowerShell turns the commas of an unquoted list into spaces.
    listOf(choice(RULE_NAMES), /[, ]+/),
    'give the error under every value of these rules, and every combination of them',
  ),
  ...SCREENSHOT_OPTIONS,
  ...BASELINE_OPTIONS,
  ...MEASURE_OPTIONS,
  ...FINDING_OPTIONS,
  ...FRAME_OPTIONS,
  ...BATCH_OPTIONS,
};

export const COMPARE_OPTIONS = { ...CASES_OPTIONS, ...ROUGH_CAMERA_OPTIONS };

export type CompareOptions = Given<typeof COMPARE_OPTIONS>;

/**
 * Draws captures, given as files, folders, globs or suites, and measures each against the game's screenshot. Screenshots
 * with no captures have their cameras found first.
 */
export async function compare(inputs: readonly string[], given: CompareOptions = {}): Promise<Reported> {
  const reports = Reports.open('compare', inputs, given);
  const options = checkOptions(COMPARE_OPTIONS, given);
  if (options.fitAtmosphere && options.atmosphereSeconds !== undefined) {
    throw new InputError('give --fit-atmosphere or --atmosphere-seconds, not both');
  }
  checkFindingOptions(options);
  if (options.candidateBytes && options.candidate === undefined)
    throw new InputError('--candidate-bytes needs --candidate');
  const tried = options.try?.length ? [...new Set(options.try)] : undefined;
  if (tried) ruleCombinations(tried);
  const candidates = options.candidate === undefined ? undefined : readCandidateFolder(options.candidate);
  const { cases, errors, passedOver, warnings, shared } = await casesToCompare(checkInputs(inputs), options);
  // The candidate's folder may lie among the captures, and its draw lists are then no cases of their own.
  const ofCandidate = new Set(candidates?.paths.map((path) => resolve(path)));
  const items = cases
    .filter(({ file }) => !ofCandidate.has(resolve(file.path)))
    .map((each) => {
      const own = optionsOf(each, CASES_OPTIONS, shared);
      const found = candidates?.find(each.name);
      const candidate = found && { ...found, isJudged: hasLimit(own) || options.failOnWorse === true };
      const { path, drawList } = found && 'path' in found ? found : {};
      const theirs = new Set([...(path ? [path] : []), ...(drawList ? pathsOfInput(identify(drawList)) : [])]);
      const read = [...filesOf(each, own), ...theirs];
      // A recording, loose or in a bundle, has its phase fitted unasked.
      const fitsPhase =
        (own.fitAtmosphere ?? FRAME_KINDS[each.file.kind]?.isWhole) && own.atmosphereSeconds === undefined;
      const isSearch = Boolean(own.explain || fitsPhase || tried);
      const job = { path: each.file.path, isView: isView(each), tried, candidate, located: each.located };
      return { ...each, options: own, inputs: read, isSearch, job };
    });
  return runBatch(
    reports,
    {
      command: 'compare',
      items,
      inputs: [...inputs, ...(options.candidate === undefined ? [] : [options.candidate])],
      errors,
      passedOver: [...passedOver, ...(candidates?.paths.map((path) => ({ path })) ?? [])],
      warnings: [...warnings, ...unusedFieldWarnings(cases, CASES_OPTIONS, 'compare')],
      settings: { tried, hasCandidate: candidates && true },
    },
    options,
  );
}
