import { f32, mod, type Vec3, vec3 } from '../../../core/math.ts';
import { type Effect, EffectFlag } from '../../formats/fxid.ts';
import { TimeMode } from '../../mission/effect-program.ts';

/** What gameplay can tie an effect's phase to. */
interface OwnerState {
  readonly nodeValue: number;
  readonly pointValue: number;
  readonly health: number;
  readonly velocity: Vec3;
  readonly velocityLimits: Vec3;
  readonly spin: Vec3;
  readonly spinLimits: Vec3;
}

/** No gameplay runs, so every mode that follows its owner gives 0. */
export const IDLE_OWNER: OwnerState = {
  nodeValue: 0,
  pointValue: 1,
  health: 1,
  velocity: [0, 0, 0],
  velocityLimits: [1, 1, 1],
  spin: [0, 0, 0],
  spinLimits: [1, 1, 1],
};

interface PhaseInputs {
  readonly elapsedMs: number;
  readonly isDay: boolean;
  readonly owner: OwnerState;
  /** The phase of the update before. */
  readonly previous: number;
}

/** The phase before jitter and clamping. */
export function effectPhase(
  effect: Pick<Effect, 'timeMode' | 'flags' | 'durationSeconds'>,
  inputs: PhaseInputs,
): number {
  const { timeMode, flags, durationSeconds } = effect;
  if (flags & (inputs.isDay ? EffectFlag.NightOnly : EffectFlag.DayOnly)) return 0;
  const progress = f32(f32(inputs.elapsedMs) / f32(1000 * durationSeconds));
  const raw = timeMode > TimeMode.Backwards ? ownerPhase(timeMode, inputs) : timedPhase(timeMode, progress);
  const phase = flags & EffectFlag.PhaseTimesProgress ? raw * progress : raw;
  return f32(flags & EffectFlag.TrianglePhase ? 2 * Math.min(phase, 1 - phase) : phase);
}

function timedPhase(timeMode: number, progress: number): number {
  switch (timeMode) {
    case TimeMode.Constant:
      return 0;
    case TimeMode.Loop:
      return mod(progress, 1);
    case TimeMode.Backwards:
      return 1 - progress;
    default:
      return progress;
  }
}

const FIRST_OWNER_MODE = TimeMode.Backwards + 1;

function ownerPhase(timeMode: number, { owner, previous }: PhaseInputs): number {
  const shares = (value: Vec3, limits: Vec3): number[] => [
    vec3.length(value) / vec3.length(limits),
    ...value.map((v, i) => v / limits[i]),
  ];
  const speeds = shares(owner.velocity, owner.velocityLimits);
  const spins = shares(owner.spin, owner.spinLimits);
  const { nodeValue } = owner;
  const onlyRising = nodeValue === 0 ? 0 : Math.max(nodeValue, previous);
  const onlyFalling = nodeValue === 1 ? 1 : Math.min(nodeValue, previous);
  const busiest = Math.max(speeds[0], spins[0]);
  const byMode = [
    nodeValue,
    ...speeds,
    ...spins,
    1 - owner.pointValue,
    1 - owner.health,
    busiest,
    onlyRising,
    onlyFalling,
  ];
  return byMode[timeMode - FIRST_OWNER_MODE];
}
