/** The library: each command as a function that returns its result as data, and a way to draw without files. */
export type { Reported } from './commands/batch/reports.ts';
export { type BundleOptions, writeBundle } from './commands/bundle.ts';
export { type CameraSet, type CamerasOptions, cameras } from './commands/cameras/command.ts';
export { type CheckOptions, check } from './commands/check/command.ts';
export { type CompareOptions, compare } from './commands/compare/command.ts';
export { writeDemo } from './commands/demo.ts';
export { type DiffOptions, diff } from './commands/diff/command.ts';
export { type AdapterHealth, doctor } from './commands/doctor/command.ts';
export { type InspectOptions, inspect } from './commands/inspect/command.ts';
export type { Inspection } from './commands/inspect/task.ts';
export { type Located, type LocateOptions, locate } from './commands/locate/command.ts';
export { listFrames, type RecordingOptions, survey } from './commands/recording.ts';
export {
  type RenderAllOptions,
  type RenderOptions,
  type RenderOutcome,
  type ReplayOptions,
  render,
  renderAll,
  replay,
} from './commands/render/command.ts';
export type { RenderResult } from './commands/render/task.ts';
export { type ReportOptions, report } from './commands/report.ts';
export {
  type DrawFrameOptions,
  drawFrame,
  encodePng,
  listMissions,
  listObjects,
  openSession,
  renderFrame,
  type Session,
  type SourceOptions,
} from './commands/session/command.ts';
export type { ObjectInfo, RenderedFrame } from './commands/session/task.ts';
export { type Verification, type VerifyOptions, verify } from './commands/verify/command.ts';
export type { Reason } from './comparison/reasons.ts';
export { DeviceError, ExitCode, type Failure, InputError } from './core/errors.ts';
export { clearDraw } from './frame/clear.ts';
export type { DumpDraw } from './frame/dump-schema.ts';
export type { Draw, Frame } from './frame/frame.ts';
export { PLAIN_PIPELINE } from './frame/pipeline.ts';
export { createTexture, type Texture } from './frame/texture.ts';
export { type Dump, parseDump } from './game/dump/schema.ts';
export { RULES, type Rules } from './game/rules.ts';
export type { Rendered } from './gpu/rendered.ts';
export type { Picture } from './image/picture.ts';
export type { CaseResult, Results } from './report/results-schema.ts';
export type { FrameList } from './trace/recording.ts';
export type { Survey } from './trace/survey/survey.ts';
