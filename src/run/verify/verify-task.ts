import { remember } from '../../core/collections.ts';
import { failureOf } from '../../core/errors.ts';
import { buildFrame } from '../../game/draw/build-frame.ts';
import type { Edition } from '../../game/editions.ts';
import { checkKnownFigures } from '../../game/figures/published.ts';
import { GameReader } from '../../game/mission/game-reader.ts';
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
  const { folder } = await openGame(job);
  const { mission, problems } = salvageMission(folder, normalizeMissionPath(path));
  const reader = new GameReader(folder);
  const hashes = new Map<string, string | null>();
  const hashed = problems.map((problem) => ({
    ...problem,
    hash: remember(hashes, `${problem.file}/${problem.entry}`, () => reader.hashAt(problem)),
  }));
  let report: MissionReport = {
    path,
    counts: mission?.counts ?? null,
    drawCount: null,
    coverage: mission?.coverage ?? {},
    unreadable: problems.flatMap(({ counter, message }) => (counter ? [] : message)),
    warnings: problems.flatMap(({ counter, message }) => (counter ? message : [])),
    problems: hashed,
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
