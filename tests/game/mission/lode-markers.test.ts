import { expect, test } from 'vitest';
import { boxAround } from '../../../src/core/geometry.ts';
import { resolveRules } from '../../../src/game/rules.ts';
import { checkSampleFits } from '../../../src/game/sample/saved-sample.ts';
import {
  captureAt,
  drawsOf,
  frameUnder,
  gridLand,
  panel,
  sampleOf,
  tinyMission,
  warningsBesideSky,
} from '../../support/tiny-game.ts';

const CAMERA = captureAt([200, 50, 30]);
const sprite = { kind: 'sprite', material: 'PLAIN', position: { from: [0, 0, 1] } };
const GAME = {
  land: gridLand({ heightAt: (x) => x / 10 }),
  lodes: [[200, 200, 999]],
  effects: { env_mineral: { scale: [1, 1, 5], commands: [sprite] }, lamp: { commands: [sprite] } },
  models: {
    hut: { class: 'FORT', nodes: [{ batches: [panel()] }] },
    post: { nodes: [{}], control: { onLoad: [{ action: 3, args: [0], effect: 'lamp' }] } },
  },
};
const markersOf = (game, rules = {}) => drawsOf(frameUnder(rules, { ...GAME, ...game }, CAMERA), 'lode #').length;

test("markers stand on the ground, or at 0 off the map, in their effect's scale, after the effects of objects", () => {
  const mission = tinyMission({
    ...GAME,
    lodes: [
      [200, 200, 999],
      [-50, 200, 999],
    ],
    objects: [{ model: 'post' }],
  });
  const { effects, coverage } = sampleOf(mission, CAMERA);
  const centreOf = ({ min, max }) => min.map((value, axis) => Math.round((value + max[axis]) / 2) + 0);
  expect(effects.map(({ object, positions }) => [object, ...centreOf(boxAround(positions))])).toEqual([
    ['post #0', 0, 0, 1],
    ['lode #0', 200, 200, 25],
    ['lode #1', -50, 200, 5],
  ]);
  expect(coverage.lode_marker_approx).toBe(2);
});

test.each([
  ['hut', [279.9, 200, 500], 0],
  ['hut', [280, 200, 0], 1],
  ['hut', [260, 260, 0], 1],
  ['post', [201, 200, 0], 1],
])('with a %s at %j a lode at (200, 200) has %i markers', (model, position, count) => {
  expect(markersOf({ objects: [{ model, position }] })).toBe(count);
});

test('lode-markers=off draws none', () => expect(markersOf({}, { 'lode-markers': 'off' })).toBe(0));

test('without the effect there is a warning and no marker', () => {
  const { warnings, lodeMarkers } = tinyMission({ ...GAME, effects: {} });
  expect([warningsBesideSky(warnings), lodeMarkers]).toEqual([[expect.stringContaining('env_mineral')], []]);
});

test("a sample depends on the marker's files only if it could show markers", () => {
  const [mission, changed] = [GAME, { ...GAME, effects: { env_mineral: { commands: [] } } }].map((game) =>
    tinyMission(game),
  );
  const check = (given) => () =>
    checkSampleFits(sampleOf(mission, CAMERA, { rules: resolveRules(given) }), changed, 'a');
  expect(check({})).toThrow(/env_mineral differs/);
  expect(check({ 'lode-markers': 'off', 'light-discs': 'off' })).not.toThrow();
});

test('at quality 0 the effects of nine switches neither draw nor shine, whatever the high bytes say', () => {
  const stopped = (quality) =>
    Array.from({ length: 20 }, (_, id) => id).filter((id) => {
      const mission = tinyMission({
        ...GAME,
        effects: { env_mineral: { switchId: 0x300 + id, commands: [sprite, { kind: 'light' }] } },
      });
      const { effects, lights, coverage } = sampleOf(mission, CAMERA, { rules: resolveRules({ quality }) });
      expect([effects.length, coverage.low_quality_approx]).toEqual([lights.length, 1]);
      return effects.length === 0;
    });
  expect([stopped('0'), stopped('1')]).toEqual([[0x00, 0x01, 0x06, 0x07, 0x0a, 0x0b, 0x0c, 0x0f, 0x10], []]);
});
