// The frames of the captures that ship with the built-in game, for scripts and tests.
import { readdirSync, readFileSync } from 'node:fs';
import { remember } from '../../src/core/collections.ts';
import { packagePath } from '../../src/core/package-root.ts';
import { demoFiles } from '../../src/demo/game.ts';
import type { DescribedFrame } from '../../src/frame/dump.ts';
import { parseCapture } from '../../src/game/camera/capture.ts';
import { buildFrame } from '../../src/game/draw/build-frame.ts';
import { memoryFolder } from '../../src/game/mission/game-folder.ts';
import { loadMission, type Mission } from '../../src/game/mission/mission.ts';
import { findMission } from '../../src/game/mission/mission-paths.ts';
import { type Rules, resolveRules } from '../../src/game/rules.ts';
import { stillSample } from '../../src/game/sample/frame-loop.ts';

/** Without `.json`. */
export const BUILT_IN_CAPTURES = readdirSync(packagePath('captures'))
  .filter((name) => name.endsWith('.json'))
  .map((name) => name.slice(0, -'.json'.length))
  .sort();

const folder = memoryFolder(demoFiles());
const missions = new Map<string, Mission>();

export function builtInFrame(name: string, changes: Partial<Rules> = {}): DescribedFrame {
  const capture = parseCapture(readFileSync(packagePath('captures', `${name}.json`)), name);
  const path = findMission(folder, capture.missionPath ?? '');
  const rules = resolveRules(changes);
  const mission = remember(missions, JSON.stringify([path, changes]), () => loadMission(folder, path, { rules }));
  return buildFrame(mission, stillSample(mission, { capture }, { rules }));
}
