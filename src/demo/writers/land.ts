import { bytesOf } from '../../core/collections.ts';
import { type Box, boxAround, cornersOf } from '../../core/geometry.ts';
import { lerp } from '../../core/math.ts';
import { ByteWriter, NONE } from './byte-writer.ts';
import { NO_SHARED_EDGES, packedFaceNormal, packNormals, packUvs, writeSlotBounds } from './geometry.ts';
import { type NresEntryInput, streamEntry, writeNres } from './nres.ts';

/** The flag words of shipped faces. The writer adds the overlay bit. */
export const FaceKind = { Ground: 0x100600, Bed: 0x102600, Water: 0x120608, Lava: 0x020608 } as const;

export interface FaceInput {
  /** Counter-clockwise seen from above. */
  readonly vertices: readonly number[];
  /** A row of `Land1.wea`. Default 1, since row 0 is kept for foundations. */
  readonly material?: number;
  readonly overlay?: number;
  /** Default `FaceKind.Ground`. */
  readonly flags?: number;
}

export interface CellInput {
  readonly fine: readonly FaceInput[];
  /** Default: the cell has no coarse level. */
  readonly coarse?: readonly FaceInput[];
}

/** Vertex data are flat lists. The cells divide the box around the positions evenly. */
export interface LandInput {
  readonly positions: ArrayLike<number>;
  /** Default: straight up. */
  readonly normals?: ArrayLike<number>;
  readonly uvs?: ArrayLike<number>;
  readonly detailUvs?: ArrayLike<number>;
  /** Default 1. */
  readonly overlayAlphas?: ArrayLike<number>;
  /** Y varies fastest. */
  readonly cells: readonly CellInput[];
  /** Default 1. */
  readonly cellsAlongX?: number;
}

const HAS_OVERLAY = 0x4;
const NO_OVERLAY = 0xff;
/** As a coarse slot this number means "none", so the writer leaves it empty. */
const UNUSABLE_SLOT = 0xff;

export function writeLand(land: LandInput): Uint8Array {
  return writeNres(landStreams(land));
}

/** The members of `Land.msh` in their shipped order, for `writeNres`. */
export function landStreams(land: LandInput): NresEntryInput[] {
  const { cells, cellsAlongX = 1 } = land;
  const positions = new Float32Array(land.positions);
  const vertexCount = positions.length / 3;
  const slots = cells.map(({ fine }, cell) => ({ cell, faces: fine }));
  const cellTable = new ByteWriter();
  cells.forEach(({ coarse }, cell) => {
    if (coarse && slots.length === UNUSABLE_SLOT) slots.push({ cell, faces: [] });
    const coarseSlot = coarse ? slots.push({ cell, faces: coarse }) - 1 : NONE;
    cellTable.u16(0, NONE, 0, 0, cell, coarseSlot, ...Array(13).fill(NONE));
  });

  const bounds = boxAround(positions);
  const boxes = cells.map((_, cell) => cellBox(land, bounds, cell));
  const slotTable = new ByteWriter();
  slotTable.f32(...cornersOf(bounds).flat()).zeros(44);
  let firstFace = 0;
  for (const { cell, faces } of slots) {
    writeSlotBounds(slotTable.u16(firstFace, faces.length).u32(0), boxes[cell]);
    firstFace += faces.length;
  }

  const slotFaces = slots.map((slot) => slot.faces);
  const faces = ([] as FaceInput[]).concat(...slotFaces);
  const noUvs = new Float32Array(2 * vertexCount);
  const normals = land.normals ?? Array.from(positions, (_, i) => Number(i % 3 === 2));
  const stream = (type: number, stride: number, data: Uint8Array): NresEntryInput =>
    streamEntry('Land', type, stride, data);
  return [
    { ...stream(1, 38, cellTable.finish()), attr2: cellsAlongX },
    { ...stream(2, 68, slotTable.finish()), attr1: slots.length },
    stream(3, 12, bytesOf(positions)),
    stream(4, 4, packNormals(normals)),
    stream(5, 4, packUvs(land.uvs ?? noUvs)),
    stream(18, 4, packUvs(land.detailUvs ?? noUvs)),
    stream(14, 4, bytesOf(new Float32Array(land.overlayAlphas ?? Array(vertexCount).fill(1)))),
    stream(11, 4, drawList(slotFaces, faces.length)),
    stream(21, 28, faceTable(faces, positions)),
  ];
}

function cellBox({ positions, cells, cellsAlongX = 1 }: LandInput, { min, max }: Box, cell: number): Box {
  const cellsAlongY = cells.length / cellsAlongX;
  const [ix, iy] = [Math.floor(cell / cellsAlongY), cell % cellsAlongY];
  let [low, high] = [max[2], min[2]];
  for (const { vertices } of cells[cell].fine) {
    for (let k = 0; k < 3; k++) {
      low = Math.min(low, positions[3 * vertices[k] + 2]);
      high = Math.max(high, positions[3 * vertices[k] + 2]);
    }
  }
  const corner = (step: number, z: number): number[] => [
    lerp(min[0], max[0], (ix + step) / cellsAlongX),
    lerp(min[1], max[1], (iy + step) / cellsAlongY),
    z,
  ];
  return { min: corner(0, Math.min(low, high)), max: corner(1, high) };
}

/** Each slot's faces again, in runs of one material pair. */
function drawList(slots: readonly (readonly FaceInput[])[], faceCount: number): Uint8Array {
  const [inRun, startsRun] = [0x48, 0x58];
  const words = new Uint16Array(2 * faceCount);
  let at = 0;
  for (const faces of slots) {
    const firstFace = at / 2;
    const pairs = faces.map(materialPair);
    for (const pair of new Set(pairs)) {
      for (let i = pairs.indexOf(pair), mark = startsRun; i >= 0; i = pairs.indexOf(pair, i + 1), mark = inRun) {
        words[at++] = firstFace + i;
        words[at++] = mark;
      }
    }
  }
  return bytesOf(words);
}

function materialPair({ material = 1, overlay = NO_OVERLAY }: FaceInput): number {
  return material | (overlay << 8);
}

function faceTable(faces: readonly FaceInput[], positions: ArrayLike<number>): Uint8Array {
  const words = new Uint16Array(14 * faces.length).fill(NONE);
  faces.forEach((face, i) => {
    const { vertices } = face;
    const flags = (face.flags ?? FaceKind.Ground) | (face.overlay === undefined ? 0 : HAS_OVERLAY);
    const normal = packedFaceNormal(positions, vertices, 0);
    words[14 * i] = flags;
    words[14 * i + 1] = flags >>> 16;
    words[14 * i + 2] = materialPair(face);
    for (let k = 0; k < 3; k++) {
      words[14 * i + 4 + k] = vertices[k];
      words[14 * i + 10 + k] = normal[k];
    }
    words[14 * i + 13] = NO_SHARED_EDGES;
  });
  return bytesOf(words);
}
