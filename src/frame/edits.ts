/**
 * An edit makes some draws of a frame otherwise, as another renderer might: a selection and one change, written like
 * `material=HULL:flip=v`. The flag, the field of suites, the search for findings and the docs all come from these tables.
 */
import { remember } from '../core/collections.ts';
import { listText, percentText } from '../core/wording.ts';
import { CLEAR_OBJECT } from './clear.ts';
import type { Draw, Frame, Stage } from './frame.ts';
import { isNumbered, placesNamed } from './object-names.ts';
import { BLEND_NAMES, type BlendName, CULLS, type Cull, type Pipeline, USUAL_DEPTH_COMPARE } from './pipeline.ts';
import { FILTER_NAMES, type FilterName, type Texture, WHITE_TEXTURE } from './texture.ts';

export interface DrawSelection {
  readonly selector: SelectorName;
  /** Empty for a selector that takes none. */
  readonly name: string;
}

export interface Edit extends DrawSelection {
  readonly change: ChangeName;
  /** Empty for a change that takes none. */
  readonly value: string;
}

interface Selector {
  readonly about: string;
  readonly takesName?: boolean;
  /** What a finding calls the draws. */
  subject(name: string): string;
  testFor(name: string, frame: Frame): (draw: Draw) => boolean;
}

const isSameName = (a: string | null, b: string): boolean => a?.toLowerCase() === b.toLowerCase();
const hasTexture = ({ texture }: Stage, name: string): boolean =>
  texture !== 'offscreen' && isSameName(texture.name, name);

export const SELECTORS = {
  all: { about: 'every draw', subject: () => 'everything', testFor: () => () => true },
  models: {
    about: 'the objects that have a number',
    subject: () => 'every model',
    testFor: () => (draw) => isNumbered(draw.label.object),
  },
  pass: {
    about: 'the draws of a pass',
    takesName: true,
    subject: (name) => `the pass ${name}`,
    testFor: (name) => (draw) => isSameName(draw.pass, name),
  },
  material: {
    about: 'the draws of a material',
    takesName: true,
    subject: (name) => `the material ${name}`,
    testFor: (name) => (draw) => isSameName(draw.label.material, name),
  },
  texture: {
    about: 'the draws that read a texture',
    takesName: true,
    subject: (name) => `the texture ${name}`,
    testFor: (name) => (draw) => draw.stages.some((stage) => hasTexture(stage, name)),
  },
  object: {
    about: 'an object, by name or number; `object=` may be left out',
    takesName: true,
    subject: (name) => name,
    testFor: objectTest,
  },
} satisfies Record<string, Selector>;

export type SelectorName = keyof typeof SELECTORS;

interface EditChange {
  readonly about: string;
  /** Those that it takes, or a pattern and its name for the docs. Without either it takes none. */
  readonly values?: readonly string[];
  readonly pattern?: readonly [RegExp, string];
  /** Follows the selector's subject in a finding. */
  predicate(value: string): string;
  /** Takes the selected draws, and gives what stands in their places. */
  apply(draws: readonly Draw[], edit: Edit, frame: Frame): readonly (Draw | null)[];
}

const eachDraw =
  (change: (draw: Draw, edit: Edit) => Draw): EditChange['apply'] =>
  (draws, edit) =>
    draws.map((draw) => change(draw, edit));

function eachPipeline(change: (value: string, pipeline: Pipeline) => Partial<Pipeline>): EditChange['apply'] {
  return (draws, { value }) => {
    const changed = new Map<Pipeline, Pipeline>();
    return draws.map(({ pipeline, ...draw }) => ({
      ...draw,
      pipeline: remember(changed, pipeline, () => ({ ...pipeline, ...change(value, pipeline) })),
    }));
  };
}

const NUMBER = String.raw`\d{1,2}(\.\d+)?`;
const DEPTH_PREDICATES = { off: 'has no depth test', read: 'writes no depth', write: 'writes depth' };

