import { byCodeUnits, remember } from '../../core/collections.ts';
import { IDENTITY } from '../../core/math.ts';
import type { RecordedPass } from '../../frame/recorded.ts';
import { rectText, sizeText } from '../../image/picture.ts';
import { formatName } from '../device/pixel-formats.ts';
import {
  floatOfBits,
  INITIAL_RENDER,
  initialStage,
  RENDER_STATES,
  STAGE_COUNT,
  STAGE_STATES,
  type StateInfo,
  type StateValues,
} from '../device/states.ts';
import type { DeviceViewport, DrawStep, RecordedCanvas, TextureSnapshot } from '../device/steps.ts';
import { isProjected, triangleCountOf } from '../device/vertices.ts';

/** How many draws had each value, the commonest first. */
export type Counts = readonly (readonly [value: string, draws: number])[];

export interface PassSurvey {
  readonly name: RecordedPass;
  readonly draws: number;
  readonly triangles: number;
  /** Targets, viewports, vertex formats, primitives, world matrices and textures. */
  readonly uses: Readonly<Record<string, Counts>>;
  /** Those that some draw of the pass has at another value than their first. */
  readonly states: Readonly<Record<string, Counts>>;
}

/** Colours that follow the time of day would otherwise fill pages. */
const MAX_VALUES = 16;
const OTHER_VALUES = 'other values';
const PRIMITIVES = ['points', 'lines', 'line strip', 'triangles', 'triangle strip', 'triangle fan'];

class Tally<Key> {
  readonly #counts = new Map<Key | typeof OTHER_VALUES, number>();

  add(value: Key, draws: number = 1): void {
    const key = this.#counts.has(value) || this.#counts.size < MAX_VALUES ? value : OTHER_VALUES;
    this.#counts.set(key, (this.#counts.get(key) ?? 0) + draws);
  }

  counts(textOf: (value: Key) => string = String): Counts {
    return [...this.#counts]
      .map(([value, draws]) => [value === OTHER_VALUES ? OTHER_VALUES : textOf(value as Key), draws] as const)
      .sort((a, b) => b[1] - a[1] || byCodeUnits(a[0], b[0]));
  }
}

/** One table of states. Draws share their table until a state changes, so it is read once for each run of draws. */
class StateTally {
  readonly #table: readonly StateInfo[];
  readonly #initial: StateValues;
  readonly #changed = new Map<number, { readonly tally: Tally<number>; draws: number }>();
  #run: StateValues = [];
  #runLength = 0;
  #draws = 0;

  constructor(table: readonly StateInfo[], initial: StateValues) {
    this.#table = table;
    this.#initial = initial;
  }

  add(values: StateValues): void {
    if (values !== this.#run) this.#endRun();
    this.#run = values;
    this.#runLength++;
  }

  finish(prefix: string): [string, Counts][] {
    this.#endRun();
    return [...this.#changed]
      .sort(([a], [b]) => a - b)
      .map(([state, { tally, draws }]) => {
        const info = this.#table[state];
        if (draws < this.#draws) tally.add(this.#initial[state], this.#draws - draws);
        return [prefix + info.name, tally.counts((value) => valueText(info, value))];
      });
  }

  #endRun(): void {
    for (let state = 0; state < this.#run.length; state++) {
      if (this.#run[state] === this.#initial[state]) continue;
      const changed = remember(this.#changed, state, () => ({ tally: new Tally<number>(), draws: 0 }));
      changed.tally.add(this.#run[state], this.#runLength);
      changed.draws += this.#runLength;
    }
    this.#draws += this.#runLength;
    this.#runLength = 0;
  }
}

function valueText({ name }: StateInfo, value: number): string {
  if (/^(BUMPENV|FOG(START|END|DENSITY)|MIPMAPLODBIAS)/.test(name)) return floatText(floatOfBits(value));
  return value >>> 0 > 255 ? hexText(value) : String(value);
}

function floatText(value: number): string {
  return String(Number(value.toPrecision(6)));
}

function hexText(value: number): string {
  return `0x${(value >>> 0).toString(16).toUpperCase()}`;
}

const texts = new WeakMap<object, string>();

function targetText({ format, depthFormat, ...size }: RecordedCanvas): string {
  return `${sizeText(size)} ${formatName(format)} with ${depthFormat ? formatName(depthFormat) : 'no depth'}`;
}

function viewportText({ rect, minZ, maxZ }: DeviceViewport): string {
  return `${rectText(rect)} depth ${floatText(minZ)} to ${floatText(maxZ)}`;
}

function textureText(texture: TextureSnapshot): string {
  if (texture.kind === 'lost') return 'not recorded';
  if (texture.kind === 'rendered') return `render target ${rectText(texture.rect)} as ${formatName(texture.format)}`;
  return `${formatName(texture.format)}${texture.levels.length > 1 ? ' with mip levels' : ''}`;
}

/** Counts what the draws of one pass use. */
export class PassTally {
  #draws = 0;
  #triangles = 0;
  readonly #targets = new Tally<string>();
  readonly #viewports = new Tally<string>();
  readonly #formats = new Tally<number>();
  readonly #primitives = new Tally<number>();
  readonly #spaces = new Tally<string>();
  readonly #textures = new Tally<string>();
  readonly #render = new StateTally(RENDER_STATES, INITIAL_RENDER);
  readonly #stages = Array.from({ length: STAGE_COUNT }, (_, i) => new StateTally(STAGE_STATES, initialStage(i)));

  add({ state, geometry }: DrawStep, canvas: RecordedCanvas): void {
    this.#draws++;
    this.#triangles += triangleCountOf(geometry);
    this.#targets.add(remember(texts, canvas, () => targetText(canvas)));
    this.#viewports.add(remember(texts, state.viewport, () => viewportText(state.viewport)));
    this.#formats.add(geometry.format);
    this.#primitives.add(geometry.primitive);
    const isPlaced = state.world.some((value, i) => value !== IDENTITY[i]);
    this.#spaces.add(
      isProjected(geometry.format) ? 'projected' : isPlaced ? 'with a world matrix' : 'without a world matrix',
    );
    this.#render.add(state.render);
    for (const [i, { values, texture }] of state.stages.entries()) {
      this.#stages[i].add(values);
      if (texture) this.#textures.add(remember(texts, texture, () => textureText(texture)));
    }
  }

  finish(name: RecordedPass): PassSurvey {
    const states = [...this.#render.finish(''), ...this.#stages.flatMap((tally, i) => tally.finish(`stage ${i} `))];
    return {
      name,
      draws: this.#draws,
      triangles: this.#triangles,
      uses: {
        targets: this.#targets.counts(),
        viewports: this.#viewports.counts(),
        'vertex formats': this.#formats.counts(hexText),
        vertices: this.#spaces.counts(),
        primitives: this.#primitives.counts((primitive) => PRIMITIVES[primitive - 1] ?? `type ${primitive}`),
        textures: this.#textures.counts(),
      },
      states: Object.fromEntries(states),
    };
  }
}
