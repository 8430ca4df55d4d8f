import { remember } from '../core/collections.ts';
import { hashOf } from '../core/hash.ts';
import { formatRecord, JsonText } from '../core/json.ts';
import { type DescribedFrame, describeDraw, describeStage, describeWorld, dumpWith, sharedHash } from './dump.ts';
import type { Dump } from './dump-schema.ts';
import type { Draw, Stage } from './frame.ts';

/** Most matrices and stages outlive a frame, and printing their numbers is the dearest part of a draw's line. */
const worldTexts = new WeakMap<object, string>();
const stageTexts = [new WeakMap<Stage, string>(), new WeakMap<Stage, string>()];

/** The same as `formatRecord(dumpOf(…))` in less than half the time, for commands that write many dumps. */
export function dumpText(described: DescribedFrame, targets: Dump['targets']): string {
  const texts = new Map<unknown, string>();
  const json = (value: unknown): string => remember(texts, value, () => JSON.stringify(value));

  const lineOf = (draw: Draw, key: number): string => {
    if (typeof draw.combiner !== 'string' || draw.inverseW) return JSON.stringify(describeDraw(draw, key));
    const { label, world } = draw;
    const worldText = remember(worldTexts, world, () => JSON.stringify(describeWorld(world)));
    const stages = draw.stages.map((stage, index) =>
      remember(stageTexts[index], stage, () => JSON.stringify(describeStage(stage, index))),
    );
    return (
      `{"pass":${json(draw.pass)},"target":"${draw.target}",` +
      `"source":{"object":${json(label.object)},"part":${json(label.part)}},` +
      `"pipelineKey":${key},"combiner":"${draw.combiner}","sortKey":${json(label.sortKey)},` +
      `"material":${json(label.material)},"materialPhase":${label.materialPhase},` +
      `"matrices":{"world":${worldText},"view":${json(draw.view.name)}},"fogColor":${json(draw.fogColor)},` +
      `"indexRange":[${label.firstIndex},${draw.indices.length}],` +
      `"hashes":{"positions":"${sharedHash(draw.positions)}","uvs":"${sharedHash(draw.uvs)}",` +
      `"colors":"${hashOf(draw.colors)}","indices":"${sharedHash(draw.indices)}"},"textures":[${stages.join()}]}`
    );
  };
  return formatRecord(dumpWith(described, targets, (draw, key) => new JsonText(lineOf(draw, key))));
}
