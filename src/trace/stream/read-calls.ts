import { type FileHandle, open } from 'node:fs/promises';
import { InputError } from '../../core/errors.ts';
import { readError, readHead, statsOf } from '../../core/files.ts';
import { refuseGitArtifact } from '../../core/git.ts';
import { unpack } from './containers.ts';
import { CallParser } from './parser.ts';
import { BrokenStream } from './pieces.ts';
import { type Container, containerOf } from './signatures.ts';
import type { Call } from './values.ts';

export interface StreamProgress {
  /** Of the file, packed as it is. */
  readonly bytesRead: number;
  readonly fileBytes: number;
  readonly unpackedBytes: number;
}

export interface StreamSummary {
  readonly container: Container;
  readonly unpackedBytes: number;
  /** `stopped`: the reader had what it wanted. */
  readonly ending: 'whole' | 'stopped' | 'cut' | 'damaged';
}

const WINDOW_TOO_LARGE =
  'zstd has packed it with a window above 128 MiB, as --long=28 and more do. ' +
  'Unpack it with zstd -d --long=31, or pack it with --long=27 at most';

/** By their first bytes. */
const OTHER_PACKERS = { xz: '\xfd7zXZ', bzip2: 'BZh', lz4: '\x04\x22\x4d\x18' };

const TAR_HEADER_BYTES = 512;

/** Hands over each call of a recording as it returns, until `onCall` gives true. */
export async function readCalls(
  path: string,
  onCall: (call: Call) => boolean,
  onProgress?: (progress: StreamProgress) => void,
): Promise<StreamSummary> {
  const firstBytes = readHead(path, 2048);
  const fileBytes = Number(statsOf(path)?.size);
  const container = containerOf(firstBytes);
  refuseGitArtifact(firstBytes, path);
  const parser = new CallParser(path, onCall);
  let file: FileHandle | undefined;
  try {
    file = await open(path);
    let unpackedBytes = 0;
    let firstUnpacked = Buffer.alloc(0);
    const pieces = unpack(file, container);
    const pushAll = async (): Promise<boolean> => {
      for await (const { bytes, filePosition } of pieces) {
        if (unpackedBytes === 0) firstUnpacked = Buffer.from(bytes.subarray(0, TAR_HEADER_BYTES));
        unpackedBytes += bytes.length;
        if (parser.push(bytes)) return true;
        onProgress?.({ bytesRead: filePosition, fileBytes, unpackedBytes });
      }
      return false;
    };
    let ending = await endingOf(pushAll);
    // The parser may be holding whole calls back while it waits for more bytes.
    if (ending !== 'stopped') ending = (await endingOf(() => parser.flush())) ?? ending;
    if (ending === 'window') throw new InputError(`${path}: ${WINDOW_TOO_LARGE}`);
    if (!parser.hasHeader)
      throw new InputError(`${path}: ${whyNoRecording(firstBytes, firstUnpacked, ending === 'cut')}`);
    return { container, unpackedBytes, ending: ending ?? (parser.isInsideCall ? 'cut' : 'whole') };
  } catch (error) {
    throw readError(path, error);
  } finally {
    await file?.close();
  }
}

/** Null when there is nothing to remark. */
async function endingOf(read: () => boolean | Promise<boolean>): Promise<'stopped' | BrokenStream['kind'] | null> {
  try {
    return (await read()) ? 'stopped' : null;
  } catch (error) {
    if (error instanceof BrokenStream) return error.kind;
    throw error;
  }
}

function whyNoRecording(firstBytes: Buffer, firstUnpacked: Buffer, isCut: boolean): string {
  const start = firstBytes.toString('latin1');
  if (start === '' || start === 'at') return 'the recording is empty; the game ended before apitrace wrote anything';
  if (isCut) return 'the file is cut short before the first call of a recording';
  if (['gzip', 'zstd'].includes(containerOf(firstUnpacked))) return 'packed twice; unpack it once';
  if (/^(PK|7z|Rar!)/.test(start) || firstUnpacked.includes('ustar'))
    return 'an archive, not a recording of apitrace; unpack it first';
  const [packer] = Object.entries(OTHER_PACKERS).find(([, signature]) => start.startsWith(signature)) ?? [];
  if (packer) return `packed with ${packer}, where only gzip, brotli and zstd are read; unpack it with ${packer} -d`;
  return 'not a recording of apitrace, or damaged at its very start';
}
