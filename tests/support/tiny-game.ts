import { cameraAt } from '../../src/game/camera/camera.ts';
import { buildFrame } from '../../src/game/draw/build-frame.ts';
import { memoryFolder } from '../../src/game/mission/game-folder.ts';
import { loadMission } from '../../src/game/mission/mission.ts';
import { resolveRules } from '../../src/game/rules.ts';
import { stillSample } from '../../src/game/sample/frame-loop.ts';
import { TINY_MISSION, tinyFiles } from '../generators/tiny-files.ts';

export { gridLand, panel, square, sunnyDay, TINY_MISSION, tinyFiles } from '../generators/tiny-files.ts';

export const tinyMission = (game, options) => loadMission(memoryFolder(tinyFiles(game)), TINY_MISSION, options);

/** By default it looks along +Y. */
export function captureAt(position, { yaw = Math.PI / 2, pitch = 0, width = 640, height = 480, clocks, ...lens } = {}) {
  return {
    camera: { ...cameraAt({ position, yaw, pitch }), ...lens },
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

const BOX_SIDES = [0, 2, 3, 1, 4, 5, 7, 6, 0, 1, 5, 4, 2, 6, 7, 3, 0, 4, 6, 2, 1, 3, 7, 5];

/** A closed box that stands on its origin. Its faces look outwards, or as a room's do inwards. */
export function block([x, y, z], { isRoom = false } = {}) {
  const positions = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((i) => [
    i & 1 ? x / 2 : -x / 2,
    i & 2 ? y / 2 : -y / 2,
    i & 4 ? z : 0,
  ]);
  const indices = [0, 4, 8, 12, 16, 20].flatMap((side) => [0, 1, 2, 0, 2, 3].map((corner) => BOX_SIDES[side + corner]));
  return { positions, indices: isRoom ? indices.toReversed() : indices };
}

export const blockModel = (size, more) => ({ nodes: [{ batches: [block(size)] }], ...more });

/** A building with one room and no door. */
export const shed = ([x, y, z]) => ({
  class: 'FORT',
  nodes: [
    { flags: 0x4, batches: [block([x + 2, y + 2, z + 1])] },
    { parent: 0, flags: 0x5, batches: [block([x, y, z], { isRoom: true })] },
  ],
});

/** The files of a tiny game, below `folder`, as `project` takes them. */
export const filesOfGame = (game, folder) =>
  Object.fromEntries([...tinyFiles(game)].map(([path, produce]) => [`${folder}/${path}`, produce()]));
