import { availableParallelism, totalmem } from 'node:os';
import { errorOf } from '../core/errors.ts';
import { type OnProgress, type Progress, relayTo } from '../core/progress.ts';
import type { InputOf, Outcome, ResultOf, TaskTable } from './messages.ts';
import { startWorker, type Worker } from './worker.ts';

/** With two items in hand, a worker builds or encodes one while the device draws the other. */
const ITEMS_PER_WORKER = 2;
/** Starting a worker costs about as much as this many frames. */
const ITEMS_WORTH_A_WORKER = 4;
const BYTES_PER_WORKER = 2 ** 30;
/** A lone helper only takes over the search's own work, so by default a search gets at least this many or none. */
const MIN_HELPERS = 2;
/** Beyond this, the search cannot look at the frames as fast as its helpers draw them. */
const MAX_HELPERS = 8;

interface PoolOptions<Value, Kept> {
  /** By default as many as help. */
  readonly jobs?: number;
  /** Called as items finish, in any order. The pool keeps only what this returns. */
  onOutcome(outcome: Outcome<Value>, index: number): Kept;
  /** Counts the finished items. Progress within an item is passed on only when it is the only one. */
  readonly onProgress?: OnProgress;
}

/** One worker that stays, with what it has loaded, until it is closed. */
export interface Connection<Tasks extends TaskTable> {
  /** Throws what the task throws. */
  run<Name extends keyof Tasks & string>(task: Name, input: InputOf<Tasks, Name>): Promise<ResultOf<Tasks, Name>>;
  close(): Promise<void>;
  /** Ends the worker without waiting for its task, which must be one that writes no file. */
  abort(): void;
}

/** Runs the tasks of a table in child processes. It knows the table only by its type. */
export class Pool<Tasks extends TaskTable> {
  readonly #script: string;

  /** `script` calls `serve` with the table. */
  constructor(script: string) {
    this.#script = script;
  }

  /** Runs a task over many inputs. A worker's death fails only the item that caused it. */
  async runAll<Name extends keyof Tasks & string, Kept>(
    task: Name,
    inputs: readonly InputOf<Tasks, Name>[],
    { jobs = usefulJobs(inputs.length), onOutcome, onProgress }: PoolOptions<ResultOf<Tasks, Name>, Kept>,
  ): Promise<Kept[]> {
    const kept: Kept[] = [];
    let next = 0;
    let finished = 0;
    onProgress?.(0, inputs.length);

    const runLane = async (): Promise<void> => {
      // These were in hand together when a worker died. Each now runs alone, to show whose fault that was.
      const suspects: number[] = [];
      while (suspects.length > 0 || next < inputs.length) {
        const worker = startWorker(this.#script, jobs);
        if (inputs.length === 1) worker.onProgress = relayTo(onProgress);
        const work = async (index: number): Promise<void> => {
          const outcome = await worker.run(task, inputs[index]);
          if (!outcome) return void suspects.push(index);
          kept[index] = onOutcome(outcome as Outcome<ResultOf<Tasks, Name>>, index);
          onProgress?.(++finished, inputs.length);
        };
        const drain = async (): Promise<void> => {
          while (worker.isAlive && next < inputs.length) await work(next++);
        };
        try {
          while (worker.isAlive && suspects.length > 0) await work(suspects.shift() ?? 0);
          await Promise.all(Array.from({ length: inputs.length > jobs ? ITEMS_PER_WORKER : 1 }, drain));
        } catch (error) {
          // The caller's own callback threw. The other lanes take no more, so that no worker outlives this call.
          next = inputs.length;
          throw error;
        } finally {
          await worker.stop();
        }
      }
    };
    const lanes = await Promise.allSettled(Array.from({ length: jobs }, runLane));
    for (const lane of lanes) if (lane.status === 'rejected') throw lane.reason;
    return kept;
  }

  /** Runs a task once, and throws what it throws. */
  async runOne<Name extends keyof Tasks & string>(
    task: Name,
    input: InputOf<Tasks, Name>,
    onProgress?: OnProgress,
  ): Promise<ResultOf<Tasks, Name>> {
    const connection = this.connect(relayTo(onProgress));
    try {
      return await connection.run(task, input);
    } finally {
      await connection.close();
    }
  }

  connect(onProgress?: (progress: Progress) => void): Connection<Tasks> {
    let worker: Worker | undefined;
    let isAborted = false;
    let turn: Promise<unknown> = Promise.resolve();
    const run = async (task: string, input: unknown): Promise<unknown> => {
      if (isAborted) throw new Error('the connection was aborted');
      if (!worker?.isAlive) worker = Object.assign(startWorker(this.#script, 1), { onProgress });
      // With one task in hand there is always an outcome.
      const outcome = (await worker.run(task, input)) as Outcome<unknown>;
      if ('failure' in outcome) throw errorOf(outcome.failure);
      return outcome.value;
    };
    const inTurn = <Result>(work: () => Promise<unknown>): Promise<Result> => {
      turn = turn.then(work, work);
      return turn as Promise<Result>;
    };
    return {
      run: (task, input) => inTurn(() => run(task, input)),
      close: () => inTurn(async () => worker?.stop()),
      abort() {
        isAborted = true;
        worker?.kill();
      },
    };
  }
}

function affordableJobs(): number {
  const byMemory = Math.min(totalmem(), process.constrainedMemory() || Infinity) / BYTES_PER_WORKER;
  return Math.max(1, Math.floor(Math.min(availableParallelism(), byMemory)));
}

function usefulJobs(itemCount: number): number {
  return Math.max(1, Math.min(affordableJobs(), Math.floor(itemCount / ITEMS_WORTH_A_WORKER)));
}

/**
 * Shares the processes out among the items of a batch. A search is an item that draws dozens of frames, and so is worth a
 * worker of its own. The processes that are left over become helpers, which each search starts for itself.
 *
 * @param limit the number of all processes, if the user has set it
 */
export function shareOutJobs(
  itemCount: number,
  searchCount: number,
  limit: number | undefined,
): { jobs: number; helpersPerSearch: number } {
  const total = limit ?? affordableJobs();
  const jobs = Math.min(total, Math.max(limit === undefined ? usefulJobs(itemCount) : itemCount, searchCount, 1));
  const spare = searchCount > 0 ? Math.floor((total - jobs) / searchCount) : 0;
  if (limit !== undefined) return { jobs, helpersPerSearch: spare };
  return { jobs, helpersPerSearch: spare < MIN_HELPERS ? 0 : Math.min(spare, MAX_HELPERS) };
}
