import type { Sphere } from '../../../core/geometry.ts';
import { f32, type Mat4, transformPoint, type Vec3, vec3 } from '../../../core/math.ts';
import type { Combiner } from '../../../frame/combiner.ts';
import type { DrawLabel, Stage } from '../../../frame/frame.ts';
import type { Surface } from '../../mission/surface.ts';
import type { MaterialSample } from '../../sample/sample-schema.ts';

/** One textured layer of a range. */
export interface TextureLayer {
  readonly material: MaterialSample;
  readonly combiner: Combiner;
  readonly stages: readonly Stage[];
  /** With page transforms applied. */
  readonly uvs: Float32Array;
}

/** A piece of terrain, a model batch or an effect's facet, with all that is the same from any viewpoint. */
export interface WorldRange extends TextureLayer, Pick<DrawLabel, 'object' | 'part' | 'firstIndex'> {
  readonly kind: 'terrain' | 'model' | 'effect';
  /** A face's flags on terrain, a batch's on a model. */
  readonly flags: number;
  readonly surface: Surface;
  readonly world: Mat4;
  /** In the world. */
  readonly bounds: Sphere;
  readonly sortKey: number;
  /** The material's, unless a portal or an effect replaces it. Always above 0. */
  readonly opacity: number;
  /** Which queue it joins. That has nothing to do with its category, which says how it blends. */
  readonly isTransparent: boolean;
  readonly isFogged: boolean;
  /** The number of its object, for the lights that reach only their owner. */
  readonly owner: number | null;
  /** Terrain's second layer, with its weight at each vertex. */
  readonly overlay: (TextureLayer & { readonly alphas: Float32Array }) | null;
  /** The height of a liquid surface that is flat. */
  readonly waterLevel: number | null;
}

/** The distance to the first indexed vertex, even one off screen: not to a centre, and not a depth. Measured. */
export function sortKeyOf({ positions }: Pick<Surface, 'positions'>, world: Mat4, eye: Vec3): number {
  return f32(vec3.distance(transformPoint(world, positions), eye));
}

/** Far to near, by the game's own binary insertion. It is not stable: five equal keys A to E come out as C E D B A. */
export function farToNear<Item extends { readonly sortKey: number }>(items: readonly Item[]): Item[] {
  const queue: Item[] = [];
  for (const item of items) queue.splice(positionIn(queue, item.sortKey), 0, item);
  return queue;
}

function positionIn(queue: readonly { readonly sortKey: number }[], key: number): number {
  if (queue.length === 0) return 0;
  let low = 0;
  let high = queue.length - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key === queue[middle].sortKey) return middle;
    if (key > queue[middle].sortKey) high = middle;
    else low = middle + 1;
  }
  return key < queue[low].sortKey ? low + 1 : low;
}
