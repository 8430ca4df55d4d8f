import type { FindingView } from '../comparison/findings.ts';
import { sumOf } from '../core/collections.ts';
import { hashOf } from '../core/hash.ts';
import { type Causes, causeNameOf, GROUPINGS } from '../explain/causes.ts';
import { drawName } from '../frame/diff/by-name/draw-differences.ts';
import type { DumpDraw } from '../frame/dump-schema.ts';
import type { Mask } from '../image/mask.ts';
import type { Picture, Size } from '../image/picture.ts';
import { encodePng } from '../image/png.ts';

/** A multiple of 3, so that base64 pads only the last slice. */
const SLICE = 3 * 2 ** 14;

/** All that the HTML report can show of one case. */
export interface CasePictures {
  readonly expected?: Picture;
  readonly actual?: Picture;
  /** The two pictures as opaque PNGs, where those are at hand. */
  readonly expectedPng?: Uint8Array;
  readonly actualPng?: Uint8Array;
  readonly mask?: Mask;
  /** For each pixel of `actual`, an index of `draws`. */
  readonly owners?: ArrayLike<number>;
  readonly draws?: readonly DumpDraw[];
  readonly render?: Picture;
  readonly findingViews?: readonly FindingView<Picture, Mask>[];
}

/** The pictures as the browser gets them. Pictures are PNGs in base64. */
export interface ViewData {
  readonly expected?: string;
  readonly actual?: string;
  /** Not black where a pixel is left out. */
  readonly mask?: string;
  /** Red, green and blue are the low, middle and high byte of an index of `drawNames`. */
  readonly owners?: string;
  /** Our own picture, where `actual` is a candidate's frame and `expected` the screenshot. */
  readonly render?: string;
  /** One for each of the case's findings, in their order. `noise` and `unexplained` have none: their pixels are those that still differ. */
  readonly findings?: readonly FindingView[];
  readonly drawNames: readonly string[];
  /** For each grouping, the name of each draw's cause. */
  readonly drawCauses?: Readonly<Record<keyof Causes, readonly string[]>>;
}

/**
 * A page opened from disk may not read the pixels of an image file, but it may run a script that holds them. The script
 * is named by its content, so that no cache can show an old picture in a new report.
 */
export function viewOf(pictures: CasePictures): { path: string; script: Buffer } {
  const { expected, actual, expectedPng, actualPng, mask, owners, draws = [], render, findingViews = [] } = pictures;
  const imageOf = (values?: ArrayLike<number>): Picture | undefined => values && actual && pictureOf(values, actual);
  const layers = {
    expected: expectedPng ?? expected,
    actual: actualPng ?? actual,
    mask: imageOf(mask),
    owners: imageOf(owners),
    render,
  };
  const members = Object.entries(layers).flatMap(([key, layer]) => (layer ? [`"${key}":"`, pngOf(layer), '",'] : []));
  for (const [index, { picture, mask, ...view }] of findingViews.entries()) {
    const [drawn, masked] = [picture, imageOf(mask)].map((image) => image && pngOf(image).toString('base64'));
    const member = JSON.stringify({ ...view, picture: drawn, mask: masked });
    members.push(`${index === 0 ? '"findings":[' : ''}${member}${index === findingViews.length - 1 ? ']' : ''},`);
  }
  const drawNames = owners
    ? draws.map((draw, index) => [drawName(index, draw), draw.pass, draw.material].filter(Boolean).join(' · '))
    : [];
  if (owners) {
    const causes = GROUPINGS.map((grouping) => [grouping, draws.map((draw) => causeNameOf(draw, grouping))]);
    members.push(`"drawCauses":${JSON.stringify(Object.fromEntries(causes))},`);
  }
  const script = joined(['receiveView({', ...members, `"drawNames":${JSON.stringify(drawNames)}});\n`]);
  return { path: `views/${hashOf(script)}.js`, script };
}

function pictureOf(values: ArrayLike<number>, { width, height }: Size): Picture {
  const words = new Uint32Array(width * height);
  words.set(values);
  return { width, height, pixels: new Uint8Array(words.buffer) };
}

function pngOf(picture: Picture | Uint8Array): Buffer {
  const png = picture instanceof Uint8Array ? picture : encodePng(picture);
  return Buffer.from(png.buffer, png.byteOffset, png.length);
}

/** Text as it is, and bytes in base64. They go in by slices: two of the largest pictures are longer than a string can be. */
function joined(parts: readonly (string | Buffer)[]): Buffer {
  const lengthOf = (part: string | Buffer): number =>
    typeof part === 'string' ? Buffer.byteLength(part) : 4 * Math.ceil(part.length / 3);
  const script = Buffer.allocUnsafe(sumOf(parts, lengthOf));
  let end = 0;
  for (const part of parts) {
    if (typeof part === 'string') end += script.write(part, end);
    else
      for (let at = 0; at < part.length; at += SLICE) end += script.write(part.toString('base64', at, at + SLICE), end);
  }
  return script;
}
