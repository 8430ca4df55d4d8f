import { expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { checkFrame } from '../../src/frame/check-frame.ts';
import { clearDraw } from '../../src/frame/clear.ts';
import { draw, FLAT, frame, offscreen, solid, state } from '../gpu/scenes.ts';

const STAGE = solid(1, 2, 3, 4);
const BUMP = { ...STAGE, bumpMatrix: [1, 0, 0, 1] };
const withDraw = (changes, rest = {}) => frame([], { draws: [draw({}), { ...draw({}), ...changes }], ...rest });
const withTexture = (changes) => withDraw({ stages: [{ ...STAGE, texture: { ...STAGE.texture, ...changes } }] });

test('a sound frame passes', () => {
  const clear = clearDraw({ target: 'offscreen', pass: 'any name', rect: [0, 0, 4, 4], depth: 1 });
  const water = draw({ stages: [BUMP, { ...STAGE, texture: 'offscreen' }], combiner: 'bump-environment' });
  expect(() => checkFrame(frame([], { draws: [clear, water], ...offscreen(4) }), 'the frame')).not.toThrow();
});

test.each([
  [null, 'expected object'],
  [frame([], { width: 8193 }), 'width'],
  [frame([], { depthbits: 16 }), 'depthbits'],
  [frame([], offscreen(4096)), 'offscreen.width'],
  [withDraw({ positions: [0, 0, 0] }), 'draws.1.positions'],
  [withDraw({ fogColor: [0, 0, 256] }), 'draws.1.fogColor'],
  [withDraw({ pipeline: state({ zBias: 17 }) }), 'draws.1.pipeline.zBias'],
  [withDraw({ pipeline: state({ blend: ['one', 'two'] }) }), 'draws.1.pipeline.blend'],
  [withDraw({ combiner: [] }), 'draws.1.combiner'],
  [withDraw({ world: FLAT.clipFromWorld.with(0, Number.NaN) }), 'draws.1.world'],
  [withDraw({ world: FLAT.clipFromWorld.with(3, 1) }), 'draw 1: its world matrix is not affine'],
  [withDraw({ inverseW: new Float32Array(3) }), 'draw 1: its buffers hold different numbers of vertices'],
  [withDraw({ inverseW: Float32Array.of(1, 1, 1, Infinity) }), 'draw 1: its geometry is not finite'],
  [withDraw({ indices: Uint16Array.of(0, 1, 4) }), 'draw 1: its indices do not make triangles'],
  [withDraw({ view: { ...FLAT, depthRange: [0, 0.5] } }), 'draw 1: another view is also called "flat"'],
  [withDraw({ view: { ...FLAT, name: 'v', viewport: [1, 0, 64, 64] } }), 'draw 1: its viewport, 64×64 at 1,0, is not'],
  [withDraw({ target: 'offscreen' }), 'draw 1: the frame has no offscreen target'],
  [withDraw({ stages: [{ ...STAGE, texture: 'offscreen' }] }), 'draw 1: the frame has no offscreen target'],
  [withDraw({ target: 'offscreen', stages: [{ ...STAGE, texture: 'offscreen' }] }, offscreen(4)), 'that it draws to'],
  [withDraw({ combiner: 'detail', stages: [STAGE] }), 'draw 1: the combiner detail takes 2 textures'],
  [withDraw({ stages: [BUMP] }), 'draw 1: a bump map needs a stage after it'],
  [withDraw({ combiner: 'detail', stages: [BUMP, STAGE] }), 'draw 1: its combiner reads a bump map'],
  [withTexture({ levelCount: 2 }), 'more levels than its size allows'],
  [withTexture({ width: 2 }), 'holds 4 bytes, but its levels take 8'],
  [withTexture({ texels: new Uint8Array(4) }), 'does not match its hash'],
])('fault %# is refused by name', (faulty, message) => {
  expect(() => checkFrame(faulty, 'the frame')).toThrow(InputError);
  expect(() => checkFrame(faulty, 'the frame')).toThrow(new RegExp(`^the frame: .*${message}`));
});
