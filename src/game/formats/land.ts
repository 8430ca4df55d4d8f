import { type Box, boxAround } from '../../core/geometry.ts';
import type { Vec3 } from '../../core/math.ts';
import type { ByteReader } from './byte-reader.ts';
import { openStreams, readNormals, readPositions, readUvs, type Stream, vertexWords } from './streams.ts';

const StreamType = {
  Cells: 1,
  Slots: 2,
  Positions: 3,
  Normals: 4,
  SurfaceUvs: 5,
  DrawList: 11,
  OverlayAlphas: 14,
  DetailUvs: 18,
  Faces: 21,
} as const;

const NO_OVERLAY = 0xff;
const NO_COARSE_SLOT = [0xffff, 0x00ff];

export const FaceFlag = {
  TwoSided: 0x8,
  LetsSunThrough: 0x20,
  Detail: 0x400,
  LiquidBed: 0x2000,
  LiquidSurface: 0x20000,
  NoSmallShadows: 0x200000,
} as const;

export interface LandFace {
  readonly flags: number;
  /** Both are rows of `Land1.wea`. */
  readonly baseRow: number;
  readonly overlayRow: number | null;
  readonly vertices: readonly number[];
}

/** The file holds the ground twice. Each list is in drawing order, and `coarse` may be empty. */
interface LandCell {
  readonly fine: readonly LandFace[];
  readonly coarse: readonly LandFace[];
}

export interface LandGrid {
  readonly columns: number;
  readonly rows: number;
  /** x and y. */
  readonly origin: readonly number[];
  readonly cellSize: readonly number[];
}

export interface Land {
  readonly grid: LandGrid;
  /** Cell (x, y) is at `x · rows + y`. */
  readonly cells: readonly LandCell[];
  readonly positions: Float32Array;
  readonly normals: Float32Array;
  readonly surfaceUvs: Float32Array;
  readonly detailUvs: Float32Array;
  readonly overlayAlphas: Float32Array;
}

interface LandSlot extends Box {
  readonly first: number;
  readonly count: number;
}

export function parseLand(bytes: Uint8Array, where: string): Land {
  const streams = openStreams(bytes, where);
  const positionStream = streams.required(StreamType.Positions);
  const positions = readPositions(positionStream);
  const notFinite = positions.findIndex((value) => !Number.isFinite(value));
  if (notFinite >= 0) throw positionStream.reader.error('a position is not finite', 4 * notFinite);
  const vertexCount = positions.length / 3;

  const faces = readFaces(streams.required(StreamType.Faces).reader, vertexCount);
  const drawList = readDrawList(streams.required(StreamType.DrawList).reader, faces);
  const slotReader = streams.required(StreamType.Slots).reader;
  const corners = slotReader.repeat(8, () => slotReader.vec3());
  slotReader.skip(44);
  const slots = slotReader.records(68, (index) => readSlot(slotReader, index, drawList.length));

  const cellStream = streams.required(StreamType.Cells);
  const cellSlots = readCellSlots(cellStream.reader, slots, drawList.length);
  const facesOf = (slot: LandSlot | null): LandFace[] =>
    slot ? drawList.slice(slot.first, slot.first + slot.count) : [];
  const alphas = streams.optional(StreamType.OverlayAlphas);
  return {
    grid: gridOf(cellStream, cellSlots, corners),
    cells: cellSlots.map(({ fine, coarse }) => ({ fine: facesOf(fine), coarse: facesOf(coarse) })),
    positions,
    normals: readNormals(streams.required(StreamType.Normals), vertexCount, 128),
    surfaceUvs: readUvs(streams.required(StreamType.SurfaceUvs), vertexCount),
    detailUvs: readUvs(streams.required(StreamType.DetailUvs), vertexCount),
    overlayAlphas: alphas ? new Float32Array(vertexWords(alphas, vertexCount)) : new Float32Array(vertexCount).fill(1),
  };
}

function readFaces(reader: ByteReader, vertexCount: number): LandFace[] {
  return reader.records(28, () => {
    const flags = reader.u32();
    const baseRow = reader.u8();
    const overlayRow = reader.u8();
    reader.skip(2);
    const vertices = [reader.u16(), reader.u16(), reader.u16()];
    reader.expectRange('vertex', Math.max(...vertices), 1, vertexCount);
    return { flags, baseRow, overlayRow: overlayRow === NO_OVERLAY ? null : overlayRow, vertices };
  });
}

function readDrawList(reader: ByteReader, faces: readonly LandFace[]): LandFace[] {
  return reader.records(4, () => {
    const face = reader.u16();
    reader.expectRange('face', face, 1, faces.length);
    return faces[face];
  });
}

function readSlot(reader: ByteReader, index: number, drawListLength: number): LandSlot {
  const first = reader.u16();
  const count = reader.u16();
  reader.expectRange(`slot ${index}: draw list entry`, first, count, drawListLength);
  reader.skip(4);
  return { first, count, min: reader.vec3(), max: reader.vec3() };
}

interface CellSlots {
  readonly fine: LandSlot;
  readonly coarse: LandSlot | null;
}

function readCellSlots(reader: ByteReader, slots: readonly LandSlot[], drawListLength: number): CellSlots[] {
  let listed = 0;
  const slotAt = (index: number): LandSlot => {
    reader.expectRange('slot', index, 1, slots.length);
    listed += slots[index].count;
    if (listed > drawListLength) throw reader.error('cells share faces; each face belongs to one slot');
    return slots[index];
  };
  return reader.records(38, () => {
    reader.skip(8);
    const fine = slotAt(reader.u16());
    const coarse = reader.u16();
    return { fine, coarse: NO_COARSE_SLOT.includes(coarse) ? null : slotAt(coarse) };
  });
}

function gridOf({ entry, reader }: Stream, cells: readonly CellSlots[], corners: readonly Vec3[]): LandGrid {
  const columns = entry.attr2;
  if (cells.length === 0 || columns === 0 || cells.length % columns !== 0) {
    throw reader.error(`${cells.length} cells do not make a grid of ${columns} columns`, 0);
  }
  const { min, max } = cells[0].fine;
  const origin = boxAround(corners.flat()).min.slice(0, 2);
  const cellSize = [Math.fround(max[0] - min[0]), Math.fround(max[1] - min[1])];
  if (![...origin, ...cellSize].every(Number.isFinite) || Math.min(...cellSize) <= 0) {
    throw reader.error(
      `the grid starts at (${origin}) with cells of ${cellSize.join('×')}; expected a finite, positive size`,
      0,
    );
  }
  return { columns, rows: cells.length / columns, origin, cellSize };
}
