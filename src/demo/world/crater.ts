import { lerp } from '../../core/math.ts';
import { LAVA } from '../art/ground.ts';
import { length, ramp, swell } from '../art/noise.ts';
import { DEMO_MISSIONS } from '../missions.ts';
import type { MissionPlan } from '../plan.ts';
import { FaceKind } from '../writers/land.ts';
import type { Catalogue } from './catalogue.ts';
import { groundMap } from './ground-map.ts';
import { groundMaterials, landMesh } from './land-mesh.ts';
import { createRelief } from './relief.ts';
import { onGround, scatter } from './scatter.ts';
import { VOLCANIC_SKY } from './weather.ts';

const SIDE = 400;
const CENTRE = SIDE / 2;

/** A map has one liquid, so lava needs a mission of its own: a generator on an island in a crater. */
export function craterMission(models: Catalogue): MissionPlan {
  const relief = createRelief({ side: SIDE, squares: 32, liquidLevel: 10, height });
  const colours = {
    lush: 0x403838,
    dry: 0x585050,
    rock: 0x504848,
    stratum: 0x785040,
    sand: 0x583028,
    shore: 0xff7020,
    summit: 0x504848,
  };
  return {
    path: DEMO_MISSIONS[1],
    mapName: 'Crater',
    land: () => landMesh(relief, { cellsAlongX: 4, liquidFlags: FaceKind.Lava }),
    groundMaterials: groundMaterials('CRATER', groundMap({ name: 'CRATER.0', texels: 128, relief, colours }), LAVA),
    sky: VOLCANIC_SKY,
    placements: [
      onGround(relief, models.generator, CENTRE, CENTRE),
      ...scatter(relief, [[CENTRE, CENTRE, 130, 16, [models.boulder, models.crag]]]),
    ],
  };
}

function height(x: number, y: number): number {
  const radius = length(x - CENTRE, y - CENTRE);
  const bent = radius + 36 * (swell(x / 50, y / 50) - 0.5);
  const bowl = 4 + 12 * ramp(bent, 70, 105) + ramp(bent, 115, 190) * (25 + 45 * swell(x / 38, y / 38));
  return lerp(bowl, 14, ramp(radius, 44, 28));
}
