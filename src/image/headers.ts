/**
 * What is checked before the codec sees a file: its size, since the codec allocates whatever a header asks for, and
 * that it is whole, since the codec fills the rest of a JPEG that is cut short with grey.
 */
import { crc32 } from 'node:zlib';
import { sumOf } from '../core/collections.ts';
import { InputError } from '../core/errors.ts';
import { checkLimit } from '../core/limits.ts';
import { endingAmong, FOREIGN_ENDINGS, type Format, formatOf } from './formats.ts';
import type { Loss } from './loss.ts';
import type { Size } from './picture.ts';

export interface CheckedFile extends Size {
  readonly format: Format;
  /** For the codec. Of a PNG, only the chunks that decide its colours and alpha: gamma and profiles are no part of a frame. */
  readonly bytes: Buffer;
  /** 16 bits a channel. */
  readonly isDeep?: boolean;
  /** A PNG of 8-bit RGB, which every decoder reads alike. */
  readonly isPlain?: boolean;
  /** Absent for a lossless file. */
  readonly loss?: Loss;
}

type Header = Omit<CheckedFile, 'format'>;

const READERS: Record<Format, (file: Buffer, fileName: string) => Header> = {
  PNG: readPngHeader,
  BMP: readBmpHeader,
  WebP: readWebpHeader,
  JPEG: readJpegHeader,
};

/** Decodes nothing. */
export function checkPicture(bytes: Uint8Array, fileName: string, only?: Format): CheckedFile {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const format = formatOf(file.toString('latin1', 0, 32));
  if (only && format !== only) throw new InputError(`${fileName}: not a ${only}${format ? ` but a ${format}` : ''}`);
  if (!format) {
    const foreign = endingAmong(FOREIGN_ENDINGS, fileName)?.slice(1).toUpperCase();
    const cause = foreign ? `${foreign} files are not read;` : 'not a PNG, JPEG, BMP or WebP; if it is a picture,';
    throw new InputError(`${fileName}: ${cause} convert it to PNG`);
  }
  let header: Header;
  try {
    header = READERS[format](file, fileName);
  } catch (error) {
    // A `Buffer` throws this for a read past its end.
    throw error instanceof RangeError ? truncated(fileName, format, file) : error;
  }
  if (header.width <= 0 || header.height <= 0) throw new InputError(`${fileName}: the ${format} has no pixels`);
  checkLimit('pngSide', Math.max(header.width, header.height), `${fileName}: the longer side`);
  return { format, ...header };
}

export function damaged(fileName: string, format: Format, cause: string): InputError {
  return new InputError(`${fileName}: the ${format} is damaged: ${cause}`);
}

function truncated(fileName: string, format: Format, file: Buffer): InputError {
  return new InputError(`${fileName}: the ${format} is truncated after ${file.length} bytes`);
}

const PNG_SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
const PNG_HEADER_BYTES = 13;
/** Length, type and checksum. */
const PNG_CHUNK_OVERHEAD = 12;
const PNG_RGB = 2;
const PNG_PALETTE = 3;
/** Of a transparent colour, by the colour type. */
const PNG_KEY_BYTES: Readonly<Record<number, number>> = { 0: 2, [PNG_RGB]: 6 };

