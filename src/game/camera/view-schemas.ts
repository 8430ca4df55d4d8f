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

export const VIEW_SCHEMAS = {
  lookAt: z.union([z.string().regex(/\S/), z.array(coordinate).min(2).max(3).readonly()]),
  orbit: z.number().min(-720).max(720),
  distance: z.number().min(0.05).max(FURTHEST),
  eye: z.array(coordinate).length(3),
  /** In degrees. A bare 1.3 is refused: it was meant as radians, and would give a telescope. */
  fov: z.union([degrees, radians]),
  far: z.number().min(1).max(FURTHEST),
};
