import { failureOf } from '../../core/errors.ts';
import { buildFrame } from '../../game/draw/build-frame.ts';
import { checkKnownFigures, type Edition } from '../../game/figures/published.ts';
import { salvageMission } from '../../game/mission/mission.ts';
import { normalizeMissionPath } from '../../game/mission/mission-paths.ts';
import { stillSample } from '../../game/sample/frame-loop.ts';
import type { Picture, Size } from '../../image/picture.ts';
import { openGame } from '../game.ts';
import type { DrawOptions, GameOptions } from '../options.ts';
import type { Studio } from '../studio.ts';
import type { MissionReport } from './verify.ts';

interface VerifyJob extends GameOptions, DrawOptions {
  readonly path: string;
  readonly edition: Edition;
  /** Null draws nothing. */
  readonly pictureSize: Size | null;
}

/** Loads one mission past any damage, and builds the frame that a free flight starts with. */
export default async function verifyTask(
  job: VerifyJob,
  studio: Studio,
): Promise<{ report: MissionReport; picture: Picture | null }> {
  const { path, edition, pictureSize } = job;
  const { mission, unreadable } = salvageMission((await openGame(job)).folder, normalizeMissionPath(path));
  let report: MissionReport = {
    path,
    counts: mission?.counts ?? null,
    drawCount: null,
    coverage: mission?.coverage ?? {},
    unreadable: unreadable.map(({ message }) => message),
    warnings: mission?.warnings.filter((warning) => !unreadable.some(({ message }) => message === warning)) ?? [],
    figures: mission ? checkKnownFigures(mission, edition) : [],
    failure: null,
  };
  if (!mission) return { report, picture: null };

  try {
    const described = buildFrame(mission, stillSample(mission, { capture: null }, {}));
    report = { ...report, drawCount: described.frame.draws.length, coverage: described.facts.coverage };
    const small = pictureSize && buildFrame(mission, stillSample(mission, { capture: null, size: pictureSize }, {}));
    return { report, picture: small && (await studio.draw(small, job)).rendered.picture };
  } catch (error) {
    return { report: { ...report, failure: failureOf(error) }, picture: null };
  }
}