/** Bytes after IEND are ignored. */
function readPngHeader(file: Buffer, fileName: string): Header {
  const kept = [file.subarray(0, PNG_SIGNATURE.length)];
  if (!kept[0].equals(PNG_SIGNATURE)) throw damaged(fileName, 'PNG', 'its signature is wrong');
  let header: Buffer | undefined;
  let hasPixels = false;
  let paletteSize = 0;
  let hasTransparency = false;
  for (let offset = PNG_SIGNATURE.length; ; ) {
    const end = offset + PNG_CHUNK_OVERHEAD + file.readUInt32BE(offset);
    if (file.readUInt32BE(end - 4) !== crc32(file.subarray(offset + 4, end - 4)))
      throw damaged(fileName, 'PNG', `wrong checksum in the chunk at offset ${offset}`);
    const type = file.toString('latin1', offset + 4, offset + 8);
    const body = file.subarray(offset + 8, end - 4);
    // A capital first letter marks a chunk that the picture cannot be read without.
    const isCritical = /^[A-Z]/.test(type);
    // `tRNS` has an alpha for some of a palette's colours, or else the one grey or RGB colour that is transparent.
    const colorType = header?.[9];
    const fits =
      colorType === PNG_PALETTE ? body.length <= paletteSize : body.length === PNG_KEY_BYTES[colorType ?? -1];
    const isTransparency: boolean = type === 'tRNS' && fits && body.length > 0 && !hasPixels && !hasTransparency;
    hasTransparency ||= isTransparency;
    if (isCritical || isTransparency) kept.push(file.subarray(offset, end));
    if (type === 'IEND') break;
    if (isCritical && !['IHDR', 'PLTE', 'IDAT'].includes(type)) {
      throw new InputError(
        `${fileName}: the PNG has the unknown critical chunk "${type}" at offset ${offset}; save it again as a plain PNG`,
      );
    }
    if (type === 'IHDR' && header) throw damaged(fileName, 'PNG', 'it has two headers');
    if (type === 'IHDR') header = body;
    // The codec panics on these.
    if (type === 'PLTE' && (body.length % 3 !== 0 || body.length === 0 || body.length > 3 * 256))
      throw damaged(fileName, 'PNG', `its palette has ${body.length} bytes; expected 3 for each of 1 to 256 colours`);
    if (type === 'PLTE') paletteSize = body.length / 3;
    if (type === 'IDAT' && body.length > 0) hasPixels = true;
    offset = end;
  }
  if (header?.length !== PNG_HEADER_BYTES) throw damaged(fileName, 'PNG', 'it has no header');
  if (!hasPixels) throw new InputError(`${fileName}: the PNG has no pixels`);
  const [depth, colorType] = header.subarray(8);
  return {
    width: header.readUInt32BE(0),
    height: header.readUInt32BE(4),
    bytes: sumOf(kept, ({ length }) => length) === file.length ? file : Buffer.concat(kept),
    isDeep: depth === 16,
    isPlain: depth === 8 && colorType === PNG_RGB && !hasTransparency,
  };
}

const BMP_CORE_HEADER_BYTES = 12;

function readBmpHeader(file: Buffer): Header {
  if (file.readUInt32LE(14) === BMP_CORE_HEADER_BYTES)
    return { width: file.readUInt16LE(18), height: file.readUInt16LE(20), bytes: file };
  // A negative height means that the top row comes first.
  return { width: file.readInt32LE(18), height: Math.abs(file.readInt32LE(22)), bytes: file };
}

const WEBP_ANIMATED = 0x02;

/** The first chunk holds the size: `VP8 ` is lossy, `VP8L` lossless, and `VP8X` opens a file with more than pixels. */
function readWebpHeader(file: Buffer, fileName: string): Header {
  if (8 + file.readUInt32LE(4) > file.length) throw truncated(fileName, 'WebP', file);
  const type = file.toString('latin1', 12, 16);
  const loss = { format: 'WebP' } as const;
  if (type === 'VP8 ')
    return { width: file.readUInt16LE(26) & 0x3fff, height: file.readUInt16LE(28) & 0x3fff, bytes: file, loss };
  if (type === 'VP8L') {
    const bits = file.readUInt32LE(21);
    return { width: 1 + (bits & 0x3fff), height: 1 + ((bits >> 14) & 0x3fff), bytes: file };
  }
  if (type !== 'VP8X') throw damaged(fileName, 'WebP', 'it has no header');
  if (file.readUInt8(20) & WEBP_ANIMATED)
    throw new InputError(`${fileName}: the WebP is an animation; save the frame that you mean as a PNG`);
  const header = { width: 1 + file.readUIntLE(24, 3), height: 1 + file.readUIntLE(27, 3), bytes: file };
  // Each chunk is padded to an even length.
  for (let at = 12; at + 8 <= file.length; at += 8 + 2 * Math.ceil(file.readUInt32LE(at + 4) / 2))
    if (file.toString('latin1', at, at + 4) === 'VP8 ') return { ...header, loss };
  return header;
}

