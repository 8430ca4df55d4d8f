import { styleText } from 'node:util';
import { STATUSES } from '../comparison/reasons.ts';
import { type RootCause, rootCauseText, rootCauseTitle } from '../comparison/root-causes.ts';
import { groupBy, sumOf } from '../core/collections.ts';
import {
  columnLines,
  countText,
  listText,
  numberText,
  pairsText,
  percentText,
  printable,
  signedText,
} from '../core/wording.ts';
import { causeText, GROUPINGS, WIDEST_PASS } from '../explain/causes.ts';
import { findingText, remedyText } from '../explain/findings.ts';
import { isNamedAsPicture } from '../image/formats.ts';
import { rectText } from '../image/picture.ts';
import { groupDifferences, headline, metricRows, notableCases } from './results.ts';
import type {
  BatchBaseline,
  CandidateResult,
  CaseBaseline,
  CaseResult,
  CauseChange,
  Results,
  RuleTrial,
} from './results-schema.ts';
import { differsBeyondNoise } from './summaries.ts';
import { TRENDS } from './terms.ts';

const BLOCKS_SHOWN = 40;
const NAMES_SHOWN = 12;
const CASES_OF_A_CAUSE = 4;
const CHANGES_SHOWN = 4;
const LINES_OF_A_KIND = 6;
const HUD_DRAWS_SHOWN = 4;
const STATUS_WIDTH = Math.max(...STATUSES.map((status) => status.length)) + 2;
const COLORS = {
  error: 'magenta',
  changed: 'red',
  missing: 'yellow',
  new: 'cyan',
  measured: 'blue',
  passed: 'green',
} as const;

/** For a terminal or a log: the worst cases, and the verdict last, where the eye ends. */
export function textReport(results: Results, inColor: boolean): string {
  const paint = (style: Parameters<typeof styleText>[0], text: string): string =>
    inColor ? styleText(style, text) : text;
  const notable = notableCases(results);
  const traced = notable.filter((result) => tracedLine(result) !== undefined);
  const rows = traced
    .slice(0, BLOCKS_SHOWN)
    .map((result) => [result.name, tracedLine(result) ?? ''].map((cell) => printable(cell)));
  // One cause, such as a missing driver, can fail a thousand cases with the same words.
  const alike = groupBy(
    notable.filter((result) => tracedLine(result) === undefined),
    (result) => JSON.stringify([result.status, caseLines(results, result)]),
  );
  const groups = [...alike.values()];
  const blocks = groups.slice(0, BLOCKS_SHOWN).map((group) => {
    const [first] = group;
    const status = paint(COLORS[first.status], first.status.padEnd(STATUS_WIDTH));
    const names = group.map(({ name }) => name);
    const title = status + paint('bold', printable(listText(names, NAMES_SHOWN)));
    const lines = caseLines(results, first).map((line) => ' '.repeat(STATUS_WIDTH) + printable(line));
    return [title, ...lines].join('\n');
  });
  const changed = paint(COLORS.changed, 'changed'.padEnd(STATUS_WIDTH));
  if (rows.length > 0) blocks.push(changed + columnLines(rows).join(`\n${changed}`));
  const unshown = groups.slice(BLOCKS_SHOWN).flat().length + traced.length - rows.length;
  if (unshown > 0) blocks.push(`… and ${countText(unshown, 'more case')}`);
  const summary = results.cases.length > 1 ? batchLines(results, results.job === 'compare' && notable.length > 1) : [];
  if (summary.length > 0) blocks.push(['Over the batch:', ...summary.map((line) => printable(line))].join('\n  '));
  if (results.passedOver) {
    const isUnlocated = results.job === 'compare' && results.passedOver.some(isNamedAsPicture);
    const why = isUnlocated ? ' (a screenshot is located only if no input has a capture)' : '';
    blocks.push(printable(`passed over: ${listText(results.passedOver, NAMES_SHOWN)}${why}`));
  }
  const causes = rootCauseLines(results).map((line) => printable(line));
  if (causes.length > 0) blocks.push(causes.map((line, at) => (at === 0 ? paint('bold', line) : line)).join('\n  '));
  return [...blocks, paint('bold', headline(results))].join('\n\n');
}

