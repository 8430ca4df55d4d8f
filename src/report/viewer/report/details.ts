/** What the report says of one case beside its pictures. */

import { countText, numberText, percentText, signedText } from '../../../core/wording.ts';
import { type Finding, isRemediable, remedyText } from '../../../explain/findings.ts';
import type { RuleValue } from '../../../explain/recorded-rules.ts';
import type { Metrics } from '../../../image/metrics.ts';
import { rectText, sizeText } from '../../../image/picture.ts';
import type { RegionMeans } from '../../../image/regions.ts';
import { SCREENSHOT_FIT_WORDS } from '../../../image/screenshot-fit.ts';
import { type DifferenceGroup, groupDifferences, SIDES, sidesOf } from '../../results.ts';
import type { CaseResult } from '../../results-schema.ts';
import type { Job } from '../../terms.ts';
import { type Cell, copyable, coverageSection, element, lineSection, section, withNote } from '../dom.ts';
import { statusOf } from './report.ts';
import {
  causeChangeRows,
  causeSections,
  changeCell,
  choice,
  findingSection,
  levels,
  type Selectable,
  trialSection,
} from './sections.ts';

const CAUSES_SHOWN = 5;

export function verdictOf(result: CaseResult): Node[] {
  const { name, reasons, metrics, updated } = result;
  const status = statusOf(result);
  // No reason is given where nothing is to blame, as when the hardware rasteriser tells no pixel's owner.
  const unexplained = metrics?.differing
    ? `${countText(metrics.differing, 'pixel')} of ${metrics.pixels.toLocaleString('en')} ${metrics.differing === 1 ? 'differs' : 'differ'}, and the mean error is ${levels(metrics.meanError)}`
    : 'nothing differs';
  const update = updated && result.status === 'changed' ? ['the golden was replaced; the old one is shown'] : [];
  const lines = [...update, ...(reasons.length > 0 ? reasons : [unexplained])];
  return [
    element('h2', {}, element('span', { class: 'badge', 'data-status': status }, status), name),
    element('ul', {}, ...lines.map((line) => element('li', {}, line))),
  ];
}

export function caseDetails(job: Job, result: CaseResult, selectable: Selectable): Node[] {
  const { metrics, causes, findings = [], regions = [], coverage = {}, drawDifferences = [], hud = [] } = result;
  const sides = sidesOf(job, result);
  const leaves = (finding: Finding): string => {
    const company = finding === findings[0] ? '' : 'with those above, ';
    return !isRemediable(finding) ? '' : `${company}leaves a mean error of ${levels(finding.meanError)}`;
  };
  return [
    ...section('Where the frame lies in the screenshot', screenshotRows(result)),
    ...findingSection('Findings', findings, leaves, selectable),
    ...section(
      'Rules that the recording shows',
      (result.ruleValues ?? []).toSorted((a, b) => Number(a.isUsed) - Number(b.isUsed)).map(ruleValueRow),
    ),
    ...section(
      'Draws that differ',
      groupDifferences(drawDifferences).map((each) => differenceRow(each, selectable)),
    ),
    ...lineSection(
      'The HUD, which is not compared',
      hud.map(({ pass, part, rect }) => `${pass}, ${part}: ${rectText(rect)}`),
    ),
    ...section('Beside the baseline', baselineRows(result, selectable)),
    ...section('Mean error, three ways', candidateRows(result)),
    ...trialSection(result.trials),
    ...section('Pixels, in levels of 0 to 255', metrics ? pixelRows(metrics, sides) : []),
    ...lineSection('Dump differences', result.differences),
    ...causeSections(causes, CAUSES_SHOWN, selectable),
    ...section(`Mean R G B of regions, ${sides.join(' over ')}`, regions.map(regionRow)),
    ...lineSection('Warnings', result.warnings),
    ...lineSection('Notes', result.notes),
    ...coverageSection(coverage),
  ];
}

