import { expect, test } from 'vitest';
import { NIGHT_VISION } from '../../../src/game/draw/night-vision.ts';
import { openStill } from '../../../src/source/input.ts';
import { INSTALL, installCapture } from '../../support/cli.ts';
import { expectClose } from '../../support/close.ts';
import { captureAt, drawsOf, frameUnder, panel } from '../../support/tiny-game.ts';

test('bytes are rounded, end at 255 and keep their alpha; a material is not clamped', () => {
  expect(NIGHT_VISION.bytes([10, 20, 30, 77])).toEqual([0, 139, 0, 77]);
  expect(NIGHT_VISION.bytes([64, 64, 100])).toEqual([0, 255, 0]);
  expectClose(NIGHT_VISION.color([1, 1, 1]), [0, 6.93, 0], 1e-9);
});

test('the lighting floor is amplified too, and overflows into the specular colour', () => {
  const game = {
    models: { wall: { nodes: [{ batches: [panel()] }] } },
    objects: [{ model: 'wall', position: [9, 9, 2] }],
  };
  const dark = { ...game, materials: { PLAIN: { phases: [{ ambient: 0, diffuse: 0 }] } } };
  const [{ colors }] = drawsOf(frameUnder({ 'night-vision': 'on' }, dark, captureAt([9, 0, 2])), 'wall');
  // Without a sky the floor is 0.2, which becomes 1.386. Its knee is 1.0643, and 0.8 of the excess is 13 levels.
  expect([...colors.subarray(0, 7)]).toEqual([0, 255, 0, 255, 0, 13, 0]);
});

test.each(['2-models', '3-building', '4-terrain', '5-night', '6-rain'])(
  'in %s no vertex and no fog keeps any red or blue, and the draws are the same',
  async (name) => {
    const open = (rule) =>
      openStill(installCapture(`${name}.json`), { root: INSTALL, rules: { 'night-vision': rule } });
    const [day, night] = [(await open('off')).frame.draws, (await open('on')).frame.draws];
    const isGreen = ({ colors, fogColor }) =>
      !fogColor[0] && !fogColor[2] && !colors.some((byte, at) => byte && at % 2 === 0);
    expect(night.filter((draw) => !isGreen(draw)).map(({ label }) => label)).toEqual([]);
    expect(night.map(({ label }) => label)).toEqual(day.map(({ label }) => label));

    const isUnlit = ({ label }) => ['gradient', 'dome'].includes(label.part) || label.part.includes('(effect');
    const greenOf = ({ colors: [r, g, b] }) => Math.min(255, 2.31 * (r + g + b));
    expectClose(
      night.filter(isUnlit).map(({ colors }) => colors[1]),
      day.filter(isUnlit).map(greenOf),
      0.5,
    );
    expect(night.filter(({ combiner, colors }) => combiner === 'lightmap' && colors[5] > 0)).toEqual([]);
  },
);
