import { remember } from '../core/collections.ts';

/** `current` is the result of the step before, and the diffuse colour in the first step. */
export const OPERANDS = ['current', 'diffuse', 'texture0', 'texture1', 'factor'] as const;
export type Operand = (typeof OPERANDS)[number];

/** Each result is saturated. `mix` goes from its first operand to its second, by the alpha of its third. */
export type Operation =
  | readonly ['select', Operand]
  | readonly ['modulate' | 'modulate2x' | 'add', Operand, Operand]
  | readonly ['mix', Operand, Operand, Operand];

/** The `COLOROP` and `ALPHAOP` of one Direct3D texture stage, with their arguments. Any step may read any texture. */
export interface CombinerStep {
  readonly color: Operation;
  readonly alpha: Operation;
}

export const MOST_COMBINER_STEPS = 4;

const DIFFUSE_ALPHA = ['select', 'diffuse'] as const;
const colorSteps = (...colors: Operation[]): CombinerStep[] => colors.map((color) => ({ color, alpha: DIFFUSE_ALPHA }));

const NAMED_COMBINERS = {
  diffuse: colorSteps(['select', 'diffuse']),
  modulate: [{ color: ['modulate', 'texture0', 'diffuse'], alpha: ['modulate', 'texture0', 'diffuse'] }],
  'modulate-rgb': colorSteps(['modulate', 'texture0', 'diffuse']),
  lightmap: colorSteps(['modulate', 'texture0', 'texture1'], ['modulate', 'current', 'diffuse']),
  overlay: colorSteps(['mix', 'texture0', 'texture1', 'texture1'], ['modulate', 'current', 'diffuse']),
  detail: colorSteps(['modulate', 'texture0', 'texture1'], ['modulate2x', 'current', 'diffuse']),
  /** For a first stage with a `bumpMatrix`. */
  'bump-environment': colorSteps(['modulate', 'texture1', 'diffuse']),
} satisfies Record<string, readonly CombinerStep[]>;
export type CombinerName = keyof typeof NAMED_COMBINERS;
export const COMBINER_NAMES = Object.keys(NAMED_COMBINERS) as CombinerName[];

/** How textures meet the vertices' diffuse colour: by name, or in one to four steps. */
export type Combiner = CombinerName | readonly CombinerStep[];

/** The factors of a product, sorted. Whatever is not a plain product, such as `sat(a + b)`, is one factor. */
type Product = readonly string[];

/** What a combiner computes, in a form that does not depend on the order or grouping of its products. */
export interface Formula {
  readonly color: Product;
  /** An operand's alpha is written like `diffuse.a`. */
  readonly alpha: Product;
}

const formulas = new WeakMap<readonly CombinerStep[], Formula>();

export function formulaOf(combiner: Combiner): Formula {
  const steps = typeof combiner === 'string' ? NAMED_COMBINERS[combiner] : combiner;
  return remember(formulas, steps, () => steps.reduce(afterStep, { color: ['diffuse'], alpha: ['diffuse.a'] }));
}

function afterStep(current: Formula, step: CombinerStep): Formula {
  const read = (operand: Operand): Formula =>
    operand === 'current' ? current : { color: [operand], alpha: [`${operand}.a`] };
  const evaluate = (channel: keyof Formula): Product => {
    const operation = step[channel];
    const [name, ...operands] = operation;
    const values = operands.map((operand) => read(operand)[channel]);
    const product = values.flat().sort();
    const texts = values.map((value) => value.join('·'));
    if (name === 'modulate2x') return [`sat(2·${product.join('·')})`];
    if (name === 'add') return [`sat(${texts.sort().join(' + ')})`];
    if (operation[0] === 'mix') return [`mix(${texts[0]}, ${texts[1]}, ${read(operation[3]).alpha.join('·')})`];
    return product;
  };
  return { color: evaluate('color'), alpha: evaluate('alpha') };
}

/** `diffuse·texture0, alpha diffuse.a`. Combiners with equal texts do the same, however they are spelled. */
export function formulaText(combiner: Combiner): string {
  const { color, alpha } = formulaOf(combiner);
  return `${color.join('·')}, alpha ${alpha.join('·')}`;
}

const NAMES_BY_FORMULA = new Map(COMBINER_NAMES.map((name) => [formulaText(name), name]));

export function combinerName(combiner: Combiner): CombinerName | 'custom' {
  return typeof combiner === 'string' ? combiner : (NAMES_BY_FORMULA.get(formulaText(combiner)) ?? 'custom');
}

/** The steps that the device takes. They are those of the named combiner, if there is one, so that it rounds alike. */
export function combinerSteps(combiner: Combiner): readonly CombinerStep[] {
  const name = combinerName(combiner);
  return name === 'custom' ? (combiner as readonly CombinerStep[]) : NAMED_COMBINERS[name];
}

/** How many stages a draw must have at least. */
export function stagesNeeded(combiner: Combiner): number {
  const text = formulaText(combiner);
  return text.includes('texture1') ? 2 : Number(text.includes('texture0'));
}
