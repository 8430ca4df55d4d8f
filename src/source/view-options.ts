/** What the options of a view mean together, and what such a view is called. */
import { InputError } from '../core/errors.ts';
import { plainName } from '../core/file-names.ts';
import type { ViewRequest } from '../game/camera/view.ts';
import { type CaseOptions, VIEW_OPTIONS } from './options.ts';

type ViewOption = keyof typeof VIEW_OPTIONS;

const LENS_OPTIONS: readonly ViewOption[] = ['fov', 'far'];
const RIVALS_OF_EYE: readonly ViewOption[] = ['orbit', 'distance', 'topDown'];

const flagOf = (name: ViewOption): string => VIEW_OPTIONS[name].flag?.split(' ')[0] ?? name;

function givenIn(options: CaseOptions): ViewOption[] {
  return (Object.keys(VIEW_OPTIONS) as ViewOption[]).filter((name) => (options[name] ?? false) !== false);
}

/** Refuses an option that the capture, the flight or another option would overrule. */
export function viewRequestOf(options: CaseOptions, capturePath: string | undefined): ViewRequest {
  const { lookAt, orbit, distance, eye, topDown, fov, far, fly } = options;
  const given = givenIn(options);
  const refuse = (names: readonly ViewOption[], cause: string): void => {
    if (names.length > 0) throw new InputError(`${cause}, so ${flagOf(names[0])} does not apply`);
  };
  if (capturePath !== undefined) refuse(given, `${capturePath} has its own camera`);
  if (fly !== undefined)
    refuse(
      given.filter((name) => !LENS_OPTIONS.includes(name)),
      `${fly} says where the camera flies`,
    );
  if (eye)
    refuse(
      given.filter((name) => RIVALS_OF_EYE.includes(name)),
      '--eye says where the camera stands',
    );
  return { lookAt, orbit, distance, eye, topDown, far, fov: fov && (fov * Math.PI) / 180 };
}

/** Such as `-at-walker-orbit90`, so that two views of a mission are two outputs. Empty for the default view. */
export function viewSuffix(options: CaseOptions): string {
  const parts = givenIn(options).map((name) => {
    const value = options[name];
    if (typeof value === 'string')
      return `at-${plainName(
        value
          .trim()
          .replace(/ ?#(\d+)$/, '_$1')
          .replace(/^_(?=\d+$)/, ''),
      )}`;
    if (typeof value === 'boolean') return 'top-down';
    // Six digits after a point would make the name that of a sequence's frame.
    const numbers = [value ?? []].flat().map((number) => Number(number.toFixed(4)));
    return (name === 'lookAt' ? 'at' : name) + numbers.join('_');
  });
  return parts.map((part) => `-${part}`).join('');
}
