import { hashOf } from '../core/hash.ts';
import { drawName } from '../frame/differences/draw-differences.ts';
import type { DumpDraw } from '../frame/dump-schema.ts';
import type { Mask } from '../image/mask.ts';
import type { Picture, Size } from '../image/picture.ts';
import { encodePngAsync } from '../image/png.ts';

export const VIEW_PATH = /^views\/[0-9a-f]{16}\.js$/;

/** All that the HTML report can show of one case. */
export interface Exhibits {
  readonly expected?: Picture;
  readonly actual?: Picture;
  /** The two pictures as opaque PNGs, where those are at hand. */
  readonly expectedPng?: Uint8Array;
  readonly actualPng?: Uint8Array;
  readonly mask?: Mask;
  /** For each pixel of `actual`, an index of `draws`. */
  readonly owners?: ArrayLike<number>;
  readonly draws?: readonly DumpDraw[];
}

/** The exhibits as the browser gets them. Pictures are PNGs in base64. */
export interface ViewData {
  readonly expected?: string;
  readonly actual?: string;
  /** Not black where a pixel is left out. */
  readonly mask?: string;
  /** Red, green and blue are the low, middle and high byte of an index of `drawNames`. */
  readonly owners?: string;
  readonly drawNames: readonly string[];
}

/** Named by a hash, so that no case name needs escaping in a URL. */
export function viewPath(name: string): string {
  return `views/${hashOf(name)}.js`;
}

/** A page opened from disk may not read the pixels of an image file, but it may run a script that holds them. */
export async function viewScript(exhibits: Exhibits): Promise<string> {
  const { expected, actual, expectedPng, actualPng, mask, owners, draws = [] } = exhibits;
  const layers = [mask, owners].map((values) => values && actual && pictureOf(values, actual));
  const pngs = await Promise.all(
    [expectedPng ?? expected, actualPng ?? actual, ...layers].map((picture) => picture && base64Of(picture)),
  );
  const names = draws.map((draw, index) =>
    [drawName(index, draw), draw.pass, draw.material].filter(Boolean).join(' · '),
  );
  const data: ViewData = {
    expected: pngs[0],
    actual: pngs[1],
    mask: pngs[2],
    owners: pngs[3],
    drawNames: owners ? names : [],
  };
  return `receiveView(${JSON.stringify(data)});\n`;
}

function pictureOf(values: ArrayLike<number>, { width, height }: Size): Picture {
  const words = new Uint32Array(width * height);
  words.set(values);
  return { width, height, pixels: new Uint8Array(words.buffer) };
}

async function base64Of(picture: Picture | Uint8Array): Promise<string> {
  const png = picture instanceof Uint8Array ? picture : await encodePngAsync(picture);
  return Buffer.from(png.buffer, png.byteOffset, png.length).toString('base64');
}
