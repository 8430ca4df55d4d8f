import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { type CellInput, FaceKind, type LandInput, landStreams, writeLand } from '../../../src/demo/writers/land.ts';
import { writeNres } from '../../../src/demo/writers/nres.ts';
import { type LandFace, parseLand } from '../../../src/game/formats/land.ts';
import { few, record } from './arbitraries.ts';
import { expectRefusal, FILE, f32, hex, joined, u16, withPatch, withStream } from './bytes.ts';

const parse = (bytes: Uint8Array) => parseLand(bytes, FILE);
const positions = [10, 20, -5, 50, 20, 0, 50, 80, 0, 10, 80, 96];
const SOUTH = { vertices: [0, 1, 2] };
const NORTH = { vertices: [0, 2, 3], material: 2, overlay: 3 };
const LAND: LandInput = { positions, cells: [{ fine: [SOUTH, NORTH], coarse: [SOUTH] }] };
const STREAMS = landStreams(LAND);
const PLAIN = parse(writeLand(LAND));
const cellsOf = (count: number): CellInput[] => Array(count).fill({ fine: [SOUTH], coarse: [NORTH] });

describe('records', () => {
  test('the nine streams hold 28·V + 32·F + 174·C + 140 bytes', () => {
    expect(STREAMS.map(({ type }) => type)).toEqual([1, 2, 3, 4, 5, 18, 14, 11, 21]);
    expect(STREAMS.reduce((sum, { data }) => sum + data.length, 0)).toBe(28 * 4 + 32 * 3 + 174 + 140);
  });

  test('positions take no scale, and heights may be negative', () => {
    expect([...PLAIN.positions]).toEqual(positions);
  });

  test('both UV sets are unsigned counts of 1/1024', () => {
    expect([...parse(withPatch(STREAMS, 5, 0, u16(1024, 65024))).surfaceUvs.subarray(0, 2)]).toEqual([1, 63.5]);
    expect([...parse(withPatch(STREAMS, 18, 0, u16(1024, 65024))).detailUvs.subarray(0, 2)]).toEqual([1, 63.5]);
  });

  test('a normal is three signed bytes over 128', () => {
    expect([...parse(withPatch(STREAMS, 4, 0, hex('40 80 7F 55'))).normals.subarray(0, 3)]).toEqual([
      0.5,
      -1,
      127 / 128,
    ]);
  });

  test('a face holds its flags, two rows of one table, and absolute vertices', () => {
    expect(PLAIN.cells[0].fine).toEqual([
      { flags: 0x00100600, baseRow: 1, overlayRow: null, vertices: [0, 1, 2] },
      { flags: 0x00100604, baseRow: 2, overlayRow: 3, vertices: [0, 2, 3] },
    ]);
  });

  test('the grid starts at the least corner, has attr2 columns, and cells the size of the first', () => {
    const { grid } = parse(writeLand({ positions, cells: cellsOf(6), cellsAlongX: 2 }));
    expect(grid).toEqual({ columns: 2, rows: 3, origin: [10, 20], cellSize: [20, 20] });
  });

  test('every cell keeps its coarse level, although slot 255 means none', () => {
    const { cells } = parse(writeLand({ positions, cells: cellsOf(144), cellsAlongX: 12 }));
    expect(cells.map(({ coarse }) => coarse.length)).toEqual(Array(144).fill(1));
  });

  test('what is written is read back, each cell’s faces in runs of one material', () => {
    const corner = fc.nat(3);
    const flags = fc.constantFrom(...Object.values(FaceKind));
    const face = record({ vertices: fc.tuple(corner, corner, corner), material: fc.nat(2), flags });
    const inRuns = <Face extends { material: number }>(faces: Face[]) =>
      [...new Set(faces.map(({ material }) => material))].flatMap((row) =>
        faces.filter(({ material }) => material === row),
      );
    const asInput = ({ vertices, baseRow, flags }: LandFace) => ({ vertices, material: baseRow, flags });
    fc.assert(
      fc.property(few(record({ fine: few(face), coarse: few(face) }), 1), (cells) => {
        const read = parse(writeLand({ positions, cells })).cells;
        expect(read.map(({ fine, coarse }) => [fine.map(asInput), coarse.map(asInput)])).toEqual(
          cells.map(({ fine, coarse }) => [inRuns(fine), inRuns(coarse)]),
        );
      }),
    );
  });
});

