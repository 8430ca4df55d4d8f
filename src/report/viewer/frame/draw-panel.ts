/** What the page says of the chosen draw or group of draws. */
import { sumOf } from '../../../core/collections.ts';
import { countText } from '../../../core/wording.ts';
import { type CombinerName, formulaText } from '../../../frame/combiner.ts';
import type { DumpDraw, DumpPipeline } from '../../../frame/dump-schema.ts';
import { FragmentOutcome } from '../../../gpu/exact/fragment-log.ts';
import { rectText } from '../../../image/picture.ts';
import { bytesText } from '../../pixel-history.ts';
import { type Cell, copyable, element, lineSection, link, section, swatch, withNote } from '../dom.ts';
import { footprintOf } from './scenes.ts';
import type { FrameSelection } from './selection.ts';
import { stageCard } from './texture-panel.ts';

const MATERIALS_SHOWN = 30;

export async function drawPanel(selection: FrameSelection): Promise<Node[]> {
  const { node, frame, moment } = selection;
  if (node.kind === 'frame') {
    return [element('p', { class: 'hint' }, 'Choose a draw in the list, or press J, to see its state and textures.')];
  }
  const { outcomes, fragments, bounds } = footprintOf(await frame.playback(moment.target), node.draws);
  const draws = node.draws.map((draw) => frame.data.dump.draws[draw]);
  const triangles = sumOf(draws, ({ indexRange }) => indexRange[1] / 3);
  const result = section(
    'Result',
    [
      ['input', `${countText(triangles, 'triangle')}, ${countText(fragments, 'fragment')}`],
      ['covers', bounds ? rectText(bounds) : 'no pixel: its triangles are culled, outside or too small'],
      ['written', countText(outcomes[FragmentOutcome.Written] + outcomes[FragmentOutcome.Owns], 'pixel')],
      ['failed depth', countText(outcomes[FragmentOutcome.FailedDepth], 'pixel')],
      ['failed alpha', countText(outcomes[FragmentOutcome.FailedAlpha], 'pixel')],
    ],
    'fields',
  );
  const changes = new Set(node.draws.flatMap((draw) => selection.differencesOf(draw).flatMap((each) => each.changes)));
  const differences = lineSection('From A to B', [...changes]);
  const flag = [element('h3', {}, 'The same picture from inspect'), copyable(`--until ${moment.draw}`)];
  if (draws.length > 1) return [...differences, ...result, ...materialSection(selection, draws), ...flag];

  const [draw] = draws;
  const cards = await Promise.all(draw.textures.map((stage, index) => stageCard(selection, stage, index)));
  const entry = element('pre', {}, JSON.stringify(draw, null, 1).replace(/\s+(?=[-\d\]])/g, ' '));
  return [
    ...differences,
    ...(cards.length > 0 ? [element('h3', {}, 'Textures'), ...cards] : []),
    ...section('State', stateRows(draw, frame.pipelineOf(moment.draw)), 'fields'),
    ...result,
    ...section('Placement', placementRows(selection, draw), 'fields'),
    ...flag,
    element('details', { class: 'more entry-in-dump' }, element('summary', {}, 'Its entry in the dump'), entry),
  ];
}

function materialSection({ url }: FrameSelection, draws: readonly DumpDraw[]): Node[] {
  const counts = new Map<string, number>();
  for (const { material } of draws) if (material) counts.set(material, (counts.get(material) ?? 0) + 1);
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, MATERIALS_SHOWN);
  return section(
    counts.size > commonest.length ? `The commonest of ${counts.size} materials` : 'Materials',
    commonest.map(([search, count]) => [link(() => url.push({ search }), search), countText(count, 'draw')]),
  );
}

function stateRows(draw: DumpDraw, pipeline: DumpPipeline): Cell[][] {
  const { material, materialPhase, combiner, combinerSteps, textureFactor, fogColor } = draw;
  const { blend, blendFactors, depthTest, depthCompare, depthWrite, alphaTest, alphaCompare, alphaReference } =
    pipeline;
  const colored = (color: readonly number[]): Cell => [swatch(color), bytesText(color)];
  return [
    ...(material === null ? [] : [['material', materialPhase ? `${material}, phase ${materialPhase}` : material]]),
    ['combiner', withNote(combiner, formulaText(combinerSteps ?? (combiner as CombinerName)))],
    ...(textureFactor ? [['factor', colored(textureFactor)]] : []),
    ['blend', withNote(blend, `source × ${blendFactors[0]} + stored × ${blendFactors[1]}`)],
    ['depth', depthTest ? `${depthCompare}, ${depthWrite ? 'written' : 'not written'}` : 'off'],
    ['alpha test', alphaTest ? `${alphaCompare} ${alphaReference}` : 'off'],
    ['cull', pipeline.cull],
    ['z bias', String(pipeline.zBias)],
    ['fog', pipeline.fog ? colored(fogColor) : 'off'],
    ['specular', pipeline.specular ? 'on' : 'off'],
  ];
}

function placementRows({ frame }: FrameSelection, { matrices, hashes, sortKey }: DumpDraw): Cell[][] {
  const { depthRange, clipPlane, viewport } = frame.data.dump.camera.views[matrices.view];
  const short = (values: readonly number[]): string => bytesText(values.map((value) => Number(value.toFixed(3))));
  const view = [
    `depth range ${short(depthRange)}`,
    clipPlane && `clip plane ${short(clipPlane)}`,
    viewport && `viewport ${short(viewport)}`,
  ];
  const { world } = matrices;
  const axes = ['x axis', 'y axis', 'z axis', 'origin'];
  return [
    ['view', withNote(matrices.view, view.filter(Boolean).join(', '))],
    ...(world
      ? axes.map((name, axis) => [name, short(world.slice(3 * axis, 3 * axis + 3))])
      : [['vertices', hashes.inverseW ? 'pre-transformed' : 'given in the world']]),
    ...(sortKey === null ? [] : [['sort key', String(Number(sortKey.toFixed(3)))]]),
  ];
}
