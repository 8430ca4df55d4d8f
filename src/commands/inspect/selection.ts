import { InputError } from '../../core/errors.ts';
import type { DescribedFrame } from '../../frame/dump.ts';
import type { Draw, Frame, TargetName } from '../../frame/frame.ts';
import { type NamedObject, objectsNamed } from '../../frame/object-names.ts';
import type { Dump } from '../../game/dump/schema.ts';
import type { Source } from '../../source/source.ts';

const NAMES_SHOWN = 30;
const NOTHING = new Uint16Array(0);

/** Which draws to keep. A draw must meet each kind that is given, by any one of its values. */
export interface Selection {
  /** The last draw, numbered from 0 as in the dump. */
  readonly until?: number;
  readonly passes?: readonly string[];
  readonly objects?: readonly string[];
  /** Those of the frame's mission, drawn or not, which `objects` may also name by their aliases. */
  readonly knownObjects?: readonly NamedObject[];
  /** Parts of names, in any letter case. */
  readonly materials?: readonly string[];
}

export interface SelectedFrame {
  /** Draws that are left out lose their triangles but keep their place, so that numbers still match the dump. */
  readonly frame: Frame;
  /** The numbers of the draws that meet the selection. */
  readonly chosen: readonly number[];
  /** Those, and all of the reflection if the main target is shown. */
  readonly drawn: readonly number[];
  /** The one to show: the reflection if `until` or the names choose nothing else. */
  readonly target: TargetName;
}

export interface InspectedFrame extends SelectedFrame, DescribedFrame, Pick<Source, 'warnings' | 'notes'> {
  readonly name: string;
  readonly path?: string;
  /** Of the whole frame. */
  readonly dump: Dump;
}

/**
 * The reflection is finished before the main target is begun, so water that is kept reflects the whole world. A name must
 * match a draw in one of `allFrames`.
 */
export function selectDraws(frame: Frame, selection: Selection, allFrames: readonly Frame[] = [frame]): SelectedFrame {
  const { until = Infinity, passes, objects, knownObjects, materials } = selection;
  const { draws } = frame;
  if (until !== Infinity && until >= draws.length)
    throw new InputError(`--until ${until}: the frame has ${draws.length} draws, numbered from 0`);
  const endsInReflection = draws[until]?.target === 'offscreen';
  const isCandidate = (draw: Draw): boolean => !endsInReflection || draw.target === 'offscreen';
  const candidates = allFrames.flatMap((each) => each.draws.filter(isCandidate));
  const tests = [
    nameTest('--pass', passes, candidates, (draw) => draw.pass),
    objectTest(objects, candidates, knownObjects),
    nameTest('--material', materials, candidates, (draw) => draw.label.material ?? ''),
  ];
  const isNamed = (draw: Draw): boolean => isCandidate(draw) && tests.every((test) => test(draw));
  const namedTargets = new Set(candidates.filter(isNamed).map((draw) => draw.target));
  const namesReflectionAlone = frame.offscreen && namedTargets.has('offscreen') && !namedTargets.has('main');
  const target = endsInReflection || namesReflectionAlone ? 'offscreen' : 'main';
  const isChosen = draws.map((draw, index) => index <= until && isNamed(draw));
  const isDrawn = draws.map((draw, index) => isChosen[index] || (draw.target === 'offscreen' && target === 'main'));
  return {
    frame: { ...frame, draws: draws.map((draw, index) => (isDrawn[index] ? draw : { ...draw, indices: NOTHING })) },
    chosen: [...draws.keys()].filter((index) => isChosen[index]),
    drawn: [...draws.keys()].filter((index) => isDrawn[index]),
    target,
  };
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

function objectTest(
  wanted: readonly string[] | undefined,
  draws: readonly Draw[],
  known: readonly NamedObject[] = [],
): (draw: Draw) => boolean {
  if (!wanted) return () => true;
  const drawn = new Set(draws.map(({ label }) => label.object));
  const knownNames = new Set(known.map(({ name }) => name));
  const all = [...known, ...[...drawn].flatMap((name) => (knownNames.has(name) ? [] : { name }))];
  const chosen = new Set(
    wanted.flatMap((text) => {
      const names = objectsNamed(all, text, '--object').map((index) => all[index].name);
      if (names.some((name) => drawn.has(name))) return names;
      throw new InputError(`--object ${text}: no draw matches, since ${names[0]} is hidden or out of view`);
    }),
  );
  return ({ label }) => chosen.has(label.object);
}
