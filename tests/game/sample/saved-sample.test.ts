import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { hashOf } from '../../../src/core/hash.ts';
import { packagePath } from '../../../src/core/package-root.ts';
import { buildFrame } from '../../../src/game/draw/build-frame.ts';
import { diskFolder } from '../../../src/game/mission/game-folder.ts';
import { loadMission } from '../../../src/game/mission/mission.ts';
import { resolveRules } from '../../../src/game/rules.ts';
import { checkSampleFits, formatSample, parseSample } from '../../../src/game/sample/saved-sample.ts';
import { useRenderer } from '../../gpu/use-renderer.ts';
import { captureAt, sampleOf, tinyMission } from '../../support/tiny-game.ts';

const renderer = useRenderer();
const CAMERA = captureAt([200, 100, 10]);
const readBack = (sample) => parseSample(Buffer.from(formatSample(sample)), 'a.json');

test('a sample of release 0.1.0 replays to the very pixels that it drew there', async () => {
  const sample = parseSample(readFileSync(packagePath('tests', 'fixtures', 'stored', 'v1.sample.json')), 'v1');
  const folder = diskFolder(packagePath('tests', 'fixtures', 'install'));
  const mission = loadMission(folder, sample.mission.path, { rules: sample.rules });
  checkSampleFits(sample, mission, 'v1');
  const { picture, reflection } = await renderer().render(buildFrame(mission, sample).frame, { raster: 'exact' });
  // Both hashes are from the dump that 0.1.0 writes when it replays this file.
  expect([picture, reflection].map(({ pixels }) => hashOf(pixels))).toEqual(['b64ef55bf0283f49', '9c11a71564dc14a2']);
  expect(sample.rules).toMatchObject({ 'light-discs': 'off', 'lode-markers': 'off', 'indoor-weather': 'drawn' });
});

test('a sample records every rule, and reads back equal', () => {
  const rules = resolveRules({ build: 'en', water: 'plain' });
  const sample = sampleOf(tinyMission(), CAMERA, { rules });
  expect([sample.rules, readBack(sample)]).toEqual([rules, sample]);
});

test('a sample of a screen larger than any viewport reads back', () => {
  const screen = { width: 10_000, height: 9000 };
  expect(readBack(sampleOf(tinyMission(), { ...CAMERA, screen })).screen).toEqual(screen);
});

test('a sample that could not be read back is not written', () => {
  const sample = sampleOf(tinyMission(), CAMERA);
  expect(() => formatSample({ ...sample, clocks: { ...sample.clocks, skyMs: Infinity } })).toThrow(
    /cannot be saved: clocks.skyMs/,
  );
});

test('a value that no rule has is refused by file and rule', () => {
  const sample = sampleOf(tinyMission(), CAMERA);
  expect(() => readBack({ ...sample, rules: { water: 'wet' } })).toThrow(/^a.json: the rule water has no value "wet"/);
});

test('a mission is not sampled under other rules than it was loaded with', () => {
  const rules = resolveRules({ 'model-lod': 'size' });
  expect(() => sampleOf(tinyMission(), CAMERA, { rules })).toThrow(/loaded with model-lod=finest/);
  expect(sampleOf(tinyMission({}, { rules }), CAMERA).rules).toEqual(rules);
});

test('the nearest plane that a capture may have shows the ground, and a stored sample opens with any', async () => {
  const mission = tinyMission();
  const sampleAt = (near) => sampleOf(mission, captureAt([200, 100, 10], { width: 64, height: 48, near }));
  expect(readBack(sampleAt(2 ** -17)).camera.near).toBe(2 ** -17);
  const covered = async (near) => {
    const { depth } = await renderer().render(buildFrame(mission, readBack(sampleAt(near))).frame, { raster: 'exact' });
    return depth.filter((value) => value < 1).length;
  };
  expect(await covered(0.5)).toBeGreaterThan(1000);
  expect(await covered(Math.fround(0.001))).toBe(await covered(0.5));
});
