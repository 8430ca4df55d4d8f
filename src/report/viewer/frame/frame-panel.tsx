/** What the page says of a frame as a whole, and of how two frames differ. */
import { groupBy, sumOf } from '../../../core/collections.ts';
import { countText, listText } from '../../../core/wording.ts';
import { sizeText } from '../../../image/picture.ts';
import { bytesText } from '../../pixel-history.ts';
import { show, url } from '../url-state.ts';
import { coverageSection, hint, lineSection, link, type Markup, section, swatch, tag, withNote } from '../widgets.tsx';
import { shortText } from './draw-panel.tsx';
import { changesFor, type FrameSelection, goToDraw, type PanelProps, SIDE_NAMES } from './selection.ts';

const CAUSES_SHOWN = 300;

export function FramePanel({ selection: { frame } }: PanelProps): Markup {
  const { dump, warnings, chosen, written } = frame.data;
  const { mission, camera, device, clocks, rules, coverage } = dump;
  const short = (value: number): number => Number(value.toFixed(3));
  const facts = Object.entries({
    mission: mission?.path,
    draws: chosen.length < dump.draws.length ? `${chosen.length} chosen of ${dump.draws.length}` : chosen.length,
    target: `${sizeText(camera)}, ${device.colorFormat}, ${device.depthBits}-bit depth`,
    reflection: device.offscreen && `${sizeText(device.offscreen)}, ${device.offscreen.colorFormat}`,
    'cleared to': [swatch(camera.clearColor), bytesText(camera.clearColor)],
    eye: camera.eye && shortText(camera.eye),
    forward: camera.forward && shortText(camera.forward),
    'field of view': camera.fov && `${((180 * camera.fov) / Math.PI).toFixed(1)}° across`,
    planes: camera.far && `${short(camera.near ?? 0)} to ${short(camera.far)}`,
    'time of day': clocks && `${short(clocks.atmosphereSeconds)} s`,
  });
  const passes = [...groupBy(frame.nodes.root.children, ({ name }) => name)].map(([pass, parts]) => {
    const draws = parts.flatMap((part) => part.draws);
    const counts = [draws.length, sumOf(draws, (draw) => written[draw])].map((count) => count.toLocaleString('en'));
    return [link(pass, () => show(changesFor(parts[parts.length - 1]))), ...counts];
  });
  return [
    lineSection('Warnings', warnings),
    section(
      'Frame',
      facts.filter(([, value]) => value),
      'fields',
    ),
    section('Passes: draws, pixels written', passes),
    section('Rules', Object.entries(rules)),
    coverageSection(coverage),
  ];
}

/** The index of the cause that the list is narrowed to, or -1. */
const chosenCause = (): number => Number(/^cause:(\d+)$/.exec(url.get('only') ?? '')?.[1] ?? -1);

/** Lists the draws that show a cause, and opens the one that shows it most. */
function goToCause({ changes, side }: FrameSelection, index: number, tab?: string): void {
  const { draws = [] } = changes?.causes[index] ?? {};
  const where = draws[side].length > 0 ? side : 1 - side;
  const fit = { zoom: undefined, at: undefined };
  goToDraw(draws[where][0], SIDE_NAMES[where], {
    only: `cause:${index}`,
    search: undefined,
    ...fit,
    ...(tab && { tab }),
  });
}

/** To the next or the previous cause that has draws, round and round. */
export function stepCause(selection: FrameSelection, count: number): void {
  const indices = selection.changes?.causes.flatMap(({ draws }, index) => (draws.flat().length > 0 ? index : [])) ?? [];
  const from = indices.indexOf(chosenCause());
  const next = indices.at(from < 0 ? Math.min(count, 0) : (from + count) % indices.length);
  if (next !== undefined) goToCause(selection, next);
}

export function ChangesPanel({ selection }: PanelProps): Markup {
  const { summary, causes = [] } = selection.changes ?? {};
  const rows = causes.slice(0, CAUSES_SHOWN).map(({ kind, name, draws, changes }, index) => {
    const open = (): void => goToCause(selection, index, 'changes');
    return [
      withNote(draws.flat().length > 0 ? link(name, open, index === chosenCause()) : name, listText(changes)),
      tag(kind),
    ];
  });
  return [
    section(
      'Frames',
      selection.frames.map(({ data }, side) => [SIDE_NAMES[side], data.name]),
      'fields',
    ),
    lineSection('From A to B', summary),
    section(countText(causes.length, 'difference'), rows) || hint('No draw differs.'),
    causes.length > rows.length && hint('The filter "differ" lists the draws of the others too.'),
  ];
}
