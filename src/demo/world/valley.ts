import { vec3 } from '../../core/math.ts';
import { WATER } from '../art/ground.ts';
import { DEMO_MISSIONS } from '../missions.ts';
import type { MissionPlan, ModelPlan, Placement } from '../plan.ts';
import type { Catalogue } from './catalogue.ts';
import { type GroundColours, groundMap } from './ground-map.ts';
import { groundMaterials, landMesh } from './land-mesh.ts';
import type { Relief } from './relief.ts';
import { type Clump, onGround, scatter } from './scatter.ts';
import { valleyRelief } from './valley-relief.ts';
import { TEMPERATE_SKY } from './weather.ts';

export const ALPINE_COLOURS: GroundColours = {
  lush: 0x46702e,
  dry: 0x909a4c,
  rock: 0x7c7c80,
  stratum: 0xa08c74,
  sand: 0xb8a47e,
  shore: 0x7c7458,
  summit: 0xf4f8ff,
};

/** Level ground near the tracks, as x and y. */
const MEADOWS = [
  [718, 560],
  [717, 578],
  [674, 572],
  [678, 558],
  [662, 570],
  [714, 514],
  [694, 512],
  [728, 506],
];

/** A base on the south shore of a mountain lake. */
export function valleyMission(models: Catalogue): MissionPlan {
  const relief = valleyRelief();
  const wild = scatter(relief, clumps(models));
  const { conifer, oak, maple } = models;
  const built = base(relief, models);
  const shaded = [...built, ...wild].filter(({ model }) => model.footprint || [conifer, oak, maple].includes(model));
  const surface = groundMap({ name: 'VALLEY.0', texels: 512, relief, colours: ALPINE_COLOURS, shaded });
  return {
    path: DEMO_MISSIONS[0],
    mapName: 'Valley',
    land: () => landMesh(relief, { cellsAlongX: 8, coarseRim: true }),
    groundMaterials: groundMaterials('VALLEY', surface, WATER),
    sky: TEMPERATE_SKY,
    placements: [...built, ...wild],
  };
}

function base(relief: Relief, models: Catalogue): Placement[] {
  const at = (model: ModelPlan, x: number, y: number, yaw: number = 0, lift: number = 0): Placement => {
    const placement = onGround(relief, model, x, y, yaw);
    return { ...placement, position: vec3.add(placement.position, [0, 0, lift]) };
  };
  return [
    at(models.hall, 604, 518, 1.15),
    at(models.refinery, 526, 556, 1.25),
    at(models.generator, 640, 586, 0.7),
    at(models.landingPad, 680, 464, 0.3),
    at(models.habitat, 574, 580, 1.2),
    at(models.watchtower, 590, 690, 0.4),
    at(models.flyer, 664, 592, -2.3, 41),
    at(models.flyer, 680, 464, -1, 1.2),
    at(models.walker, 696, 555, -1),
    at(models.gunTank, 702, 574, -0.95),
    at(models.rocketTank, 686, 537, -2.3),
    at(models.gunTank, 640, 566, -1.2),
    at(models.containers, 602, 560, 0.9),
    at(models.containers, 562, 482, 1.3),
    ...[0, 1, 2].map((row) => at(models.solarArray, 636 - 3 * row, 466 - 11 * row, 0.5)),
    at(models.lampPost, 716, 520, 3),
    at(models.lampPost, 646, 534, 2.2),
    at(models.lampPost, 680, 584, -1.5),
    at(models.lampPost, 606, 592, 2.8),
    at(models.lampPost, 556, 596, 3.1),
    at(models.lampPost, 602, 680, -2.3),
    ...MEADOWS.map(([x, y], i) => at(models.meadow, x, y, i)),
  ];
}

function clumps({ conifer, oak, maple, bush, boulder, crag }: Catalogue): Clump[] {
  const [firs, mixed, rocks] = [[conifer], [conifer, conifer, oak, oak, maple], [boulder, crag, bush]];
  return [
    [455, 590, 48, 22, firs],
    [470, 480, 55, 20, firs],
    [505, 618, 22, 7, mixed],
    [590, 440, 45, 16, mixed],
    [790, 590, 30, 9, mixed],
    [830, 720, 50, 16, firs],
    [745, 850, 55, 20, firs],
    [530, 850, 55, 20, firs],
    [395, 730, 70, 20, firs],
    [770, 440, 45, 14, mixed],
    [690, 400, 36, 10, firs],
    [574, 690, 8, 2, firs],
    [704, 604, 14, 4, rocks],
    [716, 486, 16, 5, rocks],
    [668, 598, 10, 2, [bush]],
    [590, 690, 30, 6, [boulder, crag]],
  ];
}
