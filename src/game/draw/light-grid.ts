import { ascending, remember } from '../../core/collections.ts';
import type { Sphere } from '../../core/geometry.ts';
import { vec3 } from '../../core/math.ts';
import type { PointLight } from '../sample/sample-schema.ts';

const SQUARE_SIDE = 64;
/** Anything larger, such as a lightning flash, is quicker to test against everything. */
const LARGEST_BINNED_RADIUS = 256;
/** Squares this far apart share a bin, which costs a test and no more. */
const GRID_PERIOD = 1024;

type Reach = Pick<PointLight, 'position' | 'range' | 'owner'>;

export type LightFinder<Light = PointLight> = (bounds: Sphere, owner: number | null) => readonly Light[];

const NONE: never[] = [];

/** Returns a function that finds the lights which may reach a range, in their own order, without trying them all. */
export function lightFinder<Light extends Reach>(lights: readonly Light[]): LightFinder<Light> {
  const bins = new Map<number, number[]>();
  const byOwner = new Map<number | null, number[]>();
  const shared: number[] = [];
  const wide: number[] = [];
  for (const [index, { position, range, owner }] of lights.entries()) {
    if (owner !== null) {
      remember(byOwner, owner, () => []).push(index);
      continue;
    }
    shared.push(index);
    if (range > LARGEST_BINNED_RADIUS) wide.push(index);
    else for (const bin of binsUnder({ center: position, radius: range })) remember(bins, bin, () => []).push(index);
  }
  return (bounds, owner) => {
    const isBinned = bounds.radius <= LARGEST_BINNED_RADIUS;
    const found = isBinned ? binsUnder(bounds).filter((bin) => bins.has(bin)) : NONE;
    // Most ranges have no light near them, and cost no more than this test.
    if (isBinned && found.length + wide.length === 0 && !byOwner.has(owner)) return NONE;
    const near = new Set(isBinned ? wide : shared);
    for (const index of byOwner.get(owner) ?? []) near.add(index);
    for (const bin of found) for (const index of bins.get(bin) ?? []) near.add(index);
    return [...near]
      .sort(ascending)
      .map((index) => lights[index])
      .filter(({ position, range }) => vec3.distance(position, bounds.center) <= range + bounds.radius);
  };
}

function binsUnder({ center, radius }: Sphere): number[] {
  const left = Math.floor((center[0] - radius) / SQUARE_SIDE);
  const bottom = Math.floor((center[1] - radius) / SQUARE_SIDE);
  const width = Math.floor((center[0] + radius) / SQUARE_SIDE) - left;
  const height = Math.floor((center[1] + radius) / SQUARE_SIDE) - bottom;
  const bins: number[] = [];
  for (let i = 0; i <= width; i++) {
    for (let j = 0; j <= height; j++)
      bins.push(((left + i) & (GRID_PERIOD - 1)) * GRID_PERIOD + ((bottom + j) & (GRID_PERIOD - 1)));
  }
  return bins;
}
