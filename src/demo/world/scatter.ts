import { length, randomStream } from '../art/noise.ts';
import type { ModelPlan, Placement } from '../plan.ts';
import { type Relief, valueAt } from './relief.ts';

export function onGround(relief: Relief, model: ModelPlan, x: number, y: number, yaw: number = 0): Placement {
  return { model, position: [x, y, valueAt(relief, relief.heights, x, y)], yaw };
}

/** `count` of the models, picked at random, within `radius` of a point. */
export type Clump = readonly [x: number, y: number, radius: number, count: number, models: readonly ModelPlan[]];

const TRIES_PER_OBJECT = 12;
const SPACING = 6.5;

/**
 * Plants and rocks keep out of the liquid and off steep ground, plants off the tracks too. What finds no room is left
 * out.
 */
export function scatter(relief: Relief, clumps: readonly Clump[]): Placement[] {
  return clumps.flatMap(([centreX, centreY, radius, count, models]) => {
    // Each clump has its own stream, so that changing one moves no other.
    const random = randomStream(1000 * centreX + centreY);
    const placed: Placement[] = [];
    for (let tries = TRIES_PER_OBJECT * count; tries > 0 && placed.length < count; tries--) {
      const [dx, dy] = [random(-radius, radius), random(-radius, radius)];
      const [x, y, model] = [centreX + dx, centreY + dy, models[Math.floor(random(0, models.length))]];
      const placement = {
        ...onGround(relief, model, x, y, random(0, 2 * Math.PI)),
        scale: random(model.role === 'rock' ? 0.35 : 0.7, 1.25),
      };
      const sand = model.role === 'rock' ? 0 : valueAt(relief, relief.sand, x, y);
      const suits = placement.position[2] > relief.liquidLevel - 1 && sand + valueAt(relief, relief.rock, x, y) < 0.4;
      const hasRoom = placed.every(({ position }) => length(position[0] - x, position[1] - y) > SPACING);
      if (length(dx, dy) < radius && suits && hasRoom) placed.push(placement);
    }
    return placed;
  });
}
