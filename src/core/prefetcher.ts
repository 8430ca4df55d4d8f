/** Does work ahead of a sequential algorithm, which says what it will probably ask for next. */

/** Does one request at a time, somewhere else. */
export type Executor<Request, Result> = (request: Request) => Promise<Result>;

/** Each executor may have this many results waiting to be taken, which bounds the memory that they use. */
const RESULTS_PER_EXECUTOR = 2;

/**
 * It never fails and never has the only copy of anything: what `take` does not give, the caller does itself. So neither the
 * number of executors nor their speed, nor the death of one, can change a result or an error.
 */
export class Prefetcher<Request, Result> {
  readonly #keyOf: (request: Request) => string;
  readonly #idle: Executor<Request, Result>[] = [];
  readonly #capacity: number;
  /** What has been started and not taken, oldest first. */
  readonly #started = new Map<string, Promise<Result | undefined>>();
  /** What the last hint named and nobody has taken, in its order. */
  #wanted = new Map<string, Request>();

  /** An executor takes part once its promise is fulfilled. Equal requests have equal keys. */
  constructor(executors: readonly Promise<Executor<Request, Result>>[], keyOf: (request: Request) => string) {
    this.#keyOf = keyOf;
    this.#capacity = RESULTS_PER_EXECUTOR * executors.length;
    for (const executor of executors) executor.then((ready) => this.#release(ready)).catch(() => {});
  }

  /** Replaces the last hint. What that one has started is kept for as long as there is room. */
  hint(requests: readonly Request[]): void {
    this.#wanted = new Map(requests.map((request) => [this.#keyOf(request), request]));
    this.#dispatch();
  }

  /** Nothing if the request was not started, or if it failed. */
  async take(request: Request): Promise<Result | undefined> {
    const key = this.#keyOf(request);
    const result = this.#started.get(key);
    this.#started.delete(key);
    this.#wanted.delete(key);
    this.#dispatch();
    return result;
  }

  #release(executor: Executor<Request, Result>): void {
    this.#idle.push(executor);
    this.#dispatch();
  }

  #dispatch(): void {
    for (const [key, request] of this.#wanted) {
      if (this.#started.has(key)) continue;
      // The one that worked last has the warmest caches.
      const executor = this.#idle.length > 0 && this.#makeRoom() && this.#idle.pop();
      if (!executor) return;
      this.#started.set(key, this.#run(executor, request));
    }
  }

  #makeRoom(): boolean {
    if (this.#started.size < this.#capacity) return true;
    const stale = [...this.#started.keys()].find((key) => !this.#wanted.has(key));
    return stale !== undefined && this.#started.delete(stale);
  }

  /** An executor that fails is not used again. */
  async #run(executor: Executor<Request, Result>, request: Request): Promise<Result | undefined> {
    try {
      const result = await executor(request);
      this.#release(executor);
      return result;
    } catch {
      return undefined;
    }
  }
}
