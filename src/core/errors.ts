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

export const ExitCode = { Done: 0, Differences: 1, BadInput: 2, DeviceFailed: 3, Bug: 4 } as const;
export type ExitCode = (typeof ExitCode)[keyof typeof ExitCode];

/** In a batch the highest code wins. */
export function worstOf(codes: readonly ExitCode[]): ExitCode {
  return codes.reduce((worst, code) => Math.max(worst, code) as ExitCode, ExitCode.Done);
}

/** An error as plain data, which survives a process boundary and `--json`. */
export interface Failure {
  readonly message: string;
  readonly exitCode: typeof ExitCode.BadInput | typeof ExitCode.DeviceFailed | typeof ExitCode.Bug;
}

const BUG_NOTICE =
  'this is a bug in fparkan-render, and no fault of your files. ' +
  "Please report it in the issue tracker of the project's repository, with the command and these lines:";

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What `work` gives or, where it refuses its input, what `instead` gives. Any other error goes on. */
export function catchInputError<Result, Other = undefined>(
  work: () => Result,
  instead?: (error: InputError) => Other,
): Result | Other {
  try {
    return work();
  } catch (error) {
    if (error instanceof InputError) return instead?.(error) as Other;
    throw error;
  }
}

/** Where `work` refuses its input, the message starts with `where`. */
export function withPlace<Result>(where: string, work: () => Result): Result {
  return catchInputError(work, ({ message }) => {
    throw new InputError(`${where}: ${message}`);
  });
}

/** Any error that the program did not raise on purpose is a bug. */
export function failureOf(error: unknown): Failure {
  if (error instanceof InputError) return { message: error.message, exitCode: ExitCode.BadInput };
  if (error instanceof DeviceError) return { message: error.message, exitCode: ExitCode.DeviceFailed };
  const details = (error instanceof Error && error.stack) || messageOf(error);
  const message = messageOf(error).startsWith(BUG_NOTICE) ? messageOf(error) : `${BUG_NOTICE}\n${details}`;
  return { message, exitCode: ExitCode.Bug };
}

export function errorOf({ message, exitCode }: Failure): Error {
  const kinds = { [ExitCode.BadInput]: InputError, [ExitCode.DeviceFailed]: DeviceError, [ExitCode.Bug]: Error };
  return new kinds[exitCode](message);
}