/** A heading, and each cause with its cases. None unless some case was traced to an edit. */
export function rootCauseLines({ rootCauses = [], cases }: Results): string[] {
  if (!rootCauses.some(({ accept }) => accept)) return [];
  const failing = cases.flatMap(({ exitCode, rootCauses: own = [] }) => (exitCode === 0 ? [] : own));
  const open = new Set(failing.flatMap(({ accept, acceptedBy }) => (accept && !acceptedBy ? accept : [])));
  const lines = rootCauses.slice(0, BLOCKS_SHOWN).flatMap((cause) => {
    const { accept = '', acceptedBy, cases: names } = cause;
    const remedy = open.has(accept) ? `  ${remedyText(['--accept', accept])}` : acceptedBy && '  (accepted)';
    return [
      rootCauseText(cause) + (remedy ?? ''),
      `  ${countText(names.length, 'case')}: ${listText(names, CASES_OF_A_CAUSE)}`,
    ];
  });
  const more = rootCauses.length - BLOCKS_SHOWN;
  const [some, its] = rootCauses.length > 1 ? ['some', 'the flag of each'] : ['it', 'its flag'];
  const advice = open.size > 0 ? `. To accept ${some}, run again with --update and ${its}` : '';
  const upgrades = cases.flatMap(({ exitCode, reasons, reasonCodes }) =>
    reasons.filter((_, at) => exitCode !== 0 && reasonCodes[at]?.code === 'new-rules'),
  );
  return [
    `${countText(rootCauses.length, 'cause')}${advice}:`,
    ...lines,
    ...new Set(upgrades),
    ...(more > 0 ? [`… and ${countText(more, 'more cause')}, which results.json lists`] : []),
  ];
}

/** All that need be said of a case whose every difference was traced to an edit. A whole mission is too vague for that. */
export function tracedLine({ rootCauses, metrics, updated }: CaseResult): string | undefined {
  if (!rootCauses?.every(({ accept, kind }) => accept && kind !== 'mission')) return undefined;
  const titles = (causes: readonly RootCause[]): string => listText(causes.map(rootCauseTitle));
  const open = rootCauses.filter(({ acceptedBy }) => !acceptedBy);
  const share = metrics?.differing
    ? `${percentText(metrics.differing / metrics.pixels)} of pixels`
    : 'no pixel differs';
  const why = open.length < rootCauses.length && !updated ? `held back by ${titles(open)}` : titles(rootCauses);
  return `${metrics ? share : 'another size'}${updated ? ', updated' : ''}: ${why}`;
}

/** What a report in plain text says of one case. */
export function caseLines({ job }: Results, result: CaseResult): string[] {
  const { metrics, regions = [], located } = result;
  if (job !== 'compare' || !metrics) return verdictLines(result);
  const match = located && `${numberText(located.score)} against ${numberText(located.rivalScore)}`;
  return [
    ...(located ? [`located: ${located.text}, with a match of ${match} for the best camera elsewhere`] : []),
    ...verdictLines(result),
    metricRows(metrics)
      .map((row) => row.join(' '))
      .join(', '),
    ...regions.map(
      ({ name, original_rgb, fparkan_rgb }) =>
        `region ${name}: native ${original_rgb.join(' ')}, render ${fparkan_rgb.join(' ')}`,
    ),
  ];
}

/** A case's reasons, its findings with their remedies, and how it stands beside the screenshot, the baseline and other rules. */
export function verdictLines(result: CaseResult): string[] {
  const { reasons, reasonCodes, findings = [], trials = [], candidate, baseline, metrics } = result;
  const found = findings.flatMap((finding, at) => {
    const remedy = finding.remedy && `  ${at === 0 ? 'apply it with' : 'then add'} ${remedyText(finding.remedy)}`;
    return [
      findingText(finding),
      ...(remedy ? [`${remedy} for a mean error of ${numberText(finding.meanError)}`] : []),
    ];
  });
  // The first finding may be one of the reasons, and all then stand in its place.
  const headline = reasonCodes.findIndex(({ code }) => code === 'finding');
  const place = headline < 0 ? reasons.length : headline;
  return [
    ...(result.rootCauses ?? []).map(rootCauseText).slice(-LINES_OF_A_KIND),
    // With a recording, the first reason counts the draws that differ.
    ...reasons.toSpliced(place, 1, ...found).toSpliced(1, 0, ...recordingLines(result)),
    ...(candidate && metrics ? [candidateLine(candidate, metrics.meanError)] : []),
    ...(baseline ? [baselineLine(baseline)] : []),
    ...trialLines(trials),
  ];
}

/** What most frames share comes first. */
export function batchLines(results: Results, withCauses: boolean): string[] {
  const { findings = [], causes, baseline, trials = [], cases } = results;
  const differing = cases.filter(differsBeyondNoise).length;
  const shared = findings.map((finding) => {
    const remedy = finding.remedy ? `; apply it with ${remedyText(finding.remedy)}` : '';
    return `in ${finding.cases.length} of ${differing} differing frames, ${findingText(finding)}${remedy}`;
  });
  const largest = GROUPINGS.flatMap((grouping) =>
    (causes?.[grouping] ?? [])
      .slice(0, 1)
      .flatMap((cause) =>
        cause.error > 0 && !(grouping === 'pass' && cause.name === WIDEST_PASS)
          ? [`by ${grouping}, ${causeText(cause)}`]
          : [],
      ),
  );
  // Where the error lies says little once findings account for most of it.
  const left = sumOf(cases, ({ findings, metrics }) => {
    const last = findings?.at(-1);
    return last?.kind === 'noise' ? 0 : ((last ?? metrics)?.meanError ?? 0);
  });
  const isExplained = left < sumOf(cases, ({ metrics }) => metrics?.meanError ?? 0) / 2;
  return [
    ...shared,
    ...(withCauses && !isExplained ? largest : []),
    ...(baseline ? batchBaselineLines(baseline) : []),
    ...trialLines(trials),
  ];
}

