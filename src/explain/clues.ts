/** What the draw that owns each pixel tells about a picture, beyond its colours. */
import { once, remember } from '../core/collections.ts';
import { isNumbered } from '../frame/object-names.ts';
import type { Mask } from '../image/mask.ts';

/** What is asked of a draw. It is plain data, so that another process can send it. */
export interface PixelOwner {
  readonly pass: string;
  readonly object: string;
  readonly material: string | null;
  readonly isReflective: boolean;
}

export interface PixelClues {
  /** For each pixel a label that it shares with all others of the same pass and object, and in a room the same material. */
  segments(): Int32Array;
  /** The pixels that show a reflection. What they show does not lie at their depth. */
  reflections(): Mask;
  /** Where things meet the ground. How far a shadow or a disc of light creeps up them is the driver's choice. */
  feet(): Mask;
}

/** An object with this share of the picture is a scene of its own, whose materials are the things in it. */
export const MIN_SHARE_OF_A_ROOM = 0.5;
const DECAL_PASSES = ['shadow', 'light-disc'];
const isTerrain = ({ object }: PixelOwner): boolean => object === 'terrain';

export function cluesOf(owners: Int32Array, draws: readonly PixelOwner[], width: number): PixelClues {
  const maskOf = (holds: (draw: PixelOwner) => boolean): Mask =>
    new Uint8Array(byOwner(owners, draws.map(holds).map(Number), 0));
  return {
    segments: once(() => {
      const areas = new Map<string, number>();
      const counts = new Int32Array(draws.length);
      for (const owner of owners) counts[owner]++;
      for (const [at, { object }] of draws.entries()) areas.set(object, (areas.get(object) ?? 0) + counts[at]);
      const numbers = new Map<string, number>();
      const labelOf = ({ pass, object, material }: PixelOwner): number => {
        const isRoom = isNumbered(object) && (areas.get(object) ?? 0) > MIN_SHARE_OF_A_ROOM * owners.length;
        return remember(numbers, `${pass} ${object} ${isRoom && material}`, () => numbers.size);
      };
      return byOwner(owners, draws.map(labelOf), -1);
    }),
    reflections: once(() => maskOf(({ isReflective }) => isReflective)),
    feet: once(() => {
      const objects = maskOf(({ object }) => isNumbered(object));
      const [decals, terrain] = [({ pass }: PixelOwner) => DECAL_PASSES.includes(pass), isTerrain].map(maskOf);
      const feet = new Uint8Array(owners.length);
      for (let pixel = 0; pixel < feet.length; pixel++) {
        const below = pixel + width;
        const isBesideDecal = decals[pixel - 1] | decals[pixel + 1] | decals[below] | decals[below + width];
        const isOnGround = objects[pixel] & (terrain[below - 1] | terrain[below] | terrain[below + 1]);
        feet[pixel] = decals[pixel] ? 0 : isBesideDecal | isOnGround;
      }
      return feet;
    }),
  };
}

/** For each pixel the value of the draw that owns it, or `background` if none does. */
export function byOwner(owners: Int32Array, ofDraws: readonly number[], background: number): Int32Array {
  const values = new Int32Array(owners.length);
  for (let pixel = 0; pixel < values.length; pixel++)
    values[pixel] = owners[pixel] < 0 ? background : ofDraws[owners[pixel]];
  return values;
}
