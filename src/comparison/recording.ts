/** A frame that the game drew, as a side. Its draws have no names, and its HUD is left out. */

import { percentText } from '../core/wording.ts';
import type { FramePairing } from '../frame/diff/by-geometry/pair-frames.ts';
import type { Draw, Frame } from '../frame/frame.ts';
import { isInterfacePass } from '../frame/recorded.ts';
import { titleOf } from '../frame/unstated.ts';
import { type DrawOptions, drawPixels } from '../gpu/drawing.ts';
import type { Mask } from '../image/mask.ts';
import { crop, type Picture, type Rect } from '../image/picture.ts';
import type { Still } from '../source/input.ts';
import { diffByGeometry } from './paired-draws.ts';
import type { Side } from './side.ts';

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

/** `mask` has the pixels that the HUD changes. */
export async function drawApartFromHud(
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
  const note = `the HUD changes ${percentText(share)} of the picture, so ${titleOf(frame.draws.some(({ unstated }) => unstated))} is drawn without it`;
  return { picture: bare, notes: [note] };
}
