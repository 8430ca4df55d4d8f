import type { Failure } from '../core/errors.ts';
import type { Progress } from '../core/progress.ts';

/** Does one item of a job. Its input and its result cross a process boundary, so they are plain data. */
export type Task = (input: never) => unknown;

/** By name, a function that loads the task. A worker loads only the code of the tasks that it is given. */
export type TaskTable = Readonly<Record<string, () => Promise<Task>>>;

export type InputOf<Tasks extends TaskTable, Name extends keyof Tasks> = Parameters<
  Awaited<ReturnType<Tasks[Name]>>
>[0];
export type ResultOf<Tasks extends TaskTable, Name extends keyof Tasks> = Awaited<
  ReturnType<Awaited<ReturnType<Tasks[Name]>>>
>;

export type Outcome<Value> = { readonly value: Value } | { readonly failure: Failure };

export interface Request {
  readonly id: number;
  readonly task: string;
  readonly input: unknown;
  /** How many workers share the machine. */
  readonly workerCount: number;
}

/** A reply with no id shows that the worker is not hung. */
export type Reply =
  { readonly id: number; readonly outcome: Outcome<unknown> } | { readonly progress: Progress | null };
