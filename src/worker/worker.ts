import { type ChildProcess, fork } from 'node:child_process';
import { DeviceError, type Failure, failureOf, InputError } from '../core/errors.ts';
import type { Progress } from '../core/progress.ts';
import type { Outcome, Reply } from './messages.ts';

const STDERR_KEPT = 2000;
/** The largest frame takes under a minute on two cores without a GPU. */
const DEFAULT_HANG_SECONDS = 600;
/** A worker that is asked to end may first finish the files that it is writing. */
const GRACE_MS = 2000;

const running = new Set<Worker>();
let isEnding = false;

/** Ends every worker for good, and leaves their tasks unanswered. For a process that is itself about to end. */
export async function endAllWorkers(): Promise<void> {
  isEnding = true;
  await Promise.all([...running].map((worker) => worker.stop()));
}

let spare: Worker | undefined;

/**
 * Runs `work` with a worker already starting, which the first task then gets. Starting one takes as long as loading and
 * planning a command, and so need not come after them. `script` is run with the argument `spare`.
 */
export async function withSpareWorker(script: string, work: () => Promise<void>): Promise<void> {
  spare = new Worker(script, ['spare']);
  try {
    await work();
  } finally {
    await spare?.stop();
  }
}

/** `workerCount` is how many will run at once. */
export function startWorker(script: string, workerCount: number): Worker {
  const settings = { workerCount, hangSeconds: hangSeconds() };
  const worker = spare?.isAlive ? spare : new Worker(script, []);
  spare = undefined;
  return Object.assign(worker, settings);
}

/**
 * A child process that runs tasks. Drivers print to stderr from native code and can crash, and Dawn loses results in
 * threads, so drawing never happens in the user's own process. A worker's stderr is shown only if it dies.
 */
export class Worker {
  isAlive: boolean = true;
  onProgress?: (progress: Progress) => void;
  workerCount: number = 1;
  hangSeconds: number = DEFAULT_HANG_SECONDS;
  readonly #child: ChildProcess;
  readonly #ended: Promise<void>;
  readonly #waiting = new Map<number, (outcome: Outcome<unknown> | null) => void>();
  #nextId = 0;
  #stderr = '';
  #deadline?: NodeJS.Timeout;

  /** `script` calls `serve`. */
  constructor(script: string, args: readonly string[]) {
    this.#child = fork(script, args, {
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    running.add(this);
    this.#child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-STDERR_KEPT);
    });
    this.#child.on('message', (reply: Reply) => this.#receive(reply));
    this.#ended = new Promise((resolve) => {
      this.#child.on('exit', () => resolve());
      this.#child.on('error', (error) => {
        this.#fail(new DeviceError(`a rendering process could not be started: ${error.message}`));
        resolve();
      });
    });
    this.#child.on('close', (code, signal) => this.#fail(this.#causeOfDeath(code, signal)));
  }

  /** Null when the worker died with other tasks in hand as well, so that nobody knows whose fault it was. */
  run(task: string, input: unknown): Promise<Outcome<unknown> | null> {
    return new Promise((resolve) => {
      if (!this.isAlive) return resolve({ failure: failureOf(new DeviceError('the rendering process has ended')) });
      // This throws for input that is not plain data, and then no answer is to be waited for.
      this.#child.send({ id: this.#nextId, task, input, workerCount: this.workerCount }, () => {});
      this.#waiting.set(this.#nextId++, resolve);
      this.#restartDeadline();
    });
  }

  /** Resolves once the process is gone. */
  async stop(): Promise<void> {
    const isBusy = this.#waiting.size > 0;
    if (isBusy && this.#child.connected) this.#child.disconnect();
    const timer = setTimeout(() => this.#child.kill('SIGKILL'), isBusy ? GRACE_MS : 0);
    await this.#ended;
    clearTimeout(timer);
    this.#fail(new DeviceError('the rendering process was ended'));
  }

  /** Ends the process at once, and does not wait for it. Only for one that writes no file. */
  kill(): void {
    this.#child.kill('SIGKILL');
    this.#fail(new DeviceError('the rendering process was ended'));
  }

  #receive(reply: Reply): void {
    if ('id' in reply) {
      this.#waiting.get(reply.id)?.(reply.outcome);
      this.#waiting.delete(reply.id);
    } else if (reply.progress) this.onProgress?.(reply.progress);
    this.#restartDeadline();
  }

  #restartDeadline(): void {
    clearTimeout(this.#deadline);
    if (this.#waiting.size === 0) return;
    this.#deadline = setTimeout(() => {
      this.#child.kill('SIGKILL');
      this.#fail(
        new DeviceError(`the rendering process hung for ${this.hangSeconds} s (FPARKAN_HANG_SECONDS), and was ended`),
      );
    }, 1000 * this.hangSeconds);
  }

  #causeOfDeath(code: number | null, signal: string | null): Error {
    if (/heap out of memory/.test(this.#stderr)) {
      return new DeviceError(
        "the rendering process ran out of memory; raise Node's --max-old-space-size in NODE_OPTIONS",
      );
    }
    const hint = signal === 'SIGKILL' ? ', as when the system runs out of memory; try fewer --jobs' : '';
    const message = `the rendering process died (${signal ?? `exit code ${code}`}${hint})\n${this.#stderr}`.trim();
    // Node ends with 1 for an exception that nothing caught. A driver that crashes gives a signal or a code of the system.
    return code === 1 ? new Error(message) : new DeviceError(message);
  }

  #fail(cause: Error): void {
    this.isAlive = false;
    running.delete(this);
    clearTimeout(this.#deadline);
    const outcome: { failure: Failure } | null = this.#waiting.size === 1 ? { failure: failureOf(cause) } : null;
    if (!isEnding) for (const resolve of this.#waiting.values()) resolve(outcome);
    this.#waiting.clear();
  }
}

function hangSeconds(): number {
  const seconds = Number(process.env.FPARKAN_HANG_SECONDS || DEFAULT_HANG_SECONDS);
  // A timer counts milliseconds in 31 bits.
  if (seconds > 0) return Math.min(seconds, 2 ** 21);
  throw new InputError('FPARKAN_HANG_SECONDS must be a number of seconds above 0');
}
