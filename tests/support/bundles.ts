import { writeBundle } from '../../src/frame/bundle.ts';
import { NO_FACTS } from '../../src/frame/dump.ts';
import { dumpOf } from '../../src/game/dump/dump.ts';
import { ABOVE_ZERO, frame, offscreen, rectangle, stage, state, WRITE } from '../gpu/scenes.ts';

export const bundleOf = (scene) => writeBundle(scene, dumpOf({ frame: scene, facts: NO_FACTS }, null));

export function labelled(pass, object, part = '', material = null) {
  return { pass, label: { object, part, material, materialPhase: null, sortKey: null, firstIndex: 0 } };
}

/**
 * 32×16. Draws 0 and 1 make a red reflection with a green left half. Draw 2 is grey ground, 3 water on the left half,
 * and 4 and 5 an oak on the right. The oak's trunk is hidden by the ground, and its crown has a texture of two levels.
 */
export function mirroredScene(oak = 'oak #1') {
  const corners = [0, 1, 3, 2].map((corner) => [corner & 1, corner >> 1]);
  const [left, right] = [rectangle(-1, 1, 0, -1, 0.4), rectangle(0.25, 0.5, 0.75, -0.5, 0.3)];
  const solid = state({ depth: WRITE });
  const water = { combiner: 'modulate', stages: [{ texture: 'offscreen', filter: 'point', address: 'clamp' }] };
  const leaves = stage(4, (x, y, level) => [40 * x, 200 - 100 * level, 40 * y, x + y > 0 ? 200 : 0], { levelCount: 2 });
  return frame(
    [
      { ...labelled('reflection', 'sky', 'dome'), target: 'offscreen', diffuse: [[255, 0, 0, 255]] },
      { ...labelled('reflection', oak, 'crown'), target: 'offscreen', diffuse: [[0, 255, 0, 255]], points: left },
      { ...labelled('opaque', 'terrain', 'cell', 'GRASS'), diffuse: [[90, 90, 90, 255]], pipeline: solid },
      { ...labelled('water', 'lake', 'surface', 'WATER'), ...water, points: left, uvs: corners, pipeline: solid },
      { ...labelled('transparent', oak, 'trunk', 'BARK'), points: right.map(([x, y]) => [x, y, 0.9]), pipeline: solid },
      {
        ...labelled('transparent', oak, 'crown', 'LEAF'),
        ...{ points: right, uvs: corners, combiner: 'modulate', stages: [leaves] },
        pipeline: state({ blend: 'alpha', depth: WRITE, alphaTest: ABOVE_ZERO }),
      },
    ],
    { width: 32, height: 16, ...offscreen(8) },
  );
}
