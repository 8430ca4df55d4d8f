import type { TargetName } from '../../../frame/frame.ts';
import { byId, onChoice } from '../dom.ts';
import { type Keys, listen } from '../input.ts';
import type { Stage } from '../stage.ts';
import type { DrawList } from './draw-list.ts';
import { REFLECTION } from './loaded-frame.ts';
import { ownerOf } from './pixel-panel.ts';
import { type Place, SIDE_NAMES } from './place.ts';
import { CHANNELS, footprintOf, HIGHLIGHTS } from './scenes.ts';
import type { FrameView } from './view.ts';

/** The buttons and keys of `assets/frame.html`. */
export function bindControls(place: Place, stage: Stage, list: DrawList, view: FrameView): void {
  const { address } = place;
  const closeTexture = (): void => address.go({ texture: undefined });
  const goToTarget = (target: TargetName): void => {
    const draw = place.frame.lastDrawTo(target);
    if (target === place.frame.data.target) address.go(place.changesFor(place.nodes.root));
    else if (draw !== undefined) address.go(place.changesFor(place.nodes.find(draw, 'pass') ?? place.nodes.root));
  };
  const goToSide = (side: number): void => {
    if (!place.comparison || side === place.side) return;
    const draw = place.moments.find(({ frame }) => frame === place.frames[side])?.draw ?? -1;
    address.go({ side: SIDE_NAMES[side], draw: place.node.kind === 'frame' || draw < 0 ? undefined : draw });
  };
  for (const [id, name] of Object.entries({ pictures: 'picture', channels: 'channels', tabs: 'tab' })) {
    onChoice(id, (value) => address.amend({ [name]: value }));
  }
  onChoice('targets', (target) => goToTarget(target as TargetName));
  onChoice('sides', (name) => goToSide(Number(name === SIDE_NAMES[1])));
  for (const id of ['highlight', 'level']) {
    byId(id).addEventListener('change', () => address.amend({ [id]: byId<HTMLSelectElement>(id).value }));
  }
  byId('close-texture').addEventListener('click', closeTexture);
  byId('save').addEventListener('click', () => view.save());
  byId('previous-draw').addEventListener('click', () => list.step(-1));
  byId('next-draw').addEventListener('click', () => list.step(1));
  const scrubber = byId<HTMLInputElement>('scrubber');
  scrubber.addEventListener('input', () =>
    address.amend(place.changesFor({ kind: 'draw', draws: [place.frame.order[scrubber.valueAsNumber]] })),
  );

  const showPicture = (picture: string): Keys[string] => {
    return () => address.amend({ picture, texture: undefined });
  };
  const cycle = (name: string, choices: readonly string[]): Keys[string] => {
    return ({ shiftKey }) => {
      const next = choices.indexOf(address.choice(name, choices)) + (shiftKey ? -1 : 1);
      address.amend({ [name]: choices.at(next % choices.length) });
    };
  };
  const differs = (draw: number): boolean => place.differencesOf(draw).length > 0;
  listen(document.documentElement, {
    KeyJ: () => list.step(1),
    KeyK: () => list.step(-1),
    Period: () => list.step(1, differs),
    Comma: () => list.step(-1, differs),
    KeyC: showPicture('color'),
    KeyD: showPicture('depth'),
    KeyI: showPicture('draw-id'),
    KeyV: showPicture('overdraw'),
    KeyH: cycle('highlight', HIGHLIGHTS),
    KeyA: cycle('channels', CHANNELS),
    KeyL: (event) => cycle('level', [...Array(view.levelCount).keys()].map(String))(event),
    KeyR: () => goToTarget(place.moment.target === 'main' ? 'offscreen' : 'main'),
    KeyX: () => goToSide(1 - place.side),
    KeyS: () => view.save(),
    async KeyO() {
      const owner = await ownerOf(place);
      if (owner >= 0) place.goToDraw(owner, { tab: undefined });
    },
    async KeyZ() {
      const { frame, target, marked } = place.moment;
      const { bounds } = footprintOf(await frame.playback(target), marked);
      if (bounds && !place.texture) stage.frame(bounds);
    },
    KeyT() {
      const stages = place.frame.data.dump.draws[place.moment.draw]?.textures ?? [];
      const hashes = stages.map(({ hash }) => hash ?? REFLECTION);
      const next = hashes.at(hashes.indexOf(place.texture ?? '') + 1);
      if (next) place.openTexture(next);
      else closeTexture();
    },
  });
  // Not through `listen`, which would keep Escape from closing the help.
  addEventListener('keydown', ({ code }) => code === 'Escape' && place.texture && closeTexture());
}
