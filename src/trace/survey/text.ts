import { columnLines, countText, numberText, percentText } from '../../core/wording.ts';
import { filterModes } from '../../frame/texture.ts';
import { sizeText } from '../../image/picture.ts';
import { type Omission, omissionText } from '../counters.ts';
import type { FilterUse, Observations } from '../frames/observations.ts';
import type { Counts, PassSurvey } from './passes.ts';
import type { Survey } from './survey.ts';

export function surveyText(survey: Survey): string {
  const { container, unpackedBytes, callCount, frameCount, sceneCount, warnings, calls, passes, defaultFrame } = survey;
  const callRows = calls.map(
    ({ name, count, failed }): SurveyRow => [name, `${count}${failed ? ` (${failed} failed)` : ''}`],
  );
  const sections = [
    [
      'Survey of a recording. It holds no art and no paths, and is safe to publish.',
      `${container}, ${numberText(unpackedBytes / 1e6)} MB unpacked, ${countText(callCount, 'call')}, ` +
        `${countText(frameCount, 'whole frame')}, ${sceneCount} with a scene`,
      ...warnings.map((warning) => `warning: ${warning}`),
    ],
    ['Calls', ...table(callRows)],
    ...passes.map(passLines),
    ['What could not be read, in all frames', ...omissionLines(survey.omissions)],
  ];
  if (defaultFrame) {
    const { number, whyNoCamera, observations, omissions } = defaultFrame;
    const camera: SurveyRow = ['camera', whyNoCamera ? `not known: ${whyNoCamera}` : 'recovered'];
    sections.push(
      [
        `Frame ${number}, ${sizeText(defaultFrame)}, is the default`,
        ...table([camera, ...observationRows(observations)]),
      ],
      [`What could not be reproduced in frame ${number}`, ...omissionLines(omissions)],
    );
  }
  return sections.map((lines) => lines.join('\n')).join('\n\n');
}

type SurveyRow = readonly [label: string, value: string];

function table(rows: readonly SurveyRow[]): string[] {
  return columnLines(rows).map((line) => `  ${line}`);
}

function passLines({ name, draws, triangles, uses, states }: PassSurvey): string[] {
  const countsText = (counts: Counts): string =>
    counts.map(([value, count]) => (counts.length === 1 && count === draws ? value : `${value} (${count})`)).join('; ');
  const rows = Object.entries({ ...uses, ...states }).filter(([, counts]) => counts.length > 0);
  return [
    `Pass ${name}: ${countText(draws, 'draw')}, ${countText(triangles, 'triangle')}`,
    ...table(rows.map(([label, counts]) => [label, countsText(counts)])),
  ];
}

function omissionLines(omissions: readonly Omission[]): string[] {
  return omissions.length > 0 ? omissions.map((omission) => `  ${omissionText(omission)}`) : ['  nothing'];
}

function observationRows(observations: Observations): SurveyRow[] {
  const { filters, offscreen, bumpMap, targetBits, depthBits, isDithered } = observations;
  const bitsText = (bits: number | null): string => (bits === null ? 'not known' : `${bits} bits`);
  const filtersText = (uses: readonly FilterUse[]): string =>
    uses
      .map(({ filter, share }) => {
        const { min, mag, mip } = filterModes(filter);
        return `min ${min}, mag ${mag}, mip ${mip} (${percentText(share)})`;
      })
      .join('; ') || 'none';
  return [
    ['target', `${bitsText(targetBits)}, dithering ${isDithered ? 'on' : 'off'}`],
    ['depth', bitsText(depthBits)],
    ['offscreen target', offscreen ? `${sizeText(offscreen)}, ${bitsText(offscreen.bits)}` : 'none'],
    ['bump map', bumpMap ? `${sizeText(bumpMap)}, matrix ${bumpMap.matrix.map(numberText).join(' ')}` : 'none'],
    ['filter of world textures', filtersText(filters.world)],
    ['filter of the bump map', filtersText(filters.bump)],
    ['filter of the offscreen target', filtersText(filters.offscreen)],
  ];
}
