import { InputError } from '../core/errors.ts';
import { readInput } from '../core/files.ts';
import { checkLimit } from '../core/limits.ts';
import { type Capture, parseCapture } from '../game/camera/capture.ts';
import { cuesAt, type FlightScript, legsOf, parseFlightScript } from '../game/camera/flight-script.ts';
import { DEFAULT_FLIGHT_SIZE } from '../game/camera/free-flight.ts';
import { buildFrame } from '../game/draw/build-frame.ts';
import { installNotes } from '../game/install.ts';
import type { Mission } from '../game/mission/mission.ts';
import { missionOfSave } from '../game/mission/saved-game.ts';
import { type Rules, resolveRules, ruleWarnings } from '../game/rules.ts';
import { frameCountOf, timelineOf } from '../game/sample/clocks.ts';
import { FrameLoop } from '../game/sample/frame-loop.ts';
import { chooseMission, openGame } from './game.ts';
import { cachedInstall, cachedMission, readSave } from './missions.ts';
import type { CaseOptions } from './options.ts';
import type { Source, SourceFrame } from './source.ts';

/** The camera moves at most 0.1 s in one step, so this is the lowest rate at which a script flies its whole path. */
const LEAST_FLIGHT_FPS = 10;

/** A mission seen from a captured camera or, without one, from a camera that flies free. */
export async function openScene(
  capturePath: string | undefined,
  options: CaseOptions,
): Promise<Source & { mission: Mission }> {
  const { fly } = options;
  if (capturePath !== undefined && fly !== undefined) {
    throw new InputError('a captured camera cannot fly: give a capture or --fly');
  }
  const script = fly === undefined ? null : parseFlightScript(readInput(fly, 'jsonBytes'), fly);
  const capture = capturePath === undefined ? null : parseCapture(readInput(capturePath, 'jsonBytes'), capturePath);
  const save = readSave(options);
  const captured = capture?.missionPath ?? (save ? missionOfSave(save.bytes, save.name) : null);
  const game = await openGame(options, { input: capturePath, mission: options.mission ?? captured });
  const { path, warnings } = chooseMission(game, options.mission, captured);
  const install = cachedInstall(game);
  const rules = resolveRules(install.rules, options.rules);
  const mission = cachedMission(game, path, { previewRoots: options.previewRoots, rules, save });
  return {
    ...framesOf(mission, capture, script, { ...options, rules }),
    warnings: [
      ...(capture?.warnings ?? []),
      ...warnings,
      ...install.warnings,
      ...ruleWarnings(rules),
      ...mission.warnings,
    ],
    notes: [
      ...installNotes(install, options.rules),
      ...(mission.save ? [`the saved game's clock stands at ${mission.save.clockMs} ms, and is not used`] : []),
    ],
    capture: capture ?? undefined,
    mission,
  };
}

function framesOf(
  mission: Mission,
  capture: Capture | null,
  script: FlightScript | null,
  options: CaseOptions & { readonly rules: Rules },
): Pick<Source, 'frames' | 'frameCount'> {
  const { frames: count, controlClockMs, size } = options;
  const legs = script ? legsOf(script, size ?? DEFAULT_FLIGHT_SIZE) : [];
  const flight = script ? { durationMs: legs.at(-1)?.endMs ?? 0, fps: script.fps ?? LEAST_FLIGHT_FPS } : undefined;
  checkLimit('frames', frameCountOf({ frames: count, controlClockMs, flight }), 'the number of frames');
  const timeline = timelineOf({ frames: count, controlClockMs, flight });
  const frameTimes = timeline.frameTimesMs.map((ms) => ms - timeline.warmUpMs);
  const steps = flightSteps(frameTimes, flight?.durationMs ?? 0);
  const cues = cuesAt(
    legs,
    steps.map(({ ms }) => ms),
  );
  const loop = new FrameLoop(mission, { capture, size, start: script?.start }, timeline, options);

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
      yield { ...buildFrame(mission, sample, loop.size), sample };
      loop.present();
    }
  }
  return { frames: frames(), frameCount: cues.length > 0 ? frameTimes.length : 0 };
}

/** The times of the frames, and between frames that lie too far apart, those at which the camera moves unseen. */
function flightSteps(frameTimesMs: readonly number[], durationMs: number): { ms: number; isFrame: boolean }[] {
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
