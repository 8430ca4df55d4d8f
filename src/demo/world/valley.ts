import { vec3 } from '../../core/math.ts';
import { WATER } from '../art/ground.ts';
import { DEMO_MISSIONS } from '../missions.ts';
import type { MissionPlan, Model, Placement } from '../plan.ts';
import type { Catalogue } from './catalogue.ts';
import { type GroundColours, groundMap } from './ground-map.ts';
import { groundMaterials, landMesh } from './land-mesh.ts';
import type { Relief } from './relief.ts';
import { type Clump, onGround, scatter } from './scatter.ts';
import { valleyRelief } from './valley-relief.ts';
import { TEMPERATE_SKY } from './weather.ts';

export const ALPINE_COLOURS: GroundColours = {
  lush: 0x4a7a2c,
  dry: 0x94a048,
  rock: 0x8c8680,
  stratum: 0xb09878,
  sand: 0xbca67c,
  shore: 0x6c6c54,
  summit: 0xf0f4f8,
};

/** A base on the south shore of a mountain lake. */
export function valleyMission(models: Catalogue): MissionPlan {
  const relief = valleyRelief();
  const wild = scatter(relief, clumps(models));
  const shaded = wild.filter(({ model }) => model.role === 'vegetation' && model !== models.bush);
  const surface = groundMap({ name: 'VALLEY.0', texels: 512, relief, colours: ALPINE_COLOURS, shaded });
  return {
    path: DEMO_MISSIONS[0],
    mapName: 'Valley',
    land: () => landMesh(relief, 8),
    groundMaterials: groundMaterials('VALLEY', surface, WATER),
    sky: TEMPERATE_SKY,
    placements: [...base(relief, models), ...wild],
  };
}

function base(relief: Relief, models: Catalogue): Placement[] {
  const at = (model: Model, x: number, y: number, yaw: number = 0, lift: number = 0): Placement => {
    const placement = onGround(relief, model, x, y, yaw);
    return { ...placement, position: vec3.add(placement.position, [0, 0, lift]) };
  };
  return [
    at(models.hall, 584, 530, 0.3),
    at(models.refinery, 528, 506, 0.5),
    at(models.generator, 662, 560, 0.3),
    at(models.landingPad, 656, 500, 0.3),
    at(models.habitat, 552, 574, -0.4),
    at(models.watchtower, 622, 716),
    at(models.flyer, 656, 500, 2.2, 9),
    at(models.walker, 632, 466, 3.5),
    at(models.gunTank, 613, 458, 3.6),
    at(models.rocketTank, 590, 482, 4.2),
    at(models.gunTank, 618, 520, 3.3),
    at(models.containers, 568, 486, 0.4),
    at(models.containers, 616, 548, 1.9),
    ...[0, 1, 2].map((row) => at(models.solarArray, 560 + 4 * row, 452 - 11 * row, 0.4)),
    at(models.lampPost, 606, 446, 1.9),
    at(models.lampPost, 625, 500, 0.5),
    at(models.lampPost, 556, 468, 3.3),
    at(models.lampPost, 626, 568, 1.8),
    at(models.lampPost, 612, 600, 1.6),
    at(models.lampPost, 580, 590, 3.1),
  ];
}

function clumps({ conifer, oak, maple, bush, boulder, crag }: Catalogue): Clump[] {
  const [firs, mixed, rocks] = [[conifer], [conifer, conifer, oak, oak, maple], [boulder, crag, bush]];
  return [
    [470, 560, 50, 22, firs],
    [470, 440, 45, 16, mixed],
    [500, 625, 32, 9, mixed],
    [735, 560, 42, 16, mixed],
    [780, 680, 55, 22, firs],
    [720, 850, 60, 20, firs],
    [560, 860, 55, 18, firs],
    [400, 770, 55, 16, firs],
    [560, 390, 40, 12, mixed],
    [700, 450, 26, 6, mixed],
    [690, 370, 45, 12, firs],
    [632, 724, 14, 2, firs],
    [660, 445, 18, 6, rocks],
    [590, 420, 18, 5, rocks],
    [660, 612, 26, 6, rocks],
    [570, 618, 24, 5, rocks],
    [622, 716, 34, 5, [boulder, crag]],
  ];
}
