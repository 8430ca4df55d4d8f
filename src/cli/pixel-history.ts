import type { PixelEvent, PixelHistory } from '../commands/inspect/task.ts';

const bytes = (values: readonly number[]): string => `(${values.join(', ')})`;
const field = (name: string, text: string): string => `  ${name.padEnd(9)}${text}`;

export function describeHistory({ x, y, clearColor, fragments, color, owner }: PixelHistory): string {
  const owning = fragments.find(({ draw }) => draw === owner);
  return [
    `pixel ${x},${y} is cleared to ${bytes(clearColor)}`,
    ...fragments.map(describeEvent),
    `pixel ${x},${y} is ${bytes(color)}, owned by ${owning ? title(owning) : 'the clear colour'}`,
  ].join('\n\n');
}

function title({ draw, description: { pass, source } }: PixelEvent): string {
  return `draw ${draw} [${pass}] ${source.object} ${source.part}`;
}

function describeEvent(event: PixelEvent): string {
  const { triangle, description, pipeline, diffuse, specular, fogKeeps, stages, source, before, after } = event;
  const { material, materialPhase, textures, combiner, fogColor } = description;
  const isWritten = event.passedAlphaTest && event.passedDepthTest;
  return [
    `${title(event)}, triangle ${triangle}`,
    ...(material === null ? [] : [field('material', material + (materialPhase ? `, phase ${materialPhase}` : ''))]),
    field('vertex', `diffuse ${bytes(diffuse)}, specular ${bytes(specular)}`),
    ...stages.map(({ uv, mipLevel, texel }, i) => {
      const place = `${bytes(uv.map((value) => Number(value.toFixed(4))))}, level ${mipLevel.toFixed(2)}`;
      return field(`texel ${i}`, `${bytes(texel)} from ${textures[i].name} at ${place}`);
    }),
    ...(fogKeeps === 255 ? [] : [field('fog', `keeps ${fogKeeps}/255, the rest is ${bytes(fogColor)}`)]),
    field('source', `${bytes(source)} by ${combiner}`),
    field('tests', describeTests(event)),
    field('colour', isWritten ? `${bytes(before)} → ${bytes(after)} by ${pipeline.blend}` : `stays ${bytes(before)}`),
  ].join('\n');
}

function describeTests({ pipeline, passedAlphaTest, passedDepthTest, depth, depthBefore }: PixelEvent): string {
  const verdict = (isOn: boolean, passed: boolean): string => {
    if (!isOn) return 'off';
    return passed ? 'passed' : 'FAILED';
  };
  const depths = pipeline.depthTest ? ` (${depth.toFixed(8)} against ${depthBefore.toFixed(8)})` : '';
  return `alpha ${verdict(pipeline.alphaTest, passedAlphaTest)}, depth ${verdict(pipeline.depthTest, passedDepthTest)}${depths}`;
}
