/** Another engine's draw list, as a side. Our frame stands in for what it leaves out. */
import { InputError } from '../core/errors.ts';
import { listText } from '../core/wording.ts';
import { type FramePairing, pairFrames } from '../frame/diff/by-geometry/pair-frames.ts';
import { OPTIONAL_FIELDS } from '../frame/frame.ts';
import { isDrawList, omits } from '../frame/unstated.ts';
import type { DrawOptions } from '../gpu/drawing.ts';
import { sameSize, sizeText } from '../image/picture.ts';
import { warningsBeside } from '../source/draw-list/read.ts';
import { openStill, type Still } from '../source/input.ts';
import type { CaseOptions } from '../source/options.ts';
import { diffByGeometry } from './paired-draws.ts';
import { drawApartFromHud } from './recording.ts';
import type { Side } from './side.ts';

const FIELDS_SHOWN = 8;

/** Its picture differs from ours only by what it states. */
export async function listedSide(list: Still, pairing: FramePairing, options: DrawOptions): Promise<Side> {
  const frame = pairing.list?.completed() ?? list.frame;
  const { picture, mask, notes } = await drawApartFromHud(
    frame,
    [0, 0, frame.width, frame.height],
    options,
    pairing.hud,
  );
  const omissions = omissionNotes(list, 'is not compared, and our own values are drawn in its place');
  return {
    origin: 'drawList',
    picture,
    mask,
    paired: diffByGeometry(pairing),
    isPartial: omissions.length > 0,
    warnings: warningsBeside(list, frame),
    notes: [...list.notes, ...omissions, ...notes],
  };
}

/**
 * What a candidate's draw list adds to its side. It is paired with `ours`.
 *
 * @param hasPicture whether the candidate has a picture of its own, so that the list need not be drawn
 */
export async function candidateListSide(
  path: string,
  ours: Still,
  hasPicture: boolean,
  options: CaseOptions,
): Promise<Side> {
  const { root, demo } = options;
  const list = await openStill(path, { root, demo });
  if (!isDrawList(list)) throw new InputError(`${path} is not a draw list`);
  if (!hasPicture && !sameSize(list.frame, ours.frame))
    throw new InputError(
      `${path}: the frame is ${sizeText(list.frame)}; expected ${sizeText(ours.frame)}, and it is never scaled`,
    );
  const pairing = pairFrames(ours, list);
  const side = hasPicture
    ? { paired: diffByGeometry(pairing), notes: omissionNotes(list, 'is not compared') }
    : await listedSide(list, pairing, options);
  return { ...side, origin: 'candidate' };
}

function omissionNotes({ frame }: Still, consequence: string): string[] {
  const fields = OPTIONAL_FIELDS.filter((field) => frame.draws.some((draw) => omits(draw, field)));
  return fields.length > 0 ? [`what the draw list leaves out ${consequence}: ${listText(fields, FIELDS_SHOWN)}`] : [];
}
