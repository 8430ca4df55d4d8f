/** A frame that the game drew, as a side. Its draws have no names, and its HUD is left out. */

import { percentText } from '../core/wording.ts';
import type { FramePairing } from '../frame/diff/by-geometry/pair-frames.ts';
import { pairFrames } from '../frame/diff/by-geometry/pair-frames.ts';
import type { Draw, Frame } from '../frame/frame.ts';
import { isInterfacePass, isRecorded, partToCompare } from '../frame/recorded.ts';
import type { DrawOptions } from '../gpu/drawing.ts';
import { drawPixels } from '../gpu/drawing.ts';
import type { Mask } from '../image/mask.ts';
import type { Picture, Rect } from '../image/picture.ts';
import { crop } from '../image/picture.ts';
import type { Still } from '../source/input.ts';
import { diffByGeometry } from './paired-draws.ts';
import type { Side, SideOrigin } from './side.ts';
import { drawnSide } from './side.ts';

/** A HUD that changes more of the picture than this, as a fade or the sun's glare does, leaves too little to measure. */
const MAX_MASKED_SHARE = 0.5;

/** Draws the part `rect` of it. Without `pairing`, every draw that could be the HUD's is taken for it. */
export async function recordedSide(
  recorded: Still,
  rect: Rect,
  options: DrawOptions,
  pairing?: FramePairing,
): Promise<Side> {
  const { picture, mask, notes } = await drawApartFromHud(recorded.frame, rect, options, pairing?.hud);
  return {
    origin: 'recording',
    picture,
    mask,
    paired: pairing && diffByGeometry(pairing),
    withOurTexels:
      pairing && (async () => (await drawApartFromHud(pairing.withOurTexels(), rect, options, pairing.hud)).picture),
    warnings: recorded.warnings,
    notes: [...recorded.notes, ...notes],
    coverage: recorded.facts.coverage,
  };
}

/** Two frames, of which the second is recorded. If the first is too, its HUD is left out as well. */
export async function sidesWithRecording(
  origin: SideOrigin,
  ours: Still,
  recorded: Still,
  options: DrawOptions,
): Promise<Side[]> {
  const pairing = pairFrames(ours, recorded);
  const device = { ...options, raster: options.raster ?? ours.raster };
  const theirs = await recordedSide(recorded, partToCompare(recorded, ours.frame), device, pairing);
  const { width, height } = ours.frame;
  const ourHud = pairing.ourHud.length > 0 ? pairing.ourHud : undefined;
  const mask = ourHud && (await drawApartFromHud(ours.frame, [0, 0, width, height], device, ourHud)).mask;
  const notes = isRecorded(ours) ? ['both frames are recorded: A is called ours, and B the recording'] : [];
  return [
    { ...(await drawnSide(origin, ours, options)), mask },
    { ...theirs, notes: [...(theirs.notes ?? []), ...notes] },
  ];
}

/** `mask` has the pixels that the HUD changes. */
async function drawApartFromHud(
  frame: Frame,
  rect: Rect,
  options: DrawOptions,
  hud: FramePairing['hud'] | undefined,
): Promise<{ picture: Picture; mask?: Mask; notes: string[] }> {
  const pictureOf = async (draws: readonly Draw[]): Promise<Picture> =>
    crop((await drawPixels({ ...frame, draws }, options)).rendered.picture, rect);
  const parts = hud && new Set(hud.map(({ part }) => part));
  const world = frame.draws.filter(({ pass, label }) => !isInterfacePass(pass) || parts?.has(label.part) === false);
  const picture = await pictureOf(frame.draws);
  if (world.length === frame.draws.length) return { picture, notes: [] };

  const bare = await pictureOf(world);
  const mask = new Uint8Array(picture.width * picture.height);
  for (let at = 0; at < picture.pixels.length; at++) if (picture.pixels[at] !== bare.pixels[at]) mask[at >> 2] = 1;
  const share = mask.reduce((sum, value) => sum + value, 0) / mask.length;
  if (share <= MAX_MASKED_SHARE) return { picture, mask: share > 0 ? mask : undefined, notes: [] };
  const note = `the HUD changes ${percentText(share)} of the picture, so the recording is drawn without it`;
  return { picture: bare, notes: [note] };
}
