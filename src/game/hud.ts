import { clamp } from '../core/math.ts';
import type { Rect, Size } from '../image/picture.ts';

/** The game lays its HUD out on this canvas, and stretches each axis to the whole screen. */
const CANVAS = { width: 640, height: 480 };
const MARGIN_PIXELS = 1;
const ROW_HEIGHT = 19;
/** A stand-in: it follows the font, whose height is known at one resolution only. */
const MESSAGE_HEIGHT = 124;

/** Left, top, right and bottom on the canvas. All were read from the English game. */
type HudBox = readonly [number, number, number, number];

const PARTS = {
  targetPanel: [0, 306, 150, 480],
  ownPanel: [490, 306, 640, 480],
  radar: [221, 327, 421, 480],
  reticle: [279, 199, 361, 281],
  reticleBar: [232, 233, 408, 248],
  fourWeapons: [438, 0, 640, 4 * ROW_HEIGHT],
  message: [230, 0, 412, MESSAGE_HEIGHT],
  sixteenWingmen: [0, 0, 230, 16 * ROW_HEIGHT],
  eightOrders: [220, 50, 403, 50 + 8 * ROW_HEIGHT],
  cockpitMap: [374, 0, 640, 266],
  iconColumn: [0, 0, 46, 480],
  resources: [374, 0, 640, 42],
  page: [51, 0, 369, 480],
  commandMap: [374, 43, 640, 350],
  commandMessage: [374, 352, 640, 352 + MESSAGE_HEIGHT],
  topBar: [0, 0, 640, 75],
  bottomBar: [0, 405, 640, 480],
} as const satisfies Record<string, HudBox>;

const COCKPIT = ['targetPanel', 'ownPanel', 'radar', 'reticle', 'reticleBar', 'fourWeapons', 'message'] as const;
const COMMAND = ['iconColumn', 'resources', 'commandMessage'] as const;

const MASK_PARTS = {
  cockpit: COCKPIT,
  'cockpit-full': [...COCKPIT, 'sixteenWingmen', 'eightOrders', 'cockpitMap'],
  command: COMMAND,
  'command-full': [...COMMAND, 'page', 'commandMap'],
  briefing: ['topBar', 'bottomBar'],
} as const satisfies Record<string, readonly (keyof typeof PARTS)[]>;

export type HudMaskName = keyof typeof MASK_PARTS;

export const HUD_MASKS: { readonly names: readonly HudMaskName[]; readonly caveat: string } = {
  names: Object.keys(MASK_PARTS) as HudMaskName[],
  caveat:
    'No HUD mask covers the square around the target, the brackets on selected units, tooltips, the cursor, or the ' +
    'objectives screen, which darkens the whole frame for the first 7 seconds of play.',
};

/**
 * The rectangles of a ready-made mask, counted from the viewport's corner and cut to it. `screen` is the size of the
 * whole screenshot, and `viewport` is where the frame lies in it.
 */
export function hudMask(name: HudMaskName, screen: Size, [x, y, width, height]: Rect): Rect[] {
  const span = (from: number, to: number, side: keyof Size, origin: number, length: number): number[] => {
    // Multiplying first keeps an edge that falls exactly on a pixel exact.
    const start = Math.floor((from * screen[side]) / CANVAS[side]) - MARGIN_PIXELS;
    const end = Math.ceil((to * screen[side]) / CANVAS[side]) + MARGIN_PIXELS;
    return [start, end].map((edge) => clamp(clamp(edge, 0, screen[side]) - origin, 0, length));
  };
  return MASK_PARTS[name].flatMap((part): Rect[] => {
    const [x0, y0, x1, y1] = PARTS[part];
    const [left, right] = span(x0, x1, 'width', x, width);
    const [top, bottom] = span(y0, y1, 'height', y, height);
    return right > left && bottom > top ? [[left, top, right - left, bottom - top]] : [];
  });
}
