import { isDeepStrictEqual } from 'node:util';
import { formulaText } from '../../combiner.ts';
import type { DumpDraw, DumpPipeline, DumpTexture } from '../../dump-schema.ts';
import { filterText } from '../../texture.ts';
import { valueChanges } from './value-changes.ts';

/** How likely a change is to be the fault itself and not a consequence of one. The likeliest is lowest. */
export const Rank = {
  State: 0,
  Placement: 1,
  Presence: 2,
  Geometry: 3,
  Order: 4,
  Consequence: 5,
  Shading: 6,
  Derived: 7,
} as const;

export interface RankedChange {
  readonly rank: number;
  readonly text: string;
  /** Only for those that other code tells apart. */
  readonly field?: 'pass' | 'texels' | 'uvs';
  /** Whose texels changed. */
  readonly texture?: string;
}

/** A draw with its pipeline key decoded. */
export interface StatedDraw extends DumpDraw {
  readonly pipeline: DumpPipeline | undefined;
}

/** The identity, in the dump's form: three axes and the translation. */
const UNPLACED = [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0];
const AXES_LENGTH = 9;

/** The fields in which a draw differs from what it was. */
export function drawChanges(before: StatedDraw, after: StatedDraw): RankedChange[] {
  // Nearly all draws of two frames are equal, and this is many times quicker than asking field by field.
  if (stateText(before) === stateText(after)) return [];
  const shown = (label: string, read: (draw: StatedDraw) => unknown): string[] =>
    valueChanges(label, read(before), read(after));
  const hashed = (label: string, name: keyof DumpDraw['hashes']): string[] =>
    before.hashes[name] === after.hashes[name] ? [] : [`${label} changed`];
  return [
    ...shown('pass', (draw) => draw.pass).map((text): RankedChange => ({ rank: Rank.State, text, field: 'pass' })),
    ...ranked(
      Rank.State,
      shown('material', (draw) => draw.material),
      shown('material phase', (draw) => draw.materialPhase),
      before.pipeline && after.pipeline ? pipelineChanges(before.pipeline, after.pipeline) : [],
      shown('combiner', ({ combiner, combinerSteps }) => (combinerSteps ? formulaText(combinerSteps) : combiner)),
      shown('texture factor', (draw) => draw.textureFactor),
      shown('view', (draw) => draw.matrices.view),
    ),
    ...[0, 1].flatMap((stage) => textureChanges(before.textures[stage], after.textures[stage], stage)),
    ...ranked(Rank.Placement, placementChanges(before.matrices.world ?? UNPLACED, after.matrices.world ?? UNPLACED)),
    ...ranked(
      Rank.Geometry,
      shown('pre-transformed', (draw) => draw.hashes.inverseW !== undefined),
      shown('index range', (draw) => draw.indexRange),
      hashed('positions', 'positions'),
      before.hashes.inverseW && after.hashes.inverseW ? hashed('1/w', 'inverseW') : [],
      hashed('indices', 'indices'),
    ),
    ...hashed('texture coordinates', 'uvs').map((text): RankedChange => ({ rank: Rank.Geometry, text, field: 'uvs' })),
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

function ranked(rank: number, ...texts: string[][]): RankedChange[] {
  return texts.flat().map((text) => ({ rank, text }));
}

/** Reading a dump puts `target` last. Any other order of keys only costs the shortcut. */
function stateText({ target, ...rest }: StatedDraw): string {
  return target + JSON.stringify(rest);
}

/** A setting that a switch governs is compared only while that switch is on in both. */
function pipelineChanges(before: DumpPipeline, after: DumpPipeline): string[] {
  const shown = (label: string, read: (pipeline: DumpPipeline) => unknown): string[] =>
    valueChanges(label, read(before), read(after));
  const bothHave = (name: keyof DumpPipeline): boolean => Boolean(before[name] && after[name]);
  return [
    shown('blend', ({ blend, blendFactors }) => (blend === 'custom' ? `(${blendFactors.join(', ')})` : blend)),
    shown('depth test', (pipeline) => (bothHave('depthTest') ? pipeline.depthCompare : pipeline.depthTest)),
    shown('depth write', (pipeline) => pipeline.depthWrite),
    shown('cull', (pipeline) => pipeline.cull),
    shown('alpha test', ({ alphaTest, alphaCompare, alphaReference }) =>
      bothHave('alphaTest') ? `${alphaCompare} ${alphaReference}` : alphaTest,
    ),
    shown('decal bias', (pipeline) => (bothHave('decalBias') ? pipeline.zBias : pipeline.decalBias)),
    shown('fog', (pipeline) => pipeline.fog),
    shown('specular', (pipeline) => pipeline.specular),
  ].flat();
}

function textureChanges(
  before: DumpTexture | undefined,
  after: DumpTexture | undefined,
  stage: number,
): RankedChange[] {
  if (!before || !after || before.name !== after.name)
    return ranked(Rank.State, valueChanges('texture', before?.name, after?.name));
  const shown = (label: string, read: (texture: DumpTexture) => unknown): string[] =>
    valueChanges(label, read(before), read(after));
  const { name } = after;
  const texels: RankedChange = {
    rank: Rank.State,
    text: `the texels of ${name} changed`,
    field: 'texels',
    texture: name,
  };
  return [
    ...(before.hash === after.hash ? [] : [texels]),
    ...ranked(
      Rank.State,
      shown(name, ({ address, addressV }) => (addressV ? `${address} in u and ${addressV} in v` : address)),
      shown(`the filter of ${name}`, ({ filter }) => filterText(filter)),
      shown(`the coordinate set of ${name}`, ({ uvSet }) => uvSet ?? stage),
      shown(`the bump matrix of ${name}`, ({ bumpMatrix }) => bumpMatrix),
    ),
  ];
}

function placementChanges(before: readonly number[], after: readonly number[]): string[] {
  return [
    ...moveText(before.slice(AXES_LENGTH), after.slice(AXES_LENGTH)),
    ...(isDeepStrictEqual(before.slice(0, AXES_LENGTH), after.slice(0, AXES_LENGTH)) ? [] : ['turned or scaled']),
  ];
}

/** Nothing for two equal points. */
export function moveText(before: readonly number[], after: readonly number[]): string[] {
  const shift = after.map((value, axis) => value - before[axis]);
  // Rounded, so that all the nodes of one object report the same move.
  const rounded = shift.map((value) => Number(value.toFixed(3)));
  const move = rounded.some((value) => value !== 0) ? `(${rounded.join(', ')})` : 'less than 0.001';
  return shift.some((value) => value !== 0) ? [`moved by ${move}`] : [];
}
