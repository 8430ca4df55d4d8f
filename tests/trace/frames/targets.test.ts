import { describe, expect, test } from 'vitest';
import { IDENTITY } from '../../../src/core/math.ts';
import { readRecordedFrame } from '../../../src/trace/recording.ts';
import { CAPS, Recorder } from '../../generators/recorder.ts';
import { pointer, struct } from '../../generators/trace-stream.ts';
import { useRenderer } from '../../gpu/use-renderer.ts';
import { causesOf, drawScene, frameOf, PERSPECTIVE, quad, saved, TRIANGLE } from '../recordings.ts';

const renderer = useRenderer();
const [RED, GREEN, BLUE] = [0xffff0000, 0xff00ff00, 0xff0000ff];
const LETTERS = { '255,0,0': 'r', '0,255,0': 'g', '0,0,255': 'b', '0,0,0': '.', '255,255,255': 'w' };
const SCREEN = { width: 4, height: 2 };

/** The picture in letters, row by row. */
async function pictureOf({ frame }) {
  const { pixels } = (await renderer().render(frame, { raster: 'exact' })).picture;
  const letters = Array.from(
    { length: pixels.length / 4 },
    (_, i) => LETTERS[pixels.subarray(4 * i, 4 * i + 3).join()] ?? '?',
  );
  return letters.join('').match(/..../g).join(' ');
}

const paint = (r, rect, color, z) => r.draw(quad(rect, color, z), undefined, 5);
const drawTo = (r, surface) => r.onDevice('SetRenderTarget', [pointer(surface), 0]);

test.each([
  [
    'a clear keeps to the viewport',
    (r) => {
      r.viewport([1, 0, 2, 1]);
      r.clear(RED);
      r.draw(TRIANGLE);
    },
    '.rr. ....',
  ],
  [
    'and to its rectangles',
    (r) => {
      r.onDevice('Clear', [1, [struct('D3DRECT', { x1: 2, y1: 1, x2: 9, y2: 9 })], 1, BLUE, 0, 0]);
      r.draw(TRIANGLE);
    },
    '.... ..bb',
  ],
  [
    'a list of no rectangles clears nothing',
    (r) => {
      paint(r, [0, 0, 1, 1], RED);
      r.onDevice('Clear', [0, [], 1, BLUE, 0, 0]);
    },
    'r... ....',
  ],
  [
    'without a depth buffer nothing is tested',
    (r) => {
      r.onSurface('DeleteAttachedSurface', r.backBuffer, [0, pointer(r.depthBuffer)]);
      paint(r, [0, 0, 2, 1], RED, 0.1);
      paint(r, [1, 0, 2, 1], GREEN, 0.9);
    },
    'rgg. ....',
  ],
  [
    'a device that is made without a depth buffer starts with the test off',
    (r) => {
      const target = r.surface({ ...SCREEN, caps: CAPS.target });
      r.openDevice(target);
      drawTo(r, r.backBuffer);
      paint(r, [0, 0, 2, 1], RED, 0.1);
      paint(r, [1, 0, 2, 1], GREEN, 0.9);
    },
    'rgg. ....',
  ],
  [
    'projected vertices are pixels of the whole target',
    (r) => {
      r.viewport([2, 0, 2, 2]);
      paint(r, [0, 0, 3, 1], RED);
    },
    '..r. ....',
  ],
  [
    'a clear of depth in mid-frame keeps the colours',
    (r) => {
      paint(r, [0, 0, 2, 2], RED, 0.1);
      r.clear(0, 2);
      paint(r, [1, 0, 2, 1], GREEN, 0.9);
    },
    'rgg. rr..',
  ],
  [
    'a Blt that fills is a clear',
    (r) => {
      const fill = (surface, flag, dwFillColor) =>
        r.onSurface('Blt', surface, [null, null, null, flag, [struct('DDBLTFX', { dwFillColor })]]);
      fill(r.backBuffer, 0x400, BLUE);
      fill(r.depthBuffer, 0x2000000, 0x800000);
      paint(r, [0, 0, 1, 1], RED, 0.4);
      paint(r, [1, 0, 1, 1], RED, 0.6);
    },
    'rbbb bbbb',
  ],
  [
    'a viewport that overhangs the target keeps its scale',
    (r) => {
      r.viewport([0, 0, 8, 4]);
      r.draw(
        [
          [-2, 2],
          [-0.4, 2],
          [-2, 0.7],
          [-0.4, 0.7],
        ].map((xy) => ({ at: [...xy, 0.5], diffuse: RED })),
        undefined,
        5,
      );
    },
    'rrr. ....',
  ],
  [
    'a picture that is copied whole to the back buffer is the frame',
    (r) => {
      const target = r.surface({ ...SCREEN, caps: CAPS.target });
      drawTo(r, target);
      r.clear(BLUE);
      paint(r, [0, 0, 1, 1], RED);
      r.blt(r.backBuffer, target);
      drawTo(r, r.backBuffer);
      paint(r, [3, 1, 1, 1], GREEN);
    },
    'rbbb bbbg',
  ],
])('%s', async (_, script, expected) => {
  const recorded = await frameOf(script, SCREEN);
  expect([await pictureOf(recorded), recorded.omissions]).toEqual([expected, []]);
});

