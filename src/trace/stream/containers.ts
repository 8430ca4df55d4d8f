import type { FileHandle } from 'node:fs/promises';
import { pipeline, type Transform } from 'node:stream';
import { constants, createBrotliDecompress, createGunzip } from 'node:zlib';
import { snappyUncompressor } from 'hysnappy';
import { isSystemError } from '../../core/files.ts';
import { BrokenStream, type UnpackedPiece } from './pieces.ts';
import { type Container, containerOf, SIGNATURES } from './signatures.ts';
import { unpackZstd } from './zstd.ts';

const PIECE_BYTES = 256 * 1024;

export function unpack(file: FileHandle, container: Container): AsyncGenerator<UnpackedPiece> {
  return container === 'snappy' ? unpackSnappy(readerOfFile(file)) : unpackTwice(unpackOnce(file, container));
}

/** A program such as `gzip` packs apitrace's own container as it stands. A bare stream starts with its version instead. */
async function* unpackTwice(pieces: AsyncGenerator<UnpackedPiece>): AsyncGenerator<UnpackedPiece> {
  try {
    const first = await pieces.next();
    if (first.done) return;
    if (first.value.bytes[0] === SIGNATURES.snappy[0]) yield* unpackSnappy(readerOfPieces(first.value, pieces));
    else {
      yield first.value;
      yield* pieces;
    }
  } finally {
    await pieces.return(undefined);
  }
}

/** Fills `into` with the next bytes, and gives the part that it filled, which is shorter only at the end. */
type Reader = (into: Buffer) => Promise<UnpackedPiece & { readonly bytes: Buffer }>;

function readerOfFile(file: FileHandle): Reader {
  let filePosition = 0;
  return async (into) => {
    const { bytesRead } = await file.read(into, 0, into.length, filePosition);
    filePosition += bytesRead;
    return { bytes: into.subarray(0, bytesRead), filePosition };
  };
}

function readerOfPieces(first: UnpackedPiece, rest: AsyncGenerator<UnpackedPiece>): Reader {
  let { bytes, filePosition } = first;
  return async (into) => {
    for (let filled = 0; ; ) {
      const part = bytes.subarray(0, into.length - filled);
      into.set(part, filled);
      filled += part.length;
      bytes = bytes.subarray(part.length);
      const next = filled < into.length ? await rest.next() : undefined;
      if (!next || next.done) return { bytes: into.subarray(0, filled), filePosition };
      ({ bytes, filePosition } = next.value);
    }
  };
}

function unpackOnce(file: FileHandle, container: Exclude<Container, 'snappy'>): AsyncGenerator<UnpackedPiece> {
  // With these flush modes, a file that is cut short gives what it holds instead of an error.
  switch (container) {
    case 'zstd':
      return unpackZstd(file);
    case 'gzip':
      return unpackWith(file, createGunzip({ chunkSize: PIECE_BYTES, finishFlush: constants.Z_SYNC_FLUSH }));
    case 'brotli':
      return unpackWith(
        file,
        createBrotliDecompress({ chunkSize: PIECE_BYTES, finishFlush: constants.BROTLI_OPERATION_FLUSH }),
      );
  }
}

async function* unpackWith(file: FileHandle, decoder: Transform): AsyncGenerator<UnpackedPiece> {
  const source = file.createReadStream({ start: 0, autoClose: false });
  try {
    // An error of either stream surfaces in the loop, so the callback has nothing to do.
    for await (const bytes of pipeline(source, decoder, () => {})) yield { bytes, filePosition: source.bytesRead };
  } catch (error) {
    throw isSystemError(error) ? error : new BrokenStream('damaged');
  }
}

const SNAPPY_BLOCK_BYTES = 2 ** 20;
/** Snappy's own bound on what it makes of a block. */
const MAX_PACKED_BYTES = 32 + SNAPPY_BLOCK_BYTES + Math.ceil(SNAPPY_BLOCK_BYTES / 6);

/** apitrace's own framing: after the signature, each raw Snappy block follows its length. */
async function* unpackSnappy(reader: Reader): AsyncGenerator<UnpackedPiece> {
  const uncompress = snappyUncompressor();
  const buffer = Buffer.alloc(MAX_PACKED_BYTES);
  let filePosition = 0;
  const read = async (length: number): Promise<Buffer> => {
    const piece = await reader(buffer.subarray(0, length));
    filePosition = piece.filePosition;
    return piece.bytes;
  };
  const unpacked = (block: Uint8Array): UnpackedPiece => {
    const [length] = readBlockLength(block);
    if (length > SNAPPY_BLOCK_BYTES) throw new BrokenStream('damaged');
    try {
      return { bytes: uncompress(block, length), filePosition };
    } catch {
      throw new BrokenStream('damaged');
    }
  };
  if (containerOf(await read(SIGNATURES.snappy.length)) !== 'snappy') throw new BrokenStream('damaged');
  for (let head = await read(4); head.length > 0; head = await read(4)) {
    // A crash of the whole machine can leave zeros where the last blocks should be.
    const length = head.length === 4 ? head.readUInt32LE() : 0;
    if (length === 0) throw new BrokenStream('cut');
    if (length > MAX_PACKED_BYTES) throw new BrokenStream('damaged');
    const block = await read(length);
    yield unpacked(block.length === length ? block : wholePartOf(block));
    if (block.length < length) throw new BrokenStream('cut');
  }
}

/** A block starts with its unpacked length, seven bits a byte. Gives that, and where the block goes on. */
function readBlockLength(block: Uint8Array): [length: number, next: number] {
  let length = 0;
  let at = 0;
  do length += (block[at] & 0x7f) * 2 ** (7 * at);
  while (block[at++] >= 0x80 && at < 5);
  return [length, at];
}

/** A block that is cut short can hold several whole frames. This makes a sound block of its whole elements. */
function wholePartOf(block: Buffer): Uint8Array {
  const [, start] = readBlockLength(block);
  let end = start;
  let length = 0;
  while (end < block.length) {
    const [packedBytes, unpackedBytes] = measureElement(block, end);
    if (end + packedBytes > block.length) break;
    end += packedBytes;
    length += unpackedBytes;
  }
  if (length === 0 || length > SNAPPY_BLOCK_BYTES) throw new BrokenStream('cut');
  const header = [length | 0x80, (length >> 7) | 0x80, length >> 14];
  return Buffer.concat([Uint8Array.from(header), block.subarray(start, end)]);
}

/** The low two bits of an element's tag say whether it is a literal, or a copy with an offset of 1, 2 or 4 bytes. */
function measureElement(block: Buffer, at: number): [packedBytes: number, unpackedBytes: number] {
  const kind = block[at] & 3;
  const size = block[at] >> 2;
  if (kind === 1) return [2, 4 + (size & 7)];
  if (kind > 1) return [kind === 2 ? 3 : 5, size + 1];
  if (size < 60) return [size + 2, size + 1];
  const lengthBytes = size - 59;
  const length = at + lengthBytes < block.length ? block.readUIntLE(at + 1, lengthBytes) + 1 : 1;
  return [1 + lengthBytes + length, length];
}
