import { DEMO_MISSIONS } from '../missions.ts';
import { radar } from '../models/buildings.ts';
import { hero } from '../models/hero.ts';
import type { MissionPlan } from '../plan.ts';
import type { WaypointInput } from '../writers/briefing.ts';
import { BASE_LEVEL } from './valley-relief.ts';

/** In over the lake, half round the generator, a cut to the radar, and on to the hero. It has every kind of edge. */
const BRIEFING: readonly WaypointInput[] = [
  { eye: [720, 800, 46], target: [610, 600, 30], edge: 'spline', edgeSeconds: 4, fadePercent: 100, fadeSeconds: 1.5 },
  { eye: [655, 700, 34], target: [625, 580, 32], edge: 'spline', edgeSeconds: 3 },
  {
    eye: [630, 650, 48],
    target: [640, 586, 32],
    wait: 'flyaround',
    dwellSeconds: 4,
    orbitSeconds: 14,
    edge: 'jump',
    edgeSeconds: 1,
  },
  { eye: [700, 478, 44], target: [662, 504, 36], wait: 'stay', dwellSeconds: 2, edgeSeconds: 4 },
  { eye: [722, 523, 27], target: [735, 536, 24.5], wait: 'stay', dwellSeconds: 1, edgeSeconds: 1 },
];

/** The valley again, with what the game's own views need: a hero, a briefing, and a dish that turns. */
export function arrivalMission(valley: MissionPlan): MissionPlan {
  return {
    ...valley,
    path: DEMO_MISSIONS[3],
    placements: [
      { model: hero(), position: [735, 536, BASE_LEVEL], yaw: 1.55 },
      { model: radar(), position: [662, 504, BASE_LEVEL] },
      ...valley.placements,
    ],
    briefing: BRIEFING,
  };
}