function recordingLines({ drawDifferences = [], hud = [], ruleValues = [] }: CaseResult): string[] {
  const used = ruleValues.filter(({ isUsed }) => isUsed).map(({ rule, value }) => `${rule}=${value}`);
  const unused = ruleValues.filter(({ isUsed }) => !isUsed);
  const places = hud.map(({ part, rect }) => `${rectText(rect)} (${part})`);
  return [
    ...drawLines(drawDifferences).map((line) => `  ${line}`),
    ...(hud.length > 0 ? [`the HUD is not compared: ${listText(places, HUD_DRAWS_SHOWN)}`] : []),
    ...unused.map(({ rule, value, text }) => `the recording shows ${rule}=${value}: ${text}`),
    ...(unused.length > 0
      ? [`  apply ${unused.length > 1 ? 'them' : 'it'} with ${remedyText(unused.flatMap(({ remedy }) => remedy))}`]
      : []),
    ...(used.length > 0 ? [`the recording confirms ${used.join(', ')}`] : []),
  ];
}

/** No kind crowds out another. */
function drawLines(differences: NonNullable<CaseResult['drawDifferences']>): string[] {
  return [...groupBy(groupDifferences(differences), ({ kind }) => kind)].flatMap(([kind, ofKind]) => {
    const lines = ofKind.map(({ text, objects }) => (objects.length > 0 ? `${listText(objects)}: ${text}` : text));
    const unshown = sumOf(ofKind.slice(LINES_OF_A_KIND), ({ objects }) => objects.length || 1);
    const rest = `… and ${unshown} more of the kind ${kind}, which the HTML report and results.json list`;
    return [...lines.slice(0, LINES_OF_A_KIND), ...(unshown > 0 ? [rest] : [])];
  });
}

function candidateLine(candidate: CandidateResult, meanError: number): string {
  const { againstRender, renderAgainstScreenshot, unadjusted } = candidate;
  if (!renderAgainstScreenshot) return 'there is no screenshot, so the candidate is held to our render';
  const [theirs, ours, between] = [unadjusted ?? { meanError }, renderAgainstScreenshot, againstRender].map((each) =>
    numberText(each.meanError),
  );
  return `mean error against the screenshot${unadjusted ? ', before any adjustment' : ''}: the candidate ${theirs}, our render ${ours}; between the two ${between}`;
}

function baselineLine({ trend, meanError = 0, change = 0, causes }: CaseBaseline): string {
  if (trend === 'new') return 'the baseline did not measure it';
  if (trend === 'same') return 'the same as in the baseline';
  const figures = `mean error ${numberText(meanError)} → ${numberText(meanError + change)}`;
  const largest = GROUPINGS.flatMap(
    (grouping) => causes.find((each) => each.grouping === grouping && each.change * change > 0) ?? [],
  );
  const where = largest.length > 0 ? `; most of all ${changesText(largest)}` : '';
  return `${trend} than the baseline: ${figures}${where}`;
}

function batchBaselineLines({ counts, change, causes, gone = [] }: BatchBaseline): string[] {
  const tally = TRENDS.flatMap((trend) => (counts[trend] > 0 ? `${counts[trend]} ${trend}` : []));
  const byWay = (way: string, sign: number): string[] => {
    const some = causes.filter((each) => sign * each.change > 0).slice(0, CHANGES_SHOWN);
    return some.length > 0 ? [`  ${way}: ${changesText(some)}`] : [];
  };
  return [
    `since the baseline: ${tally.join(', ')}; the mean error changed by ${signedText(change)}`,
    ...byWay('worse', 1),
    ...byWay('better', -1),
    ...(gone.length > 0 ? [`  no longer in the batch: ${listText(gone, NAMES_SHOWN)}`] : []),
  ];
}

function changesText(changes: readonly CauseChange[]): string {
  return changes.map(({ grouping, name, change }) => `${grouping} ${name} ${signedText(change)}`).join(', ');
}

function trialLines(trials: readonly RuleTrial[]): string[] {
  if (trials.length === 0) return [];
  const isEven = trials.every(({ meanError }) => meanError === trials[0].meanError);
  const rows = trials.map(
    ({ rules, meanError, bestIn }) =>
      `  ${meanError.toFixed(4)}  ${pairsText(rules)}${bestIn ? `, best in ${countText(bestIn, 'frame')}` : ''}`,
  );
  return [`mean error by rule${isEven ? ', which makes no difference here' : ', best first'}:`, ...rows];
}
