/** Tries each of a mission's own views, for `verify`. What is wrong with one is a warning, since it costs no other. */
import { InputError } from '../../core/errors.ts';
import type { Briefing } from '../formats/briefing.ts';
import { readBriefing } from '../mission/briefing.ts';
import { readCockpit } from '../mission/cockpit.ts';
import type { Problem } from '../mission/game-reader.ts';
import { heroesOf } from '../mission/hero.ts';
import type { Mission } from '../mission/mission.ts';
import { cameraRigOf, hasCamera, unitCamera } from './unit-camera.ts';

interface BriefingCounts {
  readonly waypoints: number;
  readonly seconds: number;
  readonly linear: number;
  readonly spline: number;
  readonly jump: number;
  readonly orbits: number;
}

export interface ViewCounts {
  /** The name of the unit in whose view the mission starts. */
  readonly hero: string | null;
  readonly unitsWithCameras: number;
  /** Null where there is none, or it cannot be read. */
  readonly briefing: BriefingCounts | null;
}

export function checkViews(mission: Mission): { views: ViewCounts; problems: Problem[] } {
  const { objects } = mission;
  const { briefing, problems } = readBriefing(mission);
  const units = [...objects.keys()].filter((object) => hasCamera(objects[object]));
  // Units of one design share their camera and their cockpit.
  const designOf = (object: number): string => objects[object].components.map(({ prototype }) => prototype.name).join();
  const designs = new Map(units.toReversed().map((object) => [designOf(object), object]));
  const all = [...problems, ...[...designs.values()].reverse().flatMap((object) => problemsOfUnit(mission, object))];
  const known = new Set(mission.warnings);
  return {
    views: {
      hero: objects[heroesOf(mission)[0]]?.name ?? null,
      unitsWithCameras: units.length,
      briefing: briefing && countsOf(briefing),
    },
    problems: [...new Map(all.map((each) => [each.message, each])).values()].filter(
      ({ message }) => !known.has(message),
    ),
  };
}

function problemsOfUnit(mission: Mission, object: number): readonly Problem[] {
  const unit = mission.objects[object];
  try {
    unitCamera(cameraRigOf(mission, unit), mission.initialPoses[object]);
    return readCockpit(mission, object).reader.problems;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const message = `${error.message}; its own view cannot be shown`;
    return [{ ...unit.source.place, offset: null, counter: 'unit_view_unreadable', message }];
  }
}

function countsOf({ waypoints, seconds }: Briefing): BriefingCounts {
  const leavingBy = (edge: string): number => waypoints.filter((waypoint) => waypoint.edge === edge).length;
  return {
    waypoints: waypoints.length,
    seconds: Math.round(1000 * seconds) / 1000,
    linear: leavingBy('linear'),
    spline: leavingBy('spline'),
    jump: leavingBy('jump'),
    orbits: waypoints.filter(({ wait }) => wait === 'flyaround').length,
  };
}
