/** The values that describe a view, which flags, library options and waypoints share. */
import * as z from 'zod';

const FURTHEST = 1e6;
const [LEAST_FOV_DEGREES, MOST_FOV_DEGREES] = [5, 170];

export const coordinate = z.number().min(-FURTHEST).max(FURTHEST);

const degrees = z.number().min(LEAST_FOV_DEGREES).max(MOST_FOV_DEGREES);
const radians = z
  .string()
  .regex(/^(\d+\.?\d*|\.\d+) ?rad$/i)
  .transform((text) => (Number.parseFloat(text) * 180) / Math.PI)
  .pipe(degrees);

export type GameViewName =
  | { readonly kind: 'start' }
  | { readonly kind: 'unit'; readonly object: string }
  | { readonly kind: 'outside'; readonly object: string; readonly place: number }
  /** Without `seconds` it is the whole of it. */
  | { readonly kind: 'briefing'; readonly seconds?: number };

/** Null for text that names no view of the game. */
export function parseGameViewName(text: string): GameViewName | null {
  const [first, ...rest] = text.split(':').map((part) => part.trim());
  const [kind, argument] = [first.toLowerCase(), rest.join(':')];
  if (rest.length === 0) return kind === 'start' || kind === 'briefing' ? { kind } : null;
  if (kind === 'briefing')
    return /^(\d+(\.\d*)?|\.\d+)s?$/.test(argument) ? { kind, seconds: Number.parseFloat(argument) } : null;
  if (rest[0] === '') return null;
  if (kind === 'unit') return { kind, object: argument };
  const place = rest.length > 1 ? rest.pop() : '0';
  return kind === 'outside' && /^[0-3]$/.test(place ?? '')
    ? { kind, object: rest.join(':'), place: Number(place) }
    : null;
}

const angle = z.number().min(-360).max(360);

export const VIEW_SCHEMAS = {
  view: z.string().refine(parseGameViewName),
  /** Degrees to the right and upwards. */
  turn: z.tuple([angle, angle]),
  lookAt: z.union([z.string().regex(/\S/), z.array(coordinate).min(2).max(3).readonly()]),
  orbit: z.number().min(-720).max(720),
  distance: z.number().min(0.05).max(FURTHEST),
  eye: z.array(coordinate).length(3),
  /** In degrees. A bare 1.3 is refused: it was meant as radians, and would give a telescope. */
  fov: z.union([degrees, radians]),
  far: z.number().min(1).max(FURTHEST),
};
