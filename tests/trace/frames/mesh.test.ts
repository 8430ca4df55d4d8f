import { expect, test } from 'vitest';
import { indexBlob, packVertices } from '../../generators/recorder.ts';
import { pointer, struct } from '../../generators/trace-stream.ts';
import { causesOf, frameOf, TRIANGLE } from '../recordings.ts';

/** Vertex i lies at x = i, so that a triangle reads as its indices. */
const numbered = (count, first = 0) => Array.from({ length: count }, (_, i) => ({ at: [first + i, 0, 0] }));
const cornersOf = ({ frame }) =>
  frame.draws.map(({ indices, positions }) => Array.from(indices, (i) => positions[3 * i]));
const floats = (...values) => Buffer.from(Float32Array.from(values).buffer);

test.each([
  ['a list drops what is left over', 4, undefined, [0, 1, 2]],
  ['a strip reverses every second triangle', 5, undefined, [0, 1, 2, 2, 1, 3, 2, 3, 4]],
  ['a fan turns about its first vertex', 6, undefined, [0, 1, 2, 0, 2, 3, 0, 3, 4]],
  ['an indexed strip does so with its indices', 5, [4, 0, 3, 1], [4, 0, 3, 3, 0, 1]],
])('%s', async (_, primitive, indices, expected) =>
  expect(cornersOf(await frameOf((r) => r.draw(numbered(5), indices, primitive)))).toEqual([expected]),
);

test('the start vertex is added to each index, and a draw has the buffer of its moment', async () => {
  const recorded = await frameOf((r) => {
    const buffer = r.vertexBuffer(0xc2, 6);
    // Four draws of a half each: the last shares the buffer instead of copying from it.
    for (const first of [0, 10]) {
      r.fillBuffer(buffer, packVertices(numbered(6, first)).bytes);
      for (let i = 0; i < 3; i++) r.onDevice('DrawPrimitiveVB', [4, pointer(buffer), i, 3, 0]);
      r.onDevice('DrawIndexedPrimitiveVB', [4, pointer(buffer), 3, 3, indexBlob([2, 1, 0]), 3, 0]);
    }
  });
  const expected = [
    [0, 1, 2],
    [1, 2, 3],
    [2, 3, 4],
    [5, 4, 3],
  ];
  expect(cornersOf(recorded)).toEqual([...expected, ...expected.map((corners) => corners.map((i) => i + 10))]);
});

test('a normal and the unused word are stepped over, colours are B, G, R, A, and a stage reads the set that it names', async () => {
  const vertex = Buffer.concat([
    floats(1, 2, 3, 0, 0, 1, 9),
    Buffer.of(3, 2, 1, 4, 7, 6, 5, 8),
    floats(10, 11, 12, 13, 14, 15),
  ]);
  const { frame } = await frameOf((r) => {
    r.setTexture(0, r.texture(1, 1, 565, [0]));
    r.stage(0, { TEXCOORDINDEX: 2 });
    r.onDevice('DrawIndexedPrimitive', [4, 0x3f2, vertex, 1, indexBlob([0, 0, 0]), 3, 0]);
  });
  const [{ positions, colors, uvs }] = frame.draws;
  expect([[...positions], [...colors], [...uvs]]).toEqual([
    [1, 2, 3],
    [1, 2, 3, 4, 5, 6, 7, 8],
    [14, 15, 0, 0],
  ]);
});

test('a vertex without colours is white and takes no fog', async () => {
  const { frame } = await frameOf((r) => r.onDevice('DrawPrimitive', [4, 0x4, floats(...Array(12).fill(0.5)), 3, 0]));
  expect([...frame.draws[0].colors.subarray(0, 8), frame.draws[0].inverseW[0]]).toEqual([
    255, 255, 255, 255, 0, 0, 0, 255, 0.5,
  ]);
});

function drawStrided(r, colorStride) {
  const stream = (lpvData, dwStride) => struct('D3DDP_PTRSTRIDE', { lpvData, dwStride });
  const position = stream(floats(0, 0, 0, 9, 1, 0, 0, 9, 2, 0, 0), 16);
  const diffuse = stream(Buffer.of(0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3, 0), colorStride);
  r.onDevice('DrawPrimitiveStrided', [4, 0x42, [struct('STRIDED', { position, diffuse })], 3, 0]);
}

test('each strided stream has its own stride, and may end at its last value', async () => {
  const recorded = await frameOf((r) => drawStrided(r, 4));
  expect([cornersOf(recorded), [0, 8, 16].map((i) => recorded.frame.draws[0].colors[i])]).toEqual([
    [[0, 1, 2]],
    [1, 2, 3],
  ]);
});

test.each([
  ['points or lines', (r) => r.draw(TRIANGLE, undefined, 2)],
  ['stride 0', (r) => drawStrided(r, 0)],
  ['does not hold their vertices', (r) => r.onDevice('DrawPrimitiveVB', [4, pointer(r.vertexBuffer(2, 3)), 0, 3, 0])],
  ['does not hold their vertices', (r) => r.onDevice('DrawPrimitive', [4, 2, floats(1, 2, 3), 3, 0])],
  [
    'a matrix is not finite',
    (r) => {
      r.transform(2, Array(16).fill(NaN));
      r.draw(TRIANGLE);
    },
  ],
  [
    'ProcessVertices',
    (r) => {
      const buffer = r.vertexBuffer(0xc2, 3);
      r.fillBuffer(buffer, packVertices(numbered(3)).bytes);
      r.call('IDirect3DVertexBuffer7::ProcessVertices', [pointer(buffer)]);
      r.onDevice('DrawPrimitiveVB', [4, pointer(buffer), 0, 3, 0]);
    },
  ],
])('a draw is left out and counted: %s', async (cause, script) => {
  const { frame, omissions } = await frameOf(script);
  expect([frame.draws, omissions]).toEqual([
    [],
    [{ counter: 'recording_draw_skipped', cause: expect.stringContaining(cause), count: 1 }],
  ]);
});

test('a bad vertex costs only the triangles that use it', async () => {
  const recorded = await frameOf((r) => r.draw([...numbered(3), { at: [NaN, 0, 0] }], [0, 1, 3, 0, 1, 2, 0, 1, 4]));
  expect(cornersOf(recorded)).toEqual([[0, 1, 2]]);
  expect(causesOf(recorded)).toEqual(['a vertex is not finite', 'an index lies past the last vertex']);
});

test('a draw that names all of a buffer keeps only the vertices that it indexes', async () => {
  const { frame, omissions } = await frameOf((r) => {
    const { format, bytes } = packVertices([0, 1, 2].map((x) => ({ at: [x, 0, 0] })));
    const buffer = r.vertexBuffer(format, 60_000);
    r.fillBuffer(buffer, Buffer.concat([Buffer.alloc(20 * 1002), bytes], 20 * 60_000));
    r.onDevice('DrawIndexedPrimitiveVB', [
      4,
      pointer(buffer),
      2,
      1003,
      indexBlob([1002, 1000, 1001, 1000, 1001, 1003]),
      6,
      0,
    ]);
  });
  expect([...frame.draws[0].positions]).toEqual([2, 0, 0, 0, 0, 0, 1, 0, 0]);
  expect(omissions).toMatchObject([{ cause: 'an index lies past the last vertex', count: 1 }]);
});
