/** The frames of another renderer: pictures, the raw bytes that upstream's viewer reads back, and draw lists. */

import { join } from 'node:path';
import { remember } from '../core/collections.ts';
import { InputError } from '../core/errors.ts';
import { ENDINGS, foldName } from '../core/file-names.ts';
import { absenceOf, readInput } from '../core/files.ts';
import { filesIn, isFolder } from '../core/folders.ts';
import type { Capture } from '../game/camera/capture.ts';
import { recolor } from '../image/adjust.ts';
import { readWithLoss } from '../image/decode.ts';
import { endingAmong, FOREIGN_ENDINGS, isNamedAsPicture, PICTURE_ENDINGS } from '../image/formats.ts';
import { type Loss, lossOfPart } from '../image/loss.ts';
import { meanErrorOf } from '../image/metrics.ts';
import { crop, type Picture, type Size, sameSize, sizeText } from '../image/picture.ts';
import type { CaseOptions } from './options.ts';
import { screenOf } from './screenshot.ts';

/** The longer of two that end alike comes first. */
const FRAME_ENDINGS = [ENDINGS.png, ...PICTURE_ENDINGS, '.rgba', '.bgra', '.raw'];
const LIST_ENDING = '.draws.json';

export interface CandidateFolder {
  /** The files of a case, or why there are none. */
  find(name: string): Omit<CandidateFile, 'isJudged'> | { readonly fault: string };
  readonly paths: readonly string[];
}

/** A case's frame has the case's name, in any letter case. */
export function readCandidateFolder(folder: string): CandidateFolder {
  if (!isFolder(folder)) throw new InputError(`--candidate ${folder}: ${absenceOf(folder, 'no such folder')}`);
  const byName = new Map<string, string[]>();
  for (const path of filesIn(folder)) {
    const ending = endingAmong([...FRAME_ENDINGS, ...FOREIGN_ENDINGS, LIST_ENDING], path);
    if (ending) remember(byName, foldName(path.slice(0, -ending.length)), () => []).push(join(folder, path));
  }
  return {
    paths: [...byName.values()].flat(),
    find(name) {
      const found = byName.get(foldName(name)) ?? [];
      const [pictures, lists] = [FRAME_ENDINGS, [LIST_ENDING]].map((endings) =>
        found.filter((each) => endingAmong(endings, each)),
      );
      const twins = [pictures, lists].find(({ length }) => length > 1);
      if (twins)
        return { fault: `${twins[0]} and ${twins[1]} could both be the candidate's frame; remove one of them` };
      // A format that is not read counts only where there is nothing else, and then fails with its remedy.
      const path = pictures[0] ?? found.find((each) => each !== lists[0]) ?? lists[0];
      return path
        ? { path, drawList: lists.at(0) }
        : {
            fault: `no frame of the candidate: looked for ${join(folder, name)} with ${[...FRAME_ENDINGS, LIST_ENDING].join(', ')}`,
          };
    },
  };
}

export interface CandidateFile {
  /** Its picture or, where it has none, its draw list. */
  readonly path: string;
  readonly drawList?: string;
  /** A limit or a baseline can fail it, and a verdict must not rest on a guess that favours it. */
  readonly isJudged: boolean;
}

/** At the size of `render`. A frame of the game's whole screen is cut to the viewport. */
export function readCandidate(
  { path, isJudged }: CandidateFile,
  render: Picture,
  capture: Capture | undefined,
  options: CaseOptions,
): { picture: Picture; loss?: Loss; notes: string[] } {
  const { left = 0, top = 0 } = capture?.viewport ?? {};
  const { width, height } = render;
  const sizes: Size[] = [{ width, height }, ...(capture ? [screenOf(capture)] : [])];
  const wanted = [...new Set(sizes.map(sizeText))].join(' or ');
  const isRaw = !isNamedAsPicture(path);
  const { picture: whole, loss } = isRaw ? { picture: readRaw(path, sizes, wanted) } : readWithLoss(path);
  if (!sizes.some((size) => sameSize(size, whole)))
    throw new InputError(`${path}: the frame is ${sizeText(whole)}; expected ${wanted}, and it is never scaled`);
  const picture = crop(whole, [left, top, width, height]);
  if (!isRaw) return { picture, loss: lossOfPart(loss, [left, top, width, height], render), notes: [] };

  const swapped = recolor(picture, { swapRedBlue: true }, picture);
  const order = options.candidateBytes ?? (/\.bgra$/i.test(path) ? 'bgra' : undefined);
  if (order) return { picture: order === 'bgra' ? swapped : picture, notes: [] };
  // Upstream calls the file `.rgba` in either order.
  const [asRgba, asBgra] = [picture, swapped].map((each) =>
    meanErrorOf({ expected: tintOf(render), actual: tintOf(each) }),
  );
  if (asRgba <= asBgra) return { picture, notes: [] };
  if (isJudged)
    return {
      picture,
      notes: [
        'raw frames are read as RGBA where they can fail, though these fit better as BGRA; if they are that, add --candidate-bytes bgra',
      ],
    };
  return {
    picture: swapped,
    notes: ['raw frames that fit better as BGRA were read so; --candidate-bytes settles the order'],
  };
}

function readRaw(path: string, sizes: readonly Size[], wanted: string): Picture {
  const pixels = new Uint8Array(readInput(path, 'pngBytes'));
  const size = sizes.find(({ width, height }) => 4 * width * height === pixels.length);
  if (!size) throw new InputError(`${path} has ${pixels.length} bytes; expected 4 for each pixel of ${wanted}`);
  for (let alpha = 3; alpha < pixels.length; alpha += 4) pixels[alpha] = 255;
  return { ...size, pixels };
}

/** How much redder than blue each pixel is, which a wrong brightness hardly changes. */
function tintOf({ width, height, pixels }: Picture): Picture {
  const tints = new Uint8Array(pixels.length);
  for (let at = 0; at < tints.length; at += 4) tints[at] = (255 + pixels[at] - pixels[at + 2]) >> 1;
  return { width, height, pixels: tints };
}