/** A plan of the screenshot, in which the part that is measured is filled. */
function screenshotRows({ screenshotFit }: CaseResult): Cell[][] {
  if (!screenshotFit) return [];
  const { kind, rect, size } = screenshotFit;
  const [left, top, width, height] = rect.map((value, at) => (100 * value) / (at % 2 === 0 ? size.width : size.height));
  const plan = element(
    'div',
    { class: 'screenshot-plan', style: `aspect-ratio: ${size.width} / ${size.height}`, 'aria-hidden': 'true' },
    element('div', { style: `left: ${left}%; top: ${top}%; width: ${width}%; height: ${height}%` }),
  );
  return [[withNote(SCREENSHOT_FIT_WORDS[kind], `${rectText(rect)}, of ${sizeText(size)}`), plan]];
}

function pixelRows(metrics: Metrics, [expected, actual]: readonly string[]): Cell[][] {
  const { pixels, differing, changed, meanError, meanErrorRgb, biasRgb, psnr, largest } = metrics;
  const share = (count: number): Cell => withNote(countText(count, 'pixel'), percentText(count / pixels));
  const unseen = differing > 0 && changed === 0 ? 'none differs enough' : 'enough';
  return [
    ['differ at all', share(differing)],
    [withNote('visibly changed', `${unseen} for the eye`), share(changed)],
    ['largest difference', levels(largest)],
    ['mean error', levels(meanError)],
    ['in R, G, B', `${meanErrorRgb.map(numberText).join(', ')} levels`],
    [withNote('bias in R, G, B', `${actual} less ${expected}`), `${biasRgb.map(signedText).join(', ')} levels`],
    [withNote('PSNR', 'higher is closer'), psnr === null ? '∞' : `${psnr.toFixed(1)} dB`],
  ];
}

function differenceRow({ objects, kind, text }: DifferenceGroup, selectable: Selectable): Cell[] {
  const names = objects.flatMap((object, at) => [at > 0 ? ', ' : '', choice(selectable, `object:${object}`, object)]);
  return [
    [...(objects.length > 0 ? names : ['the frame']), element('div', {}, text)],
    element('span', { class: 'tag' }, kind),
  ];
}

function ruleValueRow({ rule, value, text, isUsed, remedy }: RuleValue): Cell[] {
  const flag = isUsed ? [] : [copyable(remedyText(remedy))];
  return [
    [...withNote(`${rule}=${value}`, text), ...flag],
    element('span', { class: 'tag' }, isUsed ? 'as ours' : 'not ours'),
  ];
}

function baselineRows({ baseline }: CaseResult, selectable: Selectable): Cell[][] {
  if (!baseline) return [];
  const { trend, meanError, change = 0, causes } = baseline;
  if (meanError === undefined) return [['The baseline did not measure this case.']];
  const overall = [withNote(trend, `the mean error was ${levels(meanError)}`), changeCell(change)];
  return [overall, ...causeChangeRows(causes, selectable)];
}

function candidateRows({ candidate, metrics }: CaseResult): Cell[][] {
  if (!candidate) return [];
  const [native, render] = SIDES.compare;
  const rows: [string, Metrics | undefined][] = [
    [
      `candidate against ${native}${candidate.unadjusted ? ', unadjusted' : ''}`,
      candidate.reference === 'screenshot' ? (candidate.unadjusted ?? metrics) : undefined,
    ],
    [`candidate against ${render}`, candidate.againstRender],
    [`${render} against ${native}`, candidate.renderAgainstScreenshot],
  ];
  return [
    ...rows.map(([pair, measured]) => [pair, measured ? levels(measured.meanError) : 'no screenshot']),
    [withNote('the candidate', candidate.path), ''],
  ];
}

function regionRow({ name, original_rgb, fparkan_rgb }: RegionMeans): Cell[] {
  return [name, [original_rgb, fparkan_rgb].map((color) => element('div', {}, color.map(numberText).join(' ')))];
}
