/** What `diff` and `compare` share when one side is a frame that the game drew. */

import { InputError } from '../../core/errors.ts';
import { countText, percentText } from '../../core/wording.ts';
import type { FramePairing } from '../../frame/diff/by-geometry/pair-frames.ts';
import type { DescribedFrame } from '../../frame/dump.ts';
import type { Draw } from '../../frame/frame.ts';
import { isInterfacePass } from '../../frame/recorded.ts';
import { type DrawOptions, drawPixels } from '../../gpu/drawing.ts';
import { joinMasks, type Mask } from '../../image/mask.ts';
import { crop, type Picture, type Rect } from '../../image/picture.ts';
import type { Areas } from '../../source/screenshot.ts';

/** A HUD that changes more of the picture than this, as a fade or the sun's glare does, leaves too little to measure. */
const MOST_MASKED = 0.5;
/** With fewer of either side's triangles paired than this, the list of differences says little. */
const FEW_PAIRED = 0.5;

export interface RecordedPicture {
  readonly picture: Picture;
  /** The pixels that the HUD changes. */
  readonly mask: Mask | undefined;
  readonly notes: readonly string[];
}

/** Draws the part `rect` of a recorded frame. Without `hud`, every draw that could be the HUD's is taken for it. */
export async function drawRecorded(
  { frame }: DescribedFrame,
  rect: Rect,
  options: DrawOptions,
  hud?: FramePairing['hud'],
): Promise<RecordedPicture> {
  const pictureOf = async (draws: readonly Draw[]): Promise<Picture> =>
    crop((await drawPixels({ ...frame, draws }, options)).rendered.picture, rect);
  const parts = hud && new Set(hud.map(({ part }) => part));
  const world = frame.draws.filter(({ pass, label }) => !isInterfacePass(pass) || parts?.has(label.part) === false);
  const picture = await pictureOf(frame.draws);
  if (world.length === frame.draws.length) return { picture, mask: undefined, notes: [] };

  const bare = await pictureOf(world);
  const mask = new Uint8Array(picture.width * picture.height);
  for (let at = 0; at < picture.pixels.length; at++) if (picture.pixels[at] !== bare.pixels[at]) mask[at >> 2] = 1;
  const share = mask.reduce((sum, value) => sum + value, 0) / mask.length;
  if (share <= MOST_MASKED) return { picture, mask: share > 0 ? mask : undefined, notes: [] };
  const note = `the HUD changes ${percentText(share)} of the picture, so the recording is drawn without it`;
  return { picture: bare, mask: undefined, notes: [note] };
}

export function withHud(areas: Areas, hudMask: Mask | undefined): Areas {
  const mask = joinMasks(areas.mask, hudMask);
  if (mask?.includes(0) === false) throw new InputError('the masks and the HUD leave out every pixel');
  return { ...areas, mask };
}

/** The first lines of a verdict. The reports list the differences themselves. */
export function pairingLines({ drawDifferences, triangles: { ours, theirs, paired } }: FramePairing): string[] {
  const count =
    drawDifferences.length > 0 ? countText(drawDifferences.length, 'draw difference') : 'no draw difference';
  const some = paired === theirs ? 'all' : paired.toLocaleString('en');
  const isUnlike = paired < FEW_PAIRED * Math.min(ours, theirs);
  return [
    `${count}; ${some} of the recording's ${countText(theirs, 'triangle')} in view are paired with ours`,
    ...(isUnlike ? ['so few are paired that the recording may show another mission, or another place in it'] : []),
  ];
}
