import { remember } from '../../core/collections.ts';
import type { Coverage } from '../../core/coverage.ts';
import { type Failure, failureOf } from '../../core/errors.ts';
import type { DescribedFrame } from '../../frame/dump.ts';
import { DEFAULT_FLIGHT_SIZE } from '../../game/camera/free-flight.ts';
import { viewContextOf, viewOf } from '../../game/camera/view.ts';
import { checkViews, type ViewCounts } from '../../game/camera/view-check.ts';
import { buildFrame } from '../../game/draw/build-frame.ts';
import type { Edition } from '../../game/editions.ts';
import type { FigureCheck } from '../../game/figures/figure.ts';
import { checkKnownFigures } from '../../game/figures/published.ts';
import { GameReader, type Problem } from '../../game/mission/game-reader.ts';
import { loadMissionWithProblems, type Mission, type MissionCounts } from '../../game/mission/mission.ts';
import { normalizeMissionPath } from '../../game/mission/mission-paths.ts';
import type { Rules } from '../../game/rules.ts';
import { timelineOf } from '../../game/sample/clocks.ts';
import { stillSample } from '../../game/sample/frame-loop.ts';
import { drawPixels } from '../../gpu/drawing.ts';
import type { Picture, Size } from '../../image/picture.ts';
import { openGame } from '../../source/game.ts';
import type { CaseOptions } from '../../source/options.ts';

export interface VerifyJob {
  readonly path: string;
  readonly options: CaseOptions;
  readonly edition: Edition;
  readonly rules: Rules;
  /** Null draws nothing. */
  readonly pictureSize: Size | null;
}

export interface MissionReport {
  /** From the game's root. */
  readonly path: string;
  /** Null when the mission or its map could not be read. */
  readonly counts: MissionCounts | null;
  readonly views: ViewCounts | null;
  readonly drawCount: number | null;
  readonly coverage: Coverage;
  /** What a render would refuse. */
  readonly unreadable: readonly string[];
  readonly warnings: readonly string[];
  /** Both of those, each with its place, and the hash of that entry or else of its file. */
  readonly problems: readonly (Problem & { readonly hash: string | null })[];
  readonly figures: readonly FigureCheck[];
  /** Why no frame was built or drawn. */
  readonly failure: Failure | null;
}

/** Loads one mission past any damage, and builds the frame of its default view. */
export async function verifyTask({
  path,
  options,
  edition,
  rules,
  pictureSize,
}: VerifyJob): Promise<{ report: MissionReport; picture: Picture | null }> {
  const { folder } = await openGame(options);
  const { mission, problems: atLoad } = loadMissionWithProblems(folder, normalizeMissionPath(path), { rules });
  const { views = null, problems: ofViews = [] } = mission ? checkViews(mission) : {};
  const problems = [...atLoad, ...ofViews];
  const reader = new GameReader(folder);
  const hashes = new Map<string, string | null>();
  const hashed = problems.map((problem) => ({
    ...problem,
    hash: remember(hashes, `${problem.file}/${problem.entry}`, () => reader.hashAt(problem)),
  }));
  let report: MissionReport = {
    path,
    counts: mission?.counts ?? null,
    views,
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
    const described = defaultFrame(mission, DEFAULT_FLIGHT_SIZE, rules);
    report = { ...report, drawCount: described.frame.draws.length, coverage: described.facts.coverage };
    const small = pictureSize && defaultFrame(mission, pictureSize, rules);
    return { report, picture: small && (await drawPixels(small.frame, options)).rendered.picture };
  } catch (error) {
    return { report: { ...report, failure: failureOf(error) }, picture: null };
  }
}

function defaultFrame(mission: Mission, size: Size, rules: Rules): DescribedFrame {
  const { camera } = viewOf(viewContextOf(mission, size, timelineOf({}), { rules }), {});
  return buildFrame(mission, stillSample(mission, { capture: null, size, path: () => camera }, { rules }));
}
