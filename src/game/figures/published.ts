import { ascending } from '../../core/collections.ts';
import { transformPoint } from '../../core/math.ts';
import type { Edition } from '../editions.ts';
import type { Mission } from '../mission/mission.ts';
import {
  cell,
  checkFigure,
  type Figure,
  type FigureCheck,
  faces,
  foundation,
  grid,
  ground,
  map,
  mapOf,
  named,
  numbered,
  objects,
  placed,
  side,
  vertices,
  water,
} from './figure.ts';
import { briefing, startFov, viewFigures } from './views.ts';

const FACTORY = 'lplant01.dat';

const AUTODEMO: readonly Figure[] = [
  map('automap'),
  objects(8),
  ...numbered(0, 'w_m_wlk2.dat', [418.10318, 717.433, 3.0409389]),
  { what: 'parts of object 0', expected: 18, read: (mission) => mission.objects[0]?.partCount },
  ...numbered(1, 'w_s_wlk1.dat', [479.12396, 795.95337, 1.6228507]),
];

/** By the mission's folder. */
const MISSIONS: Readonly<Record<Edition, Readonly<Record<string, readonly Figure[]>>>> = {
  '2001 disc': { 'autodemo.00': AUTODEMO },
  'part 1': {
    'autodemo.00': AUTODEMO,
    'campaign/campaign.00/mission.01': [
      map('tut_1'),
      objects(33),
      briefing(25, 97.965),
      { what: 'buildings and units', expected: [2, 9], read: ({ counts }) => counts.objectsByKind.slice(0, 2) },
      { what: 'clans', expected: 4, read: ({ counts }) => counts.clans },
      {
        what: 'scaled objects',
        expected: 17,
        read: (mission) =>
          mission.objects.filter((object) => object.source.record?.scale.some((factor) => factor !== 1)).length,
      },
      ...named('tut1_p.dat', [433, 477.1, 14.1], 0.1, -1.639),
      {
        what: 'Z angles of the bridge halves',
        expected: [0.037, 3.1786],
        tolerance: 1e-3,
        read: (mission) =>
          placed(mission, 'm_bridge.dat')
            .map((half) => half.source.record?.angles[2] ?? 0)
            .sort(ascending),
      },
    ],
    'campaign/campaign.00/mission.02': [
      map('tut_2'),
      startFov(1.3),
      ...named(FACTORY, [392.42, 788.73, 151.75], 0.01, -0.0246),
      ...foundation('fr_b_plant', { rings: [20, 14], areas: [13_389, 19_249], contourCorners: 29, cutFaceCount: 13 }),
      ...foundation('fr_l_angar', { rings: [26, 12], areas: [2874, 6140], contourCorners: 24, cutFaceCount: 5 }),
      ...foundation('gener', { contourCorners: 40, lift: 0 }),
      {
        what: "the factory's load commands",
        expected: 55,
        read: (mission) => placed(mission, FACTORY)[0]?.components[0]?.control?.loadCommands.length,
      },
      {
        what: "the factory's path vertex 1",
        expected: [393.75, 854.91, 154.05],
        tolerance: 0.02,
        read(mission) {
          const factory = placed(mission, FACTORY)[0];
          const spot = factory?.components[0]?.mesh.pathVertices[1];
          const node = spot && mission.initialPoses[mission.objects.indexOf(factory)][0][spot.node];
          return node && transformPoint(node, spot.position);
        },
      },
      {
        what: 'cells pinned by buildings',
        expected: [54, 55, 56, 57, 70, 71, 72, 73, 86, 87, 113, 114, 115, 129, 130, 131, 146, 147, 183, 184, 199, 200],
        read: ({ terrain }) => terrain.cells.flatMap(({ pinned }, index) => (pinned ? [index] : [])),
      },
      ground(391.28, 740.08, false),
      ground(300, 556, true),
    ],
    'campaign/campaign.00/mission.04': [briefing(22, 68.1)],
    'single.01': [map('sc_3')],
    'campaign/campaign.02/mission.04': [map('km_6bis')],
  },
  'part 2': { 'campaign/campaign.00/mission.02': [objects(10)] },
};

const PART_1_MAPS: ReadonlyMap<string, readonly Figure[]> = new Map([
  ['automap', [vertices(3051), faces(3174), grid([8, 8]), side(1190.6976)]],
  ['prol', [vertices(11_125), faces(9234)]],
  ['tut_1', [vertices(8827), faces(8290), water(-1.7255)]],
  ['tut_2', [vertices(9456), faces(8996), grid([16, 16]), cell(106.0429), side(1696.69)]],
  ['tut_3', [vertices(9833), faces(8560)]],
  ['tut_4', [vertices(9022), faces(8612)]],
  ['sc_3', [vertices(5692), faces(4601), grid([8, 8]), cell(311.28), side(2490), water(54.9)]],
  ['11', [vertices(6458), grid([16, 16]), side(998)]],
  ['41', [cell(49.9), side(798)]],
  ['net_2_07', [side(3793)]],
]);

const MAPS: Readonly<Record<Edition, ReadonlyMap<string, readonly Figure[]>>> = {
  'part 1': PART_1_MAPS,
  // Its Tut_1 is another mesh.
  '2001 disc': new Map([...PART_1_MAPS].filter(([name]) => name !== 'tut_1')),
  'part 2': new Map(),
};

/** Empty for a mission and map that nobody has measured. */
export function checkKnownFigures(mission: Mission, edition: Edition): FigureCheck[] {
  const ofMission = Object.entries(MISSIONS[edition]).find(
    ([folder]) => mission.path === `missions/${folder}/data.tma`,
  )?.[1];
  const ofMap = MAPS[edition].get(mapOf(mission));
  const ofViews = edition === 'part 1' ? viewFigures(mission) : [];
  return [...(ofMission ?? []), ...(ofMap ?? []), ...ofViews].map((figure) => checkFigure(figure, mission));
}
