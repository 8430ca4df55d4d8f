import { InputError } from '../../core/errors.ts';
import type { Draw, Frame } from '../../frame/frame.ts';

const NAMES_SHOWN = 30;
const NOTHING = new Uint16Array(0);

/** Which draws to keep. A draw must meet each kind that is given, by any one of its values. */
export interface Selection {
  /** The last draw, numbered from 0 as in the dump. */
  readonly until?: number;
  readonly passes?: readonly string[];
  /** Parts of names, in any letter case. */
  readonly objects?: readonly string[];
  readonly materials?: readonly string[];
}

/**
 * Draws that are left out lose their triangles but keep their place, so that numbers still match the dump. Names choose
 * among the draws of the main target only: water that is kept reflects the whole world.
 */
export function selectDraws(frame: Frame, { until = Infinity, passes, objects, materials }: Selection): Frame {
  const { draws } = frame;
  if (until !== Infinity && until >= draws.length)
    throw new InputError(`--until ${until}: the frame has ${draws.length} draws, numbered from 0`);
  const main = draws.filter(({ target }) => target === 'main');
  const tests = [
    nameTest('--pass', passes, main, (draw) => draw.pass),
    nameTest('--object', objects, main, (draw) => draw.label.object),
    nameTest('--material', materials, main, (draw) => draw.label.material ?? ''),
  ];
  const isKept = (draw: Draw, index: number): boolean =>
    index <= until && (draw.target === 'offscreen' || tests.every((test) => test(draw)));
  return { ...frame, draws: draws.map((draw, index) => (isKept(draw, index) ? draw : { ...draw, indices: NOTHING })) };
}

/** A name that matches no draw is a mistake, not an empty picture. */
function nameTest(
  flag: string,
  wanted: readonly string[] | undefined,
  draws: readonly Draw[],
  nameOf: (draw: Draw) => string,
): (draw: Draw) => boolean {
  if (!wanted) return () => true;
  const matches = (draw: Draw, part: string): boolean => nameOf(draw).toLowerCase().includes(part.toLowerCase());
  const unknown = wanted.find((part) => !draws.some((draw) => matches(draw, part)));
  if (unknown !== undefined) {
    const names = [...new Set(draws.map(nameOf))].filter(Boolean);
    const more = names.length > NAMES_SHOWN ? `, and ${names.length - NAMES_SHOWN} more in the dump` : '';
    throw new InputError(
      `${flag} ${unknown}: no draw matches. The frame has ${names.slice(0, NAMES_SHOWN).join(', ')}${more}`,
    );
  }
  return (draw) => wanted.some((part) => matches(draw, part));
}
