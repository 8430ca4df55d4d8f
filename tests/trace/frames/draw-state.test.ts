import { describe, expect, test } from 'vitest';
import { formulaText } from '../../../src/frame/combiner.ts';
import { blendFactors } from '../../../src/frame/pipeline.ts';
import { filterModes } from '../../../src/frame/texture.ts';
import { description } from '../../generators/recorder.ts';
import { float, pointer } from '../../generators/trace-stream.ts';
import { causesOf, drawScene, frameOf } from '../recordings.ts';

const setTextures = (r, count) => {
  for (let stage = 0; stage < count; stage++) r.setTexture(stage, r.texture(1, 1, 8888, [stage]));
};

/** The draw that follows `script`, with two textures set. */
async function drawAfter(script) {
  const { frame, omissions } = await frameOf((r) => {
    setTextures(r, 2);
    script(r);
    drawScene(r);
  });
  expect(omissions).toEqual([]);
  return frame.draws[0];
}

const pipelineWith = async (states) => (await drawAfter((r) => r.render(states))).pipeline;

test("a new device has Direct3D's defaults", async () => {
  const { frame, omissions } = await frameOf((r) => {
    r.device = r.create('IDirect3D7::CreateDevice', [null, null, { pointer: r.backBuffer }, null], 3);
    setTextures(r, 2);
    drawScene(r);
  });
  const [{ pipeline, stages, combiner, view }] = frame.draws;
  expect(pipeline).toEqual({
    ...{ cull: 'counter-clockwise', specular: false, fog: false, alphaTest: null, zBias: 0, blend: 'opaque' },
    depth: { compare: 'less-equal', write: true },
  });
  expect(stages).toMatchObject([{ address: 'repeat', filter: { min: 'point', mag: 'point', mip: 'none' } }]);
  expect([formulaText(combiner), view.depthRange]).toEqual(['diffuse·texture0, alpha texture0.a', [0, 1]]);
  expect(causesOf({ omissions })).toEqual(['LIGHTING = 1']);
});

test.each([
  [1, 2, ['zero', 'one']],
  [3, 4, ['src', 'one-minus-src']],
  [5, 6, ['src-alpha', 'one-minus-src-alpha']],
  [7, 8, ['one', 'zero']],
  [9, 10, ['dst', 'one-minus-dst']],
  [13, 1, ['one-minus-src-alpha', 'src-alpha']],
])('blend factors %i and %i act only when blending is on', async (SRCBLEND, DESTBLEND, expected) => {
  expect(blendFactors((await pipelineWith({ ALPHABLENDENABLE: 1, SRCBLEND, DESTBLEND })).blend)).toEqual(expected);
  expect((await pipelineWith({ SRCBLEND, DESTBLEND })).blend).toBe('opaque');
});

test.each(
  ['never', 'less', 'equal', 'less-equal', 'greater', 'not-equal', 'greater-equal', 'always'].map((name, i) => [
    i + 1,
    name,
  ]),
)('comparison %i is %s', async (number, compare) => {
  const states = { ZFUNC: number, ZWRITEENABLE: 0, ALPHATESTENABLE: 1, ALPHAFUNC: number, ALPHAREF: 9 };
  expect(await pipelineWith(states)).toMatchObject({
    depth: { compare, write: false },
    alphaTest: { compare, reference: 9 },
  });
});

test.each([
  [{ CULLMODE: 1 }, { cull: 'none' }],
  [{ CULLMODE: 2 }, { cull: 'clockwise' }],
  [{ CULLMODE: 3 }, { cull: 'counter-clockwise' }],
  [
    { ZENABLE: 0, ZBIAS: 3 },
    { depth: null, zBias: 3 },
  ],
  [
    { FOGENABLE: 1, SPECULARENABLE: 1 },
    { fog: true, specular: true },
  ],
])('%o gives %o', async (states, expected) => expect(await pipelineWith(states)).toMatchObject(expected));

test('colours of state are 0xAARRGGBB', async () => {
  const { fogColor, textureFactor } = await drawAfter((r) =>
    r.render({ FOGCOLOR: 0xff010203, TEXTUREFACTOR: 0x80040506 }),
  );
  expect([fogColor, textureFactor]).toEqual([
    [1, 2, 3],
    [4, 5, 6, 128],
  ]);
});

