import { f32, lerp, type Mat4, mat4, roundHalfEven, type Vec3 } from '../../../core/math.ts';
import { type EffectProgram, runsAtQuality } from '../../mission/effect-program.ts';
import { heightsAt } from '../../mission/terrain/ground.ts';
import type { Terrain } from '../../mission/terrain/terrain.ts';
import { type EffectContext, EffectInstance, type EffectStep } from '../effects/instance.ts';
import { soundSource } from '../effects/sound.ts';
import type { CrtRandom } from '../random.ts';

// All read from the game.
const LONGEST_WAIT_MS = 60_000;
const MOST_INTENSITY = 0.95;
const REST_MS = 6000;
const BOLT_WIDTH = 40;
const BOLT_HEIGHT = 600;

interface Storm {
  readonly intensity: number;
  /** Nothing strikes yet and no number is drawn, but the time counts towards the first wait. */
  readonly isHeldBack: boolean;
  /** Without its effect the timer still runs, and nothing is seen or heard. */
  readonly program: EffectProgram | null;
}

interface Bolt {
  readonly effect: EffectInstance;
  readonly matrix: Mat4;
  readonly endMs: number;
}

type Timer = { state: 'arm'; sinceMs?: number } | { state: 'wait' | 'rest'; untilMs: number };

/** Chooses the wait for the next bolt. One that was due while the storm was held back is left out. */
function armed({ intensity, isHeldBack }: Storm, sinceMs: number, nowMs: number, random: CrtRandom): Timer {
  if (isHeldBack) return { state: 'arm', sinceMs };
  const longestMs = (1 - Math.min(intensity, MOST_INTENSITY)) * LONGEST_WAIT_MS;
  const dueMs = sinceMs + roundHalfEven(longestMs * random.unit());
  return dueMs < nowMs ? { state: 'rest', untilMs: dueMs + REST_MS } : { state: 'wait', untilMs: dueMs };
}

export class Lightning {
  readonly #terrain: Pick<Terrain, 'box' | 'ground'>;
  readonly #context: EffectContext;
  #timer: Timer = { state: 'arm' };
  #bolt: Bolt | null = null;

  constructor(terrain: Pick<Terrain, 'box' | 'ground'>, context: EffectContext) {
    this.#terrain = terrain;
    this.#context = context;
  }

  get bolt(): EffectInstance | null {
    return this.#bolt?.effect ?? null;
  }

  /** Makes at most one transition. `storm` is null while the schedule has no lightning. */
  step(storm: Storm | null, step: EffectStep, random: CrtRandom): void {
    const { nowMs } = step;
    if (!storm || (this.#bolt && nowMs >= this.#bolt.endMs)) this.#bolt = null;
    if (!storm) {
      this.#timer = { state: 'arm' };
    } else if (this.#timer.state === 'arm') {
      if (storm.intensity > 0) this.#timer = armed(storm, this.#timer.sinceMs ?? nowMs, nowMs, random);
    } else if (nowMs >= this.#timer.untilMs) {
      const strikes = this.#timer.state === 'wait';
      if (strikes) this.#bolt = this.#strike(storm.program, nowMs, random);
      this.#timer = strikes ? { state: 'rest', untilMs: nowMs + REST_MS } : { state: 'arm' };
    }
    this.#bolt?.effect.update(step, this.#bolt.matrix);
  }

  #strike(program: EffectProgram | null, nowMs: number, random: CrtRandom): Bolt | null {
    const { box, ground } = this.#terrain;
    const [x, y] = [0, 1].map((axis) => f32(lerp(box.min[axis], box.max[axis], random.unit())));
    if (!program || !runsAtQuality(program, this.#context.quality)) return null;
    const isMirrored = random.unit() < 0.5;
    const foot: Vec3 = [x, y, heightsAt(ground, x, y).at(0) ?? box.min[2]];

    // Thunder is logged here, at once and at the foot, and not again by the effect.
    const thunder = program.commands.find((command) => command.op === 'sound');
    if (thunder) this.#context.sounds.start('OneShot', { ...soundSource(thunder, 'thunder', foot, 0), loop: false });
    const silent = { ...program, commands: program.commands.filter((command) => command.op !== 'sound') };
    const setup = {
      program: silent,
      object: 'weather',
      part: program.name,
      owner: null,
      local: mat4.scaling(program.scale),
      startMs: nowMs,
    };
    const center = mat4.translation([x, y, foot[2] + BOLT_HEIGHT / 2]);
    return {
      effect: new EffectInstance(setup, this.#context),
      matrix: mat4.scale(center, [BOLT_WIDTH, isMirrored ? -BOLT_WIDTH : BOLT_WIDTH, BOLT_HEIGHT]),
      endMs: nowMs + 1000 * program.durationSeconds,
    };
  }
}
