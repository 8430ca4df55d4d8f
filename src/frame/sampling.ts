/** The kinds of antialiasing that a screenshot is tested for. The game has none, but drivers and wrappers add it. */

interface SamplePattern {
  /** Follows "our picture". */
  readonly about: string;
  /** The frame is drawn this many times as large, once for each offset, and each pixel is the mean of its samples. */
  readonly scale: number;
  /** Right and down, in pixels. */
  readonly offsets: readonly (readonly [number, number])[];
  /** Textures are read once a pixel, so only edges are smoothed. */
  readonly shadesOnce?: boolean;
}

/** Direct3D's standard pattern of four samples. */
const ROTATED_GRID = [
  [-0.125, -0.375],
  [0.375, -0.125],
  [-0.375, 0.125],
  [0.125, 0.375],
] as const;

export type Sampling = 'supersampled' | 'doubled' | 'enlarged' | 'jittered' | 'multisampled';

/** The cheapest comes first. */
export const SAMPLINGS: Readonly<Record<Sampling, SamplePattern>> = {
  supersampled: { about: 'drawn with 2×2 samples a pixel', scale: 2, offsets: [[0.25, 0.25]] },
  // Direct3D 7 has a pixel's centre at its corner, so the game at twice the size lies a quarter of a pixel off.
  doubled: { about: 'drawn at twice the size', scale: 2, offsets: [[0, 0]] },
  // At three or four times the size it lies 1/3 or 3/8 off. To draw that many samples would take too long.
  enlarged: { about: 'drawn at twice the size and moved as in a larger frame', scale: 2, offsets: [[-0.1, -0.1]] },
  jittered: { about: 'drawn with four samples a pixel', scale: 1, offsets: ROTATED_GRID },
  multisampled: { about: 'drawn with 4× multisampling', scale: 1, offsets: ROTATED_GRID, shadesOnce: true },
};
