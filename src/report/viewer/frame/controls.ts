import type { TargetName } from '../../../frame/frame.ts';
import { byId, onChoice } from '../dom.ts';
import { bindKeys } from '../input.ts';
import type { PictureStage } from '../stage.ts';
import type { DrawList } from './draw-list.ts';
import { REFLECTION } from './loaded-frame.ts';
import { ownerOf } from './pixel-panel.ts';
import { CHANNELS, footprintOf, HIGHLIGHTS } from './scenes.ts';
import { type FrameSelection, SIDE_NAMES } from './selection.ts';
import type { FrameView } from './view.ts';

/** The buttons and keys of `assets/frame.html`. */
export function bindControls(selection: FrameSelection, stage: PictureStage, list: DrawList, view: FrameView): void {
  const { url } = selection;
  const closeTexture = (): void => url.push({ texture: undefined });
  const goToTarget = (target: TargetName): void => {
    const draw = selection.frame.lastDrawTo(target);
    if (target === selection.frame.data.target) url.push(selection.changesFor(selection.nodes.root));
    else if (draw !== undefined)
      url.push(selection.changesFor(selection.nodes.find(draw, 'pass') ?? selection.nodes.root));
  };
  const goToSide = (side: number): void => {
    if (!selection.comparison || side === selection.side) return;
    const draw = selection.moments.find(({ frame }) => frame === selection.frames[side])?.draw ?? -1;
    url.push({ side: SIDE_NAMES[side], draw: selection.node.kind === 'frame' || draw < 0 ? undefined : draw });
  };
  for (const [id, name] of Object.entries({ pictures: 'picture', channels: 'channels', tabs: 'tab' })) {
    onChoice(id, (value) => url.replace({ [name]: value }));
  }
  onChoice('targets', (target) => goToTarget(target as TargetName));
  onChoice('sides', (name) => goToSide(Number(name === SIDE_NAMES[1])));
  for (const id of ['highlight', 'level']) {
    byId(id).addEventListener('change', () => url.replace({ [id]: byId<HTMLSelectElement>(id).value }));
  }
  byId('close-texture').addEventListener('click', closeTexture);
  byId('save').addEventListener('click', () => view.save());
  byId('previous-draw').addEventListener('click', () => list.step(-1));
  byId('next-draw').addEventListener('click', () => list.step(1));
  const scrubber = byId<HTMLInputElement>('scrubber');
  scrubber.addEventListener('input', () =>
    url.replace(selection.changesFor({ kind: 'draw', draws: [selection.frame.order[scrubber.valueAsNumber]] })),
  );

  const showPicture = (picture: string): void => url.replace({ picture, texture: undefined });
  const cycle = (name: string, choices: readonly string[], { shiftKey }: KeyboardEvent): void => {
    const next = choices.indexOf(url.choice(name, choices)) + (shiftKey ? -1 : 1);
    url.replace({ [name]: choices.at(next % choices.length) });
  };
  const differs = (draw: number): boolean => selection.differencesOf(draw).length > 0;
  bindKeys(document.documentElement, {
    KeyJ: () => list.step(1),
    KeyK: () => list.step(-1),
    Period: () => list.step(1, differs),
    Comma: () => list.step(-1, differs),
    KeyC: () => showPicture('color'),
    KeyD: () => showPicture('depth'),
    KeyI: () => showPicture('draw-id'),
    KeyV: () => showPicture('overdraw'),
    KeyH: (event) => cycle('highlight', HIGHLIGHTS, event),
    KeyA: (event) => cycle('channels', CHANNELS, event),
    KeyL: (event) => cycle('level', [...Array(view.levelCount).keys()].map(String), event),
    KeyR: () => goToTarget(selection.moment.target === 'main' ? 'offscreen' : 'main'),
    KeyX: () => goToSide(1 - selection.side),
    KeyS: () => view.save(),
    async KeyO() {
      const owner = await ownerOf(selection);
      if (owner >= 0) selection.goToDraw(owner, { tab: undefined });
    },
    async KeyZ() {
      const { frame, target, marked } = selection.moment;
      const { bounds } = footprintOf(await frame.playback(target), marked);
      if (bounds && !selection.texture) stage.frame(bounds);
    },
    KeyT() {
      const stages = selection.frame.data.dump.draws[selection.moment.draw]?.textures ?? [];
      const hashes = stages.map(({ hash }) => hash ?? REFLECTION);
      const next = hashes.at(hashes.indexOf(selection.texture ?? '') + 1);
      if (next) selection.openTexture(next);
      else closeTexture();
    },
  });
  // Not through `bindKeys`, which would keep Escape from closing the help.
  addEventListener('keydown', ({ code }) => code === 'Escape' && selection.texture && closeTexture());
}
