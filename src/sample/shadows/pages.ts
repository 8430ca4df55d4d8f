import type { ShadowPage } from '../sample-schema.ts';

export const ATLAS_SIDE = 256;

const LARGE_ORIGINS = [0, 0, 0, 64, 64, 64, 64, 0, 0, 128, 0, 192, 64, 192, 64, 128, 128, 0, 128, 64, 192, 64, 192, 0];
const SMALL_ORIGINS = [
  128, 128, 128, 160, 160, 160, 160, 128, 128, 192, 128, 224, 160, 224, 160, 192, 192, 192, 192, 224, 224, 224, 224,
  192, 192, 128, 192, 160, 224, 160, 224, 128,
];
const LARGE_COUNT = LARGE_ORIGINS.length / 2;

export interface PagePlace {
  readonly x: number;
  readonly y: number;
  readonly side: number;
}

/** The game's own layout of the atlas. */
export const PAGE_PLACES: readonly PagePlace[] = [...LARGE_ORIGINS, ...SMALL_ORIGINS].flatMap((x, i, all) =>
  i % 2 === 0 ? [{ x, y: all[i + 1], side: i / 2 < LARGE_COUNT ? 64 : 32 }] : [],
);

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
  pages: readonly (Pick<ShadowPage, 'owner' | 'age'> | null)[],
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
