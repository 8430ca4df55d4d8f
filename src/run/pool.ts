import { type ChildProcess, fork } from 'node:child_process';
import { availableParallelism, totalmem } from 'node:os';
import { pathToFileURL } from 'node:url';
import { ExitCode, errorOf, type Failure } from '../core/errors.ts';
import { packagePath } from '../core/package-root.ts';
import type { Studio } from './studio.ts';

/** The default export of a module that does one item of a job. Input and result cross a process boundary. */
export type Task = (input: never, studio: Studio) => unknown;
type InputOf<Of extends Task> = Parameters<Of>[0];
type ResultOf<Of extends Task> = Awaited<ReturnType<Of>>;

type Outcome<Value> = { readonly value: Value } | { readonly failure: Failure };

export interface Assignment {
  readonly index: number;
  readonly module: string;
  readonly input: unknown;
}

export interface Reply {
  readonly index: number;
  readonly outcome: Outcome<unknown>;
}

interface PoolOptions<Value> {
  /** By default as many as help. */
  readonly jobs?: number;
  /** Called as items finish, in any order. The pool keeps nothing. */
  onOutcome(outcome: Outcome<Value>, index: number): void;
}

/** With two items in hand, a worker builds or encodes one while the device draws the other. */
const ITEMS_PER_WORKER = 2;
/** Starting a worker costs about as much as this many frames. */
const ITEMS_WORTH_A_WORKER = 4;
const BYTES_PER_WORKER = 2 ** 30;
const STDERR_KEPT = 2000;

function usefulJobs(itemCount: number): number {
  const affordable = Math.min(totalmem(), process.constrainedMemory() || Infinity) / BYTES_PER_WORKER;
  return Math.max(1, Math.floor(Math.min(availableParallelism(), affordable, itemCount / ITEMS_WORTH_A_WORKER)));
}

/**
 * Runs a task over many inputs in child processes. Drivers print to stderr from native code and can crash, so a worker's
 * stderr is shown only if it dies, and its death fails only the item that caused it.
 *
 * @param module the task's compiled file, from `dist/`, such as `run/render-task.js`, or a `file:` URL
 */
export async function runInPool<Of extends Task>(
  module: string,
  inputs: readonly InputOf<Of>[],
  { jobs = usefulJobs(inputs.length), onOutcome }: PoolOptions<ResultOf<Of>>,
): Promise<void> {
  const url = new URL(module, pathToFileURL(packagePath('dist', 'index.js'))).href;
  let next = 0;

  /** `retries` were in hand together when a worker died. Each now runs alone, to show whose fault that was. */
  const runLane = async (): Promise<void> => {
    const retries: number[] = [];
    while (retries.length > 0 || next < inputs.length) {
      const worker = new Worker();
      const work = async (index: number): Promise<void> => {
        const outcome = await worker.run({ index, module: url, input: inputs[index] });
        if (outcome) onOutcome(outcome as Outcome<ResultOf<Of>>, index);
        else retries.push(index);
      };
      const drain = async (): Promise<void> => {
        while (worker.isAlive && next < inputs.length) await work(next++);
      };
      try {
        while (worker.isAlive && retries.length > 0) await work(retries.shift() ?? 0);
        await Promise.all(Array.from({ length: inputs.length > jobs ? ITEMS_PER_WORKER : 1 }, drain));
      } finally {
        worker.stop();
      }
    }
  };
  await Promise.all(Array.from({ length: jobs }, runLane));
}

/** Runs a task once, in a child process, and throws what it throws. */
export async function runInChild<Of extends Task>(module: string, input: InputOf<Of>): Promise<ResultOf<Of>> {
  const outcomes: Outcome<ResultOf<Of>>[] = [];
  await runInPool<Of>(module, [input], { jobs: 1, onOutcome: (outcome) => outcomes.push(outcome) });
  if ('failure' in outcomes[0]) throw errorOf(outcomes[0].failure);
  return outcomes[0].value;
}

class Worker {
  isAlive: boolean = true;
  readonly #child: ChildProcess;
  readonly #waiting = new Map<number, (outcome: Outcome<unknown> | null) => void>();
  #stderr = '';

  constructor() {
    this.#child = fork(packagePath('dist', 'run', 'worker.js'), {
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    this.#child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-STDERR_KEPT);
    });
    this.#child.on('message', ({ index, outcome }: Reply) => {
      this.#waiting.get(index)?.(outcome);
      this.#waiting.delete(index);
    });
    this.#child.on('error', (error) => this.#died(error.message));
    this.#child.on('close', (code, signal) => this.#died(signal ?? `exit code ${code}`));
  }

  /** Null when the worker died with other items in hand as well. */
  run(assignment: Assignment): Promise<Outcome<unknown> | null> {
    return new Promise((resolve) => {
      this.#waiting.set(assignment.index, resolve);
      this.#child.send(assignment);
    });
  }

  /** Its outputs are all written by now, and closing a device in good order only takes time. */
  stop(): void {
    this.#child.kill('SIGKILL');
  }

  #died(cause: string): void {
    this.isAlive = false;
    const message = `the rendering process died (${cause})\n${this.#stderr}`.trim();
    const outcome = this.#waiting.size === 1 ? { failure: { message, exitCode: ExitCode.DeviceFailed } } : null;
    for (const resolve of this.#waiting.values()) resolve(outcome);
    this.#waiting.clear();
  }
}
