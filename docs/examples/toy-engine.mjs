// Stands in for your engine: writes the draw list of a capture, with two bugs.
//   node toy-engine.mjs CAPTURE LIST
import { writeFileSync } from 'node:fs';
import { renderFrame } from 'fparkan-render';

const [capture, list] = process.argv.slice(2);
const { frame, dump } = await renderFrame({ capture, image: false });

const draws = frame.draws
  .filter(({ target, label }) => target === 'main' && !label.object.startsWith('boulder')) // The first bug.
  .map(({ view, world, positions, indices, pipeline, label }) => ({
    view: view.name,
    world: [...world],
    positions: [...positions],
    indices: [...indices],
    fog: pipeline.fog && label.object !== 'terrain', // The second bug.
  }));

const { width, height, eye, forward, up, fov, near, far } = dump.camera;
const camera = { eye, forward, up, fov, near, far };
writeFileSync(list, JSON.stringify({ schema: 'fparkan-draws-v1', width, height, camera, draws }));
