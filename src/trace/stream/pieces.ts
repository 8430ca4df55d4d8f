/** What every container gives. */

/** The stream cannot be followed any further. What came before still counts. */
export class BrokenStream extends Error {
  /**
   * `cut`: it stops in the middle of something, as after a crash. `damaged`: its bytes are not of the format.
   * `window`: zstd has packed it with a larger window than the decoder takes.
   */
  readonly kind: 'cut' | 'damaged' | 'window';

  constructor(kind: BrokenStream['kind']) {
    super(`the stream is broken: ${kind}`);
    this.kind = kind;
  }
}

/** A piece of the unpacked stream, which may end at any byte. */
export interface UnpackedPiece {
  readonly bytes: Uint8Array;
  /** How much of the file has been read. */
  readonly filePosition: number;
}
