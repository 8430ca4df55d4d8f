/** The render state of a draw. Draws with equal state may share one object. */
export interface Pipeline {
  /** Which triangles are dropped, by their winding on the screen. */
  readonly cull: Cull;
  /** Whether the vertices' specular colour is added. */
  readonly specular: boolean;
  /** Whether the colour is mixed with the fog's, by the share that the vertices give. */
  readonly fog: boolean;
  /** Keeps a fragment if its alpha, as a byte, compares so with the reference. Null keeps all. */
  readonly alphaTest: { readonly compare: Compare; readonly reference: number } | null;
  /** Keeps a fragment if its depth compares so with the stored one. Null neither tests nor writes depth. */
  readonly depth: { readonly compare: Compare; readonly write: boolean } | null;
  /** `ZBIAS`, from 0 to 16: how many steps to pull it toward the eye. One lifts a decal off the surface under it. */
  readonly zBias: number;
  readonly blend: Blend;
}

/** Every triangle is painted over what is there. Other states are written as changes to this one. */
export const PLAIN_PIPELINE: Pipeline = {
  cull: 'none',
  specular: true,
  fog: true,
  alphaTest: null,
  depth: null,
  zBias: 0,
  blend: 'opaque',
};

export const MOST_Z_BIAS = 16;

export const CULLS = ['none', 'counter-clockwise', 'clockwise'] as const;
export type Cull = (typeof CULLS)[number];

/** In the order of `D3DCMPFUNC`, so that the bits of an index say what passes: 1 less, 2 equal, 4 greater. */
export const COMPARES = [
  'never',
  'less',
  'equal',
  'less-equal',
  'greater',
  'not-equal',
  'greater-equal',
  'always',
] as const;
export type Compare = (typeof COMPARES)[number];

export function compares(compare: Compare, value: number, reference: number): boolean {
  return (COMPARES.indexOf(compare) & (2 ** (1 + Math.sign(value - reference)))) !== 0;
}

/** Every alpha passes where there is no test. */
export function passesAlphaTest({ alphaTest }: Pipeline, alpha: number): boolean {
  return !alphaTest || compares(alphaTest.compare, alpha, alphaTest.reference);
}

/** In the order of `D3DBLEND`. A target has no alpha, like X8R8G8B8, so `dst-alpha` is always 1. */
export const BLEND_FACTORS = [
  'zero',
  'one',
  'src',
  'one-minus-src',
  'src-alpha',
  'one-minus-src-alpha',
  'dst-alpha',
  'one-minus-dst-alpha',
  'dst',
  'one-minus-dst',
] as const;
export type BlendFactor = (typeof BLEND_FACTORS)[number];

/** The result is the fragment times the first, plus the stored colour times the second. */
export type BlendFactors = readonly [source: BlendFactor, destination: BlendFactor];

/** Their order is part of the pipeline key. */
const NAMED_BLENDS = {
  opaque: ['one', 'zero'],
  alpha: ['src-alpha', 'one-minus-src-alpha'],
  add: ['src-alpha', 'one'],
  multiply: ['zero', 'src'],
  multiply2x: ['dst', 'src'],
  /** Leaves the colour as it is. */
  'depth-only': ['zero', 'one'],
} as const satisfies Record<string, BlendFactors>;
export type BlendName = keyof typeof NAMED_BLENDS;
export const BLEND_NAMES = Object.keys(NAMED_BLENDS) as BlendName[];

export type Blend = BlendName | BlendFactors;

const WITHOUT_TARGET_ALPHA: Partial<Record<BlendFactor, BlendFactor>> = {
  'dst-alpha': 'one',
  'one-minus-dst-alpha': 'zero',
};

/** Neither of them mentions the target's alpha. */
export function blendFactors(blend: Blend): BlendFactors {
  if (typeof blend === 'string') return NAMED_BLENDS[blend];
  const [source, destination] = blend.map((factor) => WITHOUT_TARGET_ALPHA[factor] ?? factor);
  return [source, destination];
}

export function blendName(blend: Blend): BlendName | 'custom' {
  if (typeof blend === 'string') return blend;
  const factors = blendFactors(blend).join();
  return BLEND_NAMES.find((name) => NAMED_BLENDS[name].join() === factors) ?? 'custom';
}

/** The tests that the low bits of a pipeline key stand for. */
export const USUAL_DEPTH_COMPARE = 'less-equal';
export const USUAL_ALPHA_TEST = { compare: 'greater-equal', reference: 1 } as const;

const CUSTOM_BLEND = 7;

/**
 * One number for each state. Its nine low bits are blend + 8·depth + 32·cull + 128·alpha test + 256·bias. The digits
 * above them tell the remaining state apart, and are 0 for the usual tests, fog, specular and a named blend.
 */
export function pipelineKey({ cull, specular, fog, alphaTest, depth, zBias, blend }: Pipeline): number {
  const name = blendName(blend);
  const [source, destination] = blendFactors(blend).map((factor) => BLEND_FACTORS.indexOf(factor));
  const alpha = alphaTest ?? USUAL_ALPHA_TEST;
  const digits: [value: number, base: number][] = [
    [name === 'custom' ? CUSTOM_BLEND : BLEND_NAMES.indexOf(name), 8],
    [depth ? 2 - Number(depth.write) : 0, 4],
    [CULLS.indexOf(cull), 4],
    [Number(alphaTest !== null), 2],
    [Number(zBias > 0), 2],
    [Number(!fog), 2],
    [Number(!specular), 2],
    [COMPARES.indexOf(depth?.compare ?? USUAL_DEPTH_COMPARE) ^ COMPARES.indexOf(USUAL_DEPTH_COMPARE), 8],
    [COMPARES.indexOf(alpha.compare) ^ COMPARES.indexOf(USUAL_ALPHA_TEST.compare), 8],
    [alpha.reference ^ USUAL_ALPHA_TEST.reference, 256],
    [Math.max(0, zBias - 1), MOST_Z_BIAS],
    [name === 'custom' ? source * BLEND_FACTORS.length + destination : 0, 1],
  ];
  return digits.reduceRight((key, [value, base]) => key * base + value, 0);
}
