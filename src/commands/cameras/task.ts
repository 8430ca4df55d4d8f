import { readInput } from '../../core/files.ts';
import { ownCaptures, type PlannedCapture } from '../../files/capture-folder.ts';
import { parseCapture } from '../../game/camera/capture.ts';
import { captureFileOf } from '../../game/camera/capture-writer.ts';
import { daylightSeconds, missionViews } from '../../game/camera/mission-views.ts';
import { ownViews } from '../../game/camera/own-views.ts';
import { loadMission } from '../../game/mission/mission.ts';
import { resolveRules } from '../../game/rules.ts';
import { STILL_CLOCK_MS } from '../../game/sample/clocks.ts';
import type { Size } from '../../image/picture.ts';
import { openGame } from '../../source/game.ts';
import { cachedInstall } from '../../source/missions.ts';
import type { CaseOptions } from '../../source/options.ts';

export interface CamerasJob {
  readonly game: Pick<CaseOptions, 'root' | 'demo'>;
  /** In its one spelling. */
  readonly mission: string;
  readonly size: Size;
  /** Where an earlier run may have left captures. */
  readonly folder: string;
}

interface PlannedCameras {
  readonly captures: readonly PlannedCapture[];
  readonly warnings: readonly string[];
}

/** Chooses the views of one mission. It draws nothing, and so needs no GPU. */
export async function camerasTask({ game, mission: path, size, folder }: CamerasJob): Promise<PlannedCameras> {
  const opened = await openGame(game);
  const rules = resolveRules(cachedInstall(opened).rules);
  const mission = loadMission(opened.folder, path, { rules });
  const earlier = [...ownCaptures(folder)].map(([name, file]) => ({
    name,
    ...parseCapture(readInput(file, 'jsonBytes'), file),
  }));
  const cameras = new Map(earlier.map(({ name, camera }) => [name, camera]));
  const phase = earlier.find(({ name }) => name === 'overview' || name === 'map')?.clocks.atmosphereSeconds;
  const atmosphereSeconds = mission.sky ? daylightSeconds(mission.sky.schedule, phase ?? undefined) : 0;
  const clocks = { atmosphereSeconds, skyMs: STILL_CLOCK_MS, waterMs: STILL_CLOCK_MS };
  const { views, warnings } = ownViews(mission, rules, [...cameras.keys()]);
  const captures = [...missionViews(mission, size, atmosphereSeconds, cameras), ...views].map(({ name, ...plan }) => ({
    name,
    capture: captureFileOf({ size, missionPath: mission.path, clocks, ...plan }),
  }));
  return { captures, warnings };
}
