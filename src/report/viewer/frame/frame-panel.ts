/** What the page says of a frame as a whole, and of how two frames differ. */

import type { ListedDifference } from '../../../comparison/draws.ts';
import { groupBy, sumOf } from '../../../core/collections.ts';
import { countText } from '../../../core/wording.ts';
import { sizeText } from '../../../image/picture.ts';
import { bytesText } from '../../pixel-history.ts';
import { type Cell, coverageSection, element, lineSection, link, section, swatch, withNote } from '../dom.ts';
import { type FrameSelection, SIDE_NAMES } from './selection.ts';

const DIFFERENCES_SHOWN = 300;

export function framePanel(selection: FrameSelection): Node[] {
  const { dump, warnings, chosen } = selection.frame.data;
  const { mission, camera, device, clocks, rules, coverage } = dump;
  const short = (value: number): number => Number(value.toFixed(3));
  const known = <Value>(name: string, value: Value | null | undefined, cellOf: (value: Value) => Cell): Cell[][] =>
    value === null || value === undefined ? [] : [[name, cellOf(value)]];
  const facts = [
    ...known('mission', mission?.path, String),
    [
      'draws',
      chosen.length < dump.draws.length ? `${chosen.length} chosen of ${dump.draws.length}` : `${chosen.length}`,
    ],
    ['target', `${sizeText(camera)}, ${device.colorFormat}, ${device.depthBits}-bit depth`],
    ...known('reflection', device.offscreen, (target) => `${sizeText(target)}, ${target.colorFormat}`),
    ['cleared to', [swatch(camera.clearColor), bytesText(camera.clearColor)]],
    ...known('eye', camera.eye, (eye) => bytesText(eye.map(short))),
    ...known('forward', camera.forward, (forward) => bytesText(forward.map(short))),
    ...known('field of view', camera.fov, (fov) => `${((180 * fov) / Math.PI).toFixed(1)}° across`),
    ...known('planes', camera.far, (far) => `${short(camera.near ?? 0)} to ${short(far)}`),
    ...known('time of day', clocks, ({ atmosphereSeconds }) => `${short(atmosphereSeconds)} s`),
  ];
  return [
    ...lineSection('Warnings', warnings),
    ...section('Frame', facts, 'fields'),
    ...section('Passes: draws, pixels written', passRows(selection)),
    ...section('Rules', Object.entries(rules)),
    ...coverageSection(coverage),
  ];
}

function passRows(selection: FrameSelection): Cell[][] {
  return [...groupBy(selection.nodes.root.children, ({ name }) => name)].map(([pass, parts]) => {
    const draws = parts.flatMap((part) => part.draws);
    const written = sumOf(draws, (draw) => selection.frame.data.written[draw]);
    const goToEnd = (): void => selection.url.push(selection.changesFor(parts[parts.length - 1]));
    return [link(goToEnd, pass), draws.length.toLocaleString('en'), written.toLocaleString('en')];
  });
}

export function changesPanel(selection: FrameSelection): Node[] {
  const { summary = [], differences = [] } = selection.comparison ?? {};
  const rowOf = ({ kind, name, draws, changes }: ListedDifference): Cell[] => {
    const side = draws[selection.side].length > 0 ? selection.side : 1 - selection.side;
    const [first, also] = [draws[side][0], { side: SIDE_NAMES[side], tab: 'changes' }];
    const title = first === undefined ? name : link(() => selection.goToDraw(first, also), name);
    return [withNote(title, changes.join('; ')), element('span', { class: 'tag', 'data-kind': kind }, kind)];
  };
  const rows = differences.slice(0, DIFFERENCES_SHOWN).map(rowOf);
  const more = `The filter "differ" lists the draws of all ${differences.length}.`;
  return [
    ...section(
      'Frames',
      selection.frames.map(({ data }, side) => [SIDE_NAMES[side], data.name]),
      'fields',
    ),
    ...lineSection('From A to B', summary),
    ...section(countText(differences.length, 'difference'), rows),
    ...(differences.length > rows.length ? [element('p', { class: 'hint' }, more)] : []),
    ...(differences.length === 0 ? [element('p', { class: 'hint' }, 'No draw differs.')] : []),
  ];
}
