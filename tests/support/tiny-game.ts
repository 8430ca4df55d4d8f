import { TINY_MISSION, tinyFiles } from '../../bench/tiny-files.ts';
import { flightCamera } from '../../src/game/camera/free-flight.ts';
import { buildFrame } from '../../src/game/draw/build-frame.ts';
import { memoryFolder } from '../../src/game/mission/game-folder.ts';
import { loadMission } from '../../src/game/mission/mission.ts';
import { resolveRules } from '../../src/game/rules.ts';
import { stillSample } from '../../src/game/sample/frame-loop.ts';

export { gridLand, panel, square, sunnyDay, TINY_MISSION, tinyFiles } from '../../bench/tiny-files.ts';

export const tinyMission = (game, options) => loadMission(memoryFolder(tinyFiles(game)), TINY_MISSION, options);

/** By default it looks along +Y. */
export function captureAt(position, { yaw = Math.PI / 2, pitch = 0, width = 640, height = 480, clocks, ...lens } = {}) {
  return {
    camera: { ...flightCamera({ position, yaw, pitch }), ...lens },
    viewport: { left: 0, top: 0, width, height },
    screen: null,
    projectionVerified: true,
    clocks: { atmosphereSeconds: null, skyMs: null, waterMs: null, births: null, ...clocks },
  };
}

export const sampleOf = (mission, capture, options = {}) => stillSample(mission, { capture }, options);
export const frameOf = (mission, capture, options) => buildFrame(mission, sampleOf(mission, capture, options));
export const drawsOf = ({ frame }, object) =>
  frame.draws.filter(({ label, pass }) => pass !== 'reflection' && label.object.startsWith(object));

/** Most tiny games have no sky, which is worth a warning of its own. */
export const warningsBesideSky = (warnings) => warnings.filter((warning) => !warning.includes('sky.ske'));

/** Loads, samples and builds under some rules, given by name. */
export function frameUnder(given, game, capture, options) {
  const rules = resolveRules(given);
  return frameOf(tinyMission(game, { rules }), capture, { ...options, rules });
}
