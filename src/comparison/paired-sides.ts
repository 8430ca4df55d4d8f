/** Two frames as sides, where one has none of our names and so is paired by geometry. */
import { pairFrames } from '../frame/diff/by-geometry/pair-frames.ts';
import { isRecorded, partToCompare } from '../frame/recorded.ts';
import { isDrawList, titleOf } from '../frame/unstated.ts';
import type { Still } from '../source/input.ts';
import type { CaseOptions } from '../source/options.ts';
import { listedSide } from './draw-list.ts';
import { drawApartFromHud, recordedSide } from './recording.ts';
import { storedRedrawOf } from './redraw.ts';
import { drawnSide, type Side, type SideOrigin } from './side.ts';

/** `other` is a recording or a draw list. If `ours` is one too, its HUD is left out as well. */
export async function pairedSides(
  origin: SideOrigin,
  ours: Still,
  other: Still,
  options: CaseOptions,
): Promise<Side[]> {
  const pairing = pairFrames(ours, other);
  const device = { ...options, raster: options.raster ?? ours.raster };
  const theirs = await (isDrawList(other)
    ? listedSide(other, pairing, device)
    : recordedSide(other, partToCompare(other, ours.frame), device, pairing));
  const { width, height } = ours.frame;
  const ourHud = pairing.ourHud.length > 0 ? pairing.ourHud : undefined;
  const mask = ourHud && (await drawApartFromHud(ours.frame, [0, 0, width, height], device, ourHud)).mask;
  const notes = [
    ...(isRecorded(ours) ? ['both frames are recorded: A is called ours, and B the recording'] : []),
    ...(isDrawList(ours)
      ? [`${origin.toUpperCase()} is called ours, and the other frame ${titleOf(isDrawList(other))}`]
      : []),
  ];
  const drawn = await drawnSide(origin, ours, options);
  // Only the frame that `--edit` goes to is drawn again, and a picture that is partly our own proves nothing.
  const isEdited = !isRecorded(ours) && !isDrawList(ours) && !options.adjustOther;
  const redraw = isEdited && !theirs.isPartial ? storedRedrawOf(ours, drawn.rendered, options) : undefined;
  return [
    { ...drawn, mask, redraw, isPartial: isDrawList(ours) },
    { ...theirs, notes: [...(theirs.notes ?? []), ...notes] },
  ];
}
