/** The ways into a recording of Direct3D 7 calls that apitrace made. Each streams the file once. */
import { InputError } from '../core/errors.ts';
import { checkLimit } from '../core/limits.ts';
import { countText } from '../core/wording.ts';
import { omissionText } from './counters.ts';
import { CallPlayer } from './device/player.ts';
import type { FrameSteps } from './device/steps.ts';
import { type BuiltFrame, buildFrame } from './frames/build-frame.ts';
import { holdsScene } from './frames/passes.ts';
import { readCalls, type StreamProgress, type StreamSummary } from './stream/read-calls.ts';
import type { Call } from './stream/values.ts';

export interface ReadOptions {
  /** Called about once for each megabyte of calls. */
  readonly onProgress?: (progress: StreamProgress) => void;
}

export interface Played extends StreamSummary {
  readonly callCount: number;
  readonly frameCount: number;
  /** Why the recording can hold no frame. Null if it can. */
  readonly whyNotDirect3d7: string | null;
  readonly warnings: string[];
}

interface PlaybackListener {
  /** Gives true to stop. */
  onFrame(frame: FrameSteps): boolean;
  onCall?(call: Call): void;
}

export async function play(
  path: string,
  { onFrame, onCall }: PlaybackListener,
  { onProgress }: ReadOptions,
): Promise<Played> {
  const player = new CallPlayer(path, onFrame);
  const playCall = (call: Call): boolean => {
    onCall?.(call);
    return player.play(call);
  };
  const summary = await readCalls(path, playCall, onProgress);
  const lastDraws = summary.ending === 'stopped' ? 'none' : player.finish(summary.ending === 'whole');
  const { callCount, frameCount, failedPresentCount, whyNotDirect3d7 } = player;
  const kept = `${countText(frameCount, 'whole frame')} and ${countText(callCount, 'call')}`;
  const warnings: string[] = [];
  if (summary.ending === 'damaged') warnings.push(`the recording is damaged after ${kept}; the rest is not read`);
  else if (summary.ending === 'cut' || lastDraws === 'unfinished') {
    warnings.push(`the recording is cut short after ${kept}, as it is when the game crashes`);
  } else if (lastDraws !== 'none') {
    const outcome = lastDraws === 'kept' ? 'all that it drew is taken for one frame' : 'those draws are left out';
    warnings.push(`the program ends without showing its last scene by a flip or a copy to the screen; ${outcome}`);
  }
  if (failedPresentCount > 0) {
    warnings.push(
      `the flip or the copy to the screen failed in ${countText(failedPresentCount, 'frame')}; such a frame ends there all the same`,
    );
  }
  return { ...summary, callCount, frameCount, whyNotDirect3d7, warnings };
}

/** Keeps the last frame that holds a scene or, until there is one, the last that draws anything. */
export class DefaultFrame {
  steps: FrameSteps | null = null;
  holdsScene = false;

  offer(frame: FrameSteps, isScene: boolean): void {
    if (frame.drawCount === 0 || (this.holdsScene && !isScene)) return;
    this.steps = frame;
    this.holdsScene = isScene;
  }
}

export interface RecordedFrame extends BuiltFrame {
  /** Sentences for the user: how the file ends, and each of the `omissions`. */
  readonly warnings: readonly string[];
}

/** `frame` counts from 0, and reading stops there. By default it is the last whole frame that holds a scene. */
export async function readRecordedFrame(
  path: string,
  options: ReadOptions & { readonly frame?: number } = {},
): Promise<RecordedFrame> {
  const { frame: wanted } = options;
  if (wanted !== undefined && !(Number.isInteger(wanted) && wanted >= 0)) {
    throw new InputError(`${path}: frames are counted from 0, so there is no frame ${wanted}`);
  }
  const chosen = new DefaultFrame();
  const onFrame = (frame: FrameSteps): boolean => {
    if (wanted === undefined) chosen.offer(frame, holdsScene(frame));
    else if (frame.number === wanted) chosen.steps = frame;
    return frame.number === wanted;
  };
  const played = await play(path, { onFrame }, options);
  const { steps } = chosen;
  if (!steps?.main) throw new InputError(`${path}: ${[whyNoFrame(played, wanted), ...played.warnings].join('; ')}`);

  const built = buildFrame(steps, steps.main, path);
  const isFallback = wanted === undefined && !chosen.holdsScene;
  const warnings = [
    ...played.warnings,
    ...(isFallback ? [`no frame holds a scene, so this is frame ${built.number}, the last that draws anything`] : []),
    ...built.omissions.map(omissionText),
  ];
  return { ...built, warnings };
}

function whyNoFrame({ whyNotDirect3d7, frameCount }: Played, wanted: number | undefined): string {
  if (whyNotDirect3d7) return whyNotDirect3d7;
  if (frameCount === 0) return 'the recording holds no whole frame';
  if (wanted === undefined) return `none of its ${countText(frameCount, 'frame')} draws anything`;
  if (wanted >= frameCount) return `there is no frame ${wanted}; the whole frames are 0 to ${frameCount - 1}`;
  return `frame ${wanted} draws nothing; --list-frames shows those that do`;
}

export interface FrameListing {
  readonly number: number;
  /** As `apitrace dump` numbers them. */
  readonly firstCall: number;
  readonly lastCall: number;
  /** Of the target that is shown; 0 if the frame draws nothing. */
  readonly width: number;
  readonly height: number;
  readonly draws: number;
  readonly triangles: number;
  readonly holdsScene: boolean;
}

export interface FrameList {
  readonly frames: readonly FrameListing[];
  /** The one that is read if none is asked for. */
  readonly defaultFrame: number | null;
  readonly warnings: readonly string[];
}

export async function listFrames(path: string, options: ReadOptions = {}): Promise<FrameList> {
  const frames: FrameListing[] = [];
  const chosen = new DefaultFrame();
  const onFrame = (frame: FrameSteps): boolean => {
    const { number, firstCall, lastCall, main, drawCount: draws, triangleCount: triangles } = frame;
    const [width, height, isScene] = [main?.width ?? 0, main?.height ?? 0, holdsScene(frame)];
    frames.push({ number, firstCall, lastCall, width, height, draws, triangles, holdsScene: isScene });
    checkLimit('recordingListedFrames', frames.length, `${path}: the number of frames to list`);
    chosen.offer(frame, isScene);
    return false;
  };
  const { whyNotDirect3d7, warnings } = await play(path, { onFrame }, options);
  if (whyNotDirect3d7) throw new InputError(`${path}: ${[whyNotDirect3d7, ...warnings].join('; ')}`);
  return { frames, defaultFrame: chosen.steps?.number ?? null, warnings };
}
