/**
 * Which edits are worth drawing. A probe makes one change to many draws, and since each pixel has an owner, its one
 * picture also shows what that change would do to every part of them.
 */
import { sumOf } from '../core/collections.ts';
import { type ChangeName, type Edit, editText, stagesMeant } from '../frame/edits.ts';
import type { Draw, Frame } from '../frame/frame.ts';
import { blendName } from '../frame/pipeline.ts';
import { shortestFilter } from '../frame/texture.ts';
import { type Group, type Residual, shareWithin } from './residual.ts';

/** The gains that are drawn to fit the true one. Above 1, only the colours that are not yet saturated change. */
const PROBED_GAINS = ['0.5', '1.5'];
const MAX_SUSPECTS = 3;
/** Where all may be noise, a suspect has at least this share of its pixels wrong. */
const MIN_WRONG_SHARE = 0.2;
/** A selection must hold this share of the error, or a claim about it would not count. */
const MIN_ERROR_SHARE = 0.01;
/** A suspect is passed over if a better one has this share of its error. */
const MAX_SHARED_ERROR = 0.9;
/** The error goes one way if its sum with signs is this share of it. */
const MIN_BIAS = 0.5;

interface ProbeRow {
  readonly change: ChangeName;
  readonly value?: string;
  /**
   * `all` suits a change that stays on the pixels of each draw. One that would hide other draws is tried on each of the
   * `suspects`, on each of the `passes` that have wrong pixels or own none, or on each of the `layers`, whose pixels may
   * all be right: the models, and the passes that hold any. Without its depth test, `everyPass` may cover others.
   */
  readonly on: readonly ('all' | 'models' | 'suspects' | 'passes' | 'everyPass' | 'layers')[];
  /** Whether it could change how this draw looks. */
  bears(draw: Draw, group: Group): boolean;
  /** It can only make its pixels brighter (1) or darker (−1). */
  readonly sign?: number;
  /** The draws come to cover other pixels, so the error lies on those, and their new owners tell which draws did it. */
  readonly spreads?: boolean;
}

export interface EditProbe extends Pick<ProbeRow, 'bears' | 'spreads'> {
  readonly edit: Edit;
  readonly group: Group;
}

const always = (): boolean => true;
const isTextured = (draw: Draw, group: Group): boolean => stagesMeant(draw, group).length > 0;
export const isBlended = ({ pipeline }: Draw): boolean => blendName(pipeline.blend) !== 'opaque';
/** Eight bytes a vertex, of which 4 to 6 are the specular colour and 7 is what fog keeps. */
const hasFog = ({ pipeline, colors }: Draw): boolean =>
  pipeline.fog && colors.some((byte, at) => at % 8 === 7 && byte < 255);
const hasSpecular = ({ pipeline, colors }: Draw): boolean =>
  pipeline.specular && colors.some((byte, at) => at % 8 >= 4 && at % 8 < 7 && byte > 0);

const flip = (value: string, on: ProbeRow['on']): ProbeRow => ({ change: 'flip', value, on, bears: isTextured });
const filter = (value: string): ProbeRow => ({
  change: 'filter',
  value,
  on: ['all'],
  bears: (draw, group) => stagesMeant(draw, group).some((stage) => shortestFilter(stage.filter) !== value),
});
const cull = (value: string, on: ProbeRow['on']): ProbeRow => ({
  change: 'cull',
  value,
  on,
  bears: ({ pipeline }) => pipeline.cull !== value,
  spreads: value === 'none',
});
const blend = (value: string, on: ProbeRow['on'], more?: Partial<ProbeRow>): ProbeRow => ({
  change: 'blend',
  value,
  on,
  bears: ({ pipeline }) => blendName(pipeline.blend) !== value,
  ...more,
});
const alphaTest = (value: string): ProbeRow => ({
  change: 'alpha-test',
  value,
  on: ['all'],
  bears: ({ pipeline }) => pipeline.alphaTest !== null,
  spreads: value === 'off',
});

