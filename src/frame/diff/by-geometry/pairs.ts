import { remember } from '../../../core/collections.ts';
import { compareDraws, type DrawComparison } from './compare-draws.ts';
import { ATTRIBUTE_COUNT, type Triangles } from './triangles.ts';

/** How a triangle of theirs relates to its partner. */
export const Link = {
  None: 0,
  /** It has the same corners. */
  Same: 1,
  /** It lies on the same surface, cut another way. */
  Piece: 2,
  /** It has the same corners after a move. */
  Moved: 3,
  /** It has the same corners, but the partner is paired with another already. */
  Repeat: 4,
  /** It only has the same textures, in the same place, like another level of detail. */
  Near: 5,
} as const;
export type Link = (typeof Link)[keyof typeof Link];

/** The ways to lay one triangle on another: their corner k is our corner `ORDERS[order][k]`. */
export const ORDERS = [
  [0, 1, 2],
  [1, 2, 0],
  [2, 0, 1],
  [0, 2, 1],
  [2, 1, 0],
  [1, 0, 2],
];

/** The largest differences between the vertices of two triangles. Colours are in levels. */
export class VertexDifference {
  uv = 0;
  /** A bit for each of `UV_FLIPS` that takes our coordinates of the first layer to theirs. */
  flips = 0b1111;
  /** Their u less ours at the first corner, for our first set of coordinates. NaN if no texture reads that. */
  scroll = Number.NaN;
  diffuse = 0;
  opacity = 0;
  specular = 0;
  fog = 0;
  /** Whether both have some fog, so that its colour shows. */
  isFogged = false;
  /** Of the diffuse channels. */
  ourSum = 0;
  theirSum = 0;
  differenceSum = 0;
}

export const UV_FLIPS = ['', 'u', 'v', 'u and v'];
/** For u and for v, the bits of `UV_FLIPS` that mirror it. */
const MIRRORING = [0b1010, 0b1100];

/** A thousandth of a texture is a quarter of a texel in the game's largest. */
export const UV_TOLERANCE = 1e-3;
/** How far single precision may move a projected vertex, with room to spare. */
export const ROUNDING_PIXELS = 0.01;

/** What each kind of difference adds to the cost of a pair. Any difference in colour adds less than 1. */
const Cost = { Texture: 16, State: 8, Drawn: 4, Uv: 2 } as const;
/** A pair that costs less than this differs in colour at most. */
export const ALIKE = Cost.Uv;

/** The pairs that have been found so far between the triangles of one target in two frames. */
export class TrianglePairs {
  readonly ours: Triangles;
  readonly theirs: Triangles;
  /** For each of theirs. */
  readonly links: Uint8Array;
  readonly partners: Int32Array;
  readonly orders: Uint8Array;
  /** For each of ours: whether they draw it too. */
  readonly isFound: Uint8Array;

  readonly #comparisons = new Map<number, DrawComparison>();
  readonly #ourValues = new Float64Array(ATTRIBUTE_COUNT);
  readonly #theirValues = new Float64Array(ATTRIBUTE_COUNT);
  readonly #weights = new Float64Array(3);
  /** The whole turns of a repeating texture by which the first corner's coordinates differ. */
  readonly #turns = new Float64Array(4);
  /** By axis, the whole number from which a flip takes our coordinates. It is the same for all corners. */
  readonly #mirrors = [0, 0];

  constructor(ours: Triangles, theirs: Triangles) {
    this.ours = ours;
    this.theirs = theirs;
    this.links = new Uint8Array(theirs.count);
    this.partners = new Int32Array(theirs.count);
    this.orders = new Uint8Array(theirs.count);
    this.isFound = new Uint8Array(ours.count);
  }

  link(our: number, their: number, link: Link, order: number = 0): void {
    this.links[their] = link;
    this.partners[their] = our;
    this.orders[their] = order;
    if (link !== Link.Near) this.isFound[our] = 1;
  }

  ourRest(isWanted: (triangle: number) => boolean = () => true): number[] {
    return indicesOfZeros(this.isFound, isWanted);
  }

  theirRest(isWanted: (triangle: number) => boolean = () => true): number[] {
    return indicesOfZeros(this.links, isWanted);
  }

  /** Of the draws of two triangles. */
  comparisonOf(our: number, their: number): DrawComparison {
    const key = this.ours.drawOf[our] * this.theirs.draws.length + this.theirs.drawOf[their];
    return (
      this.#comparisons.get(key) ??
      remember(this.#comparisons, key, () =>
        compareDraws(this.ours.sourceOf(our).draw, this.theirs.sourceOf(their).draw),
      )
    );
  }

