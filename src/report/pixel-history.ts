/** A pixel's history, in the words that the terminal and the frame page share. */
import type { DumpDraw, DumpPipeline } from '../frame/dump-schema.ts';
import type { Dump } from '../game/dump/schema.ts';
import type { Fragment } from '../gpu/exact/fragment.ts';
import type { Point } from '../image/picture.ts';

/** A fragment, with what the dump says of its draw. */
export interface PixelEvent extends Fragment {
  readonly description: DumpDraw;
  readonly pipeline: DumpPipeline;
}

export interface PixelHistory extends Point {
  readonly clearColor: readonly number[];
  readonly fragments: readonly PixelEvent[];
  /** As the picture has it. */
  readonly color: readonly number[];
  /** The number of a draw, or null for the clear colour. */
  readonly owner: number | null;
}

interface EventLine {
  readonly name: string;
  readonly text: string;
  /** The colour that the line comes to. */
  readonly color?: readonly number[];
  /** The texture stage that it is about. */
  readonly stage?: number;
}

export const bytesText = (values: readonly number[]): string => `(${values.join(', ')})`;

export function eventsOf(fragments: readonly Fragment[], { draws, pipelines }: Dump): PixelEvent[] {
  return fragments.flatMap((fragment) => {
    const description = draws[fragment.draw];
    return pipelines
      .filter(({ key }) => key === description.pipelineKey)
      .map((pipeline) => ({ ...fragment, description, pipeline }));
  });
}

export function describeHistory({ x, y, clearColor, fragments, color, owner }: PixelHistory): string {
  const owning = fragments.find(({ draw }) => draw === owner);
  return [
    `pixel ${x},${y} is cleared to ${bytesText(clearColor)}`,
    ...fragments.map(describeEvent),
    `pixel ${x},${y} is ${bytesText(color)}, owned by ${owning ? title(owning) : 'the clear colour'}`,
  ].join('\n\n');
}

function title({ draw, description: { pass, source } }: PixelEvent): string {
  return `draw ${draw} [${pass}] ${source.object} ${source.part}`;
}

function describeEvent(event: PixelEvent): string {
  const lines = eventLines(event).map(({ name, text }) => `  ${name.padEnd(9)}${text}`);
  return [`${title(event)}, triangle ${event.triangle}`, ...lines].join('\n');
}

export function eventLines(event: PixelEvent): EventLine[] {
  const { description, pipeline, diffuse, specular, fogKeeps, stages, source, before, after } = event;
  const { material, materialPhase, textures, combiner, fogColor } = description;
  const isWritten = event.passedAlphaTest && event.passedDepthTest;
  const phase = materialPhase ? `, phase ${materialPhase}` : '';
  const fog = `keeps ${fogKeeps}/255, the rest is ${bytesText(fogColor)}`;
  const change = `${bytesText(before)} → ${bytesText(after)} by ${pipeline.blend}`;
  return [
    ...(material === null ? [] : [{ name: 'material', text: material + phase }]),
    { name: 'vertex', text: `diffuse ${bytesText(diffuse)}, specular ${bytesText(specular)}`, color: diffuse },
    ...stages.map(({ uv, mipLevel, texel }, stage) => {
      const place = `${bytesText(uv.map((value) => Number(value.toFixed(4))))}, level ${mipLevel.toFixed(2)}`;
      const text = `${bytesText(texel)} from ${textures[stage].name} at ${place}`;
      return { name: `texel ${stage}`, text, color: texel, stage };
    }),
    ...(fogKeeps === 255 ? [] : [{ name: 'fog', text: fog, color: fogColor }]),
    { name: 'source', text: `${bytesText(source)} by ${combiner}`, color: source },
    { name: 'tests', text: describeTests(event) },
    { name: 'colour', text: isWritten ? change : `stays ${bytesText(before)}`, color: after },
  ];
}

function describeTests({ pipeline, passedAlphaTest, passedDepthTest, depth, depthBefore }: PixelEvent): string {
  const verdict = (isOn: boolean, passed: boolean): string => {
    if (!isOn) return 'off';
    return passed ? 'passed' : 'FAILED';
  };
  const depths = pipeline.depthTest ? ` (${depth.toFixed(8)} against ${depthBefore.toFixed(8)})` : '';
  return `alpha ${verdict(pipeline.alphaTest, passedAlphaTest)}, depth ${verdict(pipeline.depthTest, passedDepthTest)}${depths}`;
}
