import { InputError } from '../core/errors.ts';
import { readInput } from '../core/files.ts';
import { checkLimit } from '../core/limits.ts';
import { type Capture, parseCapture } from '../game/camera/capture.ts';
import { cuesAt, type FlightScript, legsOf, parseFlightScript } from '../game/camera/flight-script.ts';
import { DEFAULT_FLIGHT_SIZE } from '../game/camera/free-flight.ts';
import { buildFrame } from '../game/draw/build-frame.ts';
import { installNotes } from '../game/install.ts';
import { withCockpit } from '../game/mission/cockpit.ts';
import type { Mission } from '../game/mission/mission.ts';
import { resolveRules, ruleWarnings } from '../game/rules.ts';
import { FrameLoop } from '../game/sample/frame-loop.ts';
import { findScene } from './game.ts';
import { cachedInstall, cachedMission } from './missions.ts';
import type { CaseOptions } from './options.ts';
import { LEAST_FLIGHT_FPS, type SceneOptions, type Shot, shotOf } from './shot.ts';
import { type Opener, reflectionExtentOf, type Source, type SourceFrame } from './source.ts';
import { viewRequestOf } from './view-options.ts';

export function readCaptureFile(path: string): Opener {
  const capture = parseCapture(readInput(path, 'jsonBytes'), path);
  return { capture, open: (options) => openScene(path, options, capture) };
}

/** A mission seen from a captured camera or, without one, from a flight or a view that the options describe. */
export async function openScene(
  capturePath: string | undefined,
  options: CaseOptions,
  capture?: Capture,
): Promise<Source & { mission: Mission }> {
  const { fly } = options;
  if (capturePath !== undefined && fly !== undefined) {
    throw new InputError('a captured camera cannot fly: give a capture or --fly');
  }
  const view = viewRequestOf(options, capturePath);
  const script = fly === undefined ? null : parseFlightScript(readInput(fly, 'jsonBytes'), fly);
  const { game, save, path, warnings } = await findScene(capturePath, options, capture?.missionPath);
  const install = cachedInstall(game);
  const rules = resolveRules(install.rules, options.rules);
  const loaded = cachedMission(game, path, { previewRoots: options.previewRoots, rules, save });
  const shot = shotOf(loaded, { capture, script, view }, { ...options, rules });
  const mission = withCockpit(loaded, shot.viewer, rules);
  return {
    ...framesOf(mission, shot, script, { ...options, rules }),
    warnings: [
      ...(capture?.warnings ?? []),
      ...warnings,
      ...install.warnings,
      ...ruleWarnings(rules),
      ...mission.warnings,
      ...shot.warnings,
    ],
    notes: [
      ...installNotes(install, options.rules),
      ...(save && save.name !== options.save
        ? [`${options.save} is read from VirtualStore, as the game reads it`]
        : []),
      ...(mission.save ? [`the saved game's clock stands at ${mission.save.clockMs} ms, and is not used`] : []),
      ...shot.notes,
    ],
    mission,
  };
}

function framesOf(
  mission: Mission,
  { camera, timeline, viewer, atmosphereSeconds }: Shot,
  script: FlightScript | null,
  options: SceneOptions,
): Pick<Source, 'frames' | 'frameCount'> {
  const { size } = options;
  const legs = script ? legsOf(script, size ?? DEFAULT_FLIGHT_SIZE) : [];
  const frameTimes = timeline.frameTimesMs.map((ms) => ms - timeline.warmUpMs);
  const steps = flightSteps(frameTimes, legs.at(-1)?.endMs);
  const cues = cuesAt(
    legs,
    steps.map(({ ms }) => ms),
  );
  const sampling = { ...options, viewer, atmosphereSeconds: options.atmosphereSeconds ?? atmosphereSeconds };
  const loop = new FrameLoop(mission, { ...camera, size }, timeline, sampling);

  function* frames(): Generator<SourceFrame> {
    for (const [index, { input, sizes }] of cues.entries()) {
      for (const each of sizes) loop.resize(each);
      loop.steer(input);
      if (!steps[index].isFrame) {
        loop.flyUntil(timeline.warmUpMs + steps[index].ms);
        continue;
      }
      const sample = loop.pending();
      if (!sample) return;
      yield { ...buildFrame(mission, sample, loop.size, reflectionExtentOf(options)), sample };
      loop.present();
    }
  }
  return { frames: frames(), frameCount: cues.length > 0 ? frameTimes.length : 0 };
}

/** The times of the frames, and between frames that lie too far apart, those at which the camera moves unseen. */
function flightSteps(
  frameTimesMs: readonly number[],
  durationMs: number | undefined,
): { ms: number; isFrame: boolean }[] {
  if (durationMs === undefined) return frameTimesMs.map((ms) => ({ ms, isFrame: true }));
  const stepMs = 1000 / LEAST_FLIGHT_FPS;
  checkLimit(
    'frames',
    Math.floor(Math.min(durationMs, frameTimesMs.at(-1) ?? 0) / stepMs),
    "the number of the flight's steps",
  );
  return frameTimesMs.flatMap((ms, frame) => {
    const before = frameTimesMs[frame - 1] ?? -1;
    const unseen: number[] = [];
    if (ms - Math.max(before, 0) > stepMs) {
      const first = stepMs * (Math.floor(before / stepMs) + 1);
      for (let at = first; at < Math.min(ms, durationMs + stepMs); at += stepMs) unseen.push(at);
    }
    return [...unseen.map((at) => ({ ms: at, isFrame: false })), { ms, isFrame: true }];
  });
}