  differenceAtCorners(our: number, their: number, order: number): VertexDifference {
    const comparison = this.comparisonOf(our, their);
    const difference = new VertexDifference();
    for (let corner = 0; corner < 3; corner++) {
      this.ours.attributesAtCorner(our, ORDERS[order][corner], this.#ourValues);
      this.theirs.attributesAtCorner(their, corner, this.#theirValues);
      this.#accumulate(comparison, difference, corner === 0);
    }
    return difference;
  }

  differenceAtPixel(our: number, their: number, [x, y]: readonly number[]): VertexDifference {
    const difference = new VertexDifference();
    this.ours.weigh(our, x, y, this.#weights);
    this.ours.attributesAt(our, this.#weights, this.#ourValues);
    this.theirs.weigh(their, x, y, this.#weights);
    this.theirs.attributesAt(their, this.#weights, this.#theirValues);
    this.#accumulate(this.comparisonOf(our, their), difference, true);
    if (difference.uv <= UV_TOLERANCE) return difference;
    // Seen from the side, a tiled texture runs far within the rounding of a position.
    const slack = [0, 1].map((axis) => {
      this.theirs.weigh(their, x + ROUNDING_PIXELS * axis, y + ROUNDING_PIXELS * (1 - axis), this.#weights);
      this.theirs.attributesAt(their, this.#weights, this.#ourValues);
      return Math.max(...[8, 9, 10, 11].map((i) => Math.abs(this.#ourValues[i] - this.#theirValues[i])));
    });
    if (difference.uv <= UV_TOLERANCE + slack[0] + slack[1]) difference.uv = 0;
    return difference;
  }

  /** Where several triangles lie on each other, as layers of ground do, the pair of least cost is the right one. */
  costOf(our: number, their: number, difference: VertexDifference): number {
    const { hasSameTextures, causes, stated } = this.comparisonOf(our, their);
    const { uv, diffuse, opacity, specular, fog } = difference;
    const isDrawnAlike = !stated.cull || this.ours.isDrawn(our) === this.theirs.isDrawn(their);
    // Such as a decal, and the ground under it that the other side has culled.
    if (!hasSameTextures && !isDrawnAlike) return Infinity;
    return (
      (hasSameTextures ? 0 : Cost.Texture) +
      (causes.length === 0 ? 0 : Cost.State) +
      (isDrawnAlike ? 0 : Cost.Drawn) +
      (uv > UV_TOLERANCE ? Cost.Uv : 0) +
      (diffuse + opacity + specular + fog) / 2048
    );
  }

  #accumulate(
    { ours: our, theirs: their, layers, stated }: DrawComparison,
    sum: VertexDifference,
    isFirst: boolean,
  ): void {
    const ours = this.#ourValues;
    const theirs = this.#theirValues;
    for (let i = 0; i < 3; i++) {
      if (stated.colors && our.isDiffuseSeen && their.isDiffuseSeen) {
        sum.diffuse = Math.max(sum.diffuse, Math.abs(ours[i] - theirs[i]));
        sum.differenceSum += Math.abs(ours[i] - theirs[i]);
        sum.ourSum += ours[i];
        sum.theirSum += theirs[i];
      }
      if (stated.specularColors) sum.specular = Math.max(sum.specular, Math.abs(ours[4 + i] - theirs[4 + i]));
    }
    if (stated.colors && our.isDiffuseAlphaSeen && their.isDiffuseAlphaSeen) {
      sum.opacity = Math.max(sum.opacity, Math.abs(ours[3] - theirs[3]));
    }
    if (stated.fogFactors) sum.fog = Math.max(sum.fog, Math.abs(ours[7] - theirs[7]));
    sum.isFogged ||= (stated.fogFactors ? Math.max(ours[7], theirs[7]) : Math.min(ours[7], theirs[7])) < 254.5;
    for (let i = 0; i < 2 * layers.length; i++) {
      const pair = layers[i >> 1];
      const axis = i & 1;
      if (!stated.uvs[i >> 1] || (pair.ours.isPlain && pair.theirs.isPlain)) continue;
      const own = ours[8 + pair.ours.uvOffset + axis];
      const shift = theirs[8 + pair.theirs.uvOffset + axis] - own;
      const repeats = ((axis && pair.ours.stage.addressV) || pair.ours.stage.address) === 'repeat';
      if (isFirst && axis === 0 && pair.ours.uvOffset === 0) sum.scroll = shift;
      if (isFirst) this.#turns[i] = repeats ? Math.round(shift) : 0;
      const off = Math.abs(shift - this.#turns[i]);
      sum.uv = Math.max(sum.uv, off);
      if (i > 1) continue;
      const both = shift + 2 * own;
      if (off > UV_TOLERANCE) sum.flips &= MIRRORING[axis];
      if (isFirst) this.#mirrors[axis] = Math.round(both);
      if (Math.abs(both - this.#mirrors[axis]) > UV_TOLERANCE) sum.flips &= ~MIRRORING[axis];
    }
  }
}

function indicesOfZeros(flags: Uint8Array, isWanted: (index: number) => boolean): number[] {
  const indices: number[] = [];
  for (let i = 0; i < flags.length; i++) if (flags[i] === 0 && isWanted(i)) indices.push(i);
  return indices;
}
