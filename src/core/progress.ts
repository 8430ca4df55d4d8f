/** How long work says that it is still going. Only a worker process has a listener, which tells its parent. */
import { setImmediate } from 'node:timers/promises';

/** How far a long task has come. */
export interface Progress {
  readonly done: number;
  readonly total: number;
  /** Such as `MB`. Without one, the numbers count items. */
  readonly unit?: string;
}

/** The form in which a caller of the library is told. */
export type OnProgress = (done: number, total: number, unit?: string) => void;

let listener: ((progress: Progress | null) => void) | undefined;

export function listenToProgress(listen: (progress: Progress | null) => void): void {
  listener = listen;
}

/** A long task calls this now and then. It shows the parent that the worker is not hung, and lets a request to end in. */
export async function reportProgress(progress: Progress | null = null): Promise<void> {
  listener?.(progress);
  await setImmediate();
}

/** Hands a task's progress to a caller of the library. */
export function relayTo(onProgress: OnProgress | undefined): (progress: Progress) => void {
  return ({ done, total, unit }) => (unit ? onProgress?.(done, total, unit) : onProgress?.(done, total));
}
