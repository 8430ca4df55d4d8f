/** What the page says of a frame as a whole, and of how two frames differ. */
import { groupBy, sumOf } from '../../../core/collections.ts';
import { countText, listText } from '../../../core/wording.ts';
import { sizeText } from '../../../image/picture.ts';
import { link, type Markup } from '../controls.tsx';
import { cycled } from '../keys.ts';
import { coverageSection, fieldSection, hint, lineSection, section, tag, withNote } from '../text.tsx';
import { show, url } from '../url-state.ts';
import { colorText, short, shortText } from './draw-panel.tsx';
import { changes, changesFor, frames, goToDraw, SIDE_NAMES, selected } from './selection.ts';

const CAUSES_SHOWN = 100;
const { summary, causes = [] } = changes ?? {};

export function FramePanel(): Markup {
  const { frame } = selected();
  const { dump, warnings, chosen, written } = frame.data;
  const { mission, camera, device, clocks, rules, coverage } = dump;
  const facts = {
    mission: mission?.path,
    draws: chosen.length < dump.draws.length ? `${chosen.length} chosen of ${dump.draws.length}` : chosen.length,
    target: `${sizeText(camera)}, ${device.colorFormat}, ${device.depthBits}-bit depth`,
    reflection: device.offscreen && `${sizeText(device.offscreen)}, ${device.offscreen.colorFormat}`,
    'cleared to': colorText(camera.clearColor),
    eye: camera.eye && shortText(camera.eye),
    forward: camera.forward && shortText(camera.forward),
    'field of view': camera.fov && `${((180 * camera.fov) / Math.PI).toFixed(1)}° across`,
    planes: camera.far && `${short(camera.near ?? 0)} to ${short(camera.far)}`,
    'time of day': clocks && `${short(clocks.atmosphereSeconds)} s`,
  };
  const passes = [...groupBy(frame.nodes.root.children, ({ name }) => name)].map(([pass, parts]) => {
    const draws = parts.flatMap((part) => part.draws);
    const pixels = sumOf(draws, (draw) => written[draw]);
    return [link(pass, () => show(changesFor(parts[parts.length - 1]))), draws.length, countText(pixels, 'pixel')];
  });
  return [
    lineSection('Warnings', warnings),
    fieldSection('Frame', facts),
    section('Passes: draws, and what they write', passes),
    section('Rules', Object.entries(rules)),
    coverageSection(coverage),
  ];
}

/** The index of the cause that the list is narrowed to, or -1. */
const chosenCause = (): number => Number(/^cause:(\d+)$/.exec(url.get('only') ?? '')?.[1] ?? -1);

/** Lists the draws that show a cause, and opens the one that shows it most. */
function goToCause(index: number, tab?: string): void {
  const [{ side }, { draws }] = [selected(), causes[index]];
  const where = draws[side].length > 0 ? side : 1 - side;
  const view = { only: `cause:${index}`, search: undefined, zoom: undefined, at: undefined };
  goToDraw(draws[where][0], SIDE_NAMES[where], tab ? { ...view, tab } : view);
}

/** To the next or the previous cause that has draws, round and round. */
export function stepCause(isBack: boolean): void {
  const indices = causes.flatMap(({ draws }, index) => (draws.flat().length > 0 ? index : []));
  const next = cycled(indices, indices.indexOf(chosenCause()), isBack);
  if (next !== undefined) goToCause(next);
}

export function ChangesPanel(): Markup {
  const rows = causes.map(({ kind, name, draws, changes: texts }, index) => {
    const title =
      draws.flat().length > 0 ? link(name, () => goToCause(index, 'changes'), index === chosenCause()) : name;
    return [withNote(title, listText(texts)), tag(kind)];
  });
  return [
    fieldSection('Frames', { A: frames[0].data.name, B: frames[1].data.name }),
    lineSection('From A to B', summary),
    section(countText(causes.length, 'difference'), rows, CAUSES_SHOWN) || hint('No draw differs.'),
  ];
}