describe('a picture is read as a texture', () => {
  const SIDE = { width: 2, height: 2 };
  const drawPicture = (r, x = 0) => {
    r.viewport([x, 0, 2, 2]);
    r.clear(BLUE);
    paint(r, [x, 0, 1, 1], RED);
  };
  const show = (r, texture) => {
    drawTo(r, r.backBuffer);
    r.viewport([0, 0, 4, 2]);
    r.clear(GREEN);
    r.setTexture(0, texture);
    paint(r, [0, 0, 2, 2]);
    r.setTexture(0, 0);
  };
  const drawnTexture = (r) => {
    const texture = r.surface({ ...SIDE, caps: CAPS.texture | CAPS.target });
    drawTo(r, texture);
    drawPicture(r);
    return texture;
  };

  test.each([
    ['that was drawn to', drawnTexture, 'rgb888'],
    [
      'that was drawn to in the frame before',
      (r) => {
        const texture = drawnTexture(r);
        r.flip();
        return texture;
      },
      'rgb888',
    ],
    [
      'that was copied from a target, which was then drawn over',
      (r) => {
        const [target, texture] = [r.surface({ ...SIDE, caps: CAPS.target }), r.surface({ ...SIDE, format: 565 })];
        drawTo(r, target);
        drawPicture(r);
        r.blt(texture, target);
        r.clear();
        return texture;
      },
      'rgb565',
    ],
    [
      'that was copied from a part of the back buffer',
      (r) => {
        const texture = r.surface({ ...SIDE, format: 565 });
        drawPicture(r, 2);
        r.blt(texture, r.backBuffer, null, [2, 0, 4, 2]);
        return texture;
      },
      'rgb565',
    ],
    ...[false, true].map((isTextureFirst) => [
      `that GDI copied from the last viewport, with the context of the ${isTextureFirst ? 'texture' : 'target'} first`,
      (r) => {
        const texture = r.surface({ ...SIDE, format: 565 });
        drawPicture(r, 2);
        r.withContexts(isTextureFirst ? [texture, r.backBuffer] : [r.backBuffer, texture]);
        return texture;
      },
      'rgb565',
    ]),
  ])('%s', async (_, make, colorFormat) => {
    const recorded = await frameOf((r) => show(r, make(r)), SCREEN);
    expect([await pictureOf(recorded), recorded.omissions]).toEqual(['rbgg bbgg', []]);
    expect(recorded.frame.offscreen).toEqual({ ...SIDE, colorFormat });
  });

  test.each([
    ['without its alpha', { format: 8888 }],
    ['holds no texels for them', { caps: CAPS.texture | CAPS.target | CAPS.mipChain }],
  ])('and what it loses is counted: %s', async (cause, options) => {
    const recorded = await frameOf((r) => {
      const texture = r.surface({ ...SIDE, caps: CAPS.texture | CAPS.target, ...options });
      drawTo(r, texture);
      drawPicture(r);
      r.stage(0, { MIPFILTER: 2 });
      show(r, texture);
    }, SCREEN);
    expect(causesOf(recorded)).toEqual([expect.stringContaining(cause)]);
  });

  test('but not through contexts that are open one after the other', async () => {
    const recorded = await frameOf((r) => {
      const texture = r.surface({ ...SIDE, format: 565 });
      drawPicture(r);
      for (const surface of [r.backBuffer, texture]) r.withContexts([surface]);
      show(r, texture);
    }, SCREEN);
    expect(recorded.facts.coverage).toEqual({ recording_call_unsupported: 1, recording_texture_unreadable: 1 });
  });

  test('but a second one is counted', async () => {
    const recorded = await frameOf((r) => {
      const [first, second] = [drawnTexture(r), drawnTexture(r)];
      show(r, first);
      r.setTexture(0, second);
      paint(r, [2, 0, 2, 2]);
    }, SCREEN);
    expect([await pictureOf(recorded), causesOf(recorded)]).toEqual([
      'rbww bbww',
      [expect.stringContaining('second render target')],
    ]);
  });
});