/** Edits are applied in this order: a stage is found by its texture before that is replaced, and draws move last. */
export const CHANGES = {
  omit: { about: 'leaves the draws out', predicate: () => 'is missing', apply: (draws) => draws.map(() => null) },
  fog: {
    about: 'draws no fog',
    values: ['off'],
    predicate: () => 'has no fog',
    apply: eachPipeline(() => ({ fog: false })),
  },
  gain: {
    about: 'multiplies the diffuse colours of the vertices',
    pattern: [new RegExp(`^${NUMBER}(,${NUMBER},${NUMBER})?$`), 'FACTOR or R,G,B'],
    predicate: gainPredicate,
    apply: eachDraw(withGain),
  },
  specular: {
    about: 'adds no specular colour',
    values: ['off'],
    predicate: () => 'has no specular light',
    apply: eachPipeline(() => ({ specular: false })),
  },
  blend: {
    about: 'blends otherwise',
    values: BLEND_NAMES,
    predicate: (value) => (value === 'opaque' ? 'is not blended' : `has the blend ${value}`),
    apply: eachPipeline((value) => ({ blend: value as BlendName })),
  },
  'alpha-test': {
    about: 'keeps every fragment, or those with at least this alpha',
    pattern: [/^(off|1?\d?\d|2[0-4]\d|25[0-5])$/, 'off or 0 to 255'],
    predicate: (value) => (value === 'off' ? 'has no alpha test' : `has an alpha test at ${value}`),
    apply: eachPipeline((value) => ({
      alphaTest: value === 'off' ? null : { compare: 'greater-equal', reference: Number(value) },
    })),
  },
  cull: {
    about: 'drops the triangles of this winding',
    values: CULLS,
    predicate: (value) => (value === 'none' ? 'is not culled' : `has its ${value} triangles culled`),
    apply: eachPipeline((value) => ({ cull: value as Cull })),
  },
  depth: {
    about: 'does not test depth, only tests it, or also writes it',
    values: Object.keys(DEPTH_PREDICATES),
    predicate: (value) => DEPTH_PREDICATES[value as keyof typeof DEPTH_PREDICATES],
    apply: eachPipeline((value, { depth }) => ({
      depth: value === 'off' ? null : { compare: depth?.compare ?? USUAL_DEPTH_COMPARE, write: value === 'write' },
    })),
  },
  filter: {
    about: 'filters textures otherwise',
    values: FILTER_NAMES,
    predicate: (value) => `has the filter ${value}`,
    apply: eachDraw((draw, edit) => withStages(draw, stagesMeant(draw, edit), { filter: edit.value as FilterName })),
  },
  flip: {
    about: 'mirrors the texture coordinates',
    values: ['u', 'v', 'uv'],
    predicate: (value) => `is flipped in ${[...value].join(' and ')}`,
    apply: eachDraw(flipped),
  },
  'second-stage': {
    about: 'leaves out the lightmap, overlay or detail texture',
    values: ['off'],
    predicate: () => 'lacks its second texture stage',
    apply: eachDraw(withOneStage),
  },
  texture: {
    about: 'reads plain white, or another texture of the frame',
    pattern: [/./, 'none or NAME'],
    predicate: (value) => (value === 'none' ? 'is drawn untextured' : `is drawn with the texture ${value}`),
    apply: withTexture,
  },
  order: {
    about: 'makes the draws in the opposite order, within each pass',
    values: ['reversed'],
    predicate: () => 'is drawn in the opposite order',
    apply: reversed,
  },
} satisfies Record<string, EditChange>;

export type ChangeName = keyof typeof CHANGES;

/** A name may hold any character, so the change is found from the end. */
const SYNTAX = new RegExp(
  `^(?:(${Object.keys(SELECTORS).join('|')})(?:=(.+))?|([^=]+)):(${Object.keys(CHANGES).join('|')})(?:=(.+))?$`,
);

/** The edit, or what was expected in its place. */
export function parseEdit(text: string): Edit | string {
  const [, selector = 'object', given, bare, change, value = ''] = SYNTAX.exec(text.trim()) ?? [];
  const name = given ?? bare ?? '';
  if (!change) {
    const [selectors, changes] = [SELECTORS, CHANGES].map((table) => Object.keys(table).join(', '));
    return `SELECTION:CHANGE, as in all:fog=off or material=HULL:flip=v. The selections are ${selectors}, and the changes ${changes}`;
  }
  const edit = { selector, name, change, value } as Edit;
  const { takesName = false }: Selector = SELECTORS[edit.selector];
  if (takesName !== (name !== '')) return takesName ? `${selector}=NAME` : `${selector} without a name`;
  const { values, pattern }: EditChange = CHANGES[edit.change];
  const isValid = values?.includes(value) ?? pattern?.[0].test(value) ?? value === '';
  return isValid ? edit : changeNotation(edit.change);
}

/** `cull=none|clockwise` */
export function changeNotation(name: ChangeName): string {
  const { values, pattern }: EditChange = CHANGES[name];
  return [name, values?.join('|') ?? pattern?.[1]].filter(Boolean).join('=');
}

export function editText({ selector, name, change, value }: Edit): string {
  const isBare = selector === 'object' && /^[a-z]+$/.test(name) && !(name in SELECTORS);
  return `${isBare ? name : selector + (name && `=${name}`)}:${change}${value && `=${value}`}`;
}

/** `the material HULL is flipped in v` */
export function editClaim({ selector, name, change, value }: Edit): string {
  return `${SELECTORS[selector].subject(name)} ${CHANGES[change].predicate(value)}`;
}

/** The places of the draws that a selection holds. A clear is in none. */
export function selectedBy(frame: Frame, { selector, name }: DrawSelection): number[] {
  const test: (draw: Draw) => boolean = SELECTORS[selector].testFor(name, frame);
  return frame.draws.flatMap((draw, index) => (draw.label.object !== CLEAR_OBJECT && test(draw) ? index : []));
}

