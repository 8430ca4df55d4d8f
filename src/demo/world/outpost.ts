import { lerp } from '../../core/math.ts';
import { LODE_MARKER } from '../art/effects.ts';
import { WATER } from '../art/ground.ts';
import { length, ramp, swell } from '../art/noise.ts';
import { LIGHT_DISC } from '../art/sprites.ts';
import { DEMO_MISSIONS } from '../missions.ts';
import { brazier, shelter, silo } from '../models/outpost.ts';
import type { MissionPlan, ModelPlan, Placement } from '../plan.ts';
import type { Catalogue } from './catalogue.ts';
import { groundMap } from './ground-map.ts';
import { groundMaterials, landMesh } from './land-mesh.ts';
import { createRelief } from './relief.ts';
import { onGround, scatter } from './scatter.ts';
import { ALPINE_COLOURS } from './valley.ts';
import { TEMPERATE_SKY } from './weather.ts';

const SIDE = 400;
const YARD = { x: 200, y: 215, height: 12 };

/** A shelter under a hill, with what the rules about rooms, light discs, lodes, tilt and model detail need to show. */
export function outpostMission(models: Catalogue): MissionPlan {
  const relief = createRelief({ side: SIDE, squares: 32, liquidLevel: 0, height });
  const at = (model: ModelPlan, x: number, y: number, yaw?: number): Placement => onGround(relief, model, x, y, yaw);
  const rover = { ...models.gunTank, name: 'rover', leansWithGround: true };
  const crate = { ...models.containers, name: 'loose_containers', leansWithGround: true };
  const [fire, store] = [brazier(), silo()];
  const fixed = [
    at(shelter(), YARD.x, YARD.y, 0),
    ...[
      [192, 190],
      [209, 183],
      [222, 162],
    ].map(([x, y]) => at(fire, x, y)),
    ...[0, 1, 2, 3, 4].map((i) => at(store, 170 - 6 * i, 160 + 11 * i * (i + 1))),
    at(crate, 243, 192, 0.5),
    ...scatter(relief, [
      [290, 270, 60, 14, [models.conifer]],
      [100, 290, 50, 10, [models.conifer]],
    ]),
  ];
  return {
    path: DEMO_MISSIONS[2],
    mapName: 'Outpost',
    land: () => landMesh(relief, { cellsAlongX: 4 }),
    groundMaterials: groundMaterials(
      'OUTPOST',
      groundMap({ name: 'OUTPOST.0', texels: 64, relief, colours: ALPINE_COLOURS }),
      WATER,
    ),
    sky: TEMPERATE_SKY,
    placements: [...fixed, at(rover, 236, 166, 0.3)],
    saved: [...fixed, at(rover, 200, 165, 2.2)],
    // The second lode lies too near the shelter to be marked.
    lodes: {
      positions: [
        [120, 262, 0],
        [215, 250, 0],
      ],
      marker: LODE_MARKER,
    },
    lightDisc: LIGHT_DISC,
  };
}

function height(x: number, y: number): number {
  const hill = 26 * ramp(x, 212, 290);
  const rim = 50 * ramp(length(x - SIDE / 2, y - SIDE / 2), 120, 210) * (0.5 + swell(x / 45, y / 45));
  return lerp(9 + 4 * swell(x / 30, y / 30) + hill + rim, YARD.height, ramp(length(x - YARD.x, y - YARD.y), 46, 30));
}
