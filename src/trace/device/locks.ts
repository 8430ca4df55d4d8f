import { remember } from '../../core/collections.ts';
import { checkLimit } from '../../core/limits.ts';

/** Memory that the program may write to. */
export interface WritableLock {
  readonly address: number;
  /** Takes the bytes that the recording holds for it. */
  write(bytes: Uint8Array): void;
  /** Called if the recording holds none. */
  lose(): void;
}

interface OpenLocks {
  /** How many `Unlock` calls are still due. */
  depth: number;
  readonly byAddress: Map<number, WritableLock & { isRecorded: boolean }>;
}

/**
 * Pairs each `memcpy` that apitrace makes up with its lock, by address. apitrace remembers only the last lock of an
 * object, so of two rectangles that are locked at once it records the second twice and the first never.
 */
export class Locks {
  readonly #fileName: string;
  readonly #byOwner = new Map<object, OpenLocks>();
  readonly #byAddress = new Map<number, OpenLocks>();

  constructor(fileName: string) {
    this.#fileName = fileName;
  }

  /** `lock` is null if it is only for reading. */
  open(owner: object, lock: WritableLock | null): void {
    const open = remember(this.#byOwner, owner, () => ({ depth: 0, byAddress: new Map() }));
    open.depth++;
    if (lock) {
      open.byAddress.set(lock.address, { ...lock, isRecorded: false });
      this.#byAddress.set(lock.address, open);
    }
    const count = Math.max(this.#byOwner.size, this.#byAddress.size);
    checkLimit('recordingObjects', count, `${this.#fileName}: the number of locks`);
  }

  /** False if nothing is locked there. */
  write(address: number, bytes: Uint8Array): boolean {
    const lock = this.#byAddress.get(address)?.byAddress.get(address);
    if (!lock) return false;
    lock.isRecorded = true;
    lock.write(bytes);
    return true;
  }

  close(owner: object): void {
    const open = this.#byOwner.get(owner);
    if (!open || --open.depth > 0) return;
    this.#byOwner.delete(owner);
    for (const [address, { isRecorded, lose }] of open.byAddress) {
      if (this.#byAddress.get(address) === open) this.#byAddress.delete(address);
      if (!isRecorded) lose();
    }
  }
}
