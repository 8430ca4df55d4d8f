import { InputError, withPlace } from '../../core/errors.ts';
import { decodeJson, formatRecord, validate } from '../../core/json.ts';
import { checkLimit } from '../../core/limits.ts';
import { foldCase } from '../formats/names.ts';
import { assertLoadedWith, type Mission } from '../mission/mission.ts';
import { recordedRules } from '../rules.ts';
import { type PendingSample, sampleSchema } from './sample-schema.ts';

/** Fills in what a sample of an earlier release lacks, so that it is drawn as that release drew it. */
export function parseSample(bytes: Uint8Array, fileName: string): PendingSample {
  const sample = validate(sampleSchema, decodeJson(bytes, fileName), fileName);
  return { ...sample, rules: withPlace(fileName, () => recordedRules(sample.rules)) };
}

/** The text of a sample's file. Refuses one that could not be read back, as when a game file holds absurd numbers. */
export function formatSample(sample: PendingSample): string {
  const what = 'the sample cannot be saved';
  validate(sampleSchema, sample, what);
  const text = formatRecord(sample);
  checkLimit('recordBytes', Buffer.byteLength(text), `${what}: its size in bytes`);
  return text;
}

/** A sample holds poses and phases but no geometry, so it means something only with the files it was taken from. */
export function checkSampleFits(sample: PendingSample, mission: Mission, fileName: string): void {
  const saveMismatch = saveMismatchOf(sample.mission.save, mission.save?.hash ?? null);
  if (saveMismatch) throw new InputError(`${fileName} was sampled ${saveMismatch}`);
  assertLoadedWith(mission, sample.rules);

  const sampled = sample.mission.files;
  const names = [...new Set([...Object.keys(sampled), ...Object.keys(mission.files)])];
  // A sample with neither markers nor discs needs none of their files, and release 0.1.0 never read them.
  const hasNeither = sample.rules['lode-markers'] === 'off' && sample.rules['light-discs'] === 'off';
  const unused = new Set(hasNeither ? mission.markerAndDiscFiles : []);
  const differing = names.filter((name) => sampled[name] !== mission.files[name] && !unused.has(name));
  // A changed file comes first: it may be why others were or were not read.
  const changedFile = differing.find((name) => sampled[name] && mission.files[name]) ?? differing.at(0);
  if (changedFile !== undefined) {
    const how = changeOf(sampled[changedFile], mission.files[changedFile]);
    const others = differing.length > 1 ? ` (and ${differing.length - 1} more)` : '';
    throw new InputError(`${fileName} was sampled from other game files: ${changedFile} ${how}${others}`);
  }
  const mismatch = mismatchOf(sample, mission);
  if (mismatch)
    throw new InputError(`${fileName}: ${mismatch}: does not fit its mission; the file was edited or damaged`);
}

function saveMismatchOf(sampledHash: string | null, presentHash: string | null): string | null {
  if (sampledHash === presentHash) return null;
  if (sampledHash === null) return 'without a saved game; leave out --save';
  return `with ${presentHash ? 'another' : 'a'} saved game (hash ${sampledHash}); give that file with --save`;
}

function changeOf(sampledHash: string | undefined, presentHash: string | undefined): string {
  if (!presentHash) return 'is missing';
  return sampledHash ? 'differs' : 'is new';
}

function mismatchOf(sample: PendingSample, mission: Mission): string | null {
  const shapeOf = (poses: Mission['initialPoses']): string =>
    JSON.stringify(poses.map((pose) => pose.map((nodes) => nodes.length)));
  if (shapeOf(sample.poses) !== shapeOf(mission.initialPoses)) return 'poses';
  if (sample.viewer && mission.objects[sample.viewer.object]?.name !== sample.viewer.name) return 'viewer';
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
