import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { type BatchInput, type MeshInput, mshStreams, writeMsh } from '../../../src/demo/writers/msh.ts';
import { rotationAbout } from '../../../src/demo/writers/msh-poses.ts';
import { writeNres } from '../../../src/demo/writers/nres.ts';
import { parseMesh } from '../../../src/game/formats/msh.ts';
import { byte, few, name, record, vector, word } from './arbitraries.ts';
import { expectRefusal, FILE, hex, joined, u16, u32, withPatch, withStream } from './bytes.ts';

const parse = (bytes: Uint8Array) => parseMesh(bytes, FILE);
const readBack = (mesh: MeshInput) => parse(writeMsh(mesh));
const TRIANGLE: BatchInput = { positions: [-1, 0, -1, 0, 0, 1, 1, 0, -1] };
const MOVING = [{ time: 0 }, { time: 2, translation: [4, 0, 0] }];
const STREAMS = mshStreams({ nodes: [{ batches: [TRIANGLE] }, { parent: 0, keys: MOVING }] });
const PLAIN = parse(writeNres(STREAMS));

describe('records', () => {
  test('a batch holds flags, material, lightmap, link, and its ranges of indices and vertices', () => {
    const streams = mshStreams({
      nodes: [{ batches: [{ positions: Array(3 * 104).fill(0), indices: Array(18).fill(3) }] }],
    });
    const batch = hex('08 01 00 00 05 FF 02 00 06 00 0C 00 00 00 04 00 64 00 00 00');
    expect(parse(withPatch(streams, 13, 0, batch)).batches).toEqual([
      { flags: 0x108, materialRow: 5, lightmapRow: null, link: 2, indexCount: 6, firstIndex: 12, baseVertex: 100 },
    ]);
  });

  test('the word after the batch flags is their high half, not the material', () => {
    expect(parse(withPatch(STREAMS, 13, 2, u16(3))).batches[0]).toMatchObject({ flags: 0x30000, materialRow: 0 });
  });

  test('a UV is an unsigned count of 1/1024', () => {
    expect([...parse(withPatch(STREAMS, 5, 0, u16(1024, 40960))).uvs.subarray(0, 2)]).toEqual([1, 40]);
  });

  test('a normal is three signed bytes over 127, clamped', () => {
    expect([...parse(withPatch(STREAMS, 4, 0, hex('7F 80 00 55'))).normals.subarray(0, 3)]).toEqual([1, -1, 0]);
  });

  test('a triangle carries the normal of its winding', () => {
    expect(PLAIN.triangles).toEqual([{ flags: 0, normal: [0, 1, 0] }]);
  });

  test('a quarter turn clockwise about Z is stored as w, x, y, z = 23170, 0, 0, 23170', () => {
    const { keys } = readBack({ nodes: [{ keys: [{ rotation: rotationAbout([0, 0, 1], -Math.PI / 2) }] }] });
    expect(keys[0].rotation).toEqual([23170 / 32767, 0, 0, 23170 / 32767]);
  });

  test('an animated node has one map word a frame, naming its last key so far', () => {
    expect(PLAIN.nodes).toMatchObject([
      { mapStart: null, lastKey: 0 },
      { mapStart: 0, lastKey: 2 },
    ]);
    expect([PLAIN.frameCount, ...PLAIN.frameMap]).toEqual([3, 1, 1, 2]);
  });

  test('only the intact slot at the finest level is a node’s slot', () => {
    const others = { 1: [TRIANGLE], 4: [TRIANGLE], 5: [TRIANGLE] };
    const { nodes } = readBack({ nodes: [{ otherSlots: others }, { batches: [TRIANGLE], otherSlots: others }] });
    expect(nodes.map(({ slot }) => slot)).toEqual([null, 3]);
  });

  test('the header’s sphere is in posed model space', () => {
    const { sphere } = readBack({
      nodes: [{}, { parent: 0, keys: [{ translation: [5, 6, 7] }], batches: [TRIANGLE] }],
    });
    expect(sphere).toEqual({ center: [5, 6, 7], radius: Math.fround(Math.SQRT2) });
  });

  test('path vertices come before the links of the path graph', () => {
    const waypoints = [{ position: [1, 2, 3], node: 4 }];
    const streams = mshStreams({ nodes: [{}], waypoints });
    const bytes = withStream(streams, 17, ({ data }) => ({ data: joined(data, new Uint8Array(40)), attr2: 1 }));
    expect(parse(bytes).pathVertices).toEqual(waypoints);
  });

  test('what is written is read back through slot, batch, index and base vertex', () => {
    const positions = fc.tuple(vector, vector, vector).map((points) => points.flat());
    const batch = record({ positions, material: byte, flags: word, lightmap: fc.nat(254), link: fc.nat(100) });
    const node = record({
      name: name(32),
      flags: word,
      batches: few(batch),
      keys: fc.tuple(record({ translation: vector })),
    });
    fc.assert(
      fc.property(few(node, 1), (nodes) => {
        const mesh = readBack({ nodes });
        const read = mesh.nodes.map(({ name, flags, slot, lastKey }) => {
          const { firstBatch, batchCount } = slot === null ? { firstBatch: 0, batchCount: 0 } : mesh.slots[slot];
          const batches = mesh.batches.slice(firstBatch, firstBatch + batchCount).map((found) => ({
            positions: [...mesh.indices.subarray(found.firstIndex, found.firstIndex + found.indexCount)].flatMap(
              (index) => [
                ...mesh.positions.subarray(3 * (found.baseVertex + index), 3 * (found.baseVertex + index + 1)),
              ],
            ),
            material: found.materialRow,
            flags: found.flags,
            lightmap: found.lightmapRow,
            link: found.link,
          }));
          return { name, flags, batches, keys: [{ translation: mesh.keys[lastKey].translation }] };
        });
        expect(read).toEqual(nodes);
      }),
    );
  });
});

