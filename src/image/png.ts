import { promisify } from 'node:util';
import { constants, deflate, deflateSync, inflateSync, type ZlibOptions } from 'node:zlib';
import { PNG } from 'pngjs';
import { InputError, messageOf } from '../core/errors.ts';
import { readInput } from '../core/files.ts';
import { type Picture, type Size, sizeText } from './picture.ts';
import { type PngChunks, readChunks, sizeOf, writeChunks } from './png-chunks.ts';
import { filterRows, unfilterRows } from './png-rows.ts';

const ColorType = { Grey: 0, Rgb: 2, Palette: 3, GreyAlpha: 4, Rgba: 6 } as const;
const CHANNELS: Readonly<Record<number, number>> = {
  [ColorType.Grey]: 1,
  [ColorType.Rgb]: 3,
  [ColorType.Palette]: 1,
  [ColorType.GreyAlpha]: 2,
  [ColorType.Rgba]: 4,
};

/** Opaque 8-bit RGB. Equal pixels give equal bytes. */
export function encodePng(picture: Picture): Uint8Array {
  const rows = filterRows(picture);
  return assemble(picture, deflateSync(rows, deflateOptions(rows)));
}

/** The bytes of `encodePng`, compressed off the main thread. The picture may be reused as soon as this returns. */
export async function encodePngAsync(picture: Picture): Promise<Uint8Array> {
  const rows = filterRows(picture);
  return assemble(picture, await promisify(deflate)(rows, deflateOptions(rows)));
}

export function readPicture(path: string): Picture {
  return decodePng(readInput(path, 'pngBytes'), path);
}

export function pictureIfReadable(path: string): Picture | undefined {
  try {
    return readPicture(path);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Reads any PNG as stored: no gamma, no premultiplying, and alpha set to 255. */
export function decodePng(bytes: Uint8Array, fileName: string): Picture {
  const chunks = readChunks(bytes, fileName);
  const size = sizeOf(chunks);
  try {
    return { ...size, pixels: decodePixels(chunks, size) };
  } catch (error) {
    const overflows = error instanceof RangeError;
    const cause = overflows ? `it holds more data than ${sizeText(size)} pixels` : messageOf(error);
    throw new InputError(`${fileName}: the PNG is damaged: ${cause}`);
  }
}

/** The same picture as a PNG that every decoder reads alike, if that takes no more than dropping chunks. */
export function plainPng(bytes: Uint8Array, fileName: string): Uint8Array | undefined {
  const chunks = readChunks(bytes, fileName);
  const [depth, colorType] = chunks.header.subarray(8);
  return depth === 8 && colorType === ColorType.Rgb ? writeChunks(chunks) : undefined;
}

/** Run lengths need no hash table, which is what differs between builds of zlib. One chunk is one trip to a thread. */
function deflateOptions(rows: Uint8Array): ZlibOptions {
  return { strategy: constants.Z_RLE, memLevel: 9, chunkSize: rows.length + constants.Z_MIN_CHUNK };
}

function assemble({ width, height }: Size, data: Buffer): Uint8Array {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, ColorType.Rgb, 0, 0, 0]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  return writeChunks({ header, palette: null, data });
}

function decodePixels(chunks: PngChunks, size: Size): Uint8Array {
  const [depth, colorType, , , interlace] = chunks.header.subarray(8);
  const channels = CHANNELS[colorType];
  if (!channels || depth > 16) throw new Error(`colour type ${colorType} with ${depth} bits does not exist`);
  // Interlacing makes under two rows of each, and every row has a filter byte and may end in padding.
  const maxOutputLength = Math.ceil((size.width * channels * depth) / 8 + 4) * (size.height + 8);
  const rows = inflateSync(chunks.data, { maxOutputLength, chunkSize: maxOutputLength + constants.Z_MIN_CHUNK });
  if (rows.length < (size.width * size.height * channels * depth) / 8 + size.height)
    throw new Error('rows are missing');
  // Frames and screenshots take the short way, several times as fast as pngjs.
  if (depth === 8 && channels >= 3 && !interlace) return unfilterRows(rows, size, channels);
  const pixels = new Uint8Array(PNG.sync.read(writeChunks(chunks)).data);
  for (let alpha = 3; alpha < pixels.length; alpha += 4) pixels[alpha] = 255;
  return pixels;
}
