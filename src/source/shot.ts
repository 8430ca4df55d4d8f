/** From a capture, a flight or the options of a view, to the camera and the clock of each frame. */
import { checkLimit } from '../core/limits.ts';
import type { Capture } from '../game/camera/capture.ts';
import { durationOf, type FlightScript } from '../game/camera/flight-script.ts';
import { DEFAULT_FLIGHT_SIZE } from '../game/camera/free-flight.ts';
import { type GameViewRequest, gameViewOf } from '../game/camera/game-views.ts';
import { lensOf, type ViewRequest, viewContextOf, viewOf } from '../game/camera/view.ts';
import { viewerByOption, viewerOfCapture } from '../game/camera/viewer.ts';
import { pathThrough } from '../game/camera/waypoints.ts';
import type { Mission } from '../game/mission/mission.ts';
import type { Rules } from '../game/rules.ts';
import { frameCountOf, type Timeline, type TimelineRequest, timelineOf } from '../game/sample/clocks.ts';
import type { CameraSource } from '../game/sample/frame-loop.ts';
import type { Viewer } from '../game/sample/sample-schema.ts';
import type { CaseOptions } from './options.ts';
import type { Source } from './source.ts';
import type { CameraRequest } from './view-options.ts';

/** The camera moves at most 0.1 s in one step, so this is the lowest rate at which a script flies its whole path. */
export const LEAST_FLIGHT_FPS = 10;

export type SceneOptions = CaseOptions & { readonly rules: Rules };

export interface Shot extends Pick<Source, 'warnings' | 'notes'> {
  readonly camera: CameraSource;
  readonly timeline: Timeline;
  readonly viewer?: Viewer;
  /** The day phase at which it starts, where it has one of its own. */
  readonly atmosphereSeconds?: number;
}

interface ShotRequest {
  readonly capture: Capture | null | undefined;
  readonly script: FlightScript | null;
  readonly view: CameraRequest;
}

export function shotOf(mission: Mission, { capture, script, view }: ShotRequest, options: SceneOptions): Shot {
  if (capture) {
    const timeline = timelineFor(options, { startMs: capture.briefing && Math.round(1000 * capture.briefing.seconds) });
    const found = viewerOfCapture(mission, capture, { ...options, sceneMs: timeline.frameTimesMs[0] });
    return { camera: { capture }, timeline, ...found };
  }
  if (view.gameView) return gameShot(mission, view.gameView, view, options);

  const size = options.size ?? DEFAULT_FLIGHT_SIZE;
  const flight = script ? { durationMs: durationOf(script, size), fps: script.fps ?? LEAST_FLIGHT_FPS } : undefined;
  const timeline = timelineFor(options, { flight });
  if (script?.steps)
    return { camera: { capture: null, start: script.start, lens: lensOf(view) }, timeline, warnings: [], notes: [] };
  const context = viewContextOf(mission, size, timeline, options);
  if (script?.waypoints) {
    const { path, ...remarks } = pathThrough(context, script.waypoints, view, options.fly ?? '');
    return { camera: { capture: null, path }, timeline, ...remarks };
  }
  const { camera, warnings, notes, fogNotes } = viewOf(context, view);
  const found = viewerByOption(mission, camera, { ...options, sceneMs: timeline.frameTimesMs[0] });
  const source = { capture: null, path: () => camera };
  return { camera: source, timeline, viewer: found.viewer, warnings, notes: [...notes, ...fogNotes, ...found.notes] };
}

function gameShot(mission: Mission, request: GameViewRequest, { fov, far }: ViewRequest, options: SceneOptions): Shot {
  const { path, briefing, span, ...rest } = gameViewOf(mission, request, options.rules);
  const isWholeBriefing = request.name.kind === 'briefing' && request.name.seconds === undefined;
  const flight = span && isWholeBriefing ? { durationMs: span.durationMs, fps: LEAST_FLIGHT_FPS } : undefined;
  const withLens: CameraSource['path'] = (ms, poses) => {
    const camera = path(ms, poses);
    return { ...camera, ...lensOf({ fov: fov ?? camera.fov, far }) };
  };
  const timeline = timelineFor(options, { flight, startMs: span?.startMs });
  return { ...rest, camera: { capture: null, path: withLens, briefing }, timeline };
}

function timelineFor({ frames, controlClockMs }: SceneOptions, own: TimelineRequest): Timeline {
  const request = { frames, controlClockMs, ...own };
  checkLimit('frames', frameCountOf(request), 'the number of frames');
  return timelineOf(request);
}