test.each([
  [2, 'texture0'],
  [3, 'factor'],
  [4, 'factor·texture0'],
  [5, 'sat(2·factor·texture0)'],
  [7, 'sat(factor + texture0)'],
  [12, 'mix(factor, texture0, diffuse.a)'],
  [13, 'mix(factor, texture0, texture0.a)'],
])('operation %i on the texture and the factor is %s', async (COLOROP, color) => {
  const { combiner } = await drawAfter((r) => r.stage(0, { COLOROP, COLORARG2: 3, ALPHAOP: 1 }));
  expect(formulaText(combiner)).toBe(`${color}, alpha diffuse.a`);
});

test('stages end at the first that is off, and one without a texture passes its input on', async () => {
  const ended = await drawAfter((r) => r.stage(2, { COLOROP: 5, COLORARG1: 0 }));
  const untextured = await drawAfter((r) => r.setTexture(0, 0));
  expect([ended.stages.length, formulaText(ended.combiner)]).toEqual([1, 'diffuse·texture0, alpha texture0.a']);
  expect([untextured.stages, untextured.combiner]).toEqual([[], 'diffuse']);
});

test('ADDRESS sets both directions, and the filters count from 1', async () => {
  const states = { ADDRESS: 2, ADDRESSV: 3, MINFILTER: 2, MIPFILTER: 2 };
  const [{ address, addressV, filter }] = (await drawAfter((r) => r.stage(0, states))).stages;
  expect([address, addressV, filterModes(filter)]).toEqual([
    'mirror',
    'clamp',
    { min: 'linear', mag: 'point', mip: 'point' },
  ]);
});

describe('state blocks', () => {
  const record = (r, states) => {
    r.onDevice('BeginStateBlock');
    r.render(states);
    r.onDevice('EndStateBlock', [[7]]);
  };
  const apply = (r) => r.onDevice('ApplyStateBlock', [7]);

  test.each([
    ['are stored, not applied', (r) => record(r, { ZBIAS: 2 }), { zBias: 0 }],
    [
      'apply only what they hold',
      (r) => {
        record(r, { ZBIAS: 2 });
        r.render({ CULLMODE: 2 });
        apply(r);
      },
      { zBias: 2, cull: 'clockwise' },
    ],
    [
      'capture the states that they hold',
      (r) => {
        record(r, { ZBIAS: 2 });
        r.render({ ZBIAS: 4 });
        r.onDevice('CaptureStateBlock', [7]);
        r.render({ ZBIAS: 0 });
        apply(r);
      },
      { zBias: 4 },
    ],
    ...[
      [1, 'none', true],
      [2, 'clockwise', true],
      [3, 'none', false],
    ].map(([type, cull, write]) => [
      `of type ${type} hold all, the pixel or the vertex state`,
      (r) => {
        r.onDevice('CreateStateBlock', [type, [7]]);
        r.render({ CULLMODE: 2, ZWRITEENABLE: 0 });
        apply(r);
      },
      { cull, depth: { write } },
    ]),
  ])('%s', async (_, script, expected) => expect((await drawAfter(script)).pipeline).toMatchObject(expected));
});

test('a call that failed changes nothing', async () => {
  const failure = { result: { enum: 'HRESULT', value: -2147024809 } };
  expect((await drawAfter((r) => r.onDevice('SetRenderState', [47, 3], failure))).pipeline.zBias).toBe(0);
});

test('state lasts across frames, and an earlier draw keeps its own', async () => {
  const { frame } = await frameOf((r) => {
    r.render({ ZBIAS: 1 });
    r.flip();
    r.clear();
    drawScene(r);
    r.render({ ZBIAS: 2 });
    drawScene(r);
  });
  expect(frame.draws.map(({ pipeline }) => pipeline.zBias)).toEqual([1, 2]);
});

test('MultiplyTransform acts before the matrix that is there', async () => {
  const { world } = await drawAfter((r) => {
    r.transform(1, [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1]);
    r.transform(1, [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1], 'MultiplyTransform');
  });
  expect(world.slice(12)).toEqual([10, 0, 0, 1]);
});

test('a clip plane acts when its bit is set', async () => {
  const planeWith = async (CLIPPLANEENABLE) =>
    (
      await drawAfter((r) => {
        r.onDevice('SetClipPlane', [1, [0, 0, 1, -2].map(float)]);
        r.render({ CLIPPLANEENABLE });
      })
    ).view.clipPlane;
  expect([await planeWith(0), await planeWith(2)]).toEqual([null, [0, 0, 1, -2]]);
});