describe('oddities of shipped maps', () => {
  test.each([0xffff, 0x00ff])('a coarse slot of %i is no coarse level', (slot) => {
    expect(parse(withPatch(STREAMS, 1, 10, u16(slot))).cells[0].coarse).toEqual([]);
  });

  test('without overlay alphas, they are 1', () => {
    const streams = landStreams({ ...LAND, overlayAlphas: [0, 0.25, 0.5, 1] });
    expect([...parse(writeNres(streams)).overlayAlphas]).toEqual([0, 0.25, 0.5, 1]);
    expect([...parse(withStream(streams, 14, () => undefined)).overlayAlphas]).toEqual([1, 1, 1, 1]);
  });

  test.each<[string, Uint8Array]>([
    ['stray draw-list bits', withPatch(STREAMS, 11, 2, hex('D8 7F'))],
    [
      'neighbours and a normal that contradict the face',
      withPatch(STREAMS, 21, 14, u16(900, 901, 902, 5, 5, -5, 0xffff)),
    ],
    ['any stride stored for the slots', withStream(STREAMS, 2, () => ({ attr3: 0 }))],
    ['box corners in another order', withPatch(STREAMS, 2, 0, f32(50, 80, 96))],
  ])('%s', (_, bytes) => expect(parse(bytes)).toEqual(PLAIN));
});

describe('refusals', () => {
  test.each([1, 2, 3, 4, 5, 11, 18, 21])('no stream %i', (type) => {
    expectRefusal(() => parse(withStream(STREAMS, type, () => undefined)), RegExp(`no stream of type ${type}$`));
  });

  test.each([1, 2, 3, 4, 5, 11, 14, 18, 21])('stream %i with part of a record', (type) => {
    const bytes = withStream(STREAMS, type, ({ data }) => ({ data: joined(data, hex('00')) }));
    expectRefusal(() => parse(bytes), RegExp(`stream ${type} .* not a whole number`));
  });

  test.each([4, 5, 14, 18])('stream %i with fewer records than there are vertices', (type) => {
    const bytes = withStream(STREAMS, type, ({ data }) => ({ data: data.subarray(4) }));
    expectRefusal(() => parse(bytes), /3 records for 4 vertices/);
  });

  test.each<[string, Uint8Array, RegExp]>([
    ['a missing vertex', withPatch(STREAMS, 21, 8, u16(4)), /stream 21 .* vertex 4 is out of range/],
    ['a missing face', withPatch(STREAMS, 11, 0, u16(3)), /stream 11 .* face 3 is out of range/],
    ['a slot past the draw list', withPatch(STREAMS, 2, 140 + 68, u16(3)), /slot 1: draw list entry 3/],
    ['a missing slot', withPatch(STREAMS, 1, 8, u16(2)), /slot 2 is out of range/],
    ['one slot used twice', withPatch(STREAMS, 1, 10, u16(0)), /cells share faces/],
    ['cells that fill no grid', withStream(STREAMS, 1, () => ({ attr2: 2 })), /1 cells do not make a grid of 2/],
    ['a grid with no column', withStream(STREAMS, 1, () => ({ attr2: 0 })), /grid of 0 columns/],
    ['a cell with no width', withPatch(STREAMS, 2, 140 + 20, f32(10)), /expected a finite, positive size/],
    ['a position that is not finite', withPatch(STREAMS, 3, 4, f32(Number.NaN)), /a position is not finite/],
  ])('%s', (_, bytes, cause) => expectRefusal(() => parse(bytes), cause));
});
