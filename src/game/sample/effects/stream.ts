import {
  clamp,
  column,
  cross,
  f32,
  fromAxes,
  lerp,
  type Mat4,
  pow,
  sideOf,
  unit,
  type Vec3,
} from '../../../core/math.ts';
import type { StreamCommand } from '../../formats/fxid.ts';
import { MOST_BIRTHS_PER_SECOND, type Visual } from '../../mission/effect-program.ts';
import type { EffectRandom } from '../random.ts';
import { type ParticleNoise, particleFacet } from './particle.ts';
import { isWithin, type Player, progressIn, vectorAt } from './player.ts';

/** The game has no such guard, and an interval of 0 hangs it. */
const MOST_EVENTS_PER_UPDATE = 100_000;

interface StreamSlot {
  readonly matrix: Mat4;
  readonly noise: ParticleNoise;
  readonly drawnPhase: number;
}

/**
 * Plays a ring of particles that is refilled at a steady interval, such as smoke. Times and the anchor are in single
 * precision, since on a resting owner their rounding decides the direction in which each particle faces.
 */
export function streamPlayer(
  command: Visual<StreamCommand>,
  [first, second]: readonly EffectRandom[],
  onGivingUp: () => void,
): Player {
  const { window, ringSize, intervalSeconds: interval, materialExponent } = command;
  const offsetNoise = second.noise3(command.emitterOffset.jitter, first);
  const ring: (StreamSlot | null)[] = Array(ringSize).fill(null);
  let cursor = 0;
  let baseSeconds = 0;
  let anchor: Vec3 = [0, 0, 0];
  let gaveUp = false;

  const progressAt = (phase: number): number => clamp(progressIn(window, phase), 0, 1);
  const dueAfter = (phase: number): number => f32(lerp(interval.from, interval.to, progressAt(phase)));

  const spawn = (owner: Mat4, velocity: Vec3): StreamSlot => {
    const drawnPhase = first.unit();
    const noise = { position: second.noise3(command.position.jitter, first), size: second.noise3(command.size.jitter) };
    // These axes have unit length, so the owner's scale does not size a stream.
    const forward = unit(velocity) ?? [1, 0, 0];
    const side = unit(cross(column(owner, 2), forward)) ?? sideOf(forward);
    return { matrix: fromAxes(forward, side, cross(forward, side), anchor), noise, drawnPhase };
  };

  return {
    update({ phase, seconds, matrix }) {
      const emits = isWithin(window, phase);
      if (gaveUp || (!emits && ring.every((slot) => slot === null))) {
        baseSeconds = 0;
        return;
      }
      const here = vectorAt(command.emitterOffset, progressAt(phase), offsetNoise).map((value, i) =>
        f32(matrix[12 + i] + value),
      );
      if (baseSeconds === 0) {
        anchor = here;
        baseSeconds = seconds;
        return;
      }
      baseSeconds = Math.min(baseSeconds, seconds);
      const due = dueAfter(phase);
      const step = f32(lerp(interval.from, interval.to, phase));
      const moved = here.map((value, i) => f32(f32(value - anchor[i]) / f32(seconds - baseSeconds)));
      const velocity = moved.every((value) => value === 0) ? column(matrix, 0) : moved;

      const mostEvents = Math.min(MOST_EVENTS_PER_UPDATE, 1 + MOST_BIRTHS_PER_SECOND * (seconds - baseSeconds));
      for (let events = 0; f32(baseSeconds + due) < seconds; events++) {
        if (events >= mostEvents) {
          gaveUp = true;
          ring.fill(null);
          onGivingUp();
          return;
        }
        anchor = anchor.map((value, i) => f32(value + f32(velocity[i] * due)));
        cursor = (cursor + 1) % ringSize;
        ring[cursor] = emits ? spawn(matrix, velocity) : null;
        baseSeconds = f32(baseSeconds + step);
      }
    },
    facets: ({ phase, seconds }, eye) =>
      ring.flatMap((slot, index) => {
        if (!slot) return [];
        const turn = (seconds - baseSeconds) / (dueAfter(phase) * ringSize) + (cursor - index) / ringSize;
        const age = turn < 0 ? turn + 1 : turn;
        const materialPhase = materialExponent < 0 ? slot.drawnPhase : pow(age, materialExponent);
        return particleFacet(command, { index, matrix: slot.matrix, noise: slot.noise, age, materialPhase }, eye);
      }),
  };
}
