import { IDENTITY } from '../core/math.ts';
import type { MaterialSample } from '../sample/sample-schema.ts';
import type { Draw } from './frame.ts';

export const BLACK = [0, 0, 0];

type Defaulted = 'label' | 'world' | 'fogColor';

export interface FixedDraw extends Omit<Draw, Defaulted>, Partial<Pick<Draw, 'world' | 'fogColor'>> {
  readonly object: string;
  readonly part: string;
  readonly material?: MaterialSample;
}

/** A draw of the environment: sky, shadows or weather. It states its own pipeline and joins no queue. */
export function fixedDraw({ object, part, material, world = IDENTITY, fogColor = BLACK, ...rest }: FixedDraw): Draw {
  const label = {
    object,
    part,
    material: material?.material ?? null,
    materialPhase: material?.phase ?? null,
    sortKey: null,
    firstIndex: 0,
  };
  return { ...rest, label, world, fogColor };
}
