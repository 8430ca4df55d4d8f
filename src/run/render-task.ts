import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../core/errors.ts';
import { readInput } from '../core/files.ts';
import { checkLimit } from '../core/limits.ts';
import { captureFileOf } from '../game/camera/capture-writer.ts';
import { cuesAt, type FlightLeg, type FlightScript, legsOf, parseFlightScript } from '../game/camera/flight-script.ts';
import { DEFAULT_FLIGHT_SIZE } from '../game/camera/free-flight.ts';
import { buildFrame } from '../game/draw/build-frame.ts';
import { frameCountOf, type Timeline, timelineOf } from '../game/sample/clocks.ts';
import { FrameLoop } from '../game/sample/frame-loop.ts';
import type { PendingSample } from '../game/sample/sample-schema.ts';
import { deliver, type FrameReport } from './deliver.ts';
import type { RenderOptions, RenderResult } from './render.ts';
import type { Studio } from './studio.ts';

/** The camera moves at most 0.1 s a frame, so this is the lowest rate at which a script flies its whole path. */
const DEFAULT_FLIGHT_FPS = 10;

interface RenderJob extends RenderOptions {
  readonly out: string;
  /** Of the outputs. By default that of the capture, the flight or the mission. */
  readonly name?: string;
}

/** Renders one capture or flight, as a still or a sequence, and writes its files. */
export default async function renderTask(job: RenderJob, studio: Studio): Promise<RenderResult> {
  const script = job.fly === undefined ? null : parseFlightScript(readInput(job.fly, 'jsonBytes'), job.fly);
  const { mission, capture, inputs, warnings } = await studio.stage(job.capture, job);
  const legs = script ? legsOf(script, job.size ?? DEFAULT_FLIGHT_SIZE) : [];
  const timeline = timelineFor(job, script, legs);
  const times = timeline.frameTimesMs;
  const cues = cuesAt(
    legs,
    times.map((ms) => ms - timeline.warmUpMs),
  );
  const loop = new FrameLoop(mission, { capture, size: job.size, start: script?.start }, timeline, job);

  const name = job.name ?? basename(job.capture ?? job.fly ?? dirname(mission.path)).replace(/\.json$/i, '');
  const frames: FrameReport[] = [];
  let previous: Promise<FrameReport> | null = null;
  for (const [index, { input, sizes }] of cues.entries()) {
    for (const size of sizes) loop.resize(size);
    loop.steer(input);
    const sample = loop.pending();
    if (!sample) break;

    const { camera, size, clocks } = sample;
    const delivery = {
      ...job,
      name: times.length > 1 ? `${name}.${frameNumberText(index)}` : name,
      inputs: job.fly === undefined ? inputs : [job.fly],
      records: {
        sample: job.saveSample ? sample : undefined,
        capture: job.saveCapture ? captureFileOf({ camera, size, clocks, missionPath: mission.path }) : undefined,
      },
      readbacks: readbacksOf(job, sample, index === times.length - 1),
    };
    const { written } = await deliver(buildFrame(mission, sample, loop.size), delivery, studio);
    loop.present();
    if (previous) frames.push(await previous);
    previous = written;
  }
  return { name, mission: mission.path, frames: previous ? [...frames, await previous] : frames, warnings };
}

function timelineFor(
  { frames, controlClockMs }: RenderJob,
  script: FlightScript | null,
  legs: readonly FlightLeg[],
): Timeline {
  const flight = script ? { durationMs: legs.at(-1)?.endMs ?? 0, fps: script.fps ?? DEFAULT_FLIGHT_FPS } : undefined;
  const request = { frames, controlClockMs, flight };
  checkLimit('frames', frameCountOf(request), 'the number of frames');
  return timelineOf(request);
}

/** Raw frames, named as upstream names them. */
function readbacksOf(
  { readbackOut, readbackSequenceOut }: RenderJob,
  { clocks, size }: PendingSample,
  isLast: boolean,
): string[] {
  const paths = isLast && readbackOut !== undefined ? [readbackOut] : [];
  if (readbackSequenceOut === undefined) return paths;
  const frame = frameNumberText(clocks.frame);
  const clock = String(clocks.sceneMs).padStart(10, '0');
  const path = join(readbackSequenceOut, `frame-${frame}-clock-${clock}ms-${size.width}x${size.height}.rgba`);
  if (existsSync(path)) throw new InputError(`${path} exists, and --readback-sequence-out never overwrites`);
  return [...paths, path];
}

function frameNumberText(index: number): string {
  return String(index).padStart(6, '0');
}
