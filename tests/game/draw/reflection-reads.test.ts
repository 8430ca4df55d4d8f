import fc from 'fast-check';
import { expect, test } from 'vitest';
import { demoFiles } from '../../../src/demo/game.ts';
import { buildFrame } from '../../../src/game/draw/build-frame.ts';
import { dumpDifferences } from '../../../src/game/dump/differences.ts';
import { dumpOf } from '../../../src/game/dump/dump.ts';
import { memoryFolder } from '../../../src/game/mission/game-folder.ts';
import { loadMission } from '../../../src/game/mission/mission.ts';
import { listMissions } from '../../../src/game/mission/mission-paths.ts';
import { RULES, resolveRules } from '../../../src/game/rules.ts';
import { stillSample } from '../../../src/game/sample/frame-loop.ts';
import { targetHashes } from '../../../src/gpu/rendered.ts';
import { useRenderer } from '../../gpu/use-renderer.ts';
import { captureAt } from '../../support/tiny-game.ts';

const renderer = useRenderer();
const folder = memoryFolder(demoFiles());
/** One with a lake, and one with lava. */
const missions = listMissions(folder)
  .map((path) => loadMission(folder, path, { rules: resolveRules({}) }))
  .filter(({ terrain }) => terrain.waterBox);

const between = (low, high) => fc.noBias(fc.integer({ min: 0, max: 1000 })).map((n) => low + ((high - low) * n) / 1000);
const anyValue = (name) => fc.constantFrom(...RULES[name].values);

const moments = fc.record({
  mission: fc.nat(missions.length - 1),
  /** In shares of the water's box. */
  place: fc.tuple(between(-0.2, 1.2), between(-0.2, 1.2)),
  height: fc.oneof(between(0.01, 3), between(3, 120)),
  turn: between(-1.2, 1.2),
  pitch: between(-1.2, 0.2),
  fov: between(0.2, 2.4),
  size: fc.constantFrom([160, 120], [33, 97], [200, 16], [3, 2]),
  screen: fc.constantFrom(null, { width: 512, height: 512 }),
  waterMs: fc.nat(10_000),
  raster: fc.constantFrom('exact', 'hardware'),
  rules: fc.record({
    water: fc.oneof({ arbitrary: fc.constant('bump'), weight: 5 }, { arbitrary: anyValue('water'), weight: 1 }),
    ...Object.fromEntries(['build', 'water-filter', 'reflection-clip'].map((name) => [name, anyValue(name)])),
  }),
});

function framesAt({ mission: index, place, height, turn, pitch, fov, size, screen, waterMs, rules }) {
  const mission = missions[index];
  const { min, max } = mission.terrain.waterBox;
  const [x, y] = place.map((share, axis) => min[axis] + share * (max[axis] - min[axis]));
  const yaw = turn + Math.atan2((min[1] + max[1]) / 2 - y, (min[0] + max[0]) / 2 - x);
  const lens = { yaw, pitch, fov, width: size[0], height: size[1], clocks: { waterMs } };
  const capture = { ...captureAt([x, y, max[2] + height], lens), screen };
  const sample = stillSample(mission, { capture }, { rules: resolveRules(rules) });
  return ['whole', 'read'].map((extent) => buildFrame(mission, sample, sample.size, extent));
}

test('leaving out what no water reads changes no pixel and no depth, and is no difference between the dumps', async () => {
  const [leftOut, numRuns] = [[], Math.ceil(fc.readConfigureGlobal().numRuns / 4)];
  await fc.assert(
    fc.asyncProperty(moments, async (moment) => {
      const { raster } = moment;
      const dumps = [];
      for (const described of framesAt(moment)) {
        dumps.push(dumpOf(described, targetHashes(await renderer().render(described.frame, { raster }), raster)));
      }
      const [whole, read] = dumps;
      expect([read.targets.color, read.targets.depth]).toEqual([whole.targets.color, whole.targets.depth]);
      expect([...dumpDifferences(whole, read).summary, ...dumpDifferences(read, whole).summary]).toEqual([]);
      leftOut.push(whole.draws.length - read.draws.length);
    }),
    { numRuns, endOnFailure: true },
  );
  expect(leftOut.filter((count) => count > 0).length).toBeGreaterThan(numRuns / 3);
}, 600_000);

const OVER_THE_LAKE = { mission: 0, place: [0.5, 0.5], height: 20, turn: 0, pitch: -0.3, fov: 1.3, size: [160, 120] };
const [whole, read] = framesAt({ ...OVER_THE_LAKE, screen: null, waterMs: 0, rules: {} }).map((each) =>
  dumpOf(each, { raster: 'exact', color: 'a', depth: 'b', reflection: each.facts.reflection ?? 'whole' }),
);

test('beside a whole reflection, a change to a draw that both hold is still found', () => {
  const index = read.draws.findIndex(({ target, source }) => target === 'offscreen' && source.object === 'terrain');
  const changed = { ...read, draws: read.draws.with(index, { ...read.draws[index], fogColor: [1, 2, 3] }) };
  const { details, changesFrame } = dumpDifferences(whole, changed);
  expect([changesFrame, details]).toEqual([true, [expect.stringMatching(`^draw ${index}, .* reflection: fog colour`)]]);
});

test('a draw that the whole reflection lacks is found, and so is another picture with no listed cause', () => {
  const { source } = read.draws.find(({ target, source }) => target === 'offscreen' && source.object === 'terrain');
  const draws = whole.draws.filter((draw) => draw.target === 'main' || draw.source.part !== source.part);
  expect(dumpDifferences({ ...whole, draws }, read).details).toEqual([expect.stringMatching(/reflection: added$/)]);
  expect(dumpDifferences(whole, { ...read, targets: { ...read.targets, color: 'c' } }).changesFrame).toBe(true);
});
