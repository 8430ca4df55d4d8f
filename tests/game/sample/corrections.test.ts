import { expect, test } from 'vitest';
import { correctCamera } from '../../../src/game/sample/corrections.ts';
import { openStill } from '../../../src/source/input.ts';
import { demoCapture } from '../../support/cli.ts';

const EAST = { eye: [1, 2, 3], forward: [1, 0, 0], right: [0, -1, 0], up: [0, 0, 1], near: 0.5, far: 700, fov: 1 };
const near = (vector) => vector.map((value) => expect.closeTo(value, 5));

test.each([
  ['right', [90, 0, 0], { forward: [0, -1, 0], up: [0, 0, 1] }],
  ['upwards', [0, 90, 0], { forward: [0, 0, 1], up: [-1, 0, 0] }],
  ['clockwise', [0, 0, 90], { forward: [1, 0, 0], up: [0, -1, 0] }],
])('a camera that looks east turns %s, and moves along the axes that it had', (_, turnCamera, { forward, up }) => {
  const camera = correctCamera(EAST, { turnCamera, moveCamera: [10, 20, 30], widenCamera: 90 });
  expect(camera).toMatchObject({ forward: near(forward), up: near(up), eye: [31, -8, 23] });
  expect(camera.fov).toBeCloseTo(1 + Math.PI / 2, 5);
});

test('a moved unit takes its shadow along', async () => {
  const shadowOf = async (moveObjects) => {
    const { frame } = await openStill(demoCapture('noon'), {
      demo: true,
      previewRoots: 9,
      hideObjects: ['6', '7'],
      moveObjects,
    });
    const { positions } = frame.draws.find(({ pass }) => pass === 'shadow');
    const ys = positions.filter((_, at) => at % 3 === 1);
    return (Math.min(...ys) + Math.max(...ys)) / 2;
  };
  const [before, after] = [await shadowOf([]), await shadowOf([{ object: '8', by: [0, -6, 0] }])];
  expect(after - before).toBeCloseTo(-6, 0);
});
