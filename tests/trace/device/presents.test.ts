import { describe, expect, test } from 'vitest';
import { listFrames, readRecordedFrame } from '../../../src/trace/recording.ts';
import { CAPS, description, Recorder } from '../../generators/recorder.ts';
import { pointer } from '../../generators/trace-stream.ts';
import { causesOf, drawScene, saved } from '../recordings.ts';

const SURFACE_LOST = { result: { enum: 'HRESULT', value: 0x887601c2 | 0 } };
const CURSOR = [0, 0, 2, 2];

/** Two frames of two draws each. */
function twoFrames(r, { between = () => {}, present = () => r.flip() } = {}) {
  for (let frame = 0; frame < 2; frame++) {
    r.clear();
    drawScene(r);
    between();
    drawScene(r);
    r.onDevice('EndScene');
    present();
  }
  return saved(r);
}

async function listOf(path) {
  const { frames, warnings } = await listFrames(path);
  return [frames.map(({ width, height, draws }) => `${width}×${height}: ${draws}`), warnings];
}

const WHOLE = ['16×16: 2', '16×16: 2'];

test.each([
  ['a cursor', (r) => r.blt(r.primary, r.texture(2, 2, 565, [0, 0, 0, 0]), CURSOR)],
  ['what lay under a cursor', (r) => r.blt(r.primary, r.backBuffer, CURSOR, CURSOR)],
  [
    'a cursor by BltFast',
    (r) => r.onSurface('BltFast', r.primary, [0, 0, pointer(r.texture(1, 1, 565, [0])), null, 1]),
  ],
  ['a fill', (r) => r.onSurface('Blt', r.primary, [null, null, null, 0x400, null])],
])('%s on the screen ends no frame', async (_, paint) => {
  const r = new Recorder();
  const path = twoFrames(r, { between: () => paint(r), present: () => r.blt(r.primary, r.backBuffer) });
  expect(await listOf(path)).toEqual([WHOLE, []]);
  expect((await readRecordedFrame(path)).omissions).toEqual([]);
});

test('a scene that is drawn straight to the screen is a frame', async () => {
  const r = new Recorder();
  r.openDevice(r.surface({ width: 0, height: 0, caps: CAPS.primary | CAPS.target }));
  expect(await listOf(twoFrames(r, { present() {} }))).toEqual([WHOLE, []]);
});

describe('a present that fails', () => {
  const failFlip = (r) => r.onSurface('Flip', r.primary, [null, 1], SURFACE_LOST);
  const failBlt = (r) => r.onSurface('Blt', r.primary, [null, pointer(r.backBuffer), null, 0, null], SURFACE_LOST);

  test.each([failFlip, failBlt])('ends its frame all the same, with a warning', async (fail) => {
    const r = new Recorder();
    const path = twoFrames(r, { present: () => fail(r) });
    expect(await listOf(path)).toEqual([WHOLE, [expect.stringContaining('failed in 2 frames')]]);
    expect((await readRecordedFrame(path, { frame: 0 })).frame.draws).toHaveLength(2);
  });

  test('is nothing if the program tries again', async () => {
    const r = new Recorder();
    expect(await listOf(twoFrames(r, { present: () => [failFlip(r), r.flip()] }))).toEqual([WHOLE, []]);
  });
});

describe('a program that ends its last scene and does not show it', () => {
  test('gives one frame if it shows no other', async () =>
    expect(await listOf(twoFrames(new Recorder(), { present() {} }))).toEqual([
      ['16×16: 4'],
      [expect.stringMatching(/ends without showing .* taken for one frame/)],
    ]));

  test('is not said to have crashed', async () => {
    const r = new Recorder();
    let flips = 1;
    expect(await listOf(twoFrames(r, { present: () => flips-- > 0 && r.flip() }))).toEqual([
      ['16×16: 2'],
      [expect.stringMatching(/ends without showing .* left out/)],
    ]);
  });
});

describe('without SetDisplayMode, a frame has', () => {
  const inWindow = (setUp, present) => async () => {
    const r = new Recorder({ setsMode: false });
    const primary = r.surface({ width: 0, height: 0, caps: CAPS.primary | CAPS.flip | CAPS.target });
    const target = setUp(r, r.attached(primary, 4));
    const path = twoFrames(r, {
      present: () => (present ? present(r, primary, target) : r.onSurface('Flip', primary, [null, 1])),
    });
    expect(await listOf(path)).toEqual([['6×4: 2', '6×4: 2'], []]);
  };
  const offscreen = (width, height) => (r) => {
    const target = r.surface({ width, height, caps: CAPS.target });
    r.openDevice(target);
    r.viewport([0, 0, 6, 4]);
    return target;
  };

  test(
    'the size of the part of its target that is presented',
    inWindow(offscreen(64, 64), (r, primary, target) => r.blt(primary, target, [50, 50, 56, 54], [0, 0, 6, 4])),
  );

  test(
    'the size of what is copied to the back buffer',
    inWindow(offscreen(6, 4), (r, primary, target) => {
      r.blt(r.attached(primary, 4), target);
      r.onSurface('Flip', primary, [null, 1]);
    }),
  );

  test(
    'the size that the back buffer tells, also after the device is made',
    inWindow((r, back) => {
      r.openDevice(back);
      r.onSurface('GetSurfaceDesc', back, [description({ width: 6, height: 4, format: 'X888' })]);
    }),
  );

  test(
    'the size of the depth buffer',
    inWindow((r, back) => {
      r.onSurface('AddAttachedSurface', back, [
        pointer(r.surface({ width: 6, height: 4, format: 'depth16', caps: CAPS.depth })),
      ]);
      r.openDevice(back);
    }),
  );

  test('or else that of the viewport, which is counted', async () => {
    const r = new Recorder({ setsMode: false });
    r.openDevice(r.surface({ width: 0, height: 0, caps: CAPS.primary | CAPS.target }));
    r.viewport([1, 0, 5, 4]);
    const recorded = await readRecordedFrame(twoFrames(r, { present() {} }));
    expect([recorded.frame.width, recorded.frame.height]).toEqual([6, 4]);
    expect(causesOf(recorded)).toContainEqual(expect.stringContaining('taken from the viewport'));
  });
});

test.each([
  ['mirrored or blended copy to the screen', (r) => r.blt(r.primary, r.backBuffer, null, null, 0x8000)],
  [
    'stands for the one that is shown',
    (r) => r.blt(r.primary, r.surface({ width: 16, height: 16, caps: CAPS.target })),
  ],
])('a present that shows something else is counted: %s', async (cause, present) => {
  const r = new Recorder();
  const recorded = await readRecordedFrame(twoFrames(r, { present: () => present(r) }));
  expect(causesOf(recorded)).toEqual([expect.stringContaining(cause)]);
});
