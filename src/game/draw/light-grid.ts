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

export type LightFinder<Light = PointLight> = (bounds: Sphere, owner: number | null) => Light[];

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
    const near = new Set(isBinned ? wide : shared);
    for (const index of byOwner.get(owner) ?? []) near.add(index);
    for (const bin of isBinned ? binsUnder(bounds) : []) for (const index of bins.get(bin) ?? []) near.add(index);
    return [...near]
      .sort(ascending)
      .map((index) => lights[index])
      .filter(({ position, range }) => vec3.distance(position, bounds.center) <= range + bounds.radius);
  };
}

function binsUnder({ center: [x, y], radius }: Sphere): number[] {
  const squareOf = (value: number): number => Math.floor(value / SQUARE_SIDE);
  const [left, bottom] = [squareOf(x - radius), squareOf(y - radius)];
  const [width, height] = [squareOf(x + radius) - left, squareOf(y + radius) - bottom];
  const bins: number[] = [];
  for (let i = 0; i <= width; i++) {
    for (let j = 0; j <= height; j++)
      bins.push(((left + i) & (GRID_PERIOD - 1)) * GRID_PERIOD + ((bottom + j) & (GRID_PERIOD - 1)));
  }
  return bins;
}