/** The commoner faults of an engine come first, since the search stops at an edit that leaves its pixels right. */
const PROBES: readonly ProbeRow[] = [
  { change: 'fog', value: 'off', on: ['all'], bears: hasFog },
  { change: 'specular', value: 'off', on: ['all'], bears: hasSpecular },
  { change: 'second-stage', value: 'off', on: ['all'], bears: ({ stages }) => stages.length > 1 },
  { change: 'omit', on: ['passes', 'suspects'], bears: always },
  // A flipped sprite shows another part of its atlas, and covers other pixels.
  flip('v', ['all', 'models', 'suspects']),
  ...PROBED_GAINS.map((value): ProbeRow => ({ change: 'gain', value, on: ['all'], bears: always })),
  { change: 'texture', value: 'none', on: ['suspects', 'all'], bears: isTextured },
  ...['point', 'no-mip', 'bilinear', 'trilinear'].map(filter),
  ...['u', 'uv'].map((value) => flip(value, ['all'])),
  blend('opaque', ['layers', 'suspects', 'passes'], { spreads: true }),
  blend('add', ['suspects', 'layers'], { sign: 1 }),
  blend('alpha', ['suspects', 'layers'], {
    bears: (draw) => isBlended(draw) && blendName(draw.pipeline.blend) !== 'alpha',
  }),
  ...['counter-clockwise', 'clockwise'].map((value) => cull(value, ['suspects', 'layers'])),
  cull('none', ['all']),
  ...['128', 'off'].map(alphaTest),
  { change: 'order', value: 'reversed', on: ['layers', 'suspects'], bears: isBlended },
  {
    change: 'depth',
    value: 'off',
    on: ['layers', 'suspects', 'everyPass'],
    bears: ({ pipeline }) => !!pipeline.depth,
    spreads: true,
  },
  {
    change: 'depth',
    value: 'read',
    on: ['layers', 'suspects'],
    bears: ({ pipeline }) => pipeline.depth?.write === true,
  },
  { change: 'depth', value: 'write', on: ['layers', 'suspects'], bears: ({ pipeline }) => !pipeline.depth?.write },
  blend('multiply', ['suspects'], { sign: -1 }),
  blend('multiply2x', ['suspects'], { bears: isBlended }),
];

/** Changes to many draws that may pass for noise. In a clean picture of the game, only those of a few levels are likely. */
const FAINT_CHANGES = {
  ofAll: ['fog', 'specular', 'second-stage', 'gain', 'filter'],
  ofAPass: ['omit', 'order', 'depth'],
};

export function mayHideInNoise({ edit: { selector, change }, group }: EditProbe, isClean: boolean): boolean {
  if (selector === 'all') return !isClean || FAINT_CHANGES.ofAll.includes(change);
  if (selector === 'pass') return !isClean && FAINT_CHANGES.ofAPass.includes(change);
  if (selector === 'models') return !isClean;
  // A texture that is nearly plain looks much the same upside down.
  return change === 'flip' || (!isClean && group.wrong >= MIN_WRONG_SHARE * group.pixels);
}

/** A texture's name selects only its own stage of a draw, where a probe of more draws has changed both. */
export function isAsProbed(
  { draws }: Frame,
  { selector, places }: Pick<Group, 'selector' | 'places'>,
  { change }: Edit,
): boolean {
  if (selector !== 'texture' || !['filter', 'flip'].includes(change)) return true;
  return places.every((place) => draws[place].stages.length < 2);
}

/** In the order in which to try them. */
export function probesOf(residuals: readonly Residual[]): EditProbe[] {
  const scopes = residuals.map((residual) => ({ frame: residual.frame, ...scopesOf(residual) }));
  const probes = PROBES.flatMap((row) =>
    scopes.flatMap(({ frame, ...groups }) =>
      row.on.flatMap((scope) => groups[scope]).flatMap((group) => probeOf(row, frame, group)),
    ),
  );
  return [...new Map(probes.map((probe) => [editText(probe.edit), probe])).values()];
}

/** Every change that could be the fault of one selection. */
export function probesOn({ frame }: Residual, group: Group): EditProbe[] {
  return PROBES.flatMap((row) => probeOf(row, frame, group));
}

function probeOf(
  { change, value = '', bears, sign = 0, spreads }: ProbeRow,
  { draws }: Frame,
  group: Group,
): EditProbe | [] {
  const { selector, name, places, bias, error } = group;
  const mayFit = (sign === 0 || sign * bias > MIN_BIAS * error) && places.some((place) => bears(draws[place], group));
  return mayFit ? { edit: { selector, name, change, value }, group, bears, spreads } : [];
}

function scopesOf(residual: Residual): Record<ProbeRow['on'][number], Group[]> {
  const { groups, frame } = residual;
  const all = groups.filter(({ selector }) => selector === 'all');
  const least = MIN_ERROR_SHARE * sumOf(all, ({ error }) => error);
  // Much error, and few pixels that are right.
  const weightOf = ({ pixels, wrong, error }: Group): number => error * (wrong / pixels) ** 2;
  const suspects: Group[] = [];
  for (const group of groups.filter(({ error }) => error > least).sort((a, b) => weightOf(b) - weightOf(a))) {
    const isLike = (other: Group): boolean =>
      Math.min(shareWithin(residual, group, other), shareWithin(residual, other, group)) > MAX_SHARED_ERROR;
    if (suspects.length < MAX_SUSPECTS && group.selector !== 'all' && !suspects.some(isLike)) suspects.push(group);
  }
  const passes = groups.filter(({ selector }) => selector === 'pass');
  const isMain = ({ places }: Group): boolean => frame.draws[places[0]].target === 'main';
  const models = groups.filter(({ selector }) => selector === 'models');
  const ofModels = new Set(models.flatMap(({ places }) => places));
  return {
    all,
    models,
    suspects,
    everyPass: passes,
    passes: passes.filter((pass) => pass.pixels === 0 || pass.error > least),
    layers: [...passes.filter((pass) => isMain(pass) && pass.places.some((place) => ofModels.has(place))), ...models],
  };
}