/** The byte after 0xff. */
const JpegMarker = {
  /** Baseline, extended and progressive. */
  HuffmanFrames: [0xc0, 0xc1, 0xc2],
  /** Lossless, hierarchical and arithmetic. */
  OtherFrames: [0xc3, 0xc5, 0xc6, 0xc7, 0xc9, 0xca, 0xcb, 0xcd, 0xce, 0xcf],
  /** These have no length: a stuffed zero, the restarts, and padding. */
  Bare: [0x00, 0xd0, 0xd1, 0xd2, 0xd3, 0xd4, 0xd5, 0xd6, 0xd7, 0xff],
  Progressive: 0xc2,
  QuantisationTables: 0xdb,
  Scan: 0xda,
  End: 0xd9,
};

/**
 * Whether the codec reads these components rightly. It gives a wrong picture, and no error, if a later one is sampled
 * more finely than the first.
 *
 * @param components three bytes each, of which the second holds the sampling factors across and down
 */
function hasUsualSampling(components: Buffer): boolean {
  const factors = components.filter((_, at) => at % 3 === 1);
  return [4, 0].every((shift) =>
    factors.map((both) => (both >> shift) & 15).every((factor, _, [first]) => factor <= first && factor !== 3),
  );
}

/** Each table has a byte with its precision and its number, and then 64 steps of one byte or two. */
function readTables(segment: Buffer, tables: number[][]): void {
  for (let at = 0; at < segment.length; ) {
    const bytes = segment[at] >> 4 ? 2 : 1;
    if (at + 1 + 64 * bytes > segment.length) return;
    tables[segment[at] & 15] = Array.from({ length: 64 }, (_, step) =>
      segment.readUIntBE(at + 1 + bytes * step, bytes),
    );
    at += 1 + 64 * bytes;
  }
}

/** @param header three bytes a component: its name, its sampling factors, and the number of its table */
function jpegLoss(header: Buffer, tables: readonly number[][]): Loss {
  const isLumaAndChroma = header.length === 9 && header[0] !== 'R'.charCodeAt(0);
  const components = [0, 3, 6].map((at) => ({
    span: [(header[1] >> 4) / (header[at + 1] >> 4), (header[1] & 15) / (header[at + 1] & 15)] as const,
    steps: tables[header[at + 2]],
  }));
  const isKnown = components.every(({ span, steps }) => span.every(Number.isInteger) && steps?.every(Boolean));
  return { format: 'JPEG', ...(isLumaAndChroma && isKnown && { components }) };
}

/** Follows the markers to the end of the picture. Segments are stepped over, since one may hold a thumbnail's markers. */
function readJpegHeader(file: Buffer, fileName: string): Header {
  let size: Size | undefined;
  // Unless it is progressive, the codec garbles a JPEG whose components come in scans of their own.
  let componentsPerScan = 0;
  let components: Buffer = Buffer.alloc(0);
  const tables: number[][] = [];
  const unusual = (): InputError =>
    new InputError(`${fileName}: a JPEG with this unusual layout of its colours is not read; convert it to PNG`);
  for (let at = 2; at >= 0; at = file.indexOf(0xff, at)) {
    const marker = file.readUInt8(++at);
    if (JpegMarker.Bare.includes(marker)) continue;
    if (marker === JpegMarker.End) {
      if (!size) throw damaged(fileName, 'JPEG', 'it has no header');
      return { ...size, bytes: file.subarray(0, at + 1), loss: jpegLoss(components, tables) };
    }
    const isFrame = JpegMarker.HuffmanFrames.includes(marker);
    if (JpegMarker.OtherFrames.includes(marker) || (isFrame && file.readUInt8(at + 3) !== 8))
      throw new InputError(`${fileName}: a lossless, arithmetic or 12-bit JPEG is not read; convert it to PNG`);
    if (isFrame && size) throw damaged(fileName, 'JPEG', 'it has two headers');
    if (isFrame) {
      size = { width: file.readUInt16BE(at + 6), height: file.readUInt16BE(at + 4) };
      const count = file.readUInt8(at + 8);
      components = file.subarray(at + 9, at + 9 + 3 * count);
      if (!hasUsualSampling(components)) throw unusual();
      if (marker !== JpegMarker.Progressive) componentsPerScan = count;
    }
    if (marker === JpegMarker.QuantisationTables)
      readTables(file.subarray(at + 3, at + 1 + file.readUInt16BE(at + 1)), tables);
    if (marker === JpegMarker.Scan && file.readUInt8(at + 3) < componentsPerScan) throw unusual();
    at += 1 + file.readUInt16BE(at + 1);
  }
  throw truncated(fileName, 'JPEG', file);
}
