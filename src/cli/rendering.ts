import type { RenderResult } from '../run/render.ts';
import { finish, noteCoverage, noteWarnings } from './output.ts';

/** Vulkan's number for R8G8B8A8_UNORM, which upstream's conversion script asks for. */
const READBACK_FORMAT = 37;

/** The files of a still frame, or the first and last of a sequence. */
export function describeRendering({ frames }: RenderResult): string {
  if (frames.length === 0) return 'nothing was drawn: the whole flight is a pause';
  const [first, last] = [frames.at(0), frames.at(-1)].map((frame) => Object.values(frame?.files ?? {}));
  if (frames.length <= 1) return first.map((path) => `wrote ${path}`).join('\n');
  return first.map((path, i) => `wrote ${path} to ${last[i]} (${frames.length} frames)`).join('\n');
}

export function finishRendering(result: RenderResult, json?: boolean): void {
  noteWarnings(result.warnings);
  noteCoverage(result.frames.at(-1)?.coverage ?? {});
  finish({ value: { ...result, readback_format: READBACK_FORMAT }, text: describeRendering(result) }, json);
}