test.each([
  ['STENCILENABLE = 1', (r) => r.render({ STENCILENABLE: 1 })],
  ['FILLMODE = 2', (r) => r.render({ FILLMODE: 2 })],
  ['FOGTABLEMODE = 3', (r) => r.render({ FOGENABLE: 1, FOGTABLEMODE: 3 })],
  ['ZENABLE = 2', (r) => r.render({ ZENABLE: 2 })],
  ['SRCBLEND = 11', (r) => r.render({ ALPHABLENDENABLE: 1, SRCBLEND: 11 })],
  ['render state 17 = 2', (r) => r.onDevice('SetRenderState', [17, 2])],
  ['an unknown render state', (r) => r.onDevice('SetRenderState', [9999, 1])],
  ['an unknown render state', (r) => [1, 0].map((value) => r.onDevice('SetRenderState', [9999 + value, value]))],
  ['an unknown stage state', (r) => r.onDevice('SetTextureStageState', [0, 99, 0])],
  ['CLIPPING = 0', (r) => r.render({ CLIPPING: 0, CLIPPLANEENABLE: 1 })],
  ['a viewport with depths outside 0 to 1', (r) => r.viewport([0, 0, 16, 16], [-1, 1])],
  ...[
    [7, 1, 'SRCBLEND = 7'],
    [2, 8, 'DESTBLEND = 8'],
  ].map(([SRCBLEND, DESTBLEND, cause]) => [
    cause,
    (r) => {
      r.onSurface('GetSurfaceDesc', r.backBuffer, [description({ width: 16, height: 16, format: 8888 })]);
      r.render({ ALPHABLENDENABLE: 1, SRCBLEND, DESTBLEND });
    },
  ]),
  [
    'COLORKEYBLENDENABLE = 1',
    (r) => {
      const [source, surface] = [r.texture(1, 1, 565, [0]), r.surface({ width: 1, height: 1, format: 565 })];
      r.onSurface('SetColorKey', source, [8, [0]]);
      r.onDevice('Load', [pointer(surface), null, pointer(source), null, 0]);
      r.setTexture(0, surface);
      r.render({ COLORKEYBLENDENABLE: 1 });
    },
  ],
  ['a second clip plane', (r) => r.render({ CLIPPLANEENABLE: 3 })],
  ['COLOROP = 24', (r) => r.stage(0, { COLOROP: 24 })],
  ['COLORARG1 = 18', (r) => r.stage(0, { COLORARG1: 18 })],
  ['ADDRESSV = 4', (r) => r.stage(0, { ADDRESSV: 4 })],
  ['MINFILTER = 3', (r) => r.stage(0, { MINFILTER: 3 })],
  ['TEXCOORDINDEX', (r) => r.stage(0, { TEXCOORDINDEX: 0x20000 })],
  ['a third texture', (r) => [1, 2].map((stage) => r.stage(stage, { COLOROP: 4 }))],
  [
    'COLORKEYENABLE = 1',
    (r) => {
      const surface = r.texture(1, 1, 565, [0]);
      r.onSurface('SetColorKey', surface, [8, [0]]);
      r.setTexture(0, surface);
      r.render({ COLORKEYENABLE: 1 });
    },
  ],
])('a draw with %s is drawn without it, and counted by name', async (cause, script) => {
  const { frame, omissions } = await frameOf((r) => {
    setTextures(r, 3);
    script(r);
    drawScene(r);
    drawScene(r);
  });
  expect([frame.draws.length, omissions]).toEqual([2, [{ counter: 'recording_state_unsupported', cause, count: 2 }]]);
});

test('states that cannot show are not counted', () =>
  drawAfter((r) => r.render({ COLORKEYENABLE: 1, FOGTABLEMODE: 3, SRCBLEND: 11, DITHERENABLE: 1 })));

test('fog on vertices that have no specular colour to carry it is counted', async () => {
  const recorded = await frameOf((r) => {
    r.render({ FOGENABLE: 1 });
    r.onDevice('DrawPrimitive', [4, 2, Buffer.from(Float32Array.of(0, 0, 0, 0, 1, 0, 1, 0, 0).buffer), 3, 0]);
  });
  expect(causesOf(recorded)).toEqual(['fog without specular colours']);
});

test('the dump lists the draws that are not as the program made them', async () => {
  const { facts } = await frameOf((r) => {
    for (const STENCILENABLE of [0, 1, 0]) {
      r.render({ STENCILENABLE });
      drawScene(r);
    }
  });
  expect(facts.environment.recording.inexactDraws).toEqual([1]);
});