test.each([
  ['pixels written straight', (r) => r.upload(r.backBuffer, Buffer.alloc(4), 64, [0, 0, 1, 1])],
  ['a picture copied onto', (r) => r.blt(r.backBuffer, r.texture(1, 1, 565, [0]), [0, 0, 1, 1])],
  ['GetDC', (r) => r.withContexts([r.backBuffer])],
])('a call that is not reproduced is counted: %s', async (cause, script) => {
  const { omissions } = await frameOf((r) => {
    drawScene(r);
    script(r);
  });
  expect(omissions).toEqual([
    { counter: 'recording_call_unsupported', cause: expect.stringContaining(cause), count: 1 },
  ]);
});

test('a target that is not cleared is counted, unless a draw paints all of it', async () => {
  const causesAfter = async (script) => {
    const recorder = new Recorder();
    script(recorder);
    drawScene(recorder);
    recorder.flip();
    return causesOf(await readRecordedFrame(saved(recorder)));
  };
  expect(await causesAfter(() => {})).toEqual([
    expect.stringContaining('not cleared'),
    expect.stringContaining('depth is not cleared'),
  ]);
  expect(
    await causesAfter((r) => {
      r.clear(0, 2);
      paint(r, [0, 0, 16, 16], RED, 1);
    }),
  ).toEqual([]);
});

test('a screen of 16 bits is drawn so, and counted as an approximation', async () => {
  const { frame, observations, facts } = await frameOf(
    (r) => {
      r.render({ DITHERENABLE: 1 });
      drawScene(r);
    },
    {
      bits: 16,
      depth: 'depth16',
    },
  );
  expect([frame.colorFormat, frame.depthBits, facts.coverage]).toEqual([
    'rgb565-dithered',
    16,
    { recording_target_approx: 1 },
  ]);
  expect(observations).toMatchObject({
    targetBits: 16,
    depthBits: 16,
    isDithered: true,
    offscreen: null,
    bumpMap: null,
  });
});

test('flat draws are named by their place, and the rest by their depths and window', async () => {
  const { frame } = await frameOf((r) => {
    const inDepths = (depths, rect = [0, 0, 16, 16]) => {
      r.viewport(rect, depths);
      drawScene(r);
      r.viewport([0, 0, 16, 16]);
    };
    const flat = (z) => paint(r, [0, 0, 1, 1], RED, z);
    flat();
    inDepths([1, 1]);
    inDepths([0.1, 0.99]);
    flat();
    inDepths([0.1, 0.99]);
    flat(0.999);
    inDepths([0, 0.1]);
    flat();
    inDepths([0.1, 0.99], [0, 0, 4, 4]);
  });
  const passes = ['background', 'sky', 'scene', 'overlay', 'scene', 'sky', 'cockpit', 'hud', 'hud'];
  expect(frame.draws.map(({ pass }) => pass)).toEqual(passes);
});

describe('the camera is not guessed', () => {
  const moved = IDENTITY.with(14, 1);
  const projected = TRIANGLE.map(({ at: [x, y, z] }) => ({ at: [8 + x, 8 + y, 0.5, 1 / z] }));

  test.each([
    ['already projected', moved, PERSPECTIVE, [0.1, 0.99], projected],
    ['depth range', moved, PERSPECTIVE, [0, 1], TRIANGLE],
    ['is the identity', IDENTITY, PERSPECTIVE, [0.1, 0.99], TRIANGLE],
    ['scales or shears', moved.with(0, 2), PERSPECTIVE, [0.1, 0.99], TRIANGLE],
    ["not of the game's form", moved, PERSPECTIVE.with(8, 0.3), [0.1, 0.99], TRIANGLE],
  ])('%s', async (reason, view, projection, depths, vertices) => {
    const { camera, facts, whyNoCamera, warnings } = await frameOf((r) => {
      r.transform(2, view);
      r.transform(3, projection);
      r.viewport([0, 0, 16, 16], depths);
      r.draw(vertices);
    });
    expect([camera, facts.camera, whyNoCamera, warnings]).toEqual([null, null, expect.stringContaining(reason), []]);
  });
});
