/** What the options of a view mean together, and what such a view is called. */

import { InputError } from '../core/errors.ts';
import { plainName } from '../core/file-names.ts';
import { flagName } from '../core/options.ts';
import type { GameViewRequest } from '../game/camera/game-views.ts';
import type { ViewRequest } from '../game/camera/view.ts';
import { parseGameViewName } from '../game/camera/view-schemas.ts';
import { type CaseOptions, VIEW_OPTIONS } from './options.ts';

type ViewOption = keyof typeof VIEW_OPTIONS;

const LENS_OPTIONS: readonly ViewOption[] = ['fov', 'far'];
const RIVALS_OF_EYE: readonly ViewOption[] = ['orbit', 'distance', 'topDown'];

const UNIT_OPTIONS: readonly ViewOption[] = ['aim', 'look'];
const GAME_VIEW_OPTIONS: readonly ViewOption[] = ['view', ...LENS_OPTIONS, ...UNIT_OPTIONS];

function givenIn(options: CaseOptions): ViewOption[] {
  return (Object.keys(VIEW_OPTIONS) as ViewOption[]).filter((name) => (options[name] ?? false) !== false);
}

export interface CameraRequest extends ViewRequest {
  /** One of the game's own views. Of the rest, only the lens then applies. */
  readonly gameView?: GameViewRequest;
}

/** Refuses an option that the capture, the flight or another option would overrule. */
export function viewRequestOf(options: CaseOptions, capturePath: string | undefined): CameraRequest {
  const { lookAt, orbit, distance, eye, topDown, fov, far, fly, view, aim, look, cockpit, frames = 1 } = options;
  const name = view === undefined ? null : parseGameViewName(view);
  const given = givenIn(options);
  const refuse = (isOverruled: (option: ViewOption) => boolean, cause: string): void => {
    const first = given.find(isOverruled);
    if (first) throw new InputError(`${cause}, so ${flagName(VIEW_OPTIONS[first])} does not apply`);
  };
  if (capturePath !== undefined) refuse(() => true, `${capturePath} has its own camera`);
  if (fly !== undefined) refuse((each) => !LENS_OPTIONS.includes(each), `${fly} says where the camera flies`);
  if (name) refuse((each) => !GAME_VIEW_OPTIONS.includes(each), '--view says where the camera stands');
  if (!name || name.kind === 'briefing') refuse((each) => UNIT_OPTIONS.includes(each), 'no --view names a unit');
  if (cockpit !== undefined && (name || fly !== undefined))
    throw new InputError(`${fly ?? '--view'} says whose camera it is, so --cockpit does not apply`);
  if (name?.kind === 'briefing' && name.seconds === undefined && frames === 1)
    throw new InputError('--view briefing needs a moment, as in briefing:12.5, or --frames to fly the whole of it');
  if (eye) refuse((each) => RIVALS_OF_EYE.includes(each), '--eye says where the camera stands');
  const gameView = name ? { name, aim, look } : undefined;
  return { gameView, lookAt, orbit, distance, eye, topDown, far, fov: fov && (fov * Math.PI) / 180 };
}

/** The mission's folders, such as `campaign.01-mission.01`, and then the view's options. */
export function viewNameIn(missionPath: string, options: CaseOptions): string {
  return (missionPath.split('/').slice(1, -1).join('-') || 'mission') + viewSuffix(options);
}

/** Such as `-at-walker-orbit90`, so that two views of a mission are two outputs. Empty for the default view. */
export function viewSuffix(options: CaseOptions): string {
  const parts = givenIn(options).map((name) => {
    const value = options[name];
    if (typeof value === 'string') return name === 'view' ? gameViewText(value) : `at-${objectText(value)}`;
    if (typeof value === 'boolean') return 'top-down';
    // Six digits after a point would make the name that of a sequence's frame.
    const numbers = [value ?? []].flat().map((number) => Number(number.toFixed(4)));
    return (name === 'lookAt' ? 'at' : name) + numbers.join('_');
  });
  return parts.map((part) => `-${part}`).join('');
}

function objectText(name: string): string {
  return plainName(
    name
      .trim()
      .replace(/ ?#(\d+)$/, '_$1')
      .replace(/^_(?=\d+$)/, ''),
  );
}

function gameViewText(view: string): string {
  const name = parseGameViewName(view);
  if (name?.kind === 'unit') return `unit-${objectText(name.object)}`;
  if (name?.kind === 'outside') return `outside-${objectText(name.object)}-place${name.place}`;
  if (name?.kind !== 'briefing') return 'start';
  return name.seconds === undefined ? 'briefing' : `briefing-${Number(name.seconds.toFixed(3))}s`;
}
