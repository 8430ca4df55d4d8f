import { expect, test } from 'vitest';
import { buildCatalogue } from '../../src/demo/world/catalogue.ts';
import { parseCapture } from '../../src/game/camera/capture.ts';
import { buildFrame } from '../../src/game/draw/build-frame.ts';
import { memoryFolder } from '../../src/game/mission/game-folder.ts';
import { loadMission } from '../../src/game/mission/mission.ts';
import { timelineOf } from '../../src/game/sample/clocks.ts';
import { FrameLoop } from '../../src/game/sample/frame-loop.ts';
import { LARGE_MISSION, largeMissionCaptures, largeMissionFiles } from './large-mission.ts';
import { withFaces } from './subdivide.ts';

const mission = loadMission(memoryFolder(largeMissionFiles({ objectCount: 200, isHeavy: false })), LARGE_MISSION);

test('the benchmark’s mission has the size that its figures are quoted for', () => {
  const skins = Object.keys(mission.files).filter((name) => /skin\d+\.0$/i.test(name));
  expect([mission.counts.objects, skins.length, mission.warnings]).toEqual([200, 150, []]);
  expect(Math.round(mission.counts.terrainVertices / 1000)).toBe(11);
});

test('each of its captures differs, and sees water and many objects', () => {
  const files = largeMissionCaptures(3).map((capture) => JSON.stringify(capture));
  expect(new Set(files).size).toBe(3);
  for (const file of files) {
    const sample = new FrameLoop(
      mission,
      { capture: parseCapture(Buffer.from(file), 'large') },
      timelineOf({}),
      {},
    ).pending();
    expect.assert(sample);
    const { frame, facts } = buildFrame(mission, sample);
    expect(frame).toMatchObject({ width: 1280, height: 1024, offscreen: { width: 1024 } });
    expect(facts.visibleObjects.length).toBeGreaterThan(50);
  }
});

test('a model of the heavy mission has nearly the faces that it is asked for', () => {
  const facesOf = ({ nodes }) =>
    nodes.flatMap(({ shape = [], carries }) => [
      ...shape.map(({ indices }) => indices.length / 3),
      ...(carries ? facesOf(carries) : []),
    ]);
  const faces = facesOf(withFaces(buildCatalogue().gunTank, 1500)).reduce((sum, count) => sum + count);
  expect(Math.abs(faces - 1500)).toBeLessThan(50);
});