describe('oddities of shipped meshes', () => {
  test('streams are found by type in any order and under any name, and unknown ones are ignored', () => {
    const shuffled = STREAMS.toReversed().map((stream) => ({ ...stream, name: 'same' }));
    expect(parse(writeNres([{ name: 'lights', type: 20, data: hex('01 02 03') }, ...shuffled]))).toEqual(PLAIN);
  });

  test('the test mesh with 24-byte nodes has no nodes and keeps the rest', () => {
    const mesh = parse(withStream(STREAMS, 1, () => ({ data: new Uint8Array(24).fill(0xee), attr3: 24 })));
    expect(mesh).toEqual({ ...PLAIN, nodes: [] });
  });

  test.each([4, 5, 7, 8, 9, 10, 15, 17])('stream %i may be missing', (type) => {
    expect(parse(withStream(STREAMS, type, () => undefined)).batches).toEqual(PLAIN.batches);
  });

  test('a still mesh has an empty frame map and one frame', () => {
    expect(readBack({ nodes: [{}] })).toMatchObject({ frameCount: 1, frameMap: { length: 0 }, pathVertices: [] });
  });

  test('a quaternion of zeros is kept', () => {
    expect(parse(withPatch(STREAMS, 8, 16, u16(0, 0, 0, 0))).keys[0].rotation).toEqual([0, 0, 0, 0]);
  });

  test('a descriptor may have wrong neighbours, garbage bits and a normal against its winding', () => {
    const { triangles } = parse(withPatch(STREAMS, 7, 0, u16(0x24, 900, 901, 902, 0, -32767, 0, 0xabcd)));
    expect(triangles).toEqual([{ flags: 0x24, normal: [0, -1, 0] }]);
  });

  test('vertex colours and lightmap UVs are noticed', () => {
    const coloured = writeNres([...STREAMS, { name: 'colours', type: 16, data: new Uint8Array(24) }]);
    const lightmapUvs = [1022 / 1024, 0, 0, 0, 0, 0.5];
    expect([PLAIN.hasVertexColors, parse(coloured).hasVertexColors, PLAIN.lightmapUvs]).toEqual([false, true, null]);
    expect(readBack({ nodes: [{ batches: [{ ...TRIANGLE, lightmap: 0, lightmapUvs }] }] }).lightmapUvs).toEqual(
      new Float32Array(lightmapUvs),
    );
  });
});

describe('refusals', () => {
  test.each([1, 2, 3, 6, 13])('no stream %i', (type) => {
    expectRefusal(() => parse(withStream(STREAMS, type, () => undefined)), RegExp(`no stream of type ${type}$`));
  });

  test.each([1, 2, 3, 4, 5, 6, 8, 13, 19])('stream %i with part of a record', (type) => {
    const bytes = withStream(STREAMS, type, ({ data }) => ({ data: joined(data, hex('00')) }));
    expectRefusal(() => parse(bytes), RegExp(`stream ${type} .* not a whole number`));
  });

  test.each<[string, number, number, Uint8Array, RegExp]>([
    ['a parent that does not come first', 1, 38 + 2, u16(1), /node 1 has parent 1/],
    ['a frame map run past its end', 1, 38 + 4, u16(1), /node 1: frame map word 1 to 3/],
    ['a missing key', 1, 6, u16(3), /node 0: key 3/],
    ['a missing slot, even at another level', 1, 10, u16(1), /node 0: slot 1/],
    ['a missing triangle', 2, 140, u16(1), /do not hold 2 whole/],
    ['a missing batch', 2, 140 + 6, u16(2), /slot 0: batch 0 to 1/],
    ['indices that make no whole triangle', 13, 8, u16(2), /batch 0 has 2 indices/],
    ['a missing index', 13, 10, u32(1), /batch 0: index 1 to 3/],
    ['a base vertex that takes an index out of range', 13, 16, u32(1), /batch 0: vertex 3/],
    ['an index out of range', 6, 0, u16(3), /batch 0: vertex 3/],
  ])('%s', (_, type, offset, patch, cause) =>
    expectRefusal(() => parse(withPatch(STREAMS, type, offset, patch)), cause),
  );

  test('fewer UVs than vertices', () => {
    expectRefusal(() => parse(withStream(STREAMS, 5, () => ({ data: u16(0, 0) }))), /1 records for 3 vertices/);
  });

  test('more path vertices than the stream holds', () => {
    const bytes = withStream(STREAMS, 17, () => ({ data: new Uint8Array(20), attr1: 2 ** 31 }));
    expectRefusal(() => parse(bytes), /stream 17 .* only 0 are left/);
  });
});
