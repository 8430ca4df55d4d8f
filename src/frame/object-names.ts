/** The one way in which a user names objects, for every option that takes one. */
import { InputError } from '../core/errors.ts';
import { listText } from '../core/wording.ts';

const NAMES_SHOWN = 30;
const NUMBER_AT_END = / ?#\d+$/;

export interface NamedObject {
  /** As in the dump: a model and a number, such as `fir #7`, or one word, such as `sky`. */
  readonly name: string;
  /** A second name that its author gave it, if any. */
  readonly alias?: string;
}

/**
 * The places in `objects` of those that `text` names, in any letter case. Whole names come first. Only if none
 * fits is the text a part of a name. A number is never a part of a longer one.
 */
export function placesNamed(objects: readonly NamedObject[], text: string): number[] {
  const wanted = text.trim().toLowerCase();
  const isWhole = (object: NamedObject): boolean => wholeNamesOf(object).includes(wanted);
  const isPart = (object: NamedObject): boolean => {
    const name = object.name.toLowerCase();
    if (NUMBER_AT_END.test(wanted)) return name.endsWith(wanted);
    return (/^\d+$/.test(wanted) ? name.replace(NUMBER_AT_END, '') : name).includes(wanted);
  };
  for (const fits of wanted === '' ? [] : [isWhole, isPart]) {
    const found = objects.flatMap((object, index) => (fits(object) ? index : []));
    // Two things may have one number. The caller lists the one that it means first.
    if (found.length > 0) return fits === isWhole && /^#?\d+$/.test(wanted) ? found.slice(0, 1) : found;
  }
  return [];
}

/** The name, either half of it, and the alias, in lower case. */
export function wholeNamesOf({ name, alias = '' }: NamedObject): string[] {
  const number = NUMBER_AT_END.exec(name)?.[0].trim() ?? '';
  return [name, modelOf(name), number, number.slice(1), alias.trim()].filter(Boolean).map((each) => each.toLowerCase());
}

/** As `placesNamed`, but a text that names nothing is refused. `where` is what gave it, such as a flag. */
export function objectsNamed(objects: readonly NamedObject[], text: string, where: string): number[] {
  const found = placesNamed(objects, text);
  if (found.length > 0) return found;
  const names = objects.map(({ name }) => name);
  throw new InputError(`${where}: there is no object "${text}". There are: ${listText(names, NAMES_SHOWN) || 'none'}`);
}

/** `fir`, of `fir #7`. */
export function modelOf(object: string): string {
  return object.replace(NUMBER_AT_END, '');
}

/** As a placed model is, unlike the ground and the sky. */
export function isNumbered(object: string): boolean {
  return NUMBER_AT_END.test(object);
}
