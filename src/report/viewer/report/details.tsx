/** What the report says of one case beside its pictures. */
import { countText, numberText, percentText, signedText } from '../../../core/wording.ts';
import { isRemediable } from '../../../explain/findings.ts';
import type { Metrics } from '../../../image/metrics.ts';
import { rectText, sizeText, wholeOf } from '../../../image/picture.ts';
import { SCREENSHOT_FIT_WORDS } from '../../../image/screenshot-fit.ts';
import { groupDifferences, SIDES, sidesOf } from '../../results.ts';
import type { CaseResult } from '../../results-schema.ts';
import { flagsToCopy, type Markup } from '../controls.tsx';
import { type CellRows, coverageSection, hint, lineSection, section, tag, withNote } from '../text.tsx';
import { chosenCase, results } from './report.ts';
import { RootCauseList } from './root-causes.tsx';
import { causeLink, causeSections, changeRows, findingSection, levels, trialSection } from './sections.tsx';

const CAUSES_SHOWN = 5;
const WHY_NO_PICTURES: Readonly<Record<string, string>> = {
  passed: 'No pictures are kept of a case that passes.',
  error: 'The case failed before there was a picture to keep.',
};

export function CaseDetails(): Markup {
  const result = chosenCase();
  if (!result) return null;
  const { metrics, adjusted, findings = [], regions = [], drawDifferences = [], hud = [], ruleValues = [] } = result;
  const sides = sidesOf(results.job, result);
  // A finding was measured with those before it applied, so its flags include theirs.
  const cards = findings.map((finding, at) => ({
    ...finding,
    remedy: finding.remedy && findings.slice(0, at + 1).flatMap(({ remedy = [] }) => remedy),
    note: isRemediable(finding)
      ? `${at > 0 ? 'with those above, ' : ''}leaves a mean error of ${levels(finding.meanError)}`
      : '',
  }));
  const adjustment = adjusted && [
    [withNote(`the ${sides[Number(adjusted.side === 'actual')]}`, adjusted.flags.join(' ')), ''],
    ['mean error without it', levels(adjusted.unadjusted.meanError)],
    metrics && ['with it', levels(metrics.meanError)],
  ];
  const rules = ruleValues
    .toSorted((a, b) => Number(a.isUsed) - Number(b.isUsed))
    .map(({ rule, value, text, isUsed, remedy }) => [
      [withNote(`${rule}=${value}`, text), !isUsed && flagsToCopy(remedy)],
      tag(isUsed ? 'as ours' : 'not ours'),
    ]);
  const draws = groupDifferences(drawDifferences).map(({ objects, kind, text }) => {
    const names = objects.map((object, at) => [at > 0 && ', ', causeLink('object', object)]);
    return [[objects.length > 0 ? names : 'the frame', <div>{text}</div>], tag(kind)];
  });
  const hudLines = hud.map(({ pass, part, rect }) => `${pass}, ${part}: ${rectText(rect)}`);
  const means = regions.map(({ name, original_rgb, fparkan_rgb }) => [
    name,
    [original_rgb, fparkan_rgb].map((color) => <div>{color.map(numberText).join(' ')}</div>),
  ]);
  return [
    !result.view && hint(WHY_NO_PICTURES[result.status] ?? 'This case has no pictures to show.'),
    <RootCauseList />,
    // The verdict then has the causes in their place.
    result.rootCauses && lineSection('What differs', result.reasons),
    section('Adjusted before it was measured', adjustment),
    section('The camera that was located', cameraRows(result)),
    section('Where the frame lies in the screenshot', screenshotRows(result)),
    findingSection('Findings', cards),
    section('Rules that the recording shows', rules),
    section('Draws that differ', draws),
    lineSection('The HUD, which is not compared', hudLines),
    section('Beside the baseline', baselineRows(result)),
    section('Mean error, three ways', candidateRows(result)),
    trialSection(result.trials),
    section('Pixels, in levels of 0 to 255', metrics && pixelRows(metrics, sides)),
    lineSection('Dump differences', result.differences),
    causeSections(result.causes, CAUSES_SHOWN),
    section(`Mean R G B of regions, ${sides.join(' over ')}`, means),
    lineSection('Warnings', result.warnings),
    lineSection('Notes', result.notes),
    coverageSection(result.coverage),
  ];
}

function cameraRows({ located }: CaseResult): CellRows {
  if (!located) return [];
  const { text, eye, lookAt, fovDegrees, atmosphereSeconds, score, rivalScore } = located;
  const flags = ['--eye', `${eye}`, '--look-at', `${lookAt}`, '--fov', `${fovDegrees}`];
  const facts = `${atmosphereSeconds} s into the day. It matches by ${score}, and the best camera elsewhere by ${rivalScore}. If it is right, edges run on across the squares.`;
  return [[[withNote(text, facts), flagsToCopy(flags)]]];
}

/** A plan of the screenshot, in which the part that is measured is filled. */
function screenshotRows({ screenshotFit }: CaseResult): CellRows {
  if (!screenshotFit) return [];
  const { kind, rect, size } = screenshotFit;
  const plan = (
    <svg class="screenshot-plan" viewBox={wholeOf(size).join(' ')} aria-hidden="true">
      <rect x={rect[0]} y={rect[1]} width={rect[2]} height={rect[3]} />
    </svg>
  );
  return [[withNote(SCREENSHOT_FIT_WORDS[kind], `${rectText(rect)}, of ${sizeText(size)}`), plan]];
}

function pixelRows(metrics: Metrics, [expected, actual]: readonly string[]): CellRows {
  const { pixels, differing, changed, meanError, meanErrorRgb, biasRgb, psnr, largest } = metrics;
  const share = (count: number): Markup => withNote(countText(count, 'pixel'), percentText(count / pixels));
  const byChannel = (texts: readonly string[]): Markup => texts.map((text) => <div>{text} levels</div>);
  const unseen = differing > 0 && changed === 0 ? 'none differs enough' : 'enough';
  return [
    ['differ at all', share(differing)],
    [withNote('visibly changed', `${unseen} for the eye`), share(changed)],
    ['largest difference', levels(largest)],
    ['mean error', levels(meanError)],
    ['in R, G, B', byChannel(meanErrorRgb.map(numberText))],
    [withNote('bias in R, G, B', `${actual} less ${expected}`), byChannel(biasRgb.map(signedText))],
    [withNote('PSNR', 'higher is closer'), psnr === null ? '∞' : `${psnr.toFixed(1)} dB`],
  ];
}

function baselineRows({ baseline }: CaseResult): CellRows {
  if (!baseline) return [];
  const { trend, meanError } = baseline;
  if (meanError === undefined) return [['The baseline did not measure this case.']];
  return changeRows(withNote(trend, `the mean error was ${levels(meanError)}`), baseline);
}

function candidateRows({ candidate, metrics }: CaseResult): CellRows {
  if (!candidate) return [];
  const { reference, unadjusted, againstRender, renderAgainstScreenshot, path } = candidate;
  const [native, render] = SIDES.compare;
  const errorOf = (measured: Metrics | undefined | false): string =>
    measured ? levels(measured.meanError) : 'no screenshot';
  const own = reference === 'screenshot' && (unadjusted ?? metrics);
  return [
    [`candidate against ${native}${unadjusted ? ', unadjusted' : ''}`, errorOf(own)],
    [`candidate against ${render}`, errorOf(againstRender)],
    [`${render} against ${native}`, errorOf(renderAgainstScreenshot)],
    [withNote('the candidate', path), ''],
  ];
}
