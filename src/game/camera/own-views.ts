/** The game's own views that `cameras` gives a mission: its start, and a few moments of its briefing. */

import { largestBy } from '../../core/collections.ts';
import { catchInputError, type InputError } from '../../core/errors.ts';
import { f32 } from '../../core/math.ts';
import type { Briefing } from '../formats/briefing.ts';
import { readBriefing } from '../mission/briefing.ts';
import { withCockpit } from '../mission/cockpit.ts';
import { heroesOf } from '../mission/hero.ts';
import type { Mission } from '../mission/mission.ts';
import type { Rules } from '../rules.ts';
import { STILL_CLOCK_MS } from '../sample/clocks.ts';
import { posesAt } from '../sample/poses.ts';
import { briefingPath } from './briefing-path.ts';
import { type CameraPlan, viewFields } from './capture-writer.ts';
import { gameViewOf } from './game-views.ts';
import type { GameViewName } from './view-schemas.ts';

const BRIEFING_MOMENTS = 4;

interface OwnView extends Pick<CameraPlan, 'camera' | 'clocks' | 'view'> {
  readonly name: string;
}

/** A mission need have neither. One that cannot be read is left out, with a warning. `earlier` are names to keep. */
export function ownViews(
  mission: Mission,
  rules: Rules,
  earlier: readonly string[] = [],
): { views: OwnView[]; warnings: string[] } {
  const { briefing, problems } = readBriefing(mission);
  const warnings = problems.map(({ message }) => message);
  const tryView = (name: string, view: GameViewName): OwnView[] => {
    const warn = ({ message }: InputError): OwnView[] => {
      warnings.push(`${mission.path} gets no ${name}.json: ${message}`);
      return [];
    };
    return catchInputError(() => [{ name, ...stillOf(mission, view, rules) }], warn);
  };
  const views = [
    ...(heroesOf(mission).length > 0 ? tryView('start', { kind: 'start' }) : []),
    ...(briefing ? momentsOf(briefing, rules, earlier) : []).flatMap((seconds) =>
      tryView(momentName(seconds), { kind: 'briefing', seconds }),
    ),
  ];
  return { views, warnings };
}

function stillOf(mission: Mission, name: GameViewName, rules: Rules): Omit<OwnView, 'name'> {
  const { path, briefing, viewer, atmosphereSeconds, span } = gameViewOf(mission, { name }, rules);
  const sceneMs = span?.startMs ?? STILL_CLOCK_MS;
  return {
    // A capture whose cockpit cannot be read could never be drawn.
    camera: path(0, posesAt(withCockpit(mission, viewer, rules), sceneMs, { rules, viewer })),
    clocks: { atmosphereSeconds: f32(atmosphereSeconds), skyMs: sceneMs, waterMs: sceneMs },
    view: viewer ? viewFields(viewer) : { viewer: 'none', ...viewFields(null, briefing?.(0)) },
  };
}

const momentName = (seconds: number): string => `briefing-${seconds}s`;

/** In each equal part of the briefing, of its least faded whole seconds, an earlier one or that nearest to its middle. */
function momentsOf(briefing: Briefing, rules: Rules, earlier: readonly string[]): number[] {
  const poseAt = briefingPath(briefing, rules['briefing-tangent']);
  const length = briefing.seconds / BRIEFING_MOMENTS;
  return Array.from({ length: BRIEFING_MOMENTS }).flatMap((_, part) => {
    const [first, end] = [part, part + 1].map((edge) => Math.ceil(edge * length));
    const offCentre = (second: number): number =>
      earlier.includes(momentName(second)) ? -1 : Math.abs(second - (part + 0.5) * length);
    const seconds = Array.from({ length: end - first }, (_, at) => first + at).sort(
      (a, b) => offCentre(a) - offCentre(b),
    );
    return largestBy(seconds, (second) => -poseAt(second).fade) ?? [];
  });
}
