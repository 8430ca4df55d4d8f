import { type DescribedFrame, type FrameFacts, frameDumpOf } from '../../frame/dump.ts';
import { DUMP_SCHEMA, type Dump } from './schema.ts';

/** What the game adds to the facts of a frame. A frame that was not built from a mission has none of it. */
export type GameFacts = FrameFacts &
  Readonly<Partial<Pick<Dump, 'mission' | 'rules' | 'reflection' | 'clocks' | 'origins' | 'sounds'>>>;

/** The keys are in the order of the file. */
export function dumpOf(described: DescribedFrame<GameFacts>, targets: Dump['targets']): Dump {
  const { mission = null, rules = {}, reflection, clocks = null, origins, sounds = [] } = described.facts;
  const { camera, device, environment, visibleObjects, pipelines, draws, coverage } = frameDumpOf(described, targets);
  return {
    schema: DUMP_SCHEMA,
    ...{ mission, rules, camera, device },
    ...(reflection && { reflection }),
    ...{ clocks, environment, visibleObjects },
    ...(origins && { origins }),
    ...{ pipelines, draws, sounds, coverage },
    targets,
  };
}
