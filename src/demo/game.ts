import { packGame } from './pack.ts';
import { arrivalMission } from './world/arrival.ts';
import { buildCatalogue } from './world/catalogue.ts';
import { craterMission } from './world/crater.ts';
import { outpostMission } from './world/outpost.ts';
import { valleyMission } from './world/valley.ts';

/** The built-in game as a folder: each file's path from its root, and a function that makes the bytes. */
export function demoFiles(): ReadonlyMap<string, () => Uint8Array> {
  const models = buildCatalogue();
  const valley = valleyMission(models);
  return packGame([valley, craterMission(models), outpostMission(models), arrivalMission(valley)]);
}
