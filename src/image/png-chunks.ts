import { crc32 } from 'node:zlib';
import { sumOf } from '../core/collections.ts';
import { InputError } from '../core/errors.ts';
import { checkLimit } from '../core/limits.ts';
import type { Size } from './picture.ts';

const SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
const HEADER_BYTES = 13;
/** Length, type and checksum. */
const CHUNK_OVERHEAD = 12;

/** What files named `.png` turn out to be, by their first bytes. */
const IMPOSTORS = {
  '\xff\xd8\xff': 'a JPEG; take the picture again as PNG',
  BM: 'a BMP; convert it to PNG',
};

interface PngChunks {
  readonly header: Buffer;
  /** The file with only the chunks that decide its colours. Transparency, gamma and profiles are not part of a frame. */
  readonly plain: Buffer;
}

export function sizeOf({ header }: Pick<PngChunks, 'header'>): Size {
  return { width: header.readUInt32BE(0), height: header.readUInt32BE(4) };
}

/** Checks signature, checksums and size without inflating anything. Bytes after IEND are ignored. */
export function readChunks(bytes: Uint8Array, fileName: string): PngChunks {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (!file.subarray(0, SIGNATURE.length).equals(SIGNATURE)) {
    const start = file.toString('latin1', 0, 32);
    const impostor = Object.entries(IMPOSTORS).find(([magic]) => start.startsWith(magic));
    throw new InputError(`${fileName}: not a PNG${impostor ? ` but ${impostor[1]}` : ''}`);
  }
  let header: Buffer | null = null;
  let hasPixels = false;
  const kept: Buffer[] = [SIGNATURE];
  for (let offset = SIGNATURE.length; ; ) {
    const end = offset + CHUNK_OVERHEAD + (offset + 4 <= file.length ? file.readUInt32BE(offset) : 0);
    if (end > file.length) throw new InputError(`${fileName}: the PNG is truncated after ${file.length} bytes`);
    if (crc32(file.subarray(offset + 4, end - 4)) !== file.readUInt32BE(end - 4)) {
      throw new InputError(`${fileName}: the PNG is damaged: wrong checksum in the chunk at offset ${offset}`);
    }
    const type = file.toString('latin1', offset + 4, offset + 8);
    const body = file.subarray(offset + 8, end - 4);
    // A capital first letter marks a chunk that the picture cannot be read without.
    const isCritical = /^[A-Z]/.test(type);
    if (isCritical) kept.push(file.subarray(offset, end));
    if (type === 'IEND') break;
    if (isCritical && !['IHDR', 'PLTE', 'IDAT'].includes(type)) {
      throw new InputError(
        `${fileName}: the PNG has the unknown critical chunk "${type}" at offset ${offset}; save it again as a plain PNG`,
      );
    }
    if (type === 'IHDR') header = body;
    if (type === 'IDAT' && body.length > 0) hasPixels = true;
    offset = end;
  }
  if (header?.length !== HEADER_BYTES) throw new InputError(`${fileName}: the PNG is damaged: it has no header`);
  const { width, height } = sizeOf({ header });
  if (width === 0 || height === 0 || !hasPixels) throw new InputError(`${fileName}: the PNG has no pixels`);
  checkLimit('pngSide', Math.max(width, height), `${fileName}: the longer side`);
  return { header, plain: sumOf(kept, ({ length }) => length) === file.length ? file : Buffer.concat(kept) };
}
