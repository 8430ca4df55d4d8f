import { AMBER_LEAVES, LEAVES } from '../art/plants.ts';
import { generator, habitat, landingPad, refinery, watchtower } from '../models/buildings.ts';
import { hall } from '../models/hall.ts';
import { boulder, broadleaf, bush, conifer, containers, lampPost, meadow, solarArray } from '../models/scenery.ts';
import { cannon, flyer, rocketPod, tank, turret, walker } from '../models/units.ts';
import type { ModelPlan } from '../plan.ts';

const BUILDERS = {
  hall,
  refinery,
  generator,
  watchtower,
  habitat,
  landingPad,
  lampPost,
  solarArray,
  containers,
  gunTank: () => tank(turret(cannon(8), 25)),
  rocketTank: () => tank(turret(rocketPod(30), -40)),
  walker: () => walker(turret(cannon(8), 25)),
  flyer: () => flyer(turret(cannon(0), 0)),
  conifer,
  oak: () => broadleaf('oak', LEAVES),
  maple: () => broadleaf('maple', AMBER_LEAVES),
  bush: () => bush(LEAVES),
  meadow,
  boulder: () => boulder(1),
  crag: () => boulder(2),
};

export type Catalogue = Readonly<Record<keyof typeof BUILDERS, ModelPlan>>;

/** Every model that a mission can place, built once. */
export function buildCatalogue(): Catalogue {
  return Object.fromEntries(Object.entries(BUILDERS).map(([key, build]) => [key, build()])) as Catalogue;
}
