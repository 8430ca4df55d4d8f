/** The library: each job of the command line as a function that returns its result as data. */
export { DeviceError, ExitCode, type Failure, InputError } from './core/errors.ts';
export { type Dump, type DumpDraw, parseDump } from './frame/dump-schema.ts';
export type { CaseResult, Results } from './report/results.ts';
export { type CheckOptions, check } from './run/batch/check.ts';
export { type CompareOptions, compare } from './run/batch/compare.ts';
export { type DiffOptions, diff } from './run/batch/diff.ts';
export { report } from './run/batch/merge.ts';
export { type AdapterHealth, doctor } from './run/doctor/doctor.ts';
export { type Inspection, type InspectOptions, inspect } from './run/inspect/inspect.ts';
export {
  type RenderAllOptions,
  type RenderOptions,
  type RenderOutcome,
  type RenderResult,
  type ReplayOptions,
  render,
  renderAll,
  replay,
} from './run/render.ts';
export { type Verification, type VerifyOptions, verify } from './run/verify/verify.ts';
export { writeDemo } from './run/write-demo.ts';
