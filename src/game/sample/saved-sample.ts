import { InputError } from '../../core/errors.ts';
import { decodeJson, validate } from '../../core/json.ts';
import { foldCase } from '../formats/names.ts';
import type { Mission } from '../mission/mission.ts';
import { type PendingSample, sampleSchema } from './sample-schema.ts';

export function parseSample(bytes: Uint8Array, fileName: string): PendingSample {
  return validate(sampleSchema, decodeJson(bytes, fileName), fileName);
}

/** A sample holds poses and phases but no geometry, so it means something only with the files it was taken from. */
export function checkSampleFits(sample: PendingSample, mission: Mission, fileName: string): void {
  const sampled = sample.mission.files;
  const names = [...new Set([...Object.keys(sampled), ...Object.keys(mission.files)])];
  const differing = names.filter((name) => sampled[name] !== mission.files[name]);
  // A changed file comes first: it may be why others were or were not read.
  const culprit = differing.find((name) => sampled[name] && mission.files[name]) ?? differing.at(0);
  if (culprit !== undefined) {
    const how = changeOf(sampled[culprit], mission.files[culprit]);
    const others = differing.length > 1 ? ` (and ${differing.length - 1} more)` : '';
    throw new InputError(`${fileName} was sampled from other game files: ${culprit} ${how}${others}`);
  }
  const misfit = misfitOf(sample, mission);
  if (misfit) throw new InputError(`${fileName}: ${misfit}: does not fit its mission; the file was edited or damaged`);
}

function changeOf(sampledHash: string | undefined, presentHash: string | undefined): string {
  if (!presentHash) return 'is missing';
  return sampledHash ? 'differs' : 'is new';
}

function misfitOf(sample: PendingSample, mission: Mission): string | null {
  const shapeOf = (poses: Mission['initialPoses']): string =>
    JSON.stringify(poses.map((pose) => pose.map((nodes) => nodes.length)));
  if (shapeOf(sample.poses) !== shapeOf(mission.initialPoses)) return 'poses';
  if (mission.materialUses.some(({ key }) => !sample.worldMaterials[key])) return 'worldMaterials';
  if (sample.skyMaterials.length !== (mission.sky?.materials.length ?? 0)) return 'skyMaterials';
  const materials = [
    ...Object.values(sample.worldMaterials),
    ...sample.skyMaterials,
    ...[...sample.effects, ...sample.lightning].map((range) => range.material),
  ];
  const unknown = materials.find(({ material, phase }) => !mission.materials.get(foldCase(material))?.phases[phase]);
  return unknown ? `phase ${unknown.phase} of material "${unknown.material}"` : null;
}
