/** What the page says of the chosen draw or group of draws. */
import { groupBy, sumOf } from '../../../core/collections.ts';
import { countText } from '../../../core/wording.ts';
import { type CombinerName, formulaText } from '../../../frame/combiner.ts';
import type { DumpDraw, DumpPipeline } from '../../../frame/dump-schema.ts';
import { FragmentOutcome } from '../../../gpu/exact/fragment-log.ts';
import { rectText } from '../../../image/picture.ts';
import { bytesText } from '../../pixel-history.ts';
import { useLoaded } from '../hooks.ts';
import {
  type CellRows,
  flagsToCopy,
  folded,
  hint,
  lineSection,
  link,
  type Markup,
  section,
  swatch,
  withNote,
} from '../widgets.tsx';
import type { LoadedFrame } from './loaded-frame.ts';
import { type Footprint, footprintOf } from './scenes.tsx';
import { narrowTo, type PanelProps, type PlaybackPosition } from './selection.ts';
import { stageCard } from './texture-panel.tsx';

const MATERIALS_SHOWN = 30;

export const shortText = (values: readonly number[]): string =>
  bytesText(values.map((value) => Number(value.toFixed(3))));

export function DrawPanel({ selection: { node, frame, moment, changesOf } }: PanelProps): Markup {
  const footprint = useLoaded(
    async () => footprintOf(await frame.playback(moment.target), moment.marked),
    moment.sideName + moment.target,
    node,
  );
  if (node.kind === 'frame') return hint('Choose a draw in the list, or press J, to see its state and textures.');
  const draws = node.draws.map((draw) => frame.data.dump.draws[draw]);
  const changes = new Set(node.draws.flatMap((draw) => changesOf(draw).flatMap((each) => each.changes)));
  const differences = lineSection('From A to B', [...changes]);
  const result =
    typeof footprint === 'string' ? hint(footprint) : section('Result', resultRows(draws, footprint), 'fields');
  if (draws.length > 1) return [differences, result, materialSection(draws), inspectCommand(moment)];
  const [draw] = draws;
  return [
    differences,
    draw.textures.length > 0 && [<h3>Textures</h3>, draw.textures.map((stage, at) => stageCard(frame, stage, at))],
    section('State', stateRows(draw, frame.pipelineOf(moment.draw)), 'fields'),
    result,
    section('Placement', placementRows(frame, draw), 'fields'),
    inspectCommand(moment),
    folded('Its entry in the dump', <pre>{JSON.stringify(draw, null, 1).replace(/\s+(?=[-\d\]])/g, ' ')}</pre>),
  ];
}

export function inspectCommand({ frame, target, draw }: PlaybackPosition, ...flags: string[]): Markup {
  const { path } = frame.data;
  const isWhole = flags.length > 0 && target === 'main' && draw === frame.lastDrawTo(target);
  const words = ['fparkan-render', 'inspect', path ?? [], isWhole ? [] : ['--until', `${draw}`], flags].flat();
  const note = <small>Add the flags of the scene and of the draws that made this page.</small>;
  return draw >= 0 && [<h3>The same from inspect</h3>, flagsToCopy(words), note];
}

function resultRows(draws: readonly DumpDraw[], { outcomes, fragments, bounds }: Footprint): CellRows {
  const triangles = sumOf(draws, ({ indexRange }) => indexRange[1] / 3);
  return Object.entries({
    input: `${countText(triangles, 'triangle')}, ${countText(fragments, 'fragment')}`,
    covers: bounds ? rectText(bounds) : 'no pixel: its triangles are culled, outside or too small',
    written: countText(outcomes[FragmentOutcome.Written] + outcomes[FragmentOutcome.Owns], 'pixel'),
    'failed depth': countText(outcomes[FragmentOutcome.FailedDepth], 'pixel'),
    'failed alpha': countText(outcomes[FragmentOutcome.FailedAlpha], 'pixel'),
  });
}

function materialSection(draws: readonly DumpDraw[]): Markup {
  const named = groupBy(
    draws.flatMap(({ material }) => material ?? []),
    String,
  );
  const commonest = [...named].sort((a, b) => b[1].length - a[1].length).slice(0, MATERIALS_SHOWN);
  return section(
    named.size > commonest.length ? `The commonest of ${named.size} materials` : 'Materials',
    commonest.map(([name, { length }]) => [link(name, () => narrowTo(`material:${name}`)), countText(length, 'draw')]),
  );
}

function stateRows(draw: DumpDraw, pipeline: DumpPipeline): CellRows {
  const { material, materialPhase, combiner, combinerSteps, textureFactor, fogColor } = draw;
  const { blend, blendFactors, depthTest, depthCompare, depthWrite, alphaTest, alphaCompare, alphaReference } =
    pipeline;
  const colored = (color: readonly number[]): Markup => [swatch(color), bytesText(color)];
  return [
    material !== null && ['material', materialPhase ? `${material}, phase ${materialPhase}` : material],
    ['combiner', withNote(combiner, formulaText(combinerSteps ?? (combiner as CombinerName)))],
    textureFactor && ['factor', colored(textureFactor)],
    ['blend', withNote(blend, `source × ${blendFactors[0]} + stored × ${blendFactors[1]}`)],
    ['depth', depthTest ? `${depthCompare}, ${depthWrite ? 'written' : 'not written'}` : 'off'],
    ['alpha test', alphaTest ? `${alphaCompare} ${alphaReference}` : 'off'],
    ['cull', pipeline.cull],
    ['z bias', String(pipeline.zBias)],
    ['fog', pipeline.fog ? colored(fogColor) : 'off'],
    ['specular', pipeline.specular ? 'on' : 'off'],
  ];
}

function placementRows(frame: LoadedFrame, { matrices, hashes, sortKey }: DumpDraw): CellRows {
  const { depthRange, clipPlane, viewport } = frame.data.dump.camera.views[matrices.view];
  const view = [
    `depth range ${shortText(depthRange)}`,
    clipPlane && `clip plane ${shortText(clipPlane)}`,
    viewport && `viewport ${shortText(viewport)}`,
  ];
  const { world } = matrices;
  const axes = ['x axis', 'y axis', 'z axis', 'origin'];
  return [
    ['view', withNote(matrices.view, view.filter(Boolean).join(', '))],
    ...(world
      ? axes.map((name, axis) => [name, shortText(world.slice(3 * axis, 3 * axis + 3))])
      : [['vertices', hashes.inverseW ? 'pre-transformed' : 'given in the world']]),
    sortKey !== null && ['sort key', Number(sortKey.toFixed(3))],
  ];
}
