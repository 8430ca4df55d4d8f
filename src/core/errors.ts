import { getSystemErrorMap } from 'node:util';

/** A file, flag or limit that the user can put right. Exit code 2. */
export class InputError extends Error {
  override readonly name: string = 'InputError';
}

/** No adapter, or the device failed. Exit code 3. */
export class DeviceError extends Error {
  override readonly name: string = 'DeviceError';
}

/** The device went away in mid-frame. The same frame can be drawn on a new one. */
export class DeviceLostError extends DeviceError {
  override readonly name: string = 'DeviceLostError';
}

export const ExitCode = { Done: 0, Differences: 1, BadInput: 2, DeviceFailed: 3 } as const;
export type ExitCode = (typeof ExitCode)[keyof typeof ExitCode];

/** In a batch the highest code wins. */
export function worstOf(codes: readonly ExitCode[]): ExitCode {
  return codes.reduce((worst, code) => Math.max(worst, code) as ExitCode, ExitCode.Done);
}

/** An error as plain data, which survives a process boundary and `--json`. */
export interface Failure {
  readonly message: string;
  readonly exitCode: typeof ExitCode.BadInput | typeof ExitCode.DeviceFailed;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What the system said, in words and without the path that Node adds: `permission denied (EACCES)`. */
export function causeOf(error: unknown): string {
  const [code, words] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
  return code ? `${words} (${code})` : messageOf(error);
}

export function failureOf(error: unknown): Failure {
  return {
    message: messageOf(error),
    exitCode: error instanceof DeviceError ? ExitCode.DeviceFailed : ExitCode.BadInput,
  };
}

export function errorOf(failure: Failure): Error {
  return new (failure.exitCode === ExitCode.DeviceFailed ? DeviceError : InputError)(failure.message);
}
