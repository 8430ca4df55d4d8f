import { isDeepStrictEqual } from 'node:util';
import type { Dump, DumpDraw } from '../dump-schema.ts';
import { changeText, valueChanges } from './value-changes.ts';

/** How likely a change is to be the fault itself and not a consequence of one. The likeliest is lowest. */
export const Rank = { State: 0, Placement: 1, Presence: 2, Geometry: 3, Order: 4, Shading: 5, Derived: 6 } as const;

export interface Change {
  readonly rank: number;
  readonly text: string;
}

/** A draw with its pipeline key decoded. */
export interface StatedDraw extends DumpDraw {
  readonly pipeline: Dump['pipelines'][number] | undefined;
}

/** The identity, in the dump's form: three axes and the translation. */
const UNPLACED = [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0];
const AXES_LENGTH = 9;

/** The fields in which a draw differs from what it was. */
export function drawChanges(before: StatedDraw, after: StatedDraw): Change[] {
  const shown = (label: string, read: (draw: StatedDraw) => unknown): string[] =>
    valueChanges(label, read(before), read(after));
  const hashed = (label: string, name: keyof DumpDraw['hashes']): string[] =>
    before.hashes[name] === after.hashes[name] ? [] : [`${label} changed`];
  const ranked = (rank: number, ...texts: string[][]): Change[] => texts.flat().map((text) => ({ rank, text }));
  return [
    ...ranked(
      Rank.State,
      shown('pass', (draw) => draw.pass),
      shown('material', (draw) => draw.material),
      shown('material phase', (draw) => draw.materialPhase),
      shown('blend', (draw) => draw.pipeline?.blend),
      shown('depth test', (draw) => draw.pipeline?.depthTest),
      shown('depth write', (draw) => draw.pipeline?.depthWrite),
      shown('cull', (draw) => draw.pipeline?.cull),
      shown('alpha test', (draw) => draw.pipeline?.alphaTest),
      shown('decal bias', (draw) => draw.pipeline?.decalBias),
      shown('combiner', (draw) => draw.combiner),
      shown('view', (draw) => draw.matrices.view),
      [0, 1].flatMap((stage) => textureChanges(before.textures[stage], after.textures[stage])),
    ),
    ...ranked(Rank.Placement, placementChanges(before.matrices.world ?? UNPLACED, after.matrices.world ?? UNPLACED)),
    ...ranked(
      Rank.Geometry,
      shown('index range', (draw) => draw.indexRange),
      hashed('positions', 'positions'),
      hashed('indices', 'indices'),
      hashed('texture coordinates', 'uvs'),
    ),
    ...ranked(
      Rank.Shading,
      shown('fog colour', (draw) => draw.fogColor),
      hashed('vertex colours', 'colors'),
    ),
    ...ranked(
      Rank.Derived,
      shown('pipeline key', (draw) => draw.pipelineKey),
      shown('sort key', (draw) => draw.sortKey),
    ),
  ];
}

type Stage = DumpDraw['textures'][number] | undefined;

function textureChanges(before: Stage, after: Stage): string[] {
  if (!before || !after || before.name !== after.name) return valueChanges('texture', before?.name, after?.name);
  return [
    ...(before.hash === after.hash ? [] : [`the texels of ${after.name} changed`]),
    ...(before.address === after.address ? [] : [`${after.name} ${changeText(before.address, after.address)}`]),
  ];
}

function placementChanges(before: readonly number[], after: readonly number[]): string[] {
  const shift = after.slice(AXES_LENGTH).map((value, axis) => value - before[AXES_LENGTH + axis]);
  // Rounded, so that all the nodes of one object report the same move.
  const rounded = shift.map((value) => Number(value.toFixed(3)));
  const move = rounded.some((value) => value !== 0) ? `(${rounded.join(', ')})` : 'less than 0.001';
  return [
    ...(shift.some((value) => value !== 0) ? [`moved by ${move}`] : []),
    ...(isDeepStrictEqual(before.slice(0, AXES_LENGTH), after.slice(0, AXES_LENGTH)) ? [] : ['turned or scaled']),
  ];
}