/** Every edit selects among the draws of `frame`, so their order matters only where two make the same change to a draw. */
export function applyEdits(frame: Frame, edits: readonly Edit[]): Frame {
  const rankOf = ({ change }: Edit): number => Object.keys(CHANGES).indexOf(change);
  const draws: (Draw | null)[] = [...frame.draws];
  for (const edit of edits.toSorted((a, b) => rankOf(a) - rankOf(b))) {
    const places = selectedBy(frame, edit).filter((place) => draws[place]);
    const { apply }: EditChange = CHANGES[edit.change];
    const changed = apply(
      places.map((place) => draws[place] as Draw),
      edit,
      frame,
    );
    for (const [at, place] of places.entries()) draws[place] = changed[at];
  }
  return { ...frame, draws: draws.filter((draw) => draw !== null) };
}

/** Why the edit cannot be applied to this frame, if it cannot. It may still suit another frame of the same run. */
export function whyIdle(frame: Frame, edit: Edit): string | undefined {
  if (selectedBy(frame, edit).length === 0) return 'selects no draw; inspect --list shows their names';
  if (edit.change !== 'texture' || textureNamed(frame, edit.value)) return undefined;
  const names = texturesOf(frame).map(({ name }) => name);
  return `names no texture of the frame. It has ${listText(names, 30)}`;
}

/** The first of each name. */
export function texturesOf({ draws }: Frame): Texture[] {
  const byName = new Map<string, Texture>();
  for (const { texture } of draws.flatMap(({ stages }) => stages))
    if (texture !== 'offscreen') remember(byName, texture.name.toLowerCase(), () => texture);
  return [...byName.values()];
}

function textureNamed(frame: Frame, wanted: string): Texture | undefined {
  return wanted === 'none' ? WHITE_TEXTURE : texturesOf(frame).find(({ name }) => isSameName(name, wanted));
}

function objectTest(text: string, { draws }: Frame): (draw: Draw) => boolean {
  const objects = [...new Set(draws.map(({ label }) => label.object))].map((name) => ({ name }));
  const names = new Set(placesNamed(objects, text).map((place) => objects[place].name));
  return ({ label }) => names.has(label.object);
}

/** Those that read the selected texture, or else every stage that reads an ordinary one. */
export function stagesMeant({ stages }: Draw, { selector, name }: DrawSelection): Stage[] {
  const ordinary = stages.filter(({ texture, bumpMatrix }) => texture !== 'offscreen' && !bumpMatrix);
  return selector === 'texture' ? ordinary.filter((stage) => hasTexture(stage, name)) : ordinary;
}

function withStages(draw: Draw, meant: readonly Stage[], change: Partial<Stage>): Draw {
  return { ...draw, stages: draw.stages.map((stage) => (meant.includes(stage) ? { ...stage, ...change } : stage)) };
}

function withTexture(draws: readonly Draw[], edit: Edit, frame: Frame): readonly Draw[] {
  const texture = textureNamed(frame, edit.value);
  return texture ? draws.map((draw) => withStages(draw, stagesMeant(draw, edit).slice(0, 1), { texture })) : draws;
}

function flipped(draw: Draw, edit: Edit): Draw {
  const [stage] = stagesMeant(draw, edit);
  if (!stage) return draw;
  const set = stage.uvSet ?? draw.stages.indexOf(stage);
  const uvs = draw.uvs.slice();
  for (const axis of edit.value) {
    for (let at = 2 * set + 'uv'.indexOf(axis); at < uvs.length; at += 4) uvs[at] = 1 - uvs[at];
  }
  return { ...draw, uvs };
}

function withGain(draw: Draw, { value }: Edit): Draw {
  const [red, green = red, blue = red] = value.split(',').map(Number);
  const colors = new Uint8ClampedArray(draw.colors);
  for (let at = 0; at < colors.length; at += 8) {
    colors[at] *= red;
    colors[at + 1] *= green;
    colors[at + 2] *= blue;
  }
  return { ...draw, colors: new Uint8Array(colors.buffer) };
}

function gainPredicate(value: string): string {
  const gain = Number(value);
  if (Number.isNaN(gain)) return `is lit with a gain of ${value.replaceAll(',', ', ')} in red, green and blue`;
  return `is lit ${percentText(Math.abs(gain - 1))} ${gain < 1 ? 'darker' : 'brighter'}`;
}

function withOneStage(draw: Draw): Draw {
  const [first, second] = draw.stages;
  if (!second || first.bumpMatrix) return draw;
  return { ...draw, stages: [first], combiner: typeof draw.combiner === 'string' ? 'modulate-rgb' : 'modulate' };
}

function reversed(draws: readonly Draw[]): Draw[] {
  const passes = new Map<string, Draw[]>();
  const passOf = ({ target, pass }: Draw): Draw[] => remember(passes, `${target} ${pass}`, () => []);
  for (const draw of draws) passOf(draw).push(draw);
  return draws.map((draw) => passOf(draw).pop() as Draw);
}
