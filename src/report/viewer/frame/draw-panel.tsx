/** What the page says of the chosen draw or group of draws. */
import { groupBy, sumOf } from '../../../core/collections.ts';
import { countText } from '../../../core/wording.ts';
import { type CombinerName, formulaText } from '../../../frame/combiner.ts';
import type { DumpDraw, DumpPipeline } from '../../../frame/dump-schema.ts';
import { FragmentOutcome } from '../../../gpu/exact/fragment-log.ts';
import { rectText } from '../../../image/picture.ts';
import { bytesText } from '../../pixel-history.ts';
import { flagsToCopy, link, type Markup } from '../controls.tsx';
import { useLoaded } from '../hooks.ts';
import { type FieldValues, Folded, fieldSection, hint, lineSection, section, swatch, withNote } from '../text.tsx';
import type { LoadedFrame } from './loaded-frame.ts';
import { type Footprint, footprintOf } from './scenes.tsx';
import { narrowTo, type PlaybackPosition, selected } from './selection.ts';
import { stageCard } from './texture-panel.tsx';

const MATERIALS_SHOWN = 30;

export const short = (value: number): number => Number(value.toFixed(3));
export const shortText = (values: readonly number[]): string => bytesText(values.map(short));
export const colorText = (color: readonly number[]): Markup => [swatch(color), bytesText(color)];

export function DrawPanel(): Markup {
  const { node, frame, moment, changesOf } = selected();
  const load = async (): Promise<Footprint> => footprintOf(await frame.playback(moment.target), moment.marked);
  const footprint = useLoaded(load, moment.sideName + moment.target, node);
  if (node.kind === 'frame') return hint('Choose a draw in the list, or press J, to see its state and textures.');
  const draws = node.draws.map((draw) => frame.data.dump.draws[draw]);
  const changes = new Set(node.draws.flatMap((draw) => changesOf(draw).flatMap((each) => each.changes)));
  const differences = lineSection('From A to B', [...changes]);
  const result = typeof footprint === 'string' ? hint(footprint) : fieldSection('Result', resultOf(draws, footprint));
  if (draws.length > 1) return [differences, result, materialSection(draws), inspectCommand(moment)];
  const [draw] = draws;
  const entry = (): Markup => <pre>{JSON.stringify(draw, null, 1).replace(/\s+(?=[-\d\]])/g, ' ')}</pre>;
  return [
    differences,
    draw.textures.length > 0 && [<h3>Textures</h3>, draw.textures.map((stage, at) => stageCard(frame, stage, at))],
    fieldSection('State', stateOf(draw, frame.pipelineOf(moment.draw))),
    result,
    fieldSection('Placement', placementOf(frame, draw)),
    inspectCommand(moment),
    <Folded summary="Its entry in the dump" content={entry} />,
  ];
}

export function inspectCommand({ frame, target, draw }: PlaybackPosition, ...flags: string[]): Markup {
  const { path } = frame.data;
  const isWhole = flags.length > 0 && target === 'main' && draw === frame.lastDrawTo(target);
  const words = ['fparkan-render', 'inspect', path ?? [], isWhole ? [] : ['--until', `${draw}`], flags].flat();
  const note = <small>Add the flags of the scene and of the draws that made this page.</small>;
  return draw >= 0 && [<h3>The same from inspect</h3>, flagsToCopy(words), note];
}

function resultOf(draws: readonly DumpDraw[], { outcomes, fragments, bounds }: Footprint): FieldValues {
  const triangles = sumOf(draws, ({ indexRange }) => indexRange[1] / 3);
  return {
    input: `${countText(triangles, 'triangle')}, ${countText(fragments, 'fragment')}`,
    covers: bounds ? rectText(bounds) : 'no pixel: its triangles are culled, outside or too small',
    written: countText(outcomes[FragmentOutcome.Written] + outcomes[FragmentOutcome.Owns], 'pixel'),
    'failed depth': countText(outcomes[FragmentOutcome.FailedDepth], 'pixel'),
    'failed alpha': countText(outcomes[FragmentOutcome.FailedAlpha], 'pixel'),
  };
}

function materialSection(draws: readonly DumpDraw[]): Markup {
  const rows = [...groupBy(draws, ({ material }) => material ?? '')]
    .filter(([name]) => name)
    .sort((a, b) => b[1].length - a[1].length)
    .map(([name, { length }]) => [link(name, () => narrowTo(`material:${name}`)), countText(length, 'draw')]);
  return section('Materials', rows, MATERIALS_SHOWN);
}

function stateOf(draw: DumpDraw, pipeline: DumpPipeline): FieldValues {
  const { material, materialPhase, combiner, combinerSteps, textureFactor, fogColor } = draw;
  const { blend, blendFactors, depthTest, depthCompare, depthWrite } = pipeline;
  return {
    material: material && materialPhase ? `${material}, phase ${materialPhase}` : material,
    combiner: withNote(combiner, formulaText(combinerSteps ?? (combiner as CombinerName))),
    factor: textureFactor && colorText(textureFactor),
    blend: withNote(blend, `source × ${blendFactors[0]} + stored × ${blendFactors[1]}`),
    depth: depthTest ? `${depthCompare}, ${depthWrite ? 'written' : 'not written'}` : 'off',
    'alpha test': pipeline.alphaTest ? `${pipeline.alphaCompare} ${pipeline.alphaReference}` : 'off',
    cull: pipeline.cull,
    'z bias': String(pipeline.zBias),
    fog: pipeline.fog ? colorText(fogColor) : 'off',
    specular: pipeline.specular ? 'on' : 'off',
  };
}

function placementOf(frame: LoadedFrame, { matrices, hashes, sortKey }: DumpDraw): FieldValues {
  const { depthRange, clipPlane, viewport } = frame.data.dump.camera.views[matrices.view];
  const view = [
    `depth range ${shortText(depthRange)}`,
    clipPlane && `clip plane ${shortText(clipPlane)}`,
    viewport && `viewport ${shortText(viewport)}`,
  ];
  const column = (at: number): Markup => matrices.world && shortText(matrices.world.slice(3 * at, 3 * at + 3));
  return {
    view: withNote(matrices.view, view.filter(Boolean).join(', ')),
    ...{ 'x axis': column(0), 'y axis': column(1), 'z axis': column(2), origin: column(3) },
    vertices: !matrices.world && (hashes.inverseW ? 'pre-transformed' : 'given in the world'),
    'sort key': sortKey !== null && String(short(sortKey)),
  };
}
