/** What a worker keeps from case to case. It lives for one command, so the game's files do not change under it. */
import { remember } from '../core/collections.ts';
import { hashOf } from '../core/hash.ts';
import { type Install, readInstall } from '../game/install.ts';
import { type LoadOptions, loadMission, type Mission } from '../game/mission/mission.ts';
import { RULE_NAMES, ruleOf } from '../game/rules.ts';
import type { Game } from './game.ts';

/** A real mission holds some 60 MB of textures. A batch is usually sorted by mission, so a few are enough. */
const MISSIONS_KEPT = 4;

/** Least recently used first. */
const missions = new Map<string, Mission>();
const installs = new Map<string | null, Install>();

export function cachedMission({ root, folder }: Game, path: string, options: LoadOptions): Mission {
  const { previewRoots, rules, save } = options;
  const loadRules = RULE_NAMES.filter((name) => ruleOf(name).atLoad).map((name) => rules?.[name]);
  const key = JSON.stringify([root, path, previewRoots, loadRules, save && hashOf(save.bytes)]);
  const mission = missions.get(key) ?? loadMission(folder, path, options);
  missions.delete(key);
  missions.set(key, mission);
  for (const oldest of [...missions.keys()].slice(0, -MISSIONS_KEPT)) missions.delete(oldest);
  return mission;
}

export function cachedInstall({ root, folder }: Game): Install {
  return remember(installs, root, () => readInstall(folder));
}
