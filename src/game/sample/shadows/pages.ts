import type { Point } from '../../../image/picture.ts';
export const ATLAS_SIDE = 256;

const LARGE_SIDE = 64;
const SMALL_SIDE = 32;

export interface PagePlace extends Point {
  readonly side: number;
}

/** Two by two pages, in the order in which the game numbers them. */
function blockAt(x: number, y: number, side: number): PagePlace[] {
  return [
    { x, y, side },
    { x, y: y + side, side },
    { x: x + side, y: y + side, side },
    { x: x + side, y, side },
  ];
}

// The game's own layout of the atlas.
const LARGE_PAGES = [blockAt(0, 0, LARGE_SIDE), blockAt(0, 128, LARGE_SIDE), blockAt(128, 0, LARGE_SIDE)].flat();
const SMALL_PAGES = [
  blockAt(128, 128, SMALL_SIDE),
  blockAt(128, 192, SMALL_SIDE),
  blockAt(192, 192, SMALL_SIDE),
  blockAt(192, 128, SMALL_SIDE),
].flat();
export const PAGE_PLACES: readonly PagePlace[] = [...LARGE_PAGES, ...SMALL_PAGES];
const LARGE_COUNT = LARGE_PAGES.length;

/** Where a caster looks for a page, and how many frames a page there must have been idle to be taken from its owner. */
const SEARCHES = {
  large: [
    { first: 0, end: LARGE_COUNT, leastAge: 6 },
    { first: LARGE_COUNT, end: PAGE_PLACES.length, leastAge: 1 },
  ],
  small: [
    { first: LARGE_COUNT, end: PAGE_PLACES.length, leastAge: 6 },
    { first: 0, end: PAGE_PLACES.length, leastAge: 6 },
  ],
};

/** A page of age 0 was taken in this frame. */
export function findPage(
  pages: readonly ({ readonly owner: number; readonly age: number } | null)[],
  owner: number,
  wantsLarge: boolean,
): number | null {
  for (const { first, end, leastAge } of SEARCHES[wantsLarge ? 'large' : 'small']) {
    let oldest: { index: number; age: number } | null = null;
    for (let index = first; index < end; index++) {
      const page = pages[index];
      if (!page || page.owner === owner) return index;
      if (page.age >= (oldest?.age ?? leastAge)) oldest = { index, age: page.age };
    }
    if (oldest) return oldest.index;
  }
  return null;
}

/** A unit's page is redrawn on alternate frames, so its shadow moves every frame but changes shape every second one. */
export function isDueForRefresh(phase: number, frameCounter: number): boolean {
  return (phase & 1) === (frameCounter & 1);
}
