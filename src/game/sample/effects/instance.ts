import type { Coverage } from '../../../core/coverage.ts';
import { clamp, f32, type Mat4, mat4, type Vec3 } from '../../../core/math.ts';
import { raise } from '../../counters.ts';
import { EffectFlag } from '../../formats/fxid.ts';
import { type EffectProgram, LightKind, type PlayableCommand } from '../../mission/effect-program.ts';
import type { Rules } from '../../rules.ts';
import { sampleByFraction } from '../materials.ts';
import { EffectRandom } from '../random.ts';
import type { EffectRange, PointLight } from '../sample-schema.ts';
import type { SoundLog } from '../sounds.ts';
import { burstPlayer } from './burst.ts';
import { lightPlayer } from './light.ts';
import { effectPhase, IDLE_OWNER } from './phase.ts';
import type { Player, Tick } from './player.ts';
import { soundPlayer } from './sound.ts';
import { spritePlayer } from './sprite.ts';
import { streamPlayer } from './stream.ts';

const OFF = -1;

/** What all effects of a scene share. */
export interface EffectContext {
  readonly quality: Rules['quality'];
  readonly seed: number;
  readonly lightStreams: readonly EffectRandom[];
  readonly sounds: SoundLog;
}

interface EffectSetup {
  readonly program: EffectProgram;
  /** How draws and sounds name it. Together they are unique, and seed its streams. */
  readonly object: string;
  readonly part: string;
  /** The object that its owner-only lights reach. */
  readonly owner: number | null;
  readonly local: Mat4;
  readonly startMs: number;
}

export interface EffectStep {
  readonly nowMs: number;
  readonly deltaSeconds: number;
  readonly isDay: boolean;
}

/** One running effect: a phase, a matrix, and a player for each command. */
export class EffectInstance {
  readonly #setup: EffectSetup;
  readonly #random: EffectRandom;
  readonly #players: readonly Player[];
  #tick: Tick | null = null;
  #rawPhase = 0;
  #isDeleted = false;
  #abandonedCommands = 0;

  constructor(setup: EffectSetup, context: EffectContext) {
    this.#setup = setup;
    this.#random = EffectRandom.named(`${context.seed} ${setup.object} ${setup.part}`);
    this.#players = setup.program.commands.map((command) => this.#playerOf(command, context));
  }

  update({ nowMs, deltaSeconds, isDay }: EffectStep, ownerMatrix: Mat4): void {
    if (this.#isDeleted) return;
    const { program, startMs } = this.#setup;
    const elapsedMs = nowMs - startMs;
    this.#rawPhase = effectPhase(program, { elapsedMs, isDay, owner: IDLE_OWNER, previous: this.#rawPhase });
    const phase = this.#clampedPhase();
    this.#isDeleted = phase >= 1 && (program.flags & EffectFlag.EndsAtOne) !== 0;
    const matrix = this.#matrixOn(ownerMatrix);
    this.#tick = { phase: this.#isDeleted ? OFF : phase, seconds: f32(elapsedMs / 1000), deltaSeconds, matrix };
    for (const player of this.#players) player.update?.(this.#tick);
  }

  ranges(eye: Vec3, coverage: Coverage): EffectRange[] {
    const tick = this.#tick;
    if (!tick || this.#isDeleted) return [];
    if (!Number.isFinite(this.#rawPhase)) raise(coverage, 'control_fx_clock_unsupported');
    raise(coverage, 'control_fx_unsupported', this.#abandonedCommands);
    const { program, object, part } = this.#setup;
    const fogged = (program.flags & EffectFlag.NoFog) === 0;

    return this.#players.flatMap((player, i) =>
      (player.facets?.(tick, eye) ?? []).flatMap((facet) => {
        if (facet.opacity <= 0) return [];
        const positions = facet.corners.flat().map(f32);
        if (!Number.isFinite(facet.opacity) || !positions.every(Number.isFinite)) {
          raise(coverage, 'non_finite_geometry_skipped');
          return [];
        }
        const material = sampleByFraction({ material: facet.material, block: 0 }, clamp(facet.materialPhase, 0, 1));
        const name = `${part} command ${program.commands[i].index} ${facet.name}`;
        return [{ object, part: name, material, opacity: f32(facet.opacity), fogged, positions, uvs: facet.uvs }];
      }),
    );
  }

  lights(coverage: Coverage): PointLight[] {
    return this.#setup.program.commands.flatMap((command, i): PointLight[] => {
      const light = this.#players[i].light?.();
      if (!light || command.op !== 'light') return [];
      if (!Object.values(light).flat().every(Number.isFinite)) {
        raise(coverage, 'control_fx_unsupported');
        return [];
      }
      if (command.rangeJitter !== 0 || command.colorJitter.some(Boolean))
        raise(coverage, 'control_op1_rng_schedule_approx');
      const isOwnerOnly = LightKind.OwnerOnly.includes(command.kind);
      const owner = isOwnerOnly ? this.#setup.owner : null;
      if (isOwnerOnly && owner === null) return [];
      // Spelled out: a spread gives each light a hidden class of its own in V8, which slows lighting tenfold.
      const { position, color, range, attenuation } = light;
      const paintsDisc = LightKind.PaintsDisc.includes(command.kind);
      const source = `${this.#setup.object} ${this.#setup.part}`;
      return [{ position, color, range, attenuation, owner, paintsDisc, source }];
    });
  }

  #clampedPhase(): number {
    if (this.#rawPhase === OFF || !Number.isFinite(this.#rawPhase)) return OFF;
    const { flags, phaseJitter } = this.#setup.program;
    const jitter = flags & EffectFlag.JitterPhase ? this.#random.noise(phaseJitter) : 0;
    return clamp(f32(this.#rawPhase + jitter), 0, 1);
  }

  #matrixOn(ownerMatrix: Mat4): Mat4 {
    const { local, program } = this.#setup;
    if (this.#tick && program.flags & EffectFlag.FreezesMatrix) return this.#tick.matrix;
    const shaken =
      program.flags & EffectFlag.Shakes
        ? mat4.multiply(mat4.translation(this.#random.noise3(program.shake)), local)
        : local;
    return mat4.multiply(ownerMatrix, shaken, [...local]).map(f32);
  }

  #playerOf(command: PlayableCommand, { seed, lightStreams, sounds }: EffectContext): Player {
    const id = `${this.#setup.object} ${this.#setup.part} command ${command.index}`;
    const stream = (name: string): EffectRandom => EffectRandom.named(`${seed} ${id} ${name}`);
    switch (command.op) {
      case 'light':
        return lightPlayer(command, lightStreams);
      case 'sound':
        return soundPlayer(command, id, sounds);
      case 'sprite':
        return spritePlayer(command);
      case 'burst':
        return burstPlayer(command, stream('a'));
      case 'stream':
        return streamPlayer(command, [stream('a'), stream('b')], () => this.#abandonedCommands++);
    }
  }
}
