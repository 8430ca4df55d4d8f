/** The material's category, which is also its blend: source factor, destination factor. */
export const Blend = {
  /** one, zero */
  Opaque: 0,
  /** src-alpha, one-minus-src-alpha */
  Alpha: 1,
  /** src-alpha, one */
  Add: 2,
  /** zero, src */
  Multiply: 3,
  /** dst, src */
  Multiply2x: 4,
} as const;

/** The comparison is always less-or-equal. */
export const Depth = { Off: 0, TestAndWrite: 1, TestOnly: 2 } as const;

/** Which winding is dropped, as seen on the screen. */
export const Cull = { None: 0, CounterClockwise: 1, Clockwise: 2 } as const;

// As the dump spells them, in the order of their numbers.
export const BLEND_NAMES = ['opaque', 'alpha', 'add', 'multiply', 'multiply2x'] as const;
export const CULL_NAMES = ['none', 'counter-clockwise', 'clockwise'] as const;

export interface PipelineState {
  readonly blend: number;
  readonly depth: number;
  readonly cull: number;
  /** Keeps a fragment whose alpha is at least 1/255. */
  readonly alphaTest: boolean;
  /** Pulls coplanar polygons in front of the surface that they lie on. */
  readonly decalBias: boolean;
}

export function pipelineKey({ blend, depth, cull, alphaTest, decalBias }: PipelineState): number {
  return blend + 8 * depth + 32 * cull + (alphaTest ? 128 : 0) + (decalBias ? 256 : 0);
}

export function pipelineState(key: number): PipelineState {
  return {
    blend: key & 7,
    depth: (key >> 3) & 3,
    cull: (key >> 5) & 3,
    alphaTest: (key & 128) !== 0,
    decalBias: (key & 256) !== 0,
  };
}

/** Every category but the opaque one also turns on the alpha test. */
export function keyOfCategory(category: number, depth: number, cull: number = Cull.None): number {
  return pipelineKey({ blend: category, depth, cull, alphaTest: category !== Blend.Opaque, decalBias: false });
}
